package lang

import (
	"fmt"
	"runtime"
	"time"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

func registerSystem(r *machine.Registry) {
	r.Class("java/lang/System", func(b *machine.Bindings) {
		vm := b.VM
		b.Nothing("registerNatives")
		for method, field := range map[string]string{"setIn0": "in", "setOut0": "out", "setErr0": "err"} {
			b.Native(method, func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
				vm.SetStatic(b.Field(field), a[0])
				return heap.Value{}, nil
			})
		}
		b.Leaf("currentTimeMillis", func(*machine.Thread, machine.Args) heap.Value { return heap.Long(time.Now().UnixMilli()) })
		b.Leaf("nanoTime", func(*machine.Thread, machine.Args) heap.Value {
			return heap.Long(vm.Started.UnixNano()>>16 + int64(time.Since(vm.Started))) // any origin will do, but programs take 0 for "never"
		})
		b.Leaf("identityHashCode", identityHash)
		b.Native("arraycopy", func(t *machine.Thread, a machine.Args) (heap.Value, error) { return machine.Void(arrayCopy(t, a)) })
		b.Native("mapLibraryName", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			if a.Ref(0) == nil {
				return machine.Void(t.ThrowNull())
			}
			return heap.Ref(vm.NewString("lib" + vm.Symbol(a.Ref(0)) + ".so")), nil
		})
	})
	r.Class("java/lang/Runtime", func(b *machine.Bindings) {
		vm := b.VM
		b.Constant("availableProcessors", heap.Int(runtime.GOMAXPROCS(0)))
		b.Constant("maxMemory", heap.Long(vm.Options.MaxHeap))
		b.Leaf("totalMemory", func(*machine.Thread, machine.Args) heap.Value { return heap.Long(vm.HeapCommitted()) })
		b.Leaf("freeMemory", func(*machine.Thread, machine.Args) heap.Value {
			return heap.Long(max(vm.HeapCommitted()-vm.HeapUsed(), 0))
		})
		b.Native("gc", func(t *machine.Thread, _ machine.Args) (heap.Value, error) {
			t.Collect()
			return heap.Value{}, nil
		})
	})
	r.Class("java/lang/Shutdown", func(b *machine.Bindings) {
		b.Nothing("beforeHalt")
		b.Native("halt0", func(_ *machine.Thread, a machine.Args) (heap.Value, error) { return machine.Void(b.VM.Exit(a.Int(0))) })
	})
}

func arrayCopy(t *machine.Thread, a machine.Args) error {
	from, fromIndex, to, toIndex, n := a.Ref(0), a.Int(1), a.Ref(2), a.Int(3), a.Int(4)
	if from == nil || to == nil {
		return t.ThrowNull()
	}
	if problem := kindsDiffer(from.Class(), to.Class()); problem != "" {
		return t.Throw(machine.ArrayStoreException, "arraycopy: "+problem)
	}
	if problem := outOfBounds(from, fromIndex, to, toIndex, n); problem != "" {
		return t.Throw(machine.ArrayIndexOutOfBoundsException, "arraycopy: "+problem)
	}
	if from.Class().IsSubtypeOf(to.Class()) {
		heap.CopyElements(to, toIndex, from, fromIndex, n)
		return nil
	}
	source, target := from.Class().Component, to.Class().Component
	for i := range n {
		element := from.Element(fromIndex + i).Load(heap.KindRef)
		if element.Ref != nil && !element.Ref.InstanceOf(target) {
			format := "arraycopy: type mismatch: can not copy %s[] into %s[]"
			if target.IsSubtypeOf(source) {
				format = "arraycopy: element type mismatch: can not cast one of the elements of %s[] to the type of the destination array, %s"
			}
			return t.Throw(machine.ArrayStoreException, fmt.Sprintf(format, source, target))
		}
		to.Element(toIndex+i).Store(heap.KindRef, element)
	}
	return nil
}

func elementName(array *heap.Class) string {
	if array.Component.Kind == heap.KindRef {
		return "object array"
	}
	return array.Component.String()
}

func kindsDiffer(source, target *heap.Class) string {
	switch {
	case source.Component == nil:
		return fmt.Sprintf("source type %s is not an array", source)
	case target.Component == nil:
		return fmt.Sprintf("destination type %s is not an array", target)
	case source.Component.Kind != target.Component.Kind:
		return fmt.Sprintf("type mismatch: can not copy %s[] into %s[]", elementName(source), elementName(target))
	}
	return ""
}

func outOfBounds(from *heap.Object, fromIndex int, to *heap.Object, toIndex, n int) string {
	describe := func(what string, index int, array *heap.Object) string {
		return fmt.Sprintf("%s index %d out of bounds for %s[%d]", what, index, elementName(array.Class()), array.Len())
	}
	switch {
	case fromIndex < 0:
		return describe("source", fromIndex, from)
	case toIndex < 0:
		return describe("destination", toIndex, to)
	case n < 0:
		return fmt.Sprintf("length %d is negative", n)
	case fromIndex+n > from.Len():
		return describe("last source", fromIndex+n, from)
	case toIndex+n > to.Len():
		return describe("last destination", toIndex+n, to)
	}
	return ""
}
