//go:build go1.26 && !go1.27 && goexperiment.greenteagc && linux && (amd64 || arm64) && !portable && !asan && !msan

package goruntime

import (
	"math/bits"
	"slices"
	"unsafe"
)

// A processor holds the allocators of one of Go's. Only a goroutine that is pinned to that, or
// that runs generated code on it, touches them.
type processor struct {
	allocators      [MaxShapes]Allocator
	sweepGeneration uint32
	marking         bool
}

// pin returns the goroutine's processor, which it keeps until procUnpin.
//
//go:norace
func (w *World) pin() *processor {
	for {
		id := procPin()
		if all := w.processors.Load(); all != nil && id < len(*all) && (*all)[id] != nil {
			p := (*all)[id]
			// The collector knows nothing of the objects that wait here, and has freed them or will.
			if now := currentCache().flushGeneration; p.sweepGeneration != now || p.marking != writeBarrier.enabled {
				*p = processor{sweepGeneration: now, marking: writeBarrier.enabled}
			}
			return p
		}
		procUnpin()
		w.addProcessor(id)
	}
}

func (w *World) addProcessor(id int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var all []*processor
	if before := w.processors.Load(); before != nil {
		all = slices.Clone(*before)
	}
	if all = append(all, make([]*processor, max(id+1-len(all), 0))...); all[id] == nil {
		all[id] = &processor{}
	}
	w.processors.Store(&all)
}

// Refill returns a zeroed object of the shape, and tries to leave more in the processor's allocator.
//
//go:norace
func (w *World) Refill(s *Shape) unsafe.Pointer {
	object := mallocgc(s.size, s.typ, true) // which also paces the collector, and fetches spans
	if s.Index == 0 {
		return object
	}
	p := w.pin()
	marking, generation, empty := p.marking, p.sweepGeneration, p.allocators[s.Index].Free == 0
	// Only mallocgc makes the race detector forget what lay at an address before.
	singly := marking || DetectsRaces
	if empty && !singly {
		p.allocators[s.Index] = currentCache().claim(s)
	}
	procUnpin()
	if empty && singly {
		more := allocateSingly(s)
		if p = w.pin(); p.marking == marking && p.sweepGeneration == generation {
			p.allocators[s.Index] = more
		}
		procUnpin()
	}
	return object
}

// allocateSingly serves while the collector marks, when each object must be marked and paid for with marking work.
func allocateSingly(s *Shape) Allocator {
	const batch = 24
	a := Allocator{Free: 1, Base: uintptr(mallocgc(s.size, s.typ, true)), Stride: s.stride}
	for range batch {
		offset := uintptr(mallocgc(s.size, s.typ, true)) - a.Base
		if offset >= 64*a.Stride {
			break
		}
		i := uint32(offset) / uint32(a.Stride)
		if uintptr(i)*a.Stride != offset {
			break
		}
		a.Free |= 1 << i
	}
	return a
}

// classOf finds the class of spans for a size that has just been allocated, or returns zero.
//
//go:norace
func (c *mcache) classOf(stride uintptr, hasPointers bool) uint32 {
	for class, s := range c.spans {
		if s.stride == stride && hasPointers == (s.class&1 == 0) {
			return uint32(class)
		}
	}
	return 0
}

// claim does for up to 64 objects at once what mallocgc does for one outside a collection.
//
//go:norace
//go:nocheckptr
func (c *mcache) claim(shape *Shape) Allocator {
	if shape.class.Load() == 0 {
		shape.class.Store(c.classOf(shape.stride, shape.pointers != 0))
	}
	s := c.spans[shape.class.Load()]
	n := min(64-s.freeIndex%64, s.count-s.freeIndex)
	if n == 0 {
		return Allocator{}
	}
	a := Allocator{Free: s.allocCache & (1<<n - 1), Base: s.start + uintptr(s.freeIndex)*s.stride, Stride: s.stride}
	claimed := bits.OnesCount64(a.Free)
	s.allocated += uint16(claimed)
	if s.freeIndex, s.allocCache = s.freeIndex+n, 0; s.freeIndex < s.count {
		s.allocCache = ^*(*uint64)(unsafe.Add(s.allocBits, s.freeIndex/8))
	}
	for free := a.Free; free != 0; {
		first := bits.TrailingZeros64(free)
		run := uintptr(bits.TrailingZeros64(^(free >> first)))
		free &^= (1<<run - 1) << first
		start := a.Base + uintptr(first)*a.Stride
		if s.needsZeroing != 0 {
			clear(unsafe.Slice((*byte)(at(start)), run*a.Stride))
		}
		if shape.pointers != 0 {
			s.setPointerBits(start, run, shape.pointers)
		}
	}
	c.scanAllocated += uintptr(claimed * 8 * bits.Len64(shape.pointers))
	StoreFence()
	s.freeIndexForScan = s.freeIndex
	return a
}

// setPointerBits describes a run of objects to the collector.
//
//go:norace
//go:nocheckptr
func (s *mspan) setPointerBits(start, objects uintptr, pointers uint64) {
	width, position := s.stride/8, (start-s.start)/8
	word, used := (*uint64)(at(s.start+pointerBitsOffset+position/64*8)), position%64
	pending := *word & (1<<used - 1)
	for range objects {
		pending |= pointers << used
		if used += width; used >= 64 {
			used -= 64
			*word, word, pending = pending, (*uint64)(unsafe.Add(unsafe.Pointer(word), 8)), pointers>>(width-used)
		}
	}
	if used > 0 {
		*word = *word&^(1<<used-1) | pending
	}
}
