package mount

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

var update = flag.Bool("update", false, "compile the support classes")

// Compilers differ in their output, so the classes are tied to their sources by a list of digests.
func TestSupportClassesAreFresh(t *testing.T) {
	const sums = "classes/SHA256SUMS"
	if *update {
		// A bootstrap class that concatenates through invokedynamic would slow start-up.
		classes := testjdk.Default(t).CompileDir(t, "java", "--release", "17", "-XDstringConcat=inline")
		require.NoError(t, os.RemoveAll("classes"))
		testjdk.Write(t, "classes", testjdk.Read(t, classes, ""))
	}
	files := testjdk.Read(t, "java", "java/")
	maps.Copy(files, testjdk.Read(t, "classes/gojvm", "classes/gojvm/"))
	var want strings.Builder
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !strings.HasSuffix(name, "/") {
			fmt.Fprintf(&want, "%x  %s\n", sha256.Sum256([]byte(files[name])), name)
		}
	}
	if *update {
		require.NoError(t, os.WriteFile(sums, []byte(want.String()), 0o600))
	}
	recorded, err := os.ReadFile(sums)
	require.NoError(t, err)
	require.Equal(t, want.String(), string(recorded), "run go generate in this folder")
}
