//go:build linux

package host

import (
	"strings"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// Int is the result of a native that returns an int or fails.
func Int(n int, err error) (heap.Value, error) { return heap.Int(n), err }

// NewInts makes an int array.
func NewInts(vm *machine.VM, values ...int32) *heap.Object {
	array := vm.ArrayOf(heap.KindInt).AllocateArray(len(values))
	copy(heap.Elements[int32](array), values)
	return array
}

// Fields are fields of one class. One that this release lacks is nil.
type Fields []*heap.Field

// FieldsOf finds fields of a class of the JDK. Spaces separate their names.
func FieldsOf(vm *machine.VM, class, names string) (fields Fields) {
	c := vm.JDKClass(class)
	for name := range strings.FieldsSeq(names) {
		fields = append(fields, c.Field(name))
	}
	return fields
}

// Set stores a value in each field.
func (fields Fields) Set(o *heap.Object, values ...heap.Value) {
	for i, field := range fields {
		field.Set(o, values[i])
	}
}

// SetNumbers stores a number in each field that exists.
func (fields Fields) SetNumbers(o *heap.Object, numbers ...int64) {
	for i, field := range fields {
		if field != nil {
			field.Set(o, heap.Long(numbers[i]))
		}
	}
}

// NewArray makes an array of objects of a class.
func NewArray(class *heap.Class, elements []*heap.Object) *heap.Object {
	array := class.ArrayOf().AllocateArray(len(elements))
	copy(array.Refs(), elements)
	return array
}
