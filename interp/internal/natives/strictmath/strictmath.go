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
	// Its bytecode works in BigDecimal.
	b.Intrinsic("fma(DDD)D", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		return heap.Double(math.FMA(a[0].Double(), a[1].Double(), a[2].Double())), true
	})
}
