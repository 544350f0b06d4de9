package kernel

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"crypto/sha3"
	"encoding/binary"
	"encoding/hex"
	"math/big"
	"math/bits"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// times multiplies in the field of AES (FIPS 197 §4.2).
func times(a, b byte) (product byte) {
	for ; b != 0; a, b = a<<1^a>>7*0x1b, b>>1 {
		product ^= a * (b & 1)
	}
	return product
}

// substitute is the S-box on each byte (§5.1.1).
func substitute(word uint32) (result uint32) {
	for shift := 0; shift < 32; shift += 8 {
		square, inverse := byte(word>>shift), byte(1)
		for range 7 { // to the power of 254
			square = times(square, square)
			inverse = times(inverse, square)
		}
		b := byte(0x63)
		for i := range 5 {
			b ^= bits.RotateLeft8(inverse, i)
		}
		result |= uint32(b) << shift
	}
	return result
}

// unmix is InvMixColumns on one column (§5.3.3).
func unmix(column uint32) (result uint32) {
	for i, factor := range []byte{14, 11, 13, 9} {
		for shift := 0; shift < 32; shift += 8 {
			result ^= uint32(times(byte(bits.RotateLeft32(column, 8*i)>>shift), factor)) << shift
		}
	}
	return result
}

// expand is the key expansion (§5.2).
func expand(key []byte) (forward, backward AES) {
	n, constant := len(key)/4, byte(1)
	for word := range slices.Chunk(key, 4) {
		forward = append(forward, int32(binary.BigEndian.Uint32(word)))
	}
	for i := n; i < 4*(n+7); i++ {
		word := uint32(forward[i-1])
		if i%n == 0 {
			word, constant = substitute(bits.RotateLeft32(word, 8))^uint32(constant)<<24, times(constant, 2)
		} else if n == 8 && i%n == 4 {
			word = substitute(word)
		}
		forward = append(forward, forward[i-n]^int32(word))
	}
	backward = slices.Concat(forward[:4], forward[len(forward)-4:])
	for round := len(forward)/4 - 2; round > 0; round-- {
		for _, word := range forward[4*round:][:4] {
			backward = append(backward, int32(unmix(uint32(word))))
		}
	}
	return forward, backward
}

func halves(block []byte) [2]int64 {
	return [2]int64{int64(binary.BigEndian.Uint64(block)), int64(binary.BigEndian.Uint64(block[8:]))}
}

func TestAES(t *testing.T) {
	if !HasAES() {
		t.Skip("the processor has no instructions for AES")
	}
	eachWay(t, func(t *testing.T, r random, n int) {
		key, iv, plain := r.bytes(16+8*r.IntN(3)), [AESBlock]byte(r.bytes(AESBlock)), r.bytes(n*AESBlock)
		forward, backward := expand(key)
		require.True(t, forward.IsValid())
		peer, err := aes.NewCipher(key)
		require.NoError(t, err)
		want := make([]byte, len(plain))
		inPlace := func(mode func(dst, src []byte, state *[AESBlock]byte), input []byte) []byte {
			state, half := iv, r.IntN(n+1)*AESBlock
			return written(t, len(input), func(buffer []byte) int {
				copy(buffer, input)
				mode(buffer, buffer[:half], &state)
				mode(buffer[half:], input[half:], &state)
				return len(input)
			})
		}
		cipher.NewCBCEncrypter(peer, iv[:]).CryptBlocks(want, plain)
		require.Equal(t, want, inPlace(forward.EncryptCBC, plain))
		require.Equal(t, plain, inPlace(backward.DecryptCBC, want))
		cipher.NewCTR(peer, iv[:]).XORKeyStream(want, plain)
		require.Equal(t, want, inPlace(forward.XORCounter, plain))

		// The tag of GCM is GHASH of the ciphertext and its length, plus the first block of the key stream.
		gcm, err := cipher.NewGCM(peer)
		require.NoError(t, err)
		sealed := gcm.Seal(nil, iv[:12], plain, nil)
		var zeros, lengths [AESBlock]byte
		var state [2]int64
		forward.Encrypt(zeros[:], zeros[:])
		subkey, first := halves(zeros[:]), append(iv[:12:12], 0, 0, 0, 1)
		binary.BigEndian.PutUint64(lengths[8:], uint64(8*len(plain)))
		GHASH(&state, &subkey, sealed[:len(plain)])
		GHASH(&state, &subkey, lengths[:])
		forward.Encrypt(first, first)
		require.Equal(t, halves(sealed[len(plain):]), [2]int64{state[0] ^ halves(first)[0], state[1] ^ halves(first)[1]})
	})
}

func TestChaCha20(t *testing.T) {
	eachWay(t, func(t *testing.T, r random, n int) {
		// The example of RFC 8439 §2.3.2, reached from a block number before it, which may wrap.
		words := [16]int32{13: 0x09000000, 14: 0x4a000000}
		for i := range int32(8) {
			words[4+i] = 0x03020100 + i*0x04040404
		}
		var rest [ChaChaBlock]byte
		stream := written(t, n+1, func(buffer []byte) int {
			XORChaCha20(buffer, make([]byte, n+1), &words, uint32(1-n/ChaChaBlock), &rest)
			return n + 1
		})
		require.Equal(t, "10f1e7e4d13b5915500fdd1fa32071c4c7d1f4c733c068030422aa9ac3d46c4e"+
			"d2826446079faa0914c2d705d98b02a2b5129cd1de164eb9cbd083e8a2503c4e", hex.EncodeToString(rest[:]))
		require.Equal(t, rest[:n%ChaChaBlock+1], stream[n/ChaChaBlock*ChaChaBlock:])
	})
}

func TestPoly1305(t *testing.T) {
	prime := new(big.Int).Sub(new(big.Int).Lsh(big.NewInt(1), 130), big.NewInt(5))
	clamp, _ := new(big.Int).SetString("0ffffffc0ffffffc0ffffffc0fffffff", 16)
	valueOf := func(l Limbs) *big.Int {
		v := new(big.Int)
		for _, limb := range slices.Backward(l[:]) {
			v.Add(v.Lsh(v, limbBits), big.NewInt(limb))
		}
		return v.Mod(v, prime)
	}
	eachWay(t, func(t *testing.T, r random, n int) {
		var accumulator, key Limbs
		factor, data := new(big.Int).And(r.number(4), clamp), r.bytes(n%20*Poly1305Block)
		for i := range key {
			accumulator[i], key[i] = r.Int64N(1<<28)-1<<27, int64(new(big.Int).Rsh(factor, uint(i*limbBits)).Uint64()&limbMask)
		}
		want := valueOf(accumulator)
		for block := range slices.Chunk(data, Poly1305Block) {
			block = append(slices.Clone(block), 1)
			slices.Reverse(block)
			want.Mod(want.Mul(want.Add(want, new(big.Int).SetBytes(block)), factor), prime)
		}
		Poly1305(&accumulator, &key, data)
		require.Equal(t, want.String(), valueOf(accumulator).String())
	})
}

// The other digests differ only in Go's library, and testdata/programs has them all.
func TestDigests(t *testing.T) {
	initial, err := hex.DecodeString("67e6096a85ae67bb72f36e3c3af54fa57f520e518c68059babd9831f19cde05b")
	require.NoError(t, err)
	require.True(t, SHA256.Compress(initial, append([]byte{0x80}, make([]byte, 63)...)))
	swapWords(initial, initial, false)
	assert.Equal(t, sha256.Sum256(nil), [32]byte(initial))

	var state [KeccakState]byte
	require.True(t, Absorb(&state, []byte{0: 0x06, 71: 0x80}))
	assert.Equal(t, sha3.Sum512(nil), [64]byte(state[:]))
}
