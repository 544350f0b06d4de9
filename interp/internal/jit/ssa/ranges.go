package ssa

import (
	"math"

	"github.com/gojvm/gojvm/interp/internal/heap"
)

// Range gives the least and the greatest that an integer can be.
func Range(v *Value, f *Facts) (low, high int64) {
	low, high = rangeOf(v, 0)
	if low == high {
		return low, high
	}
	for c, other := range f.about(v) {
		least, most := rangeOf(other, 2)
		switch {
		case c == Eq:
			low, high = max(low, least), min(high, most)
		case c == Ne && least == most && least == low:
			low++
		case c == Lt && most > low:
			high = min(high, most-1)
		case c == Le:
			high = min(high, most)
		case c == Gt && least < high:
			low = max(low, least+1)
		case c == Ge:
			low = max(low, least)
		case c == Below && least >= 0:
			low, high = max(low, 0), min(high, most-1)
		}
	}
	return low, high
}

func rangeOf(v *Value, depth int) (low, high int64) {
	const maxDepth = 3
	if low, high = math.MinInt32, math.MaxInt32; v.Type == Long {
		low, high = math.MinInt64, math.MaxInt64
	}
	switch v.Op {
	case Const:
		return v.Int, v.Int
	case Load, Narrow:
		if v.Type == Int {
			return kindRange(v.Mem)
		}
	case Test:
		return 0, 1
	case Compare:
		return -1, 1
	case BitCount, LeadingZeros, TrailingZeros:
		return 0, 64
	case ZeroExtend:
		return 0, math.MaxUint32
	case Convert:
		if v.Type == Long && v.Args[0].Type == Int {
			return rangeOf(v.Args[0], depth)
		}
	case Add, And, Shr, Ushr, Min, Max, Rem:
		if depth < maxDepth {
			return binaryRange(v, depth+1, low, high)
		}
	}
	return low, high
}

func binaryRange(v *Value, depth int, least, most int64) (low, high int64) {
	xLow, xHigh := rangeOf(v.Args[0], depth)
	yLow, yHigh := rangeOf(v.Args[1], depth)
	switch count := yLow & (v.Type.bits() - 1); {
	case v.Op == Add && v.Type == Int && xLow+yLow >= least && xHigh+yHigh <= most:
		return xLow + yLow, xHigh + yHigh
	case v.Op == And && yLow >= 0:
		return 0, yHigh
	case v.Op == And && xLow >= 0:
		return 0, xHigh
	case (v.Op == Shr || v.Op == Ushr && xLow >= 0) && yLow == yHigh:
		return xLow >> count, xHigh >> count
	case v.Op == Shr && xLow >= 0:
		return 0, xHigh
	case v.Op == Ushr && yLow == yHigh && count > 0:
		return 0, most >> (count - 1)
	case v.Op == Min:
		return min(xLow, yLow), min(xHigh, yHigh)
	case v.Op == Max:
		return max(xLow, yLow), max(xHigh, yHigh)
	case v.Op == Rem && xLow >= 0 && yLow > 0:
		return 0, yHigh - 1
	}
	return least, most
}

func kindRange(k heap.Kind) (low, high int64) {
	switch k {
	case heap.KindBoolean:
		return 0, 1
	case heap.KindByte:
		return math.MinInt8, math.MaxInt8
	case heap.KindChar:
		return 0, math.MaxUint16
	case heap.KindShort:
		return math.MinInt16, math.MaxInt16
	case LengthKind:
		return 0, math.MaxInt32
	}
	return math.MinInt32, math.MaxInt32
}
