package machine

import (
	"context"
	"sync/atomic"

	"github.com/gojvm/gojvm/interp/internal/heap"
)

// servingGo is the part of a thread that serves calls from Go.
type servingGo struct {
	presence atomic.Uint32
	retired  atomic.Bool     // it ends instead of becoming idle again
	caller   context.Context // of the innermost call from Go, or nil

	cancellation *cancellation
	callWatch    *callWatch // for the next call that can be cancelled
	meter        meter
	origin       *origin // of a thread that a mounted loader's code has started
}

// Caller is the context of the innermost call from Go that the thread serves, or nil.
func (t *Thread) Caller() context.Context { return t.caller }

// Serve runs body for a call from Go. Once ctx is done, the Java code that body runs is made to end.
func (t *Thread) Serve(ctx context.Context, body func(*Thread) error) error {
	return t.serve(ctx, body, false)
}

// ServeOnce is Serve for a thread whose next call is another caller's.
func (t *Thread) ServeOnce(ctx context.Context, body func(*Thread) error) error {
	return t.serve(ctx, body, true)
}

func (t *Thread) serve(ctx context.Context, body func(*Thread) error, pooled bool) (err error) {
	if t.vm.halted.Load() { // Close may have looked before the thread was taken
		return ErrHalted
	}
	outer, metered := t.caller, t.startMeter()
	outerTie := t.untie // of a goroutine that may be another
	t.caller, t.untie = ctx, nil
	t.vm.cpu.wake()
	if ctx.Done() == nil {
		err = body(t)
	} else if err = ctx.Err(); err == nil {
		var forced bool
		if forced, err = t.cancellable(ctx, outer, body); forced && pooled {
			t.retired.Store(true) // it may own locks that it was stopped from releasing
		}
	}
	t.leaveGoroutine(false)
	t.caller, t.untie = outer, outerTie
	if metered {
		t.meter = meter{}
	}
	if pooled {
		t.clearInterrupt()
	}
	if err != nil && t.vm.halted.Load() {
		return ErrHalted
	}
	return err
}

// ServeMethod is ServeOnce for one method, on a thread that was idle and with a context that is never done.
func (t *Thread) ServeMethod(ctx context.Context, m *heap.Method, args []heap.Value, describe func(*Thread, error) error) (v heap.Value, err error) {
	if t.vm.halted.Load() {
		return v, ErrHalted
	}
	metered := t.startMeter()
	t.caller = ctx
	t.vm.cpu.wake()
	if code := m.Code(); code != nil {
		v, err = t.run(code, args)
	} else {
		v, err = t.Call(m, args...)
	}
	if err != nil {
		if err = describe(t, err); t.vm.halted.Load() {
			err = ErrHalted
		}
	}
	t.leaveGoroutine(false)
	if t.caller = nil; metered {
		t.meter = meter{}
	}
	if t.vm.known.threadInterrupted.Flag(t.Object) {
		t.clearInterrupt()
	}
	return v, err
}

// SwapContextLoader sets the thread's context class loader, and returns the one before.
func (t *Thread) SwapContextLoader(classLoader *heap.Object) *heap.Object {
	before := t.vm.known.contextLoader.Ref(t.Object)
	t.vm.known.contextLoader.SetRef(t.Object, classLoader)
	return before
}
