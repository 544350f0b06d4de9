package fdlibm

import "math"

const negligibleAngle = 0x3e400000 // 2^-27

// Sin is StrictMath.sin.
func Sin(x float64) float64 { return sineAhead(x, 0) }

// Cos is StrictMath.cos.
func Cos(x float64) float64 { return sineAhead(x, 1) }

// sineAhead is the sine of x plus some quarter turns.
func sineAhead(x float64, quarters int) float64 {
	if magnitude(x) >= infinite {
		return invalid(x)
	}
	y, low, n := reduce(x)
	var result float64
	if (n+quarters)&1 == 0 {
		result = sinNearZero(y, low, y != x)
	} else {
		result = cosNearZero(y, low)
	}
	if (n+quarters)&2 != 0 {
		return -result
	}
	return result
}

func sinNearZero(x, low float64, reduced bool) float64 {
	const first = -1.66666666666666324348e-01
	if magnitude(x) < negligibleAngle {
		return x
	}
	square := mul(x, x)
	cube := mul(square, x)
	r := poly(square, 8.33333333332248946124e-03, -1.98412698298579493134e-04, 2.75573137070700676789e-06,
		-2.50507602534068634195e-08, 1.58969099521155010221e-10)
	if !reduced {
		return x + mul(cube, first+mul(square, r))
	}
	return x - (mul(square, mul(0.5, low)-mul(cube, r)) - low - mul(cube, first))
}

func cosNearZero(x, low float64) float64 {
	size, square := magnitude(x), mul(x, x)
	if size < negligibleAngle {
		return 1
	}
	r := tail(square, 4.16666666666666019037e-02, -1.38888888888741095749e-03, 2.48015872894767294178e-05,
		-2.75573143513906633035e-07, 2.08757232129817482790e-09, -1.13596475577881948265e-11)
	var exact float64 // is taken from both 1 and x²/2
	switch {
	case size > 0x3fe90000:
		exact = 0.28125
	case size >= 0x3fd33333:
		exact = fromHigh(size - 2<<20)
	}
	return 1 - exact - (mul(0.5, square) - exact - (mul(square, r) - mul(x, low)))
}

// Tan is StrictMath.tan.
func Tan(x float64) float64 {
	const first = 3.33333333333334091986e-01
	if magnitude(x) >= infinite {
		return invalid(x)
	}
	x, low, n := reduce(x)
	odd := n&1 != 0
	if magnitude(x) < 0x3e300000 {
		if odd {
			return negativeReciprocal(x, low)
		}
		return x
	}
	sign, mirrored := math.Copysign(1, x), magnitude(x) >= 0x3fe59428
	if mirrored {
		x, low = math.Pi/4-math.Abs(x)+(3.06161699786838301793e-17-mul(sign, low)), 0
	}
	square := mul(x, x)
	fourth, cube := mul(square, square), mul(square, x)
	r := poly(fourth, 1.33333333333201242699e-01, 2.18694882948595424599e-02, 3.59207910759131235356e-03,
		5.88041240820264096874e-04, 7.81794442939557092300e-05, -1.85586374855275456654e-05)
	r += mul(square, poly(fourth, 5.39682539762260521377e-02, 8.86323982359930005737e-03, 1.45620945432529025516e-03,
		2.46463134818469906812e-04, 7.14072491382608190305e-05, 2.59073051863633712884e-05))
	r = low + mul(square, mul(cube, r)+low) + mul(first, cube)
	switch w, v := x+r, float64(1-n&1*2); {
	case mirrored:
		return sign * (v - mul(2, x-(w*w/(w+v)-r)))
	case !odd:
		return w
	}
	return negativeReciprocal(x, r)
}

// negativeReciprocal is -1/(x+low), more exact than a division of the sum.
func negativeReciprocal(x, low float64) float64 {
	z, quotient := head(x+low), -1/(x+low)
	t := head(quotient)
	return t + mul(quotient, 1+mul(t, z)+mul(t, low-(z-x)))
}

// arcsineRatio is (asin(x)-x)/x for t = x².
func arcsineRatio(t float64) float64 {
	return tail(t, 1.66666666666666657415e-01, -3.25565818622400915405e-01, 2.01212532134862925881e-01,
		-4.00555345006794114027e-02, 7.91534994289814532176e-04, 3.47933107596021167570e-05) /
		poly(t, 1, -2.40339491173441421878e+00, 2.02094576023350569471e+00, -6.88283971605453293030e-01, 7.70381505559019352791e-02)
}

// halfAngle returns the sine s of half the angle whose cosine is x, and its arcsineRatio.
// The sum of head(s) and low is a more exact s.
func halfAngle(x float64) (s, low, ratio float64) {
	t := mul(1-x, 0.5)
	s = math.Sqrt(t)
	return s, (t - mul(head(s), head(s))) / (s + head(s)), arcsineRatio(t)
}

// Asin is StrictMath.asin.
func Asin(x float64) float64 {
	switch size := magnitude(x); {
	case math.Abs(x) == 1:
		return x * halfPi
	case size >= one:
		return invalid(x)
	case size < negligibleAngle:
		return x
	case size < half:
		return x + mul(x, arcsineRatio(mul(x, x)))
	}
	s, low, ratio := halfAngle(math.Abs(x))
	if magnitude(x) >= 0x3fef3333 {
		return math.Copysign(halfPi-(mul(2, s+mul(s, ratio))-piLow/2), x)
	}
	p, q := mul(2*s, ratio)-(piLow/2-mul(2, low)), math.Pi/4-mul(2, head(s))
	return math.Copysign(math.Pi/4-(p-q), x)
}

// Acos is StrictMath.acos.
func Acos(x float64) float64 {
	switch size := magnitude(x); {
	case x == 1:
		return 0
	case x == -1:
		return math.Pi
	case size >= one:
		return invalid(x)
	case size <= 0x3c600000:
		return halfPi
	case size < half:
		return halfPi - (x - (piLow/2 - mul(x, arcsineRatio(mul(x, x)))))
	}
	s, low, ratio := halfAngle(math.Abs(x))
	if x < 0 {
		return math.Pi - mul(2, s+(mul(ratio, s)-piLow/2))
	}
	return 2 * (head(s) + (mul(ratio, s) + low))
}

// Atan is StrictMath.atan.
func Atan(x float64) float64 {
	// The angle is that of y, plus a known one in two parts.
	var y, known, knownLow float64
	switch a, size := math.Abs(x), magnitude(x); {
	case math.IsNaN(x) || size < 0x3e200000:
		return x
	case size >= 0x44100000:
		return math.Copysign(halfPi, x)
	case size < 0x3fdc0000:
		y = a
	case size < 0x3fe60000:
		y, known, knownLow = (mul(2, a)-1)/(2+a), 4.63647609000806093515e-01, 2.26987774529616870924e-17
	case size < 0x3ff30000:
		y, known, knownLow = (a-1)/(a+1), math.Pi/4, piLow/4
	case size < 0x40038000:
		y, known, knownLow = (a-1.5)/(1+mul(1.5, a)), 9.82793723247329054082e-01, 1.39033110312309984516e-17
	default:
		y, known, knownLow = -1/a, halfPi, piLow/2
	}
	square := mul(y, y)
	fourth := mul(square, square)
	even := mul(square, poly(fourth, 3.33333333333329318027e-01, 1.42857142725034663711e-01, 9.09088713343650656196e-02,
		6.66107313738753120669e-02, 4.97687799461593236017e-02, 1.62858201153657823623e-02))
	odd := tail(fourth, -1.99999999998764832476e-01, -1.11111104054623557880e-01, -7.69187620504482999495e-02,
		-5.83357013379057348645e-02, -3.65315727442169155270e-02)
	return math.Copysign(known-(mul(y, even+odd)-knownLow-y), x)
}

// Atan2 is StrictMath.atan2.
func Atan2(y, x float64) float64 {
	var angle float64
	switch gap := (magnitude(y) - magnitude(x)) >> 20; {
	case math.IsNaN(x) || math.IsNaN(y):
		return x + y
	case x == 1:
		return Atan(y)
	case x == 0 || y == 0 || magnitude(x) == infinite || magnitude(y) == infinite:
		return math.Atan2(y, x) // a multiple of π/4
	case gap > 60:
		angle = halfPi
	case x > 0 || gap >= -60:
		angle = Atan(math.Abs(y / x))
	}
	if x < 0 {
		angle = math.Pi - (angle - piLow)
	}
	return math.Copysign(angle, y)
}
