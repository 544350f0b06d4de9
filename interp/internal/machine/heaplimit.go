package machine

import (
	"runtime"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/stack"
	"github.com/gojvm/gojvm/interp/internal/sysinfo"
	"github.com/gojvm/gojvm/loader"
)

const (
	// A thread's allowance is how much it allocates between looks at the heap limit.
	firstAllowance, leastShare, fullAllowance = 2 << 10, 16 << 10, 256 << 10

	// urgentSlack is how far an urgent thread may go beyond the limit.
	urgentSlack = 4 << 20

	// metadataPerClassByte estimates what a class costs in Go's heap, which is not
	// counted against the limit: its file, its links and its translated methods.
	metadataPerClassByte = 4

	// threadOverhead is what a thread takes of Go's heap, with its channel and context but not its stack.
	threadOverhead = int64(unsafe.Sizeof(Thread{})) + 160
)

// memoryLimit enforces Options.MaxHeap. Go cannot tell one VM's objects from
// another's, so the limit is on the whole process.
type memoryLimit struct {
	estimate atomic.Int64  // the heap when last measured, plus all allowed since
	exempt   *atomic.Int64 // apart from the VM, which cleanups must not keep alive
	mappable int64         // at the start; see sysinfo.Mappable

	// One thread at a time measures or collects. Meanwhile the others stop as their budgets run out.
	gate       sync.Mutex
	collecting atomic.Bool
	rounds     atomic.Int64 // of collections, that have begun
	failure    struct{ round, live int64 }
}

// ExemptFromHeapLimit says that so many more bytes of Go's heap, or fewer, are not Java objects.
func (vm *VM) ExemptFromHeapLimit(bytes int64) { vm.memory.exempt.Add(bytes) }

func (vm *VM) exemptMetadata(c *loader.Class) {
	bytes, exempt := metadataPerClassByte*int64(len(c.File().Bytes())), vm.memory.exempt
	if exempt.Add(bytes); c.IsHidden() || !heap.IsBuiltIn(c.Loader()) {
		runtime.AddCleanup(c, func(bytes int64) { exempt.Add(-bytes) }, bytes)
	}
}

// exemptThread counts what is not in HotSpot's heap either: the thread's state, and its stack unless it is virtual.
// The stack must stand still.
func (t *Thread) exemptThread() {
	bytes := threadOverhead
	if t.presence.Load() == gone {
		bytes = 0
	} else if t.kind != virtualThread {
		bytes += t.Stack.Bytes()
	}
	t.vm.ExemptFromHeapLimit(bytes - t.exempt)
	t.exempt = bytes
}

// CanMap reports whether the system's limits let Go's heap grow by so many bytes.
func (vm *VM) CanMap(bytes int64) bool {
	return vm.memory.mappable == sysinfo.Unlimited || bytes < sysinfo.Mappable()
}

// HeapCommitted is the size to which the heap may grow before the next collection.
func (vm *VM) HeapCommitted() int64 {
	return min(max(readMetric("/gc/heap/goal:bytes"), vm.HeapUsed()), vm.Options.MaxHeap)
}

func readMetric(name string) int64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

// HeapUsed is the size of the objects in the heap, dead or alive.
func (vm *VM) HeapUsed() int64 {
	used := readMetric("/memory/classes/heap/objects:bytes")
	return max(used-vm.memory.exempt.Load(), min(used, vm.Options.MaxHeap)/16) // what is exempt is an estimate
}

// HeapExempt is the part of Go's heap that is not counted against the limit, which is mostly classes.
func (vm *VM) HeapExempt() int64 { return vm.memory.exempt.Load() }

// HeapLive is HeapUsed as the last collection left it.
func (vm *VM) HeapLive() int64 { return max(readMetric("/gc/heap/live:bytes")-vm.HeapExempt(), 0) }

// allowance grows with what the thread has allocated, up to a share that keeps
// the budgets of all threads together a small part of the limit.
func (t *Thread) allowance() int64 {
	share := max(t.vm.Options.MaxHeap/8/max(t.vm.threads.size.Load(), 1), leastShare)
	return max(firstAllowance, min(t.allocated(), share, fullAllowance))
}

// refill gives the thread a new allowance, on top of size bytes that it needs
// now. It throws if they do not fit even after a collection.
func (t *Thread) refill(size uintptr) error {
	vm := t.vm
	if refusal := t.renewBudget(int64(size)); refusal != "" {
		return t.throwWithoutRunningJava(vm.known.outOfMemoryError, refusal)
	}
	needed, limit := int64(size)+t.budget, vm.Options.MaxHeap
	if t.urgent {
		limit += min(urgentSlack, sysinfo.Unlimited-limit)
	}
	fits := (t.urgent || !vm.memory.collecting.Load()) && vm.memory.take(needed, limit) || t.makeRoom(needed, limit)
	if !fits || size > fullAllowance && !vm.CanMap(needed) {
		return t.throwOutOfMemory("Java heap space")
	}
	return nil
}

func (m *memoryLimit) take(bytes, limit int64) bool {
	for {
		if before := m.estimate.Load(); before+bytes > limit || m.estimate.CompareAndSwap(before, before+bytes) {
			return before+bytes <= limit
		}
	}
}

// makeRoom tries ever dearer means. Threads that come together share the work, and its outcome.
func (t *Thread) makeRoom(needed, limit int64) bool {
	vm, m := t.vm, &t.vm.memory
	askedAfter := m.rounds.Load()
	if !m.gate.TryLock() {
		t.standStill(m.gate.Lock)
	}
	defer m.gate.Unlock()
	fits := func() bool {
		m.estimate.Store(vm.HeapUsed())
		return m.take(needed, limit)
	}
	if m.take(needed, limit) || fits() {
		return true
	}
	if needed > limit || vm.halted.Load() || m.failure.round > askedAfter && m.failure.live+needed > limit {
		return false
	}

	round := m.rounds.Add(1)
	m.collecting.Store(true)
	defer m.collecting.Store(false)
	for _, means := range []func(){t.collectAlone, t.Collect, t.collectSoftReferents, t.collectUnfinalized} {
		if means(); fits() {
			return true
		}
	}
	m.failure.round, m.failure.live = round, m.estimate.Load()
	return false
}

// collectAlone is Collect with no look at the other threads, and so at one cost however many there are.
func (t *Thread) collectAlone() {
	t.Stack.DropLeftovers(stack.Liveness{})
	t.standStill(runtime.GC)
}

// throwOutOfMemory is for the errors on which HotSpot acts as -XX:+ExitOnOutOfMemoryError and its relatives say.
func (t *Thread) throwOutOfMemory(message string) error {
	if report := t.vm.Options.OutOfMemory; report != nil && !t.vm.halted.Load() {
		report(t, message)
	}
	if t.vm.halted.Load() {
		return ErrHalted
	}
	return t.throwWithoutRunningJava(t.vm.known.outOfMemoryError, message)
}
