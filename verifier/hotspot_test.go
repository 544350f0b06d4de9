package verifier_test

import (
	"context"
	"errors"
	"flag"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/verifier"
)

var (
	seed  = flag.Uint64("seed", 1, "seed of the random classes that are compared with HotSpot")
	scale = flag.Int("scale", 1, "multiplies the number of those classes")
)

// A verdict is the outcome of linking a class.
type verdict struct {
	Error   string // the Java error, or ""
	Asked   string // the classes outside java.* that its loader was asked for, in order
	Message string // its first line
	Details string // the others
}

// A linker links classes against a JDK and a library, each in a loader of its own.
type linker struct {
	jdk     testjdk.JDK
	library testjdk.Files
	system  *loader.System
}

func newLinker(tb testing.TB, jdk testjdk.JDK, library testjdk.Files) *linker {
	system, err := loader.NewSystem(loader.Options{JDK: jdk.JDK})
	require.NoError(tb, err)
	tb.Cleanup(func() { require.NoError(tb, system.Close()) })
	return &linker{jdk, library, system}
}

// forEachJDK runs a test on every installed JDK that can run the oracle.
func forEachJDK(t *testing.T, test func(*testing.T, testjdk.JDK)) {
	require.GreaterOrEqual(t, testjdk.Default(t).Release, 17)
	for _, jdk := range testjdk.All() {
		if jdk.Release >= 17 {
			t.Run("JDK"+strconv.Itoa(jdk.Release), func(t *testing.T) { test(t, jdk) })
		}
	}
}

func (k *linker) link(ctx context.Context, data []byte) (asked []string, err error) {
	l := k.system.NewLoader("test", k.system.App(), loader.PolicyFunc(func(q *loader.Query) {
		if !strings.HasPrefix(q.Name(), "java/") {
			asked = append(asked, q.Name())
		}
		if data, found := k.library[q.Path()]; found {
			q.Define([]byte(data), "", "the library")
		}
		q.Delegate(k.system.App(), "the JDK")
	}))
	class, err := l.Define(ctx, "", data, loader.DefineOptions{})
	if err == nil {
		err = class.Link(ctx)
	}
	return asked, err
}

// ours returns our verdict, and the verifier's error if that is the cause.
func (k *linker) ours(tb testing.TB, data []byte) (verdict, *verifier.Error) {
	asked, err := k.link(tb.Context(), data)
	v := verdict{Asked: strings.Join(asked, " ")}
	if err != nil {
		failure, ok := errors.AsType[*loader.Error](err)
		require.True(tb, ok, "%v", err)
		v.Error, v.Message = failure.Kind, failure.Message
	}
	rejection, _ := errors.AsType[*verifier.Error](err)
	return v, rejection
}

func (k *linker) hotSpots(t *testing.T, classes [][]byte) []verdict {
	files := testjdk.Files{}
	for i, data := range classes {
		files[strconv.Itoa(i)] = string(data)
	}
	out := k.jdk.Run(t, "java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "testdata/Link.java",
		testjdk.Jar(t, "library.jar", k.library), testjdk.Dir(t, files), strconv.Itoa(len(classes)))
	var verdicts []verdict
	for line := range strings.Lines(out) {
		parts := strings.SplitN(strings.TrimRight(line, "\r\n"), "\t", 3)
		require.Len(t, parts, 3, line)
		message, details, _ := strings.Cut(strings.ReplaceAll(parts[2], "\f", "\n"), "\n")
		verdicts = append(verdicts, verdict{parts[0], parts[1], message, details})
	}
	require.Len(t, verdicts, len(classes))
	return verdicts
}

// smallLibrary has the interface p/I, the class p/A, and its subclasses p/B and
// p/C, of which p/B has the subclass p/D. A's members are protected.
func smallLibrary(tb testing.TB) testjdk.Files {
	const object = "java/lang/Object"
	a := classfile.NewBuilder(classfile.Java8, classfile.AccPublic, "p/A", object)
	a.AddField(classfile.AccProtected, "guarded", "I")
	a.AddMethod(classfile.AccProtected|classfile.AccNative, "guarded", "()V")
	a.AddMethod(classfile.AccProtected, "<init>", "()V").NewCode(1, 1).
		Op(classfile.OpAload0).Invoke(classfile.OpInvokespecial, object, "<init>", "()V").Op(classfile.OpReturn)
	files := testjdk.Files{}
	for name, b := range map[string]*classfile.Builder{
		"p/A": a,
		"p/B": classfile.NewBuilder(classfile.Java8, classfile.AccPublic, "p/B", "p/A", "p/I"),
		"p/C": classfile.NewBuilder(classfile.Java8, classfile.AccPublic, "p/C", "p/A"),
		"p/D": classfile.NewBuilder(classfile.Java8, classfile.AccPublic, "p/D", "p/B"),
		"p/I": classfile.NewBuilder(classfile.Java8, classfile.AccPublic|classfile.AccInterface|classfile.AccAbstract, "p/I", object),
	} {
		data, err := b.Bytes()
		require.NoError(tb, err)
		files[name+".class"] = string(data)
	}
	return files
}

// moduleClasses returns the class files of one of the JDK's modules.
func moduleClasses(tb testing.TB, image *classpath.Image, module string) testjdk.Files {
	source, found := image.Module(module)
	require.True(tb, found)
	entries, err := source.Entries()
	require.NoError(tb, err)
	files := testjdk.Files{}
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".class") && entry.Name() != "module-info.class" {
			data, err := entry.Read()
			require.NoError(tb, err)
			files[entry.Name()] = string(data)
		}
	}
	return files
}
