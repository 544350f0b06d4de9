package arm64

import (
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/jit/back"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

func (e *emitter) Call(v *ssa.Value, site back.Site) {
	callee := v.Args[0]
	if callee.IsConst() {
		e.moveConstant(t0, callee)
	}
	switch {
	case v.Op == ssa.CallGo:
		var refs int64
		for i, arg := range v.Args[1:min(len(v.Args), 1+len(convention.Arguments))] {
			refs |= heap.Bool(arg.Type == ssa.Ref).Bits << i
		}
		e.loadConstant(bits32, t1, refs)
		e.callStub(helpStub)
	case v.Op == ssa.Call:
		e.load(bits64, t1, at(t0, heap.MethodEntry))
		e.callAt(t1)
	case callee.IsConst():
		e.dispatch((*heap.Method)(callee.Ptr))
	default:
		e.callStub(dispatchStub)
	}
	e.Bind(site.Return)
}

const (
	// sliceLength is where a Go slice has its length.
	sliceLength = 8
	// entryShift is the logarithm of the size of a heap.DispatchEntry.
	entryShift = 4
)

// loadTable finds the entries of the receiver's dispatch table, and the mask for their indexes.
func (a *assembler) loadTable(entries, mask register) {
	a.load(bits64, entries, at(convention.Arguments[0], heap.ObjectClass))
	a.load(bits64, entries, at(entries, heap.ClassDispatch))
	a.load(bits32, mask, at(entries, heap.TableEntries+sliceLength))
	a.load(bits64, entries, at(entries, heap.TableEntries))
	a.doConstant(sub, bits32, mask, mask, 1)
}

// loadResolved acquires the key of an entry, which another thread may have just filled.
func (a *assembler) loadResolved(to, entry register) {
	a.ordered(loadAcquire, bits64, to, at(entry, heap.EntryResolved), 0)
}

// dispatch looks at the one entry of the receiver's table in which a method mostly is.
func (e *emitter) dispatch(resolved *heap.Method) {
	found := e.NewLabel()
	e.loadTable(t1, t2)
	e.doConstant(and, bits32, t2, t2, int64(resolved.Selector()))
	e.doShifted(add, bits64, t1, t1, t2, entryShift)
	e.loadResolved(t2, t1)
	e.compare(bits64, t2, t0)
	e.jumpIf(notEqual, e.g.OutOfLine(func() {
		e.loadConstant(bits64, t1, int64(e.g.Stubs.Own[dispatchStub]))
		e.Jump(found)
	}))
	e.load(bits64, t0, at(t1, heap.EntrySelected))
	e.load(bits64, t1, at(t0, heap.MethodEntry))
	e.Bind(found)
	e.callAt(t1)
}
