package main

import (
	"archive/zip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

// runRelocate returns the exit code and what was printed.
func runRelocate(args ...string) (int, string) {
	var printed strings.Builder
	code := runSubcommand(append([]string{"relocate"}, args...), &printed, &printed)
	return code, printed.String()
}

// relocated returns the files of the output, whose checksums must be right, and what was printed.
func relocated(t *testing.T, args ...string) (testjdk.Files, string) {
	out := filepath.Join(t.TempDir(), "öut put.jar")
	code, printed := runRelocate(append(args, "-o", out)...)
	require.Zero(t, code, printed)
	jar, err := zip.OpenReader(out)
	require.NoError(t, err)
	defer jar.Close()
	files := testjdk.Files{}
	for _, f := range jar.File {
		r, err := f.Open()
		require.NoError(t, err)
		data, err := io.ReadAll(r)
		require.NoError(t, err)
		require.NotContains(t, files, f.Name)
		files[f.Name] = string(data)
	}
	return files, printed
}

func TestRelocatedProgramRuns(t *testing.T) {
	jdk := testjdk.Default(t)
	const which = `package lib; public class Which implements Runnable { public void run() { System.out.println("%"); } }`
	classes := testjdk.Read(t, jdk.Compile(t, testjdk.Files{
		"lib/Which.java": strings.Replace(which, "%", "base", 1),
		"lib/Main.java": `package lib; public class Main implements Runnable {
			public void run() { System.out.println(getClass().getName()); }
			public static void main(String[] args) throws Exception {
				java.util.ServiceLoader.load(Runnable.class).forEach(Runnable::run);
				System.out.println(Class.forName("lib.Which"));
				System.out.println(new String(Main.class.getResourceAsStream("/lib/data.txt").readAllBytes()));
			}
		}`,
	}), "")
	const services = "META-INF/services/java.lang.Runnable"
	app := testjdk.Jar(t, "app.jar", testjdk.Files{
		testjdk.ManifestName: testjdk.Manifest("Main-Class: lib.Main") + "\r\nName: lib/Main.class\r\nSHA-256-Digest: AAAA\r\n",
		"META-INF/KEY.SF":    "stale", "META-INF/KEY.RSA": "stale",
		"lib/Main.class": classes["lib/Main.class"], "lib/data.txt": "data", services: "lib.Main",
	})
	library := testjdk.Jar(t, "library.jar", testjdk.Files{
		testjdk.ManifestName: testjdk.Manifest("Multi-Release: true"), "lib/Which.class": classes["lib/Which.class"], services: "lib.Which",
	}, testjdk.Read(t, jdk.Compile(t, testjdk.Files{"lib/Which.java": strings.Replace(which, "%", "versioned", 1)}), "META-INF/versions/11/"))

	var outputs [2]string
	for i := range outputs {
		out := filepath.Join(t.TempDir(), "all.jar")
		code, printed := runRelocate("--rename", "lib=shaded.lib", "-o", out, app, library)
		require.Zero(t, code, printed)
		assert.Contains(t, printed, "app.jar: its signature is dropped")
		if outputs[i] = testjdk.Read(t, filepath.Dir(out), "")["all.jar"]; i == 0 {
			assert.Equal(t, "shaded.lib.Main\nversioned\nclass shaded.lib.Which\ndata\n", jdk.Run(t, "java", "-jar", out))
		}
	}
	assert.True(t, outputs[0] == outputs[1], "the bytes differ between runs")
	assert.NotContains(t, outputs[0], "KEY.")
}

func TestRelocateMergesResources(t *testing.T) {
	large := strings.Repeat("0123456789abcdef", 1<<20+1)
	first := testjdk.Jar(t, "first.jar", testjdk.Files{
		testjdk.ManifestName:      testjdk.Manifest("Multi-Release: true", "Export-Package: a.b;uses:=\"a.b.c,a.bc\"", "Note: "+strings.Repeat("é", 50)),
		"META-INF/services/a.b.S": "\uFEFF# licence\r\n\r\na.b.One # why\r\nq.Two", "META-INF/INDEX.LIST": "stale", "module-info.class": "",
		"a/": "", "a/b/": "", "a/b/é x.txt": "first", "a/b/empty/": "", "a/b/keep/k.txt": "", "same.txt": "same", "large.bin": large,
	})
	second := testjdk.Jar(t, "second.jar", testjdk.Files{
		testjdk.ManifestName:      testjdk.Manifest("Multi-Release: true"),
		"META-INF/services/a.b.S": "q.Two\na.b.Three\n", "x/é x.txt": "second", "same.txt": "same", "META-INF/versions/9/x/é x.txt": "newer",
	})
	plain := testjdk.Jar(t, "plain.jar", testjdk.Files{"META-INF/versions/9/inert.txt": ""})
	files, printed := relocated(t, "--rename", "a.b.*=x.", "--rename", "a/b/keep=a/b/keep", "--rename", "typo=t", first, second, plain)

	assert.True(t, files["large.bin"] == large)
	delete(files, "large.bin")
	assert.Equal(t, testjdk.Files{
		"META-INF/": "", "META-INF/services/": "", "x/": "", "x/empty/": "", "a/": "", "a/b/": "", "a/b/keep/": "", "a/b/keep/k.txt": "",
		testjdk.ManifestName: "Manifest-Version: 1.0\r\nMulti-Release: true\r\nExport-Package: x;uses:=\"x.c,a.bc\"\r\n" +
			"Note: " + strings.Repeat("é", 33) + "\r\n " + strings.Repeat("é", 17) + "\r\n\r\n",
		"META-INF/services/x.S": "# licence\nx.One # why\nq.Two\nx.Three\n", "x/é x.txt": "first", "same.txt": "same",
	}, files)
	assert.Contains(t, printed, second+" clashes with "+first+", which wins:\n  META-INF/versions/9/x/é x.txt, with a/b/é x.txt\n  x/é x.txt, with a/b/é x.txt\n")
	assert.Contains(t, printed, "module-info.class is dropped")
	assert.Contains(t, printed, "inert.txt is dropped")
	assert.Contains(t, printed, "no input has a package or class typo")
	assert.NotContains(t, printed, "same.txt")
}

func TestRelocateLeavesNoPartialOutput(t *testing.T) {
	good, other := testjdk.Jar(t, "good.jar", testjdk.Files{"a.txt": "a"}), testjdk.Jar(t, "other.jar", testjdk.Files{"a.txt": "b"})
	dir := testjdk.Dir(t, testjdk.Files{"out.jar": testjdk.Zip(t, testjdk.Files{"earlier": ""})})
	out, before := filepath.Join(dir, "out.jar"), testjdk.Read(t, dir, "")
	for want, args := range map[string][]string{
		"bad.jar!/z/B.class: Truncated class file": {good, testjdk.Jar(t, "bad.jar", testjdk.Files{"z/B.class": "junk"})},
		"absent.jar":                {good, "absent.jar"},
		"would replace an input":    {good, out},
		"expected FROM=TO":          {"--rename", "a.b", good},
		"a is already renamed to b": {"--rename", "a=b", "--rename", "a=c", good},
		"at least one input":        {},
		"cannot be written":         {good, "-o", filepath.Join(dir, "no folder", "out.jar")},
		"must be a regular file":    {good, "-o", os.DevNull},
		"clashes with":              {"--fail-on-clash", good, other},
	} {
		code, printed := runRelocate(append([]string{"-o", out}, args...)...)
		assert.Equal(t, want == "clashes with", code == exitFound, want)
		assert.NotZero(t, code, want)
		assert.Contains(t, printed, want)
		assert.Equal(t, before, testjdk.Read(t, dir, ""), want)
	}
}
