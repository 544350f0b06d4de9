package kernel

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

const (
	vector = 32 // bytes

	eachByte = 0x0101_0101_0101_0101
	eachChar = 0x0001_0001_0001_0001
)

func word(b []byte, at int) uint64 { return binary.LittleEndian.Uint64(b[at:]) }

// Char is the char at an index of UTF-16 text.
func Char(text []byte, i int) uint16 { return binary.LittleEndian.Uint16(text[2*i:]) }

// CommonPrefix counts the bytes before the first difference.
func CommonPrefix(a, b []byte) int {
	i, n := 0, min(len(a), len(b))
	if n >= vector && hasVectors() {
		i = commonPrefixVectors(a[:n], b)
	}
	for ; i+8 <= n; i += 8 {
		if difference := word(a, i) ^ word(b, i); difference != 0 {
			return i + bits.TrailingZeros64(difference)/8
		}
	}
	for i < n && a[i] == b[i] {
		i++
	}
	return i
}

// CountASCII counts the bytes before the first that is not ASCII.
func CountASCII(text []byte) (i int) {
	if len(text) >= vector && hasVectors() {
		i = countASCIIVectors(text)
	}
	for i+8 <= len(text) && word(text, i)&(0x80*eachByte) == 0 {
		i += 8
	}
	for i < len(text) && text[i] < 0x80 {
		i++
	}
	return i
}

// Widen turns Latin-1 into UTF-16. The two do not overlap.
//
//go:norace
func Widen(wide, narrow []byte) {
	i := 0
	if wide = wide[:2*len(narrow)]; len(narrow) >= vector/2 && hasVectors() {
		i = widenVectors(wide, narrow)
	}
	for ; i+4 <= len(narrow); i += 4 {
		w := uint64(binary.LittleEndian.Uint32(narrow[i:]))
		w = (w | w<<16) & 0x0000_ffff_0000_ffff
		binary.LittleEndian.PutUint64(wide[2*i:], (w|w<<8)&(0xff*eachChar))
	}
	for ; i < len(narrow); i++ {
		binary.LittleEndian.PutUint16(wide[2*i:], uint16(narrow[i]))
	}
}

// Narrow turns UTF-16 into bytes up to the first char above largest, which is 0x7f
// or 0xff, and returns their number. The two do not overlap.
//
//go:norace
func Narrow(narrow, wide []byte, largest uint16) (i int) {
	excess := uint64(^largest) * eachChar
	if narrow = narrow[:len(wide)/2]; len(wide) >= vector && hasVectors() {
		i = narrowVectors(narrow, wide, excess)
	}
	for ; i+4 <= len(narrow); i += 4 {
		w := word(wide, 2*i)
		if w&excess != 0 {
			break
		}
		w = (w | w>>8) & 0x0000_ffff_0000_ffff
		binary.LittleEndian.PutUint32(narrow[i:], uint32(w|w>>16))
	}
	for ; i < len(narrow) && Char(wide, i) <= largest; i++ {
		narrow[i] = wide[2*i]
	}
	return i
}

// The searches look for places where both the first and the last char of what is wanted are right.

// Index is bytes.Index, which is slow on long text that often has the first byte.
func Index(text, wanted []byte) int {
	i, last := 0, len(wanted)-1
	if 0 < last && last < vector && hasVectors() {
		for ; len(text)-i-last >= vector; i++ {
			i += skipBytePairs(text[i+last:], text[i:], uint64(wanted[last]), uint64(wanted[0]))
			if bytes.HasPrefix(text[i:], wanted) {
				return i
			}
		}
	}
	if i > len(text) {
		return -1
	} else if found := bytes.Index(text[i:], wanted); found >= 0 {
		return i + found
	}
	return -1
}

// IndexUTF16 is the index of the char at which the text first has what is wanted, or -1. That is not empty.
func IndexUTF16(text, wanted []byte) int {
	last := len(wanted) - 2
	first, final := uint64(Char(wanted, 0)), uint64(Char(wanted, last/2))
	for i := 0; i+len(wanted) <= len(text); i += 2 {
		if len(text)-i-last >= vector && hasVectors() {
			i += 2 * skipCharPairs(text[i+last:], text[i:], final, first)
		}
		for ; i+last+8 <= len(text); i += 8 {
			wrong := (word(text, i) ^ first*eachChar) | (word(text, i+last) ^ final*eachChar)
			if right := (wrong - eachChar) &^ wrong & (0x8000 * eachChar); right != 0 {
				i += bits.TrailingZeros64(right) / 16 * 2
				break
			}
		}
		if bytes.HasPrefix(text[i:], wanted) {
			return i / 2
		}
	}
	return -1
}

// Polynomial continues the hash of String and of Arrays. Eight steps at once do not wait for each other.
//
//go:norace
func Polynomial[T int8 | byte | int16 | uint16 | int32](hash int32, elements []T) int32 {
	const p2, p3, p4 = 31 * 31, 31 * 31 * 31, 31 * 31 * 31 * 31
	const p8 = p4 * p4 % (1 << 32)
	for ; len(elements) >= 8; elements = elements[8:] {
		e := elements[:8]
		early := p3*int32(e[0]) + p2*int32(e[1]) + 31*int32(e[2]) + int32(e[3])
		late := p3*int32(e[4]) + p2*int32(e[5]) + 31*int32(e[6]) + int32(e[7])
		hash = int32(p8*uint32(hash)) + (p4*early + late)
	}
	for _, e := range elements {
		hash = 31*hash + int32(e)
	}
	return hash
}
