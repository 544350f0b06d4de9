package kernel

import (
	"encoding/binary"
	"math/bits"
)

// Poly1305Block is the size of a block of Poly1305.
const Poly1305Block = 16

// Limbs are a number as signed digits of 26 bits, the lowest first. Each is within ±2²⁷.
type Limbs [5]int64

const limbBits, limbMask = 26, 1<<26 - 1

// words is the number plus a multiple of 2¹³⁰−5, which must leave it positive.
func (l Limbs) words(multiple int64) (low, middle, high uint64) {
	l[0] -= 5 * multiple
	l[4] += multiple << limbBits
	for i := range 4 {
		l[i+1] += l[i] >> limbBits
		l[i] &= limbMask
	}
	return uint64(l[0] | l[1]<<26 | l[2]<<52), uint64(l[2]>>12 | l[3]<<14 | l[4]<<40), uint64(l[4] >> 24)
}

// Poly1305 adds whole blocks to an accumulator (RFC 8439 §2.5). The key r has been clamped.
//
//go:norace
func Poly1305(accumulator, r *Limbs, data []byte) {
	r0, r1, _ := r.words(0)
	h0, h1, h2 := accumulator.words(3)
	h0, h1, h2 = fold(h0, h1, h2)
	wrapped := r1 + r1>>2 // r1·2¹²⁸ is 5·r1/4, which clamping makes whole
	for ; len(data) >= Poly1305Block; data = data[Poly1305Block:] {
		var carry uint64
		h0, carry = bits.Add64(h0, binary.LittleEndian.Uint64(data), 0)
		h1, carry = bits.Add64(h1, binary.LittleEndian.Uint64(data[8:]), carry)
		h2 += carry + 1

		over0, low := sumOfProducts(h0, r0, h1, wrapped)
		over1, middle := sumOfProducts(h0, r1, h1, r0)
		middle, carry = bits.Add64(middle, h2*wrapped+over0, 0)
		h0, h1, h2 = fold(low, middle, h2*r0+over1+carry)
	}
	*accumulator = Limbs{
		int64(h0 & limbMask), int64(h0 >> 26 & limbMask), int64((h0>>52 | h1<<12) & limbMask),
		int64(h1 >> 14 & limbMask), int64(h1>>40 | h2<<24),
	}
}

func sumOfProducts(a, b, c, d uint64) (high, low uint64) {
	high, low = bits.Mul64(a, b)
	otherHigh, otherLow := bits.Mul64(c, d)
	low, carry := bits.Add64(low, otherLow, 0)
	high, _ = bits.Add64(high, otherHigh, carry)
	return high, low
}

// fold replaces each 2¹³⁰ by 5, which leaves the highest word at most 4.
func fold(h0, h1, h2 uint64) (_, _, _ uint64) {
	h0, carry := bits.Add64(h0, h2&^3+h2>>2, 0)
	h1, carry = bits.Add64(h1, 0, carry)
	return h0, h1, h2&3 + carry
}
