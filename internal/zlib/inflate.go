package zlib

import (
	"encoding/binary"
	"math/bits"
	"reflect"
)

// A DataError says, in zlib's words, why input is not a compressed stream.
type DataError string

func (e DataError) Error() string { return string(e) }

// A step is the part of the stream that an Inflater expects next.
type step byte

const (
	atHeader step = iota
	atDictionaryID
	awaitingDictionary
	atBlock
	atStoredLength
	inStored
	atTableSizes
	inCodeLengthCode
	inCodeLengths
	inSymbols
	atLiteral
	inMatch
	atChecksum
	finished
	failed
)

// An Inflater expands one stream at a time. Call Reset first.
type Inflater struct {
	progress
	window []byte // the end of what earlier calls wrote

	lengths             [maxLiterals + maxDistances]byte
	literals, distances huffman
	fixedTables         bool // they hold the codes of RFC 1951 §3.2.6

	// These are set during a call of Inflate.
	in, out               []byte
	read, written, summed int
}

// progress is what Reset clears.
type progress struct {
	step      step
	raw       bool
	lastBlock bool
	sum       uint32
	err       error

	bits  uint64 // input not yet used, from the lowest bit on
	count uint   // of those bits

	literalCount, distanceCount, codeLengthCount int
	lengthsRead                                  int

	literal             byte // for which there was no room
	remaining, distance int  // of the stored block or match in hand
}

// Size is about how much memory it holds.
func (z *Inflater) Size() int { return int(reflect.TypeFor[Inflater]().Size()) + cap(z.window) }

// Reset begins a stream. A raw one has no header and no checksum.
func (z *Inflater) Reset(raw bool) {
	z.progress, z.window = progress{step: atHeader, sum: 1}, z.window[:0]
	if raw {
		z.progress = progress{step: atBlock, raw: true}
	}
}

// Raw is the argument of the last Reset.
func (z *Inflater) Raw() bool { return z.raw }

// Finished reports whether the end of the stream has been read.
func (z *Inflater) Finished() bool { return z.step == finished }

// NeedsDictionary reports whether SetDictionary must be called to go on.
func (z *Inflater) NeedsDictionary() bool { return z.step == awaitingDictionary }

// Checksum is the Adler-32 of the output so far, or of the dictionary that is needed.
func (z *Inflater) Checksum() uint32 { return z.sum }

// SetDictionary reports whether the stream takes that dictionary now. A raw one always does.
func (z *Inflater) SetDictionary(dictionary []byte) bool {
	if !z.raw {
		if !z.NeedsDictionary() || Adler32(1, dictionary) != z.sum {
			return false
		}
		z.step, z.sum = atBlock, 1
	}
	z.remember(dictionary)
	return true
}

// Inflate works until it lacks input, room or a dictionary, or the stream ends.
// It consumes no byte that it did not need. The error is a DataError.
func (z *Inflater) Inflate(out, in []byte) (written, read int, err error) {
	z.in, z.out, z.read, z.written, z.summed = in, out, 0, 0, 0
	for z.advance() {
	}
	if !z.starved() {
		unread := min(int(z.count/8), z.read)
		z.read, z.count = z.read-unread, z.count-8*uint(unread)
	}
	z.bits &= 1<<z.count - 1
	z.updateSum()
	if z.step < atChecksum {
		z.remember(out[:z.written])
	}
	z.in, z.out = nil, nil
	return z.written, z.read, z.err
}

// starved reports whether work stopped in the middle of an item, so that all the bits in hand belong to it.
func (z *Inflater) starved() bool {
	switch z.step {
	case awaitingDictionary, inStored, atLiteral, inMatch, finished, failed:
		return false
	}
	return true
}

func (z *Inflater) remember(data []byte) {
	if len(z.window)+len(data) > 2*windowSize {
		data = data[max(len(data)-windowSize, 0):]
		z.window = append(z.window[:0], z.window[len(z.window)-min(windowSize-len(data), len(z.window)):]...)
	}
	z.window = append(z.window, data...)
}

func (z *Inflater) updateSum() {
	if !z.raw && z.summed < z.written {
		z.sum, z.summed = Adler32(z.sum, z.out[z.summed:z.written]), z.written
	}
}

// has takes in as much input as fits, and reports whether that makes n bits.
func (z *Inflater) has(n uint) bool {
	for ; z.count < 56 && z.read < len(z.in); z.read++ {
		z.bits |= uint64(z.in[z.read]) << z.count
		z.count += 8
	}
	return z.count >= n
}

func (z *Inflater) take(n uint) int {
	value := z.bits & (1<<n - 1)
	z.bits, z.count = z.bits>>n, z.count-n
	return int(value)
}

func (z *Inflater) takeBigEndian32() uint32 {
	low, high := z.take(16), z.take(16)
	return bits.ReverseBytes32(uint32(high)<<16 | uint32(low))
}

func (z *Inflater) fail(reason DataError) bool {
	z.step, z.err = failed, reason
	return false
}

func (z *Inflater) goTo(next step) bool {
	z.step = next
	return true
}

// advance does one step, and reports whether another can follow.
func (z *Inflater) advance() bool {
	switch z.step {
	case atHeader:
		return z.has(16) && z.readHeader()
	case atDictionaryID:
		if z.has(32) {
			z.step, z.sum = awaitingDictionary, z.takeBigEndian32()
		}
	case atBlock:
		return z.readBlockHeader()
	case atStoredLength:
		return z.has(32) && z.readStoredLength()
	case inStored:
		return z.copyStored()
	case atTableSizes:
		return z.has(14) && z.readTableSizes()
	case inCodeLengthCode:
		return z.readCodeLengthCode()
	case inCodeLengths:
		return z.readCodeLengths() && z.buildTables()
	case inSymbols:
		z.decodeMany()
		return z.decodeOne()
	case atLiteral:
		if z.written < len(z.out) {
			z.out[z.written] = z.literal
			z.written++
			return z.goTo(inSymbols)
		}
	case inMatch:
		return z.copyMatch()
	case atChecksum:
		return z.has(32) && z.readChecksum()
	}
	return false
}

func (z *Inflater) readHeader() bool {
	method, flags := z.take(8), z.take(8)
	switch {
	case (method<<8|flags)%31 != 0:
		return z.fail("incorrect header check")
	case method&0xf != headerMethod&0xf:
		return z.fail("unknown compression method")
	case method > headerMethod:
		return z.fail("invalid window size")
	case flags&headerHasDictionary != 0:
		return z.goTo(atDictionaryID)
	}
	return z.goTo(atBlock)
}

func (z *Inflater) readChecksum() bool {
	if z.updateSum(); z.takeBigEndian32() != z.sum {
		return z.fail("incorrect data check")
	}
	return z.goTo(finished)
}

func (z *Inflater) readBlockHeader() bool {
	if z.lastBlock {
		if z.take(z.count % 8); z.raw {
			return z.goTo(finished)
		}
		return z.goTo(atChecksum)
	}
	if !z.has(3) {
		return false
	}
	z.lastBlock = z.take(1) == 1
	switch z.take(2) {
	case 0:
		z.take(z.count % 8)
		return z.goTo(atStoredLength)
	case 1:
		z.useFixedTables()
		return z.goTo(inSymbols)
	case 2:
		return z.goTo(atTableSizes)
	}
	return z.fail("invalid block type")
}

func (z *Inflater) readStoredLength() bool {
	if z.remaining = z.take(16); z.remaining != z.take(16)^0xffff {
		return z.fail("invalid stored block lengths")
	}
	// The bytes in hand were read in this call, since the lengths were incomplete before it.
	z.read, z.bits, z.count = z.read-int(z.count/8), 0, 0
	return z.goTo(inStored)
}

func (z *Inflater) copyStored() bool {
	in := z.in[z.read:]
	n := copy(z.out[z.written:], in[:min(z.remaining, len(in))])
	z.read, z.written, z.remaining = z.read+n, z.written+n, z.remaining-n
	return z.remaining == 0 && z.goTo(atBlock)
}

// decodeMany is the hot loop. It stays away from the ends of both buffers, and
// leaves all but literals and matches within this call's output to decodeOne.
func (z *Inflater) decodeMany() {
	const word, overrun = 8, 16
	in, out, read, written, input, count := z.in, z.out, z.read, z.written, z.bits, z.count
	for read+word <= len(in) && written+overrun <= len(out) {
		input |= binary.LittleEndian.Uint64(in[read:]) << (count & 63)
		read, count = read+int(63-count)>>3, count|56

		s := z.literals.table[input&z.literals.mask%(1<<tableBits)]
		if s&kindLiteral != 0 {
			out[written] = byte(s.value())
			written, input, count = written+1, input>>s.size(), count-s.size()
			if s = z.literals.table[input&z.literals.mask%(1<<tableBits)]; s&kindLiteral != 0 {
				out[written] = byte(s.value())
				written, input, count = written+1, input>>s.size(), count-s.size()
				continue
			}
		}
		// A literal, a length and a distance from the tables take at most 11+16+24 of the 56 bits.
		rest := input >> s.size()
		d := z.distances.table[rest&z.distances.mask%(1<<tableBits)]
		from, end := written-d.withExtra(rest), written+s.withExtra(input)
		if s&d&kindMatch == 0 || from < 0 || end+overrun > len(out) {
			break
		}
		input, count = rest>>d.size(), count-s.size()-d.size()
		for written-from < overrun && written < end { // the match repeats itself
			out[written] = out[from]
			written, from = written+1, from+1
		}
		beyond := [overrun]byte(out[end:]) // whole chunks are faster, but zlib leaves this alone
		for ; written < end; written, from = written+overrun, from+overrun {
			chunk := [overrun]byte(out[from:])
			*(*[overrun]byte)(out[written:]) = chunk
		}
		*(*[overrun]byte)(out[end:]) = beyond
		written = end
	}
	z.read, z.written, z.bits, z.count = read, written, input&(1<<count-1), count
}

// decodeOne takes a whole literal, match or end of block, or nothing.
func (z *Inflater) decodeOne() bool {
	z.has(0)
	s := z.literals.decode(z.bits)
	used := s.size()
	if used > z.count {
		return false
	}
	if s&kindMatch == 0 {
		z.take(used)
		switch {
		case s&kindLiteral != 0:
			z.literal = byte(s.value())
			return z.goTo(atLiteral)
		case s&kindEnd != 0:
			return z.goTo(atBlock)
		}
		return z.fail("invalid literal/length code")
	}
	d := z.distances.decode(z.bits >> used)
	if used+d.size() > z.count {
		return false
	}
	z.remaining, z.distance = s.withExtra(z.bits), d.withExtra(z.bits>>used)
	if z.take(used + d.size()); d&kindMatch == 0 {
		return z.fail("invalid distance code")
	}
	return z.goTo(inMatch)
}

func (z *Inflater) copyMatch() bool {
	start, end := z.written, min(z.written+z.remaining, len(z.out))
	if start == end {
		return false
	}
	if before := z.distance - start; before > len(z.window) {
		return z.fail("invalid distance too far back")
	} else if before > 0 {
		z.written += copy(z.out[start:end], z.window[len(z.window)-before:])
	}
	for from := z.written - z.distance; z.written < end; {
		z.written += copy(z.out[z.written:end], z.out[from:z.written])
	}
	z.remaining -= end - start
	return z.remaining == 0 && z.goTo(inSymbols)
}
