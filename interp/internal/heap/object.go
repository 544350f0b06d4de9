// Package heap is the object model: how Java objects, arrays, classes and
// their members are laid out in memory that Go's collector manages.
//
// Java programs race on purpose, so the functions that touch their memory are
// hidden from the race detector.
package heap

import (
	"math"
	"sync/atomic"
	"unsafe"
)

// An Object is the header of a Java object. Fields or elements follow it in the
// same allocation.
type Object struct {
	class *Class
	// Lock is the state of the object's monitor.
	Lock   atomic.Uint32
	length int32 // of an array; an instance keeps its first fields here
}

const (
	firstFieldOffset = unsafe.Offsetof(Object{}.length)
	wordSize         = 8

	// ArrayBase is the offset of an array's first element.
	ArrayBase = unsafe.Sizeof(Object{})
)

// Class is the object's class.
//
//go:norace
func (o *Object) Class() *Class { return o.class }

// Len is the length of an array.
//
//go:norace
func (o *Object) Len() int { return int(o.length) }

// At is the address of the field or element at a byte offset.
func (o *Object) At(offset uintptr) unsafe.Pointer { return unsafe.Add(unsafe.Pointer(o), offset) }

// Address identifies the object while it lives: Go's collector moves nothing.
func (o *Object) Address() uintptr { return uintptr(unsafe.Pointer(o)) }

// InstanceOf reports whether o is an instance of c, which null is not.
func (o *Object) InstanceOf(c *Class) bool { return o != nil && o.Class().IsSubtypeOf(c) }

// Peer is the Go value that stands behind an object of a class that hasPeer lists.
func Peer[T any](o *Object) *T {
	return (*T)(atomic.LoadPointer((*unsafe.Pointer)(o.At(o.Class().peerOffset))))
}

// SetPeer stores the value that Peer returns.
func SetPeer[T any](o *Object, peer *T) {
	atomic.StorePointer((*unsafe.Pointer)(o.At(o.Class().peerOffset)), unsafe.Pointer(peer))
}

// A Value is a frame slot, an argument or a result. A primitive uses Bits and a
// reference Ref; the other word means nothing.
type Value struct {
	Bits int64
	Ref  *Object
}

// Int is the value of an int, short, char or byte.
func Int[T ~int32 | ~int | ~int16 | ~uint16 | ~int8](v T) Value { return Value{Bits: int64(int32(v))} }

// Long is the value of a long.
func Long[T ~int64 | ~int | ~uint64 | ~uintptr](v T) Value { return Value{Bits: int64(v)} }

// Float is the value of a float.
func Float(v float32) Value { return Value{Bits: int64(int32(math.Float32bits(v)))} }

// Double is the value of a double.
func Double(v float64) Value { return Value{Bits: int64(math.Float64bits(v))} }

// Ref is the value of a reference.
func Ref(o *Object) Value { return Value{Ref: o} }

// Bool is the value of a boolean.
func Bool(v bool) Value {
	if v {
		return Value{Bits: 1}
	}
	return Value{}
}

// Int reads an int, short, char or byte.
func (v Value) Int() int32 { return int32(v.Bits) }

// Bool reads a boolean.
func (v Value) Bool() bool { return v.Bits != 0 }

// Float reads a float.
func (v Value) Float() float32 { return math.Float32frombits(uint32(v.Bits)) }

// Double reads a double.
func (v Value) Double() float64 { return math.Float64frombits(uint64(v.Bits)) }
