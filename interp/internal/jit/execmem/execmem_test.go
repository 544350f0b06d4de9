//go:build linux

package execmem

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSpaceIsReused(t *testing.T) {
	const size = 1 << 16
	space, err := New(size)
	require.NoError(t, err)
	defer space.Close()
	random, held := rand.New(rand.NewPCG(1, 2)), map[uintptr][]byte{}
	release := func(address uintptr) {
		require.Equal(t, held[address], space.Read(address, len(held[address])))
		space.Remove(address, len(held[address]))
		delete(held, address)
	}
	for i := range 5000 {
		code := bytes.Repeat([]byte{byte(i)}, 1+random.IntN(5000))
		if address, err := space.Add(len(code), func(uintptr) []byte { return code }); err == nil {
			held[address] = code
		} else {
			require.ErrorIs(t, err, ErrFull)
			release(slices.Sorted(maps.Keys(held))[random.IntN(len(held))])
		}
	}
	for address := range held {
		release(address)
	}
	require.Zero(t, space.Used())
	_, err = space.Add(size, func(uintptr) []byte { return nil })
	require.NoError(t, err, "the free parts have not been joined")
}
