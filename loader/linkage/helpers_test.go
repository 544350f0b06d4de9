package linkage_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	cf "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/linkage"
)

func compile(t *testing.T, sources map[string]string, flags ...string) testjdk.Files {
	return testjdk.Read(t, testjdk.Compile(t, sources, flags...), "")
}

// under returns the files whose names have a prefix.
func under(files testjdk.Files, prefix string) testjdk.Files {
	some := maps.Clone(files)
	maps.DeleteFunc(some, func(name, _ string) bool { return !strings.HasPrefix(name, prefix) })
	return some
}

func with(sets ...testjdk.Files) testjdk.Files {
	all := testjdk.Files{}
	for _, set := range sets {
		maps.Copy(all, set)
	}
	return all
}

func manifest(headers ...string) testjdk.Files {
	return testjdk.Files{testjdk.ManifestName: testjdk.Manifest(headers...)}
}

// caller makes a class whose static method run calls the given ones, each written "a/B.name", from lines 1, 2 and so on.
func caller(name string, callees ...string) *cf.Builder {
	b := cf.NewBuilder(cf.Java8, cf.AccPublic, name, "java/lang/Object")
	b.SetSourceFile(filepath.Base(name) + ".java")
	code := b.AddMethod(cf.AccPublic|cf.AccStatic, "run", "()V").NewCode(0, 0)
	for i, callee := range callees {
		class, method, _ := strings.Cut(callee, ".")
		code.Line(i+1).Invoke(cf.OpInvokestatic, class, method, "()V")
	}
	code.Op(cf.OpReturn)
	return b
}

func filesOf(classes ...*cf.Builder) testjdk.Files {
	files := testjdk.Files{}
	for _, b := range classes {
		data := must(b.Bytes())
		files[must(cf.Parse(data)).Name()+".class"] = string(data)
	}
	return files
}

func newSystem(t *testing.T, jdk *classpath.JDK, path ...string) *loader.System {
	system, err := loader.NewSystem(loader.Options{JDK: jdk, ClassPath: strings.Join(path, string(os.PathListSeparator))})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, system.Close()) })
	return system
}

// jars writes app.jar, lib-1.jar, lib-2.jar and so on.
func jars(t *testing.T, contents ...testjdk.Files) (path []string) {
	for i, files := range contents {
		path = append(path, testjdk.Jar(t, []string{"app.jar", "lib-1.jar", "lib-2.jar", "lib-3.jar"}[i], files))
	}
	return path
}

// checkJars checks a class path whose first jar is the application.
func checkJars(t *testing.T, contents ...testjdk.Files) *linkage.Report {
	return checkOn(t, testjdk.Default(t).JDK, contents...)
}

func checkOn(t *testing.T, jdk *classpath.JDK, contents ...testjdk.Files) *linkage.Report {
	system := newSystem(t, jdk, jars(t, contents...)...)
	return check(t, system, linkage.Options{Own: system.ClassPath().Sources()[:1]})
}

func check(t *testing.T, system *loader.System, opts linkage.Options) *linkage.Report {
	report, err := linkage.Check(t.Context(), system, opts)
	require.NoError(t, err)
	return report
}

func errorKinds(r *linkage.Report) (kinds []string) {
	for _, f := range r.Findings {
		if f.Severity == linkage.Error && !slices.Contains(kinds, f.Error) {
			kinds = append(kinds, f.Error)
		}
	}
	return kinds
}

func text(t *testing.T, r *linkage.Report) string {
	var out strings.Builder
	require.NoError(t, r.WriteText(&out, true))
	return out.String()
}
