package classfile_test

import (
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/test/testjdk"
)

var (
	seed   = flag.Uint64("seed", 1, "seed of the classes that are compared with HotSpot")
	rounds = flag.Int("rounds", 2000, "how many classes of each kind to compare with HotSpot")
)

// TestCheckAgreesWithHotSpot compares verdicts and messages with each installed JDK.
func TestCheckAgreesWithHotSpot(t *testing.T) {
	s := &suite{t: t, rng: rand.New(rand.NewPCG(*seed, 0))}
	s.versions()
	s.truncations()
	for range *rounds {
		for _, generate := range []func(){s.byteChange, s.byteChange, s.flagChange, s.textChange, s.textChange, s.attributeChange, s.repeats} {
			generate()
		}
	}
	input := binary.BigEndian.AppendUint32(nil, uint32(len(s.files)))
	for _, data := range s.files {
		input = append(binary.BigEndian.AppendUint32(input, uint32(len(data))), data...)
	}
	file := filepath.Join(t.TempDir(), "classes")
	require.NoError(t, os.WriteFile(file, input, 0o600))

	testjdk.Default(t)
	for _, jdk := range testjdk.All() {
		if jdk.Release >= 17 && jdk.Release <= LatestRelease {
			t.Run(fmt.Sprint("JDK ", jdk.Release), func(t *testing.T) { s.compare(t, jdk, file) })
		}
	}
}

func (s *suite) compare(t *testing.T, jdk testjdk.JDK, file string) {
	output := jdk.Run(t, "java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xlog:disable", "testdata/Define.java", file)
	verdicts := strings.Split(strings.TrimSuffix(output, "\n"), "\n")
	require.Len(t, verdicts, len(s.files))

	const mostReported = 10
	accepted, undecided, wrong := 0, 0, 0
	for i, want := range verdicts {
		switch want {
		case "ok":
			accepted++
		case "supertype":
			undecided++
			continue
		}
		if got := verdict(s.files[i], CheckOptions{Release: jdk.Release}); !sameVerdict(got, want) {
			if wrong++; wrong <= mostReported {
				t.Errorf("%s\n    got  %.300q\n    want %.300q", s.labels[i], got, want)
			}
		}
	}
	t.Logf("%d classes: %d accepted, %d undecided", len(verdicts), accepted, undecided)
	assert.Zero(t, wrong)
	assert.Greater(t, accepted, len(verdicts)/10)
	assert.Less(t, undecided, len(verdicts)/10)
}

func verdict(data []byte, opts CheckOptions) string {
	_, err := ParseChecked(data, opts)
	if e, ok := errors.AsType[*FormatError](err); ok {
		return e.Kind.String() + ": " + e.Message
	}
	return "ok"
}

var unprintable = regexp.MustCompile(`[^ -~]`)

// sameVerdict compares messages too, unless they quote a name that Define could not print.
func sameVerdict(got, want string) bool {
	if at := unprintable.FindStringIndex(got); at != nil {
		return strings.HasPrefix(want, got[:at[0]])
	}
	return got == want
}
