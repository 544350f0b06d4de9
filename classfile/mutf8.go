package classfile

import (
	"encoding/binary"
	"unicode/utf16"
	"unicode/utf8"
)

// Modified UTF-8 (JVMS §4.4.7) encodes each UTF-16 unit on its own, in one to
// three bytes, and NUL in two.

// IsASCII reports whether s has only the characters U+0001 to U+007F, which are
// one byte each and the same in UTF-8 and modified UTF-8.
func IsASCII(s string) bool {
	if len(s) >= 8 {
		last := s[len(s)-8:] // overlaps the word before, which beats a loop over the tail
		for len(s) > 8 && isASCIIWord(s) {
			s = s[8:]
		}
		return len(s) <= 8 && isASCIIWord(last)
	}
	for i := range len(s) {
		if s[i] == 0 || s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// isASCIIWord is IsASCII for the first eight bytes of s.
func isASCIIWord(s string) bool {
	const low, high = 0x0101010101010101, 0x8080808080808080
	w := binary.LittleEndian.Uint64([]byte(s[:8]))
	return (w|(w-low))&high == 0 // subtracting turns a zero byte into a high one
}

// nextUnit decodes the first UTF-16 unit of a non-empty string. A byte that
// starts no sequence gives U+FFFD and size 1.
func nextUnit(s string) (unit uint16, size int) {
	switch b := uint16(s[0]); {
	case b < 0x80:
		return b, 1
	case b>>5 == 0b110 && len(s) > 1 && s[1]>>6 == 0b10:
		return b&0x1F<<6 | uint16(s[1]&0x3F), 2
	case b>>4 == 0b1110 && len(s) > 2 && s[1]>>6 == 0b10 && s[2]>>6 == 0b10:
		return b<<12 | uint16(s[1]&0x3F)<<6 | uint16(s[2]&0x3F), 3
	default:
		return utf8.RuneError, 1
	}
}

func appendUnit(b []byte, unit uint16) []byte {
	switch {
	case unit != 0 && unit < 0x80:
		return append(b, byte(unit))
	case unit < 0x800:
		return append(b, 0xC0|byte(unit>>6), 0x80|byte(unit&0x3F))
	default:
		return append(b, 0xE0|byte(unit>>12), 0x80|byte(unit>>6&0x3F), 0x80|byte(unit&0x3F))
	}
}

// DecodeUTF16 converts modified UTF-8 to the chars of a Java string.
// Malformed bytes become U+FFFD.
func DecodeUTF16(s string) []uint16 {
	units := make([]uint16, 0, len(s))
	for s != "" {
		unit, size := nextUnit(s)
		units, s = append(units, unit), s[size:]
	}
	return units
}

// EncodeUTF16 converts the chars of a Java string to modified UTF-8, losing nothing.
func EncodeUTF16(units []uint16) string {
	b := make([]byte, 0, len(units))
	for _, unit := range units {
		b = appendUnit(b, unit)
	}
	return view(b)
}

// DecodeString converts modified UTF-8 to UTF-8. Lone surrogates and malformed
// bytes become U+FFFD. It allocates only if the two differ.
func DecodeString(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	return string(utf16.Decode(DecodeUTF16(s)))
}

// EncodeString converts UTF-8 to modified UTF-8.
func EncodeString(s string) string {
	if IsASCII(s) {
		return s
	}
	return EncodeUTF16(utf16.Encode([]rune(s)))
}
