package testjdk

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// PutOnPath makes sure that a test finds a program. One that is not on PATH comes from its conda-forge
// package, which is installed once, without its dependencies. If there is no micromamba, it skips the test.
func PutOnPath(tb testing.TB, program string) {
	tb.Helper()
	if _, err := exec.LookPath(program); err == nil {
		return
	}
	prefix := filepath.Join(cacheDir(tb), program)
	if _, err := os.Stat(filepath.Join(prefix, "bin", program)); err != nil {
		if _, err := exec.LookPath("micromamba"); err != nil {
			tb.Skipf("needs %s or micromamba on PATH", program)
		}
		r := Exec(tb, "micromamba", "create", "--yes", "--quiet", "--no-deps", "--prefix", prefix, "--channel", "conda-forge", program)
		require.Zero(tb, r.ExitCode, r.Stderr)
	}
	tb.Setenv("PATH", filepath.Join(prefix, "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
}
