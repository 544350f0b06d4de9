// Package intrinsics does in Go the loops of the class library that real
// programs spend most time in.
//
// Each intrinsic takes only the plain case and declines the rest, such as a null,
// an index out of range or a UTF-16 string. The JDK's bytecode then runs, so
// exceptions and their messages are its own.
package intrinsics

import (
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// Register adds the package's methods.
func Register(r *machine.Registry) {
	r.Class("java/lang/String", bindString)
	r.Class("java/lang/AbstractStringBuilder", bindBuilder)
	r.Class("java/lang/StringBuilder", bindBuilder)
	r.Class("java/lang/StringLatin1", bindLatin1)
	r.Class("java/lang/StringUTF16", bindUTF16)
	r.Class("java/lang/StringCoding", bindCoding)
	r.Class("java/util/Arrays", bindArrays)
	r.Class("jdk/internal/util/ArraysSupport", bindArraysSupport)
	r.Class("java/lang/Integer", bindInteger)
	r.Class("java/lang/Long", bindLong)
	r.Class("java/math/BigInteger", bindBigInteger)
	registerDigests(r)
}

func decline() (heap.Value, bool) { return heap.Value{}, false }

func done() (heap.Value, bool) { return heap.Value{}, true }

// part views n elements of an array from an index on, if it has them.
func part[T heap.Element](array *heap.Object, from, n int) ([]T, bool) {
	if array == nil || from|n < 0 || from+n > array.Len() {
		return nil, false
	}
	return heap.Elements[T](array)[from : from+n], true
}

// polynomial is the hash of String and of Arrays.
//
//go:norace
func polynomial[T byte | uint16 | int32](hash int32, elements []T) int32 {
	for _, e := range elements {
		hash = 31*hash + int32(e)
	}
	return hash
}
