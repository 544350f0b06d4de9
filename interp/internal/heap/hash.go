package heap

import (
	"math/rand/v2"
	"sync/atomic"
)

// IdentityHash is the object's Object.hashCode. No object is made larger for it. One with four
// bytes to spare keeps a random number there. Any other has it from its address, which
// never changes, and from a salt in its lock word, which sets it apart from those that lay there before.
//
//go:norace
func (o *Object) IdentityHash() int32 {
	if offset := o.class.hashOffset; offset != 0 {
		hash := (*atomic.Int32)(o.At(offset))
		for hash.Load() == 0 {
			hash.CompareAndSwap(0, rand.Int32())
		}
		return hash.Load()
	}
	word := o.Lock.Load()
	for ; word&SaltMask == 0; word = o.Lock.Load() {
		last := &o.class.heap.salts[scramble(uint64(o.Address()))%saltCounters]
		*last = *last%(SaltMask/saltUnit) + 1
		o.Lock.CompareAndSwap(word, word|uint32(*last)*saltUnit)
	}
	return scramble(uint64(o.Address()) ^ uint64(word&SaltMask)<<40)
}

// saltCounters is among how many counters the addresses are shared. Threads update them with no lock.
const saltCounters = 1 << 14

func scramble(n uint64) int32 {
	const goldenRatio = 0x9e3779b97f4a7c15
	return int32(n >> 3 * goldenRatio >> 33)
}

// forgetHash is for a copy of an instance.
//
//go:norace
func (o *Object) forgetHash() {
	if offset := o.class.hashOffset; offset != 0 {
		*(*int32)(o.At(offset)) = 0
	}
}
