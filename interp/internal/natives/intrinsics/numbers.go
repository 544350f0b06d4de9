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
