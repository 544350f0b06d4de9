package modules_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/modules"
	"github.com/gojvm/gojvm/internal/test/bundletest"
	"github.com/gojvm/gojvm/internal/test/testjdk"
)

func TestAModulePathFailsAsOnJava(t *testing.T) {
	jdk := testjdk.Default(t)
	system, err := modules.InImage(jdk.Image(t))
	require.NoError(t, err)
	plain := func(classes ...string) string { return testjdk.Zip(t, bundletest.Classes(t, "", classes...)) }
	app := testjdk.Zip(t, testjdk.Read(t, testjdk.Compile(t, map[string]string{"module-info.java": "module app { requires my.lib; }"},
		"--module-path", testjdk.Dir(t, testjdk.Files{"my-lib.jar": plain("lib/L")})), ""))

	for want, jars := range map[string]testjdk.Files{
		"":                                        {"app.jar": app, "my-lib-1.0.jar": plain("lib/L")},
		"Module my.lib not found, required by":    {"app.jar": app},
		"Two versions of module my.lib found in":  {"my-lib-1.jar": plain("lib/L"), "my-lib-2.jar": plain("lib/L")},
		"contains package p, module":              {"a.jar": plain("p/A"), "b.jar": plain("p/B")},
		"Invalid module name: 'native' is not":    {"a-native.jar": plain("p/A")},
		"Top.class found in top-level directory":  {"a.jar": plain("Top")},
		"Provider class other.Impl not in module": {"a.jar": testjdk.Zip(t, bundletest.Classes(t, "", "p/A"), testjdk.Files{"META-INF/services/p.A": "other.Impl"})},
	} {
		dir := testjdk.Dir(t, jars)
		path, err := modules.OpenPath(dir+string(filepath.ListSeparator)+"absent", classpath.Options{Release: jdk.Release})
		if err == nil {
			_, err = modules.Resolve(system, path.Modules, "", []string{"ALL-MODULE-PATH"})
			require.NoError(t, path.Close())
		}
		java := jdk.Java(t, "-Xint", "-p", dir, "--add-modules", "ALL-MODULE-PATH", "-version")
		if want == "" {
			assert.NoError(t, err)
			assert.Zero(t, java.ExitCode)
			continue
		}
		require.ErrorContains(t, err, want)
		kind, _, _ := strings.Cut(err.Error(), ":")
		assert.Contains(t, java.Stdout, kind)
		assert.Contains(t, java.Stdout, want)
	}
}
