package amd64

import "github.com/gojvm/gojvm/interp/internal/jit/ssa"

// float emits an operation that takes or gives a floating-point number.
func (e *emitter) float(v *ssa.Value) {
	t := v.Args[0].Type
	if len(v.Args) == 1 {
		e.unaryFloat(v, t, e.g.Use(v.Args[0]))
		return
	}
	x, y := e.useIn(xmm14, v.Args[0]), e.useIn(xmm15, v.Args[1])
	switch v.Op {
	case ssa.FMA:
		addend := e.g.Use(v.Args[2])
		result := e.g.DefineApart(v)
		e.copy(t, result, addend)
		e.vex((with66 | map0F38 | 0xb9).of(widthOf(t)), result, x, in(y))
	case ssa.Compare:
		result := e.g.Define(v)
		e.compareFloats(t, x, y)
		e.loadConstant(result, int64(uint32(v.Int)))
		e.skipIf(parity, func() {
			e.setIf(above, result)
			e.setIf(below, rax)
			e.do(sub, bits32, result, in(rax))
		})
	default:
		e.vex(scalar(t, [...]vexOp{ssa.Add: 0x58, ssa.Mul: 0x59, ssa.Sub: 0x5c, ssa.Div: 0x5e}[v.Op]), e.g.Define(v), x, in(y))
	}
}

func (e *emitter) unaryFloat(v *ssa.Value, t ssa.Type, x register) {
	switch result := e.g.Define(v); {
	case v.Op == ssa.Bitcast:
		e.copy(t, result, x)
	case v.Op == ssa.Neg || v.Op == ssa.Abs:
		op, mask := xorVector, int64(1)<<(8<<widthOf(t)-1)
		if v.Op == ssa.Abs {
			op, mask = andVector, mask-1
		}
		e.loadConstant(rax, mask)
		e.copy(t, xmm15, rax)
		e.vex(op, result, x, in(xmm15))
	case v.Op == ssa.Sqrt:
		e.vex(scalar(t, 0x51), result, x, in(x))
	case v.Op == ssa.Round:
		const quietly = 8
		e.vex(with66|map0F3A|0x0b, result, x, in(x))
		e.bytes(quietly | byte(v.Int))
	case !t.IsFloat():
		e.vex(xorVector, xmm15, xmm15, in(xmm15)) // so that the result waits for no other
		e.vex(scalar(v.Type, 0x2a).of(widthOf(t)), result, xmm15, in(x))
	case v.Type.IsFloat():
		e.vex(scalar(t, 0x5a), result, x, in(x))
	default:
		e.truncate(t, x, widthOf(v.Type), result)
	}
}

// truncate corrects the least integer, which the processor gives for all that does not fit (JVMS §6.5 d2i).
func (e *emitter) truncate(t ssa.Type, x register, w width, result register) {
	done := e.NewLabel()
	e.vex(scalar(t, 0x2c).of(w), result, 0, in(x))
	e.doConstant(compare, w, in(result), 1)
	e.jumpIf(overflow, e.g.OutOfLine(func() {
		e.vex(xorVector, xmm15, xmm15, in(xmm15))
		e.compareFloats(t, x, xmm15)
		e.skipIf(noParity, func() { e.loadConstant(result, 0) })
		e.jumpIf(notAbove, done)
		e.doConstant(sub, w, in(result), 1)
		e.Jump(done)
	}))
	e.Bind(done)
}
