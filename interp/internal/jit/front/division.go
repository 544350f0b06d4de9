package front

import (
	"math/bits"

	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

// divide is Div or Rem of integers. By a positive constant, it multiplies by the reciprocal
// (Granlund and Montgomery, "Division by invariant integers using multiplication").
func (b *builder) divide(op ssa.Op, x, y *ssa.Value) *ssa.Value {
	t, d := x.Type, y.Int
	if !y.IsConst() || d < 2 || x.IsConst() {
		return b.add(op, t, x, y)
	}
	width, log := int64(32), int64(bits.Len64(uint64(d-1)))
	if t == ssa.Long {
		width = 64
	}
	sign := b.f.Const(t, 0)
	if low, _ := ssa.Range(x, b.facts); low < 0 {
		sign = b.add(ssa.Shr, t, x, b.int(width-1))
	} else if op == ssa.Rem && d&(d-1) == 0 {
		return b.add(ssa.And, t, x, b.f.Const(t, d-1))
	}
	var quotient *ssa.Value
	switch {
	case d&(d-1) == 0:
		rounded := b.add(ssa.Add, t, x, b.add(ssa.Ushr, t, sign, b.int(width-log)))
		quotient = b.add(ssa.Shr, t, rounded, b.int(log))
	case t == ssa.Int:
		product := b.add(ssa.Mul, ssa.Long, b.as(ssa.Long, x), b.long(int64(uint64(1)<<(31+log)/uint64(d)+1)))
		quotient = b.add(ssa.Sub, t, b.as(t, b.add(ssa.Shr, ssa.Long, product, b.int(31+log))), sign)
	default:
		reciprocal, _ := bits.Div64(1<<(log-1), 0, uint64(d))
		product := b.add(ssa.Add, t, b.add(ssa.MulHigh, t, x, b.long(int64(reciprocal+1))), x)
		quotient = b.add(ssa.Sub, t, b.add(ssa.Shr, t, product, b.int(log-1)), sign)
	}
	if op == ssa.Div {
		return quotient
	}
	return b.add(ssa.Sub, t, x, b.add(ssa.Mul, t, quotient, y))
}
