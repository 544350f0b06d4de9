//go:build e2e

package rewrite_test

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/rewrite"
	"github.com/gojvm/gojvm/verifier"
)

// A rewritten source is a jar, with the names of its classes.
type rewritten struct {
	jar     string
	classes []string
	lacking []string // those that were left as they were, for want of a class
}

func rewriteSource(t *testing.T, source *classpath.Source, h *rewrite.Hierarchy, change func(*classfile.Builder) *classfile.Builder) rewritten {
	r := rewritten{jar: filepath.Join(t.TempDir(), "out.jar")}
	out, err := os.Create(r.jar)
	require.NoError(t, err)
	w, files := zip.NewWriter(out), readFiles(t, source, "")
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if isClass(name) {
			class := parse(t, files[name])
			data, err := rewrite.Write(change(class.Edit()), rewrite.Options{Hierarchy: h})
			if _, lacking := errors.AsType[*verifier.MissingClassError](err); lacking {
				r.lacking, data = append(r.lacking, classfile.BinaryName(class.Name())), class.Bytes()
			} else {
				require.NoError(t, err, name)
			}
			files[name], r.classes = string(data), append(r.classes, classfile.BinaryName(class.Name()))
		}
		if name != "module-info.class" {
			entry, err := w.CreateHeader(&zip.FileHeader{Name: name})
			require.NoError(t, err)
			_, err = io.WriteString(entry, files[name])
			require.NoError(t, err)
		}
	}
	require.NoError(t, errors.Join(w.Close(), out.Close()))
	return r
}

// failuresOnHotSpot returns a line for each class that does not link.
func failuresOnHotSpot(t *testing.T, jdk testjdk.JDK, classes []string, classPath string, options ...string) []string {
	list := filepath.Join(testjdk.Dir(t, testjdk.Files{"list": strings.Join(classes, "\n")}), "list")
	classPath = jdk.CompileDir(t, "testdata/LinkAll.java") + ":" + classPath
	out := jdk.Run(t, "java", append(options, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", classPath, "LinkAll", list)...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == '\n' })
}

// The rewritten classes take the place of the JDK's own, so HotSpot also runs on them.
func TestHotSpotVerifiesTheJDKWithNewFrames(t *testing.T) {
	jdks := testjdk.Runnable()
	if testing.Short() {
		jdks = []testjdk.JDK{testjdk.Default(t)}
	}
	for _, jdk := range jdks {
		t.Run(fmt.Sprint("JDK", jdk.Release), func(t *testing.T) {
			h, err := rewrite.OpenHierarchy(jdk.JDK, "")
			require.NoError(t, err)
			defer h.Close()
			const control = "java.sql.Date" // it gets no frames, and must fail
			image := jdk.Image(t)
			var classes []string
			options := []string{"-Xverify:all", "-Xshare:off", "--add-modules", strings.Join(image.Modules(), ",")}
			for _, module := range image.Modules() {
				source, _ := image.Module(module)
				r := rewriteSource(t, source, h, strip)
				require.Empty(t, r.lacking)
				if module == "java.sql" {
					r.jar = withoutFrames(t, source, control) + ":" + r.jar
				}
				classes, options = append(classes, r.classes...), append(options, "--patch-module", module+"="+r.jar)
			}
			t.Log(len(classes), "classes")
			assert.Equal(t, []string{control + " VerifyError"}, failuresOnHotSpot(t, jdk, classes, "", options...))
		})
	}
}

func withoutFrames(t *testing.T, source *classpath.Source, class string) string {
	name := classfile.InternalName(class) + ".class"
	b := parse(t, readFiles(t, source, name)[name]).Edit()
	b.Method("valueOf", "(Ljava/lang/String;)Ljava/sql/Date;").Code.SetFrames(nil)
	data, err := b.Bytes()
	require.NoError(t, err)
	return testjdk.Dir(t, testjdk.Files{name: string(data)})
}

const debianJars = "/usr/share/java/"

// rewriteJar also returns the class path of what the jar's manifest names.
func rewriteJar(t *testing.T, name string, change func(*classfile.Builder) *classfile.Builder) (r rewritten, libraries string) {
	files := classpath.OpenPath(debianJars+name+".jar", classpath.Options{})
	defer files.Close()
	require.NotEmpty(t, files.Sources(), name)
	for _, source := range files.Sources()[1:] {
		libraries += ":" + source.File()
	}
	return rewriteSource(t, files.Sources()[0], openHierarchy(t, debianJars+name+".jar"), change), libraries
}

// Some classes need a library that is not installed, and fail with either set of frames.
func TestHotSpotVerifiesSevenJarsWithNewFrames(t *testing.T) {
	jdk := testjdk.Default(t)
	var classes, lacking []string
	var before, after string
	for _, name := range []string{"guava", "eclipse-jdt-core", "h2", "clojure", "scala-library", "js", "byte-buddy"} {
		r, libraries := rewriteJar(t, name, strip)
		classes, lacking = append(classes, r.classes...), append(lacking, r.lacking...)
		before, after = before+":"+debianJars+name+".jar"+libraries, after+":"+r.jar+libraries
	}
	failedBefore, failedAfter := failuresOnHotSpot(t, jdk, classes, before[1:]), failuresOnHotSpot(t, jdk, classes, after[1:])
	t.Logf("%d classes; %d fail before and %d after; frames need a missing class in %d", len(classes), len(failedBefore), len(failedAfter), len(lacking))
	assert.Less(t, len(failedBefore), len(classes)/10)
	assert.Empty(t, slices.DeleteFunc(failedAfter, func(line string) bool { return slices.Contains(failedBefore, line) }))
	for _, class := range lacking {
		assert.Contains(t, failedBefore, class+" NoClassDefFoundError")
	}
}

func TestProgramsWorkWithCounters(t *testing.T) {
	jdk := testjdk.Default(t)
	counter := jdk.CompileDir(t, "testdata/Counter.java")
	sources, err := filepath.Glob("../benchmarks/testdata/programs/*.java")
	require.NoError(t, err)
	for jar, args := range map[string]func(out string) []string{
		"h2": func(string) []string {
			return []string{"org.h2.tools.RunScript", "-url", "jdbc:h2:mem:", "-showResults", "-script", "../benchmarks/testdata/orders.sql"}
		},
		"eclipse-jdt-core": func(out string) []string {
			return append([]string{"org.eclipse.jdt.internal.compiler.batch.Main", "-17", "-nowarn", "-proc:none", "-noExit", "-d", out}, sources...)
		},
	} {
		t.Run(jar, func(t *testing.T) {
			r, libraries := rewriteJar(t, jar, count)
			run := func(classPath string) (testjdk.Result, testjdk.Files) {
				out := t.TempDir()
				result := jdk.Java(t, append([]string{"-XX:TieredStopAtLevel=1", "-cp", classPath}, args(out)...)...)
				require.Zero(t, result.ExitCode, result.Stderr)
				return result, testjdk.Read(t, out, "")
			}
			want, wantFiles := run(debianJars + jar + ".jar")
			got, gotFiles := run(counter + ":" + r.jar + libraries)
			require.True(t, want.Stdout != "" || len(wantFiles) > 0)
			assert.Equal(t, want.Stdout, got.Stdout)
			assert.Equal(t, wantFiles, gotFiles)

			var entries, exits int
			_, err := fmt.Sscanf(got.Stderr, "entries %d exits %d", &entries, &exits)
			require.NoError(t, err, got.Stderr)
			t.Log(entries, "entries,", exits, "exits")
			assert.Greater(t, entries, 100_000)
			assert.InDelta(t, entries, exits, 100, "only daemon threads and failed constructors may differ")
		})
	}
}
