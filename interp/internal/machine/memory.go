package machine

import (
	"math"
	"runtime"
	"strconv"

	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/stack"
)

// MaxArrayLength is HotSpot's, on which the class library counts.
const MaxArrayLength = math.MaxInt32 - 2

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
		return nil, t.throwOutOfMemory("Requested array size exceeds VM limit")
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
	live := stack.Liveness{}
	t.InspectAll(func(other *Thread) {
		other.Stack.DropLeftovers(live)
		other.exemptThread()
	})
	t.standStill(func() {
		runtime.GC()
		t.vm.references.awaitCleanups()
	})
}
