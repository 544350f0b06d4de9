//go:build linux

package misc

import (
	"slices"
	"sync"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/sysinfo"
)

// offHeap is the memory of Unsafe.allocateMemory. It comes from Go's heap, where
// nothing moves, and is kept alive here until it is freed or the VM is.
type offHeap struct {
	vm *machine.VM
	sync.Mutex
	blocks map[int64][]byte
}

// allocate returns 0 if there is no room, since Go would end the process instead.
func (m *offHeap) allocate(t *machine.Thread, size int64) int64 {
	const alignment = 16 // as malloc's; the padding also keeps an end address inside the block
	const mapsUnasked = 4 << 10
	if size > sysinfo.PhysicalMemory() || size > mapsUnasked && !m.vm.CanMap(size) || !t.Affords(size) {
		return 0
	}
	block := make([]byte, (size+alignment)&^(alignment-1))
	m.vm.ExemptFromHeapLimit(int64(len(block)))
	m.Lock()
	defer m.Unlock()
	m.blocks[heap.AddressOf(block)] = block
	return heap.AddressOf(block)
}

func (m *offHeap) free(address int64) []byte {
	m.Lock()
	defer m.Unlock()
	block := m.blocks[address]
	delete(m.blocks, address)
	m.vm.ExemptFromHeapLimit(-int64(len(block)))
	return block
}

func bindMemory(b *machine.Bindings) {
	memory := &offHeap{vm: b.VM, blocks: map[int64][]byte{}}
	b.Leaf("allocateMemory0", func(t *machine.Thread, a machine.Args) heap.Value { return heap.Long(memory.allocate(t, a.Long(1))) })
	b.Leaf("freeMemory0", func(_ *machine.Thread, a machine.Args) heap.Value {
		memory.free(a.Long(1))
		return heap.Value{}
	})
	b.Leaf("reallocateMemory0", func(t *machine.Thread, a machine.Args) heap.Value {
		address := memory.allocate(t, a.Long(2))
		if address != 0 {
			copy(heap.PlaceAt(nil, address).Bytes(a.Int(2)), memory.free(a.Long(1)))
		}
		return heap.Long(address)
	})
	b.Native("setMemory0", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		target, filler := placeOf(a, 1).Bytes(a.Int(3)), byte(a.Int(4))
		if filler == 0 {
			clear(target)
			return heap.Value{}, nil
		}
		for i := range target {
			target[i] = filler
		}
		return heap.Value{}, nil
	})
	b.Native("copyMemory0", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		copy(placeOf(a, 3).Bytes(a.Int(5)), placeOf(a, 1).Bytes(a.Int(5)))
		return heap.Value{}, nil
	})
	b.Native("copySwapMemory0", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		target := placeOf(a, 3).Bytes(a.Int(5))
		copy(target, placeOf(a, 1).Bytes(a.Int(5)))
		for element := range slices.Chunk(target, a.Int(6)) {
			slices.Reverse(element)
		}
		return heap.Value{}, nil
	})
}
