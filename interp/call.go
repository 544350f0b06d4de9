package interp

import (
	"context"
	"errors"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// visit is how every call enters the VM. The call is about the class subject, unless that is nil.
func (vm *VM) visit(ctx context.Context, subject *heap.Class, body func(*machine.Thread) (Value, error)) (result Value, err error) {
	err = vm.callers.Call(ctx, func(t *machine.Thread) (err error) {
		if subject != nil && !subject.Permanent && !heap.IsBuiltIn(subject.Def.Loader()) {
			defer t.SwapContextLoader(t.SwapContextLoader(machine.LoaderObject(subject.Def.Loader())))
		}
		if result, err = body(t); err == nil {
			return nil
		}
		return vm.describe(t, err)
	})
	if err != nil {
		return Value{}, vm.publicError(err)
	}
	return result, nil
}

// describe turns what Java code has thrown into an *Exception, which takes the thread.
func (vm *VM) describe(t *machine.Thread, err error) error {
	err = t.AsException(err)
	if thrown, ok := errors.AsType[*machine.Exception](err); ok {
		return vm.exceptionOf(t, thrown.Object, map[*heap.Object]bool{})
	}
	return err
}

// Hold sets a Java thread aside. Calls with the context that it returns, or one
// derived from that, run on this thread one at a time, and so share its
// ThreadLocals and locks. The thread ends when ctx is done or release is called.
//
// Other calls each borrow a thread from a pool.
func (vm *VM) Hold(ctx context.Context) (held context.Context, release context.CancelFunc, err error) {
	held, release, err = vm.callers.Hold(ctx)
	return held, release, vm.publicError(err)
}
