package front

import (
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

func defineObjects() {
	define("java/lang/ref/Reference", "get", always(referent))
	define("java/lang/ref/Reference", "refersTo0", always(refersTo))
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

// refersTo answers for an object that is the referent, or lies elsewhere. ThreadLocal asks at each look-up.
func refersTo(b *builder, m *heap.Method, args []*ssa.Value) *ssa.Value {
	a, reference, object := attempt{builder: b}, args[0], args[1]
	link := b.loadAnew(heap.KindRef, reference, int32(m.Class.PeerOffset()))
	a.require(b.isNonNull(link))
	a.require(b.isNonNull(object))
	address := b.add(ssa.Address, ssa.Long, object)
	elsewhere := b.fork(condition{ssa.Eq, b.loadFixed(heap.KindLong, link, machine.WeakLinkAddress), address}, 0.9)
	a.require(condition{ssa.Eq, b.loadAnew(heap.KindLong, b.loadFixed(heap.KindRef, link, machine.WeakLinkPointer), 0), address})
	b.offer(&a.results, b.int(1))
	b.path = elsewhere
	return a.finish(b.int(0), m, args)
}

// referent needs Go for a weak reference only once between two collections, and during them.
func referent(b *builder, m *heap.Method, args []*ssa.Value) *ssa.Value {
	a, reference := attempt{builder: b}, args[0]
	strong := b.loadAnew(heap.KindRef, reference, int32(m.Class.Field("referent").Offset))
	weak := b.fork(b.isNonNull(strong), 0.3)
	b.offer(&a.results, strong)
	b.path = weak
	link := b.loadAnew(heap.KindRef, reference, int32(m.Class.PeerOffset()))
	a.require(b.isNonNull(link))
	epoch := b.emit(ssa.Epoch, ssa.Int)
	a.require(condition{ssa.Ne, epoch, b.int(0)})
	a.require(condition{ssa.Eq, epoch, b.loadAnew(heap.KindInt, link, machine.WeakLinkAliveIn)})
	return a.finish(b.loadAnew(heap.KindRef, link, machine.WeakLinkAddress), m, args)
}
