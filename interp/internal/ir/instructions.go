package ir

import (
	"math"

	cf "github.com/gojvm/gojvm/classfile"
)

// A rule translates a bytecode that becomes one instruction. Its operands and
// result come from the opcode table.
type rule struct {
	op       Op
	withK    Op // the form for a constant second operand, if there is one
	commutes bool
	k        int32 // for op, or what to mask the constant of a shift with
}

var rules = [256]rule{
	cf.OpIadd: {op: AddInt, withK: AddIntK, commutes: true}, cf.OpLadd: {op: AddLong, withK: AddLongK, commutes: true},
	cf.OpIsub: {op: SubInt, withK: AddIntK}, cf.OpLsub: {op: SubLong, withK: AddLongK},
	cf.OpImul: {op: MulInt, withK: MulIntK, commutes: true}, cf.OpLmul: {op: MulLong, withK: MulLongK, commutes: true},
	cf.OpIdiv: {op: DivInt, withK: DivIntK}, cf.OpLdiv: {op: DivLong},
	cf.OpIrem: {op: RemInt, withK: RemIntK}, cf.OpLrem: {op: RemLong},
	cf.OpIneg: {op: NegInt}, cf.OpLneg: {op: NegLong},
	cf.OpIshl: {op: ShlInt, withK: ShlIntK, k: 31}, cf.OpLshl: {op: ShlLong, withK: ShlLongK, k: 63},
	cf.OpIshr: {op: ShrInt, withK: ShrK, k: 31}, cf.OpLshr: {op: ShrLong, withK: ShrK, k: 63},
	cf.OpIushr: {op: UshrInt, withK: UshrIntK, k: 31}, cf.OpLushr: {op: UshrLong, withK: UshrLongK, k: 63},
	cf.OpIand: {op: And, withK: AndK, commutes: true}, cf.OpLand: {op: And, withK: AndK, commutes: true},
	cf.OpIor: {op: Or, withK: OrK, commutes: true}, cf.OpLor: {op: Or, withK: OrK, commutes: true},
	cf.OpIxor: {op: Xor, withK: XorK, commutes: true}, cf.OpLxor: {op: Xor, withK: XorK, commutes: true},

	cf.OpFadd: {op: AddFloat}, cf.OpFsub: {op: SubFloat}, cf.OpFmul: {op: MulFloat}, cf.OpFdiv: {op: DivFloat},
	cf.OpDadd: {op: AddDouble}, cf.OpDsub: {op: SubDouble}, cf.OpDmul: {op: MulDouble}, cf.OpDdiv: {op: DivDouble},
	cf.OpFrem: {op: RemFloat}, cf.OpDrem: {op: RemDouble},
	cf.OpFneg: {op: XorK, k: math.MinInt32}, cf.OpDneg: {op: NegDouble},

	cf.OpI2f: {op: LongToFloat}, cf.OpI2d: {op: LongToDouble}, cf.OpL2i: {op: ToInt},
	cf.OpL2f: {op: LongToFloat}, cf.OpL2d: {op: LongToDouble}, cf.OpF2d: {op: FloatToDouble},
	cf.OpD2i: {op: DoubleToInt}, cf.OpD2l: {op: DoubleToLong}, cf.OpD2f: {op: DoubleToFloat},
	cf.OpI2b: {op: ToByte}, cf.OpI2s: {op: ToShort}, cf.OpI2c: {op: AndK, k: math.MaxUint16},

	cf.OpLcmp:  {op: CompareLong},
	cf.OpFcmpl: {op: CompareFloat, k: -1}, cf.OpFcmpg: {op: CompareFloat, k: 1},
	cf.OpDcmpl: {op: CompareDouble, k: -1}, cf.OpDcmpg: {op: CompareDouble, k: 1},

	cf.OpIaload: {op: Load32}, cf.OpFaload: {op: Load32}, cf.OpLaload: {op: Load64}, cf.OpDaload: {op: Load64},
	cf.OpAaload: {op: LoadRef}, cf.OpBaload: {op: LoadByte}, cf.OpCaload: {op: LoadChar}, cf.OpSaload: {op: LoadShort},
	cf.OpIastore: {op: Store32}, cf.OpFastore: {op: Store32}, cf.OpLastore: {op: Store64}, cf.OpDastore: {op: Store64},
	cf.OpAastore: {op: StoreRef}, cf.OpBastore: {op: StoreByte}, cf.OpCastore: {op: Store16}, cf.OpSastore: {op: Store16},
	cf.OpArraylength: {op: ArrayLength},

	cf.OpMonitorenter: {op: MonitorEnter}, cf.OpMonitorexit: {op: MonitorExit},
	cf.OpNew: {op: Unresolved}, cf.OpNewarray: {op: Unresolved}, cf.OpAnewarray: {op: Unresolved},
	cf.OpInstanceof: {op: Unresolved},
}

// instruction translates the current bytecode, and reports whether the next one follows it.
func (t *Translator) instruction() bool {
	in := &t.in
	if in.Op <= cf.OpLdc2W {
		t.loadConstant()
		return true
	}
	switch op := in.Op.Explicit(); op {
	case cf.OpIload, cf.OpFload:
		t.push(operand{kind: narrow, reg: t.local(in.Index)})
	case cf.OpLload, cf.OpDload:
		t.push(operand{kind: wide, reg: t.local(in.Index)})
	case cf.OpAload:
		t.push(operand{kind: reference, reg: t.local(in.Index)})
	case cf.OpIstore, cf.OpLstore, cf.OpFstore, cf.OpDstore, cf.OpAstore:
		t.store(in.Index)
	case cf.OpIinc:
		t.increment(t.local(in.Index), int32(in.Value))

	case cf.OpPop, cf.OpPop2:
		t.drop(t.valuesIn(int(op-cf.OpPop)+1, 0))
	case cf.OpDup, cf.OpDupX1, cf.OpDupX2, cf.OpDup2, cf.OpDup2X1, cf.OpDup2X2:
		t.duplicate(int(op-cf.OpDup)/3+1, int(op-cf.OpDup)%3)
	case cf.OpSwap:
		t.duplicate(1, 1)
		t.drop(1)

	case cf.OpI2l:
		t.peek(0).kind = wide
	case cf.OpF2i:
		t.apply(cf.OpF2d)
		t.apply(cf.OpD2i)
	case cf.OpF2l:
		t.apply(cf.OpF2d)
		t.apply(cf.OpD2l)
	case cf.OpLcmp, cf.OpDcmpl, cf.OpDcmpg:
		if !t.compareAndBranch(op) {
			t.apply(op)
		}

	case cf.OpGetstatic, cf.OpGetfield:
		descriptor := t.pool.MemberRef(in.Index).Descriptor
		t.produce(t.consume(Unresolved, int(op-cf.OpGetstatic)/2), kindOf(descriptor[0]))
	case cf.OpPutstatic:
		put := t.consume(Unresolved, 1)
		put.C = put.B
	case cf.OpPutfield:
		t.consume(Unresolved, 2)
	case cf.OpInvokevirtual, cf.OpInvokespecial, cf.OpInvokestatic, cf.OpInvokeinterface:
		t.call(t.pool.MemberRef(in.Index).Descriptor, op != cf.OpInvokestatic)
	case cf.OpInvokedynamic:
		t.call(t.pool.Dynamic(in.Index).Descriptor, false)
	case cf.OpCheckcast:
		t.checkCast()
	case cf.OpMultianewarray:
		base := len(t.stack) - in.Value
		t.settle(base)
		t.drop(in.Value)
		allocate := t.produce(t.emit(Unresolved), reference)
		allocate.A, allocate.K = t.stackReg(base), int32(in.Value)

	default:
		if rules[op].op == End {
			return t.control(op)
		}
		t.apply(op)
	}
	return true
}

func (t *Translator) apply(op cf.Opcode) {
	r := rules[op]
	pops, pushes, _ := op.StackEffect()
	in := t.fuse(r.op)
	if in == nil && r.withK != End {
		in = t.withConstant(r)
	}
	if in == nil {
		in = t.consume(r.op, len(pops))
		in.K = r.k
	}
	if pushes != "" {
		t.produce(in, kindOf(pushes[0]))
	}
}

// withConstant emits the K form of a binary operation, or returns nil if that does not apply.
func (t *Translator) withConstant(r rule) *Instr {
	constant, other := 0, 1
	if r.commutes && !t.peek(0).immediate() {
		constant, other = 1, 0
	}
	if !t.peek(constant).immediate() {
		return nil
	}
	k := int32(t.peek(constant).value)
	switch {
	case r.k != 0:
		k &= r.k
	case r.op == SubInt || r.op == SubLong:
		if k == math.MinInt32 {
			return nil
		}
		k = -k
	case (r.op == DivInt || r.op == RemInt) && k <= 0:
		return nil
	}
	source := t.source(other)
	t.drop(2)
	in := t.emit(r.withK)
	in.B, in.K = source, k
	return in
}

// constant is what the current bytecode pushes, unless that has to be resolved first.
func (t *Translator) constant() (o operand, known bool) {
	integer := func(k kind, v int64) (operand, bool) { return operand{kind: k, isConstant: true, value: v}, true }
	float := func(v float32) (operand, bool) {
		return operand{kind: narrow, isConstant: true, floating: true, value: int64(int32(math.Float32bits(v)))}, true
	}
	double := func(v float64) (operand, bool) {
		return operand{kind: wide, isConstant: true, floating: true, value: int64(math.Float64bits(v))}, true
	}
	switch in := &t.in; in.Op {
	case cf.OpNop:
	case cf.OpAconstNull:
		return integer(reference, 0)
	case cf.OpLconst0, cf.OpLconst1:
		return integer(wide, int64(in.Value))
	case cf.OpFconst0, cf.OpFconst1, cf.OpFconst2:
		return float(float32(in.Value))
	case cf.OpDconst0, cf.OpDconst1:
		return double(float64(in.Value))
	case cf.OpLdc, cf.OpLdcW, cf.OpLdc2W:
		switch t.pool.Tag(in.Index) {
		case cf.TagInteger:
			return integer(narrow, int64(t.pool.Int(in.Index)))
		case cf.TagFloat:
			return float(t.pool.Float(in.Index))
		case cf.TagLong:
			return integer(wide, t.pool.Long(in.Index))
		case cf.TagDouble:
			return double(t.pool.Double(in.Index))
		}
	default:
		return integer(narrow, int64(in.Value))
	}
	return o, false
}

// loadConstant translates the bytecodes up to ldc2_w.
func (t *Translator) loadConstant() {
	switch o, known := t.constant(); {
	case known:
		t.push(o)
	case t.in.Op == cf.OpNop:
	case t.pool.Tag(t.in.Index) == cf.TagDynamic:
		t.produce(t.emit(Unresolved), kindOf(t.pool.Dynamic(t.in.Index).Descriptor[0]))
	default:
		t.produce(t.emit(Unresolved), reference)
	}
}

// checkCast copies its operand onto itself, so that a following store can redirect it.
func (t *Translator) checkCast() {
	source := t.source(0)
	in := t.emit(Unresolved)
	in.D, in.B = source, source
	t.produced = source == t.stackReg(len(t.stack)-1)
}
