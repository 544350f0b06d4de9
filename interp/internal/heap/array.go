package heap

import "unsafe"

// An Element is the Go type of an array's elements. A boolean is a byte.
type Element interface {
	byte | uint16 | int16 | int32 | int64 | float32 | float64 | *Object
}

// Elements views an array, whose elements must have the size of T.
func Elements[T Element](array *Object) []T {
	if array.Len() == 0 {
		return nil // the address of the first element would lie in the next object
	}
	return unsafe.Slice((*T)(array.At(ArrayBase)), array.Len())
}

// Bytes views the memory of a primitive array's elements.
func (o *Object) Bytes() []byte {
	if o.Len() == 0 {
		return nil
	}
	return unsafe.Slice((*byte)(o.At(ArrayBase)), o.Len()<<o.Class().elementShift)
}

// Refs views a reference array.
func (o *Object) Refs() []*Object { return Elements[*Object](o) }

// Element is the place of an array's element i, which must exist.
func (o *Object) Element(i int) Place {
	return Place{o.At(ArrayBase + uintptr(i)<<o.Class().elementShift)}
}

// CopyElements copies n elements between arrays of one kind, with no checks.
// The ranges may overlap.
//
//go:norace
func CopyElements(to *Object, toIndex int, from *Object, fromIndex, n int) {
	if n == 0 {
		return
	}
	source, target := from.Element(fromIndex).p, to.Element(toIndex).p
	if c := from.Class(); c.Component.Kind == KindRef {
		copy(unsafe.Slice((**Object)(target), n), unsafe.Slice((**Object)(source), n))
	} else {
		copy(unsafe.Slice((*byte)(target), n<<c.elementShift), unsafe.Slice((*byte)(source), n<<c.elementShift))
	}
}

// The values of String.coder, which say how the string's array of bytes is read.
const (
	Latin1 = 0
	UTF16  = 1
)
