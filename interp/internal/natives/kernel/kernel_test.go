package kernel

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"hash/adler32"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/cpu"
)

type random struct{ *rand.Rand }

// eachWay tries every length up to 300 and some far longer, with the processor's optional instructions and without.
func eachWay(t *testing.T, test func(t *testing.T, r random, n int)) {
	for _, way := range []string{"native", "plain"} {
		t.Run(way, func(t *testing.T) {
			if saved := cpu.X86; way == "plain" {
				cpu.X86.HasAVX2, cpu.X86.HasADX = false, false
				defer func() { cpu.X86 = saved }()
			}
			r := random{rand.New(rand.NewPCG(1, 2))}
			for n := range 310 {
				if n >= 300 {
					n = 300 + r.IntN(9000)
				}
				test(t, r, n)
			}
		})
	}
}

// bytes are at times all ones, which makes the longest carries and the largest sums.
func (r random) bytes(n int) []byte {
	b, ones := make([]byte, n), r.IntN(8) == 0
	for i := range b {
		if b[i] = byte(r.Uint32()); ones {
			b[i] = 0xff
		}
	}
	return b
}

func (r random) text(n int, alphabet string) []byte {
	b := make([]byte, n)
	for i := range b {
		b[i] = alphabet[r.IntN(len(alphabet))]
	}
	return b
}

// written returns the first n bytes of a buffer after a write, which must have left the others alone.
func written(t *testing.T, size int, write func(buffer []byte) (n int)) []byte {
	const margin = 40
	buffer := bytes.Repeat([]byte{0xa5}, size+margin)
	n := write(buffer[:size:size])
	require.Equal(t, size+margin-n, bytes.Count(buffer[n:], []byte{0xa5}), "bytes were written after the first %d", n)
	return buffer[:n]
}

func TestScans(t *testing.T) {
	eachWay(t, func(t *testing.T, r random, n int) {
		a, at := r.text(n, "ab\x00\x7f"), r.IntN(n+1)
		b := slices.Clone(a)
		require.Equal(t, at, CommonPrefix(a, b[:at]))
		require.Equal(t, n, CountASCII(a))
		if at < n {
			b[at] ^= 0x80
		}
		require.Equal(t, at, CommonPrefix(a, b))
		require.Equal(t, at, CountASCII(b))

		hash := int32(7)
		for _, e := range b {
			hash = 31*hash + int32(e)
		}
		require.Equal(t, hash, Polynomial(7, b))

		data := r.bytes(n)
		require.Equal(t, adler32.Checksum(data), Adler32(Adler32(1, data[:at]), data[at:]))
	})
}

func TestWidenAndNarrow(t *testing.T) {
	eachWay(t, func(t *testing.T, r random, n int) {
		largest, at := []uint16{0x7f, 0xff}[r.IntN(2)], r.IntN(n+1)
		text := r.text(n, string([]byte{0, 'a', byte(largest)}))
		wide := written(t, 2*n, func(buffer []byte) int { Widen(buffer, text); return 2 * n })
		for i, char := range text {
			require.Equal(t, uint16(char), Char(wide, i))
		}
		if at < n {
			binary.LittleEndian.PutUint16(wide[2*at:], (largest+1)<<r.IntN(8))
		}
		require.Equal(t, text[:at], written(t, n, func(buffer []byte) int { return Narrow(buffer, wide, largest) }))
	})
}

func TestIndex(t *testing.T) {
	eachWay(t, func(t *testing.T, r random, n int) {
		for range 20 {
			alphabet := []string{"ab", "\x00\x01", "\x00\x80\xffabcdefgh"}[r.IntN(3)]
			text, wanted := r.text(2*n, alphabet), r.text(2+2*r.IntN(1<<r.IntN(6)), alphabet)
			copy(text[max(0, len(text)-len(wanted)-r.IntN(3)):], wanted[:len(wanted)-r.IntN(2)])
			require.Equal(t, bytes.Index(text, wanted[1:]), Index(text, wanted[1:]))
			want := -1
			for i := n - 1; i >= 0; i-- {
				if bytes.HasPrefix(text[2*i:], wanted) {
					want = i
				}
			}
			require.Equal(t, want, IndexUTF16(text, wanted))
		}
	})
}

func TestBase64(t *testing.T) {
	eachWay(t, func(t *testing.T, r random, n int) {
		for url, peer := range map[bool]*base64.Encoding{false: base64.StdEncoding, true: base64.URLEncoding} {
			b, data := NewBase64(url), r.bytes(3*n)
			text := written(t, 4*n, func(buffer []byte) int { b.Encode(buffer, data); return 4 * n })
			require.Equal(t, peer.EncodeToString(data), string(text))
			decoded := func(room int) []byte {
				return written(t, room, func(buffer []byte) int { return b.Decode(buffer, text) })
			}
			require.Equal(t, data, decoded(3*n))
			require.Equal(t, data[:n/3*3], decoded(n))
			if at := r.IntN(4*n + 1); at < 4*n && b.values[byte(n)] < 0 {
				text[at] = byte(n)
				require.Equal(t, data[:at/4*3], decoded(3*n))
			}
		}
	})
}

func digitsOf(x *big.Int, n int) []int32 {
	digits := make([]int32, n)
	_, _ = binary.Decode(x.FillBytes(make([]byte, 4*n)), binary.BigEndian, digits) // the sizes agree
	return digits
}

func (r random) number(digits int) *big.Int { return new(big.Int).SetBytes(r.bytes(4 * digits)) }

func TestMultiply(t *testing.T) {
	eachWay(t, func(t *testing.T, r random, n int) {
		m := r.IntN(40)
		x, y, product := r.number(n), r.number(m), digitsOf(r.number(n+m), n+m)
		Multiply(product, digitsOf(x, n), digitsOf(y, m))
		require.Equal(t, digitsOf(x.Mul(x, y), n+m), product)
	})
}

func TestMontgomery(t *testing.T) {
	eachWay(t, func(t *testing.T, r random, n int) {
		n = 2 + n%40*2
		modulus, x, y := r.number(n-r.IntN(2)), r.number(n), r.number(n)
		modulus.SetBit(modulus, 0, 1)
		x.Mod(x.Sub(x, big.NewInt(1)), modulus)
		y.Mod(y.Sub(y, big.NewInt(1)), modulus)
		power := func(bits int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(bits)) }
		result := make([]int32, n)
		Montgomery(result, digitsOf(x, n), digitsOf(y, n), digitsOf(modulus, n), -new(big.Int).ModInverse(modulus, power(64)).Uint64())
		x.Mul(x.Mul(x, y), new(big.Int).ModInverse(power(32*n), modulus))
		require.Equal(t, digitsOf(x.Mod(x, modulus), n), result)
	})
}
