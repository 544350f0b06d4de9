//go:build linux && (amd64 || arm64)

package benchmarks

import (
	"context"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/boundshop"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/interp"
)

func widen(n int32, err error) (int, error) { return int(n), err }

// BenchmarkCallFromGo compares calls of a trivial static method with a lookup in a Go map.
func BenchmarkCallFromGo(b *testing.B) {
	classes := testjdk.Compile(b, map[string]string{"Trivial.java": `public class Trivial {
		public static int add(int a, int b) { return a + b; }
		public static int apply(java.util.function.IntBinaryOperator f, int a, int b) { return f.applyAsInt(a, b); }
	}`})
	vm, err := interp.New(interp.Config{ClassPath: classes + ":" + testjdk.Default(b).CompileDir(b, "../internal/test/boundshop/testdata")})
	require.NoError(b, err)
	defer vm.Close()
	ctx := context.Background()
	trivial, err := vm.Class(ctx, "Trivial")
	require.NoError(b, err)
	add, err := trivial.Method(ctx, "add")
	require.NoError(b, err)
	operator, err := vm.Class(ctx, "java.util.function.IntBinaryOperator")
	require.NoError(b, err)
	addInGo, err := operator.Implement(ctx, func(a, b int) int { return a + b })
	require.NoError(b, err)
	shop, err := boundshop.NewShop(ctx, vm)
	require.NoError(b, err)
	cancellable := b.Context()

	const size = 1024
	keys, successors := make([]string, size), map[string]int{}
	for i := range keys {
		keys[i] = "key" + strconv.Itoa(i)
		successors[keys[i]] = i + 1
	}
	for _, way := range []struct {
		name      string
		successor func(int) (int, error)
	}{
		{"map", func(i int) (int, error) { return successors[keys[i]], nil }},
		{"bound", func(i int) (int, error) { return widen(boundshop.ShopSum(ctx, vm, int32(i), 1)) }},
		{"bound-cancellable", func(i int) (int, error) { return widen(boundshop.ShopSum(cancellable, vm, int32(i), 1)) }},
		{"bound-instance", func(i int) (int, error) { return widen(shop.ReadByte_(ctx, int32(i), 1, 0)) }},
		{"prepared", func(i int) (int, error) { return interp.As[int](add.Call(ctx, i, 1)) }},
		{"by-name", func(i int) (int, error) { return interp.As[int](trivial.Call(ctx, "add", i, 1)) }},
		{"cancellable", func(i int) (int, error) { return interp.As[int](add.Call(cancellable, i, 1)) }},
		{"callback", func(i int) (int, error) { return interp.As[int](trivial.Call(ctx, "apply", addInGo, i, 1)) }},
	} {
		b.Run(way.name, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i = (i + 1) % size {
				if got, err := way.successor(i); got != i+1 {
					b.Fatal(got, err)
				}
			}
		})
	}
}

// BenchmarkStartVM measures a VM's life up to the end of its first call.
func BenchmarkStartVM(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		vm, err := interp.New(interp.Config{})
		require.NoError(b, err)
		math, err := vm.Class(b.Context(), "java.lang.Math")
		require.NoError(b, err)
		_, err = math.Call(b.Context(), "abs", -1)
		require.NoError(b, err)
		require.NoError(b, vm.Close())
	}
}
