package kernel

import (
	"crypto/subtle"
	"encoding/binary"
	"math/bits"
)

const (
	// ChaChaBlock is the size of a block of ChaCha20's key stream.
	ChaChaBlock = 64

	chaChaBatch = 4 * ChaChaBlock
)

// XORChaCha20 encrypts or decrypts src (RFC 8439 §2.4), starting with the block of that number.
// The key and nonce are at their places in words. Rest receives the last block of
// the key stream, which src may have used in part. Dst is either src or apart from it.
//
//go:norace
func XORChaCha20(dst, src []byte, words *[16]int32, block uint32, rest *[ChaChaBlock]byte) {
	state := [16]uint32{0x61707865, 0x3320646e, 0x79622d32, 0x6b206574}
	for i := 4; i < len(state); i++ {
		state[i] = uint32(words[i])
	}
	var stream [chaChaBatch]byte
	for state[12] = block; len(src) > 0; state[12] += chaChaBatch / ChaChaBlock {
		if hasChaChaVectors() {
			chaChaVectors(&stream, &state)
		} else {
			chaChaBlocks(&stream, state)
		}
		n := subtle.XORBytes(dst, src, stream[:])
		if dst, src = dst[n:], src[n:]; len(src) == 0 {
			copy(rest[:], stream[(n-1)&^(ChaChaBlock-1):])
		}
	}
}

func chaChaBlocks(stream *[chaChaBatch]byte, state [16]uint32) {
	for at := 0; at < len(stream); at += ChaChaBlock {
		x := state
		for range 10 {
			x[0], x[4], x[8], x[12] = quarterRound(x[0], x[4], x[8], x[12])
			x[1], x[5], x[9], x[13] = quarterRound(x[1], x[5], x[9], x[13])
			x[2], x[6], x[10], x[14] = quarterRound(x[2], x[6], x[10], x[14])
			x[3], x[7], x[11], x[15] = quarterRound(x[3], x[7], x[11], x[15])
			x[0], x[5], x[10], x[15] = quarterRound(x[0], x[5], x[10], x[15])
			x[1], x[6], x[11], x[12] = quarterRound(x[1], x[6], x[11], x[12])
			x[2], x[7], x[8], x[13] = quarterRound(x[2], x[7], x[8], x[13])
			x[3], x[4], x[9], x[14] = quarterRound(x[3], x[4], x[9], x[14])
		}
		for i, word := range x {
			binary.LittleEndian.PutUint32(stream[at+4*i:], word+state[i])
		}
		state[12]++
	}
}

func quarterRound(a, b, c, d uint32) (_, _, _, _ uint32) {
	a += b
	d = bits.RotateLeft32(d^a, 16)
	c += d
	b = bits.RotateLeft32(b^c, 12)
	a += b
	d = bits.RotateLeft32(d^a, 8)
	c += d
	return a, bits.RotateLeft32(b^c, 7), c, d
}
