// Package zlib compresses and expands the streams of RFC 1950 and RFC 1951 the
// way java.util.zip needs it: the caller pushes input and offers room for output,
// both in pieces of any size. Go's own decompressors pull instead.
package zlib

// windowSize is how far back a match may reach.
const windowSize = 32 << 10

// Adler32 continues a checksum, which hash/adler32 cannot. That of no data is 1.
func Adler32(sum uint32, data []byte) uint32 {
	const (
		modulus = 65521
		maxRun  = 5552 // the most bytes whose sums fit in 32 bits
	)
	low, high := sum&0xffff, sum>>16
	for len(data) > 0 {
		run := data[:min(len(data), maxRun)]
		for _, b := range run {
			low += uint32(b)
			high += low
		}
		low, high, data = low%modulus, high%modulus, data[len(run):]
	}
	return high<<16 | low
}
