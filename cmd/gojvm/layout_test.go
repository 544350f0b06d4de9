package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gojvm/gojvm/internal/test/bundletest"
	"github.com/gojvm/gojvm/internal/test/testjdk"
)

func runLayoutCommand(line string) (stdout, stderr string, code int) {
	var out, errs strings.Builder
	code = runSubcommand(strings.Fields(line), &out, &errs)
	return out.String(), errs.String(), code
}

func enterLayouts(t *testing.T) {
	lib := testjdk.Zip(t, bundletest.Classes(t, "", "a/B"))
	t.Chdir(testjdk.Dir(t, testjdk.Files{
		"lib.jar": lib, "broken.jar": "text",
		"app.war": testjdk.Zip(t, testjdk.Files{"WEB-INF/lib/lib.jar": lib}),
		"boot.jar": testjdk.Zip(t, testjdk.Files{
			testjdk.ManifestName: testjdk.Manifest("Start-Class: a.B"), "BOOT-INF/lib/\"\\\x1b.jar": lib,
			"BOOT-INF/layers.idx": "- \"dependencies\":\n  - \"BOOT-INF/lib/\"\n",
		}),
	}))
}

func TestWhichExplains(t *testing.T) {
	enterLayouts(t)
	out, _, code := runLayoutCommand("which app.war --common lib.jar a.B")
	assert.Zero(t, code)
	assert.Equal(t, `a.B
  loader   webapp
  source   app.war!/WEB-INF/lib/lib.jar!/a/B.class
  search   webapp: not a Java SE class: the platform loader has no such file
           webapp: found (WEB-INF/lib)
  lost     lib.jar!/a/B.class (loader common, identical bytes)
`, out)
}

func TestWhichAsJSON(t *testing.T) {
	enterLayouts(t)
	out, _, code := runLayoutCommand("which -jar lib.jar --format json a.B a.C")
	assert.Equal(t, exitFound, code)
	assert.Regexp(t, `^\{"class":"a.B","found":true,"loader":"app","source":"lib.jar!/a/B.class",.*\}\n\{"class":"a.C","found":false,.*\}\n$`, out)
}

func TestWhichWithoutAJDK(t *testing.T) {
	enterLayouts(t)
	t.Setenv("JAVA_HOME", "")
	t.Setenv("PATH", t.TempDir())
	out, errs, _ := runLayoutCommand("which -cp lib.jar a.B java.util.List")
	assert.Contains(t, out, "source   lib.jar!/a/B.class")
	assert.Contains(t, out, "it may be the JDK's")
	assert.Contains(t, errs, "no JDK found")
}

func TestTreeDrawsLayersAndWires(t *testing.T) {
	enterLayouts(t)
	out, _, code := runLayoutCommand("tree boot.jar")
	assert.Zero(t, code)
	assert.Contains(t, out, `      │   boot.jar
      └─ spring-boot (parent first; Spring Boot)
             boot.jar!/BOOT-INF/lib/"\\u001b.jar  [layer dependencies]
`)
	out, _, _ = runLayoutCommand("tree boot.jar --sandbox lib.jar --sandbox-module lib.jar --format dot")
	assert.Contains(t, out, `"boot.jar!/BOOT-INF/lib/\"\\\\u001b.jar  [layer dependencies]\l"];`)
	assert.Contains(t, out, `n5 -> n3 [style=dashed, label="fall-back\l"];`)
}

func TestWrongLayoutCalls(t *testing.T) {
	enterLayouts(t)
	for line, want := range map[string]string{
		"which lib.jar":                           "needs the name of a class",
		"which absent.jar a.B":                    "absent.jar: no such file",
		"which -jar broken.jar a.B":               "broken.jar: not a jar",
		"which -jar . a.B":                        "is a directory",
		"which --webapp lib.jar a.B":              "no WEB-INF folder",
		"which --delegate a.B":                    "--delegate needs --webapp",
		"which -jar lib.jar --webapp app.war a.B": "two layouts",
		"which --java-home . a.B":                 "not a usable JDK",
		"which --format dot a.B":                  "use text or json",
		"tree lib.jar app.war":                    "one application",
		"tree --sandbox lib.jar --route a":        "--route needs --sandbox-module",
	} {
		out, errs, code := runLayoutCommand(line)
		assert.Equal(t, exitUsage, code, line)
		assert.Contains(t, errs, want, line)
		assert.Empty(t, out, line)
	}
}
