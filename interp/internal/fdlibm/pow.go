package fdlibm

import "math"

// Pow is StrictMath.pow for ordinary arguments: a normal base or zero, a power that is not
// huge, and a result well within the normal numbers or far beyond. For others it returns false.
func Pow(x, y float64) (float64, bool) {
	switch {
	case y == 2:
		return x * x, true
	case magnitude(x) >= infinite || magnitude(y) >= 0x41e00000:
		return 0, false
	case y == 0:
		return 1, true
	case y == 1:
		return x, true
	case y == -1:
		return 1 / x, true
	case math.Signbit(x) && y == math.Trunc(y):
		power, ok := Pow(-x, y)
		if int64(y)&1 != 0 {
			power = -power
		}
		return power, ok
	case high(x) <= fraction:
		return 0, x == 0 && y > 0
	case y == 0.5:
		return math.Sqrt(x), true
	}
	logHigh, logLow := log2InParts(x)
	hi, lo := mul(head(y), logHigh), mul(y-head(y), logHigh)+mul(y, logLow)
	switch {
	case hi+lo > 1100:
		return math.Inf(1), true
	case math.Abs(hi+lo) > 1000:
		return 0, hi+lo < -1100
	}
	var n float64
	if magnitude(hi+lo) > half {
		n = math.Round(hi + lo)
	}
	return scaled(exp2NearZero(hi-n, lo), int32(n)), true
}

// log2InParts is the binary logarithm of a normal number, to about 70 bits.
func log2InParts(x float64) (hi, lo float64) {
	const factor, factorHigh, factorLow = 9.61796693925975554329e-01, 9.61796700954437255859e-01, -7.02846165095275826516e-09 // 2/(3·ln 2)
	n, word := high(x)>>20-1023, high(x)&fraction|one
	center, centerLogHigh, centerLogLow, centerWord := 1.0, 0.0, 0.0, int32(0)
	switch top := word & fraction; {
	case top >= 0xbb67a:
		n, word = n+1, word-1<<20
	case top > 0x3988e:
		center, centerLogHigh, centerLogLow, centerWord = 1.5, 5.84962487220764160156e-01, 1.35003920212974897128e-08, 1<<18
	}
	x = withHigh(x, word)

	// s is (x-center)/(x+center).
	u, v := x-center, 1/(x+center)
	s, sumHigh := mul(u, v), fromHigh(word>>1|0x20000000+0x80000+centerWord)
	sHigh := head(s)
	sLow := mul(v, u-mul(sHigh, sumHigh)-mul(sHigh, x-(sumHigh-center)))

	square := mul(s, s)
	r := mul(square*square, poly(square, 5.99999999999994648725e-01, 4.28571428578550184252e-01, 3.33333329818377432918e-01,
		2.72728123808534006489e-01, 2.30660745775561754067e-01, 2.06975017800338417784e-01)) + mul(sLow, sHigh+s)
	square = mul(sHigh, sHigh)
	seriesHigh := head(3 + square + r)
	u, v = mul(sHigh, seriesHigh), mul(sLow, seriesHigh)+mul(r-(seriesHigh-3-square), s)
	productHigh := head(u + v)
	u, v = mul(factorHigh, productHigh), mul(factorLow, productHigh)+mul(v-(productHigh-u), factor)+centerLogLow
	hi = head(u + v + centerLogHigh + float64(n))
	return hi, v - (hi - float64(n) - centerLogHigh - u)
}

func exp2NearZero(hi, lo float64) float64 {
	t := head(hi + lo)
	u, v := mul(t, 6.93147182464599609375e-01), mul(lo-(t-hi), math.Ln2)+mul(t, -1.90465429995776804525e-09)
	z := u + v
	lost, c := v-(z-u), expCorrection(z)
	return 1 - (z*c/(c-2) - (lost + mul(z, lost)) - z)
}
