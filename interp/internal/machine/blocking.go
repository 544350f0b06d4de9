package machine

import (
	"sync"
	"sync/atomic"
	"time"
)

// signals is what other goroutines use to get a thread's attention.
type signals struct {
	// unsampled is the processor time, in nanoseconds, that the profiler has yet to charge to a stack.
	unsampled atomic.Int64

	wake   chan struct{} // holds at most one token; a sleeper rechecks its own condition
	permit atomic.Bool   // of LockSupport.park
	timer  *time.Timer

	control controlRequests

	mu        sync.Mutex
	blocked   bool   // the Java stack stays as it is until mu is taken again
	unblock   func() // ends the blocking call in progress
	inspector []inspection
}

type inspection struct {
	look func()
	done chan struct{}
}

// answerPoll serves whoever has requested a poll.
func (t *Thread) answerPoll() error {
	t.serveRequests()
	if t.isCancelled() && !t.vm.halted.Load() {
		return t.pollCancelled()
	}
	if t.control.arePending() && t.Stack.Top.Code.Method != nil { // another goroutine may answer for an idle thread
		if err := t.obeyControl(); err != nil {
			return err
		}
	}
	return t.stopError()
}

func (t *Thread) serveRequests() {
	t.Stack.AcceptPoll()
	t.sample()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.serveInspections()
}

// stopError says why the thread must stop running Java code, if it must.
func (t *Thread) stopError() error {
	if t.vm.halted.Load() {
		t.Stack.RequestPoll()
		return ErrHalted
	}
	if t.isOverdue() {
		return t.throwCancelled()
	}
	return nil
}

// stop makes the thread notice stopError, whatever it is doing.
func (t *Thread) stop() {
	t.Stack.RequestPoll()
	t.signal()
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.unblock != nil {
		t.unblock()
	}
}

func (t *Thread) serveInspections() {
	for _, request := range t.inspector {
		t.showTo(request.look)
		close(request.done)
	}
	t.inspector = nil
}

// showTo needs the stack to stand still.
func (t *Thread) showTo(look func()) {
	if t.Stack.IsPacked() {
		t.Stack.Unpack()
		defer t.Stack.Pack()
	}
	look()
}

// Inspect runs look while target's stack stands still. look must not run Java code.
func (t *Thread) Inspect(target *Thread, look func()) {
	if target == t {
		look()
		return
	}
	t.standStill(func() { target.inspect(look) })
}

// InspectAll runs look for each thread, one at a time, while that thread's stack stands still.
// It asks all before it waits for any, as each may have to wait for a processor.
func (t *Thread) InspectAll(look func(*Thread)) {
	t.standStill(func() {
		var one sync.Mutex
		var answers []chan struct{}
		for _, other := range t.vm.Threads() {
			done := other.requestInspection(func() {
				one.Lock()
				defer one.Unlock()
				look(other)
			})
			if done != nil {
				answers = append(answers, done)
			}
		}
		for _, done := range answers {
			<-done
		}
	})
}

// standStill lets others look at the thread during a call that ends by itself. A stop is noticed at the next poll.
func (t *Thread) standStill(call func()) {
	t.setBlocked(true, nil)
	defer t.setBlocked(false, nil)
	call()
}

func (t *Thread) inspect(look func()) {
	if done := t.requestInspection(look); done != nil {
		<-done
	}
}

// requestInspection returns nil if look has run already.
func (t *Thread) requestInspection(look func()) (done chan struct{}) {
	t.mu.Lock()
	if t.blocked {
		defer t.mu.Unlock()
		t.showTo(look)
		return nil
	}
	request := inspection{look, make(chan struct{})}
	t.inspector = append(t.inspector, request)
	t.Stack.RequestPoll()
	t.mu.Unlock()
	t.answerIfIdle()
	return request.done
}

// IsBlocked reports whether the thread is in a blocking call. Any goroutine may ask.
func (t *Thread) IsBlocked() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.blocked
}

func (t *Thread) setBlocked(blocked bool, unblock func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.serveInspections()
	if t.blocked, t.unblock = blocked, unblock; blocked {
		t.accounts.running.stop(t.vm.uptime())
	} else {
		t.accounts.running.start(t.vm.uptime())
		t.vm.cpu.wake()
	}
}

// Blocking runs a call that may take any length of time and runs no Java code.
// If the thread is stopped meanwhile, unblock is called from another goroutine
// and must make the call return, even if it has not quite begun. unblock is nil
// for a call that ends by itself, during which a virtual thread keeps its
// carrier. The error is the reason for the stop.
func (t *Thread) Blocking(unblock, call func()) error {
	t.setBlocked(true, unblock)
	defer t.setBlocked(false, nil)
	if err := t.stopError(); err != nil {
		return err
	}
	if unblock != nil {
		t.leaveCarrier()
		defer t.regainCarrier()
	}
	call()
	return t.stopError()
}

func (t *Thread) signal() {
	select {
	case t.wake <- struct{}{}:
	default:
	}
	if t.virtual.unmounted.Load() && t.virtual.unmounted.Swap(false) {
		t.queueToMount()
	}
}

// awaitSignal sleeps until signal is called or the deadline, if not zero, passes.
// It may also return early.
func (t *Thread) awaitSignal(deadline time.Time) error {
	return t.Blocking(func() {}, func() { // stop signals
		if deadline.IsZero() {
			<-t.wake
			return
		}
		if t.timer == nil {
			t.timer = time.NewTimer(time.Until(deadline))
		} else {
			t.timer.Reset(time.Until(deadline))
		}
		select {
		case <-t.wake:
			t.timer.Stop()
		case <-t.timer.C:
		}
	})
}

func expired(deadline time.Time) bool { return !deadline.IsZero() && !time.Now().Before(deadline) }

// Duration is n units, or a century if that is less. Java's longest timeouts overflow Go's.
func Duration(n int64, unit time.Duration) time.Duration {
	const century = 100 * 365 * 24 * time.Hour
	return time.Duration(min(n, int64(century/unit))) * unit
}
