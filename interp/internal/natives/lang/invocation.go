package lang

import (
	"errors"
	"math"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/loader"
)

const callsBeforeAccessor = 2000

// registerInvocation binds Method.invoke and Constructor.newInstance.
func registerInvocation(r *machine.Registry) {
	for _, accessor := range []string{"NativeMethodAccessorImpl", "DirectMethodHandleAccessor$NativeAccessor"} {
		r.Class("jdk/internal/reflect/"+accessor, func(b *machine.Bindings) { b.Native("invoke0", newInvoker(b.VM, methodClass).invoke) })
	}
	for _, accessor := range []string{"NativeConstructorAccessorImpl", "DirectConstructorHandleAccessor$NativeAccessor"} {
		r.Class("jdk/internal/reflect/"+accessor, func(b *machine.Bindings) {
			b.Native("newInstance0", newInvoker(b.VM, constructorClass).construct)
		})
	}
	// A generated accessor costs a class, and pays off only once it is compiled.
	r.Class("jdk/internal/reflect/ReflectionFactory", func(b *machine.Bindings) {
		b.Intrinsic("inflationThreshold", func(t *machine.Thread, _ machine.Args) (heap.Value, bool) {
			if t.VM().Compiler() == nil {
				return heap.Int(math.MaxInt32), true
			}
			return heap.Int(callsBeforeAccessor), true
		})
	})
}

// An invoker calls a Method or a Constructor.
type invoker struct{ owner, slot, parameterTypes, returnType *heap.Field }

func newInvoker(vm *machine.VM, class string) invoker {
	c := vm.JDKClass(class)
	return invoker{c.Field("clazz"), c.Field("slot"), c.Field("parameterTypes"), c.Field("returnType")}
}

func (v invoker) method(t *machine.Thread, executable *heap.Object) (*heap.Method, error) {
	c := heap.ClassOfMirror(v.owner.Ref(executable))
	return t.VM().Heap.MethodOf(c.Def.Methods()[v.slot.Int(executable)]), t.Initialize(c)
}

func (v invoker) invoke(t *machine.Thread, a machine.Args) (heap.Value, error) {
	executable, receiver := a.Ref(0), a.Ref(1)
	m, err := v.method(t, executable)
	if err != nil {
		return heap.Value{}, err
	}
	args := make([]heap.Value, 0, 8)
	if !m.Def.IsStatic() {
		if receiver != nil && !receiver.InstanceOf(m.Class) {
			return machine.Void(t.Throw(machine.IllegalArgumentException, "object is not an instance of declaring class"))
		}
		if m, err = t.Select(receiver, m); errors.Is(err, loader.ErrLinkage) {
			return machine.Void(fromTarget(t, err))
		} else if err != nil {
			return heap.Value{}, err
		}
		args = append(args, heap.Ref(receiver))
	}
	result, err := v.call(t, m, executable, args, a.Ref(2))
	if err != nil {
		return heap.Value{}, err
	}
	return machine.Result(t.Box(heap.ClassOfMirror(v.returnType.Ref(executable)).Kind, result))
}

func (v invoker) construct(t *machine.Thread, a machine.Args) (heap.Value, error) {
	m, err := v.method(t, a.Ref(0))
	if err != nil {
		return heap.Value{}, err
	}
	o, err := Instantiate(t, m.Class)
	if err == nil {
		_, err = v.call(t, m, a.Ref(0), append(make([]heap.Value, 0, 8), heap.Ref(o)), a.Ref(1))
	}
	return heap.Ref(o), err
}

// Instantiate initializes a class and allocates an instance, running no constructor.
func Instantiate(t *machine.Thread, c *heap.Class) (*heap.Object, error) {
	if c.Def.File() == nil || c.Def.Flags().Has(classfile.AccAbstract|classfile.AccInterface) {
		return nil, t.Throw(machine.InstantiationException, c.String())
	}
	if c == t.VM().Mirror(c).Class() {
		return nil, t.Throw("java/lang/IllegalAccessException", c.String())
	}
	if err := t.Initialize(c); err != nil {
		return nil, err
	}
	return t.NewObject(c)
}

// call appends the boxed arguments to args, converted to the parameter types, and calls m.
func (v invoker) call(t *machine.Thread, m *heap.Method, executable *heap.Object, args []heap.Value, boxed *heap.Object) (heap.Value, error) {
	params := v.parameterTypes.Ref(executable).Refs()
	var given []*heap.Object
	if boxed != nil {
		given = boxed.Refs()
	}
	if len(given) != len(params) {
		return machine.Void(t.Throw(machine.IllegalArgumentException, "wrong number of arguments"))
	}
	for i, o := range given {
		arg, err := convert(t, o, heap.ClassOfMirror(params[i]))
		if err != nil {
			return heap.Value{}, err
		}
		args = append(args, arg)
	}
	result, err := t.Call(m, args...)
	if err != nil {
		return heap.Value{}, fromTarget(t, err)
	}
	return result, nil
}

// convert unboxes and widens an object to a type, as reflection does.
func convert(t *machine.Thread, o *heap.Object, to *heap.Class) (heap.Value, error) {
	switch {
	case to.Kind == heap.KindRef && (o == nil || o.InstanceOf(to)):
		return heap.Ref(o), nil
	case o == nil:
		return machine.Void(t.Throw(machine.IllegalArgumentException, ""))
	case to.Kind != heap.KindRef:
		unboxed, kind := t.VM().Unbox(o)
		if widened, ok := machine.Widen(unboxed, kind, to.Kind); ok {
			return widened, nil
		}
	}
	return machine.Void(t.Throw(machine.IllegalArgumentException, "argument type mismatch"))
}

// fromTarget wraps what a reflectively called method has thrown.
func fromTarget(t *machine.Thread, err error) error {
	if thrown, ok := errors.AsType[*machine.Exception](t.AsException(err)); ok {
		return t.ThrowWith("java/lang/reflect/InvocationTargetException", "(Ljava/lang/Throwable;)V", heap.Ref(thrown.Object))
	}
	return err
}
