package loader_test

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	cf "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/loader"
)

func TestBootLayerIsThatOfJava(t *testing.T) {
	// Compiled, since running a source file would add modules to the layer.
	classes := testjdk.Compile(t, map[string]string{"Layer.java": `public class Layer {
		public static void main(String[] args) {
			for (Module m : ModuleLayer.boot().modules()) {
				long reads = ModuleLayer.boot().modules().stream().filter(m::canRead).count();
				long exports = m.getPackages().stream().filter(m::isExported).count();
				String loader = m.getClassLoader() == null ? "bootstrap" : m.getClassLoader().getName();
				System.out.print(m.getName() + ":" + loader + ":" + m.getPackages().size() + ":" + reads + ":" + exports + " ");
			}
		}
	}`}, "--release", "17")
	for _, jdk := range runnableJDKs() {
		s := newSystem(t, loader.Options{JDK: jdk.JDK})
		var modules []*loader.Module
		for l := range s.Loaders() {
			modules = append(modules, l.Modules()...)
		}
		var got []string
		for _, m := range modules {
			reads := count(modules, m.Reads)
			exports := count(m.Packages(), func(pkg string) bool { return m.Exports(pkg, nil) })
			got = append(got, fmt.Sprintf("%s:%s:%d:%d:%d", m.Name(), m.Loader().Name(), len(m.Packages()), reads, exports))
		}
		assert.ElementsMatch(t, strings.Fields(jdk.Run(t, "java", "-cp", classes, "Layer")), got, jdk.Home)
	}
}

func count[T any](values []T, matches func(T) bool) (n int) {
	for _, v := range values {
		if matches(v) {
			n++
		}
	}
	return n
}

func TestBuiltInLoaders(t *testing.T) {
	s := newSystem(t, loader.Options{
		ClassPath:  testjdk.Dir(t, filesOf("", plain("App"), plain("Ext"), plain("Boot"), plain("javax/xml/Extra"), plain("javax/xml/extra/A"))),
		ExtDirs:    filepath.Dir(testjdk.Jar(t, "ext.jar", filesOf("", plain("Ext"), plain("Boot")))),
		BootAppend: testjdk.Jar(t, "boot.jar", filesOf("", plain("Boot"))),
	})
	for name, want := range map[string]string{
		"App": "app", "Ext": "platform", "Boot": "bootstrap", "javax/xml/extra/A": "app",
		"java/sql/Date": "platform", "com/sun/source/tree/Tree": "app", "org/w3c/dom/Node": "bootstrap",
	} {
		assert.Equal(t, want, load(t, s.App(), name).Loader().Name(), name)
	}
	assert.Same(t, s.App(), load(t, s.Platform(), "com/sun/source/tree/Tree").Loader())
	for l, name := range map[*loader.Loader]string{s.App(): "javax/xml/Extra", s.Platform(): "App", s.Bootstrap(): "java/sql/Date"} {
		_, err := l.Load(t.Context(), name)
		assert.ErrorIs(t, err, loader.ErrNotFound, name)
	}
}

func TestJDK8(t *testing.T) {
	s := newSystem(t, loader.Options{JDK: testjdk.Release(t, 8).JDK})
	date := load(t, s.App(), "java/sql/Date")
	assert.Contains(t, date.Source().Location, "rt.jar!/")
	assert.False(t, date.Module().IsNamed())
	assert.Equal(t, "ext", load(t, s.App(), "com/sun/nio/zipfs/ZipPath").Loader().Name())
	_, err := s.App().Define(t.Context(), "A", plain("A").bytes(), loader.DefineOptions{})
	requireKind(t, loader.UnsupportedClassVersionError, err)
}

func TestNoJDK(t *testing.T) {
	s, err := loader.NewSystem(loader.Options{})
	require.NoError(t, err)
	c, err := s.App().Define(t.Context(), "", class(public, "A", "java/lang/Thread", "java/lang/Runnable").bytes(), loader.DefineOptions{})
	require.NoError(t, err)
	require.NoError(t, c.Link(t.Context()))
	assert.Equal(t, []string{"java/lang/Thread", "java/lang/Runnable"}, c.Assumptions())
	_, err = s.App().Define(t.Context(), "", class(public, "B", "lib/Gone").bytes(), loader.DefineOptions{})
	requireKind(t, loader.NoClassDefFoundError, err)
}

func TestLiveModules(t *testing.T) {
	signed := testjdk.Files{testjdk.ManifestName: testjdk.Manifest(), "META-INF/A.SF": "", "META-INF/A.RSA": ""}
	var fellBack []string
	s := newSystem(t, loader.Options{Live: true, ClassPath: testjdk.Jar(t, "signed.jar", signed, filesOf("", plain("Signed"))), Hooks: loader.Hooks{
		Fallback: func(ctx context.Context, l *loader.Loader, name string) (*loader.Class, error) {
			fellBack = append(fellBack, name)
			return l.Define(ctx, name, plain(name).bytes(), loader.DefineOptions{})
		},
	}})
	early := load(t, s.Bootstrap(), "java/util/List")
	base, err := s.Bootstrap().DefineModule("java.base", "17", "jrt:/java.base", false, []string{"java.lang", "java.util"})
	require.NoError(t, err)
	assert.Same(t, base, early.Module())

	define := func(name string) (*loader.Module, *loader.Class) {
		m, err := s.App().DefineModule(name, "1.0", "file:///"+name, false, []string{name})
		require.NoError(t, err)
		require.NoError(t, base.AddExports("java.lang", m))
		return m, load(t, s.App(), name+"/A")
	}
	p, inP := define("p")
	q, inQ := define("q")
	assert.ErrorContains(t, inP.CheckAccess(inQ), "because module p does not read module q")
	p.AddReads(q)
	assert.ErrorContains(t, inP.CheckAccess(inQ), "because module q does not export q to module p")
	require.NoError(t, q.AddExports("q", p))
	assert.NoError(t, inP.CheckAccess(inQ))

	require.NoError(t, base.AddExportsToAllUnnamed("java/lang"))
	unnamed := load(t, s.App(), "Signed")
	assert.Error(t, unnamed.CheckAccess(inQ))
	require.NoError(t, q.AddExportsToAll("q"))
	assert.NoError(t, unnamed.CheckAccess(inQ))
	assert.Error(t, inP.CheckAccess(unnamed))
	p.AddReadsAllUnnamed()
	assert.NoError(t, inP.CheckAccess(unnamed))
	assert.Equal(t, []string{"p/A", "q/A", "Signed"}, fellBack)

	_, err = s.App().DefineModule("r", "", "", false, []string{"p"})
	requireKind(t, loader.IllegalStateException, err)
	requireKind(t, loader.IllegalArgumentException, p.AddExportsToAll("q"))
}

func TestEveryReferenceInAJDKModuleResolves(t *testing.T) {
	s, ctx := newSystem(t, loader.Options{}), t.Context()
	module, _ := s.Image().Module("java.sql.rowset")
	entries, err := module.Entries()
	require.NoError(t, err)
	references := 0
	for _, entry := range entries {
		name, isClass := strings.CutSuffix(entry.Name(), ".class")
		if !isClass || name == "module-info" {
			continue
		}
		c := load(t, s.App(), name)
		for _, m := range c.Methods() {
			code, _ := m.Member().Code()
			for in, err := range code.Instructions() {
				if cf.OpGetstatic <= in.Op && in.Op <= cf.OpPutfield {
					_, err = c.Pool().Field(ctx, in.Index, in.Op, m)
				} else if cf.OpInvokevirtual <= in.Op && in.Op <= cf.OpInvokeinterface {
					_, err = c.Pool().Method(ctx, in.Index, in.Op)
					references++
				}
				require.NoError(t, err)
			}
		}
	}
	assert.Greater(t, references, 1000)
}
