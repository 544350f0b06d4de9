//go:build linux && (amd64 || arm64)

package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/interp"
)

// runPackCommand returns what is on standard error.
func runPackCommand(t *testing.T, status int, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	require.Equal(t, status, runSubcommand(append([]string{"pack"}, args...), &stderr, &stderr), &stderr)
	return stderr.String()
}

// packedApp is a folder with app.jar, which needs a jar beside it.
func packedApp(t *testing.T) string {
	classes := testjdk.Read(t, testjdk.Default(t).CompileDir(t, "testdata/packed", "--release", "17"), "")
	return testjdk.Dir(t, testjdk.Files{
		"app.jar":    testjdk.Zip(t, testjdk.Files{"META-INF/MANIFEST.MF": testjdk.Manifest("Main-Class: Packed", "Class-Path: caf%C3%A9%20b.jar")}, classes),
		"café b.jar": testjdk.Zip(t, testjdk.Files{"note.txt": "noted "}),
	})
}

func TestPackExecutable(t *testing.T) {
	for _, jdk := range testjdk.Runnable() {
		t.Run(jdk.Version, func(t *testing.T) {
			dir := packedApp(t)
			app, packed := dir+"/app.jar", filepath.Join(t.TempDir(), "gojvm") // by which name the test's binary is gojvm
			want := jdk.Java(t, "-Dmood=calm", "-ea", "-jar", app, "first", "verify", "@x")
			require.Zero(t, want.ExitCode, want.Stderr)
			notes := runPackCommand(t, 0, "-o", packed, "--java-home", jdk.Home, "-Dmood=calm", "-ea", "--add-modules", "jdk.httpserver", "-jar", app, "first")
			assert.Contains(t, notes, "java.sql")
			assert.NotContains(t, notes, "java.desktop")
			require.NoError(t, os.RemoveAll(dir))

			run := func(class string) (string, error) {
				cmd := exec.CommandContext(t.Context(), packed, "verify", "@x")
				cmd.Env = []string{"JAVA_HOME=/nowhere", "CLASS=" + class}
				output, err := cmd.CombinedOutput()
				return string(output), err
			}
			output, err := run("com.sun.net.httpserver.HttpServer")
			assert.NoError(t, err)
			assert.Equal(t, want.Stdout+"class com.sun.net.httpserver.HttpServer\n", output)
			output, err = run("java.awt.Point")
			assert.Error(t, err)
			assert.Contains(t, output, "ClassNotFoundException: java.awt.Point (the JDK's module java.desktop was left out: pack again with --add-modules java.desktop)")

			archive, err := zip.OpenReader(packed)
			require.NoError(t, err)
			defer archive.Close()
			notices, err := fs.Glob(archive, "jdk/legal/java.base/*")
			assert.NoError(t, err)
			assert.NotEmpty(t, notices)
		})
	}
}

func TestPackAssets(t *testing.T) {
	dir := testjdk.Dir(t, testjdk.Files{"assets/mine.txt": "kept", "assets/pack.json": "{}", "assets/lib/old.jar": ""})
	classes := testjdk.Compile(t, map[string]string{"A.java": `public class A { static String mood() { return System.getProperty("mood") + ModuleLayer.boot().modules(); } }`})
	runPackCommand(t, 0, "-cp", classes, "--limit-modules=java.base", "-Dmood=calm", "--assets="+dir+"/assets")
	assert.FileExists(t, dir+"/assets/mine.txt")
	assert.NoFileExists(t, dir+"/assets/lib/old.jar")

	config, err := interp.PackedConfig(os.DirFS(dir), "assets")
	require.NoError(t, err)
	vm, err := interp.New(config)
	require.NoError(t, err)
	defer vm.Close()
	mood, err := interp.Invoke[string](t.Context(), vm, "A.mood()")
	require.NoError(t, err)
	assert.Equal(t, "calm[module java.base]", mood)

	_, err = interp.PackedConfig(os.DirFS(dir), "other")
	assert.ErrorContains(t, err, "gojvm pack --assets writes it")
}

func TestPackRefuses(t *testing.T) {
	t.Chdir(packedApp(t))
	testjdk.Write(t, ".", testjdk.Files{"lib/mine.jar": "", "plain.jar": testjdk.Zip(t, testjdk.Files{"a": ""})})
	for args, want := range map[string]string{
		"-jar app.jar":                                "needs -o FILE or --assets DIR",
		"-o out -cp app.jar":                          "a main class",
		"-o out -cp app.jar Typo":                     "there is no class Typo",
		"-o out -cp app.jar:absent.jar Packed":        "absent.jar",
		"-o out -jar plain.jar":                       "no Main-Class",
		"-o out --add-modules java.typo -jar app.jar": "no module java.typo",
		"-o out -javaagent:a.jar -jar app.jar":        "not -javaagent",
		"-o app.jar -jar app.jar":                     "would replace an input",
		"-o lib -jar app.jar":                         "must be a regular file",
		"--assets . -cp app.jar":                      "lib was not written by gojvm pack",
	} {
		assert.Contains(t, runPackCommand(t, exitUsage, strings.Fields(args)...), want)
	}
	assert.NoFileExists(t, "out")
}
