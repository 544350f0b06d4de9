package fdlibm

import "math"

// The coefficients of the series for log((1+s)/(1-s)).
const (
	lg1 = 6.666666666666735130e-01
	lg2 = 3.999999999940941908e-01
	lg3 = 2.857142874366239149e-01
	lg4 = 2.222219843214978396e-01
	lg5 = 1.818357216161805012e-01
	lg6 = 1.531383769920937332e-01
	lg7 = 1.479819860511658591e-01
)

// logAtEdge is any logarithm of a number that is not positive and finite.
func logAtEdge(x float64) (result float64, atEdge bool) {
	switch {
	case x == 0:
		return math.Inf(-1), true
	case x < 0:
		return invalid(x), true
	}
	return x, magnitude(x) >= infinite
}

// Log is StrictMath.log.
func Log(x float64) float64 {
	if result, atEdge := logAtEdge(x); atEdge {
		return result
	}
	x, exponent := split(x)
	top := high(x) & fraction
	aboveRoot2 := (top + 0x95f64) >> 20
	f, k := withHigh(x, top|(one-aboveRoot2<<20))-1, float64(exponent+aboveRoot2)
	hi, lo := mul(k, ln2High), mul(k, ln2Low)
	if (top+2)&fraction < 3 {
		return hi - (mul(f*f, 0.5-mul(1.0/3, f)) - lo - f)
	}
	s := f / (2 + f)
	square := mul(s, s)
	fourth := mul(square, square)
	r := mul(square, poly(fourth, lg1, lg3, lg5, lg7)) + tail(fourth, lg2, lg4, lg6)
	if top >= 0x6147a && top <= 0x6b851 {
		halfSquare := mul(0.5*f, f)
		return hi - (halfSquare - (mul(s, halfSquare+r) + lo) - f)
	}
	return hi - (mul(s, f-r) - lo - f)
}

// Log10 is StrictMath.log10.
func Log10(x float64) float64 {
	if result, atEdge := logAtEdge(x); atEdge {
		return result
	}
	x, exponent := split(x)
	negative := int32(uint32(exponent) >> 31)
	x, k := withHigh(x, high(x)&fraction|(one-negative<<20)), float64(exponent+negative)
	return mul(k, 3.69423907715893078616e-13) + mul(math.Log10E, Log(x)) + mul(k, 3.01029995663611771306e-01)
}

// Log1p is StrictMath.log1p.
func Log1p(x float64) float64 {
	if result, atEdge := logAtEdge(1 + x); atEdge {
		return result
	}
	f, k, lost, tiny := x, 0.0, 0.0, false
	switch size := magnitude(x); {
	case size < 0x3c900000:
		return x
	case size < 0x3e200000:
		return x - mul(x*x, 0.5)
	case x > 0 && size >= 0x3fda827a || x < 0 && size > 0x3fd2bec3:
		f, k, lost, tiny = reduceOnePlus(x)
	}
	hi, lo, halfSquare := mul(k, ln2High), mul(k, ln2Low)+lost, mul(0.5*f, f)
	if k == 0 {
		lo = 0
	}
	switch {
	case tiny && f == 0:
		return hi + lo
	case tiny:
		return hi - (mul(halfSquare, 1-mul(2.0/3, f)) - lo - f)
	}
	s := f / (2 + f)
	r := tail(mul(s, s), lg1, lg2, lg3, lg4, lg5, lg6, lg7)
	return hi - (halfSquare - (mul(s, halfSquare+r) + lo) - f)
}

// reduceOnePlus writes 1+x as 2^k·(1+f). lost is the relative error of that sum, and tiny says that |f| < 2^-20.
func reduceOnePlus(x float64) (f, k, lost float64, tiny bool) {
	sum := x
	if high(x) < 0x43400000 {
		if sum = 1 + x; sum >= 2 {
			lost = (1 - (sum - x)) / sum
		} else {
			lost = (x - (sum - 1)) / sum
		}
	}
	top, k := high(sum)&fraction, float64(high(sum)>>20-1023)
	if top < 0x6a09e {
		return withHigh(sum, top|one) - 1, k, lost, top == 0
	}
	return withHigh(sum, top|half) - 1, k + 1, lost, (fraction+1-top)>>2 == 0
}
