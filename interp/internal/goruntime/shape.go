package goruntime

import (
	"reflect"
	"strconv"
	"sync/atomic"
)

const (
	// MaxShapeSize bounds the objects that generated code allocates by itself.
	MaxShapeSize = 512
	// MaxShapes is how many allocators a processor has.
	MaxShapes = 1024
)

// An Allocator holds zeroed objects of one Shape, for the generated code that runs on one
// processor: if bit i of Free is set, there is one at Base + i*Stride. A collection empties it.
type Allocator struct {
	Free         uint64
	Base, Stride uintptr
	_            uintptr
}

// A Shape is a size and a set of words that hold pointers.
type Shape struct {
	// Index is that of its allocator. It is zero, which stays empty, if there are too many shapes.
	Index int

	shapeKey
	stride uintptr // the size that Go rounds up to
	typ    Type
	class  atomic.Uint32 // of its spans, once known
}

type shapeKey struct {
	size     uintptr
	pointers uint64
}

// Shape returns the shape of so many bytes, with a pointer in word i if bit i is set.
// Shapes are numbered from 1, in the order in which they are first asked for.
func (w *World) Shape(size uintptr, pointers uint64) *Shape {
	w.mu.Lock()
	defer w.mu.Unlock()
	key := shapeKey{size, pointers}
	if s := w.shapes[key]; s != nil {
		return s
	}
	s := &Shape{shapeKey: key, stride: uintptr(cap(append([]byte(nil), make([]byte, size)...)))}
	if w.shapes == nil {
		w.shapes = map[shapeKey]*Shape{}
	}
	if w.shapes[key] = s; len(w.shapes) < MaxShapes {
		s.Index = len(w.shapes)
	}
	if pointers != 0 {
		s.typ = key.goType()
	}
	return s
}

func (k shapeKey) goType() Type {
	var fields []reflect.StructField
	for word, words := uintptr(0), k.size/8; word < words; {
		first, element := word, reflect.TypeFor[uintptr]()
		if k.pointers>>word&1 != 0 {
			element = reflect.TypeFor[*byte]()
		}
		for word < words && k.pointers>>word&1 == k.pointers>>first&1 {
			word++
		}
		fields = append(fields, reflect.StructField{Name: "F" + strconv.Itoa(len(fields)), Type: reflect.ArrayOf(int(word-first), element)})
	}
	return TypeOf(reflect.StructOf(fields))
}
