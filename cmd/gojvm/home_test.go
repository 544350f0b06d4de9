//go:build linux && (amd64 || arm64)

package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

func newHome(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "jdks", "my home é")
	made := runGojvm(t, "home", dir)
	require.Zero(t, made.ExitCode, made.Stderr)
	return dir
}

func TestHomeCompilesPacksAndRuns(t *testing.T) {
	dir := newHome(t)
	assert.NoFileExists(t, filepath.Join(dir, "lib/server/libjvm.so"))
	t.Chdir(testjdk.Dir(t, testjdk.Files{
		"Lib.java": `public class Lib { static String where() { return System.getProperty("java.vm.vendor") + " " + System.getProperty("java.home"); } }`,
		"check.java": `public class check { public static void main(String[] a) throws Exception {
			System.out.println(Lib.where());
			if (a.length == 0) new ProcessBuilder(System.getProperty("java.home") + "/bin/java", "-cp", ".:lib/*", "check", "child").inheritIO().start().waitFor();
		} }`,
		"lib/.keep": "",
	}))
	run := func(program string, args ...string) string {
		got := testjdk.Exec(t, filepath.Join(dir, "bin", program), args...)
		require.Zero(t, got.ExitCode, got.Stderr)
		return got.Stdout
	}
	t.Setenv("JAVA_HOME", "/nowhere")
	run("javac", "-J-Xmx200m", "-d", "out", "Lib.java")
	run("jar", "cf", "lib/lib.jar", "-C", "out", ".")
	require.NoError(t, os.Remove("Lib.java"))
	run("javac", "-cp", "lib/*", "check.java")
	t.Setenv("CLASSPATH", ".:lib/*")
	assert.Equal(t, "gojvm "+dir+"\ngojvm "+dir+"\n", run("java", "check"), "a subcommand's name is a class there")
	assert.Equal(t, 2, testjdk.Exec(t, filepath.Join(dir, "bin/javac"), "Missing.java").ExitCode)
}

func TestHomeRenewsItselfAndNothingElse(t *testing.T) {
	dir := newHome(t)
	t.Setenv("JAVA_HOME", dir)
	renewed := runGojvm(t, "home", dir)
	require.Zero(t, renewed.ExitCode, renewed.Stderr)
	assert.FileExists(t, filepath.Join(dir, "gojvm-jdk/lib/server/libjvm.so"))

	for _, name := range []string{"notes.txt", "bin/mine", "lib/tzdb.dat"} {
		mine := filepath.Join(dir, name)
		require.NoError(t, os.RemoveAll(mine))
		require.NoError(t, os.WriteFile(mine, nil, 0o600))
		got := runGojvm(t, "home", dir)
		assert.Equal(t, exitUsage, got.ExitCode)
		assert.Contains(t, got.Stderr, "holds "+name+", which is no part of a home")
		assert.FileExists(t, filepath.Join(dir, "bin/java"))
		require.NoError(t, os.Remove(mine))
	}
	other := testjdk.Dir(t, testjdk.Files{"bin/java": "mine"})
	assert.Contains(t, runGojvm(t, "home", other).Stderr, "holds bin, which is no part of a home")
	assert.Contains(t, runGojvm(t, "home", filepath.Join(other, "bin/java")).Stderr, "bin/java: not a directory")
}
