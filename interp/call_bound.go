package interp

import (
	"context"
	"reflect"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/loader"
)

// This file is what the code of gojvm bind rests on. Such code is checked in, so none of it can change.

// NullString is null as a string argument. Bindings, whose strings are never pointers, also
// use it for a null in a collection or in the arguments of a Go function. No Java string converts to it.
const NullString = "\xffnull"

// Bound is a type that gojvm bind has generated: a struct that embeds [Object], a string that
// names a constant of an enum, or a function that implements an interface.
type Bound interface {
	// JavaClass returns a name such as "java.util.Map$Entry".
	JavaClass() string
}

// An Object is the Java object within a bound type. The zero Object is null, and
// two are equal under == if they are the same object.
type Object struct{ ref *heap.Object }

// Value returns the object, for calls by name and for [Convert], which also casts it to another bound type.
func (o Object) Value() Value {
	if o.ref == nil {
		return Value{}
	}
	return Value{vm: o.class().vm, ref: o.ref}
}

// class is known to the heap, since whatever makes an Object has asked for it.
func (o Object) class() *Class { return o.ref.Class().Host.Load().(*Class) }

// IsNull reports whether the object is null.
func (o Object) IsNull() bool { return o.ref == nil }

// String is [Value.String].
func (o Object) String() string { return o.Value().String() }

func (o Object) object() Object { return o }

func (o *Object) setObject(ref *heap.Object) { o.ref = ref }

type objectHolder interface{ setObject(*heap.Object) }

func (ex exporter) storeObject(v Value, to reflect.Value) error {
	holder := to.Addr().Interface()
	bound, isBound := holder.(Bound)
	switch {
	case v.IsNull():
		return nil
	case v.Class() != nil && (!isBound || v.isA(bound.JavaClass())):
		holder.(objectHolder).setObject(v.ref)
		return nil
	case v.ref != nil && isOptional(v.ref.Class()):
		return ex.store(v.content(), to)
	}
	return mismatchf("%s does not fit %s", v.describe(), to.Type())
}

// bound converts the constant of an enum or a function, as an instance of the class that its type names.
func (im importer) bound(x reflect.Value, name string, to javaType) (heap.Value, fit, error) {
	own := to
	if nameOf(to.Class) != name {
		l := to.Def.Loader()
		if im.from != nil && heap.IsBuiltIn(l) {
			l = im.from.Def.Loader()
		}
		if heap.IsBuiltIn(l) {
			l = im.vm.Loaders().App()
		}
		def, err := l.Load(im.t.Context, symbolOfClass(name))
		if err != nil {
			return heap.Value{}, 0, err
		}
		own = javaType{Class: im.vm.machine.Heap.ClassOf(def)}
	}
	switch {
	case !own.IsSubtypeOf(to.Class):
	case x.Kind() == reflect.Func:
		return im.function(x, own, true)
	case x.Kind() == reflect.String && x.String() == "":
		return heap.Value{}, exact, nil
	case x.Kind() == reflect.String && isEnum(own.Class):
		v, err := im.constant(x.String(), own.Class)
		return v, exact, err
	}
	return misfit(x.Type(), to.Class)
}

// A Scope is where bindings find their classes: a [*VM] or a [*Mount].
type Scope interface {
	Class(ctx context.Context, name string) (*Class, error)

	// classes returns no table if the scope is closed.
	classes() (*VM, *loader.Loader, *memberTable)
}

func (vm *VM) classes() (*VM, *loader.Loader, *memberTable) { return vm, nil, &vm.members }

func (m *Mount) classes() (*VM, *loader.Loader, *memberTable) {
	if now := m.current.Load(); now != nil {
		return m.vm, now.loader, &now.members
	}
	return m.vm, nil, nil
}

// An Arg is an argument of [Invoke] or [InvokeOn]. Unlike an any, it holds a number with no allocation.
type Arg struct {
	other any
	bits  int64
	kind  heap.Kind // zero for other
}

// ArgOf makes an argument of anything that [Class.Call] takes.
func ArgOf[T any](x T) Arg {
	if n, ok := any(x).(int32); ok { // the commonest, and sooner told than by a switch
		return Arg{bits: int64(n), kind: heap.KindInt}
	}
	return argOf(x)
}

func argOf[T any](x T) Arg {
	switch x := any(x).(type) {
	case int64:
		return Arg{bits: x, kind: heap.KindLong}
	case float64:
		return Arg{bits: heap.Double(x).Bits, kind: heap.KindDouble}
	case float32:
		return Arg{bits: heap.Float(x).Bits, kind: heap.KindFloat}
	case int8:
		return Arg{bits: int64(x), kind: heap.KindByte}
	case int16:
		return Arg{bits: int64(x), kind: heap.KindShort}
	case uint16:
		return Arg{bits: int64(x), kind: heap.KindChar}
	case bool:
		return Arg{bits: heap.Bool(x).Bits, kind: heap.KindBoolean}
	}
	return Arg{other: x}
}

func (a Arg) value() any {
	if a.kind != 0 {
		return Value{bits: a.bits, kind: a.kind}
	}
	return a.other
}

// Invoke is how bindings use a member that is named in full, as in "java.lang.Math.max(II)I" or
// "java.io.File.<init>(Ljava/lang/String;)V". It has one argument for each parameter, after the
// receiver if there is one. A name with no descriptor is a static field's, which an argument is written to.
//
// The result is converted as by [Convert], except that null within it is [NullString]
// for a string, and the zero of a time, a Decimal or an enum.
func Invoke[R any](ctx context.Context, in Scope, member string, args ...Arg) (result R, err error) {
	var m *boundMember
	if vm, ok := in.(*VM); ok {
		m = vm.members.recentlyFound(member)
	}
	if m == nil {
		if m, err = findIn(ctx, in, member); err != nil {
			return result, err
		}
	}
	v, err := m.use(ctx, nil, args)
	if err != nil || v.storeSimply(&result) {
		return result, err
	}
	return export[R](exporter{ctx: ctx, bound: true}, v)
}

// InvokeOn is [Invoke] for a method or field of an object.
func InvokeOn[R any](ctx context.Context, receiver Object, member string, args ...Arg) (result R, err error) {
	var m *boundMember
	if receiver.ref != nil {
		m = receiver.class().members.recentlyFound(member)
	}
	if m == nil {
		if m, err = findOn(ctx, receiver, member); err != nil {
			return result, err
		}
	}
	v, err := m.use(ctx, receiver.ref, args)
	if err != nil || v.storeSimply(&result) {
		return result, err
	}
	return export[R](exporter{ctx: ctx, bound: true}, v)
}

// Implement is [Class.Implement] for the interface that T is bound to. Null arguments are as within the result of [Invoke].
func Implement[T Bound](ctx context.Context, in Scope, functions map[string]any) (result T, _ error) {
	c, err := in.Class(ctx, result.JavaClass())
	if err != nil {
		return result, err
	}
	return As[T](c.implement(ctx, functions, true))
}
