package intrinsics

import (
	"hash/crc32"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

func bindCRC32C(b *machine.Bindings) {
	table := crc32.MakeTable(crc32.Castagnoli)
	update := func(a machine.Args, data []byte) heap.Value {
		return heap.Int(int32(^crc32.Update(^uint32(a.Int(0)), table, data))) // Java keeps the sum inverted
	}
	b.Intrinsic("updateBytes", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		data, ok := part[byte](a.Ref(1), a.Int(2), a.Int(3)-a.Int(2))
		return update(a, data), ok
	})
	b.Intrinsic("updateDirectByteBuffer", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		return update(a, heap.PlaceAt(nil, a.Long(1)+int64(a.Int(2))).Bytes(a.Int(3)-a.Int(2))), true
	})
}
