package kernel

import (
	"crypto/subtle"
	"encoding/binary"
	"math/bits"
	"slices"
)

const (
	// AESBlock is the size of a block of AES and of GHASH.
	AESBlock = 16

	// batch is how many bytes go through the stack at once. It also bounds the
	// time spent in assembly, where Go cannot stop a goroutine.
	batch = 32 * AESBlock
)

// AES is the 11, 13 or 15 round keys of one direction, as words of FIPS 197. Those for
// decryption are of the equivalent inverse cipher (§5.3.5), with the last moved to the front.
// That is how the JDK keeps them, so nothing is expanded or copied.
//
// The methods need HasAES. Unless they say otherwise they take whole blocks,
// and dst is either src or apart from it.
type AES []int32

// IsValid reports whether there are keys for 10, 12 or 14 rounds.
func (k AES) IsValid() bool { return len(k) == 44 || len(k) == 52 || len(k) == 60 }

// Encrypt encrypts each block by itself.
func (k AES) Encrypt(dst, src []byte) {
	for i := 0; i < len(src); i += batch {
		end := min(i+batch, len(src))
		aesEncrypt(dst[i:end], src[i:end], k[:len(k)-4], &k[len(k)-4])
	}
}

// Decrypt decrypts each block by itself.
func (k AES) Decrypt(dst, src []byte) {
	for i := 0; i < len(src); i += batch {
		end := min(i+batch, len(src))
		aesDecrypt(dst[i:end], src[i:end], k[4:], &k[0])
	}
}

// EncryptCBC encrypts in cipher block chaining. The chain is the last block of ciphertext, before and after.
//
//go:norace
func (k AES) EncryptCBC(dst, src []byte, chain *[AESBlock]byte) {
	for i := 0; i < len(src); i += AESBlock {
		subtle.XORBytes(chain[:], chain[:], src[i:i+AESBlock])
		aesEncrypt(chain[:], chain[:], k[:len(k)-4], &k[len(k)-4])
		*(*[AESBlock]byte)(dst[i:]) = *chain
	}
}

// DecryptCBC undoes EncryptCBC.
//
//go:norace
func (k AES) DecryptCBC(dst, src []byte, chain *[AESBlock]byte) {
	var before [AESBlock + batch]byte // each block of ciphertext, one block late
	for part := range slices.Chunk(src, batch) {
		copy(before[:], chain[:])
		copy(before[AESBlock:], part)
		copy(chain[:], before[len(part):])
		k.Decrypt(dst, part)
		dst = dst[subtle.XORBytes(dst, dst[:len(part)], before[:]):]
	}
}

// XORCounter encrypts or decrypts in counter mode, and advances the counter, which is big-endian.
//
//go:norace
func (k AES) XORCounter(dst, src []byte, counter *[AESBlock]byte) {
	var stream [batch]byte
	high, low := binary.BigEndian.Uint64(counter[:]), binary.BigEndian.Uint64(counter[8:])
	for len(src) > 0 {
		n := min(len(src), batch)
		for i := 0; i < n; i += AESBlock {
			block := (*[AESBlock]byte)(stream[i:])
			binary.BigEndian.PutUint64(block[:], high)
			binary.BigEndian.PutUint64(block[8:], low)
			var carry uint64
			low, carry = bits.Add64(low, 1, 0)
			high += carry
		}
		k.Encrypt(stream[:], stream[:n])
		subtle.XORBytes(dst, src, stream[:n])
		dst, src = dst[n:], src[n:]
	}
	binary.BigEndian.PutUint64(counter[:], high)
	binary.BigEndian.PutUint64(counter[8:], low)
}
