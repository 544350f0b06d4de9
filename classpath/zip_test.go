package classpath_test

import (
	"archive/zip"
	"encoding/binary"
	"encoding/hex"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/test/testjdk"
)

const script = "#!/bin/sh\nexec java -jar \"$0\"\n"

func storedHeader(name string) zip.FileHeader {
	return zip.FileHeader{Name: name, CompressedSize64: 4, UncompressedSize64: 4}
}

// asZip64 makes only the zip64 form of the end record usable.
func asZip64(jar string, entries uint64) string {
	le, end := binary.LittleEndian, []byte(jar[len(jar)-22:])
	out := le.AppendUint64([]byte(jar[:len(jar)-22]+"PK\x06\x06"), 44)
	out = append(out, make([]byte, 12)...)
	for _, field := range []uint64{entries, entries, uint64(le.Uint32(end[12:])), uint64(le.Uint32(end[16:]))} {
		out = le.AppendUint64(out, field)
	}
	out = le.AppendUint64(append(out, "PK\x06\x07\x00\x00\x00\x00"...), uint64(len(jar)-22))
	return string(out) + "\x01\x00\x00\x00PK\x05\x06\x00\x00\x00\x00" + strings.Repeat("\xff", 12) + "\x00\x00"
}

func patch(jar, signature string, offset int, with string) string {
	at := strings.LastIndex(jar, signature) + offset
	return jar[:at] + with + jar[at+len(with):]
}

// repeatEntry lists a jar's only entry many times in its directory.
func repeatEntry(jar string, times int) string {
	directory, end := strings.LastIndex(jar, "PK\x01\x02"), len(jar)-22
	headers := strings.Repeat(jar[directory:end], times)
	size := binary.LittleEndian.AppendUint32(nil, uint32(len(headers)))
	return patch(jar[:directory]+headers+jar[end:], "PK\x05\x06", 12, string(size))
}

// oddJars each hold "good" in A.class.
func oddJars(tb testing.TB) map[string]string {
	plain := testjdk.Zip(tb, files{"A.class": "good"})
	stored := rawZip(tb, "", storedHeader("A.class"), "good")
	wide := storedHeader("A.class")
	wide.Extra = binary.LittleEndian.AppendUint64([]byte("\x01\x00\x08\x00"), 4)
	comment := "PK\x05\x06" + strings.Repeat("c", 300)
	return map[string]string{
		"plain":                 plain,
		"uncounted script":      script + plain,
		"counted script":        rawZip(tb, script, storedHeader("A.class"), "good"),
		"trailing bytes":        plain + strings.Repeat("\x00", 5000),
		"signature in comment":  patch(plain, "PK\x05\x06", 20, "\x30\x01") + comment,
		"zip64 end":             asZip64(plain, 1),
		"zip64 size":            patch(rawZip(tb, "", wide, "good"), "PK\x01\x02", 24, "\xff\xff\xff\xff"),
		"duplicate":             testjdk.Zip(tb, files{"A.class": "lost"}, files{"A.class": "good"}),
		"wrong CRC":             patch(plain, "PK\x01\x02", 16, "crc!"),
		"descriptor flag only":  patch(patch(stored, "PK\x01\x02", 8, "\x08"), "PK\x03\x04", 6, "\x08"),
		"slash after the name":  strings.ReplaceAll(rawZip(tb, "", storedHeader("A.class#"), "good"), "A.class#", "A.class/"),
		"exact name beats that": testjdk.Zip(tb, files{"A.class": "good"}, files{"A.class/": ""}),
		"entry count too low":   patch(plain, "PK\x05\x06", 10, "\x00\x00"),
		"other local name":      patch(plain, "PK\x03\x04", 30, "B"),
		"multi-release": testjdk.Zip(tb, files{
			"meta-inf/manifest.mf": testjdk.Manifest("multi-release: TRUE"), "A.class": "base",
			"META-INF/versions/9/A.class": "nine", "META-INF/versions/11/A.class": "good", "META-INF/versions/99/A.class": "next",
		}),
	}
}

// describeJar words what is read from a jar as the oracle does.
func describeJar(data string, release int) string {
	s, err := newJar(data)
	if err != nil {
		return "refused"
	}
	e, ok := s.ForRelease(release).Find("A.class")
	if !ok {
		return "absent"
	}
	content, err := e.Read()
	if err != nil {
		return "unreadable"
	}
	return "=" + hex.EncodeToString(content)
}

func TestOddJarsAreReadAsByTheJDK(t *testing.T) {
	t.Parallel()
	var labels, jars []string
	for label, jar := range oddJars(t) {
		labels, jars = append(labels, label), append(jars, jar)
	}
	for i, want := range askJDK(t, "jar", jars, "A.class") {
		assert.Equal(t, "="+hex.EncodeToString([]byte("good")), want, "the JDK on %s", labels[i])
		assert.Equal(t, want, describeJar(jars[i], 17), labels[i])
	}
}

func TestMutatedJarsThatTheJDKReadsAreRead(t *testing.T) {
	t.Parallel()
	rng, odd := rand.New(rand.NewPCG(1, 2)), oddJars(t)
	var jars []string
	for _, label := range []string{"plain", "counted script", "zip64 end", "zip64 size", "duplicate", "multi-release"} {
		for range 250 {
			jar := []byte(odd[label])
			jar[rng.IntN(len(jar))] = []byte{0, 1, 8, 0xFF, byte(rng.Uint32())}[rng.IntN(5)]
			jars = append(jars, string(jar))
		}
	}
	readable := 0
	for i, want := range askJDK(t, "jar", jars, "A.class") {
		if strings.HasPrefix(want, "=") {
			readable++
			assert.Equal(t, want, describeJar(jars[i], testjdk.Default(t).Release), "mutant %d: %q", i, jars[i])
		}
	}
	assert.Greater(t, readable, len(jars)/3)
}

func TestBrokenJarsNameTheCause(t *testing.T) {
	plain := testjdk.Zip(t, files{"A.class": "good"})
	for cause, jar := range map[string]string{
		"it is empty":           "",
		"not a jar or zip file": "<html>404</html>",
		"truncated jar":         plain[:len(plain)-10],
		"is encrypted":          patch(plain, "PK\x01\x02", 8, "\x01"),
		"compression method 12": patch(plain, "PK\x01\x02", 10, "\x0c"),
		"not UTF-8":             patch(plain, "PK\x01\x02", 46, "\xe9"),
		"bad signature":         patch(plain, "PK\x01\x02", 0, "X"),
		"outside the file":      patch(plain, "PK\x05\x06", 12, "\xff\xff"),
	} {
		_, err := newJar(jar)
		require.ErrorIs(t, err, classpath.ErrFormat, cause)
		assert.Regexp(t, "^x.jar: .*"+cause, err.Error())
	}
}

func TestLimits(t *testing.T) {
	testjdk.Long(t)
	plain := testjdk.Zip(t, files{"A.class": "good"})
	t.Run("entry size", func(t *testing.T) {
		_, err := mustJar(t, patch(plain, "PK\x01\x02", 24, "\x00\x00\x00\x40")).ReadFile("A.class")
		require.ErrorIs(t, err, classpath.ErrLimit)
		assert.ErrorContains(t, err, "x.jar!/A.class")
	})
	t.Run("size that the data cannot hold", func(t *testing.T) {
		_, err := mustJar(t, patch(plain, "PK\x01\x02", 24, "\x00\x00\x00\x04")).ReadFile("A.class")
		assert.ErrorContains(t, err, "cannot hold")
	})
	t.Run("entry count", func(t *testing.T) {
		crowded := repeatEntry(plain, classpath.MaxEntries+1)
		for _, declared := range []uint64{1, classpath.MaxEntries + 1} {
			_, err := newJar(asZip64(crowded, declared))
			require.ErrorIs(t, err, classpath.ErrLimit)
			assert.ErrorContains(t, err, "limit of 1048576")
		}
		assert.Equal(t, describeJar(plain, 17), describeJar(asZip64(plain, 1<<40), 17), "a count that only overstates")
	})
	t.Run("nesting", func(t *testing.T) {
		jar := plain
		for range classpath.MaxNesting + 1 {
			jar = testjdk.Zip(t, files{"n.jar": jar})
		}
		deepest, err := mustJar(t, jar).Sub(strings.Repeat("n.jar!/", classpath.MaxNesting))
		require.NoError(t, err)
		_, err = deepest.Sub("n.jar")
		assert.ErrorIs(t, err, classpath.ErrLimit)
	})
	t.Run("padded inner archive", func(t *testing.T) {
		_, err := mustJar(t, testjdk.Zip(t, files{"n.zip": strings.Repeat("\x00", 70<<20) + plain})).Sub("n.zip")
		assert.ErrorIs(t, err, classpath.ErrLimit)
	})
	t.Run("overlapping entries", func(t *testing.T) {
		_, err := newJar(repeatEntry(testjdk.Zip(t, files{"a.jar": strings.Repeat("x", 1<<20)}), 100))
		assert.ErrorIs(t, err, classpath.ErrLimit)
	})
}

func TestMoreEntriesThanSixteenBitsCount(t *testing.T) {
	t.Parallel()
	many := files{}
	for i := range 70_000 {
		many[strconv.Itoa(i)+"/"] = ""
	}
	s := mustJar(t, testjdk.Zip(t, many, files{"last": "z"}))
	assert.Len(t, names(t, s), 70_001)
	assert.Equal(t, "z", read(t, s, "last"))
}

func TestEntryOfAJar(t *testing.T) {
	header := storedHeader("a/B.class")
	header.Extra = binary.LittleEndian.AppendUint32([]byte("UT\x05\x00\x01"), 1_600_000_000)
	e, ok := mustJar(t, rawZip(t, "", header, "good")).Find("a/B.class")
	require.True(t, ok)
	assert.Equal(t, time.Unix(1_600_000_000, 0), e.ModTime())
	assert.False(t, e.Compressed())
	data, err := e.AppendTo([]byte("very "))
	require.NoError(t, err)
	assert.Equal(t, "very good", string(data))

	e, _ = mustJar(t, testjdk.Zip(t, files{"d": "deflated"})).Find("d")
	assert.True(t, e.Compressed())
	r, err := e.Open()
	require.NoError(t, err)
	data, err = io.ReadAll(r)
	require.NoError(t, err)
	assert.Equal(t, "deflated", string(data))
}

func FuzzJar(f *testing.F) {
	for _, jar := range oddJars(f) {
		f.Add(jar)
		f.Add(testjdk.Zip(f, files{"lib/a.jar": jar, "lib/b.zip": jar}))
	}
	f.Fuzz(func(t *testing.T, data string) {
		if s, err := newJar(data); err == nil {
			exercise(t, s, 2)
			exercise(t, s.ForRelease(17), 0)
		}
	})
}

// exercise checks that what a source lists, it finds, and reads at the stated size or not at all.
func exercise(t *testing.T, s *classpath.Source, depth int) {
	_, _ = s.Manifest()
	entries, err := s.Entries()
	require.NoError(t, err)
	for _, e := range entries[:min(len(entries), 20)] {
		found, _ := s.Find(e.Name())
		require.True(t, e == found, "%q is listed but not found", e.Name())
		_ = e.ModTime()
		if data, err := e.Read(); err == nil {
			require.Len(t, data, int(e.Size()))
		}
		if inner, err := s.Sub(e.Name()); err == nil && depth > 0 {
			exercise(t, inner, depth-1)
		}
	}
}
