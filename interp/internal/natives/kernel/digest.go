package kernel

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"crypto/subtle"
	"encoding"
	"encoding/binary"
	"hash"
	"sync"
)

// A Digest is a compression function of Go's library. The only way to it is
// a saved hash: four bytes of magic, the state, and what is not yet compressed.
type Digest struct {
	words int // of the state
	pool  sync.Pool
}

// The digests. A state of SHA512 has words of 64 bits, and the others of 32.
var (
	MD5    = newDigest(4, md5.New)
	SHA1   = newDigest(5, sha1.New)
	SHA256 = newDigest(8, sha256.New)
	SHA512 = newDigest(8, sha512.New)

	sponge = newDigest(0, func() hash.Hash { return sha3.New256() })
)

const magicSize = 4

type resumableHash interface {
	hash.Hash
	encoding.BinaryAppender
	encoding.BinaryUnmarshaler
}

type resumer struct {
	hash          resumableHash
	before, after []byte
}

func newDigest(words int, newHash func() hash.Hash) *Digest {
	return &Digest{words: words, pool: sync.Pool{New: func() any {
		r := &resumer{hash: newHash().(resumableHash)}
		r.before, _ = r.hash.AppendBinary(nil) // run reports a failure
		return r
	}}}
}

// run goes from before to after. Under GODEBUG=fips140=only, Go refuses MD5 and SHA-1.
func (r *resumer) run(blocks []byte) bool {
	err := r.hash.UnmarshalBinary(r.before)
	if err == nil {
		_, err = r.hash.Write(blocks)
	}
	if err == nil {
		r.after, err = r.hash.AppendBinary(r.after[:0])
	}
	return err == nil
}

// Compress takes whole blocks into a state, whose words are little-endian, or returns false.
func (d *Digest) Compress(state, blocks []byte) bool {
	r := d.pool.Get().(*resumer)
	defer d.pool.Put(r)
	wide := len(state) == 8*d.words
	swapWords(r.before[magicSize:], state, wide)
	if !r.run(blocks) {
		return false
	}
	swapWords(state, r.after[magicSize:][:len(state)], wide)
	return true
}

//go:norace
func swapWords(dst, src []byte, wide bool) {
	for i := 0; wide && i < len(src); i += 8 {
		binary.BigEndian.PutUint64(dst[i:], binary.LittleEndian.Uint64(src[i:]))
	}
	for i := 0; !wide && i < len(src); i += 4 {
		binary.BigEndian.PutUint32(dst[i:], binary.LittleEndian.Uint32(src[i:]))
	}
}

// KeccakState is the size of the state of SHA-3.
const KeccakState = 200

// Absorb takes one block, which may be empty, into a state of SHA-3 and permutes that, or returns false.
//
//go:norace
func Absorb(state *[KeccakState]byte, block []byte) bool {
	const start = magicSize + 1 // the rate comes first
	r := sponge.pool.Get().(*resumer)
	defer sponge.pool.Put(r)
	before := r.before[start:][:KeccakState]
	copy(before, state[:])
	subtle.XORBytes(before, before, block)
	if !r.run(blockOfZeros[:]) {
		return false
	}
	copy(state[:], r.after[start:])
	return true
}

// blockOfZeros makes SHA3-256 permute its state and do nothing else.
var blockOfZeros [136]byte
