package interp

import (
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// jdkCalls calls methods of the JDK one after another. After the first error they do nothing, and return zero.
type jdkCalls struct {
	t   *machine.Thread
	err error
}

func (j *jdkCalls) static(class, name, descriptor string, args ...heap.Value) (result heap.Value) {
	if j.err == nil {
		result, j.err = j.t.CallStatic(class, name, descriptor, args...)
	}
	return result
}

// method takes the receiver first, and checks it: a library's own method may have returned it.
func (j *jdkCalls) method(class, name, descriptor string, args ...heap.Value) (result heap.Value) {
	if j.err == nil {
		j.err = j.t.CheckCast(args[0].Ref, j.t.VM().JDKClass(class))
	}
	if j.err == nil {
		result, j.err = j.t.CallMethod(class, name, descriptor, args...)
	}
	return result
}

// get calls a method with no arguments whose result is an object, and not null.
func (j *jdkCalls) get(receiver heap.Value, class, name, result string) heap.Value {
	v := j.method(class, name, "()"+result, receiver)
	if j.err == nil && v.Ref == nil {
		j.err = j.t.ThrowNull()
	}
	return v
}

func (j *jdkCalls) construct(class, descriptor string, args ...heap.Value) (result heap.Value) {
	if j.err == nil {
		result.Ref, j.err = j.t.Construct(class, descriptor, args...)
	}
	return result
}

func (j *jdkCalls) text(s string) heap.Value { return heap.Ref(j.t.VM().NewString(s)) }

// supertype returns the class or interface of that name among c and what it inherits from, or nil.
// It loads nothing, so it also works in a VM that has been closed.
func (c *Class) supertype(name string) *heap.Class {
	known := c.supertypes.Load()
	if known == nil {
		known = &map[string]*heap.Class{}
		for _, def := range lineage(c.class.Def) {
			if class := c.vm.machine.Heap.ClassOf(def); (*known)[nameOf(class)] == nil {
				(*known)[nameOf(class)] = class
			}
		}
		c.supertypes.Store(known)
	}
	return (*known)[name]
}

// isA takes a name such as "java.util.List".
func (v Value) isA(name string) bool { return v.ref != nil && v.Class().supertype(name) != nil }

// firstThatFits returns the index of the first of the JDK's classes whose instances are of type to, or -1.
func (im importer) firstThatFits(to javaType, classes ...string) int {
	for i, name := range classes {
		if c := im.vm.machine.JDKClass(name); c != nil && c.IsSubtypeOf(to.Class) {
			return i
		}
	}
	return -1
}

// make runs the part of a conversion that a trial leaves out.
func (im importer) make(body func(*jdkCalls) heap.Value) (heap.Value, error) {
	if im.trial {
		return heap.Value{}, nil
	}
	calls := &jdkCalls{t: im.t}
	v := body(calls)
	return v, calls.err
}

// descriptorOf takes a name such as "java/util/List".
func descriptorOf(class string) string { return "L" + class + ";" }
