//go:build linux && (amd64 || arm64)

package main

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/test/testjdk"
)

// enterPrograms makes a working directory of programs, sound and broken, for the launcher to start.
func enterPrograms(t *testing.T, jdk testjdk.JDK) {
	type files = testjdk.Files
	classes := testjdk.Read(t, jdk.CompileDir(t, testjdk.Testdata("launcher/classes"), "--release", "17"), "")
	delete(classes, "a/Gone.class")
	modules := jdk.CompileDir(t, testjdk.Testdata("launcher/modules"), "--release", "17", "--module-source-path", testjdk.Testdata("launcher/modules"))
	jar := func(headers ...string) string {
		return testjdk.Zip(t, files{testjdk.ManifestName: testjdk.Manifest(headers...)}, classes)
	}
	main, app := classes["a/Main.class"], jar("Main-Class: a.Main")
	t.Chdir(testjdk.Dir(t, files{
		"app.jar": app, "signed/app.jar": app, "half.jar": app[:len(app)/2], "bare.jar": testjdk.Zip(t, classes), "library.jar": jar(),
		"opens.jar":        jar("Main-Class: a/Main ", "Add-Opens: java.base/java.lang", "Add-Exports: java.base/sun.nio.ch"),
		"new/a/Main.class": main[:7] + "\x63" + main[8:], "cut/a/Main.class": main[:100], "patch/patch.txt": "",
		"args":          "# options\r\n-cp c \"-Dx=a b\\\r\n   c\"\r\n\r\na.Main 'q\\tr' \"\" @args",
		"Hello.java":    `class Hello { public static void main(String[] a) { System.out.println(a[0]); } }`,
		"jdk11/release": `JAVA_VERSION="11.0.2"`, "jdk11/lib/modules": "",
	}))
	testjdk.Write(t, "c", classes)
	require.NoError(t, os.Symlink(modules, "mods"))

	const password = "for-tests"
	jdk.Run(t, "keytool", "-genkeypair", "-keystore", "keys", "-storepass", password, "-alias", "test", "-keyalg", "EC", "-dname", "CN=test")
	jdk.Run(t, "jarsigner", "-keystore", "keys", "-storepass", password, "signed/app.jar", "test")
	signed, err := classpath.Open("signed/app.jar")
	require.NoError(t, err)
	defer signed.Close()
	tampered := files{"a/Main.class": strings.Replace(main, "opens ", "evil! ", 1)}
	for _, name := range []string{testjdk.ManifestName, "META-INF/TEST.SF", "META-INF/TEST.EC"} {
		data, err := signed.ReadFile(name)
		require.NoError(t, err)
		tampered[name] = string(data)
	}
	testjdk.Write(t, ".", files{"tampered.jar": testjdk.Zip(t, tampered)})
}

// launches maps a command line to the hint that follows java's own output, if any.
// A line may start with NAME=VALUE for the environment, with commas for spaces.
func launches() map[string]string {
	return map[string]string{
		"-cp c a/Main b -c": "", "-cp c a.Inherits": "", "-cp c a.Instance": "", "-cp c a.NoMain": "", "-cp c a.MentionsGone": "",
		"-cp c -ea -da:a.Other -Xss2m -Xmx64m -server -XX:+UseSerialGC a.Main": "", "-Xbootclasspath/a:c a.Main": "",
		"-cp c --add-opens java.base/java.lang=ALL-UNNAMED a.Main": "", "-Xshare:off -cp c -Djava.system.class.loader=a.Main$SystemLoader a.Main": "",
		"-jar -Dx=1 app.jar b": "", "-jar opens.jar": "", "-jar signed/app.jar": "", "@args last": "", "Hello.java b": "",
		"-p mods -m m/mp.Main": "", "-p mods -m absent/a.B": "", "-p mods --patch-module m=patch -m m/mp.Main": "",
		"-p mods --add-modules n --add-reads m=n --add-exports n/np=m --module=m/mp.Main": "",
		"CLASSPATH=c JAVA_TOOL_OPTIONS=-Dx=1,-ea JDK_JAVA_OPTIONS=-Dx=2 a.Main":           "", "JDK_JAVA_OPTIONS=-jar,app.jar b": "", "-cp": "",
		"--add-modules absent -version": "", "--limit-modules absent --limit-modules java.base -cp c a.Main": "",
		"-p mods --list-modules": "", "-p mods -d m": "", "--describe-module absent": "", "-p mods --validate-modules": "",

		"-cp c a.Absent":      "no folder or jar of the class path has a/Absent.class",
		"-cp c a.Main.class":  "leave out .class",
		"-cp c/a Main":        "give the full name",
		"-cp c a.ExtendsGone": "a.ExtendsGone is there, but needs a.Gone",
		"-cp app.jar a.main":  "did you mean a.Main, in app.jar?",
		"-cp half.jar a.Main": "half.jar, which was left out: truncated",
		"-cp new a.Main":      "new/a/Main.class is for Java 55",
		"-cp cut a.Main":      "cut/a/Main.class is damaged",
		"app.jar":             "write -jar app.jar",
		"-jar absent.jar":     "check the path",
		"-jar half.jar":       "build or download it again",
		"-jar bare.jar":       "it has no manifest",
		"-jar library.jar":    "a Main-Class line",
		"-jar c":              "it is a directory",
		"-odd a.Main":         "gojvm --help",
		"-Xmx1z a.Main":       "like -Xmx512m",
		"@absent":             "no such file",
	}
}

func TestLauncherAgreesWithJava(t *testing.T) {
	jdk := testjdk.Default(t)
	enterPrograms(t, jdk)
	cases := launches()
	for _, line := range slices.Sorted(maps.Keys(cases)) {
		t.Run(line, func(t *testing.T) {
			args := strings.Fields(line)
			for name, value, isSet := strings.Cut(args[0], "="); isSet && name[0] != '-'; name, value, isSet = strings.Cut(args[0], "=") {
				t.Setenv(name, strings.ReplaceAll(value, ",", " "))
				args = args[1:]
			}
			want, got := jdk.Java(t, args...), runGojvm(t, args...)
			var hint string
			got.Stderr, hint, _ = strings.Cut(got.Stderr, "Hint: ")
			assert.Equal(t, want, got)
			assert.Equal(t, cases[line] == "", hint == "", hint)
			assert.Contains(t, hint, cases[line])
		})
	}
	t.Run("signatures", func(t *testing.T) {
		got := runGojvm(t, "-jar", "tampered.jar")
		assert.Regexp(t, `java.lang.SecurityException: SHA-\d+ digest error for a/Main.class`, got.Stderr)
		assert.Equal(t, testjdk.Result{Stderr: got.Stderr, ExitCode: 1}, got)
		assert.Contains(t, runGojvm(t, "--ext-dirs", "signed", "a.Main").Stdout, "signed true")
	})
	t.Run("instance main", func(t *testing.T) {
		assert.Equal(t, testjdk.Result{Stdout: "instance\n"}, runGojvm(t, "--java-home", testjdk.Release(t, 25).Home, "-cp", "c", "a.Instance"))
	})
	t.Run("settings", func(t *testing.T) {
		got := runGojvm(t, "-Xmx64m", "-Dx=1", "-XshowSettings", "-jar", "app.jar")
		assert.Regexp(t, `(?s)Max. Heap Size: 64.00M\n.* x = 1\n`, got.Stderr)
		assert.Equal(t, jdk.Java(t, "-Dx=1", "-jar", "app.jar").Stdout, got.Stdout)
	})
	t.Run("full version", func(t *testing.T) {
		assert.Equal(t, testjdk.Result{Stderr: `openjdk full version "` + jdk.Version + "\"\n"}, runGojvm(t, "-fullversion"))
	})
	t.Run("user.dir", func(t *testing.T) {
		dir, err := filepath.Abs("c")
		require.NoError(t, err)
		args := []string{"-Duser.dir=" + dir, "-cp", ".", "a.Main"}
		assert.Equal(t, jdk.Java(t, args...), runGojvm(t, args...))
	})
	t.Run("inherited descriptor", func(t *testing.T) {
		testjdk.Write(t, ".", testjdk.Files{"Child.java": `class Child { public static void main(String[] a) throws Exception {
			System.out.print(new ProcessBuilder("test", "-e", "/proc/self/fd/9").start().waitFor()); } }`})
		assert.Equal(t, testjdk.Result{Stdout: "1"}, testjdk.Exec(t, "sh", "-c", `exec "$0" -cp "$1" Child 9<args`, gojvmBinary(t), jdk.CompileDir(t, "Child.java")))
	})
	t.Run("no JDK", testUnusableJDKs)
}

func TestAbsentFacilitiesLetCallersFallBack(t *testing.T) {
	jdk := testjdk.Default(t)
	linker := "UnsupportedOperationException"
	if jdk.Release == 17 {
		linker = "ClassNotFoundException"
	}
	got := runGojvm(t, "-Djava.awt.headless=true", "-cp", jdk.CompileDir(t, testjdk.Testdata("launcher/absent")), "Absent")
	assert.Equal(t, `library: UnsatisfiedLinkError
native method: UnsatisfiedLinkError
linker: `+linker+`
font: UnsatisfiedLinkError
drawing: UnsatisfiedLinkError
beans: true
recorder available: false
recording: IllegalStateException
event: false
register event: ignored
providers: true
sctp: UnsatisfiedLinkError
`, got.Stdout, got.Stderr)
	assert.Contains(t, got.Stderr, "text cannot be measured or drawn: this build of gojvm has no JNI: use gojvm-jni")
}

func testUnusableJDKs(t *testing.T) {
	t.Setenv("PATH", "")
	for home, want := range map[string]string{"": "no JDK found: install one", "jdk11": "is JDK 11, but running needs JDK 17, 21 or 25", "patch": "patch"} {
		t.Setenv("JAVA_HOME", home)
		got := runGojvm(t, "-cp", "c", "a.Main")
		assert.Equal(t, 1, got.ExitCode)
		assert.Regexp(t, "^Error: .*"+want+".*\n$", got.Stderr)
		assert.Contains(t, got.Stderr, "JAVA_HOME")
	}
}
