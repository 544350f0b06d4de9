package intrinsics

import (
	"bytes"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// These are the helpers of String, which a virtual call and the charsets reach.

func bindLatin1(b *machine.Bindings) {
	both := func(method string, f func(a, b []byte) heap.Value) {
		b.Intrinsic(method, func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
			if a.Ref(0) == nil || a.Ref(1) == nil {
				return decline()
			}
			return f(heap.Elements[byte](a.Ref(0)), heap.Elements[byte](a.Ref(1))), true
		})
	}
	both("equals([B[B)Z", func(a, b []byte) heap.Value { return heap.Bool(bytes.Equal(a, b)) })
	both("compareTo([B[B)I", compare)
	b.Intrinsic("hashCode([B)I", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		if a.Ref(0) == nil {
			return decline()
		}
		return heap.Int(polynomial(0, heap.Elements[byte](a.Ref(0)))), true
	})
	b.Intrinsic("inflate([BI[CII)V", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		return heap.Value{}, convert[byte, uint16](a, math.MaxUint8)
	})
	b.Intrinsic("regionMatchesCI([BI[BII)Z", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		text, ok := part[byte](a.Ref(0), a.Int(1), a.Int(4))
		other, alike := part[byte](a.Ref(2), a.Int(3), a.Int(4))
		if !ok || !alike || countASCII(text)+countASCII(other) < 2*len(text) {
			return decline()
		}
		return heap.Bool(bytes.EqualFold(text, other)), true
	})
}

func bindUTF16(b *machine.Bindings) {
	b.Intrinsic("compress([CI[BII)I", narrowing(math.MaxUint8))
	b.Intrinsic("getChar([BI)C", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		char, ok := part[byte](a.Ref(0), 2*a.Int(1), 2)
		if !ok {
			return decline()
		}
		return heap.Int(uint16(char[0]) | uint16(char[1])<<8), true // both processors are little-endian
	})
}

func bindCoding(b *machine.Bindings) {
	b.Intrinsic("implEncodeAsciiArray([CI[BII)I", narrowing(utf8.RuneSelf-1))
	b.Intrinsic("hasNegatives([BII)Z", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		text, ok := part[byte](a.Ref(0), a.Int(1), a.Int(2))
		return heap.Bool(countASCII(text) < len(text)), ok
	})
	b.Intrinsic("countPositives([BII)I", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		text, ok := part[byte](a.Ref(0), a.Int(1), a.Int(2))
		return heap.Int(countASCII(text)), ok
	})
}

func countASCII(text []byte) int {
	if i := slices.IndexFunc(text, func(b byte) bool { return b >= utf8.RuneSelf }); i >= 0 {
		return i
	}
	return len(text)
}

// narrowing copies chars to bytes and returns their number. Releases differ in
// what they return when one is too large.
func narrowing(largest uint16) machine.Intrinsic {
	return func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		return a[4], convert[uint16, byte](a, largest)
	}
}

// convert takes the arguments of System.arraycopy. If it stops at an element
// that is too large, the bytecode will copy the ones before again.
//
//go:norace
func convert[From, To byte | uint16](a machine.Args, largest From) bool {
	from, ok := part[From](a.Ref(0), a.Int(1), a.Int(4))
	to, fits := part[To](a.Ref(2), a.Int(3), a.Int(4))
	if !ok || !fits {
		return false
	}
	for i, element := range from {
		if element > largest {
			return false
		}
		to[i] = To(element)
	}
	return true
}
