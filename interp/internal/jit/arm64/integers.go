package arm64

import (
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

// integerOperations take two registers. Division by -1 and the counts of shifts are already as in Java (JVMS §6.5 idiv).
var integerOperations = [...]instruction{
	ssa.Add: add, ssa.Sub: sub, ssa.Mul: multiply, ssa.Div: divide, ssa.And: and, ssa.Or: or, ssa.Xor: xor,
	ssa.Shl: shiftLeft, ssa.Shr: shiftSigned, ssa.Ushr: shiftUnsigned, ssa.MulHigh: multiplyHigh, ssa.MulHighUnsigned: multiplyHighUnsigned,
}

func (e *emitter) integer(v *ssa.Value) {
	w, x := widthOf(v.Args[0].Type), e.useIn(t0, v.Args[0])
	if len(v.Args) == 1 {
		e.unaryInteger(v, w, x)
		return
	}
	if isNumber(v.Args[1]) {
		switch k := v.Args[1].Int; v.Op {
		case ssa.Add, ssa.Sub, ssa.And, ssa.Or, ssa.Xor:
			e.doConstant(integerOperations[v.Op], w, e.g.Define(v), x, k)
			return
		case ssa.Shl, ssa.Shr, ssa.Ushr:
			e.shiftBy(integerOperations[v.Op], w, e.g.Define(v), x, k)
			return
		case ssa.Rotl:
			e.shiftBy(rotateRight, w, e.g.Define(v), x, -k)
			return
		}
	}
	y := e.useOrZero(t1, v.Args[1])
	switch result := e.g.Define(v); v.Op {
	case ssa.Rem:
		e.do(divide, w, t2, x, y)
		e.ternary(multiplySub.of(w), result, t2, y, x)
	case ssa.Rotl:
		e.do(sub, bits32, t2, zero, y)
		e.do(rotateRight, w, result, x, t2)
	case ssa.Min:
		e.compare(w, x, y)
		e.doIf(choose.of(w), less, result, x, y)
	case ssa.Max:
		e.compare(w, x, y)
		e.doIf(choose.of(w), greater, result, x, y)
	default:
		e.do(integerOperations[v.Op], w, result, x, y)
	}
}

func (e *emitter) unaryInteger(v *ssa.Value, w width, x register) {
	switch result := e.g.Define(v); v.Op {
	case ssa.Neg:
		e.do(sub, w, result, zero, x)
	case ssa.BitCount:
		e.copy(w, f0, x)
		e.unary(countBitsOfBytes, f0, f0)
		e.unary(sumBytes, f0, f0)
		e.copy(bits32, result, f0)
	case ssa.LeadingZeros:
		e.unary(leadingZeros.of(w), result, x)
	case ssa.TrailingZeros:
		e.trailingZeros(w, result, x)
	case ssa.ReverseBytes:
		e.unary([...]instruction{bits32: reverseBytes32, bits64: reverseBytes64}[w], result, x)
	case ssa.Convert:
		if v.Type == ssa.Long {
			e.unary(extendInt, result, x)
		} else {
			e.move(bits32, result, x)
		}
	case ssa.Narrow:
		e.narrow(v.Mem, result, x)
	case ssa.ZeroExtend, ssa.Address:
		e.copy(bits64, result, x)
	default:
		panic("no code for " + v.Definition())
	}
}

func (e *emitter) narrow(k heap.Kind, to, from register) {
	switch k {
	case heap.KindBoolean:
		e.doConstant(and, bits32, to, from, 1)
	case heap.KindByte:
		e.unary(extendByte, to, from)
	case heap.KindShort:
		e.unary(extendShort, to, from)
	case heap.KindChar:
		e.unary(extendChar, to, from)
	default:
		e.move(bits32, to, from)
	}
}
