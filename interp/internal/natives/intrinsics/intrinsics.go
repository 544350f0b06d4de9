// Package intrinsics does in Go the loops of the class library that real
// programs spend most time in.
//
// Each intrinsic takes only the plain case and declines the rest, such as a null,
// an index out of range or arrays that overlap. The JDK's bytecode then runs, so
// exceptions and their messages are its own. The loops are in package kernel.
package intrinsics

import (
	"strings"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// Register adds the package's methods.
func Register(r *machine.Registry) {
	r.Class("java/lang/Object", bindObject)
	r.Class("java/lang/System", func(b *machine.Bindings) { b.Intrinsic("arraycopy", arraycopy) })
	r.Class("java/lang/reflect/Array", bindReflectedArrays)
	r.Class("java/lang/String", bindString)
	r.Class("java/lang/AbstractStringBuilder", bindBuilder)
	r.Class("java/lang/StringBuilder", bindBuilder)
	r.Class("java/lang/StringLatin1", bindLatin1)
	r.Class("java/lang/StringUTF16", bindUTF16)
	r.Class("java/lang/StringCoding", bindCoding)
	r.Class("sun/nio/cs/ISO_8859_1$Encoder", bindLatin1Encoder)
	r.Class("java/util/Base64$Encoder", bindBase64Encoder)
	r.Class("java/util/Base64$Decoder", bindBase64Decoder)
	r.Class("java/util/zip/CRC32C", bindCRC32C)
	r.Class("java/util/Arrays", bindArrays)
	r.Class("jdk/internal/util/ArraysSupport", bindArraysSupport)
	r.Class("java/lang/Integer", bindInteger)
	r.Class("java/lang/Long", bindLong)
	r.Class("java/math/BigInteger", bindBigInteger)
	r.Class(provider+"ChaCha20Cipher", bindChaCha20)
	r.Class(provider+"Poly1305", bindPoly1305)
	registerAES(r)
	registerDigests(r)
}

func decline() (heap.Value, bool) { return heap.Value{}, false }

func done() (heap.Value, bool) { return heap.Value{}, true }

// part views n elements of an array from an index on, if it has them.
func part[T heap.Element](array *heap.Object, from, n int) ([]T, bool) {
	if array == nil || from|n < 0 || from+n > array.Len() {
		return nil, false
	}
	return heap.Elements[T](array)[from : from+n], true
}

// bytesAt views n bytes of any array of primitives from an offset on, if it has them.
func bytesAt(array *heap.Object, from, n int) ([]byte, bool) {
	if array == nil || from|n < 0 || from+n > len(array.Bytes()) {
		return nil, false
	}
	return array.Bytes()[from : from+n], true
}

// hasFields reports whether a class is laid out as its intrinsics expect. If an update of the JDK changes that, they are not bound.
func hasFields(c *heap.Class, names string) bool {
	for name := range strings.FieldsSeq(names) {
		if c == nil || c.Field(name) == nil {
			return false
		}
	}
	return true
}

func bindObject(b *machine.Bindings) {
	cloneable := b.VM.JDKClass("java/lang/Cloneable")
	b.Intrinsic("clone", func(t *machine.Thread, a machine.Args) (heap.Value, bool) {
		if o := a.Ref(0); o.InstanceOf(cloneable) && !o.Class().Finalizable && t.Spend(o.Size()) {
			return heap.Ref(o.Clone()), true
		}
		return decline()
	})
}
