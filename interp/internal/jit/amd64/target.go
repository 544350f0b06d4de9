// Package amd64 encodes functions for x86-64 processors that have AVX2 and BMI2.
//
// R15 points to the thread's goruntime.Context. RAX, R11, XMM14 and XMM15 are never allocated, and any
// value's code may change them. RSP points to the second word of the frame's header, so that CALL fills the first.
package amd64

import (
	"encoding/binary"
	"errors"
	"math"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/goruntime"
	"github.com/gojvm/gojvm/interp/internal/jit/back"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

const context = r15

var convention = back.Convention{
	General:   back.SetOf(rcx, rdx, rbx, rbp, rsi, rdi, r8, r9, r10, r12, r13, r14),
	Float:     (1<<14 - 1) << back.FirstFloat,
	Arguments: []register{rdi, rsi, rdx, rcx, r8, r9},
	Result:    rax,
	Callee:    rax,
	Spare:     r11,
}

// Target is the processor.
type Target struct{}

// Check says why the processor that runs the program will not do, if it will not.
func Check() error {
	if x := cpu.X86; !x.HasAVX2 || !x.HasBMI1 || !x.HasBMI2 || !x.HasFMA || !x.HasPOPCNT {
		return errors.New("the processor lacks AVX2, BMI2 or FMA")
	}
	return nil
}

// Convention implements back.Target.
func (Target) Convention() *back.Convention { return &convention }

// NewEmitter implements back.Target.
func (Target) NewEmitter(g *back.Generator) back.Emitter {
	return &emitter{g: g, assembler: assembler{code: make([]byte, 0, 1024)}}
}

type emitter struct {
	assembler
	g *back.Generator
	// frameSizes are the offsets of the numbers to which the size of the frame must be added.
	frameSizes []int32
}

const slotSize = 16

func slot(p back.Place) operand {
	if p.IsRef {
		return at(rsp, p.Slot*slotSize)
	}
	return at(rsp, p.Slot*slotSize-8)
}

func thread(offset int32) operand { return at(context, offset) }

// plusFrameSize ends an instruction whose last four bytes get n and the size of the frame.
func (e *emitter) plusFrameSize(n int32) {
	e.patch(e.here()-4, n)
	e.frameSizes = append(e.frameSizes, e.here()-4)
}

// wide is a number that takes four bytes, in the place of one that is not known yet.
const wide = math.MaxInt32

func (e *emitter) Prologue() back.Label {
	e.load(bits64, r11, thread(back.Limit))
	e.doConstant(add, bits64, in(r11), wide)
	e.plusFrameSize(0)
	e.do(compare, bits64, rsp, in(r11))
	e.jumpFarIf(below, e.g.Stubs.Interpreter)
	e.comparePoll()
	e.jumpFarIf(equal, e.g.Stubs.Interpreter)
	body := e.boundLabel()
	e.doConstant(sub, bits64, in(rsp), wide)
	e.plusFrameSize(-8)
	e.loadConstant(r11, int64(uintptr(unsafe.Pointer(e.g.Version))))
	e.store(bits64, at(rsp, 0), r11)
	return body
}

func (e *emitter) comparePoll() {
	e.load(bits64, r11, thread(back.PollWord))
	e.doConstant(compare, bits64, at(r11, 0), goruntime.PollValue)
}

func (e *emitter) AlignLoop() { e.align(16) }

func (e *emitter) Finish() int {
	e.g.EmitPostponed()
	e.bytes(opTrap)
	for _, at := range e.frameSizes {
		e.patch(at, int32(binary.LittleEndian.Uint32(e.code[at:]))+int32(e.g.Version.FrameSlots)*slotSize)
	}
	return len(e.code)
}

// request calls Go with the registers saved, and an operand in R11.
func (e *emitter) request(request int32, site back.Site) {
	e.loadConstant(rax, int64(site.Refs)|int64(request)<<requestShift)
	e.callFar(e.g.Stubs.Own[saveStub])
	e.Bind(site.Return)
}

func (e *emitter) Exit(site back.Site) {
	e.loadConstant(rax, int64(site.Refs))
	e.callFar(e.g.Stubs.Own[exitStub])
	e.Bind(site.Return)
}

func (e *emitter) Arithmetic(v *ssa.Value) {
	switch op := v.Op; {
	case op == ssa.Test:
		e.testValue(v)
	case op == ssa.Select:
		e.selectValue(v)
	case v.Type.IsFloat() || v.Args[0].Type.IsFloat():
		e.float(v)
	default:
		e.integer(v)
	}
}

func (e *emitter) Control(v *ssa.Value) {
	switch v.Op {
	case ssa.Param:
		e.parameter(v)
	case ssa.Poll:
		site, done := e.g.SavedSite(v, code.Before), e.NewLabel()
		e.comparePoll()
		e.jumpIf(equal, e.g.OutOfLine(func() {
			e.zero(r11)
			e.request(back.RequestPoll, site)
			e.Jump(done)
		}))
		e.Bind(done)
	case ssa.Return:
		if len(v.Args) > 0 {
			e.result(v.Args[0])
		}
		e.doConstant(add, bits64, in(rsp), wide)
		e.plusFrameSize(-8)
		e.bytes(opReturn)
	case ssa.Unreachable:
		e.bytes(opTrap)
	default:
		panic("no code for " + v.Definition())
	}
}

func (e *emitter) parameter(v *ssa.Value) {
	if i := int(v.Int); i < len(convention.Arguments) {
		r := convention.Arguments[i]
		if e.g.DefineIn(v, r); v.Type == ssa.Int {
			e.load(bits32, r, in(r))
		}
		return
	}
	from := slot(back.Place{Slot: int32(1 + int(v.Int) - len(convention.Arguments)), IsRef: v.Type == ssa.Ref})
	e.load(widthOf(v.Type), e.g.Define(v), at(rsp, wide))
	e.plusFrameSize(from.offset)
}

func (e *emitter) result(v *ssa.Value) {
	switch {
	case v.IsConst():
		e.loadConstant(rax, e.g.Embed(v))
	case v.Type == ssa.Int:
		e.op(bits64, opLoadSigned32, rax, e.source(v))
	default:
		e.load(bits64, rax, e.source(v))
	}
}

// source is an operand that may stay in its slot.
func (e *emitter) source(v *ssa.Value) operand {
	if p := e.g.PlaceOf(v); p.Slot != 0 {
		return slot(p)
	}
	return in(e.g.Use(v))
}

// immediate reports whether an instruction can hold a value.
func immediate(v *ssa.Value) bool { return v.IsConst() && v.Ptr == nil && fits32(v.Int) }

// useIn is Use, but loads a constant into a register that is never allocated.
func (e *emitter) useIn(scratch register, v *ssa.Value) register {
	if !v.IsConst() {
		return e.g.Use(v)
	}
	e.Move(back.In(scratch), e.g.PlaceOf(v), v.Type)
	return scratch
}

func isFloat(r register) bool { return r >= back.FirstFloat }

func (e *emitter) Move(to, from back.Place, t ssa.Type) {
	switch {
	case from.Constant != nil:
		e.moveConstant(to, from.Constant)
	case to.Slot != 0 && from.Slot != 0:
		e.load(bits64, rax, slot(from))
		e.store(bits64, slot(to), rax)
	case to.Slot != 0 && isFloat(from.Register):
		e.vex(fromVector|vexWide, from.Register, 0, slot(to))
	case to.Slot != 0:
		e.store(bits64, slot(to), from.Register)
	case from.Slot != 0 && isFloat(to.Register):
		e.vex(toVector|vexWide, to.Register, 0, slot(from))
	case from.Slot != 0:
		e.load(widthOf(t), to.Register, slot(from))
	default:
		e.copy(t, to.Register, from.Register)
	}
}

func (e *emitter) copy(t ssa.Type, to, from register) {
	switch w := widthOf(t); {
	case to == from:
	case isFloat(to) && isFloat(from):
		e.vex(copyVector, to, 0, in(from))
	case isFloat(to):
		e.vex(toVector.of(w), to, 0, in(from))
	case isFloat(from):
		e.vex(fromVector.of(w), from, 0, in(to))
	default:
		e.load(w, to, in(from))
	}
}

func (e *emitter) moveConstant(to back.Place, v *ssa.Value) {
	n := e.g.Embed(v)
	if !v.Type.IsWide() {
		n = int64(uint32(n))
	}
	switch {
	case to.Slot != 0 && fits32(n):
		e.storeConstant(bits64, slot(to), int32(n))
	case to.Slot != 0:
		e.loadConstant(rax, n)
		e.store(bits64, slot(to), rax)
	case isFloat(to.Register) && n == 0:
		e.vex(xorVector, to.Register, to.Register, in(to.Register))
	case isFloat(to.Register):
		e.loadConstant(rax, n)
		e.copy(v.Type, to.Register, rax)
	case n == 0:
		e.zero(to.Register)
	default:
		e.loadConstant(to.Register, n)
	}
}
