// Package fdlibm computes the functions of java.lang.StrictMath, which are
// specified to give the very bits of the algorithms in Sun's fdlibm 5.3.
//
// The order of every operation therefore matters. A product that feeds a sum goes
// through mul, which keeps Go from fusing the two.
package fdlibm

import "math"

const (
	ln2High = 6.93147180369123816490e-01
	ln2Low  = 1.90821492927058770002e-10
	halfPi  = math.Pi / 2
	piLow   = 1.2246467991473531772e-16 // what π has beyond a float64

	infinite = 0x7ff00000 // a magnitude from which on a number is infinite or NaN
	one      = 0x3ff00000
	half     = 0x3fe00000
	fraction = 0x000fffff
)

func mul(a, b float64) float64 { return float64(a * b) }

// poly is c[0] + x*(c[1] + x*(…)).
func poly(x float64, c ...float64) float64 {
	sum := c[len(c)-1]
	for i := len(c) - 2; i >= 0; i-- {
		sum = c[i] + mul(x, sum)
	}
	return sum
}

// tail is x*(c[0] + x*(…)).
func tail(x float64, c ...float64) float64 { return mul(x, poly(x, c...)) }

// high is the sign, the exponent and the top of the fraction. The algorithms split their ranges by it.
func high(x float64) int32 { return int32(math.Float64bits(x) >> 32) }

func magnitude(x float64) int32 { return high(x) & math.MaxInt32 }

func fromHigh(word int32) float64 { return math.Float64frombits(uint64(word) << 32) }

func withHigh(x float64, word int32) float64 {
	return math.Float64frombits(uint64(word)<<32 | math.Float64bits(x)&math.MaxUint32)
}

// head is x with few enough bits that products of it are exact.
func head(x float64) float64 { return fromHigh(high(x)) }

// scaled is x times 2^k, which must stay normal.
func scaled(x float64, k int32) float64 { return withHigh(x, high(x)+k<<20) }

// invalid is NaN: x itself if that is one, else the processor's own.
func invalid(x float64) float64 {
	zero := mul(x, 0)
	return zero / zero
}

// split returns a positive x, made normal, and the exponent that it had.
func split(x float64) (normal float64, exponent int32) {
	if high(x) <= fraction {
		x, exponent = mul(x, 0x1p54), -54
	}
	return x, exponent + high(x)>>20 - 1023
}
