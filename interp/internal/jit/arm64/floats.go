package arm64

import "github.com/gojvm/gojvm/interp/internal/jit/ssa"

var floatOperations = [...]instruction{
	ssa.Add: floatAdd, ssa.Sub: floatSub, ssa.Mul: floatMultiply, ssa.Div: floatDivide, ssa.Neg: floatNegate, ssa.Abs: floatAbs, ssa.Sqrt: floatSqrt,
}

// float emits an operation that takes or gives a floating-point number.
func (e *emitter) float(v *ssa.Value) {
	w := widthOf(v.Args[0].Type)
	if len(v.Args) == 1 {
		e.unaryFloat(v, w, e.g.Use(v.Args[0]))
		return
	}
	x, y := e.useIn(f0, v.Args[0]), e.useIn(f1, v.Args[1])
	if v.Op == ssa.FMA {
		addend := e.g.Use(v.Args[2])
		e.ternary(floatMultiplyAdd.scalar(w), e.g.Define(v), x, y, addend)
		return
	}
	e.encode(floatOperations[v.Op].scalar(w), e.g.Define(v), x, y)
}

func (e *emitter) unaryFloat(v *ssa.Value, w width, x register) {
	switch result, to := e.g.Define(v), widthOf(v.Type); {
	case v.Op == ssa.Bitcast:
		e.copy(w, result, x)
	case v.Op == ssa.Round:
		e.unary([...]instruction{ssa.ToNearest: roundToNearest, ssa.Down: roundDown, ssa.Up: roundUp}[v.Int].scalar(w), result, x)
	case v.Op != ssa.Convert:
		e.unary(floatOperations[v.Op].scalar(w), result, x)
	case !isFloat(x):
		e.unary(fromInteger.of(w).scalar(to), result, x)
	case !isFloat(result): // it saturates, and gives zero for NaN, as Java does (JVMS §6.5 d2i)
		e.unary(toInteger.of(to).scalar(w), result, x)
	default:
		e.unary([...]instruction{bits32: toFloat, bits64: toDouble}[to].scalar(w), result, x)
	}
}
