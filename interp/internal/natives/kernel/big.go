package kernel

import (
	"math/bits"
	"slices"
	"sync"
)

// The magnitudes of BigInteger are digits of 32 bits, from the highest down. Products
// are four times as fast on words of 64 bits, which here go from the lowest up.

var scratchWords = sync.Pool{New: func() any { return new([]uint64) }}

// zeroWords returns n words, which go back to scratchWords after use.
func zeroWords(n int) *[]uint64 {
	words := scratchWords.Get().(*[]uint64)
	*words = slices.Grow((*words)[:0], n)[:n]
	clear(*words)
	return words
}

// pack puts digits at the start of room as words, and returns those and the room that is left.
func pack(room []uint64, digits []int32) (words, rest []uint64) {
	words = room[:(len(digits)+1)/2]
	for i := range len(digits) / 2 {
		pair := digits[len(digits)-2-2*i:][:2]
		words[i] = uint64(pair[0])<<32 | uint64(uint32(pair[1]))
	}
	if len(digits)%2 != 0 {
		words[len(words)-1] = uint64(uint32(digits[0]))
	}
	return words, room[len(words):]
}

//go:norace
func unpack(digits []int32, words []uint64) {
	for i, w := range words[:len(digits)/2] {
		pair := digits[len(digits)-2-2*i:][:2]
		pair[0], pair[1] = int32(w>>32), int32(w)
	}
	if len(digits)%2 != 0 {
		digits[0] = int32(words[len(digits)/2])
	}
}

// addProduct adds x times a word to as many words of sum, and returns the carry.
func addProduct(sum, x []uint64, word uint64) uint64 {
	if sum = sum[:len(x)]; hasCarryChains() {
		return addProductChains(sum, x, word)
	}
	var carry uint64
	for i, w := range x {
		high, low := bits.Mul64(w, word)
		low, over := bits.Add64(low, sum[i], 0)
		high, _ = bits.Add64(high, 0, over)
		sum[i], over = bits.Add64(low, carry, 0)
		carry, _ = bits.Add64(high, 0, over)
	}
	return carry
}

// AddProduct adds x times a digit to as many digits of sum, and returns the carry.
//
//go:norace
func AddProduct(sum, x []int32, digit int32) int32 {
	var carry uint64
	for i := len(x) - 1; i >= 0; i-- {
		carry += uint64(uint32(x[i]))*uint64(uint32(digit)) + uint64(uint32(sum[i]))
		sum[i], carry = int32(carry), carry>>32
	}
	return int32(carry)
}

// Multiply fills the first len(x)+len(y) digits of product, which is apart from both.
//
//go:norace
func Multiply(product, x, y []int32) {
	const leastForWords = 48 // products of digits
	if product = product[:len(x)+len(y)]; len(x) < len(y) {
		x, y = y, x
	}
	if len(x)*len(y) < leastForWords {
		clear(product)
		for i := len(y) - 1; i >= 0; i-- {
			product[i] = AddProduct(product[i+1:], x, y[i])
		}
		return
	}
	room := zeroWords(len(product) + 2)
	defer scratchWords.Put(room)
	a, rest := pack(*room, x)
	b, sum := pack(rest, y)
	for i, w := range b {
		sum[i+len(a)] = addProduct(sum[i:], a, w)
	}
	unpack(product, sum)
}

// Montgomery sets result to x·y/R modulo an odd modulus above both, where R is 2³² to the length
// that all four have. That is even. Inverse is −1/modulus, modulo 2⁶⁴.
func Montgomery(result, x, y, modulus []int32, inverse uint64) {
	n := len(modulus) / 2
	room := zeroWords(5 * n)
	defer scratchWords.Put(room)
	a, rest := pack(*room, x)
	b, rest := pack(rest, y)
	m, sum := pack(rest, modulus)
	var overflow, borrow uint64
	for i, w := range b {
		carry := addProduct(sum[i:], a, w)
		sum[i+n], overflow = bits.Add64(carry, addProduct(sum[i:], m, sum[i]*inverse), overflow)
	}
	reduced, whole := sum[:n], sum[n:]
	for i := range reduced {
		reduced[i], borrow = bits.Sub64(whole[i], m[i], borrow)
	}
	if borrow > overflow {
		reduced = whole
	}
	unpack(result, reduced)
}

// ShiftPairs sets each digit of dst to the high half of that of src and the next, shifted left by 1 to 31
// bits. If the two overlap, dst starts where src does or, with downward set, one later.
//
//go:norace
func ShiftPairs(dst, src []int32, shift uint, downward bool) {
	src = src[:len(dst)+1]
	shifted := func(high, low int32) int32 {
		return int32((uint64(high)<<32 | uint64(uint32(low))) << (shift & 31) >> 32)
	}
	if downward {
		for i := len(dst) - 1; i >= 0; i-- {
			dst[i] = shifted(src[i], src[i+1])
		}
		return
	}
	for i := range dst {
		dst[i] = shifted(src[i], src[i+1])
	}
}
