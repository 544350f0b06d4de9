package heap

import (
	"math/bits"
	"reflect"
	"strconv"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/gojvm/gojvm/interp/internal/goruntime"
)

// A pointerMap has a letter for each word of an object. Go keeps every type for
// ever, so objects get their types by this map and never by class.
type pointerMap string

const (
	pointerWord = "p"
	scalarWord  = "s"
	headerWords = pointerWord + scalarWord
)

func goTypeOf(fields []reflect.StructField) goruntime.Type {
	return goruntime.TypeOf(reflect.StructOf(fields))
}

// run is a struct field of n words of one sort.
func run(position int, word string, n int) reflect.StructField {
	element := reflect.TypeFor[uintptr]()
	if word == pointerWord {
		element = reflect.TypeFor[*Object]()
	}
	return reflect.StructField{Name: "F" + strconv.Itoa(position), Type: reflect.ArrayOf(n, element)}
}

func (h *Heap) typeFor(words pointerMap) goruntime.Type {
	h.mu.Lock()
	defer h.mu.Unlock()
	t := h.types[words]
	if t == nil {
		var fields []reflect.StructField
		for rest := string(words); rest != ""; {
			after := strings.TrimLeft(rest, rest[:1])
			fields = append(fields, run(len(fields), rest[:1], len(rest)-len(after)))
			rest = after
		}
		t = goTypeOf(fields)
		h.types[words] = t
	}
	return t
}

// Reference arrays share types by rounding their length up to four significant
// bits, which wastes at most an eighth.
const (
	lengthBits   = 4
	arrayBuckets = 32 << lengthBits
)

func arrayBucket(length int) (bucket, capacity int) {
	shift := max(bits.Len(uint(length))-lengthBits, 0)
	rounded := (length + 1<<shift - 1) >> shift
	return shift<<lengthBits + rounded - min(shift, 1), rounded << shift
}

func (h *Heap) refArrayType(length int) (t goruntime.Type, size uintptr) {
	bucket, capacity := arrayBucket(length)
	t = goruntime.Type(atomic.LoadPointer(&h.arrayTypes[bucket]))
	if t == nil {
		fields := []reflect.StructField{run(0, pointerWord, 1), run(1, scalarWord, 1)}
		if capacity > 0 {
			fields = append(fields, run(2, pointerWord, capacity))
		}
		t = goTypeOf(fields)
		atomic.StorePointer(&h.arrayTypes[bucket], unsafe.Pointer(t))
	}
	return t, ArrayBase + uintptr(capacity)*wordSize
}

// Allocate returns a zeroed instance of the class. It does no
// accounting and no initialization.
//
//go:norace
func (c *Class) Allocate() *Object {
	t := goruntime.Type(atomic.LoadPointer(&c.goType))
	if t == nil && c.scanned {
		t = c.instanceType()
	}
	return c.Adopt(goruntime.Allocate(c.Size, t), 0)
}

// AllocateArray returns a zeroed array of class c.
//
//go:norace
func (c *Class) AllocateArray(length int) *Object {
	var t goruntime.Type
	size := (c.ArraySize(length) + wordSize - 1) &^ (wordSize - 1)
	if c.Component.Kind == KindRef {
		t, size = c.heap.refArrayType(length)
	}
	return c.Adopt(goruntime.Allocate(size, t), length)
}

// ArraySize is the number of bytes in an array of class c.
func (c *Class) ArraySize(length int) uintptr { return ArrayBase + uintptr(length)<<c.elementShift }

// Size is the number of bytes in the object.
func (o *Object) Size() uintptr {
	if c := o.Class(); c.Component != nil {
		return c.ArraySize(o.Len())
	}
	return o.Class().Size
}

// Clone returns a shallow copy.
//
//go:norace
func (o *Object) Clone() *Object {
	c := o.class
	if c.Component != nil {
		clone := c.AllocateArray(o.Len())
		CopyElements(clone, 0, o, 0, o.Len())
		return clone
	}
	clone := c.Allocate()
	clone.length = o.length
	for word := len(headerWords); word < len(c.words); word++ {
		offset := uintptr(word) * wordSize
		if c.words[word] == pointerWord[0] {
			*(**Object)(clone.At(offset)) = *(**Object)(o.At(offset))
		} else {
			*(*uint64)(clone.At(offset)) = *(*uint64)(o.At(offset))
		}
	}
	clone.forgetHash()
	return clone
}
