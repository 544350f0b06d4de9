package intrinsics

import (
	"encoding/binary"
	"math/bits"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

func bindArrays(b *machine.Bindings) {
	for _, element := range []string{"Z", "B", "C", "S", "I", "J", "F", "D", "Ljava/lang/Object;"} {
		array := "[" + element
		b.Intrinsic("fill("+array+element+")V fill("+array+"II"+element+")V", fill)
		b.Intrinsic("copyOf("+array+"I)"+array, func(t *machine.Thread, a machine.Args) (heap.Value, bool) {
			return copyRange(t, a.Ref(0), 0, a.Int(1))
		})
		b.Intrinsic("copyOfRange("+array+"II)"+array, func(t *machine.Thread, a machine.Args) (heap.Value, bool) {
			return copyRange(t, a.Ref(0), a.Int(1), a.Int(2))
		})
	}
}

func fill(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
	array, value := a.Ref(0), a[len(a)-1]
	if array == nil {
		return decline()
	}
	from, to, element := 0, array.Len(), array.Class().Component
	if len(a) > 2 {
		from, to = a.Int(1), a.Int(2)
	}
	if from < 0 || from >= to || to > array.Len() || element.Kind == heap.KindRef && value.Ref != nil && !value.Ref.InstanceOf(element) {
		return decline()
	}
	array.Element(from).Store(element.Kind, value)
	for n := 1; from+n < to; n *= 2 {
		heap.CopyElements(array, from+n, array, from, min(n, to-from-n))
	}
	return done()
}

func copyRange(t *machine.Thread, array *heap.Object, from, to int) (heap.Value, bool) {
	if array == nil || from < 0 || from > min(to, array.Len()) || !t.Spend(array.Class().ArraySize(to-from)) {
		return decline()
	}
	result := array.Class().AllocateArray(to - from)
	heap.CopyElements(result, 0, array, from, min(to, array.Len())-from)
	return heap.Ref(result), true
}

func bindArraysSupport(b *machine.Bindings) {
	b.Intrinsic("vectorizedMismatch", mismatch)
	b.Intrinsic("vectorizedHashCode", hashOfPart)
}

// mismatch takes two places as Unsafe does, a length and the logarithm of an element's size.
// It returns the index of the first difference, or the complement of how many it left unchecked.
func mismatch(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
	var parts [2][]byte
	for i := range parts {
		array, from, size := a.Ref(2*i), a.Int(2*i+1)-int(heap.ArrayBase), a.Int(4)<<(a.Int(5)&3)
		if array == nil || from|size < 0 || from+size > len(array.Bytes()) {
			return decline()
		}
		parts[i] = array.Bytes()[from : from+size]
	}
	if same := commonPrefix(parts[0], parts[1]); same < len(parts[0]) {
		return heap.Int(same >> (a.Int(5) & 3)), true
	}
	return heap.Int(^0), true
}

func commonPrefix(a, b []byte) int {
	i, n := 0, min(len(a), len(b))
	for ; i+8 <= n; i += 8 {
		if difference := binary.LittleEndian.Uint64(a[i:]) ^ binary.LittleEndian.Uint64(b[i:]); difference != 0 {
			return i + bits.TrailingZeros64(difference)/8
		}
	}
	for i < n && a[i] == b[i] {
		i++
	}
	return i
}

// hashOfPart takes an array, an index, a length, the hash so far and a type as newarray has it.
func hashOfPart(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
	const unsignedByte, char, integer = 4, 5, 10
	switch array := a.Ref(0); {
	case array == nil:
	case a.Int(4) == unsignedByte:
		return hashOf[byte](a)
	case a.Int(4) == char && array.Class().Component.Kind == heap.KindChar:
		return hashOf[uint16](a)
	case a.Int(4) == integer:
		return hashOf[int32](a)
	}
	return decline()
}

func hashOf[T byte | uint16 | int32](a machine.Args) (heap.Value, bool) {
	elements, ok := part[T](a.Ref(0), a.Int(1), a.Int(2))
	return heap.Int(polynomial(a[3].Int(), elements)), ok
}
