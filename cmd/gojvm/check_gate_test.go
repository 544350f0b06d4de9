package main

import (
	"fmt"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/test/testjdk"
)

// A call is a subcommand's arguments, in which a colon separates paths, with its exit code and parts of its output.
type call struct {
	args           string
	exit           int
	stdout, stderr string
}

func runAll(t *testing.T, command string, calls []call) {
	t.Helper()
	for _, c := range calls {
		var stdout, stderr strings.Builder
		args := strings.NewReplacer("classes:", "classes"+string(os.PathListSeparator), ".jar:", ".jar"+string(os.PathListSeparator)).Replace(c.args)
		assert.Equal(t, c.exit, runSubcommand(strings.Fields(command+" "+args), &stdout, &stderr), "%s: %s%s", c.args, &stdout, &stderr)
		assert.Contains(t, stdout.String(), c.stdout, c.args)
		assert.Contains(t, stderr.String(), c.stderr, c.args)
	}
}

// calling makes a class whose static method run calls the given ones, each written "a/B.name", from lines 1, 2 and so on.
func calling(t *testing.T, name string, callees ...string) testjdk.Files {
	b := classfile.NewBuilder(classfile.Java8, classfile.AccPublic, name, "java/lang/Object")
	b.SetSourceFile(path.Base(name) + ".java")
	code := b.AddMethod(classfile.AccPublic|classfile.AccStatic, "run", "()V").NewCode(0, 0)
	for i, callee := range callees {
		class, method, _ := strings.Cut(callee, ".")
		code.Line(i+1).Invoke(classfile.OpInvokestatic, class, method, "()V")
	}
	code.Op(classfile.OpReturn)
	data, err := b.Bytes()
	require.NoError(t, err)
	return testjdk.Files{name + ".class": string(data)}
}

// coordinates returns Maven's files for "group:artifact:version" and its dependencies, which are written the same way.
func coordinates(own string, dependencies ...string) testjdk.Files {
	fill := func(format, coordinates string) string {
		parts := strings.Split(coordinates, ":")
		return fmt.Sprintf(format, parts[0], parts[1], parts[2])
	}
	pom := "<project><dependencies>"
	for _, d := range dependencies {
		pom += fill("<dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version></dependency>", d)
	}
	folder := fill("META-INF/maven/%s/%s/%.0s", own)
	return testjdk.Files{folder + "pom.properties": fill("groupId=%s\nartifactId=%s\nversion=%s", own), folder + "pom.xml": pom + "</dependencies></project>"}
}

// enterUpgrade makes an application with one old error, whose library web works with log 2.0 and not with 1.0.
func enterUpgrade(t *testing.T) {
	t.Chdir(t.TempDir())
	testjdk.Write(t, "classes", calling(t, "app/Main", "web/Server.run", "web/Server.old"))
	testjdk.Write(t, ".", testjdk.Files{
		"web-3.jar":   testjdk.Zip(t, calling(t, "web/Server", "log/Async.run"), calling(t, "web/Extra", "zip/Zip.run"), coordinates("org.web:web:3", "org.log:log:2.0")),
		"log-2.0.jar": testjdk.Zip(t, calling(t, "log/Async"), calling(t, "log/Log"), coordinates("org.log:log:2.0")),
		"log-1.0.jar": testjdk.Zip(t, calling(t, "log/Log"), coordinates("org.log:log:1.0")),
		"more.jar":    testjdk.Zip(t, calling(t, "more/More", "gone/Gone.run")),
	})
}

func TestReviewOfAnUpgrade(t *testing.T) {
	enterUpgrade(t)
	const good, bad = "classes:web-3.jar:log-2.0.jar", "classes:web-3.jar:log-1.0.jar"
	runAll(t, "check", []call{
		{"-cp " + bad, 1, "error: log-1.0.jar is out of step: it is too old; the pom.xml of web-3.jar asks for log 2.0\n", ""},
		{"-cp classes:web-3.jar", 1, "error: org.log:log:2.0 is missing: the pom.xml of web-3.jar requires it\n", ""},
		{"-cp " + bad + " --against " + good, 1, "1 error, 0 warnings, 2 not new", ""},
		{"-cp " + bad + " --against web-3.jar:log-2.0.jar", 1, "changed: log 2.0 → 1.0\n", ""},
		{"-cp " + bad + " --against " + good + " --format json", 1, `"changes":[{"name":"log","old":"2.0","new":"1.0"}]`, "changed: log"},
		{"-cp " + good + " --against " + bad, 0, "0 errors", ""},
		{"-cp " + good + " --against web-3.jar:absent.jar", 2, "", "absent.jar"},
	})
}

func TestAJarThatLacksANewPackageIsOutOfStep(t *testing.T) {
	t.Chdir(testjdk.Dir(t, testjdk.Files{
		"web.jar":     testjdk.Zip(t, calling(t, "web/Server", "org/log/core/async/Queue.run"), coordinates("org.web:web:3", "org.log:log:2.0")),
		"log-1.0.jar": testjdk.Zip(t, calling(t, "org/log/core/Log"), coordinates("org.log:log:1.0")),
	}))
	runAll(t, "check", []call{{"-cp web.jar:log-1.0.jar --app web", 1, "error: log-1.0.jar is out of step: it is too old", ""}})
}

func TestFiltersAndBaselines(t *testing.T) {
	enterUpgrade(t)
	const bad = "-cp classes:web-3.jar:log-1.0.jar"
	runAll(t, "check", []call{
		{"--rules", 0, "own-code", ""},
		{bad + " --fail-on never", 0, "2 errors, 1 warning", ""},
		{bad + " --only-rule own-code", 1, "1 error, 0 warnings, 2 filtered out", ""},
		{bad + " --ignore-package app --ignore-jar org.log:log", 0, "0 errors, 1 warning, 2 filtered out", ""},
		{bad + " --only-package zip", 0, "0 errors, 1 warning", ""},
		{bad + " --only-package zip --fail-on unreached", 1, "no jar has package zip", ""},
		{bad + " --only-jar log-*", 1, "1 error, 0 warnings", ""},
		{"-cp classes:web-3.jar --only-jar org.log:log", 1, "1 error, 0 warnings", ""},
		{bad + " --fail-on typo", 2, "", `no rule is named "typo"`},
		{bad + " --write-baseline errors.json", 0, "2 accepted", ""},
		{bad + " --write-baseline all.json --warnings", 0, "3 accepted", ""},
		{bad + " --baseline all.json", 0, "3 accepted", ""},
		{bad + ":more.jar --baseline errors.json", 0, "0 errors, 2 warnings", ""},
		{bad + ":more.jar --baseline all.json", 1, "no jar has package gone", ""},
		{bad + " --write-baseline absent/b.json", 2, "", "absent/b.json is as it was"},
	})
	data, err := os.ReadFile("errors.json")
	require.NoError(t, err)
	assert.Contains(t, string(data), `"version": 1`)
}

func TestSARIFPointsIntoTheCheckout(t *testing.T) {
	enterUpgrade(t)
	testjdk.Write(t, ".", testjdk.Files{".git/": "", "shop/src/main/java/app/Main.java": "", "pom.xml": "<project>\n<artifactId>web</artifactId>"})
	runAll(t, "check", []call{
		{"-cp classes:web-3.jar:log-1.0.jar --format sarif --only-jar log", 1, `"uri": "shop/src/main/java/app/Main.java"`, ""},
		{"-cp classes:web-3.jar --format sarif --only-rule unreached", 0, `"uri": "pom.xml"`, ""},
	})
}

func TestTheApplicationIsGuessedAloud(t *testing.T) {
	t.Chdir(testjdk.Dir(t, testjdk.Files{
		"lib/a.jar": testjdk.Zip(t, calling(t, "a/Unused")), "lib/b.jar": testjdk.Zip(t, calling(t, "b/Lib")),
		"lib/shop.jar": testjdk.Zip(t, calling(t, "shop/Main", "b/Lib.run", "b/Lib.gone")),
	}))
	runAll(t, "check", []call{
		{"-cp lib/*", 1, "1 error", "the application is guessed to be shop.jar"},
		{"-cp lib/* --main a.Unused", 0, "0 errors, 1 warning", ""},
		{"-cp lib/* --main a.Typo", 2, "", "a.Typo is in none"},
		{"-cp lib/* a.Unused", 0, "0 errors, 1 warning", ""},
		{"-cp lib/* absent.jar", 2, "", "gojvm: absent.jar: "},
		{"lib", 2, "", "for a folder of jars, give -cp"},
	})
}

func TestQuarkusFastJar(t *testing.T) {
	t.Chdir(testjdk.Dir(t, testjdk.Files{
		"q/quarkus-run.jar":                  testjdk.Zip(t, testjdk.Files{testjdk.ManifestName: testjdk.Manifest("Main-Class: io.quarkus.bootstrap.runner.QuarkusEntryPoint")}),
		"q/app/shop.jar":                     testjdk.Zip(t, calling(t, "shop/Page", "lib/Lib.run")),
		"q/lib/main/lib.jar":                 testjdk.Zip(t, calling(t, "lib/Lib", "lib/Lib.original")),
		"q/quarkus/transformed-bytecode.jar": testjdk.Zip(t, calling(t, "lib/Lib", "lib/Lib.rewritten")),
		"q/quarkus/generated-bytecode.jar":   testjdk.Zip(t, calling(t, "gen/Main")),
	}))
	runAll(t, "check", []call{{"q", 1, "lib.Lib.rewritten()", ""}, {"q/quarkus-run.jar", 1, "3 classes checked: 1 error", ""}})
}

func TestADamagedEntryIsNamed(t *testing.T) {
	jar := testjdk.Zip(t, calling(t, "a/Main", "a/Lib.run"), calling(t, "a/Lib"))
	at := strings.Index(jar, "a/Lib.class") + len("a/Lib.class")
	t.Chdir(testjdk.Dir(t, testjdk.Files{"app.jar": jar[:at] + "\xff\xff\xff\xff" + jar[at+4:]}))
	runAll(t, "check", []call{{"app.jar", 2, "", "app.jar!/a/Lib.class"}, {"app.jar --write-baseline b.json", 2, "", "no baseline was written"}})
}

func TestACallOutsideThePoolIsAFinding(t *testing.T) {
	b := classfile.NewBuilder(classfile.Java8, classfile.AccPublic, "Main", "java/lang/Object")
	code := b.AddMethod(classfile.AccPublic|classfile.AccStatic, "run", "()V").NewCode(1, 0)
	code.Ldc(b.Pool.String("a.Missing")).Constant(classfile.OpInvokestatic, 9999).Op(classfile.OpReturn)
	data, err := b.Bytes()
	require.NoError(t, err)
	t.Chdir(testjdk.Dir(t, testjdk.Files{"classes/Main.class": string(data)}))
	runAll(t, "check", []call{{"classes", 1, "java.lang.VerifyError", ""}})
}
