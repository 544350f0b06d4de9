package interp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/callers"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// This file takes the machine's reports on a watched method to the listeners, and their changes back.

type watchedMethod struct {
	vm       *VM
	method   *heap.Method
	params   []classfile.Type
	result   classfile.Type
	watches  []*Watch
	template Invocation
}

func (vm *VM) newWatchedMethod(m *heap.Method, watches []*Watch) *watchedMethod {
	descriptor := m.Def.Descriptor()
	return &watchedMethod{
		vm: vm, method: m, watches: watches,
		params: slices.Collect(classfile.ParamTypes(descriptor)), result: classfile.ReturnType(descriptor),
		template: Invocation{
			Class: vm.classOf(m.Class), Method: classfile.DecodeString(m.Def.Name()), Descriptor: classfile.DecodeString(descriptor),
		},
	}
}

// An event picks its listener.
type event func(*Advice) Listener

// A follower serves one invocation.
type follower struct {
	*watchedMethod
	t       *machine.Thread
	calls   []*Invocation    // of the watches that saw it begin, outermost first
	args    machine.Args     // less the receiver, while they may be changed
	mayEnd  bool             // a listener may set outcome
	outcome *machine.Outcome // nil while the body is to run
}

func (m *watchedMethod) begin(t *machine.Thread, args machine.Args) (machine.Follower, *machine.Outcome) {
	f := &follower{watchedMethod: m, t: t, args: args[len(args)-len(m.params):], mayEnd: true}
	for _, w := range m.watches {
		if w.advice.Load() == nil {
			continue
		}
		call := m.template
		call.watch, call.Thread, call.Args = w, t.Name(), f.arguments()
		if len(args) > len(m.params) {
			call.Receiver = m.vm.object(args.Ref(0))
		}
		f.calls = append(f.calls, &call)
		if f.tell(&call, func(a *Advice) Listener { return a.Before }); f.outcome != nil {
			break
		}
	}
	f.args, f.mayEnd = nil, false
	return f, f.outcome
}

func (f *follower) arguments() []Value {
	values := make([]Value, len(f.params))
	for i, param := range f.params {
		values[i] = f.vm.wrap(f.args[i], heap.KindOf(string(param)))
	}
	return values
}

func (f *follower) Line(line int) {
	for _, call := range f.calls {
		call.Line = line
		f.tell(call, func(a *Advice) Listener { return a.Line })
	}
}

func (f *follower) Call(ref classfile.MemberRef) {
	callee := Callee{classfile.DecodeString(classfile.BinaryName(ref.Class)), classfile.DecodeString(ref.Name), classfile.DecodeString(ref.Descriptor)}
	for _, call := range f.calls {
		call.Callee = callee
		f.tell(call, func(a *Advice) Listener { return a.CallBefore })
	}
}

func (f *follower) Called(thrown error) {
	for _, call := range slices.Backward(f.calls) {
		if thrown == nil {
			f.tell(call, func(a *Advice) Listener { return a.CallReturn })
		} else {
			f.tellThrown(call, thrown, func(a *Advice) Listener { return a.CallThrows })
		}
		call.Callee = Callee{}
	}
}

func (f *follower) End(outcome machine.Outcome) machine.Outcome {
	f.outcome, f.mayEnd = &outcome, true
	for _, call := range slices.Backward(f.calls) {
		if f.outcome.Err == nil {
			call.Result = f.vm.wrap(f.outcome.Value, heap.KindOf(string(f.result)))
			f.tell(call, func(a *Advice) Listener { return a.Return })
		} else {
			f.tellThrown(call, f.outcome.Err, func(a *Advice) Listener { return a.Throws })
		}
	}
	if f.vm.machine.Err() != nil {
		return machine.Outcome{Err: machine.ErrHalted}
	}
	return *f.outcome
}

// tellThrown says nothing of an error that ends the VM.
func (f *follower) tellThrown(call *Invocation, err error, e event) {
	thrown, isJava := errors.AsType[*machine.Exception](err)
	if advice := call.watch.advice.Load(); isJava && advice != nil && e(advice) != nil && f.vm.machine.Err() == nil {
		call.Exception = f.vm.exceptionOf(f.t, thrown.Object, map[*heap.Object]bool{})
		f.tell(call, e)
		call.Exception = nil
	}
}

// tell runs a listener, and makes either all the changes that it asks for or none.
func (f *follower) tell(call *Invocation, e event) {
	advice := call.watch.advice.Load()
	if advice == nil || e(advice) == nil || f.vm.machine.Err() != nil {
		return
	}
	call.changes = changes{}
	fault := f.runHost(func(ctx context.Context) error { return e(advice)(ctx, call) })
	if fault == nil {
		fault = f.change(call)
	}
	if fault == nil || f.vm.machine.Err() != nil {
		return
	}
	fault = fmt.Errorf("a listener of %s: %w", call, fault)
	_ = f.runHost(func(context.Context) error { // a fault of Fault has nowhere to go
		call.watch.report(advice, fault)
		return nil
	})
}

// runHost runs code of the host's, which may call back on the thread.
func (f *follower) runHost(run func(context.Context) error) (err error) {
	ctx := callers.OpenContext(f.t)
	defer func() {
		if halted := ctx.Close(); halted != nil {
			err = halted
		}
	}()
	defer catchPanic(&err)
	return run(ctx)
}

func (f *follower) change(call *Invocation) error {
	if call.changes.args == nil && !call.changes.ends {
		return nil
	}
	args, err := f.changedArguments(call.changes.args)
	outcome := f.outcome
	if err == nil && call.changes.ends {
		outcome, err = f.changedOutcome(call.changes)
	}
	if thrown, ok := errors.AsType[*machine.Exception](f.t.AsException(err)); ok {
		return f.vm.exceptionOf(f.t, thrown.Object, map[*heap.Object]bool{})
	} else if err != nil {
		return err
	}
	if f.outcome = outcome; copy(f.args, args) > 0 {
		call.Args = f.arguments()
	}
	return nil
}

func (f *follower) changedArguments(changed map[int]any) (args machine.Args, err error) {
	args = slices.Clone(f.args)
	for _, i := range slices.Sorted(maps.Keys(changed)) {
		switch {
		case i < 0 || i >= len(f.params):
			return nil, fmt.Errorf("there is no argument %d", i)
		case f.args == nil:
			return nil, errors.New("only Before can change an argument")
		}
		if args[i], err = f.convert(changed[i], f.params[i]); err != nil {
			return nil, inPlace(err, "argument %d", i)
		}
	}
	return args, nil
}

func (f *follower) changedOutcome(c changes) (*machine.Outcome, error) {
	switch {
	case !f.mayEnd:
		return nil, errors.New("only Before, Return and Throws can return or throw")
	case c.throws && c.failure == nil:
		return nil, errors.New("nil cannot be thrown")
	case c.throws:
		throwable, err := f.vm.throwableOf(f.t, f.method.Class, c.failure)
		return &machine.Outcome{Err: f.t.Raise(throwable)}, err
	case f.method.Def.Name()[0] == '<':
		return nil, errors.New("to return would leave the object or class uninitialized")
	case f.result == "V" && c.result != nil && c.result != any(Value{}):
		return nil, errors.New("the method is void")
	case f.result == "V":
		return &machine.Outcome{}, nil
	}
	v, err := f.convert(c.result, f.result)
	return &machine.Outcome{Value: v}, inPlace(err, "the result")
}

func (f *follower) convert(x any, to classfile.Type) (heap.Value, error) {
	declared, err := typeIn(f.t, f.method.Class, to)
	if err != nil {
		return heap.Value{}, err
	}
	return f.vm.toJava(f.t, x, f.method.Class, javaType{Class: declared})
}
