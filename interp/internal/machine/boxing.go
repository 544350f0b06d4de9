package machine

import (
	"strings"
	"sync/atomic"

	"github.com/gojvm/gojvm/interp/internal/heap"
)

// wrappers holds the field "value" of each wrapper class, in the order of heap.PrimitiveKinds.
type wrappers [len(heap.PrimitiveKinds)]atomic.Pointer[heap.Field]

func (vm *VM) wrapperField(i int) *heap.Field {
	f := vm.wrappers[i].Load()
	if f == nil {
		f = vm.JDKClass(heap.Kind(heap.PrimitiveKinds[i]).Wrapper()).Field("value")
		vm.wrappers[i].Store(f)
	}
	return f
}

// Wrapper is the class that boxes a primitive kind.
func (vm *VM) Wrapper(k heap.Kind) *heap.Class {
	return vm.wrapperField(strings.IndexByte(heap.PrimitiveKinds, byte(k))).Class
}

// Box returns a value as an object: a primitive in a new wrapper, and void as null.
func (t *Thread) Box(k heap.Kind, v heap.Value) (*heap.Object, error) {
	switch k {
	case heap.KindRef:
		return v.Ref, nil
	case heap.KindVoid:
		return nil, nil
	}
	f := t.vm.wrapperField(strings.IndexByte(heap.PrimitiveKinds, byte(k)))
	box := f.Class.Allocate()
	f.Set(box, v)
	return box, t.Initialize(f.Class)
}

// Unbox returns the primitive in a wrapper. For null and other objects the kind is KindRef.
func (vm *VM) Unbox(o *heap.Object) (heap.Value, heap.Kind) {
	for i := 0; o != nil && i < len(heap.PrimitiveKinds); i++ {
		if f := vm.wrapperField(i); f != nil && f.Class == o.Class() { // a closed VM loads no more wrappers
			return f.Get(o), f.Kind
		}
	}
	return heap.Ref(o), heap.KindRef
}

// Widen applies an identity or widening primitive conversion (JLS §5.1.2), if there is one.
func Widen(v heap.Value, from, to heap.Kind) (heap.Value, bool) {
	const ascending = "BSIJFD"
	rank := strings.IndexByte(ascending, byte(from))
	if from == heap.KindChar {
		rank = 1
	}
	switch {
	case from == to:
		return v, true
	case rank < 0 || strings.IndexByte(ascending, byte(to)) <= rank:
		return v, false
	case from == heap.KindFloat:
		return heap.Double(float64(v.Float())), true
	case to == heap.KindFloat:
		return heap.Float(float32(v.Bits)), true
	case to == heap.KindDouble:
		return heap.Double(float64(v.Bits)), true
	}
	return v, true
}
