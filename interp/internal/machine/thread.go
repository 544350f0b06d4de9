package machine

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync/atomic"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
	"github.com/gojvm/gojvm/interp/internal/stack"
)

// A Thread is a Java thread. It runs on one goroutine at a time, and only that
// goroutine may call its methods unless they say otherwise.
type Thread struct {
	Stack     stack.Stack
	reentries int // calls from Go that are in progress
	signals
	monitorState
	accounts accounts
	servingGo
	callingC
	watched
	virtual virtualState
	exempt  int64 // its part of what the heap limit does not count
	urgent  bool  // it may go a little beyond the heap limit, like the threads that it starts
	budget  int64 // bytes that it may allocate before the heap limit is looked at

	vm         *VM
	translator *ir.Translator
	statusIn   *heap.Object // the object that has the field threadStatus
	kind       threadKind
	alive      atomic.Bool // Object and statusIn are set for good

	// Object is the java.lang.Thread.
	Object *heap.Object
	// Context is for calls into the loader. It carries the thread; see ThreadOf.
	Context context.Context
	// HostState is for package callers.
	HostState any
	// ScopedValueCache is kept for java.lang.ScopedValue.
	ScopedValueCache *heap.Object
}

type threadKind uint8

const (
	userThread threadKind = iota
	daemonThread
	virtualThread // a daemon that management does not show
)

func platformKind(daemon bool) threadKind {
	if daemon {
		return daemonThread
	}
	return userThread
}

// VM is the machine that the thread belongs to.
func (t *Thread) VM() *VM { return t.vm }

type threadKey struct{}

// ThreadOf returns the thread on whose behalf the loader calls a policy or hook, or nil.
func ThreadOf(ctx context.Context) *Thread {
	t, _ := ctx.Value(threadKey{}).(*Thread)
	return t
}

// A Status is a value of Thread.threadStatus, which has JVMTI's bits.
type Status int32

// The statuses.
const (
	StatusTerminated   Status = 0x002
	StatusRunnable     Status = 0x005
	StatusSleeping     Status = 0x0e1
	StatusWaiting      Status = 0x191
	StatusWaitingTimed Status = 0x1a1
	StatusParked       Status = 0x291
	StatusParkedTimed  Status = 0x2a1
	StatusBlocked      Status = 0x401
)

// Status is the thread's status. Any goroutine may ask.
func (t *Thread) Status() Status { return Status(t.vm.known.threadStatus.Int(t.statusIn)) }

// setStatus returns the status before.
func (t *Thread) setStatus(s Status) Status {
	before := t.Status()
	t.accountForStatus(before, s)
	t.vm.known.threadStatus.Set(t.statusIn, heap.Int(s))
	return before
}

func (t *Thread) isInterrupted() bool { return t.vm.known.threadInterrupted.Get(t.Object).Bool() }

func (t *Thread) clearInterrupt() bool {
	interrupted := t.isInterrupted()
	if interrupted {
		t.vm.known.threadInterrupted.Set(t.Object, heap.Bool(false))
	}
	return interrupted
}

// stateHolder is the object that has a java.lang.Thread's status and daemon flag.
func (vm *VM) stateHolder(thread *heap.Object) *heap.Object {
	if vm.known.threadHolder != nil {
		return vm.known.threadHolder.Ref(thread)
	}
	return thread
}

// becomeAlive ties the thread to its Java object.
func (t *Thread) becomeAlive(object *heap.Object) {
	t.Object, t.statusIn = object, t.vm.stateHolder(object)
	heap.SetPeer(object, t)
	t.setStatus(StatusRunnable)
	t.vm.known.threadAlive.Set(object, heap.Long(int64(t.Stack.LockID)))
	t.alive.Store(true)
}

// Start is Thread.start: it runs a java.lang.Thread on a new goroutine.
func (t *Thread) Start(object *heap.Object) error {
	vm, state := t.vm, t.vm.stateHolder(object)
	if t.isBeingStopped() { // or a pool would replace the worker
		return t.throwCancelled()
	}
	kind := platformKind(vm.known.threadDaemon.Get(state).Bool())
	if vm.known.virtualThread != nil && object.InstanceOf(vm.known.virtualThread) {
		kind = virtualThread
		if err := t.readParallelism(); err != nil {
			return err
		}
	}
	ended := vm.admitThread()
	if ended == nil {
		return t.Throw(OutOfMemoryError, fmt.Sprintf("unable to create native thread: the VM's limit is %d", vm.limits.Load().Threads))
	}
	var started *Thread
	if kind == virtualThread || t.urgent || vm.systemAllowsThread() {
		started = vm.newThread(vm.known.threadStackSize.Get(state).Bits, kind)
	}
	if started == nil {
		ended()
		return t.Throw(OutOfMemoryError, "unable to create native thread: possibly out of memory or process/resource limits reached")
	}
	started.urgent = t.urgent
	started.setOrigin(t, object)
	started.ownsGoroutine = true
	started.becomeAlive(object)
	if kind == virtualThread {
		started.startVirtual(ended)
		return nil
	}
	go func() {
		started.Resume()
		var err error
		if stopped := vm.known.stillborn; stopped == nil || !stopped.Get(object).Bool() {
			_, err = started.CallMethod("java/lang/Thread", "run", "()V", heap.Ref(object))
		}
		started.endStarted(err, ended)
	}()
	return nil
}

func (t *Thread) endStarted(uncaught error, dying func()) {
	t.end(t.unlessStopped(uncaught), dying)
	t.noteEnd()
}

// Resume takes a new or suspended thread onto the calling goroutine.
func (t *Thread) Resume() {
	debug.SetPanicOnFault(true)
	t.ReturnFromHost()
}

// Suspend lets go of a thread that has no frames, until some goroutine resumes it.
func (t *Thread) Suspend() {
	t.leaveGoroutine(false)
	t.WaitForHost(func() {})
}

// End ends the thread, after handing an uncaught exception to its handler.
func (t *Thread) End(uncaught error) { t.end(uncaught, func() {}) }

// end calls dying just before other threads can see that this one has ended.
func (t *Thread) end(uncaught error, dying func()) {
	this := heap.Ref(t.Object)
	if thrown, ok := errors.AsType[*Exception](t.AsException(uncaught)); ok {
		_, err := t.CallMethod("java/lang/Thread", "dispatchUncaughtException", "(Ljava/lang/Throwable;)V", this, heap.Ref(thrown.Object))
		if second, ok := errors.AsType[*Exception](err); ok {
			fmt.Fprintf(t.vm.Options.Stderr, "\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n", second.Object.Class(), t.Name())
		}
	} else if uncaught != nil && !errors.Is(uncaught, ErrHalted) {
		t.vm.Halt(uncaught)
	}
	if t.stopError() == nil {
		// Neither failure can be reported to anyone, and the thread ends all the same.
		_, _ = t.CallMethod("java/lang/Thread", "exit", "()V", this)
		dying()
		_ = t.Synchronized(t.Object, func() error {
			t.setStatus(StatusTerminated)
			t.vm.known.threadAlive.Set(t.Object, heap.Long(0))
			return t.Notify(t.Object, true)
		})
	}
	t.leaveGoroutine(t.ownsGoroutine)
	heap.SetPeer[Thread](t.Object, nil)
	t.setBlocked(true, nil)
	t.vm.threads.remove(t)
}

// Name is the thread's name. Any goroutine may ask.
func (t *Thread) Name() string { return t.vm.GoString(t.vm.known.thread.Field("name").Ref(t.Object)) }

// IsDaemon reports whether the VM may end while the thread runs.
func (t *Thread) IsDaemon() bool { return t.kind != userThread }

// ThreadOfObject returns the live thread of a java.lang.Thread, or nil.
func ThreadOfObject(thread *heap.Object) *Thread { return heap.Peer[Thread](thread) }
