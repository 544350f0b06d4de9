package machine

import (
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/loader"
)

// These calls by name are for the JDK's own classes and methods.

// InitializedClass returns a class of the JDK, initialized.
func (t *Thread) InitializedClass(name string) (*heap.Class, error) {
	if def, err := t.vm.System.Bootstrap().Load(t.Context, name); err == nil { // on this thread, so that agents are offered it
		c := t.vm.Heap.ClassOf(def)
		return c, t.Initialize(c)
	}
	c := t.vm.JDKClass(name)
	if c == nil {
		return nil, &loader.Error{Kind: loader.NoClassDefFoundError, Message: name}
	}
	return c, t.Initialize(c)
}

func methodNamed(c *heap.Class, name, descriptor string) (*heap.Method, error) {
	if m := c.Method(name, descriptor); m != nil {
		return m, nil
	}
	return nil, &loader.Error{Kind: loader.NoSuchMethodError, Message: c.String() + "." + name + descriptor}
}

// CallStatic initializes a class of the JDK and calls a static method of it.
func (t *Thread) CallStatic(class, name, descriptor string, args ...heap.Value) (heap.Value, error) {
	c, err := t.InitializedClass(class)
	if err != nil {
		return heap.Value{}, err
	}
	m, err := methodNamed(c, name, descriptor)
	if err != nil {
		return heap.Value{}, err
	}
	return t.Call(m, args...)
}

// CallMethod calls an instance method that a class of the JDK has, with dispatch.
// The first argument is the receiver.
func (t *Thread) CallMethod(class, name, descriptor string, args ...heap.Value) (heap.Value, error) {
	m, err := methodNamed(t.vm.JDKClass(class), name, descriptor)
	if err != nil {
		return heap.Value{}, err
	}
	return t.CallVirtual(m, args...)
}

// CallVirtual calls the method that the first argument's class selects for m.
func (t *Thread) CallVirtual(m *heap.Method, args ...heap.Value) (heap.Value, error) {
	selected, err := t.Select(args[0].Ref, m)
	if err != nil {
		return heap.Value{}, err
	}
	return t.Call(selected, args...)
}

// Construct makes an instance of a class of the JDK with the constructor of that descriptor.
func (t *Thread) Construct(class, descriptor string, args ...heap.Value) (*heap.Object, error) {
	c, err := t.InitializedClass(class)
	if err != nil {
		return nil, err
	}
	constructor, err := methodNamed(c, "<init>", descriptor)
	if err != nil {
		return nil, err
	}
	o := c.Allocate()
	_, err = t.Call(constructor, append([]heap.Value{heap.Ref(o)}, args...)...)
	return o, err
}

// Static reads a static field.
func (vm *VM) Static(f *heap.Field) heap.Value { return f.Get(vm.Mirror(f.Class)) }

// SetStatic writes a static field.
func (vm *VM) SetStatic(f *heap.Field, v heap.Value) { f.Set(vm.Mirror(f.Class), v) }

// Void is the result of a native that returns nothing but may fail.
func Void(err error) (heap.Value, error) { return heap.Value{}, err }

// Result is the result of a native that returns a reference or fails.
func Result(o *heap.Object, err error) (heap.Value, error) { return heap.Ref(o), err }
