//go:build linux && (amd64 || arm64)

package jni

import (
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/natives/lang"
	"github.com/gojvm/gojvm/interp/jni/internal/cabi"
)

// A jfieldID is the address of the heap.Field, which lives as long as its class.

func getFieldID(static bool) function {
	return func(e *env, a *cabi.Frame) (uintptr, error) {
		f, err := e.findField(classOf(a.Ints[1]), cabi.String(a.Ints[2]), cabi.String(a.Ints[3]), static)
		return cabi.AddressOf(f), err
	}
}

func (e *env) findField(c *heap.Class, name, descriptor string, static bool) (*heap.Field, error) {
	if err := e.java().Initialize(c); err != nil {
		return nil, err
	}
	for owner := c.Def; owner != nil; owner = owner.Super() { // one of the other sort may hide it
		if def := owner.LookupField(name, descriptor); def != nil && def.IsStatic() == static {
			return e.vm.Heap.FieldOf(def), nil
		}
	}
	if !static {
		name = c.String() + "." + name + " " + descriptor
	}
	return nil, e.throw("java/lang/NoSuchFieldError", name)
}

// holder is the object that has a field: for a static one, the mirror of its own class, whatever class C names.
func (e *env) holder(f *heap.Field, reference uintptr, static bool) (*heap.Object, error) {
	if static {
		return e.vm.Mirror(f.Class), nil
	}
	if o := objectOf(reference); o != nil {
		return o, nil
	}
	return nil, e.throwNull()
}

func getField(static bool) func(heap.Kind) function {
	return func(kind heap.Kind) function {
		return func(e *env, a *cabi.Frame) (uintptr, error) {
			f := cabi.At[heap.Field](a.Ints[2])
			o, err := e.holder(f, a.Ints[1], static)
			if err != nil {
				return 0, err
			}
			return e.toC(kind, f.Get(o)), nil
		}
	}
}

func setField(static bool) func(heap.Kind) function {
	return func(kind heap.Kind) function {
		return func(e *env, a *cabi.Frame) (uintptr, error) {
			f, word := cabi.At[heap.Field](a.Ints[2]), a.Ints[3]
			if isFloating(kind) {
				word = a.Floats[0]
			} else if kind == heap.KindBoolean {
				word &= 1 // as putfield does
			}
			o, err := e.holder(f, a.Ints[1], static)
			if err == nil {
				f.Set(o, fromC(kind, word))
			}
			return 0, err
		}
	}
}

func fromReflectedField(e *env, a *cabi.Frame) (uintptr, error) {
	t := e.java()
	f := lang.ReflectedField(objectOf(a.Ints[1]))
	if err := t.Initialize(f.Class); err != nil {
		return 0, err
	}
	return cabi.AddressOf(f), nil
}

func toReflectedField(e *env, a *cabi.Frame) (uintptr, error) {
	return e.result(lang.NewField(e.java(), cabi.At[heap.Field](a.Ints[2]).Def))
}
