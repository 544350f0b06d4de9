package testjdk

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// CondaBin returns the folder with the program of a conda-forge package, which it installs once, without
// its dependencies. If there is no micromamba, it skips the test.
func CondaBin(tb testing.TB, program string) string {
	tb.Helper()
	prefix := filepath.Join(cacheDir(tb), program)
	if _, err := os.Stat(filepath.Join(prefix, "bin", program)); err != nil {
		if _, err := exec.LookPath("micromamba"); err != nil {
			tb.Skipf("needs %s or micromamba on PATH", program)
		}
		r := Exec(tb, "micromamba", "create", "--yes", "--quiet", "--no-deps", "--prefix", prefix, "--channel", "conda-forge", program)
		require.Zero(tb, r.ExitCode, r.Stderr)
	}
	return filepath.Join(prefix, "bin")
}
