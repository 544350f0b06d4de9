package kernel

// An element is a block read as a big-endian number. GHASH on blocks is POLYVAL on
// such numbers, with the key times x, and that needs no reversal of bits (RFC 8452, appendix A).
type element struct{ low, high uint64 }

// GHASH hashes whole blocks into a state. It and the key have their first eight bytes first. It needs HasAES.
//
//go:norace
func GHASH(state, key *[2]int64, data []byte) {
	const width, group = 8, 8 * AESBlock // the blocks that share a reduction
	overflow := uint64(key[0] >> 63)
	h := [1]element{{uint64(key[1])<<1 ^ overflow&1, (uint64(key[0])<<1 | uint64(key[1])>>63) ^ overflow&(0xc2<<56)}}
	sum := element{uint64(state[1]), uint64(state[0])}
	if len(data) >= 2*group {
		var powers [width]element // from the highest down
		var zeros [AESBlock]byte
		powers[width-1] = h[0]
		for i := width - 2; i >= 0; i-- {
			powers[i] = powers[i+1]
			polyval(&powers[i], h[:], zeros[:])
		}
		for len(data) >= group {
			n := min(len(data)&^(group-1), 8*batch)
			polyval(&sum, powers[:], data[:n])
			data = data[n:]
		}
	}
	polyval(&sum, h[:], data[:len(data)&^(AESBlock-1)])
	state[0], state[1] = int64(sum.high), int64(sum.low)
}
