package interp

import (
	"context"
	"fmt"
	"reflect"
	"runtime/debug"
	"slices"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/callers"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// A PanicError is the Cause of the exception that a panic in a Go function has become.
type PanicError struct {
	Value any    // what recover returned
	Stack string // of the goroutine
}

func (e *PanicError) Error() string { return fmt.Sprint("panic in Go: ", e.Value) }

// Unwrap returns Value if that is an error.
func (e *PanicError) Unwrap() error {
	err, _ := e.Value.(error)
	return err
}

// catchPanic is deferred around code of the host's.
func catchPanic(err *error) {
	if p := recover(); p != nil {
		*err = &PanicError{p, string(debug.Stack())}
	}
}

// A callback is a Go function that Java code calls.
type callback struct {
	function                          reflect.Value
	takesContext, hasResult, hasError bool
	// bound says that the function's types are those of gojvm bind.
	bound bool
	// result is the method's type, if more is known of it than its descriptor says.
	result javaType

	native machine.Native // in place of all the above
}

func newCallback(function reflect.Value) (c callback, err error) {
	if function.Kind() != reflect.Func || function.IsNil() {
		return c, mismatchf("it is not a function")
	}
	typ, results := function.Type(), function.Type().NumOut()
	c.function, c.takesContext = function, typ.NumIn() > 0 && typ.In(0) == reflect.TypeFor[context.Context]()
	if c.hasError = results > 0 && typ.Out(results-1) == reflect.TypeFor[error](); c.hasError {
		results--
	}
	if c.hasResult = results > 0; results > 1 {
		return c, mismatchf("%s has more than one result besides an error", typ)
	}
	return c, nil
}

// suits checks that the function can serve a method that passes it so many values.
// Their types are checked at each call, since generic methods declare only Object.
func (c callback) suits(descriptor string, values int) error {
	typ := c.function.Type()
	if c.takesContext {
		values++
	}
	switch {
	case values != typ.NumIn() && (!typ.IsVariadic() || values < typ.NumIn()-1):
		return mismatchf("%s has %d parameters, not %d", typ, typ.NumIn(), values)
	case c.hasResult && classfile.ReturnType(descriptor) == "V":
		return mismatchf("%s has a result, but the method is void", typ)
	case !c.hasResult && classfile.ReturnType(descriptor) != "V":
		return mismatchf("%s has no result", typ)
	}
	return nil
}

func countParams(descriptor string) int { return len(slices.Collect(classfile.ParamTypes(descriptor))) }

// serve runs the function for a call of m. args are the last of the call's arguments.
func (c callback) serve(vm *VM, t *machine.Thread, m *heap.Method, args machine.Args) (heap.Value, error) {
	if c.native != nil {
		return c.native(t, args)
	}
	in, err := c.arguments(exporter{vm: vm, t: t, bound: c.bound}, m, args)
	if err != nil {
		return heap.Value{}, thrownIfMismatch(t, err, machine.IllegalArgumentException)
	}
	ctx := callers.OpenContext(t)
	if c.takesContext {
		in[0] = reflect.ValueOf(ctx)
	}
	result, failure := c.call(in)
	switch err := ctx.Close(); {
	case err != nil:
		return heap.Value{}, err
	case failure != nil:
		return heap.Value{}, vm.throw(t, m.Class, failure)
	case !c.hasResult:
		return heap.Value{}, nil
	}
	if c.result.Class == nil {
		if c.result, err = resultType(t, javaType{Class: m.Class}, m); err != nil {
			return heap.Value{}, err
		}
	}
	v, err := vm.toJava(t, result, m.Class, c.result)
	if err != nil {
		err = thrownIfMismatch(t, inPlace(err, "the result of %s", c.function.Type()), machine.ClassCastException)
	}
	return v, err
}

// arguments converts args, and leaves room for the context.
func (c callback) arguments(ex exporter, m *heap.Method, args machine.Args) (in []reflect.Value, err error) {
	typ, kinds := c.function.Type(), []heap.Kind{heap.KindRef} // a receiver, should one be passed
	for param := range classfile.ParamTypes(m.Def.Descriptor()) {
		kinds = append(kinds, heap.KindOf(string(param)))
	}
	if c.takesContext {
		in = append(in, reflect.Value{})
	}
	for i, kind := range kinds[len(kinds)-len(args):] {
		param := typ.In(min(len(in), typ.NumIn()-1))
		if typ.IsVariadic() && len(in) >= typ.NumIn()-1 {
			param = param.Elem()
		}
		arg := reflect.New(param).Elem()
		if err := ex.store(ex.vm.wrap(args[i], kind), arg); err != nil {
			return nil, inPlace(err, "argument %d of %s", len(in)+1, typ)
		}
		in = append(in, arg)
	}
	return in, nil
}

func (c callback) call(in []reflect.Value) (result any, err error) {
	defer catchPanic(&err)
	out := c.function.Call(in)
	if c.hasError {
		err, _ = out[len(out)-1].Interface().(error)
	}
	if c.hasResult {
		result = out[0].Interface()
	}
	return result, err
}

func newNatives(functions map[string]any) (map[string]callback, error) {
	natives := make(map[string]callback, len(functions))
	for name, function := range functions {
		c, err := newCallback(reflect.ValueOf(function))
		if err != nil {
			return nil, inPlace(err, "the native method %s", name)
		}
		natives[classfile.EncodeString(name)] = c
	}
	return natives, nil
}

// nativeBody returns the body of a native method that the host supplies, or nil.
func (vm *VM) nativeBody(m *heap.Method) machine.Native {
	if body := vm.implementationBody(m); body != nil {
		return body
	}
	name := m.Class.String() + "." + m.Def.Name()
	for _, key := range []string{name + m.Def.Descriptor(), name + paramsOf(m.Def), name} {
		c, ok := vm.natives[key]
		if !ok {
			continue
		}
		unsuited := c.suits(m.Def.Descriptor(), m.Args)
		return func(t *machine.Thread, args machine.Args) (heap.Value, error) {
			if unsuited != nil {
				return heap.Value{}, t.Throw(machine.UnsatisfiedLinkError, fmt.Sprintf("'%s': %v", m, unsuited))
			}
			return c.serve(vm, t, m, args)
		}
	}
	return nil
}
