//go:build e2e && linux

package benchmarks

import (
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

// BenchmarkJNI times an empty call of C, and a call back into Java from a thread of Java's and of C's own.
func BenchmarkJNI(b *testing.B) {
	jdk, dir := testjdk.Default(b), b.TempDir()
	jdk.CompileC(b, filepath.Join(dir, "libcrossings.so"), "testdata/jni/crossings.c")
	classes, gojvm := jdk.CompileDir(b, "testdata/jni"), filepath.Join(dir, "gojvm-jni")
	built := testjdk.Exec(b, "go", "build", "-tags", "jni", "-o", gojvm, "../cmd/gojvm")
	require.Zero(b, built.ExitCode, built.Stderr)
	for _, kind := range []string{"call", "callback", "attached"} {
		b.Run(kind, func(b *testing.B) {
			inTurn(b, 3, timeUnits, func(contestant int) float64 {
				got := testjdk.Exec(b, []string{gojvm, jdk.Tool("java")}[contestant], "-Djava.library.path="+dir, "-cp", classes, "Crossings", kind)
				nanoseconds, err := strconv.ParseFloat(got.Stdout, 64)
				require.NoError(b, err, got.Stderr)
				return nanoseconds
			})
		})
	}
}
