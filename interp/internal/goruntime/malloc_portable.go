//go:build !(go1.26 && !go1.27 && goexperiment.greenteagc && linux && (amd64 || arm64) && !portable && !asan && !msan)

package goruntime

import (
	"reflect"
	"unsafe"
)

// TypeOf is the Type of a Go type.
func TypeOf(t reflect.Type) Type { return Type(&t) }

// Allocate returns zeroed memory. size is that of t, unless t is nil.
func Allocate(size uintptr, t Type) unsafe.Pointer {
	if t == nil {
		return unsafe.Pointer(unsafe.SliceData(make([]uint64, (size+7)/8)))
	}
	return reflect.New(*(*reflect.Type)(t)).UnsafePointer()
}
