package pack

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

var update = flag.Bool("update", false, "compile the support class")

// Compilers differ in their output, so the class is tied to its source by digests.
func TestSupportClassIsFresh(t *testing.T) {
	const source, compiled, sums = "java/" + supportClass + ".java", "classes/PackedModules.class", "classes/SHA256SUMS"
	digests := func() (text string) {
		for _, name := range []string{compiled, source} {
			data, err := os.ReadFile(name)
			require.NoError(t, err)
			text += fmt.Sprintf("%x  %s\n", sha256.Sum256(data), name)
		}
		return text
	}
	if *update {
		classes := testjdk.Release(t, 17).CompileDir(t, "java", "--patch-module", "java.base=java", "-XDstringConcat=inline")
		testjdk.Write(t, ".", testjdk.Files{compiled: testjdk.Read(t, classes, "")[supportClass+".class"]})
		testjdk.Write(t, ".", testjdk.Files{sums: digests()})
	}
	recorded, err := os.ReadFile(sums)
	require.NoError(t, err)
	require.Equal(t, digests(), string(recorded), "run go generate in this folder")
}
