package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/test/testjdk"
)

func TestDump(t *testing.T) {
	b := classfile.NewBuilder(classfile.Java8, classfile.AccPublic, "a/B$C", "java/lang/Object")
	b.AddMethod(classfile.AccPrivate, "m", "()V").NewCode(0, 1).Op(classfile.OpReturn)
	data, err := b.Bytes()
	require.NoError(t, err)
	good := testjdk.Files{"a/B$C.class": string(data)}
	dir, jar := testjdk.Dir(t, good), testjdk.Jar(t, "my lib é.jar", good)
	war := testjdk.Jar(t, "app.war", testjdk.Files{"lib/x.jar": testjdk.Zip(t, good)})
	mixed := testjdk.Jar(t, "mixed.jar", testjdk.Files{"Bad.class": string(data[:20])}, good)
	const listing = "public class a.B$C {\n  private void m();\n}\n"

	for _, c := range []struct {
		args           []string
		exit           int
		stdout, stderr string
	}{
		{[]string{dir}, 0, listing, ""},
		{[]string{filepath.Join(dir, "a", "B$C.class")}, 0, listing, ""},
		{[]string{filepath.Join(testjdk.Dir(t, testjdk.Files{"dumped.bin": string(data)}), "dumped.bin")}, 0, listing, ""},
		{[]string{"jrt:/java.sql/javax/sql/"}, 0, "interface javax.sql.DataSource", ""},
		{[]string{jar}, 0, listing, ""},
		{[]string{war + "!/lib/x.jar"}, 0, listing, ""},
		{[]string{war + "!/lib/x.jar!/a/B$C.class"}, 0, listing, ""},
		{[]string{"-cp", jar, "a.B.C"}, 0, listing, ""},
		{[]string{"-c", "-p", "-classpath", dir, "a/B$C"}, 0, "    Code:\n         0: return\n", ""},
		{[]string{"-v", jar}, 0, "Constant pool:", ""},
		{[]string{"--format", "json", jar}, 0, `{"class":"a.B$C",`, ""},
		{[]string{"java.lang.Runnable"}, 0, "public abstract void run();", ""},
		{[]string{"jrt:/java.sql/module-info.class"}, 0, "  requires transitive java.xml;\n", ""},
		{[]string{"--format", "json", "jrt:/java.sql"}, 0, `"uses":["java/sql/Driver"]`, ""},
		{[]string{mixed}, exitFound, listing, "mixed.jar!/Bad.class: Truncated class file (at byte 20)"},
		{[]string{"no.Such", jar}, exitFound, listing, "class not found: no.Such"},
		{[]string{"no/Such.class", jar}, exitUsage, listing, "no/Such.class: no such file"},
		{[]string{"absent.jar"}, exitUsage, "", "absent.jar"},
		{[]string{war}, exitUsage, "", "app.war holds no class files"},
		{[]string{"jrt:/no.such"}, exitUsage, "", "no such module"},
		{[]string{""}, exitUsage, "", "empty string"},
		{[]string{"--format", "xml", jar}, exitUsage, "", "use text or json"},
		{nil, exitUsage, "", "dump needs a class name"},
	} {
		var stdout, stderr strings.Builder
		assert.Equal(t, c.exit, runSubcommand(append([]string{"dump"}, c.args...), &stdout, &stderr), c.args)
		assert.Contains(t, stdout.String(), c.stdout, c.args)
		assert.Contains(t, stderr.String(), c.stderr, c.args)
		assert.Equal(t, c.stdout == "", stdout.Len() == 0, c.args)
		assert.Equal(t, c.stderr == "", stderr.Len() == 0, c.args)
	}
}
