package machine

import (
	"errors"
	"sync/atomic"
	"unsafe"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
)

// unwind pops frames until one handles err (JVMS §2.10), and then returns nil.
// At a gateway frame it gives up and returns what the Go caller should see.
// An error that is not a Java exception runs no handler.
func (t *Thread) unwind(err error) error {
	err = t.AsException(err)
	for t.Stack.Top.Code.Method != nil || t.Stack.Top.Code.IsBridge {
		if t.Stack.Top.Code.IsBridge {
			var thrown *heap.Object
			if e, isException := errors.AsType[*Exception](err); isException {
				thrown = e.Object
			}
			if t.vm.compiler.Unwind(t, thrown) {
				return nil
			}
			continue
		}
		observed := t.observed()
		if observed != nil {
			observed.noteThrow(t, err)
		}
		if len(t.Stack.Top.Code.Handlers) > 0 {
			var handler *ir.Instr
			if handler, err = t.findHandler(err); handler != nil {
				return nil
			}
		}
		t.releaseMethodMonitor()
		if observed == nil {
			t.Stack.Pop()
		} else if err = t.leaveObserved(Outcome{Err: err}); err == nil {
			return nil
		}
	}
	return err
}

// findHandler moves the top frame to its handler for an exception, if it has one.
// A catch type that fails to resolve replaces the exception.
func (t *Thread) findHandler(err error) (*ir.Instr, error) {
	code, pc := t.Stack.Top.Code, t.Stack.Top.In.PC()
	thrown, isException := errors.AsType[*Exception](err)
	if !isException || code.Index(t.Stack.Top.In) < code.LockedFrom {
		return nil, err
	}
	for i := range code.Handlers {
		handler := &code.Handlers[i]
		if pc < handler.Start || pc >= handler.End {
			continue
		}
		if handler.CatchType != 0 {
			catchType, err := t.resolveClass(code, handler.CatchType)
			if err != nil {
				replacement, ok := errors.AsType[*Exception](t.AsException(err))
				if !ok {
					return nil, err
				}
				thrown = replacement
				continue
			}
			if atomic.StorePointer(&handler.Class, unsafe.Pointer(catchType)); !thrown.Object.InstanceOf(catchType) {
				continue
			}
		}
		if !t.mayHandle(i, handler.CatchType == 0) {
			continue
		}
		*t.Stack.Registers.Slot(code.Thrown) = heap.Ref(thrown.Object)
		t.Stack.Top.In = handler.Target
		atomic.StoreUint32(&handler.Ran, 1)
		return handler.Target, nil
	}
	return nil, thrown
}

// releaseMethodMonitor unlocks a synchronized method that ends abruptly.
func (t *Thread) releaseMethodMonitor() {
	code := t.Stack.Top.Code
	if code.LockedFrom >= 0 && code.Index(t.Stack.Top.In) >= code.LockedFrom {
		if o := t.Stack.Registers.Ref(code.Monitor); t.HoldsLock(o) {
			t.Unlock(o)
		}
	}
}
