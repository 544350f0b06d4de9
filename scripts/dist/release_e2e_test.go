//go:build e2e && linux

package main

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

func TestUnpackedArchiveRunsJava(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles everything again, without the paths")
	}
	t.Chdir("../..")
	var checksums [2][]byte
	for i := range checksums {
		dir := t.TempDir()
		require.NoError(t, release(dir, []string{"linux/" + runtime.GOARCH}))
		checksums[i], _ = os.ReadFile(dir + "/checksums.txt")
		got := testjdk.Exec(t, "sh", "-ec", `cd "$1"; sha256sum -c checksums.txt; tar -xf *.tar.gz; cd gojvm_*/
			ls NOTICE completions/_gojvm licenses/go.txt; ./gojvm --version; ./gojvm examples/hierarchy/Hierarchy.java`, "-", dir)
		require.Zero(t, got.ExitCode, got.Stderr)
		assert.Contains(t, got.Stdout, "commit "+strings.TrimSpace(testjdk.Exec(t, "git", "rev-parse", "--short=12", "HEAD").Stdout))
	}
	assert.Equal(t, string(checksums[0]), string(checksums[1]))
}
