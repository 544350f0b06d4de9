// Package testjdk helps tests find JDKs, compile Java and build jars.
package testjdk

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classpath"
)

// A JDK is an installed JDK with its tools.
type JDK struct{ *classpath.JDK }

// Default returns the JDK that gojvm would use. Without one the test fails:
// a run that silently skipped everything would look like a pass.
func Default(tb testing.TB) JDK {
	tb.Helper()
	j, err := classpath.FindJDK("")
	require.NoError(tb, err)
	return JDK{j}
}

// Runnable returns those of All on which gojvm runs programs.
func Runnable() []JDK {
	return slices.DeleteFunc(All(), func(j JDK) bool { return !slices.Contains([]int{17, 21, 25}, j.Release) })
}

// All returns one JDK of each release that is installed, oldest first. It
// looks at the default, the list in GOJVM_TEST_JDKS, and the usual folders.
func All() []JDK {
	homes := append([]string{""}, filepath.SplitList(os.Getenv("GOJVM_TEST_JDKS"))...)
	for _, pattern := range []string{"/usr/lib/jvm/*", "/opt/*jdk*", "/Library/Java/JavaVirtualMachines/*"} {
		matches, _ := filepath.Glob(pattern) // the patterns are valid
		homes = append(homes, matches...)
	}
	var all []JDK
	for _, home := range homes {
		if j, err := classpath.FindJDK(home); err == nil {
			all = append(all, JDK{j})
		}
	}
	slices.SortStableFunc(all, func(a, b JDK) int { return a.Release - b.Release })
	return slices.CompactFunc(all, func(a, b JDK) bool { return a.Release == b.Release })
}

// Release returns a JDK of that feature release, or skips the test.
func Release(tb testing.TB, release int) JDK {
	tb.Helper()
	for _, j := range All() {
		if j.Release == release {
			return j
		}
	}
	tb.Skipf("no JDK %d is installed; name one in GOJVM_TEST_JDKS", release)
	return JDK{}
}

// Image opens the JDK's lib/modules until the test ends.
func (j JDK) Image(tb testing.TB) *classpath.Image {
	tb.Helper()
	image, err := j.OpenImage()
	require.NoError(tb, err)
	tb.Cleanup(func() { require.NoError(tb, image.Close()) })
	return image
}

// Tool returns the path of a program such as "java" or "javac".
func (j JDK) Tool(name string) string {
	home := j.Home
	if filepath.Base(home) == "jre" {
		home = filepath.Dir(home)
	}
	return filepath.Join(home, "bin", name)
}

// A Result is what a program printed and how it ended.
type Result struct {
	Stdout, Stderr string
	ExitCode       int
}

// Exec runs any program to its end. Only failing to start it fails the test.
func Exec(tb testing.TB, program string, args ...string) Result {
	tb.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(tb.Context(), program, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		require.NoError(tb, err)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Java runs the JDK's java, however it ends.
func (j JDK) Java(tb testing.TB, args ...string) Result {
	tb.Helper()
	return Exec(tb, j.Tool("java"), args...)
}

// Run runs one of the JDK's tools, which must succeed, and returns its output.
func (j JDK) Run(tb testing.TB, tool string, args ...string) string {
	tb.Helper()
	r := Exec(tb, j.Tool(tool), args...)
	require.Zero(tb, r.ExitCode, "%s %s\n%s%s", tool, strings.Join(args, " "), r.Stdout, r.Stderr)
	return r.Stdout
}

// Compile compiles sources, given as text by file name such as "a/B.java",
// and returns a temporary directory with the classes. Flags go to javac.
func (j JDK) Compile(tb testing.TB, sources map[string]string, flags ...string) string {
	tb.Helper()
	return j.CompileDir(tb, Dir(tb, sources), flags...)
}

// CompileDir is like Compile for a .java file or all those below a directory.
func (j JDK) CompileDir(tb testing.TB, root string, flags ...string) string {
	tb.Helper()
	out := tb.TempDir()
	// javac is short-lived: these options halve its processor time.
	args := append([]string{"-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-encoding", "UTF-8", "-d", out}, flags...)
	require.NoError(tb, filepath.WalkDir(root, func(name string, _ os.DirEntry, err error) error {
		if strings.HasSuffix(name, ".java") {
			args = append(args, name)
		}
		return err
	}))
	j.Run(tb, "javac", args...)
	return out
}

// Compile compiles sources with the default JDK; see [JDK.Compile].
func Compile(tb testing.TB, sources map[string]string, flags ...string) string {
	tb.Helper()
	return Default(tb).Compile(tb, sources, flags...)
}
