package classpath

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
)

// Signatures and fixed sizes of the zip records (APPNOTE 4.3).
const (
	localSignature     = "PK\x03\x04"
	centralSignature   = "PK\x01\x02"
	endSignature       = "PK\x05\x06"
	end64Signature     = "PK\x06\x06"
	locator64Signature = "PK\x06\x07"

	localSize     = 30
	centralSize   = 46
	endSize       = 22
	end64Size     = 56
	locator64Size = 20
)

// A zipEnd is the end record, which locates the central directory.
type zipEnd struct {
	position int64 // of the record, and so of the directory's end
	size     int64 // of the directory
	offset   int64 // of the directory, from the start of the zip proper
	entries  int64 // a hint only: some writers let it wrap, and JDK 17.0.15 reads a jar that overstates it
}

func (e zipEnd) directory() int64 { return e.position - e.size }

// base is the length of a prefix that the archive's offsets do not count.
func (e zipEnd) base() int64 { return e.directory() - e.offset }

// findEnd searches backwards for the end record. Nearly every jar has it at
// the very end, so a short read comes first.
func findEnd(r io.ReaderAt, size int64) (zipEnd, error) {
	if size <= 0 {
		return zipEnd{}, formatErrorf("not a jar or zip file: it is empty")
	}
	for _, window := range [...]int64{128, math.MaxUint16 + endSize} {
		tail := make([]byte, min(window, size))
		start := size - int64(len(tail))
		if err := readAt(r, tail, start); err != nil {
			return zipEnd{}, err
		}
		for limit := len(tail) - endSize + len(endSignature); limit > 0; {
			limit = bytes.LastIndex(tail[:limit], []byte(endSignature))
			if limit < 0 {
				break
			}
			if end, ok := parseEnd(r, tail[limit:], start+int64(limit)); ok {
				if end = end.widen(r); end.isDisplacedZip64(r) {
					return zipEnd{}, formatErrorf("a zip64 jar with bytes in front, such as a launch script, that its offsets do not count; java cannot read it either")
				}
				return end, nil
			}
		}
	}
	if hasSignature(r, 0, localSignature) {
		return zipEnd{}, formatErrorf("truncated jar: it has no zip end record")
	}
	return zipEnd{}, formatErrorf("not a jar or zip file: it has no zip end record")
}

// parseEnd reads a candidate record, which runs to the end of the file. If
// bytes trail its comment, it counts only if it points at real records.
func parseEnd(r io.ReaderAt, record []byte, position int64) (zipEnd, bool) {
	le := binary.LittleEndian
	end := zipEnd{
		position: position,
		entries:  int64(le.Uint16(record[10:])),
		size:     int64(le.Uint32(record[12:])),
		offset:   int64(le.Uint32(record[16:])),
	}
	exact := endSize+int(le.Uint16(record[20:])) == len(record)
	return end, exact || hasSignature(r, end.directory(), centralSignature) && hasSignature(r, end.base(), localSignature)
}

// widen returns the zip64 end record if there is one that agrees with e.
func (e zipEnd) widen(r io.ReaderAt) zipEnd {
	le := binary.LittleEndian
	var record [end64Size]byte
	if readAt(r, record[:locator64Size], e.position-locator64Size) != nil || string(record[:4]) != locator64Signature {
		return e
	}
	wide := zipEnd{position: int64(le.Uint64(record[8:]))}
	if readAt(r, record[:], wide.position) != nil || string(record[:4]) != end64Signature {
		return e
	}
	wide.entries = int64(le.Uint64(record[32:]))
	wide.size = int64(le.Uint64(record[40:]))
	wide.offset = int64(le.Uint64(record[48:]))
	if e.entries != wide.entries && e.entries != math.MaxUint16 ||
		e.size != wide.size && e.size != math.MaxUint32 ||
		e.offset != wide.offset && e.offset != math.MaxUint32 {
		return e
	}
	return wide
}

// isDisplacedZip64 reports whether a zip64 end record lies before e, though not where its locator says.
func (e zipEnd) isDisplacedZip64(r io.ReaderAt) bool {
	locator := e.position - locator64Size
	var offset [8]byte
	return hasSignature(r, locator, locator64Signature) && hasSignature(r, locator-end64Size, end64Signature) &&
		readAt(r, offset[:], locator+8) == nil && int64(binary.LittleEndian.Uint64(offset[:])) < locator-end64Size
}

func hasSignature(r io.ReaderAt, position int64, signature string) bool {
	var b [4]byte
	return readAt(r, b[:], position) == nil && string(b[:]) == signature
}

// readAt fills p, or fails.
func readAt(r io.ReaderAt, p []byte, position int64) error {
	if position < 0 {
		return formatErrorf("an offset lies outside the file")
	}
	n, err := r.ReadAt(p, position)
	switch {
	case n == len(p):
		return nil
	case errors.Is(err, io.EOF):
		return formatErrorf("the file ends too soon")
	}
	return err
}
