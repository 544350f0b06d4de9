//go:build linux

package management

import (
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// bindUsage serves ThreadMXBean's measurements of time and allocation.
func bindUsage(b *machine.Bindings) {
	// These measurements go on regardless, and the bean itself remembers whether to give them.
	b.Nothing("setThreadCpuTimeEnabled0 setThreadAllocatedMemoryEnabled0")
	running := func(_, target *machine.Thread) int64 { return target.CPUTime().Nanoseconds() }
	bindMeasure(b, "getThreadTotalCpuTime", running)
	bindMeasure(b, "getThreadUserCpuTime", running)
	bindMeasure(b, "getThreadAllocatedMemory", func(t, target *machine.Thread) int64 { return t.UsageOf(target).Allocated })
	b.Native("getTotalThreadAllocatedMemory", func(t *machine.Thread, _ machine.Args) (heap.Value, error) {
		return heap.Long(t.TotalAllocated()), nil
	})
	b.Nothing("resetContentionTimes0") // only called before the next, which resets them
	b.Leaf("setThreadContentionMonitoringEnabled0", func(_ *machine.Thread, a machine.Args) heap.Value {
		b.VM.TimeStalls(a.Bool(0))
		return heap.Value{}
	})
}

// bindMeasure binds the pair of natives for one thread, which is the current one if its id is 0, and for several.
func bindMeasure(b *machine.Bindings, stem string, pick func(t, target *machine.Thread) int64) {
	measure := func(t, target *machine.Thread) int64 {
		if target == nil {
			return undefined
		}
		return pick(t, target)
	}
	b.Native(stem+"0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		if a.Long(0) == 0 {
			return heap.Long(measure(t, t)), nil
		}
		return heap.Long(measure(t, threadsByID(b.VM)[a.Long(0)])), nil
	})
	b.Native(stem+"1", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		threads, results := threadsByID(b.VM), heap.Elements[int64](a.Ref(1))
		for i, id := range heap.Elements[int64](a.Ref(0)) {
			results[i] = measure(t, threads[id])
		}
		return heap.Value{}, nil
	})
}

func threadsByID(vm *machine.VM) map[int64]*machine.Thread {
	threads := map[int64]*machine.Thread{}
	for _, object := range vm.PlatformThreads() {
		threads[idOf(vm, object)] = machine.ThreadOfObject(object)
	}
	return threads
}
