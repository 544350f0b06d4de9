package osgi_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/loader/osgi"
)

func TestAnExportMayLeaveClassesOut(t *testing.T) {
	d := deploy(t, testjdk.Files{
		"lib.jar": jar(t, `lib | Export-Package: p;include:="Api*";exclude:="*Impl"`, "p/Api", "p/ApiImpl", "p/Other"),
		"app.jar": jar(t, "app | Import-Package: p"),
	}, osgi.Options{})
	for class, visible := range map[string]bool{"p/Api": true, "p/ApiImpl": false, "p/Other": false} {
		assert.Equal(t, visible, d.source("app", class) != "-", class)
		assert.NotEqual(t, "-", d.source("lib", class), class)
	}
	assert.Contains(t, d.bundle("app").Diagnose("p/Other.class")[0], "include:= or exclude:=")
}

func TestNativeCodeMustFitThePlatform(t *testing.T) {
	d := deploy(t, testjdk.Files{
		"a.jar": jar(t, "fits | Bundle-NativeCode: w.dll;osname=Win32, l.so;osname=AIX;osname=Linux;processor=x86_64"),
		"b.jar": jar(t, "other | Bundle-NativeCode: l.so;osname=Linux;processor=AArch64"),
		"c.jar": jar(t, "optional | Bundle-NativeCode: w.dll;osname=Win32, *"),
		"d.jar": jar(t, `requires | Require-Capability: osgi.native;filter:="(osgi.native.osname~=linux)"`),
	}, osgi.Options{OSName: "linux", Processor: "amd64"})
	for name, resolved := range map[string]bool{"fits": true, "other": false, "optional": true, "requires": true} {
		assert.Equal(t, resolved, d.bundle(name).Resolved(), name)
	}
}

func TestTheSystemBundleHasAnyVersion(t *testing.T) {
	d := deploy(t, testjdk.Files{"a.jar": jar(t, `a | Require-Bundle: system.bundle;bundle-version="[3,4)"`)}, osgi.Options{})
	assert.True(t, d.bundle("a").Resolved())
}

func TestTheLastHeaderNeedsNoLineEnd(t *testing.T) {
	d := deploy(t, testjdk.Files{"a/" + testjdk.ManifestName: "Bundle-ManifestVersion: 2\nBundle-SymbolicName: a\nImport-Package: absent"}, osgi.Options{})
	assert.False(t, d.bundle("a").Resolved())
}
