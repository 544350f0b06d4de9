//go:build go1.26 && !go1.27 && goexperiment.greenteagc && linux && (amd64 || arm64) && !portable && !asan && !msan

package goruntime

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"runtime/debug"
	"unsafe"
	"weak"
)

// Assumption: the runtime's g, m and p have these fields, in bytes from their starts.
const (
	stackGuardOffset = 16  // g.stackguard0, after the stack's bounds
	threadOffset     = 48  // g.m
	currentOffset    = 184 // m.curg
	processorOffset  = 208 // m.p
	ownerOffset      = 48  // p.m
	cacheOffset      = 56  // p.mcache
)

// Assumption: a processor allocates from the spans in its mcache, which only it touches.
// flushGeneration changes as each collection ends, before the processor runs a goroutine.
type mcache struct {
	_               [2]uintptr
	scanAllocated   uintptr
	_               [3]uintptr
	spans           [136]*mspan
	_               [136 + 8]uintptr
	flushGeneration uint32
}

// Assumption: an mspan's objects from freeIndex on are free where allocBits has a zero, and
// allocCache has the complement of those bits up to the next multiple of 64.
type mspan struct {
	_                [3]uintptr
	start            uintptr
	_                [2]uintptr
	freeIndex, count uint16
	freeIndexForScan uint16
	allocCache       uint64
	allocBits        unsafe.Pointer
	_                [2]uintptr
	sweepGeneration  uint32
	_                uint32
	allocated        uint16
	class, _         uint8 // the low bit of the class says that it holds no pointers
	needsZeroing     uint8
	stride           uintptr
}

// Assumption: a span of objects up to MaxShapeSize is one page, which ends with a bit for each
// of its words that holds a pointer, and then 128 bytes of marks.
const pointerBitsOffset = 8192 - 8192/64 - 128

// Assumption: writeBarrier is set while the collector marks, and changes only when the world is stopped.
//
//go:linkname writeBarrier runtime.writeBarrier
var writeBarrier struct {
	enabled bool
	_       [3]byte
	_       uint64
}

// Assumption: between these two the goroutine keeps its processor, and the world does not stop.
//
//go:linkname procPin runtime.procPin
func procPin() int

//go:linkname procUnpin runtime.procUnpin
func procUnpin()

// at converts an address in memory that Go never moves or frees.
//
//go:nocheckptr
func at(address uintptr) unsafe.Pointer { return unsafe.Add(nil, address) }

//go:norace
//go:nocheckptr
func wordAt(address uintptr) uintptr { return *(*uintptr)(at(address)) }

// currentCache needs the goroutine to be pinned.
//
//go:nocheckptr
func currentCache() *mcache {
	return (*mcache)(at(wordAt(wordAt(wordAt(Goroutine()+threadOffset)+processorOffset) + cacheOffset)))
}

// Check tries the assumptions, and says which does not hold.
func Check() (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("the layout of Go's runtime is not as expected: %v", fault)
		}
	}()
	for range 10 { // the goroutine may be moved between two looks
		if err = checkScheduler(); err == nil {
			err = cmp.Or(checkAllocator(), checkWeakPointer())
		}
		if err == nil {
			break
		}
	}
	return err
}

//go:nocheckptr
func checkScheduler() error {
	g := Goroutine()
	low, high, guard, local := wordAt(g), wordAt(g+8), wordAt(g+stackGuardOffset), uintptr(unsafe.Pointer(&g))
	if local < low || local >= high || (guard < low || guard >= high) && int(guard) != PollValue {
		return errors.New("a goroutine's stack guard is not where it is expected")
	}
	if m := wordAt(g + threadOffset); wordAt(m+currentOffset) != g || wordAt(wordAt(m+processorOffset)+ownerOffset) != m {
		return errors.New("a goroutine's processor is not where it is expected")
	}
	return nil
}

//go:norace
//go:nocheckptr
func checkAllocator() error {
	type probe struct {
		_    [2]uintptr
		_, _ *byte
		_    uintptr
		_    *byte
	}
	const size, pointers = unsafe.Sizeof(probe{}), 0b101100
	object := uintptr(Allocate(size, TypeOf(reflect.TypeFor[probe]())))
	procPin()
	defer procUnpin()
	cache := currentCache()
	s := cache.spans[cache.classOf(size, true)]
	if s.stride != size || s.sweepGeneration != cache.flushGeneration+3 || s.start+uintptr(s.freeIndex-1)*size != object {
		return errors.New("the allocator's spans are not as expected")
	}
	word := (object - s.start) / 8
	if wordAt(s.start+pointerBitsOffset+word/8)>>(word%8)&(1<<(size/8)-1) != pointers {
		return errors.New("a span's pointer bits are not where they are expected")
	}
	return nil
}

// Assumption: a weak.Pointer points to a word that has its object's address until the memory is free for another.
func checkWeakPointer() error {
	object := new([4]uintptr)
	pointer := weak.Make(object)
	if **(**uintptr)(unsafe.Pointer(&pointer)) != uintptr(unsafe.Pointer(object)) {
		return errors.New("a weak pointer is not as expected")
	}
	return nil
}
