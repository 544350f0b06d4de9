package machine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
	"github.com/gojvm/gojvm/interp/internal/stack"
)

// A Thread is a Java thread. It runs on one goroutine at a time, and only that
// goroutine may call its methods unless they say otherwise.
type Thread struct {
	// Stack comes first, so that the hot loop finds it at the thread's own address.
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

// threadList holds the live threads.
type threadList struct {
	sync.Mutex
	byID       []*Thread // at the owner number in a lock word, less one
	freeIDs    []uint32
	nonDaemons int
	idle       *Thread // waits for nonDaemons to reach zero
	counts     ThreadCounts
	size       atomic.Int64 // with the virtual ones
	room       atomic.Int64 // how many platform threads the system is known to allow
}

// ThreadCounts are the figures of ThreadMXBean.
type ThreadCounts struct{ Live, Daemons, Peak, Started int }

const (
	maxThreads = heap.OwnerMask >> heap.OwnerShift
	// A full stack takes four times its nominal size, and as much again while it grows.
	stacksInMappable = 32
)

// newThread enters a thread that has no Java object yet in the list. It returns nil if there is no room.
func (vm *VM) newThread(stackSize int64, kind threadKind) *Thread {
	stackSize = min(cmp.Or(max(stackSize, 0), vm.Options.StackSize), vm.memory.mappable/stacksInMappable)
	t := &Thread{vm: vm, kind: kind}
	t.Context = context.WithValue(context.Background(), threadKey{}, t)
	t.wake, t.blocked = make(chan struct{}, 1), true
	t.Stack.Profiling = vm.compiler != nil
	t.Stack.Init(stackSize, vm.gateway)

	list := &vm.threads
	list.Lock()
	defer list.Unlock()
	if len(list.freeIDs) == 0 {
		if len(list.byID) == maxThreads {
			return nil
		}
		list.byID = append(list.byID, nil)
		list.freeIDs = append(list.freeIDs, uint32(len(list.byID)))
	}
	id := list.freeIDs[len(list.freeIDs)-1]
	list.freeIDs, list.byID[id-1], t.Stack.LockID = list.freeIDs[:len(list.freeIDs)-1], t, id<<heap.OwnerShift
	t.exemptThread()
	list.count(t, 1)
	if vm.halted.Load() {
		t.Stack.RequestPoll()
	}
	return t
}

func (list *threadList) count(t *Thread, change int) {
	if list.size.Add(int64(change)); t.kind == virtualThread {
		return
	}
	list.counts.Started += max(change, 0)
	list.counts.Live += change
	list.counts.Peak = max(list.counts.Peak, list.counts.Live)
	if t.IsDaemon() {
		list.counts.Daemons += change
	} else if list.nonDaemons += change; list.nonDaemons == 0 && list.idle != nil {
		list.idle.signal()
	}
}

func (list *threadList) remove(t *Thread) {
	defer t.vm.noteDeparture()
	t.inspect(func() {
		t.presence.Store(gone)
		t.exemptThread()
	})
	list.Lock()
	defer list.Unlock()
	id := t.Stack.LockID >> heap.OwnerShift
	list.byID[id-1], list.freeIDs = nil, append(list.freeIDs, id)
	list.count(t, -1)
	t.vm.allocatedByEnded.Add(t.allocated())
}

// Threads returns the live threads.
func (vm *VM) Threads() []*Thread {
	vm.threads.Lock()
	defer vm.threads.Unlock()
	return slices.DeleteFunc(slices.Clone(vm.threads.byID), func(t *Thread) bool { return t == nil })
}

// PlatformThreads returns the live java.lang.Threads that are not virtual.
func (vm *VM) PlatformThreads() (objects []*heap.Object) {
	for _, t := range vm.Threads() {
		if t.alive.Load() && t.kind != virtualThread {
			objects = append(objects, t.Object)
		}
	}
	return objects
}

// ThreadCounts returns the figures so far, and first resets the peak if asked to.
func (vm *VM) ThreadCounts(resetPeak bool) ThreadCounts {
	vm.threads.Lock()
	defer vm.threads.Unlock()
	if resetPeak {
		vm.threads.counts.Peak = vm.threads.counts.Live
	}
	return vm.threads.counts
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

// Attach makes the calling goroutine a new Java thread of the main group, until End.
func (vm *VM) Attach(name string, daemon bool) (*Thread, error) {
	return vm.AttachTo(nil, name, daemon)
}

// AttachTo is Attach with a ThreadGroup, which may be nil.
func (vm *VM) AttachTo(group *heap.Object, name string, daemon bool) (*Thread, error) {
	return vm.attach(cmp.Or(group, vm.mainGroup), name, daemon, false)
}

// AttachUrgent is Attach for a daemon that must get through though the heap is full, as for SIGTERM.
func (vm *VM) AttachUrgent(name string) (*Thread, error) {
	return vm.attach(vm.mainGroup, name, true, true)
}

func (vm *VM) attach(group *heap.Object, name string, daemon, urgent bool) (*Thread, error) {
	t := vm.newThread(0, platformKind(daemon))
	if t == nil {
		return nil, errors.New("too many threads")
	}
	t.urgent = urgent
	t.Resume()
	err := t.constructObject(group, name)
	if err == nil {
		err = t.joinGroup(group)
	}
	if err != nil {
		t.setBlocked(true, nil)
		vm.threads.remove(t)
		return nil, err
	}
	return t, nil
}

// constructObject gives a running thread its Java object. That is current before
// its constructor runs, since the constructor copies from the current thread.
func (t *Thread) constructObject(group *heap.Object, name string) error {
	k := &t.vm.known
	t.Object = k.thread.Allocate()
	t.statusIn = k.threadStatus.Class.Allocate() // until the constructor has made the real one
	if priority := k.thread.Field("priority"); priority != nil {
		const normalPriority = 5
		priority.Set(t.Object, heap.Int(normalPriority))
	}
	heap.SetPeer(t.Object, t)
	constructor, err := methodNamed(k.thread, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V")
	if err != nil {
		return err
	}
	if _, err := t.Call(constructor, heap.Ref(t.Object), heap.Ref(group), heap.Ref(t.vm.NewString(name))); err != nil {
		return err
	}
	k.threadDaemon.Set(t.vm.stateHolder(t.Object), heap.Bool(t.IsDaemon()))
	t.becomeAlive(t.Object)
	return nil
}

// joinGroup lists the thread in its group, in a release whose groups keep lists.
// Thread.start does that for the threads it starts, and initPhase1 for the first.
func (t *Thread) joinGroup(group *heap.Object) (err error) {
	if add := group.Class().Method("add", "(Ljava/lang/Thread;)V"); add != nil {
		_, err = t.Call(add, heap.Ref(group), heap.Ref(t.Object))
	}
	return err
}

// Shutdown waits for the last thread that is no daemon, and runs the shutdown hooks.
func (vm *VM) Shutdown() error {
	t, err := vm.Attach("DestroyJavaVM", true)
	if err != nil {
		return err
	}
	for err == nil && vm.threads.awaitedBy(t) {
		err = t.awaitSignal(time.Time{})
	}
	if err == nil {
		_, err = t.CallStatic("java/lang/Shutdown", "shutdown", "()V")
	}
	t.End(err)
	return err
}

func (list *threadList) awaitedBy(t *Thread) bool {
	list.Lock()
	defer list.Unlock()
	list.idle = t
	return list.nonDaemons > 0
}
