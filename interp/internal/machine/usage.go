package machine

import (
	"sync/atomic"
	"time"
)

// Usage is what a thread has done so far.
type Usage struct {
	Allocated int64

	Blocks, Waits int64
	// BlockedFor and WaitedFor count from VM.TimeStalls.
	BlockedFor, WaitedFor time.Duration
}

// accounts holds what Usage is made from.
type accounts struct {
	running       stopwatch // outside calls that block
	share         timeShare
	granted       int64 // all that has been added to the budget
	blocks, waits stall
}

// A stall is one reason not to run. The thread that notifies another changes that one's.
type stall struct {
	count atomic.Int64
	stopwatch
}

// A stopwatch adds up stretches of the VM's uptime.
type stopwatch struct {
	total atomic.Int64
	since atomic.Int64 // zero while it stands still
}

func (s *stopwatch) start(now time.Duration) { s.since.CompareAndSwap(0, int64(now)) }

func (s *stopwatch) stop(now time.Duration) {
	if since := s.since.Swap(0); since != 0 {
		s.total.Add(int64(now) - since)
	}
}

func (s *stopwatch) read(now time.Duration) time.Duration {
	total := time.Duration(s.total.Load())
	if since := s.since.Load(); since != 0 {
		total += now - time.Duration(since)
	}
	return total
}

func (vm *VM) uptime() time.Duration { return time.Since(vm.Started) }

func (a *accounts) stallOf(s Status) *stall {
	switch {
	case s == StatusBlocked:
		return &a.blocks
	case s.IsWaiting():
		return &a.waits
	}
	return nil
}

func (t *Thread) accountForStatus(before, after Status) {
	ended, begun := t.accounts.stallOf(before), t.accounts.stallOf(after)
	if ended == begun {
		return
	}
	if ended != nil && ended.since.Load() != 0 {
		ended.stop(t.vm.uptime())
	}
	// A waiter that has had to queue for its monitor goes back to waiting, for a moment.
	if begun != nil && (after == StatusBlocked || before == StatusRunnable) {
		if begun.count.Add(1); t.vm.timesStalls.Load() {
			begun.start(t.vm.uptime())
		}
	}
}

// TimeStalls starts timing, from zero, how long threads are blocked and how long they wait, or stops that.
func (vm *VM) TimeStalls(on bool) {
	for _, t := range vm.Threads() {
		t.accounts.blocks.total.Store(0)
		t.accounts.waits.total.Store(0)
	}
	vm.timesStalls.Store(on)
}

// TimesStalls is what TimeStalls was last given.
func (vm *VM) TimesStalls() bool { return vm.timesStalls.Load() }

// setBudget changes the budget by other means than an allocation.
func (t *Thread) setBudget(bytes int64) {
	t.accounts.granted += bytes - t.budget
	t.budget = bytes
}

func (t *Thread) allocated() int64 { return t.accounts.granted - t.budget }

func (t *Thread) usage() Usage {
	a, now := &t.accounts, t.vm.uptime()
	return Usage{
		Allocated: t.allocated(),
		Blocks:    a.blocks.count.Load(), Waits: a.waits.count.Load(), BlockedFor: a.blocks.read(now), WaitedFor: a.waits.read(now),
	}
}

// UsageOf stops a thread, which may be this one, to read its usage.
func (t *Thread) UsageOf(target *Thread) (u Usage) {
	t.Inspect(target, func() { u = target.usage() })
	return u
}

// TotalAllocated is the bytes that all threads have allocated, those that have ended too.
func (t *Thread) TotalAllocated() int64 {
	total := t.vm.allocatedByEnded.Load()
	for _, other := range t.vm.Threads() {
		total += t.UsageOf(other).Allocated
	}
	return total
}

// Allocated is Thread.TotalAllocated for a goroutine that runs no thread.
func (vm *VM) Allocated() int64 {
	total := vm.allocatedByEnded.Load()
	for _, t := range vm.Threads() {
		t.inspect(func() { total += t.allocated() })
	}
	return total
}
