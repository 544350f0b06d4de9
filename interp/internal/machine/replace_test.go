//go:build linux

package machine_test

import (
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/interp/internal/callers"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives"
	"github.com/gojvm/gojvm/loader"
)

// bootSites starts a VM on testdata/Sites.java. Its last result finds a method of an initialized class.
func bootSites(t *testing.T) (*machine.VM, *machine.Thread, func(class, name, descriptor string) *heap.Method) {
	jdk := testjdk.Default(t)
	vm, err := machine.New(machine.Options{
		Loading: loader.Options{JDK: jdk.JDK, ClassPath: jdk.CompileDir(t, "testdata/Sites.java")},
		Natives: natives.Registry(), MaxHeap: 1 << 30, StackSize: 1 << 20, Stderr: t.Output(),
	})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, vm.Close()) })
	main, err := vm.Boot()
	require.NoError(t, err)
	t.Cleanup(main.Suspend)
	return vm, main, func(class, name, descriptor string) *heap.Method {
		def, err := vm.System.App().Load(main.Context, class)
		require.NoError(t, err)
		require.NoError(t, main.Initialize(vm.Heap.ClassOf(def)))
		return vm.Heap.ClassOf(def).Method(name, descriptor)
	}
}

func operationsOf(m *heap.Method) (ops []ir.Op) {
	for i := range m.Code().Instrs {
		ops = append(ops, m.Code().Instrs[i].Op())
	}
	return ops
}

func TestDecoratorsReachEveryCallSite(t *testing.T) {
	vm, main, method := bootSites(t)
	all := method("Sites", "all", "()I")
	run := func(thread *machine.Thread) {
		sum, err := thread.Call(all)
		assert.NoError(t, err)
		assert.EqualValues(t, 12, sum.Int())
	}

	calls := map[*heap.Method]int{
		method("Sites", "overridable", "()I"): 1, method("Sites", "get", "()I"): 3, method("Sites", "set", "(I)V"): 1,
		method("Sites", "empty", "()V"): 1, method("Sites$Base", "<init>", "()V"): 1,
		method("java/lang/Math", "sqrt", "(D)D"): 1, method("java/lang/Math", "pow", "(DD)D"): 1,
	}
	var seen atomic.Int64
	on, off := map[*heap.Method]machine.Decorator{}, map[*heap.Method]machine.Decorator{}
	for m := range calls {
		off[m] = nil
		on[m] = func(_ *machine.Thread, plain *heap.Code) (*heap.Code, error) {
			return machine.NewStub(m, func(t *machine.Thread, a machine.Args) (heap.Value, error) {
				seen.Add(1)
				return t.Run(plain, a...)
			}), nil
		}
	}

	vm.Decorate(on) // before the sites are resolved
	run(main)
	assert.EqualValues(t, 9, seen.Swap(0))
	vm.Decorate(off)
	run(main)
	assert.Zero(t, seen.Load())
	restored := operationsOf(all)
	assert.Subset(t, restored, []ir.Op{ir.Sqrt, ir.Nop, ir.CallIntrinsic})
	assert.NotContains(t, restored, ir.CallDiverted)

	for m, want := range calls {
		vm.Decorate(map[*heap.Method]machine.Decorator{m: on[m]})
		run(main)
		assert.EqualValues(t, want, seen.Swap(0), m.String())
		vm.Decorate(off)
	}

	pool := callers.NewPool(vm)
	var running sync.WaitGroup
	var done atomic.Bool
	for range 2 {
		running.Go(func() {
			assert.NoError(t, pool.Call(t.Context(), func(thread *machine.Thread) error {
				for !done.Load() {
					run(thread)
				}
				return nil
			}))
		})
	}
	for range 50 {
		vm.Decorate(on)
		vm.Decorate(off)
	}
	done.Store(true)
	running.Wait()
	assert.Equal(t, restored, operationsOf(all))
}
