package amd64

import (
	"math/bits"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/jit/back"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

func (e *emitter) Memory(v *ssa.Value) {
	switch v.Op {
	case ssa.Load:
		from := e.place(v)
		e.loadKind(v.Mem, e.g.Define(v), from)
	case ssa.Store:
		if e.storeValue(v); v.Volatile {
			e.fullFence()
		}
	case ssa.Fence:
		if v.Int == ssa.FullFence {
			e.fullFence()
		}
	case ssa.Copy, ssa.Mismatch:
		e.onRanges(v)
	default:
		e.atomic(v)
	}
}

func (e *emitter) fullFence() {
	e.bytes(lockPrefix)
	e.doConstant(add, bits32, at(rsp, -8), 0)
}

// place is the address of an access, in registers that are allocated.
func (e *emitter) place(v *ssa.Value) operand {
	o := at(e.g.Use(v.Args[0]), int32(v.Int))
	if index := v.Index(); index != nil {
		o.index, o.scale = e.g.Use(index), v.Scale
	}
	return o
}

func widthOfKind(k heap.Kind) width { return width(bits.TrailingZeros(uint(k.Size()))) }

func (e *emitter) loadKind(k heap.Kind, to register, from operand) {
	switch k {
	case heap.KindBoolean:
		e.op(bits8, opLoadByte, to, from)
	case heap.KindByte:
		e.op(bits8, opLoadSigned8, to, from)
	case heap.KindChar:
		e.op(bits32, opLoadChar, to, from)
	case heap.KindShort:
		e.op(bits32, opLoadSigned16, to, from)
	case heap.KindFloat, heap.KindDouble:
		e.vex(toVector.of(widthOfKind(k)), to, 0, from)
	default:
		e.load(widthOf(ssa.TypeOf(k)), to, from)
	}
}

func (e *emitter) storeValue(v *ssa.Value) {
	to, stored, w := e.place(v), v.Stored(), widthOfKind(v.Mem)
	from := back.NoRegister
	if !immediate(stored) {
		from = e.g.Use(stored)
	}
	switch e.barrier(v, to); {
	case from == back.NoRegister:
		e.storeConstant(w, to, int32(stored.Int))
	case isFloat(from):
		e.vex(fromVector.of(w), from, 0, to)
	default:
		e.store(w, to, from)
	}
}

// barrier logs the reference that is about to be overwritten, while the collector marks.
func (e *emitter) barrier(v *ssa.Value, overwritten operand) {
	if v.Mem != heap.KindRef || v.Fresh {
		return
	}
	done := e.NewLabel()
	e.doConstant(compare, bits32, thread(back.Marking), 0)
	e.jumpIf(notEqual, e.g.OutOfLine(func() {
		e.load(bits64, r11, overwritten)
		e.callFar(e.g.Stubs.Own[barrierStub])
		e.Jump(done)
	}))
	e.Bind(done)
}

func (e *emitter) atomic(v *ssa.Value) {
	to, stored, w, expected := e.place(v), e.g.Use(v.Stored()), widthOfKind(v.Mem), back.NoRegister
	if v.Op == ssa.Replace {
		expected = e.g.Use(v.Args[len(v.Args)-2])
	}
	switch e.barrier(v, to); v.Op {
	case ssa.Exchange:
		e.load(w, rax, in(stored))
		e.op(w, opExchange, rax, to)
	case ssa.FetchAdd:
		e.load(w, rax, in(stored))
		e.bytes(lockPrefix)
		e.op(w, opFetchAdd, rax, to)
	default:
		e.load(w, rax, in(expected))
		e.bytes(lockPrefix)
		e.op(w, opReplace, stored, to)
	}
	e.load(w, e.g.Define(v), in(rax))
}

// onRanges calls a stub with two addresses in RAX and R11, and a number of bytes in Compiled.Result.
func (e *emitter) onRanges(v *ssa.Value) {
	var ranges [2]operand
	for i := range ranges {
		if ranges[i] = at(e.g.Use(v.Args[2*i]), 0); immediate(v.Args[2*i+1]) {
			ranges[i].offset = int32(v.Args[2*i+1].Int)
		} else {
			ranges[i].index = e.g.Use(v.Args[2*i+1])
		}
	}
	e.store(bits64, thread(back.Result), e.g.Use(v.Args[4]))
	e.address(bits64, rax, ranges[0])
	e.address(bits64, r11, ranges[1])
	if v.Op == ssa.Copy {
		e.callFar(e.g.Stubs.Own[copyStub])
		return
	}
	e.callFar(e.g.Stubs.Own[mismatchStub])
	e.load(bits64, e.g.Define(v), in(rax))
}
