package classpath

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"

	"github.com/gojvm/gojvm/internal/zlib"
)

// maxDeflateRatio is the most that deflate can shrink anything.
const maxDeflateRatio = 1032

// An inflater is the state that reading one entry needs, about 100 KB.
type inflater struct {
	zlib.Inflater
	input [64 << 10]byte
}

// inflaters holds scratch memory only: nothing in it outlives a read.
var inflaters = sync.Pool{New: func() any { return new(inflater) }}

// inflate appends the size bytes that the deflated data at start expand to.
func inflate(buf []byte, r io.ReaderAt, start, compressed, size int64) ([]byte, error) {
	if size/maxDeflateRatio > compressed {
		return nil, formatErrorf("%d compressed bytes cannot hold the declared %d", compressed, size)
	}
	z := inflaters.Get().(*inflater)
	defer inflaters.Put(z)
	z.Reset(true)
	buf, room := extend(buf, size)
	for end := start + compressed; len(room) > 0; {
		if start == end || z.Finished() {
			return nil, formatErrorf("the data end before the declared %d bytes", size)
		}
		input := z.input[:min(end-start, int64(len(z.input)))]
		if err := readAt(r, input, start); err != nil {
			return nil, err
		}
		written, _, err := z.Inflate(room, input) // it stops only for want of input or room
		if room, start = room[written:], start+int64(len(input)); err != nil && len(room) > 0 {
			return nil, formatErrorf("the compressed data are corrupt")
		}
	}
	return buf, nil
}

// extend lengthens buf by size bytes, and returns those too.
func extend(buf []byte, size int64) (whole, room []byte) {
	whole = slices.Grow(buf, int(size))[:len(buf)+int(size)]
	return whole, whole[len(buf):]
}

// data returns where an entry's data start and how many bytes the file has for them.
func (z *zipStore) data(it item) (start, length int64, err error) {
	at := z.header(it.index).extent()
	var local [localSize]byte
	if err := readAt(z.r, local[:], z.base+at.offset); err != nil {
		return 0, 0, err
	}
	if string(local[:4]) != localSignature {
		return 0, 0, formatErrorf("corrupt zip entry: its local header has a bad signature")
	}
	le := binary.LittleEndian
	start = z.base + at.offset + localSize + int64(le.Uint16(local[26:])) + int64(le.Uint16(local[28:]))
	return start, max(0, min(at.compressed, z.size-start)), nil
}

func (z *zipStore) deflated(it item) bool { return z.header(it.index).method() == methodDeflated }

// appendTo reads the declared size and no more, as the JDK's class loaders do.
func (z *zipStore) appendTo(buf []byte, it item) ([]byte, error) {
	start, length, err := z.data(it)
	switch {
	case err != nil:
		return nil, err
	case z.deflated(it):
		return inflate(buf, z.r, start, length, it.size)
	case it.size > length:
		return nil, formatErrorf("the data end before the declared %d bytes", it.size)
	}
	buf, room := extend(buf, it.size)
	return buf, readAt(z.r, room, start)
}

func (z *zipStore) open(it item) (io.ReadCloser, error) {
	start, length, err := z.data(it)
	if err != nil {
		return nil, err
	}
	section := io.NewSectionReader(z.r, start, length)
	if z.deflated(it) {
		return flate.NewReader(section), nil
	}
	return io.NopCloser(section), nil
}

// openNested opens an entry as the archive at that place.
func (z *zipStore) openNested(it item, at place) (s *Source, err error) {
	defer func() {
		if err == nil {
			s.store.(*zipStore).padding = z.padding
		}
	}()
	if len(at.nesting) > MaxNesting {
		return nil, located(at.location, limitErrorf("archives nest deeper than the limit of %d", MaxNesting))
	}
	start, length, err := z.data(it)
	if err != nil {
		return nil, located(at.location, err)
	}
	if !z.deflated(it) {
		return newJar(io.NewSectionReader(z.r, start, length), length, at)
	}
	if err := z.admitInflated(it.size, length); err != nil {
		return nil, located(at.location, err)
	}
	data, err := inflate(nil, z.r, start, length, it.size)
	if err != nil {
		return nil, located(at.location, err)
	}
	return newJar(bytes.NewReader(data), it.size, at)
}

// admitInflated stops archives that are padded to exhaust memory. Real ones
// hardly shrink, so what exceeds a generous ratio comes out of one allowance.
func (z *zipStore) admitInflated(size, compressed int64) error {
	const maxRatio, allowance = 20, 64 << 20
	if err := checkSize("compressed inner archive", size, MaxInflatedArchiveSize); err != nil {
		return err
	}
	if excess := size - compressed*maxRatio; excess > 0 && (excess > allowance || z.padding.Add(excess) > allowance) {
		return limitErrorf("inner archives expand to over %d times their size; this one from %d bytes to %d", maxRatio, compressed, size)
	}
	return nil
}
