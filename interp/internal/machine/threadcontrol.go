package machine

import (
	"sync/atomic"
	"time"

	"github.com/gojvm/gojvm/interp/internal/heap"
)

// controlRequests are those of Thread.stop and Thread.suspend, which releases after 17 refuse themselves.
type controlRequests struct {
	toThrow   atomic.Pointer[heap.Object]
	suspended atomic.Bool
}

func (r *controlRequests) arePending() bool { return r.toThrow.Load() != nil || r.suspended.Load() }

// ThrowIn makes a thread throw at its next poll (JVMS §2.10). As on HotSpot it is interrupted too, which ends a sleep or a wait.
func (t *Thread) ThrowIn(target *Thread, throwable *heap.Object) error {
	if target == t {
		return t.Raise(throwable)
	}
	target.control.toThrow.Store(throwable)
	target.Stack.RequestPoll()
	t.vm.known.threadInterrupted.Set(target.Object, heap.Bool(true))
	target.Unpark()
	return nil
}

// SetSuspended holds a thread at its next poll, or lets it go on.
func (t *Thread) SetSuspended(target *Thread, suspended bool) error {
	if target.control.suspended.Store(suspended); !suspended {
		target.signal()
		return nil
	}
	if target == t {
		return t.obeyControl()
	}
	target.Stack.RequestPoll() // for one that is blocked, too
	t.standStill(func() {
		for target.control.suspended.Load() && target.presence.Load() == running && !target.IsBlocked() {
			time.Sleep(50 * time.Microsecond)
		}
	})
	return nil
}

func (t *Thread) obeyControl() error {
	for t.control.suspended.Load() {
		if err := t.awaitSignal(time.Time{}); err != nil {
			return err
		}
	}
	if throwable := t.control.toThrow.Swap(nil); throwable != nil {
		return t.Raise(throwable)
	}
	return nil
}

// throwInterrupted gives way to ThrowIn, whose interrupt is only a means.
func (t *Thread) throwInterrupted(message string) error {
	if err := t.obeyControl(); err != nil {
		return err
	}
	return t.Throw(InterruptedException, message)
}
