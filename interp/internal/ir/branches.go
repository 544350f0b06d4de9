package ir

import (
	"cmp"
	"math"
	"slices"

	cf "github.com/gojvm/gojvm/classfile"
)

// A relation is a comparison, in the order of the opcodes ifeq to ifle.
type relation uint8

const (
	equal relation = iota
	notEqual
	less
	greaterOrEqual
	greater
	lessOrEqual
)

// mirrored is the relation that holds with the operands exchanged.
func (r relation) mirrored() relation {
	return [...]relation{equal, notEqual, greater, lessOrEqual, less, greaterOrEqual}[r]
}

// control translates a transfer of control, and reports whether the next bytecode may follow.
func (t *Translator) control(op cf.Opcode) bool {
	switch {
	case op >= cf.OpIfeq && op <= cf.OpIfle:
		t.pushConstant(narrow, 0)
		t.compare(relation(op - cf.OpIfeq))
	case op >= cf.OpIfIcmpeq && op <= cf.OpIfIcmple:
		t.compare(relation(op - cf.OpIfIcmpeq))
	case op == cf.OpIfAcmpeq || op == cf.OpIfAcmpne:
		t.branch(IfSame+Op(op-cf.OpIfAcmpeq), t.source(1), t.source(0), 2)
	case op == cf.OpIfnull || op == cf.OpIfnonnull:
		t.branch(IfNull+Op(op-cf.OpIfnull), t.source(0), 0, 1)
	case op == cf.OpGoto || op == cf.OpGotoW:
		return t.jump()
	default:
		t.leave(op)
		return false
	}
	return true
}

func (t *Translator) leave(op cf.Opcode) {
	switch op {
	case cf.OpJsr, cf.OpJsrW:
		t.callSubroutine()
	case cf.OpRet:
		t.leaveSubroutine()
	case cf.OpTableswitch, cf.OpLookupswitch:
		t.selectCase()
	case cf.OpAthrow:
		t.consume(Throw, 1)
	default:
		t.returnWith(op)
	}
}

// branch pops so many operands and emits a branch to the current bytecode's target.
func (t *Translator) branch(op Op, b, c Reg, operands int) *Instr {
	t.drop(operands)
	t.settle(0)
	in := t.emit(op)
	in.B, in.C = b, c
	t.jumpTo(t.in.Target)
	return in
}

// compare branches on the two ints or longs on top of the stack.
func (t *Translator) compare(r relation) {
	left, right := 1, 0
	if t.peek(left).immediate() {
		left, right, r = right, left, r.mirrored()
	}
	if bound := *t.peek(right); bound.immediate() && bound.value < math.MaxInt32 {
		if r >= greater { // x > k is x >= k+1, and x <= k is x < k+1
			bound.value, r = bound.value+1, greaterOrEqual-(r-greater)
		}
		t.branch(IfEqK+Op(r), t.source(left), 0, 2).K = int32(bound.value)
		return
	}
	if r >= greater {
		left, right, r = right, left, r.mirrored()
	}
	b, c := t.source(left), t.source(right)
	if r >= less {
		if length, ok := t.retract(right, ArrayLength); ok {
			test := t.branch(IfBelowLength+Op(r-less), length.B, b, 2)
			test.head = Make(test.Op(), length.PC()).head // which is what may throw
			return
		}
	}
	t.branch(IfEq+Op(r), b, c, 2)
}

// compareAndBranch translates lcmp or dcmp together with the branch after it, if there is one.
func (t *Translator) compareAndBranch(comparison cf.Opcode) bool {
	next := t.in.Next()
	op := cf.Opcode(t.code.Bytecode[next])
	r := relation(op - cf.OpIfeq)
	if op < cf.OpIfeq || op > cf.OpIfle || t.blockAt[next] != 0 || comparison != cf.OpLcmp && r < less {
		return false
	}
	_ = t.in.Decode(t.code.Bytecode, next)
	// dcmpg counts NaN as greater, and dcmpl is dcmpg with the operands exchanged.
	forGreaterNaN := [...]Op{less: IfLtDouble, greaterOrEqual: IfNotLtDouble, greater: IfNotLeDouble, lessOrEqual: IfLeDouble}
	switch comparison {
	case cf.OpLcmp:
		t.compare(r)
	case cf.OpDcmpg:
		t.branch(forGreaterNaN[r], t.source(1), t.source(0), 2)
	default:
		t.branch(forGreaterNaN[r.mirrored()], t.source(0), t.source(1), 2)
	}
	return true
}

// jump translates goto, and reports whether it became a loop test that falls through.
func (t *Translator) jump() bool {
	if op := cf.Opcode(t.code.Bytecode[t.in.Target]); op >= cf.OpIreturn && op <= cf.OpReturn && !t.locked && t.Hooks == 0 {
		t.returnWith(op)
		return false
	}
	t.settle(0)
	if t.Hooks == 0 && t.repeatLoopTest() {
		return true
	}
	t.branch(Goto, 0, 0, 0)
	return false
}

// maxLoopTest is how many instructions of a loop's test are worth copying.
const maxLoopTest = 4

// repeatLoopTest replaces the jump back to a loop's test with a copy of the test,
// which saves a dispatch in each round.
func (t *Translator) repeatLoopTest() bool {
	first := t.blocks[t.blockAt[t.in.Target]-1].first
	if first < 0 || t.in.Next() == len(t.blockAt) {
		return false
	}
	end := first
	for end < min(len(t.instrs), first+maxLoopTest) && t.canCopy(&t.instrs[end]) {
		end++
	}
	if end == len(t.instrs) || !t.instrs[end].Op().IsConditional() {
		return false
	}
	at, _ := slices.BinarySearchFunc(t.jumps, int32(end), func(j jump, from int32) int { return cmp.Compare(j.from, from) })
	exit := t.jumps[at].block
	if exit < 0 || exit != t.blockAt[t.in.Next()]-1 || t.blocks[exit].first >= 0 {
		return false
	}
	for i := first; i <= end; i++ {
		t.emitCopy(t.instrs[i])
	}
	test := &t.instrs[len(t.instrs)-1]
	test.become(test.Op().Negated())
	if first == end {
		t.fuseStep()
	}
	t.jumps = append(t.jumps, jump{from: int32(len(t.instrs) - 1), block: -1, instr: int32(end + 1)})
	t.stack, t.addresses = append(t.stack[:0], t.blocks[exit].stack...), t.blocks[exit].addresses
	return true
}

// canCopy leaves out branches, and invokedynamic, which links once for each instruction (JVMS §5.4.3).
func (t *Translator) canCopy(in *Instr) bool {
	op := in.Op()
	if op == Unresolved {
		return cf.Opcode(t.code.Bytecode[in.PC()]) != cf.OpInvokedynamic
	}
	return op < IfEq || op >= ArrayLength && op <= LoadRef
}

func (t *Translator) emitCopy(original Instr) {
	*t.emit(End) = original
	if t.probe != nil {
		t.probe.observeCopy(t)
	}
}

func (t *Translator) selectCase() {
	op, in := LookupSwitch, &t.in
	if in.Op == cf.OpTableswitch {
		op = TableSwitch
	}
	key := t.source(0)
	t.drop(1)
	t.settle(0)
	selection := t.emit(op)
	selection.B = key
	selection.K, _ = in.Case(0)
	table := switchJump{from: len(t.instrs) - 1, fallback: t.blockAt[in.Target] - 1}
	t.reach(table.fallback)
	for i := range in.NumCases() {
		key, target := in.Case(i)
		if op == LookupSwitch {
			table.keys = append(table.keys, key)
		}
		table.blocks = append(table.blocks, t.blockAt[target]-1)
		t.reach(table.blocks[i])
	}
	t.switches = append(t.switches, table)
}

func (t *Translator) returnWith(op cf.Opcode) {
	mask := int32(-1)
	if op == cf.OpIreturn {
		switch cf.ReturnType(t.method.Descriptor()) {
		case "Z":
			mask = 1
		case "C":
			mask = math.MaxUint16
		case "B":
			t.apply(cf.OpI2b)
		case "S":
			t.apply(cf.OpI2s)
		}
	}
	if t.locked {
		t.emit(MonitorExit).B = t.monitor
	}
	switch {
	case t.Hooks != 0:
		t.hookReturn(op, mask)
	case op == cf.OpReturn:
		t.emit(Return)
	case op == cf.OpAreturn:
		t.consume(ReturnRef, 1)
	case t.peek(0).isConstant:
		t.emit(ReturnConst).SetWide(t.peek(0).value & int64(mask))
	default:
		t.consume(ReturnPrim, 1).K = mask
	}
}
