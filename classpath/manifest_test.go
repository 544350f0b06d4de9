package classpath_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classpath"
)

// describeManifest words a manifest as the oracle does.
func describeManifest(text string) string {
	m, err := classpath.ParseManifest([]byte(text))
	if err != nil {
		return "refused"
	}
	section := func(a classpath.Attributes) string {
		pairs := map[string]bool{}
		for _, header := range a {
			pairs[strings.ToLower(header.Name)+"="+a.Get(header.Name)] = true
		}
		return "{" + strings.Join(slices.Sorted(maps.Keys(pairs)), ", ") + "}"
	}
	line := section(m.Main)
	for _, name := range slices.Sorted(maps.Keys(m.Sections)) {
		line += " [" + name + "]" + section(m.Sections[name])
	}
	return line
}

func TestRandomManifestsAreReadAsByTheJDK(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(3, 4))
	common := []string{"A: 1", "a: 2 ", "B: ", "C: x: y", " more", "\nName: p/", "\nname: q"}
	rare := []string{"", " ", "A:1", "A:", "A", ": v", "A B: c", "\tD: e", "\ufeffA: 1", strings.Repeat("N", 71) + ": v"}
	for length := 508; length <= 513; length++ {
		rare = append(rare, "L: "+strings.Repeat("v", length-3))
	}
	var texts []string
	for range 2000 {
		var text string
		for range 1 + rng.IntN(6) {
			lines := common
			if rng.IntN(7) == 0 {
				lines = rare
			}
			text += lines[rng.IntN(len(lines))] + []string{"\n", "\r\n", "\r"}[rng.IntN(3)]
		}
		if rng.IntN(4) == 0 {
			text = strings.TrimRight(text, "\r\n")
		}
		texts = append(texts, text)
	}
	for i, want := range askJDK(t, "manifest", texts) {
		assert.Equal(t, want, describeManifest(texts[i]), "%q", texts[i])
	}
}

func TestManifestErrorsNameTheLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"A: 1\nMain-Class:B\n":    "line 2: a header needs a colon and a space",
		"\ufeffA: 1\n":            "line 1: it starts with a byte order mark",
		"A: 1\n\nMain-Class: B\n": "line 3: a section must start with",
	} {
		_, err := classpath.ParseManifest([]byte(text))
		require.ErrorIs(t, err, classpath.ErrFormat)
		assert.ErrorContains(t, err, want)
	}
}

func TestSealing(t *testing.T) {
	m, err := classpath.ParseManifest([]byte("Sealed: TRUE\n\nName: a/open/\nSealed: false\n"))
	require.NoError(t, err)
	assert.True(t, m.Sealed("a"))
	assert.False(t, m.Sealed("a/open"))
	assert.False(t, (*classpath.Manifest)(nil).Sealed("a"))
}

func FuzzManifest(f *testing.F) {
	f.Add([]byte("A: 1\r\n 2\n\nName: p/\n q\rSealed: true\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := classpath.ParseManifest(data); err != nil {
			require.ErrorIs(t, err, classpath.ErrFormat)
		}
	})
}
