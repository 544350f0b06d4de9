package benchmarks

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/internal/test/verifytest"
	"github.com/gojvm/gojvm/verifier"
)

// BenchmarkVerify runs the verifier alone over the classes of java.util in turn, with every class that it needs at hand.
// Inference gets the same code, marked as version 49, less the classes that need a later one.
func BenchmarkVerify(b *testing.B) {
	base, _ := testjdk.Default(b).Image(b).Module("java.base")
	entries, err := base.Entries()
	require.NoError(b, err)
	namespace := verifier.NewNamespace(func(name string) ([]byte, error) { return base.ReadFile(name + ".class") })
	opts := verifier.Options{Workspace: new(verifier.Workspace)}

	for _, mode := range []string{"checking", "inference"} {
		b.Run(mode, func(b *testing.B) {
			var classes []*classfile.Class
			var hierarchies []verifier.Hierarchy
			var size int64
			for _, entry := range entries {
				if !strings.HasPrefix(entry.Name(), "java/util/") || !strings.HasSuffix(entry.Name(), ".class") {
					continue
				}
				data, err := entry.Read()
				require.NoError(b, err)
				if mode == "inference" {
					const majorLowByte = 7
					data[majorLowByte] = classfile.Java5
				}
				class, err := classfile.ParseChecked(data, classfile.CheckOptions{})
				if err != nil {
					continue
				}
				hierarchy, err := namespace.Hierarchy(class)
				require.NoError(b, err)
				if verifier.Verify(class, hierarchy, opts) == nil {
					classes, hierarchies, size = append(classes, class), append(hierarchies, hierarchy), size+int64(len(data))
				}
			}
			require.Greater(b, len(classes), 500)
			b.SetBytes(size / int64(len(classes)))
			b.ReportAllocs()
			for i := 0; b.Loop(); i = (i + 1) % len(classes) {
				if err := verifier.Verify(classes[i], hierarchies[i], opts); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkVerifyHardMethod verifies one method of up to 64 KB that is built to be slow.
func BenchmarkVerifyHardMethod(b *testing.B) {
	base, _ := testjdk.Default(b).Image(b).Module("java.base")
	namespace := verifier.NewNamespace(func(name string) ([]byte, error) { return base.ReadFile(name + ".class") })
	for _, hard := range verifytest.HardMethods() {
		b.Run(hard.Name, func(b *testing.B) {
			class, err := classfile.ParseChecked(hard.Assemble(b, hard.Major), classfile.CheckOptions{})
			require.NoError(b, err)
			hierarchy, err := namespace.Hierarchy(class)
			require.NoError(b, err)
			b.ReportAllocs()
			for b.Loop() {
				require.NoError(b, verifier.Verify(class, hierarchy, verifier.Options{}))
			}
		})
	}
}
