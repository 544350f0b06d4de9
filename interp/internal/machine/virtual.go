package machine

import (
	"errors"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
)

// A virtual thread runs only while it has one of the VM's carriers, which it gives up to wait.
// If it parks, sleeps or yields with nothing but Java frames, it is also unmounted: its
// goroutine ends, and a new one takes up its stack when it is signalled.

// errUnmounted makes the interpreter return, and leaves the frames as they are.
var errUnmounted = errors.New("the virtual thread is unmounted")

// virtualState is the part of a thread that only a virtual one uses.
type virtualState struct {
	unmounted atomic.Bool // and whoever clears it queues the thread
	carried   bool
	inLoader  int32     // calls that the loader has made on this thread, and that are in progress
	deadline  time.Time // of the pause in which it was unmounted
	alarm     *time.Timer
	dying     func() // see Thread.end
}

// carriers bounds how many virtual threads run at once. The others wait in order.
type carriers struct {
	parallelism atomic.Int64 // zero until the first has been started

	mu      sync.Mutex
	taken   int64
	waiting []func()
}

// request calls granted, which must not block, once there is a carrier for it.
func (c *carriers) request(granted func(), atOnce bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.taken >= c.parallelism.Load() && !atOnce {
		c.waiting = append(c.waiting, granted)
		return
	}
	c.taken++
	granted()
}

func (c *carriers) release() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.waiting) == 0 || c.taken > c.parallelism.Load() {
		c.taken--
		return
	}
	c.waiting[0]()
	if c.waiting[0], c.waiting = nil, c.waiting[1:]; len(c.waiting) == 0 {
		c.waiting = nil // or the array of a burst would stay
	}
}

func (c *carriers) areWanted() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.waiting) > 0
}

// readParallelism comes before the start of a virtual thread.
func (t *Thread) readParallelism() error {
	vm := t.vm
	if vm.carriers.parallelism.Load() != 0 {
		return nil
	}
	setting, err := t.CallMethod("java/util/Properties", "getProperty", "(Ljava/lang/String;)Ljava/lang/String;",
		vm.Static(vm.JDKClass("java/lang/System").Field("props")), heap.Ref(vm.NewString("jdk.virtualThreadScheduler.parallelism")))
	if err != nil {
		return err
	}
	n, _ := strconv.Atoi(vm.GoString(setting.Ref)) // 0 if it is not set
	if n <= 0 {
		n = runtime.GOMAXPROCS(0)
	}
	vm.carriers.parallelism.Store(int64(n))
	return nil
}

func (t *Thread) leaveCarrier() {
	if t.virtual.carried {
		t.virtual.carried = false
		t.vm.carriers.release()
	}
}

// regainCarrier is for a thread that is blocked. Beneath Go code it exceeds the number
// of carriers, since those who have the carriers may be waiting for that code to finish.
func (t *Thread) regainCarrier() {
	if t.kind != virtualThread || t.virtual.carried {
		return
	}
	turn := make(chan struct{})
	t.vm.carriers.request(func() { close(turn) }, t.reentries > 1 || t.virtual.inLoader > 0)
	<-turn
	t.virtual.carried = true
}

// mayUnmount is for a native that has no result and does nothing more before it returns.
func (t *Thread) mayUnmount() bool {
	return t.virtual.dying != nil && t.reentries == 1 && t.Stack.Top.In.Op() == ir.CallNative
}

// startVirtual is the end of Start.
func (t *Thread) startVirtual(dying func()) {
	t.virtual.dying = dying
	t.inspect(t.packInCrowd)
	t.queueToMount()
}

// packInCrowd saves memory where that is worth the time.
func (t *Thread) packInCrowd() {
	const crowd = 256
	if t.vm.threads.size.Load() > crowd {
		t.Stack.Pack()
	}
}

func (t *Thread) queueToMount() { t.vm.carriers.request(func() { go t.mount() }, false) }

// mount runs the thread until it ends or is unmounted.
func (t *Thread) mount() {
	t.virtual.carried = true
	t.Resume()
	t.Stack.Unpack()
	if t.virtual.alarm != nil {
		t.virtual.alarm.Stop()
	}
	err := t.continueVirtual()
	if errors.Is(err, errUnmounted) {
		t.unmount()
		return
	}
	dying := t.virtual.dying
	t.virtual.dying, t.reentries = nil, 0
	t.endStarted(err, dying)
	t.leaveCarrier()
	t.inspect(t.Stack.Pack) // which recycles its memory
}

// continueVirtual is Thread.run in instalments.
func (t *Thread) continueVirtual() (err error) {
	switch {
	case t.vm.halted.Load():
		return ErrHalted
	case t.reentries == 0:
		if err = t.pushRun(); err != nil {
			return err
		}
	default:
		if err = t.continuePause(); err == nil {
			t.Stack.Complete(t.Stack.Top.In, heap.Value{})
		}
	}
	for {
		if err == nil {
			err = t.executeGuarded(false)
		}
		if err == nil || errors.Is(err, errUnmounted) {
			return err
		}
		if err = t.unwind(err); err != nil {
			return err
		}
	}
}

// pushRun makes the first call. Its gateway frame stays until the thread has gone.
func (t *Thread) pushRun() error {
	run := t.Object.Class().Method("run", "()V")
	code, err := t.codeOf(run)
	if err == nil {
		t.Stack.PushFromGo(t.vm.gateway, code, []heap.Value{heap.Ref(t.Object)}) // an empty stack has room
		t.reentries = 1
	}
	return err
}

func (t *Thread) unmount() {
	v := &t.virtual
	if !v.deadline.IsZero() {
		if v.alarm == nil {
			v.alarm = time.AfterFunc(time.Until(v.deadline), t.signal)
		} else {
			v.alarm.Reset(time.Until(v.deadline))
		}
	}
	t.packInCrowd()
	t.setBlocked(true, nil)
	v.carried = false
	v.unmounted.Store(true) // from here on, another goroutine may have the thread
	select {
	case <-t.wake:
		t.signal()
	default:
	}
	t.vm.carriers.release()
}
