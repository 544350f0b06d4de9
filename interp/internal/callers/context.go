package callers

import (
	"cmp"
	"context"
	"sync"

	"github.com/gojvm/gojvm/interp/internal/goruntime"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// A ThreadContext is a context whose calls run on one thread, above the frames that it has.
type ThreadContext struct {
	context.Context
	cancel context.CancelFunc
	thread *machine.Thread
	lock   *threadLock
	depth  int
	closed bool // guarded by lock

	goroutine uintptr        // that Java code has called, or zero
	outer     *ThreadContext // the goroutine's context before this one
}

type contextKey struct{ vm *machine.VM }

// A threadLock lets the goroutines that have a thread's contexts use it one at a time.
type threadLock struct {
	sync.Mutex
	changed  sync.Cond
	free     bool
	contexts int // they close in the reverse of the order in which they were opened
}

// Value finds the context under its key.
func (c *ThreadContext) Value(key any) any {
	if key == (contextKey{c.thread.VM()}) {
		return c
	}
	return c.Context.Value(key)
}

// OpenContext hands the thread to Go code until Close. The context is done when the
// call from Go that led here is, when the VM ends, and when it is closed.
func OpenContext(t *machine.Thread) *ThreadContext {
	c := openContext(cmp.Or(t.Caller(), context.Background()), t)
	c.goroutine = goruntime.Goroutine()
	outer, _ := machine.Shared[openContexts](t.VM()).Swap(c.goroutine, c)
	c.outer, _ = outer.(*ThreadContext)
	return c
}

// openContexts has the innermost context of each goroutine that Java code has called.
type openContexts struct{ sync.Map }

// Current is the context for a call that has been given none: that of the
// Go function that Java code has called on this goroutine, if there is one.
func Current(vm *machine.VM) context.Context {
	if c, ok := machine.Shared[openContexts](vm).Load(goruntime.Goroutine()); ok {
		return c.(*ThreadContext)
	}
	return context.Background()
}

func openContext(parent context.Context, t *machine.Thread) *ThreadContext {
	lock, _ := t.HostState.(*threadLock)
	if lock == nil {
		lock = &threadLock{}
		lock.changed.L, t.HostState = lock, lock
	}
	c := &ThreadContext{thread: t, lock: lock}
	c.Context, c.cancel = context.WithCancel(parent)
	lock.Lock()
	lock.contexts++
	c.depth = lock.contexts
	lock.Unlock()
	c.release()
	return c
}

// release frees the thread for the next call.
func (c *ThreadContext) release() {
	c.thread.WaitForHost(c.cancel)
	c.lock.Lock()
	defer c.lock.Unlock()
	c.lock.free = true
	c.lock.changed.Broadcast()
}

// acquire waits until the thread is free. It returns nil if the context has been closed.
func (c *ThreadContext) acquire(ctx context.Context) (*machine.Thread, error) {
	lock := c.lock
	lock.Lock()
	defer lock.Unlock()
	if !lock.free {
		defer context.AfterFunc(ctx, func() {
			lock.Lock()
			defer lock.Unlock()
			lock.changed.Broadcast()
		})()
	}
	for !lock.free && !c.closed && ctx.Err() == nil {
		lock.changed.Wait()
	}
	if c.closed || !lock.free {
		return nil, ctx.Err()
	}
	lock.free = false
	c.thread.ReturnFromHost()
	return c.thread, nil
}

// Close takes the thread back, once the calls that are using it have ended. It returns
// machine.ErrHalted if the VM has ended meanwhile.
func (c *ThreadContext) Close() error {
	if open := machine.Shared[openContexts](c.thread.VM()); c.outer != nil {
		open.Store(c.goroutine, c.outer)
	} else {
		open.Delete(c.goroutine)
	}
	c.cancel()
	lock := c.lock
	lock.Lock()
	defer lock.Unlock()
	c.closed = true
	lock.changed.Broadcast()
	for !lock.free || lock.contexts != c.depth {
		lock.changed.Wait()
	}
	lock.contexts--
	lock.free = false
	if c.thread.ReturnFromHost(); c.thread.VM().Err() != nil {
		return machine.ErrHalted
	}
	return nil
}
