package intrinsics

import (
	"crypto/subtle"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/kernel"
)

func bindChaCha20(b *machine.Bindings) {
	if !hasFields(b.Class, "startState keyStream keyStrOffset counter finalCounterValue") {
		return
	}
	start, buffer := heap.TypedField[*heap.Object](b.Class, "startState"), heap.TypedField[*heap.Object](b.Class, "keyStream")
	counter, final := heap.TypedField[int64](b.Class, "counter"), heap.TypedField[int64](b.Class, "finalCounterValue")
	offset := heap.TypedField[int32](b.Class, "keyStrOffset")
	limit := b.Field("keyStrLimit") // of the key stream in the buffer. Before JDK 21 that is always one block.
	b.Intrinsic("chaCha20Transform([BII[BI)V", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		cipher, end := a.Ref(0), kernel.ChaChaBlock
		if limit != nil {
			end = int(limit.Int(cipher))
		}
		at, block := int(offset.Get(cipher)), counter.Get(cipher)
		dst, src, ok := transformed(a)
		words, hasKey := part[int32](start.Get(cipher), 0, 16)
		stream, hasRoom := part[byte](buffer.Get(cipher), 0, max(end, kernel.ChaChaBlock))
		if !ok || !hasKey || !hasRoom || at < 0 || block+int64(len(src)/kernel.ChaChaBlock)+1 >= final.Get(cipher) {
			return decline()
		}
		head := 0
		if at < end {
			head = subtle.XORBytes(dst, src, stream[at:end])
		}
		if at += head; head < len(src) {
			kernel.XORChaCha20(dst[head:], src[head:], (*[16]int32)(words), uint32(block), (*[kernel.ChaChaBlock]byte)(stream))
			last := len(src) - head - 1
			counter.Set(cipher, block+int64(last/kernel.ChaChaBlock)+1)
			if at = last%kernel.ChaChaBlock + 1; limit != nil {
				limit.Set(cipher, heap.Int(kernel.ChaChaBlock))
			}
		}
		offset.Set(cipher, int32(at))
		return done()
	})
}

// poly1305Class knows the fields of Poly1305, and of the numbers that it keeps.
type poly1305Class struct {
	element                   *heap.Class
	accumulator, key, pending heap.Typed[*heap.Object]
	limbs                     heap.Typed[*heap.Object]
	pendingCount, additions   heap.Typed[int32]
}

func bindPoly1305(b *machine.Bindings) {
	element := b.VM.JDKClass("sun/security/util/math/intpoly/IntegerPolynomial$Element")
	if !hasFields(b.Class, "a r block blockOffset") || !hasFields(element, "limbs numAdds") {
		return
	}
	c := &poly1305Class{
		element:     element,
		accumulator: heap.TypedField[*heap.Object](b.Class, "a"), key: heap.TypedField[*heap.Object](b.Class, "r"),
		pending: heap.TypedField[*heap.Object](b.Class, "block"), pendingCount: heap.TypedField[int32](b.Class, "blockOffset"),
		limbs: heap.TypedField[*heap.Object](element, "limbs"), additions: heap.TypedField[int32](element, "numAdds"),
	}
	b.Intrinsic("engineUpdate([BII)V", c.update)
}

// limbsOf is nil unless the number has been carried since its last addition.
func (c *poly1305Class) limbsOf(number *heap.Object) *kernel.Limbs {
	if !number.InstanceOf(c.element) || c.additions.Get(number) != 0 || c.limbs.Get(number).Len() != len(kernel.Limbs{}) {
		return nil
	}
	return (*kernel.Limbs)(heap.Elements[int64](c.limbs.Get(number)))
}

//go:norace
func (c *poly1305Class) update(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
	mac := a.Ref(0)
	accumulator, key, count := c.limbsOf(c.accumulator.Get(mac)), c.limbsOf(c.key.Get(mac)), int(c.pendingCount.Get(mac))
	data, ok := part[byte](a.Ref(1), a.Int(2), a.Int(3))
	pending, hasRoom := part[byte](c.pending.Get(mac), 0, kernel.Poly1305Block)
	if !ok || !hasRoom || accumulator == nil || key == nil || uint(count) >= kernel.Poly1305Block {
		return decline()
	}
	if count > 0 {
		n := copy(pending[count:], data)
		if data, count = data[n:], (count+n)%kernel.Poly1305Block; count == 0 {
			kernel.Poly1305(accumulator, key, pending)
		}
	}
	whole := len(data) &^ (kernel.Poly1305Block - 1)
	kernel.Poly1305(accumulator, key, data[:whole])
	c.pendingCount.Set(mac, int32(count+copy(pending, data[whole:])))
	return done()
}
