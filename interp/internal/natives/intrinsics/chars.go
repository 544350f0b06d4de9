package intrinsics

import (
	"bytes"
	"math"
	"unicode/utf8"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/kernel"
)

// These are the helpers of String, which a virtual call, the builders and the charsets reach.
// UTF-16 is the same bytes in a byte[] as in a char[], since both processors are little-endian.

// onTwo makes an intrinsic of a function of two whole arrays.
func onTwo(f func(a, b []byte) heap.Value) machine.Intrinsic {
	return func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		if a.Ref(0) == nil || a.Ref(1) == nil {
			return decline()
		}
		return f(a.Ref(0).Bytes(), a.Ref(1).Bytes()), true
	}
}

func hashOfWhole[T byte | uint16](_ *machine.Thread, a machine.Args) (heap.Value, bool) {
	if a.Ref(0) == nil {
		return decline()
	}
	return heap.Int(kernel.Polynomial(0, elementsOf[T](a.Ref(0).Bytes()))), true
}

func bindLatin1(b *machine.Bindings) {
	b.Intrinsic("equals([B[B)Z", onTwo(func(a, b []byte) heap.Value { return heap.Bool(bytes.Equal(a, b)) }))
	b.Intrinsic("compareTo([B[B)I", onTwo(compare))
	b.Intrinsic("compareToUTF16([B[B)I", onTwo(compareMixed))
	b.Intrinsic("hashCode([B)I", hashOfWhole[byte])
	b.Intrinsic("inflate([BI[CII)V inflate([BI[BII)V", widen)
	b.Intrinsic("indexOfChar([BIII)I", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		text, ok := part[byte](a.Ref(0), a.Int(2), a.Int(3)-a.Int(2))
		return found(a.Int(2), bytes.IndexByte(text, byte(a.Int(1)))), ok && uint(a.Int(1)) <= math.MaxUint8
	})
	b.Intrinsic("indexOf([BI[BII)I", searching(1, 1, kernel.Index))
	b.Intrinsic("regionMatchesCI([BI[BII)Z", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		text, ok := part[byte](a.Ref(0), a.Int(1), a.Int(4))
		other, alike := part[byte](a.Ref(2), a.Int(3), a.Int(4))
		if !ok || !alike || kernel.CountASCII(text)+kernel.CountASCII(other) < 2*len(text) {
			return decline()
		}
		return heap.Bool(bytes.EqualFold(text, other)), true
	})
}

func bindUTF16(b *machine.Bindings) {
	b.Intrinsic("compareTo([B[B)I", onTwo(compareUTF16))
	b.Intrinsic("hashCode([B)I", hashOfWhole[uint16])
	b.Intrinsic("inflate([BI[BII)V", widen)
	// Releases differ in what they return when a char is too large. The bytecode then copies the ones before it again.
	b.Intrinsic("compress([CI[BII)I compress([BI[BII)I", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		n, ok := narrow(a, math.MaxUint8)
		return n, ok && n.Int() == a[4].Int()
	})
	b.Intrinsic("getChar([BI)C", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		char, ok := part[byte](a.Ref(0), 2*a.Int(1), 2)
		if !ok {
			return decline()
		}
		return heap.Int(kernel.Char(char, 0)), true
	})
	b.Intrinsic("getChars([BII[CI)V", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		return heap.Value{}, copyChars(a.Ref(3), a.Int(4), a.Ref(0), a.Int(1), a.Int(2)-a.Int(1))
	})
	byteArray := b.VM.ArrayOf(heap.KindByte)
	b.Intrinsic("toBytes([CII)[B", func(t *machine.Thread, a machine.Args) (heap.Value, bool) {
		if a.Int(2) <= 0 || !t.Spend(byteArray.ArraySize(2*a.Int(2))) {
			return decline()
		}
		result := byteArray.AllocateArray(2 * a.Int(2))
		return heap.Ref(result), copyChars(result, 0, a.Ref(0), a.Int(1), a.Int(2))
	})
	b.Intrinsic("indexOfChar([BIII)I", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		text, ok := bytesAt(a.Ref(0), 2*a.Int(2), 2*(a.Int(3)-a.Int(2)))
		return found(a.Int(2), kernel.IndexUTF16(text, []byte{byte(a.Int(1)), byte(a.Int(1) >> 8)})), ok && uint(a.Int(1)) <= math.MaxUint16
	})
	b.Intrinsic("indexOfUnsafe([BI[BII)I", searching(2, 2, kernel.IndexUTF16))
	b.Intrinsic("indexOfLatin1Unsafe([BI[BII)I", searching(2, 1, func(text, wanted []byte) int {
		var wide [2 * longestWidened]byte
		kernel.Widen(wide[:], wanted)
		return kernel.IndexUTF16(text, wide[:2*len(wanted)])
	}))
}

func bindCoding(b *machine.Bindings) {
	bindLatin1Encoder(b)
	b.Intrinsic("implEncodeAsciiArray([CI[BII)I", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) { return narrow(a, utf8.RuneSelf-1) })
	b.Intrinsic("hasNegatives([BII)Z", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		text, ok := part[byte](a.Ref(0), a.Int(1), a.Int(2))
		return heap.Bool(kernel.CountASCII(text) < len(text)), ok
	})
	b.Intrinsic("countPositives([BII)I", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		text, ok := part[byte](a.Ref(0), a.Int(1), a.Int(2))
		return heap.Int(kernel.CountASCII(text)), ok
	})
}

func bindLatin1Encoder(b *machine.Bindings) {
	b.Intrinsic("implEncodeISOArray([CI[BII)I implEncodeISOArray([BI[BII)I", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		return narrow(a, math.MaxUint8)
	})
}

func compareUTF16(a, b []byte) heap.Value {
	if i := kernel.CommonPrefix(a, b) / 2; i < min(len(a), len(b))/2 {
		return heap.Int(int(kernel.Char(a, i)) - int(kernel.Char(b, i)))
	}
	return heap.Int(len(a)/2 - len(b)/2)
}

func compareMixed(latin1, utf16 []byte) heap.Value {
	for i, char := range latin1[:min(len(latin1), len(utf16)/2)] {
		if difference := int(char) - int(kernel.Char(utf16, i)); difference != 0 {
			return heap.Int(difference)
		}
	}
	return heap.Int(len(latin1) - len(utf16)/2)
}

// longestWidened is the most chars of Latin-1 that are looked for in UTF-16, as they must fit on the stack.
const longestWidened = 128

// searching makes an intrinsic that takes a text and its length, what is wanted and its length,
// and where to start. A char of each has so many bytes.
func searching(textSize, wantedSize int, index func(text, wanted []byte) int) machine.Intrinsic {
	return func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		text, ok := bytesAt(a.Ref(0), textSize*a.Int(4), textSize*(a.Int(1)-a.Int(4)))
		wanted, alike := bytesAt(a.Ref(2), 0, wantedSize*a.Int(3))
		if !ok || !alike || len(wanted) == 0 || wantedSize < textSize && len(wanted) > longestWidened {
			return decline()
		}
		return found(a.Int(4), index(text, wanted)), true
	}
}

//go:norace
func copyChars(to *heap.Object, toIndex int, from *heap.Object, fromIndex, n int) bool {
	chars, ok := bytesAt(from, 2*fromIndex, 2*n)
	room, fits := bytesAt(to, 2*toIndex, 2*n)
	return ok && fits && copy(room, chars) == 2*n
}

// widen takes the arguments of System.arraycopy.
func widen(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
	from, ok := bytesAt(a.Ref(0), a.Int(1), a.Int(4))
	to, fits := bytesAt(a.Ref(2), 2*a.Int(3), 2*a.Int(4))
	if !ok || !fits || a.Ref(0) == a.Ref(2) {
		return decline()
	}
	kernel.Widen(to, from)
	return done()
}

// narrow takes the arguments of System.arraycopy, and returns how many chars come before the first that is too large.
func narrow(a machine.Args, largest uint16) (heap.Value, bool) {
	from, ok := bytesAt(a.Ref(0), 2*a.Int(1), 2*a.Int(4))
	to, fits := bytesAt(a.Ref(2), a.Int(3), a.Int(4))
	if !ok || !fits || a.Ref(0) == a.Ref(2) {
		return decline()
	}
	return heap.Int(kernel.Narrow(to, from, largest)), true
}
