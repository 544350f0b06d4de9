// Package callers gives the Go code that calls into a VM the Java threads to do it on.
package callers

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/goruntime"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// maxPooled bounds the threads that are kept after a burst of calls.
const maxPooled = 256

// A Pool holds the threads that serve one VM's calls from Go.
type Pool struct {
	vm      *machine.VM
	mu      sync.Mutex
	threads atomic.Pointer[[]*machine.Thread] // replaced, never changed
	serial  atomic.Int64
}

// NewPool returns a pool that has no thread yet.
func NewPool(vm *machine.VM) *Pool { return &Pool{vm: vm} }

func (p *Pool) all() []*machine.Thread {
	if threads := p.threads.Load(); threads != nil {
		return *threads
	}
	return nil
}

// claim takes an idle thread, or returns nil. The search starts at a place that
// depends on the goroutine, so that each tends to meet its own thread again.
func (p *Pool) claim() *machine.Thread {
	const goldenRatio = 0x9e3779b9
	threads := p.all()
	hash := uint32(goruntime.Goroutine()>>5) * goldenRatio
	i := int(uint64(hash) * uint64(len(threads)) >> 32)
	for range threads {
		if t := threads[i]; t.Claim() {
			return t
		}
		if i++; i == len(threads) {
			i = 0
		}
	}
	return nil
}

func (p *Pool) add(t *machine.Thread) {
	p.mu.Lock()
	defer p.mu.Unlock()
	threads := slices.DeleteFunc(slices.Clone(p.all()), (*machine.Thread).IsRetired)
	if len(threads) == maxPooled {
		t.Retire()
		return
	}
	p.threads.Store(new(append(threads, t)))
}

// Renew ends the pooled threads, each after its call, and so drops what their
// stacks and ThreadLocals refer to, and the compiled code that keeps classes from being unloaded.
func (p *Pool) Renew() {
	p.vm.Versions.Invalidate(code.Assumption{Global: code.NoUnloading})
	p.mu.Lock()
	threads := p.all()
	p.threads.Store(nil)
	p.mu.Unlock()
	for _, t := range threads {
		t.Retire()
	}
}

// Call runs body on the thread that ctx names, or else on one from the
// pool. Once ctx is done, the Java code that body runs is made to end.
func (p *Pool) Call(ctx context.Context, body func(*machine.Thread) error) (err error) {
	if p.vm.Err() != nil {
		return machine.ErrHalted
	}
	var t *machine.Thread
	named, _ := ctx.Value(contextKey{p.vm}).(*ThreadContext)
	if named != nil {
		if t, err = named.acquire(ctx); err != nil {
			return err
		}
	}
	if t == nil {
		if named, t = nil, p.claim(); t == nil {
			if t, err = p.attach(); err != nil {
				return err
			}
			p.add(t)
		}
	}

	returned, faults := false, debug.SetPanicOnFault(true)
	defer func() {
		debug.SetPanicOnFault(faults)
		if !returned {
			p.abandon(t)
		}
		if named != nil {
			named.release()
		} else {
			t.Release()
		}
	}()
	if named != nil {
		err = t.Serve(ctx, body)
	} else {
		err = t.ServeOnce(ctx, body)
	}
	returned = true
	return err
}

// abandon ends the VM, since code of the host's has panicked and left the stack beyond repair.
func (p *Pool) abandon(t *machine.Thread) {
	p.vm.Halt(fmt.Errorf("a panic or runtime.Goexit has cut short a call on thread %q", t.Name()))
}

// CallMethod is Call for a body that calls one method and hands its error to describe. With
// a context that names no thread and is never done, it takes a much shorter way.
func (p *Pool) CallMethod(ctx context.Context, m *heap.Method, args []heap.Value, describe func(*machine.Thread, error) error) (v heap.Value, err error) {
	var t *machine.Thread
	if ctx == context.Background() || ctx.Done() == nil && ctx.Value(contextKey{p.vm}) == nil {
		if threads := p.all(); len(threads) == 1 && threads[0].Claim() {
			t = threads[0]
		} else {
			t = p.claim()
		}
	}
	if t == nil {
		err = p.Call(ctx, func(t *machine.Thread) (err error) {
			if v, err = t.Call(m, args...); err != nil {
				return describe(t, err)
			}
			return nil
		})
		return v, err
	}
	returned, faults := false, debug.SetPanicOnFault(true)
	defer func() {
		if debug.SetPanicOnFault(faults); !returned {
			p.abandon(t)
		}
		t.Release()
	}()
	v, err = t.ServeMethod(ctx, m, args, describe)
	returned = true
	return v, err
}

// attach makes a thread for calls from Go.
func (p *Pool) attach() (*machine.Thread, error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	t, err := p.vm.Attach(fmt.Sprintf("go-%d", p.serial.Add(1)), true)
	if err != nil {
		return nil, err
	}
	system, err := t.CallStatic("java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;")
	if err != nil {
		t.End(nil)
		return nil, err
	}
	t.SwapContextLoader(system.Ref)
	return t, nil
}

// Hold makes a thread that serves the context it returns, until that is done.
func (p *Pool) Hold(ctx context.Context) (context.Context, context.CancelFunc, error) {
	if p.vm.Err() != nil {
		return nil, nil, machine.ErrHalted
	}
	t, err := p.attach()
	if err != nil {
		return nil, nil, err
	}
	c := openContext(ctx, t)
	context.AfterFunc(c.Context, func() {
		_ = c.Close() // End minds a VM that has ended
		t.End(nil)
	})
	return c, c.cancel, nil
}
