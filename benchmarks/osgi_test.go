package benchmarks

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/bundletest"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/osgi"
)

// BenchmarkOSGiResolve opens, installs and resolves 500 jars with about 10,000 imports and 2,500 exports that
// each use six packages. With twins, one library in ten has two versions, between which uses must decide.
// The pigeonhole has 464 jars and no solution, and shows what it costs to give up.
func BenchmarkOSGiResolve(b *testing.B) {
	system, err := loader.NewSystem(loader.Options{JDK: testjdk.Default(b).JDK})
	require.NoError(b, err)
	defer system.Close()
	for _, bench := range []struct {
		name       string
		bundles    []bundletest.Headers
		unresolved int
	}{
		{"plain", bundletest.Product(1, 500, 500, 1), 0},
		{"twins", bundletest.Product(1, 500, 10, 10), 0},
		{"pigeonhole", bundletest.Pigeonhole("", 21), 1},
	} {
		b.Run(bench.name, func(b *testing.B) {
			dir := bundletest.Dir(b, bench.bundles)
			for b.Loop() {
				f, err := osgi.Open(system, dir, osgi.Options{})
				require.NoError(b, err)
				unresolved := 0
				for _, bundle := range f.Bundles() {
					if !bundle.Resolved() {
						unresolved++
					}
				}
				require.Equal(b, bench.unresolved, unresolved)
				require.NoError(b, f.Close())
			}
		})
	}
}
