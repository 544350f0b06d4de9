//go:build go1.26 && !go1.27 && goexperiment.greenteagc && linux && (amd64 || arm64) && !portable && !asan && !msan

package goruntime

import (
	"reflect"
	"unsafe"
)

// Assumption: mallocgc, which new and make call, keeps this signature, and takes a
// reflect.Type's pointer for a type. reflect.New would reach it too, after looking
// up the pointer type, which costs as much as the allocation.
//
//go:linkname mallocgc runtime.mallocgc
func mallocgc(size uintptr, t Type, zeroed bool) unsafe.Pointer

// TypeOf is the Type of a Go type.
func TypeOf(t reflect.Type) Type { return Type(reflect.ValueOf(t).UnsafePointer()) }

// Allocate returns zeroed memory. size is that of t, unless t is nil.
func Allocate(size uintptr, t Type) unsafe.Pointer { return mallocgc(size, t, true) }
