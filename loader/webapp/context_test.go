package webapp_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/bundletest"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/webapp"
)

func TestContextMountsResources(t *testing.T) {
	outside := testjdk.Dir(t, bundletest.Classes(t, "pre/", "a/First"))
	testjdk.Write(t, outside, files{"jars/x.jar": library(t, "a/Own", "a/Last"), "one.jar": library(t, "a/One")})
	war := testjdk.Jar(t, "app.war", bundletest.Classes(t, classes, "a/First", "a/Own"), files{"META-INF/context.xml": `<Context><Resources>
		<PreResources className="org.apache.catalina.webresources.DirResourceSet" base="${out}/pre" webAppMount="/WEB-INF/classes"/>
		<PostResources className="org.apache.catalina.webresources.DirResourceSet" base="${out}/jars" webAppMount="/WEB-INF/lib"/>
		<PostResources className="org.apache.catalina.webresources.FileResourceSet" base="${out}/one.jar" webAppMount="/WEB-INF/lib/two.jar"/>
		<PostResources className="my.Set" base="x" webAppMount="/"/>
	</Resources></Context>`})
	system, err := loader.NewSystem(loader.Options{JDK: testjdk.Default(t).JDK, ClassPath: t.TempDir(), Properties: map[string]string{"out": outside}})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, system.Close()) })
	app := open(t, system.App(), war, webapp.Options{})
	for name, want := range map[string]string{"a/First": "pre", "a/Own": "classes", "a/Last": "x.jar", "a/One": "one.jar"} {
		assert.Equal(t, want, filepath.Base(load(t, app, name).Source().Source.Location()), name)
	}
	require.Len(t, app.Notes(), 1)
	assert.Contains(t, app.Notes()[0], "my.Set")
}

func TestContextDelegates(t *testing.T) {
	war := func(context string) string {
		return testjdk.Jar(t, "app.war", bundletest.Classes(t, classes, "a/B"), files{"META-INF/context.xml": context})
	}
	parent := newParent(t, "a/B")
	assert.Same(t, parent, load(t, open(t, parent, war(`<Context><Loader delegate="TRUE"/></Context>`), webapp.Options{}), "a/B").Loader())
	_, err := webapp.Open(parent, war("<Context><Loader></Context>"), webapp.Options{})
	assert.ErrorContains(t, err, "META-INF/context.xml")
}

func TestTomcat9KeepsJavax(t *testing.T) {
	war := testjdk.Jar(t, "app.war", bundletest.Classes(t, classes, "javax/servlet/Servlet"))
	parent := newParent(t, "javax/servlet/Servlet", "org/apache/catalina/Context")
	assert.Same(t, parent, load(t, open(t, parent, war, webapp.Options{}), "javax/servlet/Servlet").Loader())
}

func TestResourceWithLeadingSlash(t *testing.T) {
	app := open(t, newParent(t), testjdk.Jar(t, "app.war", files{classes + "x/r": "", "WEB-INF/lib/a.jar": testjdk.Zip(t, files{"x/r": ""})}), webapp.Options{})
	all, err := app.Loader().Resources(t.Context(), "/x/r")
	require.NoError(t, err)
	assert.Len(t, all, 2)
}
