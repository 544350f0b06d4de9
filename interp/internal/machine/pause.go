package machine

import (
	"runtime"
	"time"
)

// Sleep is Thread.sleep. Like Park and Yield, it must be the last thing that its native does.
func (t *Thread) Sleep(d time.Duration) error { return t.pause(StatusSleeping, time.Now().Add(d)) }

// Park is LockSupport.park, until the deadline if that is not zero.
func (t *Thread) Park(deadline time.Time) error {
	switch {
	case t.permit.Swap(false):
		return nil
	case deadline.IsZero():
		return t.pause(StatusParked, deadline)
	}
	return t.pause(StatusParkedTimed, deadline)
}

// Unpark is LockSupport.unpark. It also serves Thread.interrupt, which has set
// its flag before. Any goroutine may call it.
func (t *Thread) Unpark() {
	t.permit.Store(true)
	t.signal()
}

// Yield is Thread.yield.
func (t *Thread) Yield() error {
	switch {
	case t.kind != virtualThread || !t.vm.carriers.areWanted():
		runtime.Gosched()
		return nil
	case t.mayUnmount():
		t.virtual.deadline = time.Time{}
		t.signal()
		return errUnmounted
	}
	return t.Blocking(func() {}, func() {})
}

func (t *Thread) pause(status Status, deadline time.Time) error {
	if t.kind == virtualThread && expired(deadline) && !t.isInterrupted() {
		return t.Yield() // or a loop of short pauses would keep its carrier
	}
	t.setStatus(status)
	return t.finishPause(status, deadline)
}

// continuePause is for a thread that has been mounted again.
func (t *Thread) continuePause() error {
	select {
	case <-t.wake:
	default:
	}
	if status := t.Status(); status != StatusRunnable {
		return t.finishPause(status, t.virtual.deadline)
	}
	return nil // it has yielded
}

func (t *Thread) finishPause(status Status, deadline time.Time) (err error) {
	for err == nil && (status == StatusSleeping || !t.permit.Swap(false)) && !t.isInterrupted() && !expired(deadline) {
		if !t.mayUnmount() {
			err = t.awaitSignal(deadline)
		} else if err = t.stopError(); err == nil {
			t.virtual.deadline = deadline
			return errUnmounted
		}
	}
	t.setStatus(StatusRunnable)
	switch {
	case status == StatusSleeping && err == nil && t.clearInterrupt():
		return t.throwInterrupted("sleep interrupted")
	case status != StatusSleeping && err != nil:
		t.leaveLockQueue()
	}
	return err
}
