package intrinsics

import (
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/kernel"
)

// The magnitudes of BigInteger are digits of 32 bits, from the highest down.

func bindBigInteger(b *machine.Bindings) {
	b.Intrinsic("implMultiplyToLen([II[II[I)[I", func(t *machine.Thread, a machine.Args) (heap.Value, bool) {
		return multiply(t, a.Ref(0), a.Int(1), a.Ref(2), a.Int(3), a.Ref(4))
	})
	b.Intrinsic("implSquareToLen([II[II)[I", func(t *machine.Thread, a machine.Args) (heap.Value, bool) {
		return multiply(t, a.Ref(0), a.Int(1), a.Ref(0), a.Int(1), a.Ref(2))
	})
	b.Intrinsic("implMulAdd([I[IIII)I", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		out, skipped, n := a.Ref(0), a.Int(2), a.Int(3)
		x, ok := part[int32](a.Ref(1), 0, n)
		if !ok || out == nil || skipped < 0 || skipped+n > out.Len() {
			return decline()
		}
		return heap.Int(kernel.AddProduct(heap.Elements[int32](out)[out.Len()-skipped-n:], x, a[4].Int())), true
	})
	b.Intrinsic("implMontgomeryMultiply([I[I[IIJ[I)[I", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		return montgomery(a.Ref(0), a[1:])
	})
	b.Intrinsic("implMontgomerySquare([I[IIJ[I)[I", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		return montgomery(a.Ref(0), a)
	})
	b.Intrinsic("shiftLeftImplWorker([I[IIII)V", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		return shift(a, a.Int(3), false)
	})
	b.Intrinsic("shiftRightImplWorker([I[IIII)V", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		return shift(a, 32-a.Int(3), true)
	})
}

// multiply puts the product at the start of z, or of a new array if z is too short.
func multiply(t *machine.Thread, xs *heap.Object, xLength int, ys *heap.Object, yLength int, z *heap.Object) (heap.Value, bool) {
	x, ok := part[int32](xs, 0, xLength)
	y, alike := part[int32](ys, 0, yLength)
	if !ok || !alike || z == xs || z == ys {
		return decline()
	}
	if z == nil || z.Len() < len(x)+len(y) {
		if !t.Spend(xs.Class().ArraySize(len(x) + len(y))) {
			return decline()
		}
		z = xs.Class().AllocateArray(len(x) + len(y))
	}
	kernel.Multiply(heap.Elements[int32](z), x, y)
	return heap.Ref(z), true
}

// montgomery takes the other factor, the modulus, their length, the inverse and an array for the result.
// The bytecode returns an array twice as long, of which callers read only the first half.
func montgomery(xs *heap.Object, a machine.Args) (heap.Value, bool) {
	n := a.Int(2)
	x, hasX := part[int32](xs, 0, n)
	y, hasY := part[int32](a.Ref(0), 0, n)
	modulus, ok := part[int32](a.Ref(1), 0, n)
	result, fits := part[int32](a.Ref(4), 0, n)
	if !hasX || !hasY || !ok || !fits || n%2 != 0 {
		return decline()
	}
	kernel.Montgomery(result, x, y, modulus, uint64(a.Long(3)))
	return a[4], true
}

// shift takes the new digits, the old, where the new start, the distance and how many to make.
func shift(a machine.Args, leftward int, downward bool) (heap.Value, bool) {
	to, fits := part[int32](a.Ref(0), a.Int(2), a.Int(4))
	from, ok := part[int32](a.Ref(1), 0, a.Int(4)+1)
	if !ok || !fits || leftward < 1 || leftward > 31 || downward && a.Int(2) > 1 {
		return decline()
	}
	kernel.ShiftPairs(to, from, uint(leftward), downward)
	return done()
}
