package zlib

import (
	"encoding/binary"
	"reflect"
	"sync"
)

// Programs copy a zip entry along with its compressed size, and compare archives by checksum. So
// where RFC 1951 leaves a choice, a Deflater chooses as zlib does, and the bytes come out the same.
//
// Input passes three stages. A history holds it and finds matches, blocks gathers and encodes
// them, and a queue holds the result until the caller has room. Only the queue ever waits.

// The bytes of a stream's header (RFC 1950 §2.2).
const (
	headerMethod        = 0x78 // deflate, with the largest window
	headerHasDictionary = 0x20
)

// A Flush says how much of its input a Deflater must write out. The numbers are zlib's.
type Flush int

// The flush modes, each of which includes those before it.
const (
	NoFlush    Flush = 0
	blockFlush Flush = 1 // all, in whole blocks
	SyncFlush  Flush = 2 // to a byte boundary
	FullFlush  Flush = 3 // and later output does not refer to it
	Finish     Flush = 4 // and the stream ends
)

// A Level is 0 for no compression to 9 for the best.
type Level int

// The levels that have names.
const (
	DefaultLevel Level = 6
	BestLevel    Level = 9
)

// A Strategy says which matches are worth having. The numbers are zlib's.
type Strategy int

// The strategies of java.util.zip.
const (
	DefaultStrategy Strategy = iota
	Filtered                 // none of five bytes or fewer
	HuffmanOnly              // none
)

// Compressors keeps idle working memory for Deflaters to share, as each needs up to half a megabyte.
type Compressors struct{ idle sync.Pool }

// A Deflater compresses one stream at a time.
type Deflater struct {
	compressors *Compressors
	level       Level
	strategy    Strategy
	raw         bool

	*compressor       // nil until it is needed
	started     bool  // the header is queued
	flushed     Flush // the strongest flush since the last input
	sum         uint32
}

// A compressor is the working memory of a stream that has begun.
type compressor struct {
	history
	blocks
	storedBehind int // see storedCapacity
}

// NewDeflater begins a stream. A raw one has no header and no checksum.
func (c *Compressors) NewDeflater(level Level, strategy Strategy, raw bool) *Deflater {
	return &Deflater{compressors: c, level: level, strategy: strategy, raw: raw, sum: 1}
}

// Reset begins another stream with the same settings.
func (z *Deflater) Reset() {
	if z.compressor != nil {
		z.compressors.idle.Put(z.compressor)
	}
	*z = *z.compressors.NewDeflater(z.level, z.strategy, z.raw)
}

func (z *Deflater) prepare() {
	if z.compressor != nil {
		return
	}
	if z.compressor, _ = z.compressors.idle.Get().(*compressor); z.compressor == nil {
		z.compressor = new(compressor)
	}
	z.forget()
	z.resetBlocks()
}

// forget keeps later matches from referring to what came before.
func (c *compressor) forget() {
	c.restart()
	c.storedBehind = 0
}

// Size is about how much memory it holds.
func (z *Deflater) Size() int {
	if z.compressor == nil {
		return 0
	}
	return int(reflect.TypeFor[compressor]().Size()) + cap(z.text) + z.queue.Cap()
}

// Checksum is the Adler-32 of the input so far or, before there is any, of the dictionary.
func (z *Deflater) Checksum() uint32 { return z.sum }

// Finished reports whether the whole stream has been handed out.
func (z *Deflater) Finished() bool { return z.flushed == Finish && z.queue.Len() == 0 }

// SetDictionary reports whether the stream can take a dictionary now.
func (z *Deflater) SetDictionary(dictionary []byte) bool {
	if z.prepare(); z.started && !z.raw || z.blockStart < len(z.text) {
		return false
	}
	if !z.raw {
		z.sum = Adler32(z.sum, dictionary)
	}
	if len(dictionary) >= windowSize {
		z.forget()
	}
	z.storedBehind += z.add(dictionary[max(len(dictionary)-windowSize, 0):])
	z.at, z.blockStart = len(z.text), len(z.text)
	return true
}

// SetLevel changes the level and strategy for later input. If that changes the way of compressing in a
// stream that has begun, it first compresses in the old way, and is not done until all of that is read.
func (z *Deflater) SetLevel(level Level, strategy Strategy, out, in []byte) (written, read int, done bool) {
	if z.started && z.flushed != Finish && (strategy != z.strategy || level.method() != z.level.method()) {
		if written, read = z.Deflate(out, in, blockFlush); read < len(in) || z.flushed < blockFlush {
			return written, read, false
		}
	}
	z.level, z.strategy = level, strategy
	return written, read, true
}

// Deflate works until it lacks input or room. The flush happens once all input is read.
func (z *Deflater) Deflate(out, in []byte, flush Flush) (written, read int) {
	if len(out) == 0 {
		return 0, 0
	}
	if z.prepare(); !z.started {
		z.start()
	}
	for {
		z.flushBytes()
		written += copy(out[written:], z.queue.Next(len(out)-written))
		if written == len(out) || z.flushed == Finish || read == len(in) && z.flushed >= flush {
			return written, read
		}
		var n int
		var complete bool
		if z.level == 0 {
			n, complete = z.store(in[read:], len(out)-written, flush)
		} else {
			n, complete = z.compress(in[read:], flush)
		}
		if n > 0 {
			z.flushed = NoFlush
		}
		if !z.raw {
			z.sum = Adler32(z.sum, in[read:read+n])
		}
		if read += n; complete {
			z.endFlush(flush)
		}
	}
}

func (z *Deflater) start() {
	if z.started = true; z.raw {
		return
	}
	effort := [BestLevel + 1]uint16{0, 0, 1, 1, 1, 1, 2, 3, 3, 3}[z.level]
	if z.strategy == HuffmanOnly {
		effort = 0
	}
	header, hasDictionary := headerMethod<<8|effort<<6, len(z.text) > 0
	if hasDictionary {
		header |= headerHasDictionary
	}
	z.queue.Write(binary.BigEndian.AppendUint16(nil, header+31-header%31))
	if hasDictionary {
		z.writeSum()
	}
	z.sum = 1
}

func (z *Deflater) writeSum() { z.queue.Write(binary.BigEndian.AppendUint32(nil, z.sum)) }

// endFlush follows the last block of a flush.
func (z *Deflater) endFlush(flush Flush) {
	switch z.flushed = flush; {
	case flush == SyncFlush:
		z.writeStored(nil, false)
	case flush == FullFlush:
		z.writeStored(nil, false)
		z.forget()
	case flush == Finish && !z.raw:
		z.writeSum()
	}
}
