package machine

import (
	"fmt"
	"runtime"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/interpreter"
	"github.com/gojvm/gojvm/interp/internal/ir"
)

const (
	// A call from Go back into Java also takes Go's stack, whose overflow is
	// fatal. It counts as this many slots, up to a number that Go always has room for.
	slotsPerReentry = 48
	maxReentries    = 50_000
)

// enter makes the call that the top frame's instruction describes. It is the
// slow path of every call, so it also translates, grows the stack and polls.
func (t *Thread) enter(in *ir.Instr, callee *heap.Method) error {
	code := callee.Code()
	if code == nil {
		var err error
		if code, err = t.codeOf(callee); err != nil {
			return err
		}
	}
	return t.push(in, code)
}

func (t *Thread) push(in *ir.Instr, code *heap.Code) error {
	t.sample() // the time so far is the caller's
	if !t.Stack.Push(in, code) {
		return t.ThrowStackOverflow()
	}
	if t.Stack.PollRequested() {
		return t.answerPoll()
	}
	if t.countCall() {
		return t.vm.compiler.Called(t)
	}
	return nil
}

// Call runs exactly this method, with no dispatch and no class initialization.
// The receiver, if any, is the first argument.
func (t *Thread) Call(m *heap.Method, args ...heap.Value) (heap.Value, error) {
	code, err := t.codeOf(m)
	if err != nil {
		return heap.Value{}, err
	}
	return t.run(code, args)
}

func (t *Thread) maxReentries() int { return min(t.Stack.MaxSlots()/slotsPerReentry, maxReentries) }

// run executes code above the top frame, behind a gateway frame.
func (t *Thread) run(code *heap.Code, args []heap.Value) (heap.Value, error) {
	if t.reentries > 0 && t.reentries >= t.maxReentries() {
		return heap.Value{}, t.ThrowStackOverflow()
	}
	below, ok := t.Stack.PushFromGo(t.vm.gateway, code, args)
	if !ok {
		return heap.Value{}, t.ThrowStackOverflow()
	}
	t.reentries++
	err := t.executeGuarded(true)
	for err != nil {
		if err = t.unwind(err); err != nil {
			break
		}
		err = t.executeGuarded(false)
	}
	t.reentries--

	result := t.Stack.ReturnToGo(below)
	if err != nil {
		return heap.Value{}, err // the slot still holds an argument
	}
	return result, nil
}

// executeGuarded turns a fault in a native method into an InternalError. HotSpot
// does the same when a mapped file is truncated under an Unsafe access.
func (t *Thread) executeGuarded(isNewFrame bool) (err error) {
	var entered *heap.Method
	if isNewFrame { // a frame that has caught an exception may return first, and its class be unloaded
		entered = t.Stack.Top.Code.Method
	}
	returned := false
	defer func() {
		if returned { // which is sooner told than by recover
			return
		}
		switch fault := recover().(type) {
		case nil:
		case interface{ Addr() uintptr }:
			err = t.Throw(InternalError, "a fault occurred in an unsafe memory access operation")
		case runtime.Error:
			err = t.internalFault(fault, entered)
		default:
			panic(fault)
		}
	}()
	if isNewFrame && t.countCall() {
		err = t.vm.compiler.Called(t)
	}
	if err == nil {
		err = interpreter.Run(&t.Stack, slowPaths{t})
	}
	returned = true
	return err
}

// internalFault reports a bug in the VM, or a program that misused Unsafe. Only
// beneath a native method is the stack known to be sound enough to go on.
func (t *Thread) internalFault(fault error, entered *heap.Method) error {
	if t.Stack.Top.Code.IsStub() {
		return t.Throw(InternalError, fault.Error())
	}
	if entered != nil {
		fault = fmt.Errorf("beneath %s: %w", entered, fault)
	}
	t.vm.Halt(fmt.Errorf("internal fault: %w", fault))
	return ErrHalted
}
