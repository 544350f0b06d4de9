package kernel

import "github.com/gojvm/gojvm/internal/zlib"

// Adler32 continues a checksum (RFC 1950 §8.2).
func Adler32(checksum uint32, data []byte) uint32 {
	const modulus, longestRun = 65521, 4096 // whose weighted sum fits in 32 bits
	for len(data) >= vector && hasVectors() {
		n := min(len(data)&^(vector-1), longestRun)
		sum, weighted := adlerVectors(data[:n])
		low, high := checksum&0xffff, checksum>>16
		checksum = (high+uint32(n)*low+weighted)%modulus<<16 | (low+sum)%modulus
		data = data[n:]
	}
	return zlib.Adler32(checksum, data)
}
