package front

import (
	"slices"
	"sync/atomic"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

// caughtChance is how often a call is expected to throw, if its handler has run.
const caughtChance = 0.01

// eachHandler tells of the handlers around the current instruction, in the order of the search
// (JVMS §2.10). It stops at a synchronized method, whose monitor the interpreter releases.
func (b *builder) eachHandler(visit func(*scope, *ir.Handler) (more bool)) {
	for s := b.scope; s != nil && s.index >= s.LockedFrom; s = s.outer {
		for i := range s.code.Handlers {
			if h := &s.code.Handlers[i]; h.Covers(s.running()) && !visit(s, h) {
				return
			}
		}
		if s.holdsMonitorAt(s.index) {
			return
		}
	}
}

// withHandlers follows a call with the handlers of its exceptions, if any of them has run.
func (b *builder) withHandlers(call *ssa.Value) *ssa.Value {
	ran := false
	b.eachHandler(func(_ *scope, h *ir.Handler) bool {
		ran = atomic.LoadUint32(&h.Ran) != 0
		return !ran
	})
	if !ran || b.ended {
		return call
	}
	b.emit(ssa.Try, ssa.Void)
	returned := b.successor(1)
	b.path = b.successor(caughtChance)
	caught := b.emit(ssa.Caught, ssa.Ref)
	caught.NonNull = true
	b.throw(caught)
	b.path = returned
	return call
}

// throw goes to the handlers that have run, and leaves the others to the machine.
func (b *builder) throw(exception *ssa.Value) {
	var unhandled []path
	b.eachHandler(func(s *scope, h *ir.Handler) bool {
		catches := (*heap.Class)(atomic.LoadPointer(&h.Class))
		if b.ended || h.CatchType != 0 && catches == nil {
			return false
		}
		others := path{ended: true}
		if catches != nil {
			others = b.fork(condition{ssa.InstanceOf, exception, b.class(catches)}, 0.8)
		}
		if atomic.LoadUint32(&h.Ran) != 0 {
			vars := slices.Clone(s.vars)
			vars[s.Thrown+1] = exception
			b.goTo(s, s.flow.BlockOf[s.code.Index(h.Target)], vars)
		} else if !b.ended {
			unhandled = append(unhandled, b.path)
		}
		b.path = others
		return true
	})
	if !b.ended {
		unhandled = append(unhandled, b.path)
	}
	if b.join(unhandled); !b.ended {
		b.callGo(rethrow, ssa.Void, exception)
		b.end(ssa.Unreachable)
	}
}
