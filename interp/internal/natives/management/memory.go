//go:build linux

package management

import (
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

const (
	poolInterface    = "java/lang/management/MemoryPoolMXBean"
	managerInterface = "java/lang/management/MemoryManagerMXBean"
	undefined        = -1
)

// memory has two pools, for objects and for classes, and Go's collector manages both.
type memory struct {
	objects, classes pool
	polling          sync.Once

	mu    sync.Mutex
	beans *memoryBeans
}

type pool struct {
	peak atomic.Int64 // the most that was seen when the program asked

	usage, afterCollection threshold
}

type memoryBeans struct{ pools, managers []*heap.Object }

func beansOf(t *machine.Thread) (*memoryBeans, error) {
	m := machine.Shared[memory](t.VM())
	m.mu.Lock()
	beans := m.beans
	m.mu.Unlock()
	if beans != nil {
		return beans, nil
	}
	beans, err := newBeans(t)
	if err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.beans == nil {
		m.beans = beans
	}
	return m.beans, nil
}

func newBeans(t *machine.Thread) (*memoryBeans, error) {
	vm, beans := t.VM(), &memoryBeans{}
	const unset = 0
	for i, name := range []string{"Go Heap", "Metaspace"} {
		collectionThreshold := []int{unset, undefined}[i]
		bean, err := t.Construct("sun/management/MemoryPoolImpl", "(Ljava/lang/String;ZJJ)V",
			heap.Ref(vm.NewString(name)), heap.Bool(i == 0), heap.Long(unset), heap.Long(collectionThreshold))
		if err != nil {
			return nil, err
		}
		beans.pools = append(beans.pools, bean)
	}
	class := "com/sun/management/internal/GarbageCollectorExtImpl"
	if vm.JDKClass(class) == nil { // an image without jdk.management
		class = "sun/management/GarbageCollectorImpl"
	}
	collector, err := t.Construct(class, "(Ljava/lang/String;)V", heap.Ref(vm.NewString("Go Collector")))
	beans.managers = append(beans.managers, collector)
	return beans, err
}

func listPools(t *machine.Thread, _ machine.Args) (heap.Value, error) {
	beans, err := beansOf(t)
	if err != nil {
		return machine.Void(err)
	}
	return heap.Ref(arrayOf(t.VM(), poolInterface, beans.pools)), nil
}

func listManagers(t *machine.Thread, _ machine.Args) (heap.Value, error) {
	beans, err := beansOf(t)
	if err != nil {
		return machine.Void(err)
	}
	return heap.Ref(arrayOf(t.VM(), managerInterface, beans.managers)), nil
}

func poolOf(vm *machine.VM, isHeap bool) *pool {
	if isHeap {
		return &machine.Shared[memory](vm).objects
	}
	return &machine.Shared[memory](vm).classes
}

// measure returns the bytes that a pool uses, and notes the peak.
func measure(vm *machine.VM, isHeap bool) int64 {
	used, peak := vm.HeapExempt(), &poolOf(vm, isHeap).peak
	if isHeap {
		used = min(vm.HeapUsed(), vm.Options.MaxHeap)
	}
	for seen := peak.Load(); seen < used && !peak.CompareAndSwap(seen, used); {
		seen = peak.Load()
	}
	return used
}

func newUsage(t *machine.Thread, isHeap bool, used int64) (heap.Value, error) {
	committed, limit := used, int64(undefined)
	if vm := t.VM(); isHeap {
		used = min(used, vm.Options.MaxHeap)
		committed, limit = max(vm.HeapCommitted(), used), vm.Options.MaxHeap
	}
	return machine.Result(t.Construct("java/lang/management/MemoryUsage", "(JJJJ)V",
		heap.Long(undefined), heap.Long(used), heap.Long(committed), heap.Long(limit)))
}

func registerMemory(r *machine.Registry) {
	r.Class("sun/management/MemoryImpl", func(b *machine.Bindings) {
		b.Native("getMemoryPools0", listPools)
		b.Native("getMemoryManagers0", listManagers)
		b.Native("setVerboseGC", refuseVerbose)
		b.Native("getMemoryUsage0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			return newUsage(t, a.Bool(1), measure(b.VM, a.Bool(1)))
		})
	})
	r.Class("sun/management/MemoryManagerImpl", func(b *machine.Bindings) { b.Native("getMemoryPools0", listPools) })
	r.Class("sun/management/MemoryPoolImpl", bindPool)
	r.Class("sun/management/MemoryPoolImpl", bindThresholds)
	r.Class("sun/management/GarbageCollectorImpl", func(b *machine.Bindings) {
		gauge(b, "getCollectionCount", func() int64 { return gcStats().NumGC })
		gauge(b, "getCollectionTime", func() int64 { return gcStats().PauseTotal.Milliseconds() })
	})
	// RMI wants a collection now and then, to notice remote references that were dropped.
	r.Class("sun/rmi/transport/GC", func(b *machine.Bindings) {
		gauge(b, "maxObjectInspectionAge", func() int64 { return min(time.Since(gcStats().LastGC), time.Since(b.VM.Started)).Milliseconds() })
	})
	// Go tells of no single collection, so listeners hear nothing and there is no last GcInfo.
	r.Class("com/sun/management/internal/GarbageCollectorExtImpl", func(b *machine.Bindings) { b.Nothing("setNotificationEnabled") })
	r.Class("com/sun/management/internal/GcInfoBuilder", func(b *machine.Bindings) {
		b.Constant("getNumGcExtAttributes", heap.Int(0))
		b.Nothing("fillGcAttributeInfo")
		b.Constant("getLastGcInfo0", heap.Ref(nil))
	})
}

func gcStats() (s debug.GCStats) {
	debug.ReadGCStats(&s)
	return s
}

func bindPool(b *machine.Bindings) {
	vm := b.VM
	onPool := func(method string, body func(t *machine.Thread, isHeap bool) (heap.Value, error)) {
		b.Native(method, func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			return body(t, b.Field("isHeap").Get(a.Ref(0)).Bool())
		})
	}
	b.Native("getMemoryManagers0", listManagers)
	onPool("getUsage0", func(t *machine.Thread, isHeap bool) (heap.Value, error) {
		return newUsage(t, isHeap, measure(vm, isHeap))
	})
	onPool("getPeakUsage0", func(t *machine.Thread, isHeap bool) (heap.Value, error) {
		measure(vm, isHeap)
		return newUsage(t, isHeap, poolOf(vm, isHeap).peak.Load())
	})
	onPool("resetPeakUsage0", func(_ *machine.Thread, isHeap bool) (heap.Value, error) {
		poolOf(vm, isHeap).peak.Store(measure(vm, isHeap))
		return heap.Value{}, nil
	})
	onPool("getCollectionUsage0", func(t *machine.Thread, isHeap bool) (heap.Value, error) {
		if !isHeap {
			return heap.Ref(nil), nil
		}
		return newUsage(t, isHeap, vm.HeapLive())
	})
}
