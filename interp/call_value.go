package interp

import (
	"context"
	"fmt"
	"time"

	"github.com/gojvm/gojvm/interp/internal/callers"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// A Value is a Java value: a primitive, an object or null. The zero Value is null,
// which is also the result of a void method. [As] converts a Value to a Go type.
//
// A Value keeps its object alive, and needs no release. Values are equal under ==
// if they are the same object, or primitives of the same type and bits.
type Value struct {
	vm   *VM // of ref
	ref  *heap.Object
	bits int64
	kind heap.Kind // of a primitive, and else zero
}

// wrap drops the half of v that means nothing.
func (vm *VM) wrap(v heap.Value, kind heap.Kind) Value {
	switch kind {
	case heap.KindVoid:
		return Value{}
	case heap.KindRef:
		return vm.object(v.Ref)
	case heap.KindLong, heap.KindDouble:
		return Value{bits: v.Bits, kind: kind}
	}
	return Value{bits: int64(v.Int()), kind: kind}
}

func (vm *VM) object(o *heap.Object) Value {
	if o == nil {
		return Value{}
	}
	return Value{vm: vm, ref: o}
}

// ValueOf converts a Go value as for a parameter of type Object. It is how to make
// an array that Java code can fill, or a String whose methods can be called.
func (vm *VM) ValueOf(ctx context.Context, x any) (Value, error) {
	return vm.visit(ctx, nil, func(t *machine.Thread) (Value, error) {
		v, err := vm.toJava(t, x, nil, javaType{Class: vm.machine.ObjectClass()})
		return vm.object(v.Ref), err
	})
}

// IsNull reports whether v is null.
func (v Value) IsNull() bool { return v == Value{} }

// Class returns the class of an object, and nil for null or a primitive.
func (v Value) Class() *Class {
	if v.ref == nil {
		return nil
	}
	return v.vm.classOf(v.ref.Class())
}

// toStringLimit ends a toString that waits for a lock which the printing goroutine's own call holds.
const toStringLimit = 5 * time.Second

// String formats primitives, strings and arrays by their content, and calls toString on
// other objects. If that fails or takes five seconds, the text is that of [Value.Identity].
func (v Value) String() string {
	switch {
	case v.IsNull():
		return "null"
	case v.isString():
		return v.vm.machine.GoString(v.ref)
	}
	if x, err := As[any](v, nil); err == nil && x != any(v) {
		return fmt.Sprint(x)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(callers.Current(v.vm.machine)), toStringLimit)
	defer cancel()
	if text, err := v.Call(ctx, "toString()Ljava/lang/String;"); err == nil {
		return text.String()
	}
	return v.Identity()
}

// Identity names an object by its class and identity hash, as in "java.util.HashMap@1b6d3586",
// and runs no Java code. For null or a primitive it is the same as String.
func (v Value) Identity() string {
	if v.ref == nil {
		return v.String()
	}
	return fmt.Sprintf("%s@%x", v.Class(), v.ref.IdentityHash())
}

func (v Value) isString() bool { return v.ref != nil && v.ref.Class() == v.vm.machine.StringClass() }

// describe names v's type for messages.
func (v Value) describe() string {
	switch {
	case v.ref != nil:
		return typeName(v.ref.Class().Def.Descriptor())
	case v.kind != 0:
		return typeName(string(v.kind))
	}
	return "null"
}

// Call calls an instance method. The name may include a descriptor; see [Class.Method].
func (v Value) Call(ctx context.Context, name string, args ...any) (Value, error) {
	if v.ref == nil {
		return Value{}, v.notAnObject(name)
	}
	return v.Class().callByName(ctx, name, v.ref, args)
}

// Get reads an instance field.
func (v Value) Get(ctx context.Context, name string) (Value, error) {
	if v.ref == nil {
		return Value{}, v.notAnObject(name)
	}
	return v.Class().get(ctx, name, v.ref)
}

// Set writes an instance field that is not final.
func (v Value) Set(ctx context.Context, name string, x any) error {
	if v.ref == nil {
		return v.notAnObject(name)
	}
	return v.Class().set(ctx, name, v.ref, x)
}

func (v Value) notAnObject(member string) error {
	return &MemberError{Class: v.describe(), Member: member}
}
