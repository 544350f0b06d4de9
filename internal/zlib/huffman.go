package zlib

import "math/bits"

const (
	maxCodeLength = 15
	tableBits     = 11
	endOfBlock    = 256
	maxLiterals   = 288 // with the two that are never valid
	maxDistances  = 32  // likewise
)

// A symbol is what a code stands for:
//
//	31      16 15  12 11     8 7    0
//	|  value  | kind | length | size |
//
// The length is the code's own. The size includes the extra bits, which follow
// the code and add to the value.
type symbol uint32

const (
	kindLiteral symbol = 1 << (12 + iota)
	kindMatch
	kindEnd
	kindInvalid
)

func (s symbol) size() uint   { return uint(s & 63) }
func (s symbol) length() uint { return uint(s >> 8 & 0xf) }
func (s symbol) value() int   { return int(s >> 16) }

// coded is the symbol with a code of that length.
func (s symbol) coded(length byte) symbol { return s + symbol(length)*(1<<8+1) }

// withExtra is the value of a symbol whose code starts at the lowest bit of input.
func (s symbol) withExtra(input uint64) int {
	return s.value() + int(input&(1<<s.size()-1)>>s.length())
}

// graded makes the nth of a series of ranges whose size doubles after each group (RFC 1951 §3.2.5).
func graded(n, groupBits, first int) symbol {
	group := 1 << groupBits
	if n < group {
		return kindMatch | symbol(first+n)<<16
	}
	extra := n>>groupBits - 1
	return kindMatch | symbol(extra) | symbol(first+(group+n&(group-1))<<extra)<<16
}

func literalSymbol(n int) symbol {
	switch {
	case n < endOfBlock:
		return kindLiteral | symbol(n)<<16
	case n == endOfBlock:
		return kindEnd
	case n < 285:
		return graded(n-257, 2, 3)
	case n == 285:
		return kindMatch | 258<<16
	}
	return kindInvalid
}

func distanceSymbol(n int) symbol {
	if n >= 30 {
		return kindInvalid
	}
	return graded(n, 1, 1)
}

// The alphabets are only read.
var (
	literalAlphabet    = alphabet(maxLiterals, literalSymbol)
	distanceAlphabet   = alphabet(maxDistances, distanceSymbol)
	codeLengthAlphabet = alphabet(19, codeLengthSymbol)
)

func alphabet(size int, symbolOf func(int) symbol) []symbol {
	symbols := make([]symbol, size)
	for n := range symbols {
		symbols[n] = symbolOf(n)
	}
	return symbols
}

// codeLengthSymbol carries the size of the repeat count of 16, 17 and 18 (RFC 1951 §3.2.7).
func codeLengthSymbol(n int) symbol {
	return symbol(n)<<16 | [19]symbol{16: 2, 17: 3, 18: 7}[n]
}

// A huffman decodes one prefix code: short codes by a table, and the rare long
// ones by counting through the canonical order (RFC 1951 §3.2.2).
type huffman struct {
	mask   uint64
	table  [1 << tableBits]symbol // zero where a long code starts
	counts [maxCodeLength + 1]int // of the codes of each length
	sorted [maxLiterals]symbol    // in the order of their codes
}

// build reports whether the lengths make a prefix code. Like zlib, it accepts an
// incomplete one only if that is empty or, where allowed, has a single one-bit code.
func (h *huffman) build(lengths []byte, alphabet []symbol, allowSingle bool) bool {
	clear(h.counts[:])
	for _, length := range lengths {
		h.counts[length&maxCodeLength]++
	}
	var next [maxCodeLength + 2]int
	unused, longest := 1, 0
	for length := 1; length <= maxCodeLength; length++ {
		if unused = 2*unused - h.counts[length]; unused < 0 {
			return false
		}
		if next[length+1] = next[length] + h.counts[length]; h.counts[length] > 0 {
			longest = length
		}
	}
	if unused > 0 && (longest > 1 || longest == 1 && !allowSingle) {
		return false
	}
	for n, length := range lengths {
		if length > 0 {
			h.sorted[next[length]] = alphabet[n].coded(length)
			next[length]++
		}
	}
	h.fillTable(min(max(longest, 1), tableBits), unused > 0)
	return true
}

// fillTable doubles the table for each length, which repeats the shorter codes in it.
func (h *huffman) fillTable(width int, incomplete bool) {
	h.mask, h.table[0] = 1<<width-1, 0
	if incomplete {
		h.table[0] = kindInvalid.coded(1)
	}
	sorted, code := h.sorted[:], uint16(0)
	for length := 1; length <= width; length++ {
		half := 1 << (length - 1)
		copy(h.table[half:2*half], h.table[:half])
		for _, s := range sorted[:h.counts[length]] {
			h.table[bits.Reverse16(code)>>(16-length)] = s
			code++
		}
		sorted, code = sorted[h.counts[length]:], 2*code
	}
}

// decode finds the symbol whose code starts at the lowest bit of input.
func (h *huffman) decode(input uint64) symbol {
	if s := h.table[input&h.mask%(1<<tableBits)]; s != 0 {
		return s
	}
	return h.decodeLong(input)
}

func (h *huffman) decodeLong(input uint64) symbol {
	rank, skipped := 0, 0
	for _, count := range h.counts[1:] {
		rank, input = 2*rank+int(input&1), input>>1
		if rank < count {
			break
		}
		rank, skipped = rank-count, skipped+count
	}
	return h.sorted[skipped+rank]
}
