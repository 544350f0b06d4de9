package linkage_test

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/linkage"
)

func sign(t *testing.T, files testjdk.Files) testjdk.Files {
	jdk, jar := testjdk.Default(t), testjdk.Jar(t, "signed.jar", files)
	store := []string{"-J-XX:TieredStopAtLevel=1", "-keystore", filepath.Join(t.TempDir(), "keys"), "-storepass", "secret"}
	jdk.Run(t, "keytool", append(store, "-genkeypair", "-keyalg", "EC", "-alias", "a", "-dname", "CN=test")...)
	jdk.Run(t, "jarsigner", append(store, jar, "a")...)
	archive, signed := must(zip.OpenReader(jar)), testjdk.Files{}
	defer archive.Close()
	for _, f := range archive.File {
		signed[f.Name] = string(must(fs.ReadFile(archive, f.Name)))
	}
	return signed
}

func TestSecurityExceptionsAreThoseOfJava(t *testing.T) {
	testjdk.Long(t)
	app := compile(t, map[string]string{
		"app/Main.java": "package app; public class Main { public static void main(String[] args) { p.A.run(); p.B.run(); } }",
		"p/A.java":      "package p; public class A { " + hasRun + " }", "p/B.java": "package p; public class B { " + hasRun + " }",
	})
	a, b := under(app, "p/A"), under(app, "p/B")
	signed := sign(t, with(a, b))
	onlyA := with(signed)
	delete(onlyA, "p/B.class")
	for name, libraries := range map[string][]testjdk.Files{
		"":                 {signed},
		"changed class":    {with(signed, filesOf(caller("p/B")))},
		"changed manifest": {with(signed, testjdk.Files{testjdk.ManifestName: "Extra: header\r\n" + signed[testjdk.ManifestName]})},
		"mixed signers":    {onlyA, b},
		"sealed":           {with(a, manifest("Sealed: true")), b},
	} {
		path := jars(t, append([]testjdk.Files{under(app, "app/")}, libraries...)...)
		system := newSystem(t, testjdk.Default(t).JDK, path...)
		report := check(t, system, linkage.Options{Own: system.ClassPath().Sources()[:1]})
		java := testjdk.Default(t).Java(t, "-XX:TieredStopAtLevel=1", "-cp", strings.Join(path, string(os.PathListSeparator)), "app.Main")
		if name == "" {
			assert.Empty(t, report.Findings)
			assert.Zero(t, java.ExitCode, java.Stderr)
			continue
		}
		require.Equal(t, []string{loader.SecurityException}, errorKinds(report), name)
		assert.Contains(t, java.Stderr, loader.SecurityException+": "+report.Findings[0].Message, name)
	}
}
