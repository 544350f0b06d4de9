package lang

import (
	"iter"
	"maps"
	"strconv"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// PrimitiveNames yields the primitive kinds, as the names of the JDK's accessors spell them.
func PrimitiveNames() iter.Seq2[string, heap.Kind] {
	return maps.All(map[string]heap.Kind{
		"Boolean": heap.KindBoolean, "Byte": heap.KindByte, "Char": heap.KindChar, "Short": heap.KindShort,
		"Int": heap.KindInt, "Long": heap.KindLong, "Float": heap.KindFloat, "Double": heap.KindDouble,
	})
}

func registerArray(r *machine.Registry) {
	r.Class("java/lang/reflect/Array", func(b *machine.Bindings) {
		b.Native("getLength", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			if err := checkArray(t, a.Ref(0)); err != nil {
				return heap.Value{}, err
			}
			return heap.Int(a.Ref(0).Len()), nil
		})
		b.Native("newArray", func(t *machine.Thread, a machine.Args) (heap.Value, error) { return newArrays(t, a.Class(0), a[1:2]) })
		b.Native("multiNewArray", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			if a.Ref(1) == nil {
				return machine.Void(t.ThrowNull())
			}
			var lengths []heap.Value
			for _, length := range heap.Elements[int32](a.Ref(1)) {
				lengths = append(lengths, heap.Int(length))
			}
			if len(lengths) == 0 {
				return machine.Void(t.Throw(machine.IllegalArgumentException, "Empty dimensions array."))
			}
			return newArrays(t, a.Class(0), lengths)
		})
		b.Native("get", onElement(func(t *machine.Thread, at heap.Place, component *heap.Class, _ machine.Args) (heap.Value, error) {
			return machine.Result(t.Box(component.Kind, at.Load(component.Kind)))
		}))
		b.Native("set", onElement(func(t *machine.Thread, at heap.Place, component *heap.Class, a machine.Args) (heap.Value, error) {
			if o := a.Ref(2); component.Kind == heap.KindRef && o != nil && !o.InstanceOf(component) {
				return machine.Void(t.Throw(machine.IllegalArgumentException, "array element type mismatch"))
			}
			v, err := convert(t, a.Ref(2), component)
			if err == nil {
				at.Store(component.Kind, v)
			}
			return heap.Value{}, err
		}))
		for name, kind := range PrimitiveNames() {
			b.Native("get"+name, onElement(func(t *machine.Thread, at heap.Place, component *heap.Class, _ machine.Args) (heap.Value, error) {
				if component.Kind == heap.KindRef {
					return machine.Void(t.Throw(machine.IllegalArgumentException, "Argument is not an array of primitive type"))
				}
				return widen(t, at.Load(component.Kind), component.Kind, kind)
			}))
			b.Native("set"+name, onElement(func(t *machine.Thread, at heap.Place, component *heap.Class, a machine.Args) (heap.Value, error) {
				v, err := widen(t, a[2], kind, component.Kind)
				if err == nil {
					at.Store(component.Kind, v)
				}
				return heap.Value{}, err
			}))
		}
	})
}

func widen(t *machine.Thread, v heap.Value, from, to heap.Kind) (heap.Value, error) {
	if widened, ok := machine.Widen(v, from, to); ok {
		return widened, nil
	}
	return machine.Void(t.Throw(machine.IllegalArgumentException, "argument type mismatch"))
}

func checkArray(t *machine.Thread, o *heap.Object) error {
	switch {
	case o == nil:
		return t.ThrowNull()
	case o.Class().Component == nil:
		return t.Throw(machine.IllegalArgumentException, "Argument is not an array")
	}
	return nil
}

// onElement makes a native whose first arguments are an array and an index.
func onElement(access func(*machine.Thread, heap.Place, *heap.Class, machine.Args) (heap.Value, error)) machine.Native {
	return func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		array, index := a.Ref(0), a.Int(1)
		if err := checkArray(t, array); err != nil {
			return heap.Value{}, err
		}
		if index < 0 || index >= array.Len() {
			return machine.Void(t.Throw(machine.ArrayIndexOutOfBoundsException, ""))
		}
		return access(t, array.Element(index), array.Class().Component, a)
	}
}

func newArrays(t *machine.Thread, c *heap.Class, lengths []heap.Value) (heap.Value, error) {
	if c == nil {
		return machine.Void(t.ThrowNull())
	}
	for _, length := range lengths { // a negative one is reported before a type that has no arrays
		if length.Int() < 0 {
			return machine.Void(t.Throw(machine.NegativeArraySizeException, strconv.Itoa(int(length.Int()))))
		}
	}
	for range lengths {
		if c = c.ArrayOf(); c == nil {
			return machine.Void(t.Throw(machine.IllegalArgumentException, ""))
		}
	}
	return machine.Result(t.NewMultiArray(c, lengths))
}
