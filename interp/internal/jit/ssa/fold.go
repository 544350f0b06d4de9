package ssa

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/gojvm/gojvm/interp/internal/heap"
)

// Fold simplifies a value by its operation and arguments alone. It returns another value with
// the same result, or v, which it may have changed. The front and the passes both use it.
func (f *Func) Fold(v *Value) *Value {
	switch {
	case v.Op == Load || v.Op == Store:
		return f.foldAccess(v)
	case v.Op == Phi:
		return foldPhi(v)
	case v.Op.Has(Conditional):
		normalizeCondition(v)
		return v
	case v.Op < Add || v.Op > Compare:
		return v
	}
	if v.Op.Has(Commutes) && v.Args[0].IsConst() && !v.Type.IsFloat() {
		v.Args[0], v.Args[1] = v.Args[1], v.Args[0]
	}
	if !slices.ContainsFunc(v.Args, func(arg *Value) bool { return !arg.IsConst() }) {
		if bits, ok := evaluate(v); ok {
			return f.Const(v.Type, bits)
		}
	}
	if len(v.Args) == 1 {
		return foldUnary(v)
	}
	if v.Type.IsFloat() || v.Op == Compare {
		return v
	}
	return f.foldInteger(v)
}

func foldPhi(phi *Value) *Value {
	var only *Value
	for _, arg := range phi.Args {
		if arg = arg.Resolved(); arg != phi && arg != only {
			if only != nil {
				return phi
			}
			only = arg
		}
	}
	return cmp.Or(only, phi)
}

func foldUnary(v *Value) *Value {
	switch arg := v.Args[0]; {
	case v.Op == Bitcast && arg.Op == Bitcast:
		return arg.Args[0]
	case v.Op == Convert && v.Type == Int && (arg.Op == Convert || arg.Op == ZeroExtend) && arg.Args[0].Type == Int && arg.Type == Long:
		return arg.Args[0]
	case v.Op == Narrow:
		low, high := Range(arg, nil)
		if least, most := kindRange(v.Mem); low >= least && high <= most {
			return arg
		}
	}
	return v
}

func (f *Func) foldInteger(v *Value) *Value {
	x, y := v.Args[0], v.Args[1]
	if x == y {
		switch v.Op {
		case Sub, Xor:
			return f.Const(v.Type, 0)
		case And, Or, Min, Max:
			return x
		}
	}
	if !y.IsConst() {
		return f.foldRotation(v)
	}
	switch k := y.Int; {
	case v.Op >= Shl && v.Op <= Rotl && k&^(v.Type.bits()-1) != 0:
		v.Args[1] = f.Const(Int, k&(v.Type.bits()-1))
	case k == 0 && (v.Op == Add || v.Op == Sub || v.Op >= Or && v.Op <= Rotl), k == 1 && (v.Op == Mul || v.Op == Div), k == -1 && v.Op == And:
		return x
	case k == 0 && (v.Op == Mul || v.Op == And):
		return y
	case v.Op == Sub:
		v.Become(Add, x, f.Const(v.Type, -k))
	case v.Op == Mul && k > 0 && k&(k-1) == 0:
		v.Become(Shl, x, f.Const(Int, int64(bits.TrailingZeros64(uint64(k)))))
	case v.Op == Add && x.Op == Add && x.Args[1].IsConst():
		v.Become(Add, x.Args[0].Resolved(), f.Const(v.Type, k+x.Args[1].Int))
	case v.Op == And && x.Op == And && x.Args[1].IsConst():
		v.Become(And, x.Args[0].Resolved(), f.Const(v.Type, k&x.Args[1].Int))
	case v.Op == And && k > 0 && k&(k+1) == 0:
		if low, high := Range(x, nil); low >= 0 && high <= k {
			return x
		}
		return v
	default:
		return v
	}
	return f.Fold(v)
}

// foldRotation finds x<<k | x>>>-k, which is how hashes and ciphers spell a rotation.
func (f *Func) foldRotation(v *Value) *Value {
	left, right := v.Args[0], v.Args[1]
	if left.Op == Ushr {
		left, right = right, left
	}
	if (v.Op == Or || v.Op == Xor || v.Op == Add) && left.Op == Shl && right.Op == Ushr && left.Args[0] == right.Args[0] &&
		left.Args[1].IsConst() && right.Args[1].IsConst() && left.Args[1].Int+right.Args[1].Int == v.Type.bits() {
		v.Become(Rotl, left.Args[0].Resolved(), left.Args[1])
	}
	return v
}

func (t Type) bits() int64 {
	if t.IsWide() {
		return 64
	}
	return 32
}

// evaluate computes an operation on constants.
func evaluate(v *Value) (result int64, ok bool) {
	a := v.Args[0]
	switch {
	case v.Op == Bitcast || v.Op == Convert && !a.Type.IsFloat() && !v.Type.IsFloat():
		return a.Int, true
	case v.Op == Convert && v.Type == Double && !a.Type.IsFloat():
		return heap.Double(float64(a.Int)).Bits, true
	case v.Op == Narrow:
		low, high := kindRange(v.Mem)
		return (a.Int-low)&(high-low) + low, true
	case v.Op == ZeroExtend:
		return int64(uint32(a.Int)), true
	case a.Type.IsFloat() || a.Type == Ref || v.Type.IsFloat():
		return 0, false
	}
	x, y, width := a.Int, v.Args[len(v.Args)-1].Int, a.Type.bits()
	unsigned := uint64(x) << (64 - width) >> (64 - width)
	switch v.Op {
	case Add:
		return x + y, true
	case Sub:
		return x - y, true
	case Mul:
		return x * y, true
	case Div:
		return x / cmp.Or(y, 1), y != 0
	case Rem:
		return x % cmp.Or(y, 1), y != 0
	case And:
		return x & y, true
	case Or:
		return x | y, true
	case Xor:
		return x ^ y, true
	case Shl:
		return x << (y & (width - 1)), true
	case Shr:
		return x >> (y & (width - 1)), true
	case Ushr:
		return int64(unsigned >> (y & (width - 1))), true
	case Min:
		return min(x, y), true
	case Max:
		return max(x, y), true
	case Neg:
		return -x, true
	case LeadingZeros:
		return width - int64(bits.Len64(unsigned)), true
	case TrailingZeros:
		return min(int64(bits.TrailingZeros64(unsigned)), width), true
	case Compare:
		return int64(cmp.Compare(x, y)), true
	}
	return 0, false
}

// foldAccess moves a constant index into the offset, and reads what an object is born with.
func (f *Func) foldAccess(v *Value) *Value {
	base := v.Args[0]
	if index := v.Index(); index != nil && index.IsConst() {
		if offset := v.Int + index.Int<<v.Scale; offset == int64(int32(offset)) {
			v.Args, v.Int, v.Scale = slices.Delete(v.Args, 1, 2), offset, 0
		}
	}
	switch {
	case v.Op != Load || v.Raw || v.Index() != nil:
	case base.Op == Box && v.Int == base.Int && v.Type == base.Args[0].Type:
		return base.Args[0].Resolved()
	case v.IsLength() && base.Op == NewArray:
		return base.Args[0].Resolved()
	case v.IsLength() && base.Object() != nil:
		return f.Const(Int, int64(base.Object().Len()))
	}
	return v
}

// IsLength reports whether v is the length of an array.
func (v *Value) IsLength() bool { return v.Op == Load && v.Mem == LengthKind }

// LengthKind is the Mem of an array's length: an int that is not negative.
const LengthKind heap.Kind = 'N'
