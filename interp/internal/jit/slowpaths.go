package jit

import (
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/jit/back"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// serveSlowPath answers a request for which the registers have been saved. So it must run no Java code,
// which would overwrite them: whatever needs that, the interpreter does by running the instruction again.
func (r *runner) serveSlowPath() bool {
	t, done := r.t, false
	var err error
	switch r.Request {
	case back.RequestExit:
		top := r.Top()
		r.c.noteExit(top.Version, top.Site, top.Site.Reason)
	case back.RequestPoll:
		done = r.poll()
	case back.RequestNew:
		a := (*back.Allocation)(r.Operand)
		*t.Budget() += int64(a.Size)
		done, err = r.allocate(a)
	case back.RequestNewArray:
		c, length := (*heap.Class)(r.Operand), int(r.Result.Int())
		if a := (back.Allocation{Class: c, Length: length}); length >= 0 && length <= machine.MaxArrayLength {
			a.Size = c.ArraySize(length)
			a.Shape = r.c.shapes().OfArray(c, a.Size)
			done, err = r.allocate(&a)
		}
	case back.RequestLock:
		err = t.Lock((*heap.Object)(r.Operand))
		done = err == nil
	case back.RequestUnlock:
		o := (*heap.Object)(r.Operand)
		if done = t.HoldsLock(o); done {
			t.Unlock(o)
		}
	}
	if !done {
		t.Stack.Deoptimize()
		return r.fail(err)
	}
	return true
}

func (r *runner) allocate(a *back.Allocation) (done bool, err error) {
	if err := r.t.Charge(a.Size); err != nil {
		return false, err
	}
	switch {
	case a.Shape != nil:
		r.Result = inBothWords(a.Class.Adopt(r.c.vm.Versions.World.Refill(a.Shape), a.Length))
	case a.Class.Component != nil:
		r.Result = inBothWords(a.Class.AllocateArray(a.Length))
	default:
		r.Result = inBothWords(a.Class.Allocate())
	}
	return true, nil
}

// poll reports whether compiled code may go on. Go's scheduler has had its turn on the way here.
func (r *runner) poll() bool {
	return !r.t.Stack.PollRequested() && !r.IsPollRequested() || r.t.PollCompiled()
}
