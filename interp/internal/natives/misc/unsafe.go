//go:build linux

package misc

import (
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/lang"
	"github.com/gojvm/gojvm/loader"
)

// placeOf is what the arguments after the receiver name: an object and an offset, or null and an address.
func placeOf(a machine.Args, i int) heap.Place { return heap.PlaceAt(a.Ref(i), a.Long(i+1)) }

// access binds a method that may fault if its base is null, and then needs a frame to throw from.
func access(b *machine.Bindings, methods string, f func(machine.Args) heap.Value) {
	b.Native(methods, func(_ *machine.Thread, a machine.Args) (heap.Value, error) { return f(a), nil })
	b.Intrinsic(methods, func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		if a.Ref(1) == nil {
			return heap.Value{}, false
		}
		return f(a), true
	})
}

func bindUnsafe(b *machine.Bindings) {
	b.Nothing("registerNatives")
	for name, kind := range lang.PrimitiveNames() {
		bindAccesses(b, name, kind)
	}
	bindAccesses(b, "Reference", heap.KindRef)
	var fence atomic.Int32 // Go has no fence, but an atomic write and read are one
	b.Leaf("fullFence loadFence storeFence", func(*machine.Thread, machine.Args) heap.Value {
		fence.Add(1)
		fence.Load()
		return heap.Value{}
	})
	bindOffsets(b)
	bindMemory(b)

	b.Native("allocateInstance", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		if a.Ref(1) == nil {
			return machine.Void(t.ThrowNull())
		}
		return machine.Result(lang.Instantiate(t, a.Class(1)))
	})
	b.Native("defineClass0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		data, err := lang.ClassBytes(t, a.Ref(2), a.Int(3), a.Int(4))
		if err != nil {
			return heap.Value{}, err
		}
		return lang.Define(t, a.Ref(5), a.Ref(1), data, loader.DefineOptions{Domain: a.Ref(6)})
	})
	b.Native("ensureClassInitialized0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		return machine.Void(t.Initialize(a.Class(1)))
	})
	b.Leaf("shouldBeInitialized0", func(_ *machine.Thread, a machine.Args) heap.Value { return heap.Bool(!a.Class(1).Initialized.Load()) })
	b.Native("throwException", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		if a.Ref(1) == nil {
			return machine.Void(t.ThrowNull())
		}
		return machine.Void(t.Raise(a.Ref(1)))
	})
	b.Native("park", park)
	b.Leaf("unpark", func(_ *machine.Thread, a machine.Args) heap.Value {
		if thread := a.Ref(1); thread != nil {
			if target := machine.ThreadOfObject(thread); target != nil {
				target.Unpark()
			}
		}
		return heap.Value{}
	})
	b.Native("getLoadAverage0", loadAverage)
}

func bindAccesses(b *machine.Bindings, name string, kind heap.Kind) {
	descriptor := string(kind)
	if kind == heap.KindRef {
		descriptor = "Ljava/lang/Object;"
	}
	// The overloads that take only an address are written in Java.
	access(b, "get"+name+"(Ljava/lang/Object;J)"+descriptor, func(a machine.Args) heap.Value { return placeOf(a, 1).Load(kind) })
	access(b, "put"+name+"(Ljava/lang/Object;J"+descriptor+")V", func(a machine.Args) heap.Value {
		placeOf(a, 1).Store(kind, a[3])
		return heap.Value{}
	})
	access(b, "get"+name+"Volatile", func(a machine.Args) heap.Value { return placeOf(a, 1).LoadVolatile(kind) })
	access(b, "put"+name+"Volatile put"+name+"Release put"+name+"Opaque", func(a machine.Args) heap.Value {
		placeOf(a, 1).StoreVolatile(kind, a[3])
		return heap.Value{}
	})
	if kind != heap.KindInt && kind != heap.KindLong && kind != heap.KindRef {
		return
	}
	access(b, "compareAndSet"+name+" weakCompareAndSet"+name, func(a machine.Args) heap.Value {
		return heap.Bool(placeOf(a, 1).CompareAndSwap(kind, a[3], a[4]))
	})
	access(b, "compareAndExchange"+name, func(a machine.Args) heap.Value {
		for at, expected := placeOf(a, 1), a[3]; ; {
			found := at.LoadVolatile(kind)
			if kind == heap.KindRef && found.Ref != expected.Ref || kind != heap.KindRef && found.Bits != expected.Bits ||
				at.CompareAndSwap(kind, expected, a[4]) {
				return found
			}
		}
	})
}

func bindOffsets(b *machine.Bindings) {
	field := func(method string, static bool, answer func(*heap.Field) heap.Value) {
		b.Native(method, func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			if f := lang.ReflectedField(a.Ref(1)); f.Def.IsStatic() == static {
				return answer(f), nil
			}
			return machine.Void(t.Throw(machine.IllegalArgumentException, ""))
		})
	}
	offset := func(f *heap.Field) heap.Value { return heap.Long(f.Offset) }
	field("objectFieldOffset0", false, offset)
	field("staticFieldOffset0", true, offset)
	field("staticFieldBase0", true, func(f *heap.Field) heap.Value { return heap.Ref(b.VM.Mirror(f.Class)) })
	b.Native("objectFieldOffset1", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		name := b.VM.Symbol(a.Ref(2))
		if f := a.Class(1).Field(name); f != nil && f.Class == a.Class(1) {
			return offset(f), nil
		}
		return machine.Void(t.Throw(machine.InternalError, name))
	})
	array := func(method string, answer func(component *heap.Class) uintptr) {
		b.Native(method, func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			if component := a.Class(1).Component; component != nil {
				return heap.Long(answer(component)), nil
			}
			return machine.Void(t.Throw(machine.IllegalArgumentException, "not an array class"))
		})
	}
	array("arrayBaseOffset0", func(*heap.Class) uintptr { return heap.ArrayBase })
	array("arrayIndexScale0", func(component *heap.Class) uintptr { return component.Kind.Size() })
}

func park(t *machine.Thread, a machine.Args) (heap.Value, error) {
	var deadline time.Time
	switch absolute, n := a.Bool(1), a.Long(2); {
	case absolute:
		deadline = time.Now().Add(machine.Duration(max(n, 0)-time.Now().UnixMilli(), time.Millisecond))
	case n != 0:
		deadline = time.Now().Add(machine.Duration(n, time.Nanosecond))
	}
	return machine.Void(t.Park(deadline))
}

func loadAverage(_ *machine.Thread, a machine.Args) (heap.Value, error) {
	text, _ := os.ReadFile("/proc/loadavg")
	var loads [3]float64
	if _, err := fmt.Sscan(string(text), &loads[0], &loads[1], &loads[2]); err != nil {
		return heap.Int(-1), nil //nolint:nilerr // -1 is how the library learns that there are none
	}
	return heap.Int(copy(heap.Elements[float64](a.Ref(1)), loads[:a.Int(2)])), nil
}
