package fdlibm

import "math"

// twoOverPi is the fraction of 2/π, in digits. It is only read.
var twoOverPi = [...]uint64{
	0xa2f983, 0x6e4e44, 0x1529fc, 0x2757d1, 0xf534dd, 0xc0db62, 0x95993c, 0x439041, 0xfe5163, 0xabdebb, 0xc561b7,
	0x246e3a, 0x424dd2, 0xe00649, 0x2eea09, 0xd1921c, 0xfe1deb, 0x1cb129, 0xa73ee8, 0x8235f5, 0x2ebb44, 0x84e99c,
	0x7026b4, 0x5f7e41, 0x3991d6, 0x398353, 0x39f49c, 0x845f8b, 0xbdf928, 0x3b1ff8, 0x97ffde, 0x05980f, 0xef2f11,
	0x8b5a0a, 0x6d1f6d, 0x367ecf, 0x27cb09, 0xb74f46, 0x3f669e, 0x5fea2d, 0x7527ba, 0xc7ebe5, 0xf17b3d, 0x0739f7,
	0x8a5292, 0xea6bfb, 0x5fb11f, 0x8d5d08, 0x560330, 0x46fc7b, 0x6babf0, 0xcfbc20, 0x9af436, 0x1da9e3, 0x91615e,
	0xe61b08, 0x659985, 0x5f14a0, 0x68408d, 0xffd880, 0x4d7327, 0x310606, 0x1556ca, 0x73a8c9, 0x60e27b, 0xc08c6b,
}

const (
	digitBits = 24
	digitMask = 1<<digitBits - 1
	maxDigits = 24 // of a product with 2/π, which cancels by no more than a few
)

// reduce returns y+low, within ±π/4, and n such that x is n·π/2 more. Only n's last two bits count.
func reduce(x float64) (y, low float64, n int) {
	switch size := magnitude(x); {
	case size <= 0x3fe921fb:
		return x, 0, 0
	case x < 0:
		y, low, n = reduce(-x)
		return -y, -low, -n
	case size <= 0x413921fb:
		return reduceMedium(x)
	}
	return reduceLarge(x)
}

// reduceMedium subtracts π/2 in up to three parts, as many as cancellation calls for.
func reduceMedium(x float64) (y, low float64, n int) {
	parts := [...]struct{ head, rest float64 }{
		{1.57079632673412561417e+00, 6.07710050650619224932e-11},
		{6.07710050630396597660e-11, 2.02226624879595063154e-21},
		{2.02226624871116645580e-21, 8.47842766036889956997e-32},
	}
	size := magnitude(x)
	if size < 0x4002d97c { // 3π/4
		r, rest := x-parts[0].head, parts[0].rest
		if size == high(halfPi) {
			r, rest = r-parts[1].head, parts[1].rest
		}
		y = r - rest
		return y, r - y - rest, 1
	}
	n = int(mul(x, 2/math.Pi) + 0.5)
	times := float64(n)
	r, w := x-mul(times, parts[0].head), mul(times, parts[0].rest)
	y = r - w
	if n >= 32 || size == high(times*halfPi) {
		for i, tolerated := range [...]int32{16, 49} {
			if size>>20-magnitude(y)>>20 <= tolerated {
				break
			}
			before, step := r, mul(times, parts[i+1].head)
			r = before - step
			w = mul(times, parts[i+1].rest) - (before - r - step)
			y = r - w
		}
	}
	return y, r - y - w, n
}

// reduceLarge is Payne and Hanek's method: it multiplies x by only those digits of 2/π that matter.
func reduceLarge(x float64) (y, low float64, n int) {
	const terms = 4
	exponent := int(high(x)>>20) - 1023 - (digitBits - 1)
	mantissa := math.Float64bits(x)<<11 | 1<<63
	digits := [...]uint64{mantissa >> 40, mantissa >> 16 & 0xffffff, mantissa & 0xffff << 8}
	first := max((exponent-3)/digitBits, 0)
	for last := first + terms; ; {
		var room [maxDigits]uint64
		product, carry := room[:last-first+2], uint64(0) // from the lowest digit up
		for i := range product {
			if column := last - i; column >= first {
				for j, digit := range digits[:min(len(digits), column+1)] {
					carry += digit * twoOverPi[column-j]
				}
			}
			product[i], carry = carry&digitMask, carry>>digitBits
		}
		point := digitBits*(last+1) - exponent
		bit := func(i int) int { return int(product[i/digitBits] >> (i % digitBits) & 1) }
		n = bit(point+1)<<1 + bit(point) + bit(point-1)
		sign := float64(1 - 2*bit(point-1))
		if product = distanceToWhole(product, point, sign < 0); len(product) <= terms {
			last += terms + 1 - len(product) // too much has cancelled
			continue
		}
		y, low = timesHalfPi(product, -point)
		return mul(sign, y), mul(sign, low), n
	}
}

// distanceToWhole leaves the bits below the point, or what they lack of one, with no leading zeros.
func distanceToWhole(number []uint64, point int, up bool) []uint64 {
	number = number[:point/digitBits+1]
	for i, carry := 0, uint64(1); up && i < len(number); i++ {
		carry += number[i] ^ digitMask
		number[i], carry = carry&digitMask, carry>>digitBits
	}
	number[len(number)-1] &= 1<<(point%digitBits) - 1
	for len(number) > 0 && number[len(number)-1] == 0 {
		number = number[:len(number)-1]
	}
	return number
}

// timesHalfPi multiplies a number times 2^exponent by π/2, from the highest digit down.
func timesHalfPi(number []uint64, exponent int) (y, low float64) {
	halfPiDigits := [...]float64{0x1.921fb4p0, 0x1.4442dp-24, 0x1.846988p-48, 0x1.8cc516p-72, 0x1.01b838p-96}
	var digits, room [maxDigits]float64
	columns, weight := room[:len(number)], math.Ldexp(1, exponent+digitBits*len(number))
	for i := range columns {
		weight *= 1.0 / (1 << digitBits)
		digits[i] = mul(float64(number[len(number)-1-i]), weight)
		for k, factor := range halfPiDigits[:min(len(halfPiDigits), i+1)] {
			columns[i] += mul(factor, digits[i-k])
		}
	}
	for i := len(columns) - 1; i >= 0; i-- {
		y += columns[i]
	}
	low = columns[0] - y
	for _, column := range columns[1:] {
		low += column
	}
	return y, low
}
