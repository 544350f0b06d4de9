package machine

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"
)

// watchDelay is how long a call may run before anything waits on its context.
// Most calls are over by then, and to register with a context costs more than they do.
const watchDelay = time.Millisecond

// A Grace is what comes before the interrupt, when a call's context is done.
// The context has a *Grace under GraceKey.
type Grace struct {
	Period time.Duration
	Stop   func(context.Context) // may be nil
}

// GraceKey is the key of a context's Grace.
type GraceKey struct{}

// The states of a callWatch.
const (
	noCall = iota
	callRunning
	callWatched
)

// A callWatch ends a thread's calls when their contexts are done. It serves one call after another.
type callWatch struct {
	thread *Thread
	state  atomic.Uint32
	armed  atomic.Bool // timer will fire
	timer  *time.Timer
	inner  *callWatch // for the calls that this one's lead to

	// These belong to the watching goroutine from callWatched until it sends on released.
	ctx, outerCtx   context.Context
	cancellation    *cancellation
	forced          bool
	ended, released chan struct{}
}

// cancellable runs body, and ends it if ctx is done first. The error is then that of ctx.
func (t *Thread) cancellable(ctx, outerCtx context.Context, body func(*Thread) error) (forced bool, err error) {
	w, outer := t.callWatch, t.cancellation
	if w == nil {
		w = &callWatch{thread: t, cancellation: newCancellation(), ended: make(chan struct{}), released: make(chan struct{})}
		w.timer = time.AfterFunc(watchDelay, w.watch)
	}
	w.ctx, w.outerCtx, t.cancellation, t.callWatch = ctx, outerCtx, w.cancellation, w.inner
	if w.state.Store(callRunning); !w.armed.Load() {
		w.armed.Store(true)
		w.timer.Reset(watchDelay)
	}
	err = body(t)
	if !w.state.CompareAndSwap(callRunning, noCall) {
		forced = w.release()
	}
	w.ctx, w.outerCtx, w.inner, t.cancellation, t.callWatch = nil, nil, t.callWatch, outer, w

	switch cause := ctx.Err(); {
	case cause == nil:
	case forced || ctx.Value(GraceKey{}) == nil:
		err = cause
	case err != nil:
		err = fmt.Errorf("%w: %w", cause, err)
	}
	if t.isCancelled() {
		t.requestCancel(outer)
	}
	return forced, err
}

// release takes a call that has ended from the goroutine that watches it.
func (w *callWatch) release() (forced bool) {
	t := w.thread
	t.WaitForHost(func() {}) // Grace.Stop may be running
	w.ended <- struct{}{}
	<-w.released
	t.ReturnFromHost()
	w.state.Store(noCall)
	if forced, w.forced = w.forced, false; forced {
		w.cancellation = newCancellation()
		t.clearInterrupt()
	}
	return forced
}

// watch runs when the timer fires, and stays with the call in progress until that has ended.
func (w *callWatch) watch() {
	if w.armed.Store(false); !w.state.CompareAndSwap(callRunning, callWatched) {
		return
	}
	defer func() { w.released <- struct{}{} }()
	select {
	case <-w.ended:
		return
	case <-w.ctx.Done():
	}
	if grace, _ := w.ctx.Value(GraceKey{}).(*Grace); grace != nil {
		period, cancel := context.WithTimeout(context.Background(), grace.Period)
		defer cancel()
		// A call that is nested in another with the same Grace leaves Stop to that one.
		if grace.Stop != nil && (w.outerCtx == nil || w.outerCtx.Value(GraceKey{}) != grace || w.outerCtx.Err() == nil) {
			stopped := make(chan struct{})
			go func() {
				defer close(stopped)
				grace.Stop(period)
			}()
			defer func() { <-stopped }() // or it could hit the caller's next call
		}
		select {
		case <-w.ended:
			return
		case <-period.Done():
		}
	}
	if w.forced = true; !w.thread.force(w.cancellation, w.ended) {
		<-w.ended
	}
}
