package heap

import (
	"sync/atomic"
	"unsafe"
)

// A Kind is how a value is stored. It is the first letter of the type's
// descriptor, except that arrays are references too.
type Kind byte

// The kinds (JVMS §4.3.2).
const (
	KindBoolean Kind = 'Z'
	KindByte    Kind = 'B'
	KindChar    Kind = 'C'
	KindShort   Kind = 'S'
	KindInt     Kind = 'I'
	KindLong    Kind = 'J'
	KindFloat   Kind = 'F'
	KindDouble  Kind = 'D'
	KindRef     Kind = 'L'
	KindVoid    Kind = 'V'
)

// KindOf is the kind of the type that a descriptor starts with.
func KindOf(descriptor string) Kind {
	if descriptor[0] == '[' {
		return KindRef
	}
	return Kind(descriptor[0])
}

// Size is the number of bytes that a field or element of the kind takes.
func (k Kind) Size() uintptr {
	switch k {
	case KindBoolean, KindByte:
		return 1
	case KindChar, KindShort:
		return 2
	case KindInt, KindFloat:
		return 4
	}
	return wordSize
}

// Wrapper names the class that boxes a primitive kind.
func (k Kind) Wrapper() string {
	switch k {
	case KindBoolean:
		return "java/lang/Boolean"
	case KindByte:
		return "java/lang/Byte"
	case KindChar:
		return "java/lang/Character"
	case KindShort:
		return "java/lang/Short"
	case KindInt:
		return "java/lang/Integer"
	case KindLong:
		return "java/lang/Long"
	case KindFloat:
		return "java/lang/Float"
	}
	return "java/lang/Double"
}

// PrimitiveKinds lists the kinds that have a wrapper, the most used first.
const PrimitiveKinds = "IJZDCBSF"

// A Place is the address of a field, an element or memory outside the heap.
type Place struct{ p unsafe.Pointer }

// PlaceAt names memory as Unsafe does: by an object and an offset, or by null
// and an address.
//
//go:nocheckptr
func PlaceAt(base *Object, offset int64) Place {
	return Place{unsafe.Add(unsafe.Pointer(base), offset)}
}

// Load reads a value of kind k.
//
//go:norace
func (at Place) Load(k Kind) Value {
	switch k {
	case KindBoolean, KindByte:
		return Int(*(*int8)(at.p))
	case KindChar:
		return Int(*(*uint16)(at.p))
	case KindShort:
		return Int(*(*int16)(at.p))
	case KindInt, KindFloat:
		return Int(*(*int32)(at.p))
	case KindLong, KindDouble:
		return Long(*(*int64)(at.p))
	}
	return Ref(*(**Object)(at.p))
}

// Store writes a value of kind k.
//
//go:norace
func (at Place) Store(k Kind, v Value) {
	switch k {
	case KindBoolean:
		*(*int8)(at.p) = int8(v.Bits & 1)
	case KindByte:
		*(*int8)(at.p) = int8(v.Bits)
	case KindChar, KindShort:
		*(*int16)(at.p) = int16(v.Bits)
	case KindInt, KindFloat:
		*(*int32)(at.p) = int32(v.Bits)
	case KindLong, KindDouble:
		*(*int64)(at.p) = v.Bits
	default:
		*(**Object)(at.p) = v.Ref
	}
}

// LoadVolatile is Load with the ordering of a volatile field (JLS §17.4).
func (at Place) LoadVolatile(k Kind) Value {
	switch k {
	case KindInt, KindFloat:
		return Int(atomic.LoadInt32((*int32)(at.p)))
	case KindLong, KindDouble:
		return Long(atomic.LoadInt64((*int64)(at.p)))
	case KindRef:
		return Ref((*Object)(atomic.LoadPointer((*unsafe.Pointer)(at.p))))
	}
	word, shift := at.enclosingWord()
	bits := atomic.LoadUint32(word) >> shift
	return Place{unsafe.Pointer(&bits)}.Load(k)
}

// StoreVolatile is Store with the ordering of a volatile field.
func (at Place) StoreVolatile(k Kind, v Value) {
	switch k {
	case KindInt, KindFloat:
		atomic.StoreInt32((*int32)(at.p), int32(v.Bits))
	case KindLong, KindDouble:
		atomic.StoreInt64((*int64)(at.p), v.Bits)
	case KindRef:
		atomic.StorePointer((*unsafe.Pointer)(at.p), unsafe.Pointer(v.Ref))
	case KindBoolean:
		at.storePart(1, uint32(v.Bits&1))
	default:
		at.storePart(k.Size(), uint32(v.Bits))
	}
}

// CompareAndSwap replaces an int, long or reference if it equals old.
func (at Place) CompareAndSwap(k Kind, old, replacement Value) bool {
	switch k {
	case KindInt:
		return atomic.CompareAndSwapInt32((*int32)(at.p), int32(old.Bits), int32(replacement.Bits))
	case KindLong:
		return atomic.CompareAndSwapInt64((*int64)(at.p), old.Bits, replacement.Bits)
	}
	return atomic.CompareAndSwapPointer((*unsafe.Pointer)(at.p), unsafe.Pointer(old.Ref), unsafe.Pointer(replacement.Ref))
}

// Bytes views n bytes from the place on.
//
//go:nocheckptr
func (at Place) Bytes(n int) []byte {
	if n == 0 {
		return nil
	}
	return unsafe.Slice((*byte)(at.p), n)
}

// AddressOf is the address of memory outside the heap, as Java code holds it.
func AddressOf(memory []byte) int64 { return int64(uintptr(unsafe.Pointer(unsafe.SliceData(memory)))) }

// enclosingWord serves 8- and 16-bit volatiles, for which Go has no atomics.
func (at Place) enclosingWord() (word *uint32, shift uintptr) {
	within := uintptr(at.p) & 3
	return (*uint32)(unsafe.Add(at.p, -int(within))), within * 8
}

func (at Place) storePart(size uintptr, bits uint32) {
	word, shift := at.enclosingWord()
	mask := uint32(1<<(size*8)-1) << shift
	for {
		old := atomic.LoadUint32(word)
		if atomic.CompareAndSwapUint32(word, old, old&^mask|bits<<shift&mask) {
			return
		}
	}
}
