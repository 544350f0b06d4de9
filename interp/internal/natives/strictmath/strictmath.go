// Package strictmath has the natives of StrictMath, which JDK 21 rewrote in Java,
// and intrinsics for it and for Math that give the same results as their bytecode.
package strictmath

import (
	"math"

	"github.com/gojvm/gojvm/interp/internal/fdlibm"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// Register adds the package's methods.
func Register(r *machine.Registry) {
	r.Class("java/lang/StrictMath", bind)
	r.Class("java/lang/Math", bind)
}

func bind(b *machine.Bindings) {
	for name, f := range map[string]func(float64) float64{
		"sin": fdlibm.Sin, "cos": fdlibm.Cos, "tan": fdlibm.Tan,
		"asin": fdlibm.Asin, "acos": fdlibm.Acos, "atan": fdlibm.Atan,
		"sinh": fdlibm.Sinh, "cosh": fdlibm.Cosh, "tanh": fdlibm.Tanh,
		"exp": fdlibm.Exp, "expm1": fdlibm.Expm1,
		"log": fdlibm.Log, "log10": fdlibm.Log10, "log1p": fdlibm.Log1p,
		"sqrt": math.Sqrt, "floor": math.Floor, "ceil": math.Ceil, "rint": math.RoundToEven, "abs": math.Abs,
	} {
		b.Leaf(name+"(D)D", func(_ *machine.Thread, a machine.Args) heap.Value { return heap.Double(f(a[0].Double())) })
	}
	for name, f := range map[string]func(float64, float64) float64{"atan2": fdlibm.Atan2, "IEEEremainder": math.Remainder} {
		b.Leaf(name, func(_ *machine.Thread, a machine.Args) heap.Value {
			return heap.Double(f(a[0].Double(), a[1].Double()))
		})
	}
	b.Intrinsic("pow", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		power, ok := fdlibm.Pow(a[0].Double(), a[1].Double())
		return heap.Double(power), ok
	})
	// Their bytecode works in BigDecimal.
	b.Intrinsic("fma(DDD)D", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		return heap.Double(math.FMA(a[0].Double(), a[1].Double(), a[2].Double())), true
	})
	b.Intrinsic("fma(FFF)F", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		return heap.Float(fma32(a[0].Float(), a[1].Float(), a[2].Float())), true
	})
}

// fma32 works in doubles, where the product is exact. An inexact sum is rounded
// to odd, so that it cannot pass for a tie when it is rounded again.
func fma32(x, y, z float32) float32 {
	product, addend := float64(x)*float64(y), float64(z)
	sum := product + addend
	part := sum - product
	lost := (product - (sum - part)) + (addend - part) // NaN unless the sum is finite
	if math.Abs(lost) > 0 && math.Float64bits(sum)&1 == 0 {
		sum = math.Nextafter(sum, math.Copysign(math.MaxFloat64, lost))
	}
	return float32(sum)
}
