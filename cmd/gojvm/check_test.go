package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/test/bundletest"
	"github.com/gojvm/gojvm/internal/test/testjdk"
)

func TestCheck(t *testing.T) {
	b := classfile.NewBuilder(classfile.Java8, classfile.AccPublic, "app/Main", "java/lang/Object")
	b.AddMethod(classfile.AccStatic, "run", "()V").NewCode(0, 0).Invoke(classfile.OpInvokestatic, "lib/Log", "flush", "()V").Op(classfile.OpReturn)
	main, err := b.Bytes()
	require.NoError(t, err)
	lib := bundletest.Classes(t, "", "lib/Log")
	app, libJar := testjdk.Jar(t, "my app é.jar", testjdk.Files{"app/Main.class": string(main)}), testjdk.Jar(t, "lib.jar", lib)
	war := testjdk.Jar(t, "app.war", testjdk.Files{"WEB-INF/classes/app/Main.class": string(main), "WEB-INF/lib/lib.jar": testjdk.Zip(t, lib)})
	b = classfile.NewBuilder(classfile.Java8, classfile.AccPublic, "app/Page", "jakarta/servlet/http/HttpServlet")
	b.AddMethod(0, "run", "()V").NewCode(1, 1).Load("Lapp/Page;", 0).Invoke(classfile.OpInvokevirtual, "app/Page", "destroy", "()V").Op(classfile.OpReturn)
	servlet, err := b.Bytes()
	require.NoError(t, err)
	servletWar := testjdk.Jar(t, "servlet.war", testjdk.Files{"WEB-INF/classes/app/Page.class": string(servlet)})
	bundles := bundletest.Dir(t, []bundletest.Headers{bundletest.New("lonely", "Import-Package: absent")})
	path, reversed := app+string(os.PathListSeparator)+libJar, libJar+string(os.PathListSeparator)+app
	baseline := filepath.Join(t.TempDir(), "baseline.json")

	for _, c := range []struct {
		args           []string
		exit           int
		stdout, stderr string
	}{
		{[]string{"-cp", path}, 1, "error: my app é.jar was built against another version of lib.jar\n", ""},
		{[]string{"-cp", path, "--format", "json"}, 1, `{"severity":"error","error":"java.lang.NoSuchMethodError","class":"app.Main","target":"lib.Log",`, ""},
		{[]string{"-cp", path, "--format", "sarif"}, 1, `"ruleId": "java.lang.NoSuchMethodError"`, ""},
		{[]string{app}, 1, "no jar has package lib", ""},
		{[]string{war}, 1, "WEB-INF/classes was built against another version of lib.jar", ""},
		{[]string{servletWar}, 0, "0 errors", "name its jars with --common"},
		{[]string{servletWar, "--common", libJar}, 1, "no jar has package jakarta.servlet.http", ""},
		{[]string{"--bundles", bundles}, 1, "bundle lonely:0.0.0 does not resolve", ""},
		{[]string{"-cp", reversed}, 1, "2 classes checked: 1 error, 0 warnings\n", "guessed to be my app é.jar"},
		{[]string{"-cp", reversed, "--app", "lib", "--warnings"}, 0, "the application does not reach it", ""},
		{[]string{"-cp", reversed, "--app", "app"}, 1, "1 error", ""},
		{[]string{"-cp", path, "--baseline", baseline}, 2, "", "--write-baseline makes one"},
		{[]string{"-cp", path, "--write-baseline", baseline}, 0, "1 accepted by the baseline", ""},
		{[]string{war, "--baseline", baseline}, 0, "1 accepted by the baseline", ""},
		{[]string{libJar, "--baseline", baseline}, 0, "0 errors", "no longer apply: 1"},
		{[]string{libJar, "--baseline", libJar}, 2, "", "lib.jar: not a baseline"},
		{[]string{"-cp", t.TempDir()}, 2, "", "no class to check"},
		{[]string{app, libJar}, 2, "", "one application"},
		{[]string{app, "--format", "xml"}, 2, "", "unknown format"},
	} {
		var stdout, stderr strings.Builder
		assert.Equal(t, c.exit, runSubcommand(append([]string{"check"}, c.args...), &stdout, &stderr), "%v: %s", c.args, &stderr)
		assert.Contains(t, stdout.String(), c.stdout, c.args)
		assert.Contains(t, stderr.String(), c.stderr, c.args)
	}
}
