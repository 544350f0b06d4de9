package front

import (
	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

func defineClasses() {
	const class, reflection = "java/lang/Class", "jdk/internal/reflect/Reflection"
	define("java/lang/Object", "getClass", always(getClass))
	define(class, "isInstance", always(func(b *builder, _ *heap.Method, args []*ssa.Value) *ssa.Value {
		return b.test(condition{ssa.InstanceOf, args[1], b.classOfMirror(args[0])})
	}))
	define(class, "isAssignableFrom", query(isAssignableFrom))
	define(class, "isArray", query(func(a *attempt, args []*ssa.Value) *ssa.Value {
		return a.test(a.isNonNull(a.loadFixed(heap.KindRef, a.classOfMirror(args[0]), heap.ClassComponent)))
	}))
	define(class, "isPrimitive", query(func(a *attempt, args []*ssa.Value) *ssa.Value {
		return a.test(condition{ssa.Ne, a.loadFixed(heap.KindByte, a.classOfMirror(args[0]), heap.ClassKind), a.int(int64(heap.KindRef))})
	}))
	define(class, "isInterface", query(func(a *attempt, args []*ssa.Value) *ssa.Value {
		return a.loadFixed(heap.KindBoolean, a.classOfMirror(args[0]), heap.ClassIsInterface)
	}))
	define(class, "getModifiers", query(func(a *attempt, args []*ssa.Value) *ssa.Value {
		modifiers := a.loadAnew(heap.KindInt, a.classOfMirror(args[0]), heap.ClassModifiers)
		a.require(condition{ssa.Ne, modifiers, a.int(0)})
		return a.narrow(heap.KindChar, modifiers)
	}))
	define(class, "getSuperclass", query(func(a *attempt, args []*ssa.Value) *ssa.Value {
		c := a.classOfMirror(args[0])
		super := a.loadFixed(heap.KindRef, c, heap.ClassSuper)
		a.require(a.isNonNull(super))
		a.require(condition{ssa.Eq, a.loadFixed(heap.KindBoolean, c, heap.ClassIsInterface), a.int(0)})
		return a.mirrorOf(super)
	}))
	define(class, "isHidden", query(nil))
	define(reflection, "getClassAccessFlags", query(nil))
	define(reflection, "getCallerClass", callerClass)
}

// query is a method whose arguments are classes. Of constants Go answers it now, and else build does, unless that is nil.
func query(build func(*attempt, []*ssa.Value) *ssa.Value) intrinsic {
	return func(b *builder, m *heap.Method, args []*ssa.Value) (*ssa.Value, bool) {
		var mirrors machine.Args
		for _, arg := range args {
			if o := arg.Object(); o != nil {
				mirrors = append(mirrors, heap.Ref(o))
			}
		}
		if answer := b.VM.IntrinsicFor(m); answer != nil && len(mirrors) == len(args) {
			if v, ok := answer(nil, mirrors); ok {
				return b.constant(heap.Kind(m.Result), v), true
			}
		}
		if build == nil || !m.Def.Flags().Has(classfile.AccNative) {
			return nil, false
		}
		a := &attempt{builder: b}
		return a.finish(build(a, args), m, args), true
	}
}

// isAssignableFrom is heap.Class.IsKnownSubtypeOf and IsKnownUnrelatedTo.
func isAssignableFrom(a *attempt, args []*ssa.Value) *ssa.Value {
	a.require(a.isNonNull(args[1]))
	target, c := a.classOfMirror(args[0]), a.classOfMirror(args[1])
	position := a.loadFixed(heap.KindInt, target, heap.ClassPosition)
	shown := a.access(ssa.Load, ssa.Ref, heap.KindRef, c, position, int64(heap.ClassDisplay))
	shown.Scale, shown.Raw = 3, true
	isShown := condition{ssa.Eq, a.fold(shown), target}
	other := a.fork(isShown, 0.7)
	a.offer(&a.results, a.int(1))
	a.path = other
	a.require(condition{ssa.Lt, position, a.int(heap.DisplayDepth)})
	return a.int(0)
}

// callerClass is known where the method that asks has been inlined.
func callerClass(b *builder, _ *heap.Method, _ []*ssa.Value) (*ssa.Value, bool) {
	if !b.code.Method.IsCallerSensitive() {
		return nil, false
	}
	for s := b.outer; s != nil; s = s.outer {
		if m := s.code.Method; !machine.IsReflective(m) {
			return b.f.Object(b.VM.Mirror(m.Class)), true
		}
	}
	return nil, false
}

func (b *builder) mirrorClass() *heap.Class { return b.VM.Mirror(b.VM.ObjectClass()).Class() }

// classOfMirror is the *heap.Class that a java.lang.Class stands for.
func (b *builder) classOfMirror(mirror *ssa.Value) *ssa.Value {
	if o := mirror.Object(); o != nil && o.Class() == b.mirrorClass() {
		return b.class(heap.ClassOfMirror(o))
	}
	return b.loadFixed(heap.KindRef, mirror, int32(b.mirrorClass().PeerOffset()))
}

// mirrorOf leaves it to Go to make one.
func (a *attempt) mirrorOf(class *ssa.Value) *ssa.Value {
	mirror := a.loadAnew(heap.KindRef, class, heap.ClassMirror)
	a.require(a.isNonNull(mirror))
	return mirror
}

func getClass(b *builder, m *heap.Method, args []*ssa.Value) *ssa.Value {
	if k := b.facts.Of(args[0]); k.Exact {
		b.keep(k.Class)
		return b.f.Object(b.VM.Mirror(k.Class))
	}
	a := attempt{builder: b}
	result := a.finish(a.mirrorOf(b.classOf(args[0])), m, args)
	if result != nil && result.Op == ssa.Phi {
		result.Class, result.Exact, result.NonNull = b.mirrorClass(), true, true
	}
	return result
}
