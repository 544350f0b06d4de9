package intrinsics

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding"
	"hash"
	"hash/crc32"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

func registerDigests(r *machine.Registry) {
	r.Class("java/util/zip/CRC32C", bindCRC32C)
	for class, newHash := range map[string]func() hash.Hash{"MD5": md5.New, "SHA": sha1.New, "SHA2": sha256.New, "SHA5": sha512.New} {
		r.Class("sun/security/provider/"+class, func(b *machine.Bindings) {
			state := heap.TypedField[*heap.Object](b.Class, "state")
			b.Intrinsic("implCompress0([BI)V", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
				h := newHash().(resumableHash)
				block, ok := part[byte](a.Ref(1), a.Int(2), h.BlockSize())
				return heap.Value{}, ok && compress(h, state.Get(a.Ref(0)), block) == nil
			})
		})
	}
}

func bindCRC32C(b *machine.Bindings) {
	table := crc32.MakeTable(crc32.Castagnoli)
	update := func(a machine.Args, data []byte) heap.Value {
		return heap.Int(int32(^crc32.Update(^uint32(a.Int(0)), table, data))) // Java keeps the sum inverted
	}
	b.Intrinsic("updateBytes", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		data, ok := part[byte](a.Ref(1), a.Int(2), a.Int(3)-a.Int(2))
		return update(a, data), ok
	})
	b.Intrinsic("updateDirectByteBuffer", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		return update(a, heap.PlaceAt(nil, a.Long(1)+int64(a.Int(2))).Bytes(a.Int(3)-a.Int(2))), true
	})
}

type resumableHash interface {
	hash.Hash
	encoding.BinaryAppender
	encoding.BinaryUnmarshaler
}

// compress lends the JDK's state to a new hash of Go's for one block. A saved
// hash has four bytes of magic and then the same words, big-endian.
//
//go:norace
func compress(h resumableHash, state *heap.Object, block []byte) error {
	const magicSize, largestSaved = 4, 256
	words, flip := state.Bytes(), len(state.Bytes())/state.Len()-1
	saved, err := h.AppendBinary(make([]byte, 0, largestSaved))
	if err != nil {
		return err
	}
	for i, b := range words {
		saved[magicSize+(i^flip)] = b
	}
	if err := h.UnmarshalBinary(saved); err != nil {
		return err
	}
	if _, err := h.Write(block); err != nil {
		return err
	}
	if saved, err = h.AppendBinary(saved[:0]); err != nil {
		return err
	}
	for i := range words {
		words[i] = saved[magicSize+(i^flip)]
	}
	return nil
}
