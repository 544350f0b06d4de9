package amd64

import (
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/jit/back"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

func (e *emitter) Call(v *ssa.Value, site back.Site) {
	callee := v.Args[0]
	switch {
	case v.Op == ssa.CallGo:
		var refs int64
		for i, arg := range v.Args[1:min(len(v.Args), 1+len(convention.Arguments))] {
			refs |= heap.Bool(arg.Type == ssa.Ref).Bits << i
		}
		e.loadConstant(rax, e.g.Embed(callee))
		e.loadConstant(r11, refs)
		e.callFar(e.g.Stubs.Own[helpStub])
		e.Bind(site.Return)
		return
	case v.Op == ssa.CallVirtual && callee.IsConst():
		e.dispatch(callee)
	case v.Op == ssa.CallVirtual:
		e.callFar(e.g.Stubs.Own[dispatchStub])
	case callee.IsConst():
		e.loadConstant(rax, e.g.Embed(callee))
	}
	e.callIndirect(at(rax, heap.MethodEntry))
	e.Bind(site.Return)
}

// sliceLength is where a Go slice has its length.
const sliceLength = 8

// dispatch looks at the one entry of the receiver's table in which a method mostly is.
func (e *emitter) dispatch(resolved *ssa.Value) {
	found := e.NewLabel()
	e.load(bits64, rax, at(convention.Arguments[0], heap.ObjectClass))
	e.load(bits64, rax, at(rax, heap.ClassDispatch))
	e.load(bits32, r11, at(rax, heap.TableEntries+sliceLength))
	e.doConstant(sub, bits32, in(r11), 1)
	e.doConstant(and, bits32, in(r11), int32((*heap.Method)(resolved.Ptr).Selector()))
	e.shift(toTheLeft, bits32, r11, entryShift)
	e.do(add, bits64, r11, at(rax, heap.TableEntries))
	e.loadConstant(rax, e.g.Embed(resolved))
	e.do(compare, bits64, rax, at(r11, heap.EntryResolved))
	e.jumpIf(notEqual, e.g.OutOfLine(func() {
		e.callFar(e.g.Stubs.Own[dispatchStub])
		e.Jump(found)
	}))
	e.load(bits64, rax, at(r11, heap.EntrySelected))
	e.Bind(found)
}

// entryShift is the logarithm of the size of a heap.DispatchEntry.
const entryShift = 4
