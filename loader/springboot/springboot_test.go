package springboot_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/test/bundletest"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/springboot"
)

type files = testjdk.Files

// launcher returns the manifest and the class of a launcher such as "JarLauncher".
func launcher(name string, headers ...string) files {
	return files{
		testjdk.ManifestName: testjdk.Manifest(append(headers, "Main-Class: org.springframework.boot.loader.launch."+name)...),
		"org/springframework/boot/loader/launch/" + name + ".class": "",
	}
}

func open(t *testing.T, name string, properties map[string]string) (*springboot.Archive, error) {
	root, err := classpath.Open(name)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, root.Close()) })
	require.True(t, springboot.Detect(root))
	a, err := springboot.Open(root, springboot.Options{Release: 17, Properties: properties})
	if err == nil {
		t.Cleanup(func() { require.NoError(t, a.Close()) })
	}
	return a, err
}

func mustOpen(t *testing.T, name string) *springboot.Archive {
	a, err := open(t, name, nil)
	require.NoError(t, err)
	return a
}

func order(a *springboot.Archive) (names []string) {
	for _, s := range a.Sources() {
		names = append(names, strings.TrimLeft(strings.TrimPrefix(s.Location(), a.Root().Location()), "!/"))
	}
	return names
}

func TestPackedOrderIsTheArchives(t *testing.T) {
	lib := testjdk.Zip(t, files{"x": ""})
	a := mustOpen(t, testjdk.Jar(t, "app.jar", launcher("JarLauncher", "Start-Class: a.Main "),
		files{"BOOT-INF/lib/z.jar": lib}, files{"BOOT-INF/classes/": "", "BOOT-INF/lib/sub/a.jar": lib, "WEB-INF/lib/w.jar": lib},
		files{"BOOT-INF/classpath.idx": "not even read"}))
	assert.Equal(t, []string{"BOOT-INF/lib/z.jar", "BOOT-INF/classes", "BOOT-INF/lib/sub/a.jar"}, order(a))
	start, err := a.StartClass()
	require.NoError(t, err)
	assert.Equal(t, "a.Main", start)
}

func TestExplodedOrderIsUnlistedThenIndexed(t *testing.T) {
	lib := testjdk.Zip(t, files{"x": ""})
	dir := testjdk.Dir(t, launcher("WarLauncher"))
	testjdk.Write(t, dir, files{
		"WEB-INF/classes/": "", "WEB-INF/lib/a.jar": lib, "WEB-INF/lib/b.jar": lib, "WEB-INF/lib/c.jar": lib, "WEB-INF/lib-provided/p.jar": lib,
		"WEB-INF/classpath.idx": "- \"WEB-INF/lib/b.jar\"\r\n \r\n- \"WEB-INF/lib/gone.jar\"\r- \"WEB-INF/lib/a.jar\"",
	})
	a := mustOpen(t, dir)
	assert.Equal(t, []string{"WEB-INF/classes", "WEB-INF/lib/c.jar", "WEB-INF/lib-provided/p.jar", "WEB-INF/lib/b.jar", "WEB-INF/lib/a.jar"}, order(a))
	require.Len(t, a.Skipped(), 1)
	assert.ErrorContains(t, a.Skipped()[0], "gone.jar")
	_, err := a.StartClass()
	require.ErrorIs(t, err, springboot.ErrNoStartClass)

	testjdk.Write(t, dir, files{"WEB-INF/classpath.idx": "\n- WEB-INF/lib/a.jar\n"})
	_, err = open(t, dir, nil)
	assert.ErrorContains(t, err, `classpath.idx: line 2, "- WEB-INF/lib/a.jar", is malformed`)
}

func TestWhatOnlyTheLauncherCannotRead(t *testing.T) {
	content := files{"BOOT-INF/classes/a": "", "BOOT-INF/lib/deflated.zip": testjdk.Zip(t, files{"x": ""})}
	with := mustOpen(t, testjdk.Jar(t, "app.jar", launcher("JarLauncher"), content))
	assert.Empty(t, order(with))
	require.Len(t, with.Skipped(), 2)
	assert.ErrorContains(t, with.Skipped()[0], "needs a directory entry")
	assert.ErrorContains(t, with.Skipped()[1], "cannot read a compressed jar")

	without := mustOpen(t, testjdk.Jar(t, "app.jar", content))
	assert.Equal(t, []string{"BOOT-INF/classes", "BOOT-INF/lib/deflated.zip"}, order(without))
}

func TestTheRootBeatsBootInf(t *testing.T) {
	jar := testjdk.Jar(t, "app.jar", launcher("JarLauncher"), bundletest.Classes(t, "", "a/Both"),
		files{"BOOT-INF/classes/": ""}, bundletest.Classes(t, "BOOT-INF/classes/", "a/Both", "a/Own"))
	system, err := loader.NewSystem(loader.Options{ClassPath: jar})
	require.NoError(t, err)
	defer system.Close()
	l := mustOpen(t, jar).NewLoader(system.App())
	for name, want := range map[string]*loader.Loader{"a/Both": system.App(), "a/Own": l} {
		c, err := l.Load(t.Context(), name)
		require.NoError(t, err)
		assert.Same(t, want, c.Loader(), name)
	}
}

func TestPropertiesLauncher(t *testing.T) {
	lib := testjdk.Zip(t, files{"x": ""})
	t.Chdir(testjdk.Dir(t, files{"plugins/p.jar": lib, "one.jar": lib, "app.jar": testjdk.Zip(t,
		launcher("PropertiesLauncher", "Start-Class: a.Main", "Loader-Path: one.jar"),
		files{"BOOT-INF/classes/": "", "BOOT-INF/classes/loader.properties": "loader.main = b.Other\r\n", "extra/": "", "extra/e.jar": lib},
	)}))
	assert.Equal(t, []string{"one.jar", "BOOT-INF/classes"}, order(mustOpen(t, "app.jar")))
	a, err := open(t, "app.jar", map[string]string{"loader.path": "plugins, extra"})
	require.NoError(t, err)
	assert.Equal(t, []string{"plugins", "plugins/p.jar", "extra", "extra/e.jar", "BOOT-INF/classes"}, order(a))
	start, _ := a.StartClass()
	assert.Equal(t, "b.Other", start)
}

func TestLayers(t *testing.T) {
	read := func(index string) (springboot.Layers, error) {
		return mustOpen(t, testjdk.Jar(t, "app.jar", files{"BOOT-INF/layers.idx": index})).Layers()
	}
	layers, err := read("- \"one\":\r\n  - \"BOOT-INF/lib/a.jar\"\r\n- \"empty\":\r\n- \"rest\":\r\n  - \"BOOT-INF/\"\r\n")
	require.NoError(t, err)
	assert.Len(t, layers, 3)
	assert.Equal(t, "one", layers.Of("BOOT-INF/lib/a.jar"))
	assert.Equal(t, "rest", layers.Of("BOOT-INF/lib/a.jar2"))
	assert.Empty(t, layers.Of("org/"))
	_, err = read("  - \"no layer yet\"\n")
	assert.ErrorContains(t, err, "layers.idx: line 1")
}

func TestOtherJarsAreNotDetected(t *testing.T) {
	for _, content := range []files{
		{"a/B.class": ""},
		{"WEB-INF/classes/a": ""},
		{testjdk.ManifestName: testjdk.Manifest("Main-Class: a.Shaded", "Start-Class: a.Shaded")},
	} {
		assert.False(t, springboot.Detect(classpathOf(t, content)), content)
	}
}

func classpathOf(t *testing.T, content files) *classpath.Source {
	jar := testjdk.Zip(t, content)
	s, err := classpath.NewJar(strings.NewReader(jar), int64(len(jar)), "x.jar")
	require.NoError(t, err)
	return s
}

func TestPropertiesLauncherConfiguration(t *testing.T) {
	lib := testjdk.Zip(t, files{"x": ""})
	t.Chdir(testjdk.Dir(t, files{
		"a.jar": lib, "b.jar": lib, "conf/my.properties": "first : a\nloader.path ${first}.jar,\\\n  ${second:b}.jar\n", "other.properties": "loader.path=b.jar",
		"app.jar": testjdk.Zip(t, launcher("PropertiesLauncher", "Start-Class: a.Main"), files{"BOOT-INF/classes/": ""}),
	}))
	for setting, want := range map[[2]string][]string{
		{"loader.config.location", "file:conf/my.properties"}: {"a.jar", "b.jar", "BOOT-INF/classes"},
		{"loader.config.name", "other"}:                       {"b.jar", "BOOT-INF/classes"},
	} {
		a, err := open(t, "app.jar", map[string]string{setting[0]: setting[1]})
		require.NoError(t, err)
		assert.Equal(t, want, order(a))
	}
	a, err := open(t, "app.jar", map[string]string{"loader.classLoader": "my.Loader"})
	require.NoError(t, err)
	assert.Len(t, a.Notes(), 1)
}
