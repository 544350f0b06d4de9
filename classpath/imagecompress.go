package classpath

import (
	"bytes"
	"encoding/binary"
	"math"
)

// Each compression that jlink applied leaves a header: magic, compressed and
// expanded size, the offsets of the method's name and settings, and a flag.
const (
	compressedMagic      = 0xCAFEFAFA
	compressedHeaderSize = 29
	maxCompressionLayers = 4
	zlibHeaderSize       = 2
)

func (x *imageIndex) decompress(data []byte) ([]byte, error) {
	for layer := 0; len(data) >= compressedHeaderSize && x.order.Uint32(data) == compressedMagic; layer++ {
		size := int64(min(x.order.Uint64(data[12:]), math.MaxInt64))
		method := x.text(uint64(x.order.Uint32(data[20:])))
		body := data[compressedHeaderSize:]
		err := checkSize("entry", size, MaxEntrySize)
		switch {
		case err != nil:
		case layer == maxCompressionLayers:
			err = limitErrorf("the resource is compressed more than %d times", maxCompressionLayers)
		case string(method) == "zip":
			data, err = inflate(nil, bytes.NewReader(body), zlibHeaderSize, max(int64(len(body))-zlibHeaderSize, 0), size)
		case string(method) == "compact-cp":
			data, err = x.unshareStrings(body)
		default:
			err = formatErrorf("unknown image compression %q", method)
		}
		if err != nil {
			return nil, err
		}
	}
	return data, nil
}

// Constant tags (JVMS §4.4), and the two that string sharing adds.
const (
	tagUTF8             = 1
	tagLong             = 5
	tagDouble           = 6
	tagSharedString     = 23
	tagSharedDescriptor = 25
)

// constantSizes gives the length of each fixed-size constant, by tag.
const constantSizes = "\x00\x00\x00\x04\x04\x08\x08\x02\x02\x04\x04\x04\x04\x00\x00\x03\x02\x04\x04\x02\x02"

// unshareStrings restores a class whose constant pool refers to the image's
// strings (jlink --compress=1).
func (x *imageIndex) unshareStrings(data []byte) ([]byte, error) {
	in := sharedReader{data: data}
	out := append(make([]byte, 0, 2*len(data)), in.take(8)...)
	count := in.u16()
	out = binary.BigEndian.AppendUint16(out, uint16(count))
	for i := 1; i < count && !in.failed; i++ {
		var text []byte
		switch tag := in.take(1)[0]; {
		case tag == tagUTF8:
			text = in.take(in.u16())
		case tag == tagSharedString:
			text = x.text(in.number())
		case tag == tagSharedDescriptor:
			text = x.unshareDescriptor(&in)
		case int(tag) < len(constantSizes) && constantSizes[tag] != 0:
			out = append(append(out, tag), in.take(int(constantSizes[tag]))...)
			if tag == tagLong || tag == tagDouble {
				i++
			}
			continue
		default:
			in.failed = true
		}
		in.failed = in.failed || len(text) > math.MaxUint16 || len(out) > MaxEntrySize
		out = append(binary.BigEndian.AppendUint16(append(out, tagUTF8), uint16(len(text))), text...)
	}
	if in.failed {
		return nil, formatErrorf("corrupt JDK image: a class has malformed shared strings")
	}
	return append(out, in.data...), nil
}

// unshareDescriptor puts a package and a class name back after each L.
func (x *imageIndex) unshareDescriptor(in *sharedReader) []byte {
	skeleton := x.text(in.number())
	names := sharedReader{data: in.take(int(in.number()))}
	if len(names.data) == 0 {
		return skeleton
	}
	var text []byte
	for _, c := range skeleton {
		if text = append(text, c); c == 'L' && len(text) <= math.MaxUint16 {
			if pkg := x.text(names.number()); len(pkg) > 0 {
				text = append(append(text, pkg...), '/')
			}
			text = append(text, x.text(names.number())...)
		}
	}
	in.failed = in.failed || names.failed
	return text
}

// A sharedReader returns zeros once it has failed, so callers check at the end.
type sharedReader struct {
	data   []byte
	failed bool
}

func (r *sharedReader) take(n int) (part []byte) {
	if n > len(r.data) {
		r.failed = true
		return make([]byte, min(n, 8))
	}
	part, r.data = r.data[:n], r.data[n:]
	return part
}

func (r *sharedReader) u16() int { return int(binary.BigEndian.Uint16(r.take(2))) }

// number reads four big-endian bytes or, if the top bit is set, as many as the
// next two bits say.
func (r *sharedReader) number() uint64 {
	n, length := uint64(r.take(1)[0]), 4
	if n&0x80 != 0 {
		n, length = n&0x1F, int(n>>5&3)
	}
	for _, b := range r.take(max(0, length-1)) {
		n = n<<8 | uint64(b)
	}
	return n
}
