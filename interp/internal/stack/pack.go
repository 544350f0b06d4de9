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

// packedRuns is all of a Compiled that matters while its frames are in calls.
type packedRuns struct {
	slots    []heap.Value
	runs     []int
	diverted map[int]uintptr
}

// IsPacked reports whether Unpack must come before any other use.
func (s *Stack) IsPacked() bool { return len(s.frames) < initialSlots }

// Pack makes a shallow stack no larger than its frames. The top one must be the interpreter's.
func (s *Stack) Pack() {
	c := s.Compiled()
	if s.IsPacked() || !s.fitsInitialSize() || c != nil && c.height()+compiledSlack >= initialCompiledSlots {
		return
	}
	if s.compiled.Store(nil); c != nil && len(c.runs) > 0 {
		s.packed = &packedRuns{slices.Clone(c.slotsFrom(c.height())[:c.height()]), c.runs, c.diverted}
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
	if !s.IsPacked() {
		return
	}
	if p := s.packed; p != nil {
		c := s.newCompiled()
		copy(c.slotsFrom(len(p.slots)), p.slots)
		c.setHeight(len(p.slots))
		c.runs, c.diverted, s.packed = p.runs, p.diverted, nil
		s.compiled.Store(c)
	}
	to := spare.Get().(*storage)
	copy(to.slots[:], s.slots)
	copy(to.frames[:], s.frames)
	s.moveInto(to.slots[:], to.frames[:])
}

// Bytes is the memory that the stack takes.
func (s *Stack) Bytes() int64 {
	bytes := uintptr(len(s.slots))*slotSize + uintptr(len(s.frames))*unsafe.Sizeof(Frame{})
	if c := s.Compiled(); c != nil {
		bytes += unsafe.Sizeof(*c) + uintptr(len(c.slots))*slotSize
	}
	return int64(bytes)
}
