package lang

import (
	"time"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

func registerObject(r *machine.Registry) {
	r.Class("java/lang/Object", func(b *machine.Bindings) {
		vm, cloneable := b.VM, b.VM.JDKClass("java/lang/Cloneable")
		b.Leaf("getClass", func(_ *machine.Thread, a machine.Args) heap.Value { return heap.Ref(vm.Mirror(a.Ref(0).Class())) })
		b.Leaf("hashCode", identityHash)
		b.Native("clone", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			if o := a.Ref(0); !o.InstanceOf(cloneable) {
				return machine.Void(t.Throw("java/lang/CloneNotSupportedException", o.Class().String()))
			}
			return machine.Result(t.Clone(a.Ref(0)))
		})
		b.Native("notify", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			return machine.Void(t.Notify(a.Ref(0), false))
		})
		b.Native("notifyAll", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			return machine.Void(t.Notify(a.Ref(0), true))
		})
		b.Native("wait wait0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			if a.Long(1) < 0 {
				return machine.Void(t.Throw(machine.IllegalArgumentException, "timeout value is negative"))
			}
			return machine.Void(t.Wait(a.Ref(0), machine.Duration(a.Long(1), time.Millisecond)))
		})
	})
	r.Class("java/lang/String", func(b *machine.Bindings) {
		b.Leaf("intern", func(_ *machine.Thread, a machine.Args) heap.Value { return heap.Ref(b.VM.Intern(a.Ref(0))) })
	})
	r.Class("java/lang/StringUTF16", func(b *machine.Bindings) { b.Constant("isBigEndian", heap.Bool(false)) })
	r.Class("java/util/concurrent/atomic/AtomicLong", func(b *machine.Bindings) { b.Constant("VMSupportsCS8", heap.Bool(true)) })

	// A slot holds a float or double as its bits already.
	same := func(_ *machine.Thread, a machine.Args) heap.Value { return a[0] }
	r.Class("java/lang/Float", func(b *machine.Bindings) { b.Leaf("floatToRawIntBits intBitsToFloat", same) })
	r.Class("java/lang/Double", func(b *machine.Bindings) { b.Leaf("doubleToRawLongBits longBitsToDouble", same) })

	r.Class("java/io/ObjectStreamClass", func(b *machine.Bindings) {
		b.Nothing("initNative")
		b.Native("hasStaticInitializer", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			return heap.Bool(a.Class(0).Def.DeclaredMethod("<clinit>", "()V") != nil), t.Initialize(a.Class(0))
		})
	})
}

func identityHash(_ *machine.Thread, a machine.Args) heap.Value {
	if a.Ref(0) == nil {
		return heap.Int(0)
	}
	return heap.Int(a.Ref(0).IdentityHash())
}
