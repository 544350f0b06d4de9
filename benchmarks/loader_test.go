package benchmarks

import (
	"context"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/loader"
)

// loadBaseClasses starts a live system and loads the classes of java.lang and java.util.
func loadBaseClasses(b *testing.B, opts loader.Options, names []string) *loader.System {
	system, err := loader.NewSystem(opts)
	require.NoError(b, err)
	for _, name := range names {
		if _, err := system.Bootstrap().Load(context.Background(), name); err != nil {
			b.Fatal(err)
		}
	}
	return system
}

func coreClassNames(b *testing.B) (loader.Options, []string) {
	jdk := testjdk.Default(b)
	base, _ := jdk.Image(b).Module("java.base")
	entries, err := base.Entries()
	require.NoError(b, err)
	var names []string
	for _, e := range entries {
		if name, ok := strings.CutSuffix(e.Name(), ".class"); ok && (strings.HasPrefix(name, "java/lang/") || strings.HasPrefix(name, "java/util/")) {
			names = append(names, name)
		}
	}
	return loader.Options{JDK: jdk.JDK, Live: true}, names
}

// BenchmarkLoadedClassLookup compares Loader.Loaded with Go's maps, from one core and from all.
// The deep form is Load, ten loaders below the app loader.
func BenchmarkLoadedClassLookup(b *testing.B) {
	opts, names := coreClassNames(b)
	system := loadBaseClasses(b, opts, names)
	defer system.Close()
	plain, shared := map[string]*loader.Class{}, &sync.Map{}
	for c := range system.Classes() {
		plain[c.Name()] = c
		shared.Store(c.Name(), c)
	}
	deep := system.App()
	for range 10 {
		deep = system.NewLoader("child", deep, loader.ParentFirst(classpath.NewPath(classpath.Options{})))
	}
	for _, peer := range []struct {
		name string
		has  func(string) bool
	}{
		{"gojvm", func(name string) bool { return system.Bootstrap().Loaded(name) != nil }},
		{"gojvm-deep", func(name string) bool { c, _ := deep.Load(context.Background(), name); return c != nil }},
		{"map", func(name string) bool { return plain[name] != nil }},
		{"sync.Map", func(name string) bool { _, ok := shared.Load(name); return ok }},
	} {
		lookUp := func(b *testing.B, more func() bool) {
			for i := 0; more(); i++ {
				if !peer.has(names[i&1023]) {
					b.Error("missed a loaded class")
				}
			}
		}
		for _, name := range names {
			require.True(b, peer.has(name))
		}
		b.Run("one-core/"+peer.name, func(b *testing.B) {
			b.ReportAllocs()
			lookUp(b, b.Loop)
		})
		b.Run("all-cores/"+peer.name, func(b *testing.B) {
			b.ReportAllocs()
			b.RunParallel(func(pb *testing.PB) { lookUp(b, pb.Next) })
		})
	}
}

// BenchmarkLoadFromImage measures what a VM pays for each class of the JDK at start-up.
func BenchmarkLoadFromImage(b *testing.B) {
	opts, names := coreClassNames(b)
	b.ReportAllocs()
	for b.Loop() {
		require.NoError(b, loadBaseClasses(b, opts, names).Close())
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(names)), "ns/class")
}
