package code

import (
	"encoding/binary"
	"math"
)

// A Storage is a sort of place in which a compiled frame keeps a value.
type Storage uint8

// The sorts.
const (
	InRegister Storage = iota
	InFloatRegister
	InSlot
	InConstants // Version.Constants
	InObjects   // one of the state's objects, which compiled code has not allocated
)

// A Width is how much of a place holds the value.
type Width uint8

// The widths.
const (
	Bits32 Width = iota
	Bits64
	Reference
)

// A Location is where a value is.
type Location struct {
	Storage Storage
	Width   Width
	Index   int
}

// A StateWriter encodes what rebuilds the interpreter's frames at a site, as a list of numbers:
//
//	state  = count, object..., frame...     one frame for each of Version.Places
//	object = class, length, location of the number of locks, count, (offset, kind, location)...
//	frame  = count, (register, location)...
//
// The class indexes Version.Classes.
type StateWriter []byte

// Number appends a number, which is not negative.
func (w *StateWriter) Number(n int) { *w = binary.AppendUvarint(*w, uint64(n)) }

// Location appends a location.
func (w *StateWriter) Location(l Location) { w.Number((l.Index*5+int(l.Storage))*3 + int(l.Width)) }

// BoxLength is the length of an object that valueOf makes, and may take from a cache. Its second field is the cache.
const BoxLength = math.MaxInt32

// A StateReader decodes what a StateWriter has encoded.
type StateReader []byte

// Number reads a number.
func (r *StateReader) Number() int {
	n, size := binary.Uvarint(*r)
	*r = (*r)[size:]
	return int(n)
}

// Location reads a location.
func (r *StateReader) Location() Location {
	n := r.Number()
	return Location{Storage(n / 3 % 5), Width(n % 3), n / 15}
}
