package back

import (
	"unsafe"

	"github.com/gojvm/gojvm/interp/internal/goruntime"
	"github.com/gojvm/gojvm/interp/internal/heap"
)

// ArrayGranule is the step in bytes between the shapes of arrays.
const ArrayGranule = 16

const arrayShapes = goruntime.MaxShapeSize / ArrayGranule

// Shapes says from which allocator compiled code takes an object.
type Shapes struct {
	world *goruntime.World
	// arrays are by size, for primitives and for references. Their indexes follow each other.
	arrays [2][arrayShapes]*goruntime.Shape
}

// NewShapes must be the first to ask the world for any.
func NewShapes(w *goruntime.World) *Shapes {
	s := &Shapes{world: w}
	for sort := range s.arrays {
		for i := range arrayShapes {
			size, pointers := uintptr(i+1)*ArrayGranule, uint64(0)
			if sort == 1 {
				pointers = ^uint64(0) >> (64 - size/8) &^ (1 << (heap.ObjectLock / 8))
			}
			s.arrays[sort][i] = w.Shape(size, pointers)
		}
	}
	return s
}

// OfArray is the shape of an array of so many bytes, or nil if that is too many.
func (s *Shapes) OfArray(c *heap.Class, size uintptr) *goruntime.Shape {
	if size > goruntime.MaxShapeSize {
		return nil
	}
	return s.arrays[heap.Bool(c.Component.Kind == heap.KindRef).Bits][(size-1)/ArrayGranule]
}

// An Allocation is an object whose size is known.
type Allocation struct {
	Class  *heap.Class
	Length int
	Size   uintptr
	// Shape is nil if the object is too large to have one.
	Shape *goruntime.Shape
}

// Allocator is the offset of its allocator among a processor's.
func (a *Allocation) Allocator() int32 {
	if a.Shape == nil {
		return 0
	}
	return int32(a.Shape.Index) * int32(unsafe.Sizeof(goruntime.Allocator{}))
}

// Allocation describes an instance or, of an array class, an array.
func (s *Shapes) Allocation(c *heap.Class, length int) *Allocation {
	a := &Allocation{Class: c, Length: length, Size: c.Size}
	if c.Component != nil {
		a.Size = c.ArraySize(length)
		a.Shape = s.OfArray(c, a.Size)
	} else if c.Size <= goruntime.MaxShapeSize {
		a.Shape = s.world.Shape(c.Size, c.PointerWords())
	}
	return a
}
