package stack

import (
	"slices"
	"sync"
	"unsafe"

	"github.com/gojvm/gojvm/interp/internal/heap"
)

// storage is the memory of a stack that has not grown.
type storage struct {
	slots  *[initialSlots]heap.Value
	frames *[initialSlots]Frame
}

// spare holds zeroed storage.
var spare = sync.Pool{New: func() any { return &storage{new([initialSlots]heap.Value), new([initialSlots]Frame)} }}

// Pack makes a shallow stack no larger than its frames. It can be looked at, but not run before Unpack.
func (s *Stack) Pack() {
	if !s.fitsInitialSize() {
		return
	}
	slots, frames := s.slots, s.frames
	s.moveInto(slices.Clone(slots[:s.base()+s.Top.Code.Slots()+1]), slices.Clone(frames[:s.Depth()+1]))
	if len(slots) == initialSlots {
		clear(slots)
		clear(frames)
		spare.Put(&storage{(*[initialSlots]heap.Value)(slots), (*[initialSlots]Frame)(frames)})
	}
}

func (s *Stack) fitsInitialSize() bool {
	end := s.base() + s.Top.Code.Slots()
	for fr, slots := range s.activations() {
		if end -= len(slots); end+fr.Code.Slots() >= initialSlots {
			return false
		}
	}
	return true
}

// Unpack undoes Pack.
func (s *Stack) Unpack() {
	if len(s.frames) >= initialSlots {
		return
	}
	to := spare.Get().(*storage)
	copy(to.slots[:], s.slots)
	copy(to.frames[:], s.frames)
	s.moveInto(to.slots[:], to.frames[:])
}

// Bytes is the memory that the stack takes.
func (s *Stack) Bytes() int64 {
	return int64(uintptr(len(s.slots))*slotSize + uintptr(len(s.frames))*unsafe.Sizeof(Frame{}))
}
