package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/internal/test/verifytest"
)

func TestVerify(t *testing.T) {
	assemble := func(c verifytest.Class) string { return string(c.Assemble(t, classfile.Java8)) }
	home := testjdk.Default(t).Home
	t.Chdir(testjdk.Dir(t, testjdk.Files{
		"lib.jar":   testjdk.Zip(t, testjdk.Files{"b/Base.class": assemble(verifytest.Class{Name: "b/Base", Code: "return"})}),
		"Sub.class": assemble(verifytest.Class{Name: "Sub", Super: "b/Base", Code: "return"}),
		"Bad.class": assemble(verifytest.Class{Name: "Bad", Code: "line 7, fconst_0, ineg, return"}),
		"empty/":    "",
	}))
	check := func(args string, exit int, stdout, stderr string) {
		t.Helper()
		var out, errs strings.Builder
		assert.Equal(t, exit, runSubcommand(strings.Fields("verify "+args), &out, &errs), args)
		assert.Equal(t, stdout, out.String(), args)
		assert.Equal(t, stderr == "", errs.Len() == 0, "%s: %s", args, &errs)
		assert.Contains(t, errs.String(), stderr, args)
	}

	check("-cp lib.jar Sub.class", 0, "1 class: 1 passed\n", "")
	check("Bad.class Sub.class", 1, `Bad.class: Bad is invalid (java.lang.VerifyError)
  T.java:7: Bad type on operand stack (JVMS §4.10.1.9)
    in Bad.m()V @1
          0  fconst_0
    >     1  ineg
          2  return
    expected int, found float in stack slot 0
    frame at 1:
      locals  none
      stack   0: float
Sub.class: Sub needs b.Base, which is missing
2 classes: 0 passed, 1 is invalid, 1 needs a missing class
Supply the 1 missing class with -cp, or pass --allow-missing.
`, "")
	check("--format json lib.jar Bad.class", 1, `{"class":"b.Base","source":"lib.jar!/b/Base.class","ok":true,"status":"passed"}
{"class":"Bad","source":"Bad.class","ok":false,"status":"invalid","error":"java.lang.VerifyError",`+
		`"message":"Bad type on operand stack at Bad.m()V @1: expected int, found float in stack slot 0",`+
		`"fault":{"method":"m","descriptor":"()V","offset":1,"file":"T.java","line":7,"expected":"int","found":"float","section":"4.10.1.9"}}`+"\n", "")

	const assumed = "b.Base is missing; assumed that\n  Sub may inherit from it\n1 class: 1 passed (on 1 assumption)\n"
	check("--allow-missing Sub.class", 0, assumed, "")
	check("-cp gone.jar lib.jar", 0, "1 class: 1 passed\n", "left out of the class path: gone.jar")
	check("gone.jar lib.jar", 2, "1 class: 1 passed\n", "gone.jar")
	check("empty", 2, "", "no class files")
	check("", 2, "", "verify needs")
	check("--format xml lib.jar", 2, "", `unknown format "xml"`)
	check("--java-home empty lib.jar", 2, "", "empty")

	t.Setenv("PATH", "")
	t.Setenv("JAVA_HOME", "")
	check("Sub.class", 0, assumed, "no JDK found")
	t.Setenv("JAVA_HOME", home)
	check("jrt:/java.transaction.xa --format=text", 0, "4 classes: 4 passed\n", "")
	check("jrt:/java.base/java/lang/String.class", 0, "1 class: 1 passed\n", "")
	check("jrt:/java.base/java/lang/Str", 2, "", "jrt:/java.base/java/lang/Str: file does not exist")
}
