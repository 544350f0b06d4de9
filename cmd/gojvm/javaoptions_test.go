package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

func TestOptionsOfJava(t *testing.T) {
	t.Chdir(t.TempDir())
	internal := calling(t, "app/Main", "sun/security/util/Debug.Help")
	testjdk.Write(t, "classes", internal)
	testjdk.Write(t, "new", calling(t, "app/Main", "java/lang/Thread.onSpinWait"))
	testjdk.Write(t, ".", testjdk.Files{
		"opens.jar":   testjdk.Zip(t, internal, testjdk.Files{testjdk.ManifestName: testjdk.Manifest("Main-Class: app.Main", "Add-Opens: java.base/sun.security.util")}),
		"args":        "# as in production\r\n-Xmx1g -ea\r\n--add-exports java.base/sun.security.util=ALL-UNNAMED\r\n-cp \"classes\" app.Main --port 1\r\n",
		"plain/a.jar": testjdk.Zip(t, calling(t, "p/A")), "plain/b.jar": testjdk.Zip(t, calling(t, "p/B")),
	})
	runAll(t, "check", []call{
		{"-cp classes", 1, "it needs --add-exports java.base/sun.security.util=ALL-UNNAMED", ""},
		{"-cp classes --add-exports=java.base/sun.security.util=ALL-UNNAMED", 0, "", ""},
		{"-cp classes --add-exports java.base", 2, "", "is not MODULE/PACKAGE=TARGET"},
		{"-cp classes --patch-module a=b", 2, "", "does not follow it"},
		{"opens.jar", 0, "", ""},
		{"@args", 0, "1 class checked", ""},
		{"@absent", 2, "", "absent"},
		{"-cp new --release 11", 0, "", ""},
		{"-cp new --release 8", 1, "onSpinWait", ""},
		{"-cp new --release 99", 2, "", "does not know release 99"},
		{"-p plain", 1, "java.lang.module.ResolutionException", ""},
	})
	runAll(t, "which", []call{{"--release 8 java.lang.Module", 1, "not found", ""}, {"-p plain/a.jar p.A", 0, "a.jar!/p/A.class", ""}})
	runAll(t, "tree", []call{{"--module-path plain/a.jar", 0, "a.jar", ""}})
	runAll(t, "verify", []call{{"--release 8 --enable-preview new", 0, "passed", ""}})
}

func TestModulesMustExportWhatIsUsed(t *testing.T) {
	sources := testjdk.Dir(t, testjdk.Files{
		"lib/module-info.java": "module lib {}", "lib/lib/Lib.java": "package lib; public class Lib { public static void run() {} }",
		"app/module-info.java": "module app { requires lib; }", "app/app/Main.java": "package app; class Main { void run() { lib.Lib.run(); } }",
	})
	t.Chdir(testjdk.Default(t).CompileDir(t, sources, "--module-source-path", sources, "--add-exports", "lib/lib=app"))
	runAll(t, "check", []call{
		{"-p . -m app/app.Main", 1, "it needs --add-exports lib/lib=app", ""},
		{"-p . -m app --add-exports lib/lib=app", 0, "2 classes checked", ""},
	})
	require.NoError(t, os.RemoveAll("lib"))
	runAll(t, "check", []call{{"-p . -m app", 1, "Module lib not found, required by app", ""}})
}
