package machine

import (
	"fmt"
	"runtime"

	"github.com/gojvm/gojvm/interp/internal/sysinfo"
)

// Limits bound what the code in one VM may use. Zero is no limit.
type Limits struct {
	Threads           int   // that Java code has started and that are alive
	LargestAllocation int64 // in bytes
	AllocationPerCall int64 // in bytes, for a call from Go
}

// Limit puts limits in force on the thread's VM. What the library needed to boot is not counted.
func (t *Thread) Limit(limits Limits) {
	t.vm.limits.Store(&limits)
	t.setBudget(0)
}

// A meter counts what a call from Go allocates.
type meter struct {
	running bool
	left    int64 // beyond the thread's budget
}

// startMeter reports whether it has started one. A nested call runs on that of the outer.
func (t *Thread) startMeter() bool {
	limits := t.vm.limits.Load()
	if limits == nil || limits.AllocationPerCall == 0 || t.meter.running {
		return false
	}
	t.meter = meter{true, limits.AllocationPerCall}
	t.setBudget(0)
	return true
}

// renewBudget follows an allocation of size bytes that has overdrawn the budget.
// It says which limit forbids the allocation, if one does.
func (t *Thread) renewBudget(size int64) (refusal string) {
	limits, grant := t.vm.limits.Load(), t.allowance()
	if limits == nil {
		t.setBudget(grant)
		return ""
	}
	if largest := limits.LargestAllocation; largest > 0 {
		grant = min(grant, largest) // so that anything larger comes here
		if size > largest {
			refusal = fmt.Sprintf("an allocation of %d bytes exceeds the limit of %d", size, largest)
		}
	}
	if t.meter.running && refusal == "" && t.meter.left+t.budget < 0 {
		refusal = fmt.Sprintf("the call has spent its allocation budget of %d bytes", limits.AllocationPerCall)
	}
	if refusal != "" {
		t.budget += size
		return refusal
	}
	if t.meter.running {
		left := t.meter.left + t.budget
		grant = min(grant, left)
		t.meter.left = left - grant
	}
	t.setBudget(grant)
	return ""
}

// Charge counts an object that a native has made against the limits.
func (t *Thread) Charge(size uintptr) error { return t.charge(size) }

// Affords counts memory outside the heap against the Limits, and reports whether they allow it.
func (t *Thread) Affords(size int64) bool {
	t.budget -= size
	return t.budget >= 0 || t.renewBudget(size) == ""
}

// admitThread counts a thread that Java code starts. Unless there is no room for
// it, it returns what to call when the thread ends.
func (vm *VM) admitThread() (ended func()) {
	limits := vm.limits.Load()
	if limits == nil || limits.Threads == 0 {
		return func() {}
	}
	ended = func() { vm.limitedThreads.Add(-1) }
	if vm.limitedThreads.Add(1) > int64(limits.Threads) {
		ended()
		return nil
	}
	return ended
}

// systemAllowsThread reports whether there is room for another platform thread. Any of them may
// come to hold a thread of the system's, in a slow system call, and Go ends the process if it cannot have one.
func (vm *VM) systemAllowsThread() bool {
	const unasked = 8 // the JDK's own, and a few more
	const forGo = 4   // for its own tasks, besides one for each processor
	wanted := int64(vm.ThreadCounts(false).Live + 1)
	if wanted > max(vm.threads.room.Load(), unasked) {
		// Other processes come and go, so the answer is good only until the number has doubled.
		reserved := forGo + int64(runtime.GOMAXPROCS(0)) + vm.carriers.parallelism.Load()
		vm.threads.room.Store(min(sysinfo.ThreadRoom(2*wanted+reserved)-reserved, 2*wanted))
	}
	return wanted <= max(vm.threads.room.Load(), unasked) && vm.CanMap(fullAllowance)
}
