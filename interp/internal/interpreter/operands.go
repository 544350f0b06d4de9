package interpreter

import (
	"math"
	"unsafe"

	"github.com/gojvm/gojvm/interp/internal/heap"
)

func floatBits(v float32) int32 { return int32(math.Float32bits(v)) }

// field is the address at an instruction's offset in an object.
func field(o *heap.Object, offset int32) unsafe.Pointer { return unsafe.Add(unsafe.Pointer(o), offset) }

// element is the address of an array's element.
func element(array *heap.Object, index, size int64) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(array), int64(heap.ArrayBase)+index*size)
}

// lacks reports whether array is null or has no element at index.
func lacks(array *heap.Object, index int64) bool {
	return array == nil || uint64(index) >= uint64(array.Len())
}
