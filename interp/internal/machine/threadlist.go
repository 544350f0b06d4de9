package machine

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gojvm/gojvm/interp/internal/heap"
)

// threadList holds the live threads.
type threadList struct {
	sync.Mutex
	byID       []*Thread // at the owner number in a lock word, less one
	freeIDs    []uint32
	nonDaemons int
	idle       *Thread // waits for nonDaemons to reach zero
	counts     ThreadCounts
	size       atomic.Int64 // with the virtual ones
	room       atomic.Int64 // how many platform threads the system is known to allow
}

// ThreadCounts are the figures of ThreadMXBean.
type ThreadCounts struct{ Live, Daemons, Peak, Started int }

const (
	maxThreads = heap.OwnerMask >> heap.OwnerShift
	// A full stack takes four times its nominal size, and as much again while it grows.
	stacksInMappable = 32
)

// newThread enters a thread that has no Java object yet in the list. It returns nil if there is no room.
func (vm *VM) newThread(stackSize int64, kind threadKind) *Thread {
	stackSize = min(cmp.Or(max(stackSize, 0), vm.Options.StackSize), vm.memory.mappable/stacksInMappable)
	t := &Thread{vm: vm, kind: kind}
	t.Context = context.WithValue(context.Background(), threadKey{}, t)
	t.wake, t.blocked = make(chan struct{}, 1), true
	t.Stack.Profiling = vm.compiler != nil
	t.Stack.Init(stackSize, vm.gateway)

	list := &vm.threads
	list.Lock()
	defer list.Unlock()
	if len(list.freeIDs) == 0 {
		if len(list.byID) == maxThreads {
			return nil
		}
		list.byID = append(list.byID, nil)
		list.freeIDs = append(list.freeIDs, uint32(len(list.byID)))
	}
	id := list.freeIDs[len(list.freeIDs)-1]
	list.freeIDs, list.byID[id-1], t.Stack.LockID = list.freeIDs[:len(list.freeIDs)-1], t, id<<heap.OwnerShift
	t.exemptThread()
	list.count(t, 1)
	if vm.halted.Load() {
		t.Stack.RequestPoll()
	}
	return t
}

func (list *threadList) count(t *Thread, change int) {
	if list.size.Add(int64(change)); t.kind == virtualThread {
		return
	}
	list.counts.Started += max(change, 0)
	list.counts.Live += change
	list.counts.Peak = max(list.counts.Peak, list.counts.Live)
	if t.IsDaemon() {
		list.counts.Daemons += change
	} else if list.nonDaemons += change; list.nonDaemons == 0 && list.idle != nil {
		list.idle.signal()
	}
}

func (list *threadList) remove(t *Thread) {
	defer t.vm.noteDeparture()
	t.inspect(func() {
		t.presence.Store(gone)
		t.exemptThread()
	})
	list.Lock()
	defer list.Unlock()
	id := t.Stack.LockID >> heap.OwnerShift
	list.byID[id-1], list.freeIDs = nil, append(list.freeIDs, id)
	list.count(t, -1)
	t.vm.allocatedByEnded.Add(t.allocated())
}

// Threads returns the live threads.
func (vm *VM) Threads() []*Thread {
	vm.threads.Lock()
	defer vm.threads.Unlock()
	return slices.DeleteFunc(slices.Clone(vm.threads.byID), func(t *Thread) bool { return t == nil })
}

// PlatformThreads returns the live java.lang.Threads that are not virtual.
func (vm *VM) PlatformThreads() (objects []*heap.Object) {
	for _, t := range vm.Threads() {
		if t.alive.Load() && t.kind != virtualThread {
			objects = append(objects, t.Object)
		}
	}
	return objects
}

// ThreadCounts returns the figures so far, and first resets the peak if asked to.
func (vm *VM) ThreadCounts(resetPeak bool) ThreadCounts {
	vm.threads.Lock()
	defer vm.threads.Unlock()
	if resetPeak {
		vm.threads.counts.Peak = vm.threads.counts.Live
	}
	return vm.threads.counts
}

// Shutdown waits for the last thread that is no daemon, and runs the shutdown hooks.
func (vm *VM) Shutdown() error {
	t, err := vm.Attach("DestroyJavaVM", true)
	if err != nil {
		return err
	}
	for err == nil && vm.threads.awaitedBy(t) {
		err = t.awaitSignal(time.Time{})
	}
	if err == nil {
		_, err = t.CallStatic("java/lang/Shutdown", "shutdown", "()V")
	}
	t.End(err)
	return err
}

func (list *threadList) awaitedBy(t *Thread) bool {
	list.Lock()
	defer list.Unlock()
	list.idle = t
	return list.nonDaemons > 0
}
