package machine

import (
	"math"
	"runtime"
	"runtime/metrics"
	"strconv"
	"sync/atomic"

	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/heap"
)

const (
	// allowance is how much a thread allocates between looks at the heap limit.
	allowance = 256 << 10

	// MaxArrayLength is HotSpot's, on which the class library counts.
	MaxArrayLength = math.MaxInt32 - 2

	// metadataPerClassByte estimates what a class costs in Go's heap, which is not
	// counted against the limit: its file, its links and its translated methods.
	metadataPerClassByte = 4
)

// memoryLimit enforces Options.MaxHeap. Go cannot tell one VM's objects from
// another's, so the limit is on the whole process.
type memoryLimit struct {
	estimate atomic.Int64 // the heap when last measured, plus all allowed since
	exempt   atomic.Int64
}

// ExemptFromHeapLimit says that so many more bytes of Go's heap, or fewer, are not Java objects.
func (vm *VM) ExemptFromHeapLimit(bytes int64) { vm.memory.exempt.Add(bytes) }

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
	return max(used-vm.memory.exempt.Load(), used/16)
}

// refill gives the thread a new allowance, on top of size bytes that it needs
// now. It throws if they do not fit even after a collection.
func (t *Thread) refill(size uintptr) error {
	vm := t.vm
	if refusal := t.renewBudget(int64(size)); refusal != "" {
		return t.throwWithoutRunningJava(vm.known.outOfMemoryError, refusal)
	}
	needed := int64(size) + allowance
	if vm.memory.estimate.Add(needed) <= vm.Options.MaxHeap {
		return nil
	}
	fits := func() bool {
		used := vm.HeapUsed() + needed
		vm.memory.estimate.Store(used)
		return used <= vm.Options.MaxHeap
	}
	if fits() {
		return nil
	}
	if needed <= vm.Options.MaxHeap {
		if t.Collect(); fits() {
			return nil
		}
		vm.weakenSoftReferences()
		if t.Collect(); fits() {
			return nil
		}
		if t.collectUnfinalized(); fits() {
			return nil
		}
	}
	return t.throwWithoutRunningJava(vm.known.outOfMemoryError, "Java heap space")
}

func (t *Thread) charge(size uintptr) error {
	if t.budget -= int64(size); t.budget < 0 {
		return t.refill(size)
	}
	return nil
}

// Spend charges the thread for an intrinsic's allocation, if that needs no look at the heap limit.
func (t *Thread) Spend(size uintptr) bool {
	if t.budget < int64(size) {
		return false
	}
	t.budget -= int64(size)
	return true
}

// NewObject allocates an instance of an initialized class, within the heap limit.
func (t *Thread) NewObject(c *heap.Class) (*heap.Object, error) {
	if err := t.charge(c.Size); err != nil {
		return nil, err
	}
	return t.registered(c.Allocate()), nil
}

// Clone copies an object, within the heap limit.
func (t *Thread) Clone(o *heap.Object) (*heap.Object, error) {
	if err := t.charge(o.Size()); err != nil {
		return nil, err
	}
	return t.registered(o.Clone()), nil
}

func (t *Thread) registered(o *heap.Object) *heap.Object {
	if o.Class().Finalizable {
		t.vm.references.finalizeLater(o)
	}
	return o
}

// NewArray allocates an array of class c, within the heap limit.
func (t *Thread) NewArray(c *heap.Class, length int) (*heap.Object, error) {
	switch {
	case length < 0:
		return nil, t.Throw(NegativeArraySizeException, strconv.Itoa(length))
	case length > MaxArrayLength:
		return nil, t.throwWithoutRunningJava(t.vm.known.outOfMemoryError, "Requested array size exceeds VM limit")
	}
	if err := t.charge(c.ArraySize(length)); err != nil {
		return nil, err
	}
	return c.AllocateArray(length), nil
}

// NewMultiArray allocates nested arrays (JVMS §6.5 multianewarray).
func (t *Thread) NewMultiArray(c *heap.Class, lengths []heap.Value) (*heap.Object, error) {
	for _, length := range lengths {
		if length.Int() < 0 {
			return t.NewArray(c, int(length.Int()))
		}
	}
	array, err := t.NewArray(c, int(lengths[0].Int()))
	for i := 0; err == nil && len(lengths) > 1 && i < array.Len(); i++ {
		array.Refs()[i], err = t.NewMultiArray(c.Component, lengths[1:])
	}
	return array, err
}

// Collect is System.gc.
func (t *Thread) Collect() {
	t.vm.Versions.Invalidate(code.Assumption{Global: code.NoUnloading})
	for _, other := range t.vm.Threads() {
		t.Inspect(other, other.Stack.DropLeftovers)
	}
	_ = t.Blocking(nil, func() { // a stop is noticed at the next poll
		runtime.GC()
		t.vm.references.awaitCleanups()
	})
}
