package interp

import (
	"context"
	"reflect"
	"slices"
	"sync/atomic"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/lang"
)

const constructorName = "<init>"

// A Method is a method or constructor that has been looked up, to be called many times.
type Method struct {
	owner  *Class // where it was looked up, which may only inherit it
	method *heap.Method
	params []*heap.Class
	result heap.Kind

	hasReceiver, constructs, variadic, isGeneric bool

	genericParams atomic.Pointer[[]javaType]
}

// Method looks up a static method, an instance method or, as "<init>", a constructor.
// If there are several of that name, add the descriptor as "javap -s" prints it,
// with or without the result: "max(JJ)J" or "valueOf(Ljava/lang/String;)".
func (c *Class) Method(ctx context.Context, name string) (m *Method, err error) {
	found := c.overloadsOf(name)
	switch {
	case len(found) == 0:
		return nil, c.noSuchMethod(name, "")
	case len(found) > 1:
		return nil, &AmbiguityError{Class: c.String(), Member: name, Candidates: namesOf(found)}
	}
	_, err = c.vm.visit(ctx, c.class, func(t *machine.Thread) (_ Value, err error) {
		m, err = found[0].resolve(t, c)
		return Value{}, err
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}

// String returns the method as in "int java.lang.Math.max(int, int)".
func (m *Method) String() string { return classfile.DecodeString(m.method.String()) }

// Call calls the method. The first argument of an instance method is its receiver,
// whose class may override it. A constructor returns the new object.
func (m *Method) Call(ctx context.Context, args ...any) (Value, error) {
	vm := m.owner.vm
	return vm.visit(ctx, m.owner.class, func(t *machine.Thread) (Value, error) {
		if !m.hasReceiver {
			return m.invoke(t, nil, args)
		}
		if len(args) == 0 {
			return Value{}, mismatchf("%s needs a receiver as its first argument", m)
		}
		receiver, err := vm.toJava(t, args[0], m.owner.class, javaType{Class: m.owner.class})
		if err != nil {
			return Value{}, inPlace(err, "the receiver of %s", m)
		}
		return m.invoke(t, receiver.Ref, args[1:])
	})
}

func (c *Class) callByName(ctx context.Context, name string, receiver *heap.Object, args []any) (Value, error) {
	return c.vm.visit(ctx, c.class, func(t *machine.Thread) (Value, error) {
		m, err := c.choose(t, name, receiver != nil, args)
		if err != nil {
			return Value{}, err
		}
		return m.invoke(t, receiver, args)
	})
}

func (m *Method) invoke(t *machine.Thread, receiver *heap.Object, args []any) (_ Value, err error) {
	if m.variadic || len(args) != len(m.params) {
		if args, _, err = m.arrange(t, args); err != nil {
			return Value{}, inPlace(err, "%s", m)
		}
	}
	var room [6]heap.Value
	values := room[:0]
	if m.hasReceiver || m.constructs {
		values = append(values, heap.Ref(receiver))
	}
	for i, arg := range args {
		v, err := m.argument(t, i, arg)
		if err != nil {
			return Value{}, err
		}
		values = append(values, v)
	}
	return m.run(t, values)
}

// argument converts x for parameter i.
func (m *Method) argument(t *machine.Thread, i int, x any) (heap.Value, error) {
	to, err := m.paramType(t, i)
	if err != nil {
		return heap.Value{}, err
	}
	v, err := m.owner.vm.toJava(t, x, m.method.Class, to)
	if err != nil {
		return v, inPlace(err, "argument %d of %s", i+1, m)
	}
	return v, nil
}

func (m *Method) paramType(t *machine.Thread, i int) (javaType, error) {
	if !m.isGeneric || m.params[i].Kind != heap.KindRef {
		return javaType{Class: m.params[i]}, nil
	}
	if m.genericParams.Load() == nil {
		types, err := paramTypes(t, javaType{Class: m.owner.class}, m)
		if err != nil {
			return javaType{}, err
		}
		m.genericParams.Store(&types)
	}
	return (*m.genericParams.Load())[i], nil
}

// run calls the method. The first of values is the receiver, or room for the object that a constructor makes.
func (m *Method) run(t *machine.Thread, values []heap.Value) (_ Value, err error) {
	vm := m.owner.vm
	target := m.method
	switch {
	case m.constructs:
		values[0].Ref, err = lang.Instantiate(t, target.Class)
	case m.hasReceiver:
		target, err = t.Select(values[0].Ref, target)
	case !target.Class.Initialized.Load():
		err = t.Initialize(target.Class)
	}
	if err != nil {
		return Value{}, err
	}
	v, err := t.Call(target, values...)
	if m.constructs {
		return vm.object(values[0].Ref), err
	}
	return vm.wrap(v, m.result), err
}

// arrange returns one argument for each parameter, and how well each of args fits.
// It gathers the last ones in a slice if the method is variadic and they do not fit as they are.
func (m *Method) arrange(t *machine.Thread, args []any) (arranged []any, fits []fit, err error) {
	fixed := len(m.params) - 1
	if len(args) == len(m.params) {
		fits, err = m.fitsOf(t, args, false)
		if !m.variadic || err == nil && (slices.Max(fits) < adapted || !m.gathersPlainly(t, args)) {
			return args, fits, err
		}
	}
	if !m.variadic || len(args) < fixed {
		return nil, nil, mismatchf("it takes %d arguments, not %d", len(m.params), len(args))
	}
	fits, err = m.fitsOf(t, args, true)
	return append(append(make([]any, 0, len(m.params)), args[:fixed]...), append([]any{}, args[fixed:]...)), append(fits, gathered), err
}

func (m *Method) gathersPlainly(t *machine.Thread, args []any) bool {
	fits, err := m.fitsOf(t, args, true)
	return err == nil && slices.Max(fits) < adapted
}

func (m *Method) fitsOf(t *machine.Thread, args []any, gather bool) (fits []fit, err error) {
	fits = make([]fit, len(args), len(args)+1)
	for i, arg := range args {
		last := len(m.params) - 1
		to, err := m.paramType(t, min(i, last))
		if gather && i >= last {
			to = to.component()
		}
		if err == nil {
			_, fits[i], err = importer{vm: m.owner.vm, t: t, from: m.method.Class, trial: true}.convert(reflect.ValueOf(arg), to)
		}
		if err != nil {
			return nil, inPlace(err, "argument %d", i+1)
		}
	}
	return fits, nil
}

// param is the type for argument i.
func (m *Method) param(i int, gather bool) *heap.Class {
	if last := len(m.params) - 1; gather && i >= last {
		return m.params[last].Component
	}
	return m.params[i]
}
