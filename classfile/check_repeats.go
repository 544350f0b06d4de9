package classfile

import (
	"hash/maphash"
	"math/bits"
	"slices"
)

// A declaration is a member or superinterface, which must not be declared twice.
type declaration struct {
	offset           int
	name, descriptor int // pool indexes
}

// repeated returns the first declaration whose texts equal those of an earlier one.
func (k *checker) repeated(declarations []declaration) (declaration, bool) {
	if len(declarations) < 2 || k.err != nil {
		return declaration{}, false
	}
	keys := slices.Grow(k.keys[:0], len(declarations))
	for position, d := range declarations {
		keys = append(keys, k.textID(d.name)<<48|k.textID(d.descriptor)<<32|uint64(position))
	}
	slices.Sort(keys)
	k.keys = keys
	first := len(keys)
	for i := 1; i < len(keys); i++ {
		if keys[i]>>32 == keys[i-1]>>32 {
			first = min(first, int(uint32(keys[i])))
		}
	}
	if first == len(keys) {
		return declaration{}, false
	}
	return declarations[first], true
}

// textID returns a number that is the same for Utf8 constants with the same text.
func (k *checker) textID(i int) uint64 {
	facts := &k.facts[i]
	if facts.textID != 0 {
		return uint64(facts.textID)
	}
	if len(k.texts) == 0 {
		// An open-addressed set of pool indexes, which is never full.
		k.texts = zeroed(k.texts, 1<<bits.Len(uint(k.pool.Len()*3/2)))
	}
	text, mask := k.pool.UTF8(i), uint64(len(k.texts)-1)
	slot := maphash.String(k.seed, text) & mask
	for k.texts[slot] != 0 && k.pool.UTF8(int(k.texts[slot])) != text {
		slot = (slot + 1) & mask
	}
	if k.texts[slot] == 0 {
		k.texts[slot] = uint16(i)
	}
	facts.textID = k.texts[slot]
	return uint64(facts.textID)
}
