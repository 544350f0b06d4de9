package classpath

import (
	"bytes"
	"encoding/binary"
	"io"
	"iter"
	"math"
	"unicode/utf16"
	"unicode/utf8"
)

// An image is a header, an index and the resources, in the byte order of the
// system it is for. The index is a perfect hash table: redirects, offsets into
// the attributes, the attributes, and NUL-terminated strings.
const (
	imageMagic      = 0xCAFEDADA
	imageVersion    = 1 << 16 // 1.0; JDK 27 writes 1.1
	imageHeaderSize = 28
	imageHashPrime  = 0x01000193
)

type imageHeader struct {
	order                      binary.ByteOrder
	minor                      uint32
	slots, attributes, strings int64
}

func readImageHeader(r io.ReaderAt) (imageHeader, error) {
	var b [imageHeaderSize]byte
	if err := readAt(r, b[:], 0); err != nil {
		return imageHeader{}, err
	}
	var order binary.ByteOrder = binary.LittleEndian
	if order.Uint32(b[:]) != imageMagic {
		order = binary.BigEndian
	}
	if order.Uint32(b[:]) != imageMagic {
		return imageHeader{}, formatErrorf("not a JDK image: it has the wrong magic number")
	}
	v := order.Uint32(b[4:])
	if v != imageVersion && v != imageVersion+1 {
		return imageHeader{}, formatErrorf("JDK image format %d.%d is not supported, only 1.0 and 1.1", v>>16, v&math.MaxUint16)
	}
	return imageHeader{order, v - imageVersion, int64(order.Uint32(b[16:])), int64(order.Uint32(b[20:])), int64(order.Uint32(b[24:]))}, nil
}

func (h imageHeader) indexSize() int64 { return imageHeaderSize + 8*h.slots + h.attributes + h.strings }

func (h imageHeader) split(data []byte) imageIndex {
	take := func(n int64) (part []byte) {
		part, data = data[:n], data[n:]
		return part
	}
	take(imageHeaderSize)
	return imageIndex{h.order, h.minor, take(4 * h.slots), take(4 * h.slots), take(h.attributes), take(h.strings)}
}

// An imageIndex reads any bytes safely: what lies outside them is empty. The
// zero value has no resources.
type imageIndex struct {
	order                                 binary.ByteOrder
	minor                                 uint32
	redirects, slots, attributes, strings []byte
}

// hasResources reads the flags of a module in /packages/P. Format 1.0 has only "is empty".
func (x *imageIndex) hasResources(flags uint32) bool {
	const outsidePreview, notEmpty = 2, 4
	if x.minor == 0 {
		return flags == 0
	}
	return flags&outsidePreview != 0 && flags&notEmpty != 0
}

// The attributes of a resource named /module/parent/base.extension.
const (
	attributeEnd = iota
	attributeModule
	attributeParent
	attributeBase
	attributeExtension
	attributeOffset
	attributeCompressed
	attributeSize
	attributePreviewFlags
	attributeCount
)

type imageResource [attributeCount]uint64

func (r imageResource) size() int64 { return int64(min(r[attributeSize], math.MaxInt64)) }

// resource decodes attributes: five bits of kind, three of length less one,
// then a big-endian value.
func (x *imageIndex) resource(offset uint32) (r imageResource) {
	data := x.attributes[min(uint64(offset), uint64(len(x.attributes))):]
	for n := 0; n < attributeCount && len(data) > 0; n++ {
		kind, end := data[0]>>3, 2+int(data[0]&7)
		if kind == attributeEnd || kind >= attributeCount || end > len(data) {
			break
		}
		for _, b := range data[1:end] {
			r[kind] = r[kind]<<8 | uint64(b)
		}
		data = data[end:]
	}
	return r
}

// text returns a string of the index, which the caller must copy to keep.
func (x *imageIndex) text(offset uint64) []byte {
	data := x.strings[min(offset, uint64(len(x.strings))):]
	return data[:max(0, bytes.IndexByte(data[:min(len(data), math.MaxUint16+1)], 0))]
}

// appendName appends a resource's name within its module.
func (x *imageIndex) appendName(name []byte, r imageResource) []byte {
	if parent := x.text(r[attributeParent]); len(parent) > 0 {
		name = append(append(name, parent...), '/')
	}
	name = append(name, x.text(r[attributeBase])...)
	if extension := x.text(r[attributeExtension]); len(extension) > 0 {
		name = append(append(name, '.'), extension...)
	}
	return name
}

func (x *imageIndex) offsets() iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for i := 0; i < len(x.slots) && yield(x.order.Uint32(x.slots[i:])); i += 4 {
		}
	}
}

func imageHash(name []byte, seed uint32) uint32 {
	for _, b := range name {
		seed = seed*imageHashPrime ^ uint32(b)
	}
	return seed & math.MaxInt32
}

func (x *imageIndex) lookup(name []byte) (offset uint32, r imageResource, ok bool) {
	count := uint32(len(x.slots) / 4)
	if count == 0 {
		return 0, r, false
	}
	// A redirect is the slot's complement, or the seed of a second hash.
	slot := x.order.Uint32(x.redirects[imageHash(name, imageHashPrime)%count*4:])
	if int32(slot) > 0 {
		slot = imageHash(name, slot) % count
	} else if slot = ^slot; slot >= count {
		return 0, r, false
	}
	offset = x.order.Uint32(x.slots[slot*4:])
	r = x.resource(offset)

	var buf [192]byte
	found := buf[:0]
	if module := x.text(r[attributeModule]); len(module) > 0 {
		found = append(append(append(found, '/'), module...), '/')
	}
	return offset, r, bytes.Equal(x.appendName(found, r), name)
}

// appendModifiedUTF8 spells characters beyond 16 bits as surrogate pairs (JVMS §4.4.7).
func appendModifiedUTF8(buf []byte, s string) []byte {
	done := 0
	for i := range len(s) {
		if s[i] < 0xF0 {
			continue
		}
		if c, size := utf8.DecodeRuneInString(s[i:]); size == utf8.UTFMax {
			buf, done = append(buf, s[done:i]...), i+size
			for _, unit := range utf16.AppendRune(nil, c) {
				buf = append(buf, 0xED, 0x80|byte(unit>>6&0x3F), 0x80|byte(unit&0x3F))
			}
		}
	}
	return append(buf, s[done:]...)
}

func decodeModifiedUTF8(b []byte) string {
	if utf8.Valid(b) {
		return string(b)
	}
	unit := func(b []byte) rune { return 0xD000 | rune(b[1]&0x3F)<<6 | rune(b[2]&0x3F) }
	var out []byte
	for len(b) > 0 {
		if len(b) >= 6 && b[0] == 0xED && b[1] >= 0xA0 && b[3] == 0xED {
			out, b = utf8.AppendRune(out, utf16.DecodeRune(unit(b), unit(b[3:]))), b[6:]
		} else {
			out, b = append(out, b[0]), b[1:]
		}
	}
	return string(out)
}
