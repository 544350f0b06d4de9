package linkage_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/linkage"
	"github.com/gojvm/gojvm/loader/osgi"
	"github.com/gojvm/gojvm/loader/webapp"
)

// tokenClasses are an application that hands a Token to a service. If each side has its own Token, that cannot link.
func tokenClasses(t *testing.T) testjdk.Files {
	return compile(t, map[string]string{
		"model/Token.java": "package model; public class Token {}",
		"api/Service.java": "package api; public class Service { public static void start() { new model.Token(); } public static void take(model.Token t) {} }",
		"app/Main.java":    "package app; public class Main { public static void main(String[] args) { api.Service.start(); api.Service.take(new model.Token()); } }",
	})
}

func prefixed(prefix string, files testjdk.Files) testjdk.Files {
	moved := testjdk.Files{}
	for name, data := range files {
		moved[prefix+name] = data
	}
	return moved
}

func checkWar(t *testing.T, war string, common ...string) *linkage.Report {
	system := newSystem(t, testjdk.Default(t).JDK, common...)
	app, err := webapp.Open(system.App(), war, webapp.Options{})
	require.NoError(t, err)
	defer app.Close()
	return check(t, system, linkage.Options{Own: []*classpath.Source{app.Classes()}})
}

func TestConstraintBetweenWarAndCommon(t *testing.T) {
	classes := tokenClasses(t)
	common := testjdk.Jar(t, "common.jar", under(classes, "api/"), under(classes, "model/"))
	own := prefixed("WEB-INF/classes/", under(classes, "app/"))
	assert.Empty(t, checkWar(t, testjdk.Jar(t, "app.war", own), common).Findings)

	report := checkWar(t, testjdk.Jar(t, "app.war", own, testjdk.Files{"WEB-INF/lib/model.jar": testjdk.Zip(t, under(classes, "model/"))}), common)
	require.Equal(t, []string{loader.LinkageError}, errorKinds(report))
	assert.Regexp(t, `own package model: .*(common|model)\.jar \(loader '\w+'\) and .*(common|model)\.jar`, report.Findings[0].Cause)
}

func TestAParentDoesNotSeeTheWar(t *testing.T) {
	common := testjdk.Jar(t, "common.jar", filesOf(caller("shared/Tool", "app/Helper.run")))
	report := checkWar(t, testjdk.Jar(t, "app.war", prefixed("WEB-INF/classes/", filesOf(caller("app/Main", "shared/Tool.run"), caller("app/Helper")))), common)
	require.Equal(t, []string{loader.NoClassDefFoundError}, errorKinds(report))
	assert.Equal(t, "the class is in WEB-INF/classes, of loader 'webapp', which loader 'app' does not see", report.Findings[0].Cause)
}

// tokenBundles returns a folder of bundles. The application's has the given content, and imports the given packages.
func tokenBundles(t *testing.T, classes, content testjdk.Files, imports string) string {
	bundle := func(name string, files testjdk.Files, headers ...string) string {
		return testjdk.Zip(t, manifest(append(headers, "Bundle-ManifestVersion: 2", "Bundle-SymbolicName: "+name)...), files)
	}
	return testjdk.Dir(t, testjdk.Files{
		"1-api.jar": bundle("api", with(under(classes, "api/"), under(classes, "model/")), "Export-Package: api,model"),
		"2-app.jar": bundle("app", with(under(classes, "app/"), content), "Import-Package: "+imports),
	})
}

func checkBundles(t *testing.T, dir string) *linkage.Report {
	system := newSystem(t, testjdk.Default(t).JDK)
	framework, err := osgi.Open(system, dir, osgi.Options{})
	require.NoError(t, err)
	defer framework.Close()
	app, err := framework.Find("app")
	require.NoError(t, err)
	return check(t, system, linkage.Options{Bundles: framework, Own: app.Loader().Sources()})
}

func TestBundles(t *testing.T) {
	classes := tokenClasses(t)
	assert.Empty(t, checkBundles(t, tokenBundles(t, classes, nil, "api,model")).Findings)
	optional := checkBundles(t, tokenBundles(t, classes, filesOf(caller("app/Extra", "gone/Dep.run")), `api,model,other;gone;version="[1,2)";resolution:=optional`))
	require.Len(t, optional.Findings, 1)
	assert.Contains(t, optional.Findings[0].Excuse, "declares that dependency optional")
	for _, c := range []struct {
		content              testjdk.Files
		imports, kind, cause string
	}{
		{under(classes, "model/"), "api", loader.LinkageError, "own package model"},
		{nil, "api", loader.NoClassDefFoundError, "import"},
		{nil, `api,model;version="[2,3)"`, linkage.BundleException, "bundle app:0.0.0 does not resolve"},
	} {
		report := checkBundles(t, tokenBundles(t, classes, c.content, c.imports))
		require.Equal(t, []string{c.kind}, errorKinds(report))
		assert.Contains(t, report.Findings[0].Cause, c.cause)
	}
}
