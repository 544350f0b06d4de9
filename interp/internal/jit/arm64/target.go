// Package arm64 encodes functions for AArch64 processors that have the atomic instructions of ARMv8.1.
// It is tested under emulation only, where the fences and the flushing of caches make no difference.
//
// X26 points to the thread's goruntime.Context, and X25 to the frame's header. The stack pointer, X28
// and X29 stay Go's, so the slots need no alignment and a signal finds the goroutine as it was. X18 is
// the platform's. A callee, or a stub that calls Go, first stores the link register in its caller's
// header, and returns to what it then finds there.
//
// Volatile accesses are LDAR and STLR, and atomic ones and monitors both acquire and release, as in
// sync/atomic, which the interpreter uses. DMB ISHST follows an object's header and its final fields. The
// reader needs no fence, since the processor orders a load after the one that gave its address.
package arm64

import (
	"errors"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/goruntime"
	"github.com/gojvm/gojvm/interp/internal/jit/back"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

var convention = back.Convention{
	General:   (1<<13 - 1) | back.SetOf(19, 20, 21, 22, 23, 24),
	Float:     (1<<30 - 1) << back.FirstFloat,
	Arguments: []register{0, 1, 2, 3, 4, 5, 6, 7},
	Result:    t0,
	Callee:    t0,
	Spare:     t1,
}

// Target is the processor.
type Target struct{}

// Check says why the processor that runs the program will not do, if it will not.
func Check() error {
	if !cpu.ARM64.HasATOMICS {
		return errors.New("the processor lacks the atomic instructions of ARMv8.1")
	}
	return nil
}

// Convention implements back.Target.
func (Target) Convention() *back.Convention { return &convention }

// NewEmitter implements back.Target.
func (Target) NewEmitter(g *back.Generator) back.Emitter {
	return &emitter{g: g, assembler: assembler{code: make([]instruction, 0, 256)}}
}

type emitter struct {
	assembler
	g *back.Generator
}

const slotSize = 16

// The words of the frame's header.
var returnAddress, frameVersion = at(frame, 0), at(frame, 8)

func slot(p back.Place) address {
	if p.IsRef {
		return at(frame, p.Slot*slotSize+8)
	}
	return at(frame, p.Slot*slotSize)
}

func thread(offset int32) address { return at(context, offset) }

// frameSize is known only to postponed code.
func (e *emitter) frameSize() int32 { return int32(e.g.Version.FrameSlots) * slotSize }

// withFrameSize leaves room for one instruction that needs the size of the frame. If it takes more, they go out of line.
func (e *emitter) withFrameSize(emit func()) {
	gap := e.here()
	e.emit(jump)
	next := e.boundLabel()
	e.g.Postpone(func() {
		start, label := e.here(), e.boundLabel()
		if emit(); e.here() == start+1 {
			e.code[gap], e.code, e.labels[label] = e.code[start], e.code[:start], -1
			return
		}
		e.Jump(next)
		e.fixups = append(e.fixups, fixup{at: gap, to: label})
	})
}

// stepFrame adds the size of the frame to its address, or subtracts it.
func (e *emitter) stepFrame(op instruction, to register) {
	e.withFrameSize(func() { e.doConstant(op, bits64, to, frame, int64(e.frameSize())) })
}

func (e *emitter) Prologue() back.Label {
	interpret := e.g.OutOfLine(func() { e.far(jump, e.g.Stubs.Interpreter) })
	e.load(bits64, t1, thread(back.Limit))
	e.stepFrame(sub, t2)
	e.compare(bits64, t2, t1)
	e.jumpIf(below, interpret)
	e.comparePoll()
	e.jumpIf(equal, interpret)
	body := e.boundLabel()
	e.store(bits64, returnAddress, link)
	e.stepFrame(sub, frame)
	e.loadConstant(bits64, t1, int64(uintptr(unsafe.Pointer(e.g.Version))))
	e.store(bits64, frameVersion, t1)
	return body
}

func (a *assembler) returnToCaller() {
	a.load(bits64, link, returnAddress)
	a.emit(ret)
}

func (e *emitter) comparePoll() {
	e.load(bits64, t1, thread(back.PollWord))
	e.load(bits64, t1, at(t1, 0))
	e.compareConstant(bits64, t1, goruntime.PollValue)
}

func (e *emitter) AlignLoop() { e.align(16) }

func (e *emitter) Finish() int {
	e.g.EmitPostponed()
	e.emit(trap)
	e.lengthenJumps()
	return len(e.code) * instructionSize
}

// request calls Go with the registers saved, and an operand in t1.
func (e *emitter) request(request int32, site back.Site) {
	e.loadConstant(bits32, t2, int64(request))
	e.callSaving(saveStub, site)
}

func (e *emitter) Exit(site back.Site) { e.callSaving(exitStub, site) }

func (e *emitter) callSaving(stub int, site back.Site) {
	e.loadConstant(bits32, t0, int64(site.Refs))
	e.callStub(stub)
	e.Bind(site.Return)
}

func (e *emitter) callStub(stub int) { e.far(call, e.g.Stubs.Own[stub]) }

func (e *emitter) Arithmetic(v *ssa.Value) {
	switch op := v.Op; {
	case op == ssa.Test:
		e.testValue(v)
	case op == ssa.Select:
		e.selectValue(v)
	case op == ssa.Compare:
		e.compareValue(v)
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
			e.move(bits64, t1, zero)
			e.request(back.RequestPoll, site)
			e.Jump(done)
		}))
		e.Bind(done)
	case ssa.Return:
		if len(v.Args) > 0 {
			e.result(v.Args[0])
		}
		e.stepFrame(add, frame)
		e.returnToCaller()
	case ssa.Unreachable:
		e.emit(trap)
	default:
		panic("no code for " + v.Definition())
	}
}

func (e *emitter) parameter(v *ssa.Value) {
	if i := int(v.Int); i < len(convention.Arguments) {
		r := convention.Arguments[i]
		if e.g.DefineIn(v, r); v.Type == ssa.Int {
			e.move(bits32, r, r)
		}
		return
	}
	from, r := slot(back.Place{Slot: int32(1 + int(v.Int) - len(convention.Arguments)), IsRef: v.Type == ssa.Ref}), e.g.Define(v)
	e.withFrameSize(func() { e.load(widthOf(v.Type), r, at(frame, e.frameSize()+from.offset)) })
}

func (e *emitter) result(v *ssa.Value) {
	switch {
	case v.IsConst():
		e.loadConstant(bits64, t0, e.g.Embed(v))
	case v.Type == ssa.Int:
		e.unary(extendInt, t0, e.g.Use(v))
	default:
		e.Move(back.In(t0), e.g.PlaceOf(v), v.Type)
	}
}

// isNumber reports whether a value is a constant that needs nothing kept alive.
func isNumber(v *ssa.Value) bool { return v.IsConst() && v.Ptr == nil }

// useIn is Use, but loads a constant into a register that is never allocated.
func (e *emitter) useIn(scratch register, v *ssa.Value) register {
	if !v.IsConst() {
		return e.g.Use(v)
	}
	e.moveConstant(scratch, v)
	return scratch
}

// useOrZero is useIn for an instruction that can name the zero register.
func (e *emitter) useOrZero(scratch register, v *ssa.Value) register {
	if v.Is(0) {
		return zero
	}
	return e.useIn(scratch, v)
}

// Move leaves the flags as they are.
func (e *emitter) Move(to, from back.Place, t ssa.Type) {
	switch {
	case from.Constant != nil && to.Slot != 0:
		e.store(bits64, slot(to), e.useOrZero(t0, from.Constant))
	case from.Constant != nil:
		e.moveConstant(to.Register, from.Constant)
	case to.Slot != 0 && from.Slot != 0:
		e.load(bits64, t0, slot(from))
		e.store(bits64, slot(to), t0)
	case to.Slot != 0:
		e.store(bits64, slot(to), from.Register)
	case from.Slot != 0:
		e.load(widthOf(t), to.Register, slot(from))
	default:
		e.copy(widthOf(t), to.Register, from.Register)
	}
}

func (e *emitter) copy(w width, to, from register) {
	switch {
	case to == from:
	case isFloat(to) && isFloat(from):
		e.unary(floatCopy.scalar(w), to, from)
	case isFloat(to):
		e.unary(fromBits.of(w).scalar(w), to, from)
	case isFloat(from):
		e.unary(toBits.of(w).scalar(w), to, from)
	default:
		e.move(w, to, from)
	}
}

func (e *emitter) moveConstant(to register, v *ssa.Value) {
	if w := widthOf(v.Type); isFloat(to) {
		e.copy(w, to, e.useOrZero(t0, v))
	} else {
		e.loadConstant(w, to, e.g.Embed(v))
	}
}
