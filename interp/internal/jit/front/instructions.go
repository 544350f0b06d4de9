package front

import (
	"math"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

// arithmetic gives the operation for the instructions that need nothing else. The
// table of ir has their types, and a constant in K is their last operand.
var arithmetic = [256]ssa.Op{
	ir.AddInt: ssa.Add, ir.AddLong: ssa.Add, ir.AddIntK: ssa.Add, ir.AddLongK: ssa.Add, ir.AddFloat: ssa.Add, ir.AddDouble: ssa.Add,
	ir.SubInt: ssa.Sub, ir.SubLong: ssa.Sub, ir.SubFloat: ssa.Sub, ir.SubDouble: ssa.Sub,
	ir.MulInt: ssa.Mul, ir.MulLong: ssa.Mul, ir.MulIntK: ssa.Mul, ir.MulLongK: ssa.Mul, ir.MulFloat: ssa.Mul, ir.MulDouble: ssa.Mul,
	ir.DivInt: ssa.Div, ir.DivLong: ssa.Div, ir.DivIntK: ssa.Div, ir.DivFloat: ssa.Div, ir.DivDouble: ssa.Div,
	ir.RemInt: ssa.Rem, ir.RemLong: ssa.Rem, ir.RemIntK: ssa.Rem,
	ir.ShlInt: ssa.Shl, ir.ShlLong: ssa.Shl, ir.ShlIntK: ssa.Shl, ir.ShlLongK: ssa.Shl,
	ir.ShrInt: ssa.Shr, ir.ShrLong: ssa.Shr, ir.ShrK: ssa.Shr,
	ir.UshrInt: ssa.Ushr, ir.UshrLong: ssa.Ushr, ir.UshrIntK: ssa.Ushr, ir.UshrLongK: ssa.Ushr,
	ir.And: ssa.And, ir.AndK: ssa.And, ir.Or: ssa.Or, ir.OrK: ssa.Or, ir.Xor: ssa.Xor, ir.XorK: ssa.Xor,
	ir.NegInt: ssa.Neg, ir.NegLong: ssa.Neg, ir.NegDouble: ssa.Neg,
	ir.ToInt: ssa.Convert, ir.LongToFloat: ssa.Convert, ir.LongToDouble: ssa.Convert, ir.FloatToDouble: ssa.Convert,
	ir.DoubleToFloat: ssa.Convert, ir.DoubleToInt: ssa.Convert, ir.DoubleToLong: ssa.Convert,
}

func (b *builder) instruction(in *ir.Instr) {
	switch op := in.Op(); {
	case op == ir.Unresolved:
		b.symbolic(in)
	case arithmetic[op] != ssa.Const:
		b.produce(b.compute(in, arithmetic[op], b.operands()))
	case op.Has(ir.Branches):
		b.branch(in)
	case op.Has(ir.Switches):
		b.selectCase(in)
	case op >= ir.LoadByte && op <= ir.StoreRef:
		b.accessArray(in, b.operands())
	case op >= ir.Return && op <= ir.ReturnRef:
		b.leave(in)
	case op == ir.MovePair:
		b.vars[in.D], b.vars[in.D+1] = b.vars[in.B], b.vars[in.B+1]
		b.vars[in.A], b.vars[in.A+1] = b.vars[in.C], b.vars[in.C+1]
	default:
		b.produce(b.other(in, b.operands()))
	}
}

func (b *builder) compute(in *ir.Instr, op ssa.Op, args []*ssa.Value) *ssa.Value {
	t, isShift := b.resultType(), op >= ssa.Shl && op <= ssa.Ushr
	if b.writes[b.index][0].Kind == ir.Bits {
		if in.Op() == ir.XorK && in.K == math.MinInt32 && args[0].Type == ssa.Float {
			return b.add(ssa.Neg, ssa.Float, args[0])
		}
		t = b.alike(args)
	}
	switch {
	case !in.Op().Has(ir.UsesK):
	case in.Op() == ir.ShrK && t == ssa.Int: // perhaps of an int that serves as a long
		args = append(args, b.int(int64(min(in.K, 31))))
	case isShift:
		args = append(args, b.int(int64(in.K)))
	default:
		args = append(args, b.f.Const(t, int64(in.K)))
	}
	if (op == ssa.Div || op == ssa.Rem) && !t.IsFloat() {
		b.check(condition{ssa.Ne, args[1], b.f.Const(t, 0)}, code.DivisionByZero, divisionByZero)
		return b.divide(op, args[0], args[1])
	}
	return b.add(op, t, args...)
}

// alike gives integers of unknown width one type.
func (b *builder) alike(args []*ssa.Value) ssa.Type {
	t := bitsType(commonType(args...))
	for i, arg := range args {
		args[i] = b.as(t, arg)
	}
	return t
}

func (b *builder) other(in *ir.Instr, args []*ssa.Value) *ssa.Value {
	switch op := in.Op(); op {
	case ir.Move, ir.MoveRef:
		return args[0]
	case ir.Const:
		return b.f.Const(constantType(in.Wide()), in.Wide())
	case ir.ConstRef:
		return b.null()
	case ir.OwnClass:
		return b.f.Object(b.VM.Mirror(b.code.Method.Class))
	case ir.PostIncrement:
		b.vars[in.B] = b.add(ssa.Add, ssa.Int, args[0], b.int(int64(in.K)))
		return args[0]
	case ir.MulAddDouble:
		return b.add(ssa.Add, ssa.Double, args[2], b.add(ssa.Mul, ssa.Double, args[0], args[1]))
	case ir.MulSubDouble:
		return b.add(ssa.Sub, ssa.Double, args[2], b.add(ssa.Mul, ssa.Double, args[0], args[1]))
	case ir.ToByte:
		return b.narrow(heap.KindByte, args[0])
	case ir.ToShort:
		return b.narrow(heap.KindShort, args[0])
	case ir.CompareLong, ir.CompareFloat, ir.CompareDouble:
		v := b.f.NewValue(ssa.Compare, ssa.Int, args...)
		v.Int = int64(in.K)
		return b.fold(v)
	case ir.RemFloat:
		return b.callPure(floatRemainder, args...)
	case ir.RemDouble:
		return b.callPure(doubleRemainder, args...)
	case ir.ArrayLength:
		return b.length(b.checkNull(args[0]))
	case ir.MonitorEnter:
		b.emit(ssa.Lock, ssa.Void, b.checkNull(args[0])).State = b.stateBefore()
	case ir.MonitorExit:
		b.emit(ssa.Unlock, ssa.Void, b.checkNull(args[0])).State = b.stateBefore()
	case ir.Throw:
		b.throw(b.checkNull(args[0]))
	default:
		panic("the compiler does not know " + op.String())
	}
	return nil
}

func (b *builder) narrow(to heap.Kind, v *ssa.Value) *ssa.Value {
	narrowed := b.f.NewValue(ssa.Narrow, ssa.Int, v)
	narrowed.Mem = to
	return b.fold(narrowed)
}

func (b *builder) leave(in *ir.Instr) {
	var result *ssa.Value
	switch t := ssa.TypeOf(b.code.Method.Result); in.Op() {
	case ir.ReturnConst:
		result = b.f.Const(t, in.Wide())
	case ir.ReturnRef:
		result = b.operands()[0]
	case ir.ReturnPrim:
		if result = b.as(t, b.operands()[0]); in.K != -1 {
			result = b.add(ssa.And, t, result, b.int(int64(in.K)))
		}
	}
	if b.storesFinal {
		b.fence(ssa.PublishFence)
	}
	switch {
	case b.outer != nil:
		b.offer(&b.returns, result)
		b.ended = true
	case result == nil:
		b.end(ssa.Return)
	default:
		b.end(ssa.Return, b.bitsOf(result))
	}
}

// symbolic builds an instruction that names a symbol, as the interpreter has linked it.
func (b *builder) symbolic(in *ir.Instr) {
	var bytecode classfile.Instruction
	_ = bytecode.Decode(b.source.Bytecode, in.PC()) // the translator has decoded it before
	linked, args := b.running(), b.operands()
	op := linked.Op()
	switch {
	case op == ir.Unresolved && (bytecode.Op == classfile.OpCheckcast || bytecode.Op == classfile.OpInstanceof):
		b.guard(b.isNull(args[0]), code.Unreached) // null needs no class
		b.produce(nil)
	case op == ir.Unresolved:
		b.exit(code.Unreached)
	case bytecode.Op >= classfile.OpGetstatic && bytecode.Op <= classfile.OpPutfield:
		b.produce(b.accessField(b.fieldAt(bytecode.Index), bytecode.Op, args))
	case op == ir.ConstRef:
		b.produce(b.f.Object((*heap.Object)(linked.P)))
	case op == ir.GetStatic64: // a dynamic constant
		b.produce(b.f.Const(b.resultType(), *(*int64)(linked.P)))
	case bytecode.Op >= classfile.OpInvokevirtual && bytecode.Op <= classfile.OpInvokedynamic:
		b.produce(b.callSite(linked, op, args))
	default:
		b.produce(b.withClass(op, (*heap.Class)(linked.P), args))
	}
}

func (b *builder) withClass(op ir.Op, c *heap.Class, args []*ssa.Value) *ssa.Value {
	switch op {
	case ir.New:
		return b.newObject(c)
	case ir.NewArray:
		return b.newArray(c, args[0])
	case ir.InstanceOf:
		return b.test(condition{ssa.InstanceOf, args[0], b.class(c)})
	case ir.CheckCast:
		b.check(condition{ssa.Castable, args[0], b.class(c)}, code.FailedCast, failedCast, args[0], b.class(c))
		return args[0]
	}
	made := b.withHandlers(b.callGo(allocator(c, len(args)), ssa.Ref, args...))
	made.Class, made.Exact, made.NonNull = c, true, true
	return made
}
