//go:build linux && (amd64 || arm64)

package jni

import (
	"fmt"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/jni/internal/cabi"
)

func getArrayLength(e *env, a *cabi.Frame) (uintptr, error) {
	if array := objectOf(a.Ints[1]); array != nil {
		return uintptr(array.Len()), nil
	}
	return 0, e.throwNull()
}

func newArray(kind heap.Kind) function {
	return func(e *env, a *cabi.Frame) (uintptr, error) {
		return e.result(e.java().NewArray(e.vm.ArrayOf(kind), integer(a.Ints[1])))
	}
}

func newObjectArray(e *env, a *cabi.Frame) (uintptr, error) {
	t, component, initial := e.java(), classOf(a.Ints[2]), objectOf(a.Ints[3])
	if err := t.Initialize(component); err != nil {
		return 0, err
	}
	array, err := t.NewArray(component.ArrayOf(), integer(a.Ints[1]))
	for i := 0; err == nil && initial != nil && i < array.Len(); i++ {
		err = e.storeElement(array, i, initial)
	}
	return e.result(array, err)
}

// element takes (env, array, index).
func (e *env) element(a *cabi.Frame) (array *heap.Object, index int, err error) {
	array, index = objectOf(a.Ints[1]), integer(a.Ints[2])
	if index < 0 || index >= array.Len() {
		err = e.throw(machine.ArrayIndexOutOfBoundsException, fmt.Sprintf("Index %d out of bounds for length %d", index, array.Len()))
	}
	return array, index, err
}

func getObjectArrayElement(e *env, a *cabi.Frame) (uintptr, error) {
	array, index, err := e.element(a)
	if err != nil {
		return 0, err
	}
	return e.local(array.Element(index).Load(heap.KindRef).Ref), nil
}

func setObjectArrayElement(e *env, a *cabi.Frame) (uintptr, error) {
	array, index, err := e.element(a)
	if err != nil {
		return 0, err
	}
	return 0, e.storeElement(array, index, objectOf(a.Ints[3]))
}

func (e *env) storeElement(array *heap.Object, index int, o *heap.Object) error {
	if o != nil && !o.InstanceOf(array.Class().Component) {
		element, dimensions := array.Class().Component, ""
		for ; element.Component != nil; element = element.Component {
			dimensions += "[]"
		}
		return e.throw(machine.ArrayStoreException, fmt.Sprintf("type mismatch: can not store %s to %s[%d]%s", o.Class(), element, index, dimensions))
	}
	array.Element(index).Store(heap.KindRef, heap.Ref(o))
	return nil
}

// getArrayElements copies, as HotSpot does: libraries count on JNI_ABORT to drop their changes.
func getArrayElements(e *env, a *cabi.Frame) (uintptr, error) {
	array := objectOf(a.Ints[1])
	address, err := copyToC(e, array.Bytes(), a.Ints[2])
	setFlag(a.Ints[2], array.Len() > 0)
	return address, err
}

func releaseArrayElements(_ *env, a *cabi.Frame) (uintptr, error) {
	const commit, abort = 1, 2
	mode := integer(a.Ints[3])
	if mode != abort {
		content := objectOf(a.Ints[1]).Bytes()
		copy(content, cabi.Bytes(a.Ints[2], len(content)))
	}
	if mode != commit {
		cabi.Free(a.Ints[2])
	}
	return 0, nil
}

// getPrimitiveArrayCritical gives the array itself. Go's collector moves nothing, so it need not wait for the release.
func getPrimitiveArrayCritical(e *env, a *cabi.Frame) (uintptr, error) {
	array := objectOf(a.Ints[1])
	if array == nil {
		return 0, e.throwNull()
	}
	setFlag(a.Ints[2], false)
	return array.Address() + heap.ArrayBase, nil
}

func releasePrimitiveArrayCritical(*env, *cabi.Frame) (uintptr, error) { return 0, nil }

// arrayRegion takes (env, array, start, length, buffer), and views both the region and the buffer.
func (e *env) arrayRegion(kind heap.Kind, a *cabi.Frame) (region, buffer []byte, err error) {
	array, start, n, size := objectOf(a.Ints[1]), integer(a.Ints[2]), integer(a.Ints[3]), int(kind.Size())
	switch {
	case n < 0:
		return nil, nil, e.throw(machine.ArrayIndexOutOfBoundsException, fmt.Sprintf("Length %d is negative", n))
	case start < 0 || start > array.Len()-n:
		return nil, nil, e.throw(machine.ArrayIndexOutOfBoundsException,
			fmt.Sprintf("Array region %d..%d out of bounds for length %d", start, start+n, array.Len()))
	}
	return array.Bytes()[start*size:][:n*size], cabi.Bytes(a.Ints[4], n*size), nil
}

func getArrayRegion(kind heap.Kind) function {
	return func(e *env, a *cabi.Frame) (uintptr, error) {
		region, buffer, err := e.arrayRegion(kind, a)
		copy(buffer, region)
		return 0, err
	}
}

func setArrayRegion(kind heap.Kind) function {
	return func(e *env, a *cabi.Frame) (uintptr, error) {
		region, buffer, err := e.arrayRegion(kind, a)
		copy(region, buffer)
		return 0, err
	}
}
