package webapp_test

import (
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/bundletest"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/webapp"
)

type files = testjdk.Files

const classes = "WEB-INF/classes/"

// newParent returns an app loader with those classes and the resource "r".
func newParent(t *testing.T, names ...string) *loader.Loader {
	system, err := loader.NewSystem(loader.Options{
		JDK: testjdk.Default(t).JDK, ClassPath: testjdk.Jar(t, "parent.jar", bundletest.Classes(t, "", names...), files{"r": ""}),
	})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, system.Close()) })
	return system.App()
}

func open(t *testing.T, parent *loader.Loader, name string, opts webapp.Options) *webapp.App {
	app, err := webapp.Open(parent, name, opts)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, app.Close()) })
	return app
}

func load(t *testing.T, app *webapp.App, name string) *loader.Class {
	t.Helper()
	c, err := app.Loader().Load(t.Context(), name)
	require.NoError(t, err)
	return c
}

func library(t *testing.T, names ...string) string {
	return testjdk.Zip(t, bundletest.Classes(t, "", names...))
}

func TestSearchOrder(t *testing.T) {
	shared := []string{"a/Both", "jakarta/servlet/S", "jakarta/servlet/jsp/jstl/J", "javax/servlet/S", "org/apache/elephant/E"}
	parent := newParent(t, append(shared, "a/Parent")...)
	own := append(shared, "org/w3c/dom/Node", "com/sun/tools/javac/Main", "javax/xml/Extra", "org/apache/tomcat/Own")
	war := testjdk.Jar(t, "app.war", bundletest.Classes(t, classes, own...), files{classes + "r": ""})
	plain, delegating := open(t, parent, war, webapp.Options{}), open(t, parent, war, webapp.Options{Delegate: true})
	for name, want := range map[string][2]string{
		"a/Both":                     {"webapp", "app"},
		"a/Parent":                   {"app", "app"},
		"jakarta/servlet/S":          {"app", "app"},
		"jakarta/servlet/jsp/jstl/J": {"webapp", "app"},
		"javax/servlet/S":            {"webapp", "app"},
		"org/apache/elephant/E":      {"webapp", "app"},
		"org/apache/tomcat/Own":      {"webapp", "webapp"},
		"org/w3c/dom/Node":           {"bootstrap", "bootstrap"},
		"com/sun/tools/javac/Main":   {"webapp", "app"},
		"javax/xml/Extra":            {"webapp", "webapp"},
	} {
		assert.Equal(t, want, [2]string{load(t, plain, name).Loader().Name(), load(t, delegating, name).Loader().Name()}, name)
	}
	assert.NotSame(t, load(t, plain, "javax/xml/Extra"), load(t, delegating, "javax/xml/Extra"))

	for app, want := range map[*webapp.App][2]string{plain: {"webapp", "app"}, delegating: {"app", "webapp"}} {
		all, err := app.Loader().Resources(t.Context(), "r")
		require.NoError(t, err)
		require.Len(t, all, 2)
		assert.Equal(t, want, [2]string{all[0].Loader.Name(), all[1].Loader.Name()})
	}
}

func TestLibrariesAndRepositories(t *testing.T) {
	dir := testjdk.Dir(t, files{
		"WEB-INF/lib/b.jar": library(t, "Twice"), "WEB-INF/lib/broken.jar": "text",
		"WEB-INF/lib/a.jar":     testjdk.Zip(t, bundletest.Classes(t, "", "Twice"), files{testjdk.ManifestName: testjdk.Manifest("Class-Path: sub/c.jar")}),
		"WEB-INF/lib/sub/c.jar": library(t, "Deep"), "WEB-INF/lib/D.JAR": library(t, "Deep"),
	})
	app := open(t, newParent(t), dir, webapp.Options{})
	assert.Len(t, app.Repositories(), 2)
	assert.Equal(t, []string{"WEB-INF/lib/D.JAR", "WEB-INF/lib/sub/c.jar"}, app.Ignored())
	require.Len(t, app.Skipped(), 1)
	assert.ErrorContains(t, app.Skipped()[0], "broken.jar")
	assert.Len(t, app.Loader().ExplainClass(t.Context(), "Twice").Warnings, 1)

	_, err := app.Loader().Load(t.Context(), "Deep")
	require.ErrorIs(t, err, loader.ErrNotFound)
	require.NoError(t, app.AddRepository(filepath.Join(dir, "WEB-INF/lib/sub/c.jar")))
	assert.Same(t, app.Repositories()[2], load(t, app, "Deep").Source().Source)

	_, err = webapp.Open(app.Loader().Parent(), t.TempDir(), webapp.Options{})
	assert.ErrorContains(t, err, "no WEB-INF folder")
}

func TestStoppedLoader(t *testing.T) {
	app := open(t, newParent(t), testjdk.Dir(t, bundletest.Classes(t, classes, "a/A", "a/B")), webapp.Options{})
	loaded := load(t, app, "a/A")
	require.NoError(t, app.Close())
	assert.Same(t, loaded, load(t, app, "a/A"), "the JVM does not ask twice")
	_, err := app.Loader().Load(t.Context(), "a/B")
	require.ErrorIs(t, err, loader.ErrNotFound)
	require.ErrorContains(t, err, "has been stopped already. Could not load [a.B]")
	_, err = app.Loader().Resource(t.Context(), "r")
	require.ErrorContains(t, err, loader.IllegalStateException)
	assert.Error(t, app.AddRepository("."))
}

func TestModified(t *testing.T) {
	parent := newParent(t)
	touch := func(name string) error { return os.Chtimes(name, time.Time{}, time.Unix(1e9, 0)) }
	create := func(name string) error { return os.WriteFile(name, nil, 0o644) }
	for _, c := range []struct {
		change func(string) error
		file   string
		want   bool
	}{
		{touch, classes + "Loaded.class", true},
		{os.Remove, classes + "Loaded.class", true},
		{touch, classes + "read.txt", true},
		{touch, classes + "Unused.class", false},
		{create, classes + "New.class", false},
		{touch, "WEB-INF/lib/a.jar", true},
		{os.Remove, "WEB-INF/lib/a.jar", true},
		{create, "WEB-INF/lib/b.jar", true},
		{create, "WEB-INF/lib/b.jar.tmp", false},
	} {
		dir := testjdk.Dir(t, bundletest.Classes(t, classes, "Loaded", "Unused"))
		testjdk.Write(t, dir, files{classes + "read.txt": "", "WEB-INF/lib/a.jar": library(t, "L")})
		app := open(t, parent, dir, webapp.Options{})
		load(t, app, "Loaded")
		_, err := app.Loader().Resource(t.Context(), "read.txt")
		require.NoError(t, err)
		require.False(t, app.Modified())
		require.NoError(t, c.change(filepath.Join(dir, c.file)))
		assert.Equal(t, c.want, app.Modified(), c.file)
	}

	war := testjdk.Jar(t, "app.war", files{classes: ""})
	app := open(t, parent, war, webapp.Options{})
	require.False(t, app.Modified())
	require.NoError(t, touch(war))
	assert.True(t, app.Modified())
}

func TestConcurrentLoadsDefineOnce(t *testing.T) {
	app := open(t, newParent(t), testjdk.Dir(t, bundletest.Classes(t, classes, "A")), webapp.Options{})
	var got [16]*loader.Class
	var wg sync.WaitGroup
	for i := range got {
		wg.Go(func() {
			got[i], _ = app.Loader().Load(t.Context(), "A")
			app.Modified()
		})
	}
	wg.Wait()
	for _, c := range got {
		assert.Same(t, load(t, app, "A"), c)
	}
}
