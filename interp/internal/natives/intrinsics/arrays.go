package intrinsics

import (
	"unsafe"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/kernel"
)

func bindArrays(b *machine.Bindings) {
	for _, element := range []string{"Z", "B", "C", "S", "I", "J", "F", "D", "Ljava/lang/Object;"} {
		array := "[" + element
		if len(element) == 1 {
			b.FasterCompiled("copyOf(" + array + "I)" + array + " copyOfRange(" + array + "II)" + array)
		}
		b.Intrinsic("fill("+array+element+")V fill("+array+"II"+element+")V", fill)
		b.Intrinsic("copyOf("+array+"I)"+array, func(t *machine.Thread, a machine.Args) (heap.Value, bool) {
			return copyRange(t, a.Ref(0), 0, a.Int(1), nil)
		})
		b.Intrinsic("copyOfRange("+array+"II)"+array, func(t *machine.Thread, a machine.Args) (heap.Value, bool) {
			return copyRange(t, a.Ref(0), a.Int(1), a.Int(2), nil)
		})
	}
	b.Intrinsic("copyOf([Ljava/lang/Object;ILjava/lang/Class;)[Ljava/lang/Object;", func(t *machine.Thread, a machine.Args) (heap.Value, bool) {
		if a.Ref(2) == nil {
			return decline()
		}
		return copyRange(t, a.Ref(0), 0, a.Int(1), a.Class(2))
	})
	b.Intrinsic("copyOfRange([Ljava/lang/Object;IILjava/lang/Class;)[Ljava/lang/Object;", func(t *machine.Thread, a machine.Args) (heap.Value, bool) {
		if a.Ref(3) == nil {
			return decline()
		}
		return copyRange(t, a.Ref(0), a.Int(1), a.Int(2), a.Class(3))
	})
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

// copyRange makes an array of a class or, if that is nil, of the original's.
func copyRange(t *machine.Thread, array *heap.Object, from, to int, c *heap.Class) (heap.Value, bool) {
	if array == nil || from < 0 || from > min(to, array.Len()) {
		return decline()
	}
	if c == nil {
		c = array.Class()
	}
	if c.Component == nil || c.Component.Kind != array.Class().Component.Kind || !t.Spend(c.ArraySize(to-from)) {
		return decline()
	}
	result, n := c.AllocateArray(to-from), min(to, array.Len())-from
	return heap.Ref(result), copyChecked(result, 0, array, from, n)
}

// arraycopy is System.arraycopy for the copies that do not fail.
func arraycopy(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
	from, fromIndex, to, toIndex, n := a.Ref(0), a.Int(1), a.Ref(2), a.Int(3), a.Int(4)
	if from == nil || to == nil {
		return decline()
	}
	source, target := from.Class().Component, to.Class().Component
	if source == nil || target == nil || source.Kind != target.Kind ||
		fromIndex|toIndex|n < 0 || fromIndex+n > from.Len() || toIndex+n > to.Len() {
		return decline()
	}
	return heap.Value{}, copyChecked(to, toIndex, from, fromIndex, n)
}

// copyChecked copies between arrays of one kind, up to an element of the wrong class.
// If it finds one the arrays are not the same, so the copy can be made again.
//
//go:norace
func copyChecked(to *heap.Object, toIndex int, from *heap.Object, fromIndex, n int) bool {
	if from.Class() == to.Class() || from.Class().IsSubtypeOf(to.Class()) {
		heap.CopyElements(to, toIndex, from, fromIndex, n)
		return true
	}
	wanted := to.Class().Component
	passed, room := wanted, to.Refs()[toIndex:][:n]
	for i, element := range from.Refs()[fromIndex:][:n] {
		if element != nil && element.Class() != passed {
			if passed = element.Class(); !passed.IsSubtypeOf(wanted) {
				return false
			}
		}
		room[i] = element
	}
	return true
}

func bindReflectedArrays(b *machine.Bindings) {
	b.Intrinsic("getLength", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		if a.Ref(0) == nil || a.Ref(0).Class().Component == nil {
			return decline()
		}
		return heap.Int(a.Ref(0).Len()), true
	})
	b.Intrinsic("newArray newInstance(Ljava/lang/Class;I)Ljava/lang/Object;", func(t *machine.Thread, a machine.Args) (heap.Value, bool) {
		if a.Ref(0) == nil || a.Int(1) < 0 {
			return decline()
		}
		c := a.Class(0).ArrayIfMade()
		if c == nil || !t.Spend(c.ArraySize(a.Int(1))) {
			return decline()
		}
		return heap.Ref(c.AllocateArray(a.Int(1))), true
	})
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
		if array == nil && size >= 0 {
			parts[i] = heap.PlaceAt(nil, a.Long(2*i+1)).Bytes(size)
			continue
		}
		if from|size < 0 || from+size > len(array.Bytes()) {
			return decline()
		}
		parts[i] = array.Bytes()[from : from+size]
	}
	if same := kernel.CommonPrefix(parts[0], parts[1]); same < len(parts[0]) {
		return heap.Int(same >> (a.Int(5) & 3)), true
	}
	return heap.Int(^0), true
}

// hashOfPart takes an array, an index, a length, the hash so far and a type as newarray has it.
func hashOfPart(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
	const unsignedByte, char, signedByte, short, integer = 4, 5, 8, 9, 10
	switch a.Int(4) {
	case unsignedByte:
		return hashOf[byte](a)
	case char:
		return hashOf[uint16](a)
	case signedByte:
		return hashOf[int8](a)
	case short:
		return hashOf[int16](a)
	case integer:
		return hashOf[int32](a)
	}
	return decline()
}

func hashOf[T int8 | byte | int16 | uint16 | int32](a machine.Args) (heap.Value, bool) {
	size := int(unsafe.Sizeof(T(0)))
	memory, ok := bytesAt(a.Ref(0), size*a.Int(1), size*a.Int(2))
	return heap.Int(kernel.Polynomial(a[3].Int(), elementsOf[T](memory))), ok
}

func elementsOf[T int8 | byte | int16 | uint16 | int32](memory []byte) []T {
	if len(memory) == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&memory[0])), len(memory)/int(unsafe.Sizeof(T(0))))
}
