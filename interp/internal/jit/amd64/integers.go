package amd64

import (
	"math"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

func (e *emitter) integer(v *ssa.Value) {
	switch w := widthOf(v.Args[0].Type); v.Op {
	case ssa.Add, ssa.Sub, ssa.And, ssa.Or, ssa.Xor, ssa.Mul:
		e.binary(v, w)
	case ssa.Div, ssa.Rem:
		e.divide(v, w)
	case ssa.Shl, ssa.Shr, ssa.Ushr, ssa.Rotl:
		e.shiftValue(v, w)
	case ssa.Min, ssa.Max:
		x, y, c := e.g.Use(v.Args[0]), e.g.Use(v.Args[1]), less
		if e.do(compare, w, x, in(y)); v.Op == ssa.Max {
			c = greater
		}
		e.pick(c, v, x, y)
	case ssa.MulHigh, ssa.MulHighUnsigned:
		x, y, how := e.g.Use(v.Args[0]), e.useIn(rax, v.Args[1]), register(multiplySigned)
		if v.Op == ssa.MulHighUnsigned {
			how = multiplyUnsigned
		}
		e.copy(ssa.Long, rax, y)
		e.load(bits64, r11, in(rdx))
		e.unary(how, w, in(x))
		e.load(bits64, rax, in(rdx))
		e.load(bits64, rdx, in(r11))
		e.load(w, e.g.Define(v), in(rax))
	case ssa.Compare:
		e.compareIntegers(v.Args[0], v.Args[1])
		result := e.g.Define(v)
		e.setIf(greater, result)
		e.setIf(less, rax)
		e.do(sub, bits32, result, in(rax))
	default:
		e.unaryValue(v, w)
	}
}

func (e *emitter) binary(v *ssa.Value, w width) {
	op := [...]arithmetic{ssa.Add: add, ssa.Sub: sub, ssa.And: and, ssa.Or: or, ssa.Xor: xor}[v.Op]
	if immediate(v.Args[1]) {
		e.binaryConstant(v, w, op, int32(v.Args[1].Int))
		return
	}
	x, y := e.g.Use(v.Args[0]), in(r11)
	if v.Args[1].IsConst() {
		e.useIn(r11, v.Args[1])
	} else {
		y = e.source(v.Args[1])
	}
	result := e.g.Define(v)
	switch {
	case result == x:
	case v.Op == ssa.Add && !y.isMemory:
		e.address(w, result, indexed(x, y.base, 0, 0))
		return
	case y == in(result) && v.Op == ssa.Sub:
		e.unary(negate, w, y)
		op, y = add, in(x)
	case y == in(result):
		y = in(x)
	default:
		e.load(w, result, in(x))
	}
	if v.Op == ssa.Mul {
		e.op(w, opMultiply, result, y)
	} else {
		e.do(op, w, result, y)
	}
}

func (e *emitter) binaryConstant(v *ssa.Value, w width, op arithmetic, k int32) {
	x := e.g.Use(v.Args[0])
	switch result := e.g.Define(v); {
	case v.Op == ssa.Mul:
		e.multiplyConstant(w, result, in(x), k)
	case v.Op == ssa.Add && result != x:
		e.address(w, result, at(x, k))
	case v.Op == ssa.And && k == math.MaxUint8:
		e.op(bits8, opLoadByte, result, in(x))
	case v.Op == ssa.And && k == math.MaxUint16:
		e.op(bits32, opLoadChar, result, in(x))
	default:
		e.copy(v.Type, result, x)
		e.doConstant(op, w, in(result), k)
	}
}

// divide keeps RDX in XMM15, and avoids the fault of dividing the least integer by -1 (JVMS §6.5 idiv).
func (e *emitter) divide(v *ssa.Value, w width) {
	x, y, done := e.g.Use(v.Args[0]), e.g.Use(v.Args[1]), e.NewLabel()
	result := e.g.Define(v)
	e.load(w, rax, in(x))
	e.load(w, r11, in(y))
	if low, high := ssa.Range(v.Args[1], nil); low <= -1 && high >= -1 {
		e.doConstant(compare, w, in(r11), -1)
		e.jumpIf(equal, e.g.OutOfLine(func() {
			if e.unary(negate, w, in(rax)); v.Op == ssa.Rem {
				e.zero(rax)
			}
			e.Jump(done)
		}))
	}
	e.copy(ssa.Long, xmm15, rdx)
	if w == bits64 {
		e.bytes(0x48)
	}
	e.bytes(0x99) // extends the sign into RDX
	if e.unary(divideSigned, w, in(r11)); v.Op == ssa.Rem {
		e.load(w, rax, in(rdx))
	}
	e.copy(ssa.Long, rdx, xmm15)
	e.Bind(done)
	e.load(w, result, in(rax))
}

func (e *emitter) shiftValue(v *ssa.Value, w width) {
	x, count := e.g.Use(v.Args[0]), v.Args[1]
	if count.IsConst() {
		result := e.g.Define(v)
		if v.Op == ssa.Rotl {
			e.vex(rotateRight.of(w), result, 0, in(x))
			e.bytes(byte(-count.Int) & (8<<w - 1))
			return
		}
		e.copy(v.Type, result, x)
		e.shift([...]register{ssa.Shl: toTheLeft, ssa.Shr: signed, ssa.Ushr: unsigned}[v.Op], w, result, uint8(count.Int))
		return
	}
	by := e.g.Use(count)
	result := e.g.Define(v)
	if v.Op != ssa.Rotl {
		e.vex([...]vexOp{ssa.Shl: shiftLeft, ssa.Shr: shiftSigned, ssa.Ushr: shiftUnsigned}[v.Op].of(w), result, by, in(x))
		return
	}
	e.load(bits32, r11, in(by))
	e.unary(negate, bits32, in(r11))
	e.vex(shiftUnsigned.of(w), r11, r11, in(x))
	e.vex(shiftLeft.of(w), result, by, in(x))
	e.do(or, w, result, in(r11))
}

func (e *emitter) unaryValue(v *ssa.Value, w width) {
	x := e.g.Use(v.Args[0])
	switch result := e.g.Define(v); v.Op {
	case ssa.Neg:
		e.copy(v.Type, result, x)
		e.unary(negate, w, in(result))
	case ssa.BitCount:
		e.count(opBitCount, w, result, in(x))
	case ssa.LeadingZeros:
		e.count(opLeadingZeros, w, result, in(x))
	case ssa.TrailingZeros:
		e.count(opTrailingZeros, w, result, in(x))
	case ssa.ReverseBytes:
		e.copy(v.Type, result, x)
		e.bytes(0x40|byte(w&1)<<3|byte(result>>3), 0x0f, 0xc8+byte(result&7))
	case ssa.Convert:
		if v.Type == ssa.Long {
			e.op(bits64, opLoadSigned32, result, in(x))
		} else {
			e.load(bits32, result, in(x))
		}
	case ssa.Narrow:
		if e.loadKind(v.Mem, result, in(x)); v.Mem == heap.KindBoolean {
			e.doConstant(and, bits32, in(result), 1)
		}
	case ssa.ZeroExtend, ssa.Address:
		e.copy(ssa.Long, result, x)
	default:
		panic("no code for " + v.Definition())
	}
}
