package machine

import (
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/stack"
)

// A cancelled call is ended by ever stronger means, so that code which minds its
// locks gets to release them, and no code gets to go on:
//
//  1. The thread is interrupted.
//  2. An Error is thrown, where it does least harm, and again if it is swallowed.
//  3. Every poll throws, and each finally block runs at most once.
//
// The steps are counted in polls, which a busy host does not speed up. Only waits need a clock.
const (
	gracePolls   = 50_000  // to clean up after the interrupt, and after each Error
	libraryPolls = 500_000 // to get out of the JDK's code, whose state all calls share
	totalPolls   = 2 * libraryPolls
	graceTime    = 100 * time.Millisecond // after which blocking calls throw
)

// A cancellation is how far a call, or a whole thread, has been made to end.
type cancellation struct {
	requested, overdue atomic.Bool

	polls, lastThrow int
	// In the last step only handlers further out than this one run.
	handlerDepth, handlerIndex int
}

func newCancellation() *cancellation { return &cancellation{handlerDepth: stack.MaxDepth} }

// force takes the thread through the steps, unless ended yields first, which it reports.
func (t *Thread) force(c *cancellation, ended <-chan struct{}) bool {
	t.requestCancel(c)
	select {
	case <-ended:
		return true
	case <-time.After(graceTime):
		c.overdue.Store(true)
		t.stop()
		return false
	}
}

func (t *Thread) requestCancel(c *cancellation) {
	c.requested.Store(true)
	t.vm.known.threadInterrupted.Set(t.Object, heap.Bool(true))
	t.signal()
	t.Stack.RequestPoll()
}

func (t *Thread) isCancelled() bool { return t.cancellation != nil && t.cancellation.requested.Load() }

func (t *Thread) isOverdue() bool { return t.cancellation != nil && t.cancellation.overdue.Load() }

// pollCancelled is the poll of a cancelled thread.
func (t *Thread) pollCancelled() error {
	t.Stack.RequestPoll()
	c := t.cancellation
	c.polls++
	if waited := c.polls - c.lastThrow; c.polls < totalPolls && (waited < gracePolls || !t.mayStopHere(waited >= libraryPolls)) {
		return nil
	}
	c.lastThrow = c.polls
	return t.throwCancelled()
}

func (t *Thread) mayStopHere(impatient bool) bool {
	class, system := t.Stack.Top.Code.Method.Class.Def, t.vm.System
	if l := class.Loader(); l != system.Bootstrap() && l != system.Platform() {
		return impatient || !t.isCleaningUp()
	}
	return impatient && !strings.HasPrefix(class.Name(), "java/util/concurrent/")
}

// isCleaningUp reports whether one of the innermost frames is in a finally block.
func (t *Thread) isCleaningUp() bool {
	frames := 16
	for frame := range t.Frames() {
		if frame.inFinally() {
			return true
		}
		if frames--; frames == 0 {
			break
		}
	}
	return false
}

// inFinally finds the copies of a finally block that run when nothing is thrown.
// They lie between the ranges of its handler and the handler itself (JVMS §3.13).
func (f Frame) inFinally() bool {
	if f.Code.IsStub() {
		return false
	}
	body, _ := f.Code.Member.Code()
	handlers := body.Handlers()
	return slices.ContainsFunc(handlers, func(finally classfile.Handler) bool {
		return finally.CatchType == 0 && finally.End <= f.PC && f.PC < finally.Target &&
			!slices.ContainsFunc(handlers, func(h classfile.Handler) bool { return h.Target == finally.Target && h.Start <= f.PC && f.PC < h.End })
	})
}

func (t *Thread) throwCancelled() error {
	return t.throwWithoutRunningJava(t.vm.known.error, "the call from Go was cancelled")
}

// mayHandle reports whether the top frame may run the handler with that index.
func (t *Thread) mayHandle(index int, catchesAny bool) bool {
	c := t.cancellation
	if c == nil || c.polls < totalPolls {
		return true
	}
	if depth := t.Stack.Depth(); catchesAny && (depth < c.handlerDepth || depth == c.handlerDepth && index > c.handlerIndex) {
		c.handlerDepth, c.handlerIndex = depth, index
		return true
	}
	return false
}

// leaveLockQueue takes a thread that is thrown out of park off the queue of the
// java.util.concurrent lock or condition that it waits for. The JDK expects no
// throw there, and would hand the lock on to a thread that is gone.
func (t *Thread) leaveLockQueue() {
	c := t.cancellation
	if c == nil {
		return
	}
	var synchronizer, node *heap.Object
	for frame, slots := range t.FramesWithSlots() {
		if m := frame.Method(); strings.HasPrefix(m.Class.Def.Name(), "java/util/concurrent/locks/AbstractQueued") &&
			(m.Def.Name() == "acquire" || m.Def.Name() == "awaitUninterruptibly") {
			synchronizer, node = slots[0].Ref, slots[1].Ref
			break
		}
	}
	if synchronizer == nil || node == nil {
		return
	}
	if outer := synchronizer.Class().Field("this$0"); outer != nil && strings.HasSuffix(outer.Class.Def.Name(), "$ConditionObject") {
		synchronizer = outer.Ref(synchronizer)
	}
	for _, name := range []string{"AbstractQueuedSynchronizer", "AbstractQueuedLongSynchronizer"} {
		name = "java/util/concurrent/locks/" + name
		if synchronizer.InstanceOf(t.vm.JDKClass(name)) && node.InstanceOf(t.vm.JDKClass(name+"$Node")) {
			t.cancellation = nil
			_, _ = t.CallMethod(name, "cancelAcquire", "(L"+name+"$Node;ZZ)I", // the thread is throwing already
				heap.Ref(synchronizer), heap.Ref(node), heap.Bool(false), heap.Bool(false))
			t.cancellation = c
			t.Stack.RequestPoll()
		}
	}
}

// forgetStatics lets an initializer that was cancelled start afresh at the class's next use.
func (t *Thread) forgetStatics(c *heap.Class) {
	for i := range c.Fields {
		if f := &c.Fields[i]; f.Def.IsStatic() {
			t.vm.SetStatic(f, heap.Value{})
		}
	}
}
