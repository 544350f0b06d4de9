package ir

import (
	"math"
	"slices"

	cf "github.com/gojvm/gojvm/classfile"
)

// A dispatch costs more than most instructions' work, so common neighbors become one.

// producer returns the newest instruction if its only use is to compute the
// operand n places below the top, with op. The caller may then rewrite it.
func (t *Translator) producer(n int, op Op) *Instr {
	last, own := t.last(), t.stackReg(len(t.stack)-1-n)
	if !t.produced || last.Op() != op || last.D != own {
		return nil
	}
	for i := range n + 1 {
		if o := t.peek(i); (!o.isConstant && o.reg == own) != (i == n) {
			return nil
		}
	}
	return last
}

// retract takes back the producer of an operand, whose work the next instruction will do.
func (t *Translator) retract(n int, op Op) (in Instr, ok bool) {
	if t.producer(n, op) == nil {
		return in, false
	}
	in, t.instrs, t.produced = *t.last(), t.instrs[:len(t.instrs)-1], false
	return in, true
}

// fuse emits the operation together with the one that computes an operand, or returns nil.
func (t *Translator) fuse(op Op) *Instr {
	switch {
	case !t.produced:
	case op == And:
		return t.loadUnsigned()
	case op == AddDouble:
		if in := t.multiplyInto(MulAddDouble, 0, 1); in != nil {
			return in
		}
		return t.multiplyInto(MulAddDouble, 1, 0)
	case op == SubDouble:
		return t.multiplyInto(MulSubDouble, 0, 1)
	case op >= LoadByte && op <= LoadRef:
		return t.accessAtOffset(op, 2)
	case op >= StoreByte && op <= StoreRef:
		t.skipNarrowing(op)
		return t.accessAtOffset(op, 3)
	}
	return nil
}

// loadUnsigned is bytes[i] & 0xff.
func (t *Translator) loadUnsigned() *Instr {
	load, mask := t.producer(1, LoadByte), t.peek(0)
	if load == nil || !mask.isConstant || mask.value != math.MaxUint8 {
		return nil
	}
	t.drop(2)
	load.become(LoadUnsignedByte)
	return load
}

func (t *Translator) multiplyInto(op Op, product, other int) *Instr {
	term := t.source(other)
	multiply := t.producer(product, MulDouble)
	if multiply == nil {
		return nil
	}
	t.drop(2)
	multiply.become(op)
	multiply.A = term
	return multiply
}

// accessAtOffset is array[i+k].
func (t *Translator) accessAtOffset(op Op, operands int) *Instr {
	for n := range operands {
		t.source(n) // placing a constant afterwards could overwrite i
	}
	sum, ok := t.retract(operands-2, AddIntK)
	if !ok {
		return nil
	}
	t.peek(operands - 2).reg = sum.B
	in := t.consume(op, operands)
	in.K = sum.K
	return in
}

// skipNarrowing drops a cast to byte, char or short, which the store makes anyway.
func (t *Translator) skipNarrowing(store Op) {
	var cast Op
	switch last := t.last(); {
	case store == StoreByte:
		cast = ToByte
	case store != Store16:
		return
	case last.Op() == AndK && last.K == math.MaxUint16:
		cast = AndK
	default:
		cast = ToShort
	}
	if in, ok := t.retract(0, cast); ok {
		t.peek(0).reg = in.B
	}
}

// increment is iinc, which in a[i++] follows a copy of the old value.
func (t *Translator) increment(local Reg, by int32) {
	t.protect(local, len(t.stack))
	if last := t.last(); last != nil && last.Op() == Move && last.B == local {
		last.become(PostIncrement)
		last.K = by
		return
	}
	add := t.emit(AddIntK)
	add.D, add.B, add.K = local, local, by
}

// fuseStep joins the increment of a counted loop with the test just emitted.
func (t *Translator) fuseStep() {
	n := len(t.instrs)
	if n-2 < t.blockStart {
		return
	}
	step, test := t.instrs[n-2], t.instrs[n-1]
	var fused Op
	counter := test.B
	switch test.Op() {
	case IfLt:
		fused = StepIfLt
	case IfLtK:
		fused = StepIfLtK
	case IfGeK:
		fused = StepIfGeK
	case IfGe:
		fused, counter = StepIfLe, test.C
	case IfBelowLength:
		fused, counter = StepIfBelowLength, test.C
	default:
		return
	}
	if step.Op() == AddIntK && step.D == counter && step.B == counter && step.K == int32(int16(step.K)) {
		test.become(fused)
		test.A = Reg(step.K)
		t.instrs = append(t.instrs[:n-2], test)
	}
}

// fuseRows lets the first load of matrix[i][j] do the second too, when that cannot fail.
func fuseRows(instrs []Instr) {
	for i := 1; i < len(instrs); i++ {
		row, cell := &instrs[i-1], &instrs[i]
		if op := cell.Op(); (op == Load32 || op == Load64) && row.Op() == LoadRef && cell.B == row.D && cell.D == row.D {
			row.become(LoadCell32 + op - Load32)
		}
	}
}

// maxHoisted bounds what a call pays for constants that it may never reach.
const maxHoisted = 8

// hoisting finds the constants in loops that no instruction could hold. Each gets
// a slot of its own, which is filled once when the method starts.
type hoisting struct {
	candidates []candidate // since the last backward branch
	hoisted    []int64
	firstSlot  int
}

type candidate struct {
	pc    int
	value int64
}

// noteConstant looks at the current bytecode, which pushes a constant.
func (t *Translator) noteConstant() {
	o, known := t.constant()
	if !known || o.kind == reference || t.in.Next() == len(t.code.Bytecode) {
		return
	}
	switch next := cf.Opcode(t.code.Bytecode[t.in.Next()]); {
	case next >= cf.OpIstore && next <= cf.OpAstore3:
	case !o.immediate(), o.floating, next >= cf.OpIastore && next <= cf.OpSastore, next == cf.OpLdiv, next == cf.OpLrem:
		t.candidates = append(t.candidates, candidate{t.in.PC, o.value})
	}
}

// noteLoop hoists the candidates from the target of a backward branch on.
func (h *hoisting) noteLoop(start int) {
	for n := len(h.candidates); n > 0 && h.candidates[n-1].pc >= start; n-- {
		if value := h.candidates[n-1].value; len(h.hoisted) < maxHoisted && !slices.Contains(h.hoisted, value) {
			h.hoisted = append(h.hoisted, value)
		}
		h.candidates = h.candidates[:n-1]
	}
}

func (t *Translator) fillHoisted() {
	for i, value := range t.hoisted {
		t.move(RegOf(t.firstSlot+i), operand{isConstant: true, value: value})
	}
}
