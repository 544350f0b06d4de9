//go:build linux && (amd64 || arm64)

package jni

import (
	"errors"
	"runtime"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/jni/internal/cabi"
	"github.com/gojvm/gojvm/loader"
)

// maxDepth bounds the calls of C that one thread may have in progress, since to overflow
// C's stack is fatal. HotSpot's default stack holds fewer.
const maxDepth = 2000

// An env is a Java thread as C code sees it: a JNIEnv* is its address.
type env struct {
	table *uintptr // must come first

	owner  *javaVM
	vm     *machine.VM
	thread *machine.Thread // see java

	call     cabi.Call
	locals   locals
	pending  error          // the exception that C has yet to clear or return with
	caller   *loader.Class  // whose loader FindClass uses, or nil for the system's
	monitors []*heap.Object // entered by MonitorEnter

	depth    int // calls of C that are in progress
	inC      bool
	attached bool // the thread is C's own
}

func (j *javaVM) newEnv(t *machine.Thread) *env {
	e := &env{table: &j.entries.envTable[0], owner: j, vm: j.vm, thread: t}
	t.CState = e
	return e
}

// envOf returns the env of the running thread, in a VM that startC has readied.
func envOf(t *machine.Thread) *env {
	if e, ok := t.CState.(*env); ok {
		return e
	}
	return machine.Shared[javaVM](t.VM()).newEnv(t)
}

// pin keeps the goroutine on its thread of the system, and no other on that thread,
// since C keeps state for each. With last, the thread ends when the goroutine does.
func (e *env) pin() (unpin func(last bool)) {
	runtime.LockOSThread()
	id, threads := cabi.Thread(), &e.owner.threads
	before, nested := threads.Swap(id, e)
	return func(last bool) {
		if nested {
			threads.Store(id, before)
		} else {
			threads.Delete(id)
		}
		if last {
			e.releaseMonitors()
			cabi.PrepareThreadForExit()
		} else {
			runtime.UnlockOSThread()
		}
	}
}

// An activation is what a call of C sets aside until it returns.
type activation struct {
	locals  mark
	pending error
	caller  *loader.Class
	unpin   func(last bool)
}

// begin starts a call of C, with a new frame of local references.
func (e *env) begin(caller *loader.Class) (activation, error) {
	t := e.thread
	if e.depth >= maxDepth {
		return activation{}, t.Throw(machine.StackOverflowError, "")
	}
	outer := activation{locals: e.locals.open(), pending: e.pending, caller: e.caller}
	switch {
	case t.IsTied():
	case t.IsVirtual(): // there may be millions, and on HotSpot too they move between calls
		outer.unpin = e.pin()
	case t.OwnsGoroutine():
		cabi.LockThreadThatCanEnd()
		t.Tie(e.pin())
		runtime.UnlockOSThread()
	default:
		t.Tie(e.pin())
	}
	e.pending, e.caller = nil, caller
	e.depth++
	return outer, nil
}

// run makes the call that e.call describes.
func (e *env) run() {
	e.enterC()
	e.call.Run()
	e.leaveC()
}

// end undoes begin, and returns what the call has left pending.
func (e *env) end(outer activation) error {
	err := e.pending
	e.locals.close(outer.locals)
	e.pending, e.caller = outer.pending, outer.caller
	e.depth--
	if outer.unpin != nil {
		outer.unpin(false)
	}
	return err
}

// invoke calls a function that takes and returns integers or pointers.
func (e *env) invoke(caller *loader.Class, function uintptr, args ...uintptr) (uintptr, error) {
	outer, err := e.begin(caller)
	if err != nil {
		return 0, err
	}
	e.call.Begin(function)
	for _, arg := range args {
		e.call.Int(arg)
	}
	e.run()
	return e.call.Ints[0], e.end(outer)
}

func (e *env) enterC() {
	e.inC = true
	e.thread.EnterC()
}

func (e *env) leaveC() {
	e.inC = false
	if err := e.thread.LeaveC(); err != nil {
		e.pending = err
	}
}

// java returns the thread, ready to run Java code or to allocate. Until a function that
// C has called asks for it, the thread counts as being in C, which costs less.
func (e *env) java() *machine.Thread {
	if e.inC {
		e.inC = false
		if err := e.thread.LeaveC(); errors.Is(err, machine.ErrHalted) {
			panic(err)
		}
	}
	return e.thread
}

// A function is one that C calls with a JNIEnv* first. Its error becomes the pending exception.
// It returns the bits of its result, of whatever type.
type function func(e *env, a *cabi.Frame) (uintptr, error)

func (f function) serve(a *cabi.Frame) {
	result := cabi.At[env](a.Ints[0]).serve(f, a)
	a.Ints[0], a.Floats[0] = result, result
}

func (e *env) serve(f function, a *cabi.Frame) uintptr {
	result, err := e.guarded(f, a)
	if err != nil {
		e.pending = err
		if _, thrown := err.(*machine.Exception); !thrown && e.vm.Err() == nil { //nolint:errorlint // it is never wrapped
			_, e.pending = e.guarded(func(e *env, _ *cabi.Frame) (uintptr, error) { return 0, e.asException(err) }, a)
		}
	}
	if !e.inC {
		e.enterC()
		// C code expects no failure of most functions. HotSpot too holds it for ever, but a call from Go must return.
		if err != nil && e.vm.Err() != nil && e.thread.Caller() == nil {
			select {}
		}
	}
	return result
}

// guarded keeps a panic, as over a reference that is NULL or stale, from unwinding C's frames.
func (e *env) guarded(f function, a *cabi.Frame) (result uintptr, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			var isError bool
			if err, isError = fault.(error); !isError {
				panic(fault)
			}
		}
	}()
	return f(e, a)
}

func (e *env) asException(err error) error {
	if fault, ok := errors.AsType[runtime.Error](err); ok {
		return e.throw(machine.InternalError, "C code has misused JNI: "+fault.Error())
	}
	return e.java().AsException(err)
}

func (e *env) throw(class, message string) error { return e.java().Throw(class, message) }

func (e *env) throwNull() error { return e.java().ThrowNull() }

// copyToC is cabi.Copy. It sets the jboolean at isCopy, unless that is NULL.
func copyToC[T string | []byte](e *env, data T, isCopy uintptr) (uintptr, error) {
	address := cabi.Copy(data)
	if address == 0 {
		return 0, e.throw(machine.OutOfMemoryError, "malloc failed")
	}
	setFlag(isCopy, true)
	return address, nil
}

func setFlag(address uintptr, on bool) {
	if address != 0 {
		*cabi.At[byte](address) = byte(boolean(on))
	}
}

func boolean(b bool) uintptr { return uintptr(heap.Bool(b).Bits) }

// integer reads a jint or a jsize.
func integer(word uintptr) int { return int(int32(word)) }
