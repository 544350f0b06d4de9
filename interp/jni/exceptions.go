//go:build linux && (amd64 || arm64)

package jni

import (
	"fmt"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/lang"
	"github.com/gojvm/gojvm/interp/jni/internal/cabi"
)

func throw(e *env, a *cabi.Frame) (uintptr, error) {
	throwable := objectOf(a.Ints[1])
	if throwable == nil {
		return statusError, e.throwNull()
	}
	return statusOK, e.thread.Raise(throwable)
}

func throwNew(e *env, a *cabi.Frame) (uintptr, error) {
	return statusOK, e.newThrowable(classOf(a.Ints[1]), a.Ints[2])
}

// newThrowable takes the address of the message, or NULL.
func (e *env) newThrowable(c *heap.Class, message uintptr) error {
	t, descriptor, args := e.java(), "()V", []heap.Value{{}}
	if message != 0 {
		descriptor, args = "(Ljava/lang/String;)V", append(args, heap.Ref(e.vm.NewString(cabi.String(message))))
	}
	constructor, err := e.findMethod(c, "<init>", descriptor, false)
	if err != nil {
		return err
	}
	if args[0].Ref, err = lang.Instantiate(t, c); err != nil {
		return err
	}
	if _, err := t.Call(constructor.Method, args...); err != nil {
		return err
	}
	return t.Raise(args[0].Ref)
}

// thrown is the pending throwable. There is none when what is pending is the end of the VM.
func (e *env) thrown() *heap.Object {
	if exception, ok := e.pending.(*machine.Exception); ok { //nolint:errorlint // it is never wrapped
		return exception.Object
	}
	return nil
}

func exceptionOccurred(e *env, _ *cabi.Frame) (uintptr, error) { return e.local(e.thrown()), nil }

func exceptionCheck(e *env, _ *cabi.Frame) (uintptr, error) { return boolean(e.pending != nil), nil }

func exceptionClear(e *env, _ *cabi.Frame) (uintptr, error) {
	e.pending = nil
	return 0, nil
}

func exceptionDescribe(e *env, _ *cabi.Frame) (uintptr, error) {
	if throwable := e.thrown(); throwable != nil {
		t := e.java()
		e.pending = nil
		fmt.Fprintf(e.vm.Options.Stderr, "Exception in thread \"%s\" ", t.Name())
		_, _ = t.CallMethod("java/lang/Throwable", "printStackTrace", "()V", heap.Ref(throwable)) // HotSpot drops a failure too
	}
	return 0, nil
}

// fatalError ends the VM where HotSpot aborts the process, with the status that a shell then shows.
func fatalError(e *env, a *cabi.Frame) (uintptr, error) {
	const aborted = 128 + 6
	t := e.java()
	fmt.Fprintln(e.vm.Options.Stdout, "FATAL ERROR in native method:", cabi.String(a.Ints[1]))
	for _, frame := range t.Backtrace(machine.MaxTraceDepth) {
		fmt.Fprintln(e.vm.Options.Stdout, "\tat", frame)
	}
	return 0, e.vm.Exit(aborted)
}
