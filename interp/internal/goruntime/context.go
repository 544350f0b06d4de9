package goruntime

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

// Generated code runs on a stack of its own, inside a call of Enter. Go cannot stop it, so it
// keeps these rules:
//
//   - It polls: whenever the word at Context.PollWord equals PollValue, it calls Go.
//   - Across a call of Go, its references are only in memory that Go knows to hold pointers.
//   - It stores into that memory with no barrier. In return, whenever a collection has begun,
//     Host.Serve finds the context stale and passes all of it to Shade before the code goes on.
//   - While Context.Marking is set, it logs each reference that it overwrites in the heap. With
//     the stack shaded, that is all that Go's hybrid barrier needs.

// PollValue is what Go writes to a goroutine's stack guard to preempt it.
const PollValue = -1314

// BarrierLogSize is how many references generated code may log between calls of Go.
const BarrierLogSize = 64

// The requests that this package answers or makes itself. A Host may number others from FirstHostRequest.
const (
	// RequestStale says that generated code has not been entered, because Refresh is due.
	RequestStale = iota
	// RequestFlush empties the barrier log, and goes on with no safe point in between.
	RequestFlush
	FirstHostRequest
)

// A Host is the Go side of a Context.
type Host interface {
	// Serve answers Context.Request, and reports whether generated code goes on at Context.Resume.
	Serve() bool
}

// A Context is what one thread's generated code shares with Go. The exported fields are those that it uses.
type Context struct {
	PollWord   atomic.Uintptr
	Allocators uintptr // of the processor that runs it; see Allocator
	Marking    uint32
	Request    uint32
	// Epoch is what the function of that name gives, and zero while the collector marks.
	Epoch uint32

	// Enter sets the code's stack pointer to SP, and jumps to Resume. To call Go, the code saves its
	// stack pointer in SP, sets Request, restores the Go registers and jumps to ServeAddress.
	SP, Resume                      uintptr
	GoSP, GoFramePointer, GoLinkage uintptr
	ServeAddress                    uintptr

	// What held at the last Refresh, and must hold to enter.
	goroutine, cache uintptr
	sweepGeneration  uint32
	changes          uint32

	world *World
	host  Host
	sink  unsafe.Pointer

	BarrierCount uintptr
	BarrierLog   [BarrierLogSize]unsafe.Pointer
}

// A World is what the contexts of one VM share.
type World struct {
	changes    atomic.Uint32
	mu         sync.Mutex
	processors atomic.Pointer[[]*processor] // by Go's number for each
	shapes     map[shapeKey]*Shape
}

// alwaysPoll is what PollWord points to when someone other than Go's scheduler wants a poll.
var alwaysPoll int64 = PollValue

// Host is what Init was given.
func (c *Context) Host() Host { return c.host }

// RequestPoll makes generated code poll until AcceptPoll or Refresh. Any goroutine may call it.
func (c *Context) RequestPoll() { c.PollWord.Store(uintptr(unsafe.Pointer(&alwaysPoll))) }

// IsPollRequested reports whether RequestPoll is in force.
func (c *Context) IsPollRequested() bool {
	return c.PollWord.Load() == uintptr(unsafe.Pointer(&alwaysPoll))
}

// Shade tells a collection that is under way of a reference that generated code holds.
//
//go:norace
//go:noinline
func (c *Context) Shade(reference unsafe.Pointer) { c.sink = reference }

// Staleness says why Refresh was due.
type Staleness struct {
	Collection bool // one has begun, and the stack must be shaded
	Change     bool // World.Interrupt has been called
}
