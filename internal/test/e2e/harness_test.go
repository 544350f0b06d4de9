//go:build linux && e2e

package e2e_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

func buildGojvm(t *testing.T) string {
	gojvm := filepath.Join(t.TempDir(), "gojvm")
	built := testjdk.Exec(t, "go", "build", "-o", gojvm, "../../../cmd/gojvm")
	require.Zero(t, built.ExitCode, built.Stderr)
	return gojvm
}

// oldestAndNewest returns one or two of the installed JDKs that programs run on.
func oldestAndNewest(t *testing.T) []testjdk.JDK {
	all := testjdk.Runnable()
	require.NotEmpty(t, all, "no JDK 17, 21 or 25 is installed")
	return slices.Compact([]testjdk.JDK{all[0], all[len(all)-1]})
}

// A transcript is what a running program has printed.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *transcript) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *transcript) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

// await returns the submatches of a pattern once the program, which must not end before, has printed it.
func (o *transcript) await(t *testing.T, pattern string, ended <-chan error) []string {
	wanted, tooLate := regexp.MustCompile(pattern), time.After(3*time.Minute)
	for {
		if found := wanted.FindStringSubmatch(o.String()); found != nil {
			return found
		}
		select {
		case err := <-ended:
			require.FailNow(t, "the program ended", "before it printed %s: %v\n%s", pattern, err, o)
		case <-tooLate:
			require.FailNow(t, "the program is stuck", "before it printed %s:\n%s", pattern, o)
		case <-time.After(50 * time.Millisecond):
		}
	}
}
