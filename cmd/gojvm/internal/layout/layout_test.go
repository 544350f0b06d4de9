package layout_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/cmd/gojvm/internal/layout"
	"github.com/gojvm/gojvm/internal/test/bundletest"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/loader"
)

// enterDeployment makes a folder with one application of each kind the working directory.
func enterDeployment(t *testing.T) {
	jar := func(prefix string, more testjdk.Files, names ...string) string {
		return testjdk.Zip(t, more, bundletest.Classes(t, prefix, names...))
	}
	manifest := func(headers ...string) testjdk.Files {
		return testjdk.Files{testjdk.ManifestName: testjdk.Manifest(headers...)}
	}
	lib := jar("", nil, "lib/Json", "lib/Json$Node", "javax/xml/Extra", "java/evil/E")
	boot := manifest("Main-Class: org.springframework.boot.loader.WarLauncher", "Start-Class: a.Main")
	boot["org/springframework/boot/loader/WarLauncher.class"], boot["WEB-INF/classes/"], boot["WEB-INF/lib/lib.jar"] = "", "", lib
	t.Chdir(testjdk.Dir(t, testjdk.Files{
		"app.jar":    jar("", manifest("Main-Class: a.Main", "Class-Path: libs/one.jar"), "a/Main"),
		"app.war":    jar("WEB-INF/classes/", testjdk.Files{"WEB-INF/lib/sub/lib.jar": lib, "Root.class": ""}, "a/Main"),
		"boot.war":   jar("WEB-INF/classes/", boot, "a/Main"),
		"newer.jar":  jar("META-INF/versions/99/", manifest("Multi-Release: true"), "a/Next"),
		"plain.jar":  jar("META-INF/versions/9/", nil, "a/Next"),
		"broken.jar": "text", "libs/one.jar": lib, "libs/two.jar": lib, "classes/log.xml": "", "classes/folder/": "",
	}))
}

func list(elements ...string) string { return strings.Join(elements, string(os.PathListSeparator)) }

func openLayout(t *testing.T, opts layout.Options) *layout.Layout {
	t.Helper()
	l, err := layout.Open(opts)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, l.Close()) })
	return l
}

func own(l *layout.Layout) string {
	var names []string
	for _, s := range l.Own {
		names = append(names, s.Location())
	}
	return strings.Join(names, " ")
}

func TestBareApplications(t *testing.T) {
	enterDeployment(t)
	for _, c := range []struct {
		given                          layout.Options
		application, loader, main, own string
	}{
		{layout.Options{}, "app.jar", "app", "a.Main", "app.jar"},
		{layout.Options{}, "app.war", "webapp", "", "app.war!/WEB-INF/classes"},
		{layout.Options{}, "boot.war", "spring-boot", "a.Main", "boot.war!/WEB-INF/classes"},
		{layout.Options{Common: "libs/*"}, "boot.war", "webapp", "", "boot.war!/WEB-INF/classes"},
		{layout.Options{ClassPath: list("libs/*", "classes")}, "app.jar", "app", "", "app.jar classes"},
		{layout.Options{}, "boot.war!/WEB-INF/lib/lib.jar", "app", "", "boot.war!/WEB-INF/lib/lib.jar"},
	} {
		require.NoError(t, c.given.Infer(c.application))
		l := openLayout(t, c.given)
		assert.Equal(t, []string{c.loader, c.main, c.own}, []string{l.Loader.Name(), l.MainClass, own(l)})
	}
}

func TestRunningLeavesABootArchiveToItsLauncher(t *testing.T) {
	enterDeployment(t)
	opts := layout.Options{Jar: "boot.war", Running: true}
	systemOptions := opts.SystemOptions()
	systemOptions.JDK, systemOptions.Live = testjdk.Default(t).JDK, true
	system, err := loader.NewSystem(systemOptions)
	require.NoError(t, err)
	defer system.Close()
	l, err := layout.Build(system, opts)
	require.NoError(t, err)
	defer l.Close()
	assert.Same(t, system.App(), l.Loader)
	assert.Equal(t, "org.springframework.boot.loader.WarLauncher", l.MainClass)
}

func TestDefaultClassPath(t *testing.T) {
	t.Setenv("CLASSPATH", "")
	assert.Equal(t, ".", (&layout.Options{}).AppClassPath())
	t.Setenv("CLASSPATH", "x.jar")
	assert.Equal(t, "x.jar", (&layout.Options{}).AppClassPath())
	assert.Empty(t, (&layout.Options{Webapp: "app.war"}).AppClassPath())
}

func TestExtDirsAndJDK8(t *testing.T) {
	enterDeployment(t)
	for _, opts := range []layout.Options{{ExtDirs: "libs"}, {Properties: map[string]string{"java.ext.dirs": "libs"}}} {
		opts.Jar = "app.jar"
		a := openLayout(t, opts).Which(t.Context(), "lib.Json")
		assert.Equal(t, "platform", a.Found.Loader.Name())
		assert.Len(t, a.Warnings, 1)
	}
	l := openLayout(t, layout.Options{JavaHome: testjdk.Release(t, 8).Home, ClassPath: "libs/one.jar"})
	for name, want := range map[string]string{"java.sql.Date": "bootstrap", "com.sun.nio.zipfs.ZipPath": "ext", "javax.xml.Extra": "app"} {
		assert.Equal(t, want, l.Which(t.Context(), name).Found.Loader.Name(), name)
	}
}

func TestASandboxModuleFallsBackOnTheApplication(t *testing.T) {
	enterDeployment(t)
	l := openLayout(t, layout.Options{Webapp: "app.war", Sandbox: "libs/one.jar", SandboxModule: "libs/two.jar", Routes: []string{`lib\.Json`}})
	for name, want := range map[string]string{"a.Main": "webapp", "lib.Json": "sandbox", "lib.Json$Node": "sandbox-module"} {
		assert.Equal(t, want, l.Which(t.Context(), name).Found.Loader.Name(), name)
	}
}

func TestReload(t *testing.T) {
	dir := testjdk.Dir(t, testjdk.Files{"WEB-INF/classes/": ""})
	l := openLayout(t, layout.Options{Webapp: dir, Reload: true})
	require.Nil(t, l.Which(t.Context(), "Late").Found)
	testjdk.Write(t, dir, bundletest.Classes(t, "WEB-INF/classes/", "Late"))
	require.NoError(t, l.NextReload(t.Context()))
	assert.Equal(t, []*loader.Loader{l.Which(t.Context(), "Late").Found.Loader}, l.Loaders)
}

func TestNamesMayBeClassesOrResources(t *testing.T) {
	enterDeployment(t)
	l := openLayout(t, layout.Options{ClassPath: list("classes", "app.jar")})
	for name, resource := range map[string]bool{"a.Main": false, "a/Main": false, "a/Main.class": true, "log.xml": true, "/log.xml": true, "folder/": true} {
		a := l.Which(t.Context(), name)
		require.NotNil(t, a.Found, name)
		assert.Equal(t, resource, a.IsResource, name)
	}
	for _, name := range []string{"folder", "", "/", "..", "[I", "a.Main\x00"} {
		if found := l.Which(t.Context(), name).Found; found != nil {
			assert.Equal(t, "/", name, "only the root is there")
		}
	}
}

func TestWarningsAndHints(t *testing.T) {
	enterDeployment(t)
	one := layout.Options{ClassPath: "libs/one.jar"}
	for _, c := range []struct {
		opts       layout.Options
		name, want string
	}{
		{layout.Options{ClassPath: "libs/*"}, "lib.Json", "libs/* in no set order: the copy in libs/two.jar may win"},
		{layout.Options{ClassPath: list("libs/two.jar", "libs/*")}, "lib.Json", ""},
		{one, "java.evil.E", "Prohibited package name"},
		{one, "javax.xml.Extra", "its package belongs to the JDK's module java.xml"},
		{one, "lib.Json.Node", "did you mean lib.Json$Node, in libs/one.jar?"},
		{one, "java.util.Map.Entry", "did you mean java.util.Map$Entry"},
		{one, "lib.json", "did you mean lib.Json,"},
		{one, "Json", "did you mean lib.Json,"},
		{one, "lib.Yaml", "has the package but not this class"},
		{one, "javax.xml.bind.JAXB", "left the JDK in release 11"},
		{one, "jdk.incubator.vector.Vector", "needs --add-modules jdk.incubator.vector"},
		{layout.Options{ClassPath: "broken.jar"}, "a.Main", "it may be in broken.jar"},
		{layout.Options{ClassPath: "app.war"}, "a.Main", "give a web application with --webapp"},
		{layout.Options{ClassPath: "newer.jar"}, "a.Next", "it is for Java 99 and later"},
		{layout.Options{ClassPath: "plain.jar"}, "a.Next", `lacks "Multi-Release: true"`},
		{layout.Options{Webapp: "app.war"}, "lib.Json", "only the files directly in WEB-INF/lib"},
		{layout.Options{Webapp: "app.war"}, "Root", "it belongs in WEB-INF/classes"},
		{layout.Options{Sandbox: "app.jar", SandboxModule: "classes"}, "a.Main", "loader sandbox, which is not asked"},
	} {
		a := openLayout(t, c.opts).Which(t.Context(), c.name)
		said := strings.Join(append(a.Warnings, a.Hints...), "\n")
		assert.Contains(t, said, c.want, c.name)
		assert.Equal(t, c.want == "", said == "", said)
	}
}
