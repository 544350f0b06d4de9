package ssa

// mirrored is the signed comparison that holds with the operands exchanged.
func (c Cond) mirrored() Cond { return [...]Cond{Eq, Ne, Gt, Le, Ge, Lt}[c] }

// normalizeCondition puts a constant second, and looks through a comparison's result.
func normalizeCondition(v *Value) {
	x, y := v.Args[0], v.Args[1]
	if v.Cond > Gt || x.Type.IsFloat() {
		return
	}
	if x.IsConst() && !y.IsConst() {
		x, y, v.Cond = y, x, v.Cond.mirrored()
		v.Args[0], v.Args[1] = x, y
	}
	switch {
	case x.Op == Test && v.Cond <= Ne && (y.Is(0) || y.Is(1)) && (v.Op != Select || x.Cond <= NotBelow && !x.Args[0].Type.IsFloat()):
		if (v.Cond == Eq) == y.Is(1) {
			v.Cond = x.Cond
		} else {
			v.Cond = x.Cond.Negated()
		}
		x, y = x.Args[0].Resolved(), x.Args[1].Resolved()
	case x.Op == Compare && y.Is(0) && !x.Args[0].Type.IsFloat():
		x, y = x.Args[0].Resolved(), x.Args[1].Resolved()
	case x.Op == Compare && y.IsConst() && v.Op != Select:
		x, y = floatCondition(v, x, y.Int)
	}
	v.Args[0], v.Args[1] = x, y
}

// floatCondition turns a test of a three-way comparison of floating-point numbers into one of the numbers.
func floatCondition(v, comparison *Value, k int64) (x, y *Value) {
	x, y = comparison.Args[0].Resolved(), comparison.Args[1].Resolved()
	less, equal, greater := holds(v.Cond, -1, k), holds(v.Cond, 0, k), holds(v.Cond, 1, k)
	unordered := holds(v.Cond, comparison.Int, k)
	if !x.Type.IsFloat() || less == equal && equal == greater {
		return comparison, v.Args[1]
	}
	if unordered { // state the opposite, which fails for NaN
		less, equal, greater = !less, !equal, !greater
	}
	switch {
	case less && greater:
		return comparison, v.Args[1]
	case !less && !greater:
		v.Cond = Eq
	case equal:
		v.Cond = Le
	default:
		v.Cond = Lt
	}
	if greater {
		x, y = y, x
	}
	if unordered {
		v.Cond = v.Cond.Negated()
	}
	return x, y
}

// holds evaluates a comparison of integers.
func holds(c Cond, x, y int64) bool {
	return [...]bool{x == y, x < y, x <= y, uint64(x) < uint64(y)}[c/2] != (c&1 == 1)
}
