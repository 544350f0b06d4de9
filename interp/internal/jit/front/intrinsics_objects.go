package front

import (
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

func defineObjects() {
	define("java/lang/Object", "getClass", always(getClass))
	define("java/lang/Class", "isInstance", always(func(b *builder, _ *heap.Method, args []*ssa.Value) *ssa.Value {
		return b.test(condition{ssa.InstanceOf, args[1], b.classOfMirror(args[0])})
	}))
	define("java/lang/Class", "isAssignableFrom", func(b *builder, _ *heap.Method, args []*ssa.Value) (*ssa.Value, bool) {
		to, from := heap.ClassOfMirror(args[0].Object()), heap.ClassOfMirror(args[1].Object())
		return b.boolean(to != nil && from != nil && from.IsSubtypeOf(to)), to != nil && from != nil
	})
	define("java/lang/Class", "isArray", always(func(b *builder, _ *heap.Method, args []*ssa.Value) *ssa.Value {
		if c := heap.ClassOfMirror(args[0].Object()); c != nil {
			return b.boolean(c.Component != nil)
		}
		return b.test(b.isNonNull(b.loadFixed(heap.KindRef, b.classOfMirror(args[0]), heap.ClassComponent)))
	}))
	define("java/lang/Class", "isPrimitive", always(func(b *builder, _ *heap.Method, args []*ssa.Value) *ssa.Value {
		if c := heap.ClassOfMirror(args[0].Object()); c != nil {
			return b.boolean(c.Kind != heap.KindRef)
		}
		return b.test(condition{ssa.Ne, b.loadFixed(heap.KindByte, b.classOfMirror(args[0]), heap.ClassKind), b.int(int64(heap.KindRef))})
	}))
	define("java/lang/Thread", "currentThread currentCarrierThread", always(func(b *builder, m *heap.Method, _ []*ssa.Value) *ssa.Value {
		thread := b.emit(ssa.Thread, ssa.Ref)
		thread.Class, thread.NonNull = m.Class, true
		return thread
	}))
	define("java/lang/ref/Reference", "reachabilityFence", always(func(b *builder, _ *heap.Method, args []*ssa.Value) *ssa.Value {
		b.emit(ssa.KeepAlive, ssa.Void, args[0])
		return nil
	}))
	define("java/util/Objects", "requireNonNull", always(func(b *builder, _ *heap.Method, args []*ssa.Value) *ssa.Value {
		b.expect(b.isNonNull(args[0]))
		return args[0]
	}))
	define("java/util/Objects jdk/internal/util/Preconditions", "checkIndex", always(func(b *builder, _ *heap.Method, args []*ssa.Value) *ssa.Value {
		b.expect(condition{ssa.Ge, args[1], b.f.Const(args[1].Type, 0)})
		b.expect(condition{ssa.Below, args[0], args[1]})
		return args[0]
	}))
	define("java/lang/invoke/MethodHandleImpl", "isCompileConstant", always(func(b *builder, _ *heap.Method, args []*ssa.Value) *ssa.Value {
		return b.boolean(args[0].IsConst())
	}))
	define("java/lang/invoke/MethodHandleImpl", "profileBoolean", always(func(_ *builder, _ *heap.Method, args []*ssa.Value) *ssa.Value {
		return args[0]
	}))
}

func (b *builder) mirrorClass() *heap.Class { return b.VM.Mirror(b.VM.ObjectClass()).Class() }

// classOfMirror is the *heap.Class that a java.lang.Class stands for.
func (b *builder) classOfMirror(mirror *ssa.Value) *ssa.Value {
	if o := mirror.Object(); o != nil {
		return b.class(heap.ClassOfMirror(o))
	}
	return b.loadFixed(heap.KindRef, mirror, int32(b.mirrorClass().PeerOffset()))
}

func getClass(b *builder, m *heap.Method, args []*ssa.Value) *ssa.Value {
	if k := b.facts.Of(args[0]); k.Exact {
		b.keep(k.Class)
		return b.f.Object(b.VM.Mirror(k.Class))
	}
	a := attempt{builder: b}
	mirror := b.access(ssa.Load, ssa.Ref, heap.KindRef, b.classOf(args[0]), nil, int64(heap.ClassMirror))
	mirror.Raw = true // it is made at its first use
	a.require(b.isNonNull(b.fold(mirror)))
	result := a.finish(mirror, m, args)
	if result != nil && result.Op == ssa.Phi {
		result.Class, result.Exact, result.NonNull = b.mirrorClass(), true, true
	}
	return result
}
