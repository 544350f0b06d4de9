package front

import (
	"math"
	"strings"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

func defineNumbers() {
	const maths, integers = "java/lang/Math java/lang/StrictMath", "java/lang/Integer java/lang/Long"
	define(maths, "min(II)I min(JJ)J", operation(ssa.Min, 0))
	define(maths, "max(II)I max(JJ)J", operation(ssa.Max, 0))
	define(maths, "abs(F)F abs(D)D", operation(ssa.Abs, 0))
	define(maths, "abs(I)I abs(J)J", always(func(b *builder, _ *heap.Method, args []*ssa.Value) *ssa.Value {
		return b.add(ssa.Max, args[0].Type, args[0], b.add(ssa.Neg, args[0].Type, args[0]))
	}))
	define(maths, "sqrt", operation(ssa.Sqrt, 0))
	define(maths, "rint", operation(ssa.Round, ssa.ToNearest))
	define(maths, "floor", operation(ssa.Round, ssa.Down))
	define(maths, "ceil", operation(ssa.Round, ssa.Up))
	define(maths, "fma", operation(ssa.FMA, 0))
	define(maths, "multiplyHigh", operation(ssa.MulHigh, 0))
	define(maths, "unsignedMultiplyHigh", operation(ssa.MulHighUnsigned, 0))
	define(maths, "sin cos tan asin acos atan atan2 exp log log10 pow cbrt", func(b *builder, m *heap.Method, args []*ssa.Value) (*ssa.Value, bool) {
		if m.Def.Name() == "pow" && args[1].Is(heap.Double(2).Bits) {
			return b.add(ssa.Mul, ssa.Double, args[0], args[0]), true
		}
		if compute := b.VM.IntrinsicFor(m); compute != nil {
			return b.callPure(&Helper{Params: m.Params, Intrinsic: compute, Method: m}, args...), true
		}
		return nil, false
	})

	define(integers, "bitCount", operation(ssa.BitCount, 0))
	define(integers, "numberOfLeadingZeros", operation(ssa.LeadingZeros, 0))
	define(integers, "numberOfTrailingZeros", operation(ssa.TrailingZeros, 0))
	define(integers, "reverseBytes", operation(ssa.ReverseBytes, 0))
	define(integers, "rotateLeft", operation(ssa.Rotl, 0))
	define(integers, "rotateRight", always(func(b *builder, _ *heap.Method, args []*ssa.Value) *ssa.Value {
		return b.add(ssa.Rotl, args[0].Type, args[0], b.add(ssa.Neg, ssa.Int, args[1]))
	}))
	define(integers, "compare", operation(ssa.Compare, 0))
	define(integers, "valueOf(I)Ljava/lang/Integer; valueOf(J)Ljava/lang/Long;", box)
	define("java/lang/Float java/lang/Double", "floatToRawIntBits intBitsToFloat doubleToRawLongBits longBitsToDouble", operation(ssa.Bitcast, 0))
}

func operation(op ssa.Op, mode int64) intrinsic {
	return always(func(b *builder, m *heap.Method, args []*ssa.Value) *ssa.Value {
		v := b.f.NewValue(op, ssa.TypeOf(m.Result), args...)
		v.Int = mode
		return b.fold(v)
	})
}

// box keeps the test of the cache out of the graph, so that an unboxing can undo it.
func box(b *builder, m *heap.Method, args []*ssa.Value) (*ssa.Value, bool) {
	name := m.Class.Def.Name()
	holder := b.VM.LoadedJDKClass(name + "$" + strings.TrimPrefix(name, "java/lang/") + "Cache")
	if holder == nil || !holder.Initialized.Load() {
		return nil, false
	}
	cache := holder.Field("cache").Ref(b.VM.Mirror(holder))
	if i := uint64(args[0].Int - math.MinInt8); args[0].IsConst() && i < uint64(cache.Len()) {
		return b.f.Object(cache.Refs()[i]), true
	}
	v := b.allocate(ssa.Box, m.Class, args[0], b.f.Object(cache))
	v.Int = int64(m.Class.Field("value").Offset)
	return v, true
}
