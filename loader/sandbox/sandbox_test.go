package sandbox_test

import (
	"context"
	"io/fs"
	"os"
	"runtime"
	"sync"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/bundletest"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/sandbox"
)

func jar(t *testing.T, names ...string) string {
	return testjdk.Jar(t, "x.jar", bundletest.Classes(t, "", names...))
}

func newApp(t *testing.T, names ...string) *loader.Loader {
	system, err := loader.NewSystem(loader.Options{JDK: testjdk.Default(t).JDK, ClassPath: jar(t, names...)})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, system.Close()) })
	return system.App()
}

func open(t *testing.T, app *loader.Loader, name string, names ...string) *sandbox.Namespace {
	n, err := sandbox.Open(app, name, jar(t, names...))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, n.Close()) })
	return n
}

// definer returns the name of the loader that defines a class for l, or "".
func definer(t *testing.T, l *loader.Loader, name string) string {
	c, err := l.Load(t.Context(), name)
	if err != nil {
		assert.ErrorIs(t, err, loader.ErrNotFound)
		return ""
	}
	return c.Loader().Name()
}

func TestSearchOrder(t *testing.T) {
	app := newApp(t, "lib/Json", "app/Only", "app/Observed")
	n := open(t, app, "core", "lib/Json", "api/Hook", "my/api/Hook", "core/Secret", "javax/servlet/S", "java/lang/String")
	observed := open(t, app, "observed", "app/Observed").Loader()
	m, err := n.OpenModule("module", jar(t, "lib/Json", "api/Hook", "api/Extra", "my/api/Hook", "javax/servlet/S"), sandbox.ModuleOptions{
		Routes:   append(sandbox.DefaultRoutes(), `api|api\..*?`),
		Fallback: func(context.Context) *loader.Loader { return observed },
	})
	require.NoError(t, err)
	for name, want := range map[string][2]string{
		"lib/Json":         {"core", "module"},
		"api/Hook":         {"core", "core"},
		"javax/servlet/S":  {"core", "core"},
		"api/Extra":        {"", "module"},     // a route that fails goes on
		"my/api/Hook":      {"core", "module"}, // a route matches the whole name
		"core/Secret":      {"core", ""},
		"app/Only":         {"app", "app"},
		"app/Observed":     {"app", "observed"},
		"java/lang/String": {"bootstrap", "bootstrap"},
	} {
		assert.Equal(t, want, [2]string{definer(t, n.Loader(), name), definer(t, m.Loader(), name)}, name)
	}
	assert.Empty(t, definer(t, app, "core/Secret"))
	assert.Empty(t, definer(t, observed, "core/Secret"))

	copies, err := m.Loader().Resources(t.Context(), "lib/Json.class")
	require.NoError(t, err)
	require.Len(t, copies, 1, "its own copy hides the parent's")
	assert.Same(t, m.Loader(), copies[0].Loader)
}

func TestBadInput(t *testing.T) {
	app := newApp(t)
	_, err := sandbox.Open(app, "core", "absent.jar")
	require.ErrorIs(t, err, fs.ErrNotExist)
	n := open(t, app, "core")
	_, err = n.OpenModule("module", jar(t), sandbox.ModuleOptions{Routes: []string{"a("}})
	require.ErrorContains(t, err, "route a(")
	require.NoError(t, n.Close())
	_, err = n.OpenModule("module", jar(t), sandbox.ModuleOptions{})
	assert.ErrorIs(t, err, fs.ErrClosed)
}

func TestAModuleOutlivesItsFileButNotItsClose(t *testing.T) {
	n, file := open(t, newApp(t), "core"), jar(t, "A", "B")
	m, err := n.OpenModule("module", file, sandbox.ModuleOptions{})
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(file, []byte("being replaced"), 0o644))
	c, err := m.Loader().Load(t.Context(), "A")
	require.NoError(t, err)
	class := weak.Make(c)

	require.NoError(t, m.Close())
	assert.Empty(t, definer(t, m.Loader(), "B"))
	assert.Empty(t, n.Modules())
	runtime.GC()
	assert.Nil(t, class.Value(), "the namespace must not keep the class")
}

func TestClosingANamespaceFreesItsClasses(t *testing.T) {
	app := newApp(t, "Shared")
	n, err := sandbox.Open(app, "core", jar(t, "A"))
	require.NoError(t, err)
	c, err := n.Loader().Load(t.Context(), "A")
	require.NoError(t, err)
	require.Equal(t, "app", definer(t, n.Loader(), "Shared"))
	class := weak.Make(c)
	require.NoError(t, n.Close())
	runtime.GC()
	assert.Nil(t, class.Value())
}

func TestModulesThatFallBackOnEachOther(t *testing.T) {
	n := open(t, newApp(t), "core")
	var modules [2]*sandbox.Module
	for i, own := range []string{"A", "B"} {
		var err error
		modules[i], err = n.OpenModule(own, jar(t, own), sandbox.ModuleOptions{
			Fallback: func(context.Context) *loader.Loader { return modules[1-i].Loader() },
		})
		require.NoError(t, err)
	}
	var wg sync.WaitGroup
	for i := range 16 {
		wg.Go(func() {
			for name, want := range map[string]string{"A": "A", "B": "B", "C": ""} {
				assert.Equal(t, want, definer(t, modules[i%2].Loader(), name))
			}
		})
	}
	wg.Wait()
	assert.Same(t, modules[0].Loader().Loaded("B"), modules[1].Loader().Loaded("B"))
}
