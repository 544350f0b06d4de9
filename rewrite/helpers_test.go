package rewrite_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/rewrite"
	"github.com/gojvm/gojvm/verifier"
)

func parse[T string | []byte](tb testing.TB, data T) *classfile.Class {
	tb.Helper()
	class, err := classfile.Parse([]byte(data))
	require.NoError(tb, err)
	return class
}

func openHierarchy(tb testing.TB, classPath string) *rewrite.Hierarchy {
	tb.Helper()
	h, err := rewrite.OpenHierarchy(nil, classPath)
	require.NoError(tb, err)
	tb.Cleanup(func() { require.NoError(tb, h.Close()) })
	return h
}

func javaBase(tb testing.TB) *classpath.Source {
	base, _ := testjdk.Default(tb).Image(tb).Module("java.base")
	return base
}

// newVerifier returns a function that checks and verifies a class against java.base.
func newVerifier(tb testing.TB) func(data []byte) error {
	base := javaBase(tb)
	namespace := verifier.NewNamespace(func(name string) ([]byte, error) { return base.ReadFile(name + ".class") })
	return func(data []byte) error {
		class, err := classfile.ParseChecked(data, classfile.CheckOptions{Preview: true})
		if err != nil {
			return err
		}
		hierarchy, err := namespace.Hierarchy(class)
		if err != nil {
			return err
		}
		return verifier.Verify(class, hierarchy, verifier.Options{})
	}
}

// readFiles returns the files of a source whose names start with prefix.
func readFiles(tb testing.TB, source *classpath.Source, prefix string) testjdk.Files {
	entries, err := source.Entries()
	require.NoError(tb, err)
	files := testjdk.Files{}
	for _, entry := range entries {
		if !entry.IsDir() && strings.HasPrefix(entry.Name(), prefix) {
			data, err := entry.Read()
			require.NoError(tb, err)
			files[entry.Name()] = string(data)
		}
	}
	return files
}

func isClass(name string) bool {
	return strings.HasSuffix(name, ".class") && !strings.HasSuffix(name, "module-info.class")
}

// strip removes the frames and limits of every method.
func strip(b *classfile.Builder) *classfile.Builder {
	for _, m := range b.Methods {
		if m.Code != nil {
			m.Code.MaxStack, m.Code.MaxLocals = 0, 0
			m.Code.SetFrames(nil)
		}
	}
	return b
}

// count makes each method call Counter.enter, and Counter.exit however it ends. Constructors
// are not caught, since no handler may cover their call to super().
func count(b *classfile.Builder) *classfile.Builder {
	for _, m := range b.Methods {
		code := m.Code
		if code == nil {
			continue
		}
		start, end := code.LabelAt(0), code.LabelAt(code.PC())
		for in := range code.Instructions() {
			if in.Op.IsReturn() {
				code.Before(in.PC).Invoke(classfile.OpInvokestatic, "Counter", "exit", "()V")
			}
		}
		code.AtEntry().Invoke(classfile.OpInvokestatic, "Counter", "enter", "()V")
		if m.Name != "<init>" {
			code.Catch(start, end, code.AtEnd().Here(), "").Invoke(classfile.OpInvokestatic, "Counter", "exit", "()V").Op(classfile.OpAthrow)
		}
	}
	return b
}

// listing returns a method's instructions, separated by commas.
func listing(tb testing.TB, method *classfile.Member) string {
	code, _ := method.Code()
	var lines []string
	for in, err := range code.Instructions() {
		require.NoError(tb, err)
		lines = append(lines, in.String())
	}
	return strings.Join(lines, ", ")
}
