package fdlibm

import "math"

const (
	largestExponent  = 7.09782712893383973096e+02
	smallestExponent = -7.45133219101941108420e+02
	halfLn2          = 0x3fd62e42
	twentyTwo        = 0x40360000 // beyond which e^-x is nothing beside e^x
)

// reduceByLn2 returns k and hi-lo, within ±ln(2)/2, such that x is k·ln(2) more.
func reduceByLn2(x float64) (k int32, hi, lo float64) {
	switch size := magnitude(x); {
	case size <= halfLn2:
		return 0, x, 0
	case size < 0x3ff0a2b2:
		k = int32(math.Copysign(1, x))
	default:
		k = int32(mul(math.Log2E, x) + math.Copysign(0.5, x))
	}
	return k, x - mul(float64(k), ln2High), mul(float64(k), ln2Low)
}

// expCorrection is the c for which e^x = 1 + x + x·c/(2-c).
func expCorrection(x float64) float64 {
	return x - tail(mul(x, x), 1.66666666666666019037e-01, -2.77777777770155933842e-03, 6.61375632143793436117e-05,
		-1.65339022054652515390e-06, 4.13813679705723846039e-08)
}

// Exp is StrictMath.exp.
func Exp(x float64) float64 {
	switch {
	case x > largestExponent:
		return math.Inf(1)
	case x < smallestExponent:
		return 0
	case math.IsNaN(x) || magnitude(x) < 0x3e300000:
		return 1 + x
	}
	k, hi, lo := reduceByLn2(x)
	x = hi - lo
	c := expCorrection(x)
	y := 1 - (lo - x*c/(2-c) - hi)
	if k < -1021 {
		return scaled(y, k+1000) * 0x1p-1000
	}
	return scaled(y, k)
}

// Expm1 is StrictMath.expm1.
func Expm1(x float64) float64 {
	switch size := magnitude(x); {
	case math.IsNaN(x) || size < 0x3c900000:
		return x
	case x > largestExponent:
		return math.Inf(1)
	case x < 0 && size >= 0x4043687a:
		return -1
	}
	k, hi, lo := reduceByLn2(x)
	x = hi - lo
	lost, halfX := hi-x-lo, mul(0.5, x)
	halfSquare := mul(x, halfX)
	r := poly(halfSquare, 1, -3.33333333333331316428e-02, 1.58730158725481460165e-03, -7.93650757867487942473e-05,
		4.00821782732936239552e-06, -2.01099218183624371326e-07)
	t := 3 - mul(r, halfX)
	e := mul(halfSquare, (r-t)/(6-mul(x, t)))
	if k == 0 {
		return x - (mul(x, e) - halfSquare)
	}
	switch e = mul(x, e-lost) - lost - halfSquare; {
	case k == -1:
		return mul(0.5, x-e) - 0.5
	case k == 1 && x < -0.25:
		return -2 * (e - (x + 0.5))
	case k == 1:
		return 1 + mul(2, x-e)
	case k < 0 || k > 56:
		return scaled(1-(e-x), k) - 1
	case k < 20:
		return scaled(1-scaled(1, -k)-(e-x), k)
	}
	return scaled(x-(e+scaled(1, -k))+1, k)
}

// halfExp is e^a/2 for a large a, also where e^a alone would overflow.
func halfExp(a float64) float64 {
	if magnitude(a) < 0x40862e42 {
		return 0.5 * Exp(a)
	}
	root := Exp(0.5 * a)
	return 0.5 * root * root
}

// Sinh is StrictMath.sinh.
func Sinh(x float64) float64 {
	size := magnitude(x)
	switch {
	case size >= infinite || size < 0x3e300000:
		return x
	case size >= twentyTwo:
		return math.Copysign(halfExp(math.Abs(x)), x)
	}
	h, t := math.Copysign(0.5, x), Expm1(math.Abs(x))
	if size < one {
		return h * (mul(2, t) - t*t/(t+1))
	}
	return h * (t + t/(t+1))
}

// Cosh is StrictMath.cosh.
func Cosh(x float64) float64 {
	switch a, size := math.Abs(x), magnitude(x); {
	case size <= halfLn2:
		t := Expm1(a)
		return 1 + t*t/mul(2, 1+t)
	case size < twentyTwo:
		t := Exp(a)
		return mul(0.5, t) + 0.5/t
	default:
		return halfExp(a)
	}
}

// Tanh is StrictMath.tanh.
func Tanh(x float64) float64 {
	switch a, size := math.Abs(x), magnitude(x); {
	case math.IsNaN(x) || size < 0x3c800000:
		return x
	case size >= twentyTwo:
		return math.Copysign(1, x)
	case size >= one:
		return math.Copysign(1-2/(Expm1(2*a)+2), x)
	default:
		t := Expm1(-2 * a)
		return math.Copysign(t/(t+2), x)
	}
}
