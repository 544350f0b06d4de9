package zlib

import (
	"bytes"
	"encoding/binary"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"
)

// The bytes of a stream's header (RFC 1950 §2.2).
const (
	headerMethod        = 0x78 // deflate, with the largest window
	headerHasDictionary = 0x20
)

// A Flush says how much of its input a Deflater must write out. The numbers are zlib's.
type Flush int

// The flush modes, each of which includes those before it.
const (
	NoFlush   Flush = 0
	SyncFlush Flush = 2 // all, to a byte boundary
	FullFlush Flush = 3 // and later output does not refer to it
	Finish    Flush = 4 // and the stream ends
)

// A Level is 0 for no compression to 9 for the best, or HuffmanOnly.
type Level int

// The levels that have names.
const (
	HuffmanOnly  Level = flate.HuffmanOnly
	DefaultLevel Level = 6
	BestLevel    Level = flate.BestCompression
)

// Compressors keeps idle compressors for Deflaters to share, as each takes about a megabyte.
type Compressors struct {
	idle [BestLevel - HuffmanOnly + 1]sync.Pool
}

// A Deflater compresses one stream at a time.
type Deflater struct {
	compressors *Compressors
	level       Level
	raw         bool

	compressor *flate.Writer // nil while there is no history to keep
	dictionary []byte
	pending    bytes.Buffer // output for which there was no room yet
	started    bool
	flushed    Flush // the strongest since the last input
	sum        uint32
}

// NewDeflater begins a stream. A raw one has no header and no checksum.
func (c *Compressors) NewDeflater(level Level, raw bool) *Deflater {
	return &Deflater{compressors: c, level: level, raw: raw, sum: 1}
}

// Reset begins another stream with the same settings.
func (z *Deflater) Reset() {
	z.dropCompressor()
	z.pending.Reset()
	z.dictionary, z.started, z.flushed, z.sum = nil, false, NoFlush, 1
}

// Checksum is the Adler-32 of the input so far or, before there is any, of the dictionary.
func (z *Deflater) Checksum() uint32 { return z.sum }

// Finished reports whether the whole stream has been handed out.
func (z *Deflater) Finished() bool { return z.flushed == Finish && z.pending.Len() == 0 }

// SetDictionary reports whether the stream can take a dictionary now.
func (z *Deflater) SetDictionary(dictionary []byte) bool {
	if z.started && !z.raw {
		return false
	}
	if !z.raw {
		z.sum = Adler32(z.sum, dictionary)
	}
	z.endHistory()
	z.dictionary = slices.Concat(z.dictionary, dictionary[max(len(dictionary)-windowSize, 0):])
	return true
}

// SetLevel changes the level for later input. In a stream that has begun, it first
// compresses in at the old level, and is not done until all of that is read.
func (z *Deflater) SetLevel(level Level, out, in []byte) (written, read int, done bool) {
	if z.started && level != z.level && z.flushed != Finish {
		if written, read = z.Deflate(out, in, NoFlush); read < len(in) {
			return written, read, false
		}
		z.endHistory()
		written += z.drain(out[written:])
	}
	z.level = level
	return written, read, true
}

// Deflate works until it lacks input or room. The flush happens once all input is read.
func (z *Deflater) Deflate(out, in []byte, flush Flush) (written, read int) {
	if len(out) == 0 {
		return 0, 0
	}
	if !z.started {
		z.start()
	}
	// Reading by pieces bounds what is pending.
	const piece = 64 << 10
	for written = z.drain(out); z.pending.Len() == 0 && read < len(in) && z.flushed != Finish; written += z.drain(out[written:]) {
		data := in[read:min(read+piece, len(in))]
		_, _ = z.activeCompressor().Write(data) // a bytes.Buffer does not fail
		if !z.raw {
			z.sum = Adler32(z.sum, data)
		}
		read, z.flushed = read+len(data), NoFlush
	}
	if read == len(in) && flush > z.flushed {
		z.flush(flush)
	}
	return written + z.drain(out[written:]), read
}

func (z *Deflater) drain(out []byte) int { return copy(out, z.pending.Next(len(out))) }

func (z *Deflater) start() {
	if z.started = true; z.raw {
		return
	}
	effort := [BestLevel + 1]uint16{0, 0, 1, 1, 1, 1, 2, 3, 3, 3}[max(z.level, 0)]
	header := headerMethod<<8 | effort<<6
	if len(z.dictionary) > 0 {
		header |= headerHasDictionary
	}
	z.pending.Write(binary.BigEndian.AppendUint16(nil, header+31-header%31))
	if len(z.dictionary) > 0 {
		z.writeSum()
	}
	z.sum = 1
}

func (z *Deflater) writeSum() { z.pending.Write(binary.BigEndian.AppendUint32(nil, z.sum)) }

func (z *Deflater) flush(flush Flush) {
	if flush == Finish {
		if _ = z.activeCompressor().Close(); !z.raw {
			z.writeSum()
		}
	} else {
		_ = z.activeCompressor().Flush()
	}
	if z.flushed = flush; flush >= FullFlush {
		z.dropCompressor()
	}
}

// endHistory writes out what the compressor holds back, so that another can take over.
func (z *Deflater) endHistory() {
	if z.compressor != nil && z.flushed == NoFlush {
		_ = z.compressor.Flush()
	}
	z.dropCompressor()
}

func (z *Deflater) idle() *sync.Pool { return &z.compressors.idle[z.level-HuffmanOnly] }

func (z *Deflater) activeCompressor() *flate.Writer {
	if z.compressor == nil {
		if z.compressor, _ = z.idle().Get().(*flate.Writer); z.compressor == nil {
			z.compressor, _ = flate.NewWriter(nil, int(z.level)) // it fails only for a level that is none
		}
		z.compressor.ResetDict(&z.pending, z.dictionary)
		z.dictionary = nil
	}
	return z.compressor
}

func (z *Deflater) dropCompressor() {
	if z.compressor != nil {
		z.idle().Put(z.compressor)
		z.compressor = nil
	}
}
