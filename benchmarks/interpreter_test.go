//go:build linux && (amd64 || arm64)

package benchmarks

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/interp"
)

// BenchmarkInterpreter times dispatch, allocation and monitors. An operation is 1,000 rounds of a loop.
func BenchmarkInterpreter(b *testing.B) {
	const rounds = 1000
	ctx := context.Background()
	vm, err := interp.New(interp.Config{ClassPath: testjdk.Default(b).CompileDir(b, "testdata/loops")})
	require.NoError(b, err)
	defer vm.Close()
	loops, err := vm.Class(ctx, "Loops")
	require.NoError(b, err)
	for _, loop := range []string{"staticCall", "monomorphicCall", "polymorphicCall", "typeCheck", "newObject", "newArray", "monitor", "nestedMonitor"} {
		b.Run(loop, func(b *testing.B) {
			b.ReportAllocs()
			_, err := loops.Call(ctx, loop, rounds)
			require.NoError(b, err)
			for b.Loop() {
				if _, err := loops.Call(ctx, loop, rounds); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
