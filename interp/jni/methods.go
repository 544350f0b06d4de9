//go:build linux && (amd64 || arm64)

package jni

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/lang"
	"github.com/gojvm/gojvm/interp/jni/internal/cabi"
)

// A method is what a jmethodID points to. It lives as long as its class.
type method struct {
	*heap.Method
	params []heap.Kind // without the receiver
	result heap.Kind
	// address is the C function of a native method, once it is linked.
	address atomic.Uintptr
}

type methodTable struct{ sync.Map }

func methodOf(m *heap.Method) *method {
	table := machine.ClassData[methodTable](m.Class)
	known, ok := table.Load(m)
	if !ok {
		made := &method{Method: m, result: heap.KindOf(string(classfile.ReturnType(m.Def.Descriptor())))}
		for param := range classfile.ParamTypes(m.Def.Descriptor()) {
			made.params = append(made.params, heap.KindOf(string(param)))
		}
		known, _ = table.LoadOrStore(m, made)
	}
	return known.(*method)
}

func getMethodID(static bool) function {
	return func(e *env, a *cabi.Frame) (uintptr, error) {
		m, err := e.findMethod(classOf(a.Ints[1]), cabi.String(a.Ints[2]), cabi.String(a.Ints[3]), static)
		return cabi.AddressOf(m), err
	}
}

func (e *env) findMethod(c *heap.Class, name, descriptor string, static bool) (*method, error) {
	if err := e.java().Initialize(c); err != nil {
		return nil, err
	}
	def := c.Def.LookupMethod(name, descriptor)
	if def == nil || def.IsStatic() != static || def.Descriptor() != descriptor || name == "<init>" && def.Class() != c.Def {
		message := c.Def.Descriptor() + "." + name + descriptor
		if static {
			message = "static " + message
		}
		return nil, e.throw(noSuchMethodError, message)
	}
	return methodOf(e.vm.Heap.MethodOf(def)), nil
}

const noSuchMethodError = "java/lang/NoSuchMethodError"

// A form is one of the three ways in which C passes a method's arguments.
type form int

const (
	variadic form = iota
	vaList
	jvalues
)

// A callKind is a family of functions, such as CallStatic<type>Method. All take an
// object or a class first, and the arguments after the jmethodID.
type callKind int

const (
	callVirtual callKind = iota
	callNonvirtual
	callStatic
	newObject
)

func (k callKind) function(result heap.Kind, form form) function {
	id := 2
	if k == callNonvirtual {
		id = 3
	}
	return func(e *env, a *cabi.Frame) (uintptr, error) {
		var from cabi.Arguments
		switch form {
		case variadic:
			from = a.After(id + 1)
		case vaList:
			from = cabi.List(a.Ints[id+1])
		default:
			from = cabi.Array(a.Ints[id+1])
		}
		m := cabi.At[method](a.Ints[id])
		v, err := e.callMethod(k, objectOf(a.Ints[1]), m, &from, form != jvalues)
		if err != nil || (result == heap.KindRef) != (m.result == heap.KindRef || k == newObject) || m.result == heap.KindVoid && k != newObject {
			return 0, err
		}
		return e.toC(result, v), nil
	}
}

// callMethod takes the receiver or, for newObject, the class. promoted says that floats come as doubles.
func (e *env) callMethod(k callKind, first *heap.Object, m *method, from *cabi.Arguments, promoted bool) (_ heap.Value, err error) {
	t, target := e.java(), m.Method
	switch {
	case k == newObject:
		first, err = lang.Instantiate(t, heap.ClassOfMirror(first))
	case m.Def.IsStatic():
	case first == nil:
		err = t.ThrowNull()
	case k == callVirtual && machine.IsOverridable(target):
		target, err = t.Select(first, target)
	}
	if err != nil {
		return heap.Value{}, err
	}
	args := make([]heap.Value, 0, 8)
	if !m.Def.IsStatic() {
		args = append(args, heap.Ref(first))
	}
	for _, kind := range m.params {
		args = append(args, nextArgument(from, kind, promoted))
	}
	v, err := t.Call(target, args...)
	if k == newObject {
		v = heap.Ref(first)
	}
	return v, err
}

func nextArgument(from *cabi.Arguments, kind heap.Kind, promoted bool) heap.Value {
	switch {
	case kind == heap.KindFloat && promoted:
		return heap.Float(float32(math.Float64frombits(uint64(from.Float()))))
	case isFloating(kind):
		return fromC(kind, from.Float())
	}
	return fromC(kind, from.Int())
}

func isFloating(k heap.Kind) bool { return k == heap.KindFloat || k == heap.KindDouble }

// fromC reads a value from a register, of which C sets only as many bits as the type has.
func fromC(k heap.Kind, word uintptr) heap.Value {
	switch k {
	case heap.KindRef:
		return heap.Ref(objectOf(word))
	case heap.KindBoolean:
		return heap.Bool(byte(word) != 0)
	case heap.KindByte:
		return heap.Int(int8(word))
	case heap.KindChar:
		return heap.Int(uint16(word))
	case heap.KindShort:
		return heap.Int(int16(word))
	case heap.KindInt, heap.KindFloat:
		return heap.Int(int32(word))
	}
	return heap.Long(word)
}

func (e *env) toC(k heap.Kind, v heap.Value) uintptr {
	if k == heap.KindRef {
		return e.local(v.Ref)
	}
	return uintptr(v.Bits)
}

func fromReflectedMethod(e *env, a *cabi.Frame) (uintptr, error) {
	t := e.java()
	m := lang.ReflectedMethod(e.vm, objectOf(a.Ints[1]))
	if err := t.Initialize(m.Class); err != nil {
		return 0, err
	}
	return cabi.AddressOf(methodOf(m)), nil
}

func toReflectedMethod(e *env, a *cabi.Frame) (uintptr, error) {
	return e.result(lang.NewExecutable(e.java(), cabi.At[method](a.Ints[2]).Def))
}
