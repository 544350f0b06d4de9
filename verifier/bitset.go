package verifier

import "math/bits"

// A bitset is a set of small numbers.
type bitset []uint64

// reset empties the set and makes room for the numbers below size.
func (b *bitset) reset(size int) { *b = zeroed(*b, (size+63)/64) }

func (b bitset) has(i int) bool { return b[i>>6]>>(i&63)&1 != 0 }
func (b bitset) add(i int)      { b[i>>6] |= 1 << (i & 63) }
func (b bitset) remove(i int)   { b[i>>6] &^= 1 << (i & 63) }
func (b bitset) toggle(i int)   { b[i>>6] ^= 1 << (i & 63) }

// next returns the least member not below from, or -1.
func (b bitset) next(from int) int {
	mask := ^uint64(0) << (from & 63)
	for w := from >> 6; w < len(b); w, mask = w+1, ^uint64(0) {
		if word := b[w] & mask; word != 0 {
			return w<<6 + bits.TrailingZeros64(word)
		}
	}
	return -1
}

// previous returns the greatest member below limit, or -1.
func (b bitset) previous(limit int) int {
	last := limit - 1
	mask := ^uint64(0) >> (63 - last&63)
	for w := last >> 6; w >= 0; w, mask = w-1, ^uint64(0) {
		if word := b[w] & mask; word != 0 {
			return w<<6 + bits.Len64(word) - 1
		}
	}
	return -1
}

// zeroed returns size zero values, in buffer's memory if they fit.
func zeroed[T any](buffer []T, size int) []T {
	if cap(buffer) < size {
		return make([]T, size, max(size, 2*cap(buffer)))
	}
	buffer = buffer[:size]
	clear(buffer)
	return buffer
}
