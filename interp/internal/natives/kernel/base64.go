package kernel

import "encoding/base64"

// A Base64 is an alphabet of RFC 4648.
type Base64 struct {
	encoding       *base64.Encoding
	char62, char63 byte
	values         [256]int8 // -1 for a byte that is not in it
	shifts         [16]byte  // a char less its value: for a to z, for each of the values from 52 on, and for A to Z
}

// NewBase64 returns the basic alphabet, or the one for URLs.
func NewBase64(url bool) *Base64 {
	b := &Base64{encoding: base64.RawStdEncoding, char62: '+', char63: '/'}
	if url {
		b = &Base64{encoding: base64.RawURLEncoding, char62: '-', char63: '_'}
	}
	alphabet := append([]byte("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"), b.char62, b.char63)
	for i := range b.values {
		b.values[i] = -1
	}
	for value, char := range alphabet {
		b.values[char] = int8(value)
		b.shifts[max(value-51, 0)] = char - byte(value)
	}
	b.shifts[13] = 'A'
	return b
}

// Encode writes four chars for each three bytes. The two do not overlap.
func (b *Base64) Encode(dst, src []byte) {
	i := 0
	if dst = dst[:len(src)/3*4]; len(src) >= vector && hasVectors() {
		i = encodeBase64Vectors(dst, src, &b.shifts)
	}
	b.encoding.Encode(dst[i/3*4:], src[i:len(src)/3*3])
}

// Decode writes three bytes for each four chars, up to the first four that are not all in the alphabet
// or for which there is no room. It returns the number of bytes. The two do not overlap.
//
//go:norace
func (b *Base64) Decode(dst, src []byte) (n int) {
	if src = src[:min(len(src)/4, len(dst)/3)*4]; len(src) >= vector && hasVectors() {
		n = decodeBase64Vectors(dst, src, uint64(b.char62), uint64(b.char63)) / 4 * 3
	}
	for src = src[n/3*4:]; len(src) >= 4; src, n = src[4:], n+3 {
		group := int32(b.values[src[0]])<<18 | int32(b.values[src[1]])<<12 | int32(b.values[src[2]])<<6 | int32(b.values[src[3]])
		if group < 0 {
			break
		}
		dst[n+2], dst[n+1], dst[n] = byte(group), byte(group>>8), byte(group>>16)
	}
	return n
}
