package fdlibm

import (
	"math"
	"math/big"
	"strconv"
)

// twoOverPi is the fraction of 2/π in hexadecimal. Six characters are one digit of 24 bits.
const twoOverPi = "a2f9836e4e441529fc2757d1f534ddc0db6295993c439041fe5163abdebbc561b7246e3a424dd2e006492eea09d1921cfe1deb" +
	"1cb129a73ee88235f52ebb4484e99c7026b45f7e413991d639835339f49c845f8bbdf9283b1ff897ffde05980fef2f118b5a0a" +
	"6d1f6d367ecf27cb09b74f463f669e5fea2d7527bac7ebe5f17b3d0739f78a5292ea6bfb5fb11f8d5d0856033046fc7b6babf0" +
	"cfbc209af4361da9e391615ee61b086599855f14a068408dffd8804d73273106061556ca73a8c960e27bc08c6b"

const digitBits = 24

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
		product := new(big.Int)
		for column := first; column <= last; column++ {
			var sum uint64
			for j, digit := range digits[:min(len(digits), column+1)] {
				factor, _ := strconv.ParseUint(twoOverPi[6*(column-j):][:6], 16, digitBits)
				sum += digit * factor
			}
			product.Lsh(product, digitBits).Add(product, new(big.Int).SetUint64(sum))
		}
		point := digitBits*(last+1) - exponent
		nearest := new(big.Int).Rsh(product, uint(point))
		nearest.Add(nearest, big.NewInt(int64(product.Bit(point-1))))
		n = int(nearest.Bit(1)<<1 | nearest.Bit(0))
		product.Sub(product, nearest.Lsh(nearest, uint(point)))
		if length := (product.BitLen() + digitBits - 1) / digitBits; length <= terms {
			last += terms + 1 - length // too much has cancelled
			continue
		}
		sign := float64(product.Sign())
		y, low = timesHalfPi(product.Abs(product).Bytes(), -point)
		return mul(sign, y), mul(sign, low), n
	}
}

// timesHalfPi multiplies a big-endian number times 2^exponent by π/2, digit by digit.
func timesHalfPi(number []byte, exponent int) (y, low float64) {
	halfPiDigits := [...]float64{0x1.921fb4p0, 0x1.4442dp-24, 0x1.846988p-48, 0x1.8cc516p-72, 0x1.01b838p-96}
	number = append(make([]byte, (3-len(number)%3)%3), number...)
	digits, columns := make([]float64, len(number)/3), make([]float64, len(number)/3)
	for i := range digits {
		digit := int(number[3*i])<<16 | int(number[3*i+1])<<8 | int(number[3*i+2])
		digits[i] = math.Ldexp(float64(digit), exponent+digitBits*(len(digits)-1-i))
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
