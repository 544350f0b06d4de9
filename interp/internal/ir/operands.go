package ir

import (
	"slices"

	"github.com/gojvm/gojvm/classfile"
)

// kind is as much of a value's type as the register form needs.
type kind uint8

const (
	narrow kind = iota // an int, float or return address
	wide               // a long or double
	reference
)

// kindOf takes the first letter of a descriptor, or A as in the opcode table.
func kindOf(letter byte) kind {
	switch letter {
	case 'J', 'D':
		return wide
	case 'L', '[', 'A':
		return reference
	}
	return narrow
}

// An operand is a value on the JVM's operand stack. It is moved to its own slot
// as late as possible. Until then it is a constant, or it is read from a local
// or from a lower slot of the stack.
type operand struct {
	kind       kind
	isConstant bool
	floating   bool // of a constant
	reg        Reg
	subroutine int32 // for a return address: the block of its subroutine, plus one
	value      int64
}

// immediate reports whether the operand can be an instruction's K.
func (o operand) immediate() bool { return o.isConstant && o.value == int64(int32(o.value)) }

func (t *Translator) stackReg(depth int) Reg { return RegOf(t.stackBase + depth) }

func (t *Translator) push(o operand) {
	t.stack = append(t.stack, o)
	t.maxDepth = max(t.maxDepth, len(t.stack))
}

func (t *Translator) pushConstant(k kind, value int64) {
	t.push(operand{kind: k, isConstant: true, value: value})
}

// peek is the operand n places below the top.
func (t *Translator) peek(n int) *operand { return &t.stack[len(t.stack)-1-n] }

func (t *Translator) drop(n int) { t.stack = t.stack[:len(t.stack)-n] }

// source is a slot that holds the operand n places below the top.
func (t *Translator) source(n int) Reg {
	if o := t.peek(n); o.isConstant {
		if i := slices.Index(t.hoisted, o.value); i >= 0 && o.kind != reference {
			return RegOf(t.firstSlot + i)
		}
		t.place(len(t.stack) - 1 - n)
	}
	return t.peek(n).reg
}

// consume emits an instruction that pops up to three operands, as B, C and A.
func (t *Translator) consume(op Op, operands int) *Instr {
	var regs [3]Reg
	for i := range operands {
		regs[i] = t.source(operands - 1 - i)
	}
	t.drop(operands)
	in := t.emit(op)
	in.B, in.C, in.A = regs[0], regs[1], regs[2]
	return in
}

// produce pushes the result of the newest instruction.
func (t *Translator) produce(in *Instr, k kind) *Instr {
	in.D = t.stackReg(len(t.stack))
	t.push(operand{kind: k, reg: in.D})
	t.produced = true
	return in
}

// place moves the operand at a depth to its own slot.
func (t *Translator) place(depth int) {
	o, own := &t.stack[depth], t.stackReg(depth)
	if o.isConstant || o.reg != own {
		t.move(own, *o)
		o.isConstant, o.reg = false, own
	}
}

// settle places every operand from a depth on.
func (t *Translator) settle(from int) {
	for depth := from; depth < len(t.stack); depth++ {
		t.place(depth)
	}
}

func (t *Translator) move(to Reg, from operand) {
	last := t.last()
	switch {
	case from.isConstant && from.kind == reference:
		t.emit(ConstRef).D = to
	case from.isConstant:
		in := t.emit(Const)
		in.D = to
		in.SetWide(from.value)
	case last != nil && (last.Op() == Move || last.Op() == MoveRef):
		last.become(MovePair)
		last.A, last.C = to, from.reg
	default:
		op := Move
		if from.kind == reference {
			op = MoveRef
		}
		in := t.emit(op)
		in.D, in.B = to, from.reg
	}
}

// protect places the operands below a depth that still read a local which is about to change.
func (t *Translator) protect(local Reg, below int) {
	for depth, o := range t.stack[:below] {
		if !o.isConstant && o.reg == local {
			t.place(depth)
		}
	}
}

// store pops into a local. If the value has only just been computed, the
// instruction that computes it writes the local instead.
func (t *Translator) store(index int) {
	local, value := t.local(index), *t.peek(0)
	t.protect(local, len(t.stack)-1)
	if value.subroutine != 0 {
		t.storeAddress(index, value.subroutine-1)
	}
	if last := t.last(); t.produced && !value.isConstant && last.D == value.reg {
		last.D, t.produced = local, false
		for i := range t.stack {
			if o := &t.stack[i]; !o.isConstant && o.reg == value.reg {
				o.reg = local
			}
		}
	} else if value.isConstant || value.reg != local {
		t.move(local, value)
	}
	t.drop(1)
}

// valuesIn counts the operands, from skip below the top on, that fill so many JVM stack words.
func (t *Translator) valuesIn(words, skip int) int {
	n := 0
	for ; words > 0; n++ {
		if words--; t.peek(skip+n).kind == wide {
			words--
		}
	}
	return n
}

// duplicate copies the top words, and inserts them beneath so many more (JVMS §6.5 dup_x1).
func (t *Translator) duplicate(words, beneath int) {
	copies := t.valuesIn(words, 0)
	bottom := len(t.stack) - copies - t.valuesIn(beneath, copies)
	for _, o := range t.stack[len(t.stack)-copies:] {
		t.push(o)
	}
	if beneath == 0 {
		return
	}
	window := t.stackReg(bottom)
	shifted := slices.Clone(t.stack[bottom : len(t.stack)-copies])
	// From the top down, no move overwrites a slot that a later one reads.
	for i, o := range slices.Backward(shifted) {
		t.relocate(bottom+copies+i, o, window)
	}
	for i := range copies {
		t.relocate(bottom+i, t.stack[len(t.stack)-copies+i], window)
	}
}

// relocate puts o at a depth, moving it if it lives in the slots being shuffled.
func (t *Translator) relocate(depth int, o operand, window Reg) {
	t.stack[depth] = o
	if !o.isConstant && o.reg >= window {
		t.place(depth)
	}
}

// call emits an invocation, whose arguments are on the stack.
func (t *Translator) call(descriptor string, hasReceiver bool) {
	n := 0
	if hasReceiver {
		n++
	}
	for range classfile.ParamTypes(descriptor) {
		n++
	}
	base := len(t.stack) - n
	leading := [2]Reg{t.stackReg(base), t.stackReg(base + 1)}
	for i := range min(n, 2) {
		leading[i] = t.source(n - 1 - i)
	}
	t.settle(base + 2)
	t.drop(n)
	in := t.emit(Unresolved)
	in.A, in.B, in.C, in.D = t.stackReg(base), leading[0], leading[1], t.stackReg(base)
	if result := classfile.ReturnType(descriptor); result != "V" {
		t.produce(in, kindOf(result[0]))
	}
}

// Argument is the slot in which a call finds its argument n.
func (in *Instr) Argument(n int) Reg {
	switch n {
	case 0:
		return in.B
	case 1:
		return in.C
	}
	return in.A + RegOf(n)
}
