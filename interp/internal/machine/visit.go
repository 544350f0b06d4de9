package machine

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gojvm/gojvm/interp/internal/heap"
)

// The values of guest.presence.
const (
	present = iota // a goroutine is running the thread
	resting        // it is in the pool, for whoever claims it first
	away           // it is suspended, or waits for Go code of the host's
)

// guest is the part of a thread that serves calls from Go.
type guest struct {
	presence atomic.Uint32
	retired  atomic.Bool     // it ends instead of resting again
	caller   context.Context // of the innermost call from Go, or nil

	cancellation *cancellation
	meter        meter
	turns        turns
}

// maxPooled bounds the threads that are kept after a burst of calls.
const maxPooled = 256

type threadPool struct {
	sync.Mutex
	threads atomic.Pointer[[]*Thread] // replaced, never changed
	serial  atomic.Int64
}

func (p *threadPool) all() []*Thread {
	if threads := p.threads.Load(); threads != nil {
		return *threads
	}
	return nil
}

// claim takes a resting thread, or returns nil. The search starts at a place that
// depends on the goroutine's stack, so that each tends to meet its own thread again.
func (p *threadPool) claim() *Thread {
	const goldenRatio = 0x9e3779b9
	threads := p.all()
	hash := uint32(uintptr(unsafe.Pointer(&threads))>>12) * goldenRatio
	i := int(uint64(hash) * uint64(len(threads)) >> 32)
	for range threads {
		if t := threads[i]; t.presence.Load() == resting && t.presence.CompareAndSwap(resting, present) {
			return t
		}
		if i++; i == len(threads) {
			i = 0
		}
	}
	return nil
}

func (p *threadPool) add(t *Thread) {
	p.Lock()
	defer p.Unlock()
	threads := slices.DeleteFunc(slices.Clone(p.all()), func(t *Thread) bool { return t.retired.Load() })
	if len(threads) == maxPooled {
		t.retired.Store(true)
		return
	}
	p.threads.Store(new(append(threads, t)))
}

// RenewPool ends the pooled threads, each after its call, and so drops what their
// stacks and ThreadLocals refer to.
func (vm *VM) RenewPool() {
	vm.pool.Lock()
	threads := vm.pool.all()
	vm.pool.threads.Store(nil)
	vm.pool.Unlock()
	for _, t := range threads {
		t.retired.Store(true)
		t.attend()
	}
}

// Visit runs body on the thread that ctx has on loan, or else on one from the
// pool. Once ctx is done, the Java code that body runs is made to end.
func (vm *VM) Visit(ctx context.Context, body func(*Thread) error) (err error) {
	if vm.halted.Load() {
		return ErrHalted
	}
	var t *Thread
	loan, _ := ctx.Value(loanKey{vm}).(*Loan)
	if loan != nil {
		if t, err = loan.take(ctx); err != nil {
			return err
		}
	}
	if t == nil {
		if loan, t = nil, vm.pool.claim(); t == nil {
			if t, err = vm.attachGuest(); err != nil {
				return err
			}
			vm.pool.add(t)
		}
	}

	returned, faults := false, debug.SetPanicOnFault(true)
	defer func() {
		debug.SetPanicOnFault(faults)
		if !returned { // code of the host's has panicked, and the stack is beyond repair
			vm.halt(fmt.Errorf("a panic or runtime.Goexit has cut short a call on thread %q", t.Name()))
		}
		if loan != nil {
			loan.offer()
		} else {
			t.rest()
		}
	}()
	err = t.serve(ctx, body, loan == nil)
	returned = true
	return err
}

// Serve is like Visit, on a thread that the caller has attached.
func (t *Thread) Serve(ctx context.Context, body func(*Thread) error) error {
	return t.serve(ctx, body, false)
}

func (t *Thread) serve(ctx context.Context, body func(*Thread) error, pooled bool) (err error) {
	if t.vm.halted.Load() { // Close may have looked before the thread was taken
		return ErrHalted
	}
	outer, metered := t.caller, t.startMeter()
	t.caller = ctx
	if ctx.Done() == nil {
		err = body(t)
	} else if err = ctx.Err(); err == nil {
		var cancelled bool
		if cancelled, err = t.cancellable(ctx, body); cancelled && pooled {
			t.retired.Store(true) // it may own locks that it was stopped from releasing
		}
	}
	t.caller = outer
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

// attachGuest makes a thread for calls from Go.
func (vm *VM) attachGuest() (*Thread, error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	t, err := vm.Attach(fmt.Sprintf("go-%d", vm.pool.serial.Add(1)), true)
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

// SwapContextLoader sets the thread's context class loader, and returns the one before.
func (t *Thread) SwapContextLoader(classLoader *heap.Object) *heap.Object {
	before := t.vm.known.contextLoader.Ref(t.Object)
	t.vm.known.contextLoader.SetRef(t.Object, classLoader)
	return before
}

// rest puts a claimed thread back. Nobody polls for a resting thread, so whoever
// wants something of it says so first and then tries to claim it; see attend.
func (t *Thread) rest() {
	for {
		t.presence.Store(resting)
		if t.limit.Load() != 0 && !t.retired.Load() && !t.vm.halted.Load() || !t.presence.CompareAndSwap(resting, present) {
			return
		}
		if t.answerPoll() != nil || t.retired.Load() {
			t.End(nil)
			return
		}
	}
}

// attend answers for a thread if it is resting.
func (t *Thread) attend() {
	if t.presence.CompareAndSwap(resting, present) {
		t.rest()
	}
}

// leave marks the thread as one that Close need not wait for.
func (t *Thread) leave() {
	t.presence.Store(away)
	t.vm.noteDeparture()
}

func (vm *VM) noteDeparture() {
	if vm.halted.Load() {
		vm.departures.L.Lock()
		defer vm.departures.L.Unlock()
		vm.departures.Broadcast()
	}
}

// awaitDepartures returns when no thread of a halted VM is running. It does not
// wait for Go code of the host's, which may be what is closing the VM.
func (vm *VM) awaitDepartures() {
	vm.departures.L.Lock()
	defer vm.departures.L.Unlock()
	for slices.ContainsFunc(vm.Threads(), func(t *Thread) bool { return t.presence.Load() == present }) {
		vm.departures.Wait()
	}
}
