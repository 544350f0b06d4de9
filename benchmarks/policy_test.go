package benchmarks

import (
	"context"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/osgi"
	"github.com/gojvm/gojvm/loader/sandbox"
	"github.com/gojvm/gojvm/loader/springboot"
	"github.com/gojvm/gojvm/loader/webapp"
)

const libraries = 50

// librariesIn makes jars that are bundles too, each with one class and importing the last one's package.
func librariesIn(b *testing.B, folder string) testjdk.Files {
	files := testjdk.Files{}
	for i := range libraries {
		name := fmt.Sprintf("lib%d/Main", i)
		class, err := classfile.NewBuilder(classfile.Java8, classfile.AccPublic|classfile.AccSuper, name, "java/lang/Object").Bytes()
		require.NoError(b, err)
		files[fmt.Sprintf("%slib%02d.jar", folder, i)] = testjdk.Zip(b, testjdk.Files{
			name + ".class": string(class),
			testjdk.ManifestName: testjdk.Manifest("Bundle-ManifestVersion: 2", fmt.Sprint("Bundle-SymbolicName: lib", i),
				fmt.Sprint("Export-Package: lib", i), fmt.Sprint("Import-Package: lib", libraries-1)),
		})
	}
	return files
}

func loadersOfEachKind(b *testing.B) map[string]*loader.Loader {
	jdk, jars := testjdk.Default(b).JDK, testjdk.Dir(b, librariesIn(b, ""))
	newSystem := func(classPath string) *loader.System {
		system, err := loader.NewSystem(loader.Options{JDK: jdk, ClassPath: classPath})
		require.NoError(b, err)
		b.Cleanup(func() { require.NoError(b, system.Close()) })
		return system
	}
	system := newSystem("")

	root, err := classpath.Open(testjdk.Dir(b, librariesIn(b, "BOOT-INF/lib/")))
	require.NoError(b, err)
	archive, err := springboot.Open(root, springboot.Options{})
	require.NoError(b, err)
	app, err := webapp.Open(system.App(), testjdk.Dir(b, librariesIn(b, "WEB-INF/lib/")), webapp.Options{})
	require.NoError(b, err)
	framework, err := osgi.Open(system, jars, osgi.Options{})
	require.NoError(b, err)
	bundle, err := framework.Find("lib0")
	require.NoError(b, err)
	namespace, err := sandbox.Open(system.App(), "core", filepath.Join(jars, "lib00.jar"))
	require.NoError(b, err)
	module, err := namespace.OpenModule("module", filepath.Join(jars, "*"), sandbox.ModuleOptions{Routes: sandbox.DefaultRoutes()})
	require.NoError(b, err)

	return map[string]*loader.Loader{
		"classpath": newSystem(filepath.Join(jars, "*")).App(), "springboot": archive.NewLoader(system.App()),
		"webapp": app.Loader(), "osgi": bundle.Loader(), "sandbox": module.Loader(),
	}
}

// BenchmarkPolicy runs each system's search among 50 jars: for a class in the last, and for one in none.
func BenchmarkPolicy(b *testing.B) {
	ctx, loaders := context.Background(), loadersOfEachKind(b)
	for _, kind := range []string{"classpath", "springboot", "webapp", "osgi", "sandbox"} {
		for i, outcome := range []string{"hit", "miss"} {
			name := fmt.Sprintf("lib%d/Main", libraries-1+i)
			b.Run(kind+"/"+outcome, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if found := loaders[kind].Locate(ctx, name) != nil; found != (outcome == "hit") {
						b.Fatal("wrong answer for", name)
					}
				}
			})
		}
	}
}

// BenchmarkResolved asks a constant pool again for what it has resolved.
func BenchmarkResolved(b *testing.B) {
	ctx := context.Background()
	system, err := loader.NewSystem(loader.Options{JDK: testjdk.Default(b).JDK})
	require.NoError(b, err)
	defer system.Close()
	class, err := system.App().Load(ctx, "java/util/HashMap")
	require.NoError(b, err)
	pool, user := class.Pool(), class.DeclaredMethod("size", "()I")
	for _, kind := range []struct {
		tag     classfile.Tag
		resolve func(index int) error
	}{
		{classfile.TagClass, func(i int) (err error) { _, err = pool.Class(ctx, i); return err }},
		{classfile.TagFieldref, func(i int) (err error) { _, err = pool.Field(ctx, i, classfile.OpGetfield, user); return err }},
		{classfile.TagMethodref, func(i int) (err error) { _, err = pool.Method(ctx, i, classfile.OpInvokevirtual); return err }},
	} {
		var indexes []int
		for i := range pool.File().Pool.Len() {
			if pool.File().Pool.Tag(i) == kind.tag && kind.resolve(i) == nil {
				indexes = append(indexes, i)
			}
		}
		b.Run(kind.tag.String(), func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				if err := kind.resolve(indexes[i%len(indexes)]); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
