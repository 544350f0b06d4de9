package intrinsics

import (
	"math/bits"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

func counting[T uint32 | uint64](count func(T) int) machine.Intrinsic {
	return func(_ *machine.Thread, a machine.Args) (heap.Value, bool) { return heap.Int(count(T(a.Long(0)))), true }
}

func bindInteger(b *machine.Bindings) {
	b.Intrinsic("bitCount", counting(bits.OnesCount32))
	b.Intrinsic("numberOfLeadingZeros", counting(bits.LeadingZeros32))
	b.Intrinsic("numberOfTrailingZeros", counting(bits.TrailingZeros32))
}

func bindLong(b *machine.Bindings) {
	b.Intrinsic("bitCount", counting(bits.OnesCount64))
	b.Intrinsic("numberOfLeadingZeros", counting(bits.LeadingZeros64))
	b.Intrinsic("numberOfTrailingZeros", counting(bits.TrailingZeros64))
}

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
		return heap.Int(addProduct(heap.Elements[int32](out)[out.Len()-skipped-n:], x, a[4].Int())), true
	})
}

// multiply puts the product at the start of z, or of a new array if z is too short.
//
//go:norace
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
	product := heap.Elements[int32](z)[:len(x)+len(y)]
	clear(product)
	for i := len(y) - 1; i >= 0; i-- {
		product[i] = addProduct(product[i+1:], x, y[i])
	}
	return heap.Ref(z), true
}

// addProduct adds x times a digit to as many digits of sum, and returns the carry.
//
//go:norace
func addProduct(sum, x []int32, digit int32) int32 {
	var carry uint64
	for i := len(x) - 1; i >= 0; i-- {
		carry += uint64(uint32(x[i]))*uint64(uint32(digit)) + uint64(uint32(sum[i]))
		sum[i], carry = int32(carry), carry>>32
	}
	return int32(carry)
}
