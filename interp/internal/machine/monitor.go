package machine

import (
	"sync"
	"time"

	"github.com/gojvm/gojvm/interp/internal/heap"
)

// Most critical sections end sooner than a goroutine can be put to sleep.
const lockSpins = 200

// A monitorTable holds the queues of the monitors for which a thread sleeps. A lock word's
// flags change only under the lock of its shard.
type monitorTable [61]monitorShard

type monitorShard struct {
	sync.Mutex
	queues map[*heap.Object]*monitorQueues
}

type monitorQueues struct{ entrants, waiters threadQueue }

// A threadQueue is linked through its threads, so that any can leave in constant time.
type threadQueue struct{ first, last *Thread }

func (q *threadQueue) add(t *Thread) {
	if t.ahead = q.last; q.last == nil {
		q.first = t
	} else {
		q.last.behind = t
	}
	q.last = t
}

func (q *threadQueue) remove(t *Thread) {
	if t.ahead == nil {
		q.first = t.behind
	} else {
		t.ahead.behind = t.behind
	}
	if t.behind == nil {
		q.last = t.ahead
	} else {
		t.behind.ahead = t.ahead
	}
	t.ahead, t.behind = nil, nil
}

type queuePlace uint8

const (
	inNoQueue queuePlace = iota
	amongEntrants
	amongWaiters
)

// monitorState is a thread's side of the monitors.
type monitorState struct {
	deepLocks     map[*heap.Object]int // re-entries beyond what the lock word holds
	place         queuePlace           // guarded by the shard of blockedOn
	ahead, behind *Thread              // likewise
	blockedOn     *heap.Object
	awaitedClass  *heap.Class // that another thread is initializing
}

// withQueues runs change on o's queues, and then makes the flags agree with them.
func (m *monitorTable) withQueues(o *heap.Object, change func(*monitorQueues)) {
	shard := &m[o.Address()%uintptr(len(m))]
	shard.Lock()
	defer shard.Unlock()
	queues := shard.queues[o]
	if queues == nil {
		if shard.queues == nil {
			shard.queues = map[*heap.Object]*monitorQueues{}
		}
		queues = &monitorQueues{}
		shard.queues[o] = queues
	}
	change(queues)
	setFlag(o, heap.HasEntrants, queues.entrants.first != nil)
	setFlag(o, heap.HasWaiters, queues.waiters.first != nil)
	if *queues == (monitorQueues{}) {
		delete(shard.queues, o)
	}
}

func setFlag(o *heap.Object, flag uint32, on bool) {
	if on {
		o.Lock.Or(flag)
	} else {
		o.Lock.And(^flag)
	}
}

// move takes a thread out of the queue that it is in, and puts it at the end of another.
func (q *monitorQueues) move(t *Thread, to queuePlace) {
	queues := [...]*threadQueue{amongEntrants: &q.entrants, amongWaiters: &q.waiters}
	if t.place != inNoQueue {
		queues[t.place].remove(t)
	}
	if t.place = to; to != inNoQueue {
		queues[to].add(t)
	}
}

func (q *monitorQueues) wakeEntrant() {
	if next := q.entrants.first; next != nil {
		q.move(next, inNoQueue)
		next.signal()
	}
}

// HoldsLock reports whether the thread owns o's monitor.
func (t *Thread) HoldsLock(o *heap.Object) bool {
	return o.Lock.Load()&heap.OwnerMask == t.Stack.LockID
}

// Synchronized runs body while holding o's monitor.
func (t *Thread) Synchronized(o *heap.Object, body func() error) error {
	if err := t.Lock(o); err != nil {
		return err
	}
	err := body()
	if t.HoldsLock(o) {
		t.Unlock(o)
	}
	return err
}

// Lock enters o's monitor (JVMS §6.5 monitorenter).
func (t *Thread) Lock(o *heap.Object) error {
	for spins := 0; ; spins++ {
		switch word := o.Lock.Load(); {
		case word&heap.OwnerMask == 0:
			if o.Lock.CompareAndSwap(word, word|t.Stack.LockID) {
				return nil
			}
		case word&heap.OwnerMask == t.Stack.LockID:
			t.reenter(o, word)
			return nil
		case spins > lockSpins:
			if err := t.queueToEnter(o); err != nil {
				return err
			}
			spins = 0
		}
	}
}

func (t *Thread) reenter(o *heap.Object, word uint32) {
	if word&heap.ReentryMask != heap.ReentryMask {
		o.Lock.Add(heap.ReentryUnit)
		return
	}
	if t.deepLocks == nil {
		t.deepLocks = map[*heap.Object]int{}
	}
	t.deepLocks[o]++
}

// queueToEnter sleeps until o's monitor has been released once.
func (t *Thread) queueToEnter(o *heap.Object) error {
	t.vm.monitors.withQueues(o, func(q *monitorQueues) {
		// An owner who releases after this sees the flag; one who released before is seen here.
		if o.Lock.Or(heap.HasEntrants); o.Lock.Load()&heap.OwnerMask != 0 {
			q.move(t, amongEntrants)
		}
	})
	defer t.setStatus(t.setStatus(StatusBlocked))
	_, err := t.awaitDequeue(o, time.Time{})
	return err
}

// awaitDequeue sleeps while the thread is in one of o's queues. A waiter leaves
// by itself, unnotified, on an interrupt or at the deadline.
func (t *Thread) awaitDequeue(o *heap.Object, deadline time.Time) (notified bool, err error) {
	t.blockedOn, notified = o, true
	defer func() { t.blockedOn = nil }()
	for {
		var place queuePlace
		t.vm.monitors.withQueues(o, func(q *monitorQueues) {
			if err != nil && t.place == inNoQueue {
				q.wakeEntrant() // this thread will not use the turn it was given
			}
			if err != nil || t.place == amongWaiters && (t.isInterrupted() || expired(deadline)) {
				q.move(t, inNoQueue)
				notified = false
			}
			place = t.place
		})
		switch place {
		case inNoQueue:
			return notified, err
		case amongEntrants:
			deadline = time.Time{}
		}
		err = t.awaitSignal(deadline)
	}
}

// Unlock leaves a monitor that the thread owns.
func (t *Thread) Unlock(o *heap.Object) {
	switch reentries := o.Lock.Load() & heap.ReentryMask; {
	case reentries == 0:
		t.release(o)
	case reentries == heap.ReentryMask && t.deepLocks[o] > 0:
		if t.deepLocks[o]--; t.deepLocks[o] == 0 {
			delete(t.deepLocks, o)
		}
	default:
		o.Lock.Add(^uint32(heap.ReentryUnit - 1))
	}
}

// release gives up o's monitor, however often it was entered, and returns the re-entry bits.
func (t *Thread) release(o *heap.Object) (reentries uint32) {
	word := o.Lock.And(^uint32(heap.OwnerMask | heap.ReentryMask))
	if word&heap.HasEntrants != 0 {
		t.vm.monitors.withQueues(o, (*monitorQueues).wakeEntrant)
	}
	return word & heap.ReentryMask
}

func (t *Thread) throwNotOwner() error {
	return t.Throw(IllegalMonitorStateException, "current thread is not owner")
}

// Wait is Object.wait, without end if the timeout is zero (JLS §17.2.1).
func (t *Thread) Wait(o *heap.Object, timeout time.Duration) error {
	if !t.HoldsLock(o) {
		return t.throwNotOwner()
	}
	if t.clearInterrupt() {
		return t.throwInterrupted("")
	}
	status, deadline := StatusWaiting, time.Time{}
	if timeout > 0 {
		status, deadline = StatusWaitingTimed, time.Now().Add(timeout)
	}
	defer t.setStatus(t.setStatus(status))
	t.vm.monitors.withQueues(o, func(q *monitorQueues) {
		q.move(t, amongWaiters)
	})
	reentries := t.release(o)
	notified, err := t.awaitDequeue(o, deadline)
	if err := t.Lock(o); err != nil {
		return err
	}
	o.Lock.Add(reentries)
	if err == nil && !notified && t.clearInterrupt() {
		return t.throwInterrupted("")
	}
	return err
}

// Notify is Object.notify, or notifyAll. The waiters sleep on, as entrants,
// until the monitor is free.
func (t *Thread) Notify(o *heap.Object, all bool) error {
	if !t.HoldsLock(o) {
		return t.throwNotOwner()
	}
	if o.Lock.Load()&heap.HasWaiters == 0 {
		return nil
	}
	t.vm.monitors.withQueues(o, func(q *monitorQueues) {
		for q.waiters.first != nil {
			waiter := q.waiters.first
			q.move(waiter, amongEntrants)
			waiter.setStatus(StatusBlocked)
			if !all {
				break
			}
		}
	})
	return nil
}

// BlockedOn is the object whose monitor the thread waits on or wants, or nil.
// Call it from Inspect.
func (t *Thread) BlockedOn() *heap.Object { return t.blockedOn }

// LockOwner is the thread that owns o's monitor, or nil.
func (vm *VM) LockOwner(o *heap.Object) *Thread {
	vm.threads.Lock()
	defer vm.threads.Unlock()
	if id := o.Lock.Load() >> heap.OwnerShift; id != 0 {
		return vm.threads.byID[id-1]
	}
	return nil
}
