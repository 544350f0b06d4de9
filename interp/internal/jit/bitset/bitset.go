// Package bitset has the sets of small numbers that the compiler's analyses work with.
package bitset

import (
	"iter"
	"math/bits"
)

// A Set holds numbers below the size that it was made for.
type Set []uint64

// New returns an empty set.
func New(size int) Set { return make(Set, (size+63)/64) }

// NewTable returns n empty sets.
func NewTable(n, size int) []Set {
	words := (size + 63) / 64
	all, table := make(Set, n*words), make([]Set, n)
	for i := range table {
		table[i] = all[i*words : (i+1)*words]
	}
	return table
}

// Has reports whether n is in the set.
func (s Set) Has(n int) bool { return s[n>>6]>>(n&63)&1 != 0 }

// Add puts n in the set.
func (s Set) Add(n int) { s[n>>6] |= 1 << (n & 63) }

// Remove takes n out of the set.
func (s Set) Remove(n int) { s[n>>6] &^= 1 << (n & 63) }

// AddAll adds another set of the same size, and reports whether that had anything new.
func (s Set) AddAll(other Set) bool {
	var added uint64
	for i, word := range other {
		added |= word &^ s[i]
		s[i] |= word
	}
	return added != 0
}

// Len is how many numbers the set has.
func (s Set) Len() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// All yields the numbers in ascending order.
func (s Set) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(i<<6 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}
