package lang

import (
	"encoding/binary"
	"time"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// threadIDs is the counter from which the library draws thread ids, through Unsafe.
type threadIDs struct{ next [8]byte }

func registerThread(r *machine.Registry) {
	r.Class("java/lang/Thread", func(b *machine.Bindings) {
		vm := b.VM
		// Goroutines have no priority and no name. Only Windows has an interrupt event.
		b.Nothing("registerNatives setPriority0 setNativeName clearInterruptEvent ensureMaterializedForStackWalk")
		b.Leaf("currentThread currentCarrierThread", func(t *machine.Thread, _ machine.Args) heap.Value { return heap.Ref(t.Object) })
		b.Native("start0", func(t *machine.Thread, a machine.Args) (heap.Value, error) { return machine.Void(t.Start(a.Ref(0))) })
		b.Native("yield yield0", func(t *machine.Thread, _ machine.Args) (heap.Value, error) { return machine.Void(t.Yield()) })
		b.Native("sleep", sleep(time.Millisecond))
		b.Native("sleep0 sleepNanos0", sleep(time.Nanosecond))
		b.Native("interrupt0", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
			if target := machine.ThreadOfObject(a.Ref(0)); target != nil {
				target.Unpark()
			}
			return heap.Value{}, nil
		})
		b.Native("stop0", stop)
		b.Native("suspend0", setSuspended(true))
		b.Native("resume0", setSuspended(false))
		b.Native("holdsLock", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			if a.Ref(0) == nil {
				return machine.Void(t.ThrowNull())
			}
			return heap.Bool(t.HoldsLock(a.Ref(0))), nil
		})
		b.Native("getThreads getAllThreads", func(*machine.Thread, machine.Args) (heap.Value, error) {
			return heap.Ref(arrayOf(b.Class, vm.PlatformThreads())), nil
		})
		b.Native("getStackTrace0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			return machine.Result(stackTraceOf(t, a.Ref(0)))
		})
		b.Native("dumpThreads", func(t *machine.Thread, a machine.Args) (_ heap.Value, err error) {
			traces := make([]*heap.Object, a.Ref(0).Len())
			for i := 0; i < len(traces) && err == nil; i++ {
				traces[i], err = stackTraceOf(t, a.Ref(0).Refs()[i])
			}
			return heap.Ref(arrayOf(vm.JDKClass(elementClass).ArrayOf(), traces)), err
		})
		b.Native("getNextThreadIdOffset", func(*machine.Thread, machine.Args) (heap.Value, error) {
			ids := machine.Shared[threadIDs](vm)
			binary.NativeEndian.PutUint64(ids.next[:], vm.Release.FirstThreadID())
			return heap.Long(heap.AddressOf(ids.next[:])), nil
		})
		bindScopedValues(b)
	})
	// Without continuations the library gives each virtual thread a thread of its
	// own. The machine schedules those itself, and they are cheap and never pinned.
	r.Class("jdk/internal/vm/ContinuationSupport", func(b *machine.Bindings) { b.Constant("isSupported0", heap.Bool(false)) })
	r.Class("jdk/internal/vm/Continuation", func(b *machine.Bindings) { b.Nothing("registerNatives pin unpin") })
	// StackWalker initializes this class all the same. With no instances, its helper thread has no work.
	r.Class("java/lang/VirtualThread", func(b *machine.Bindings) {
		b.Nothing("registerNatives")
		b.Replace("unblockVirtualThreads", func(*machine.Thread, machine.Args) (heap.Value, error) { return heap.Value{}, nil })
	})
}

func sleep(unit time.Duration) machine.Native {
	return func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		if a.Long(0) < 0 {
			return machine.Void(t.Throw(machine.IllegalArgumentException, "timeout value is negative"))
		}
		return machine.Void(t.Sleep(machine.Duration(a.Long(0), unit)))
	}
}

// stackTraceOf is null for a thread that is not alive.
func stackTraceOf(t *machine.Thread, thread *heap.Object) (*heap.Object, error) {
	target := machine.ThreadOfObject(thread)
	if target == nil {
		return nil, nil
	}
	var frames []machine.Frame
	t.Inspect(target, func() { frames = target.Backtrace(machine.MaxTraceDepth) })
	return NewStackTrace(t, frames)
}

func bindScopedValues(b *machine.Bindings) {
	b.Leaf("scopedValueCache", func(t *machine.Thread, _ machine.Args) heap.Value { return heap.Ref(t.ScopedValueCache) })
	b.Leaf("setScopedValueCache", func(t *machine.Thread, a machine.Args) heap.Value {
		t.ScopedValueCache = a.Ref(0)
		return heap.Value{}
	})
	// After a stack overflow, the bindings are found again as the argument of the innermost runWith.
	b.Native("findScopedValueBindings", func(t *machine.Thread, _ machine.Args) (heap.Value, error) {
		for frame, slots := range t.FramesWithSlots() {
			m := frame.Method().Def
			if class := m.Class().Name(); m.Name() == "runWith" && (class == "java/lang/Thread" || class == "java/lang/ScopedValue$Carrier") {
				return slots[1], nil
			}
		}
		return heap.Value{}, nil
	})
}

func stop(t *machine.Thread, a machine.Args) (heap.Value, error) {
	if target := machine.ThreadOfObject(a.Ref(0)); target != nil {
		return machine.Void(t.ThrowIn(target, a.Ref(1)))
	}
	t.VM().JDKClass("java/lang/Thread").Field("stillborn").Set(a.Ref(0), heap.Bool(true))
	return heap.Value{}, nil
}

func setSuspended(suspended bool) machine.Native {
	return func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		if target := machine.ThreadOfObject(a.Ref(0)); target != nil {
			return machine.Void(t.SetSuspended(target, suspended))
		}
		return heap.Value{}, nil
	}
}
