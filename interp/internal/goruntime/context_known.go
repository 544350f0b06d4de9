//go:build go1.26 && !go1.27 && goexperiment.greenteagc && linux && (amd64 || arm64) && !portable && !asan && !msan

package goruntime

import (
	"runtime"
	"unsafe"
)

// enter checks that the context is fresh, and then does as resume.
//
//go:noescape
func enter(c *Context)

// resume leaves Go's stack. It has no frame, and is the only function that writes the
// stack pointer: Go will not unwind through one that does.
//
//go:noescape
func resume(c *Context) //nolint:unused // assembly uses it

// serve is where generated code jumps, as if enter's caller had called it. It jumps back
// rather than return and be called again, which would upset the processor's return predictor.
//
//go:noescape
func serve(c *Context) //nolint:unused // assembly uses it

func serveAddress() uintptr

// What serve does after dispatch.
//
//nolint:unused // assembly uses them
const (
	thenReturn = iota
	thenEnter
	thenResume
)

// dispatch empties the barrier log before any safe point.
//
// Assumption: a nosplit function is never preempted, and nor is assembly.
//
//go:nosplit
//go:norace
func dispatch(c *Context) uintptr { //nolint:unused // assembly calls it
	for c.BarrierCount > 0 {
		c.BarrierCount--
		c.BarrierLog[c.BarrierCount%BarrierLogSize] = nil // the barrier of this store shades what it overwrites
	}
	switch {
	case c.Request == RequestFlush:
		return thenResume
	case c.host.Serve():
		return thenEnter
	}
	return thenReturn
}

// Init readies a context, which starts stale.
func (c *Context) Init(w *World, host Host) {
	c.world, c.host, c.ServeAddress = w, host, serveAddress()
}

// Enter runs generated code until the host's Serve says no more.
func (c *Context) Enter() { enter(c) }

// AcceptPoll undoes RequestPoll.
func (c *Context) AcceptPoll() { c.PollWord.Store(c.goroutine + stackGuardOffset) }

// Refresh answers RequestStale. It also does as AcceptPoll.
func (c *Context) Refresh() Staleness {
	p := c.world.pin()
	changes := c.world.changes.Load()
	stale := Staleness{p.marking && (c.Marking == 0 || c.sweepGeneration != p.sweepGeneration), changes != c.changes}
	c.goroutine, c.cache, c.sweepGeneration, c.changes = Goroutine(), uintptr(unsafe.Pointer(currentCache())), p.sweepGeneration, changes
	if c.Marking, c.Epoch, c.Allocators = 0, epochOf(p.sweepGeneration), uintptr(unsafe.Pointer(&p.allocators)); p.marking {
		c.Marking, c.Epoch = 1, 0
	}
	procUnpin()
	c.AcceptPoll()
	return stale
}

// Epoch changes when a collection has marked all that lives. So an object that is held
// during a call stays allocated, held or not, for as long as later calls give the same.
func Epoch() uint32 {
	procPin()
	generation := currentCache().flushGeneration
	procUnpin()
	return epochOf(generation)
}

// epochOf is never zero: a sweep generation is even.
func epochOf(sweepGeneration uint32) uint32 { return sweepGeneration + 1 }

// Interrupt makes every context stale, and returns once none is running generated code
// that was entered before.
//
// Assumption: ReadMemStats stops the world, which waits for generated code to poll.
func (w *World) Interrupt() {
	w.changes.Add(1)
	runtime.ReadMemStats(new(runtime.MemStats))
}
