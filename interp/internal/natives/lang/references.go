package lang

import (
	"cmp"
	"sync/atomic"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

func registerReferences(r *machine.Registry) {
	r.Class("java/lang/ref/Reference", func(b *machine.Bindings) {
		vm := b.VM
		bindReferenceConstructor(b)
		b.Replace("get", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
			return heap.Ref(vm.Referent(a.Ref(0))), nil
		})
		b.Intrinsic("get", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
			return heap.Ref(vm.Referent(a.Ref(0))), true
		})
		bindReferent(b)
		b.Native("waitForReferencePendingList", func(t *machine.Thread, _ machine.Args) (heap.Value, error) {
			return machine.Void(t.AwaitPendingReferences())
		})
		b.Native("getAndClearReferencePendingList", func(t *machine.Thread, _ machine.Args) (heap.Value, error) {
			return machine.Result(t.TakePendingReferences())
		})
		b.Leaf("hasReferencePendingList", func(*machine.Thread, machine.Args) heap.Value { return heap.Bool(vm.HasPendingReferences()) })
	})
	r.Class("java/lang/ref/PhantomReference", bindReferent)
	r.Class("java/lang/ref/Finalizer", func(b *machine.Bindings) {
		b.Constant("isFinalizationEnabled", heap.Bool(true))
		b.Nothing("reportComplete") // to the flight recorder
	})
}

func bindReferenceConstructor(b *machine.Bindings) {
	const constructor = "<init>(Ljava/lang/Object;Ljava/lang/ref/ReferenceQueue;)V"
	vm, referent, queue := b.VM, b.Field("referent"), b.Field("queue")
	soft, final := vm.JDKClass("java/lang/ref/SoftReference"), vm.JDKClass("java/lang/ref/FinalReference")
	phantom := vm.JDKClass("java/lang/ref/PhantomReference")
	register := func(reference *heap.Object, queued bool) {
		if reference.InstanceOf(soft) {
			vm.Soften(reference)
		} else if !reference.InstanceOf(final) {
			vm.Weaken(reference, queued, reference.InstanceOf(phantom))
		}
	}
	var noQueue atomic.Pointer[heap.Object] // what the bytecode has stored for null
	b.Replace(constructor, func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		reference, queued := a.Ref(0), a.Ref(2) != nil
		_, err := t.CallOriginal(a...)
		if register(reference, queued); !queued && err == nil {
			noQueue.Store(queue.Ref(reference))
		}
		return heap.Value{}, err
	})
	b.Intrinsic(constructor, func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		reference, stored := a.Ref(0), cmp.Or(a.Ref(2), noQueue.Load())
		if stored != nil {
			heap.PlaceAt(reference, int64(referent.Offset)).Store(heap.KindRef, a[1])
			heap.PlaceAt(reference, int64(queue.Offset)).Store(heap.KindRef, heap.Ref(stored))
			register(reference, a.Ref(2) != nil)
		}
		return heap.Value{}, stored != nil
	})
}

func bindReferent(b *machine.Bindings) {
	b.Leaf("refersTo0", func(_ *machine.Thread, a machine.Args) heap.Value {
		return heap.Bool(b.VM.RefersTo(a.Ref(0), a.Ref(1)))
	})
	b.Leaf("clear0", func(_ *machine.Thread, a machine.Args) heap.Value {
		b.VM.ClearReference(a.Ref(0))
		return heap.Value{}
	})
}
