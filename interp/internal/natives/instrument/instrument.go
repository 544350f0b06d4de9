// Package instrument runs Java agents: it starts them from their jars, and has the
// natives of sun.instrument.InstrumentationImpl, which is their Instrumentation.
package instrument

import (
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/loader"
)

const implClass = "sun/instrument/InstrumentationImpl"

// A pass is one of the two rounds in which agents are offered a class.
type pass int

const (
	lasting  pass = iota // of the transformers that cannot retransform
	undoable             // of those that can
	passes
)

// An agent is one Instrumentation object. Its Java side knows it by its index among the VM's.
type agent struct {
	Jar
	object     atomic.Pointer[heap.Object]
	transforms [passes]atomic.Bool
	prefixes   [passes][]string // guarded by agents
}

// agents are those of one VM, in the order in which they started.
type agents struct {
	sync.Mutex
	list atomic.Pointer[[]*agent] // replaced, never changed
}

func agentsOf(vm *machine.VM) []*agent {
	if list := machine.Shared[agents](vm).list.Load(); list != nil {
		return *list
	}
	return nil
}

func enlist(vm *machine.VM, a *agent) (index int) {
	all := machine.Shared[agents](vm)
	all.Lock()
	defer all.Unlock()
	before := agentsOf(vm)
	all.list.Store(new(append(slices.Clip(before), a)))
	return len(before)
}

// Register adds the package's natives and hooks.
func Register(r *machine.Registry) {
	r.Transform, r.Retransform = lasting.offerNewClass, undoable.offerNewClass
	r.OnDefined(forgetOutcomes)
	r.Class(implClass, bindInstrumentation)
}

func bindInstrumentation(b *machine.Bindings) {
	vm := b.VM
	agentOf := func(a machine.Args) *agent { return agentsOf(vm)[a.Long(1)] }
	for method, p := range map[string]pass{"setHasTransformers": lasting, "setHasRetransformableTransformers": undoable} {
		b.Leaf(method, func(_ *machine.Thread, a machine.Args) heap.Value {
			agentOf(a).transforms[p].Store(a.Bool(2))
			return heap.Value{}
		})
	}
	b.Leaf("jarFile", func(_ *machine.Thread, a machine.Args) heap.Value { return heap.Ref(vm.NewString(agentOf(a).Path)) })
	b.Leaf("isRetransformClassesSupported0", func(_ *machine.Thread, a machine.Args) heap.Value { return heap.Bool(agentOf(a).canRetransform) })
	b.Leaf("isModifiableClass0", func(_ *machine.Thread, a machine.Args) heap.Value { return heap.Bool(isModifiable(a.Class(2))) })
	b.Leaf("getObjectSize0", func(_ *machine.Thread, a machine.Args) heap.Value {
		const alignment = 8
		return heap.Long(int64(a.Ref(2).Size()+alignment-1) &^ (alignment - 1))
	})
	b.Native("retransformClasses0", retransformClasses)
	b.Native("redefineClasses0", redefineClasses)
	b.Native("getAllLoadedClasses0", func(*machine.Thread, machine.Args) (heap.Value, error) {
		return heap.Ref(withArrays(vm, vm.System.Classes())), nil
	})
	b.Native("getInitiatedClasses0", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		return heap.Ref(withArrays(vm, vm.LoaderOf(a.Ref(2)).Initiated())), nil
	})
	b.Native("appendToClassLoaderSearch0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		if toBootstrap := a.Bool(3); !toBootstrap {
			return machine.Void(appendToSystemLoader(t, vm.GoString(a.Ref(2))))
		} else if err := vm.System.BootPath().AppendFile(vm.GoString(a.Ref(2))); err != nil {
			return machine.Void(t.Throw(machine.IllegalArgumentException, err.Error()))
		}
		return heap.Value{}, nil
	})
	b.Native("setNativeMethodPrefixes", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		p := lasting
		if a.Bool(3) {
			p = undoable
		}
		agentOf(a).setPrefixes(vm, p, a.Ref(2).Refs())
		return heap.Value{}, nil
	})
	b.Native("loadAgent0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		return machine.Void(startLauncherAgent(t, vm.GoString(a.Ref(0))))
	})
}

// withArrays lists classes, the array classes that have been made of them, and those of the primitive types.
func withArrays(vm *machine.VM, classes iter.Seq[*loader.Class]) *heap.Object {
	var all []*loader.Class
	add := func(c *heap.Class) {
		for ; c != nil; c = c.ArrayIfMade() {
			all = append(all, c.Def)
		}
	}
	for _, kind := range []heap.Kind("ZBCSIJFD") {
		add(vm.ArrayOf(kind))
	}
	for def := range classes {
		add(vm.Heap.ClassOf(def))
	}
	return vm.Mirrors(all)
}

func (a *agent) setPrefixes(vm *machine.VM, changed pass, prefixes []*heap.Object) {
	all := machine.Shared[agents](vm)
	all.Lock()
	defer all.Unlock()
	a.prefixes[changed] = nil
	for _, prefix := range prefixes {
		a.prefixes[changed] = append(a.prefixes[changed], vm.Symbol(prefix))
	}
	var inOrder []string
	for p := range passes {
		for _, each := range agentsOf(vm) {
			inOrder = append(inOrder, each.prefixes[p]...)
		}
	}
	vm.SetNativePrefixes(inOrder)
}
