package zlib

import "math"

// store is compress for level 0, and writes at most one block. As in zlib, that ends where the caller's
// room does, if it is then a window long or ends a flush. If not, input waits until there is a window of it.
func (c *compressor) store(in []byte, room int, flush Flush) (read int, complete bool) {
	waiting := len(c.text) - c.at
	length := min(waiting+len(in), room-c.storedHeaderSize(), math.MaxUint16)
	if length >= windowSize || flush != NoFlush && length == waiting+len(in) {
		if read = c.add(in[:max(length-waiting, 0)]); read >= windowSize {
			c.storedBehind = windowSize - length
		}
	} else {
		read = c.add(in[:min(len(in), c.storedCapacity(waiting+len(in))-waiting)])
		length = min(waiting+read, maxPiece-c.storedHeaderSize())
		if length < windowSize && (flush == NoFlush || read < len(in)) {
			return read, false
		}
	}
	complete = flush != NoFlush && read == len(in) && c.at+length == len(c.text)
	if last := complete && flush == Finish; length > 0 || last {
		c.writeStored(c.text[c.at:][:length], last)
	}
	c.at, c.blockStart = c.at+length, c.at+length
	if c.storedBehind += length; c.storedBehind > maxPiece {
		c.storedBehind = windowSize + c.storedBehind%windowSize
	}
	return read, complete
}

// storedCapacity is how much input may wait. zlib keeps it in two windows,
// behind what it has written, and drops one window of that when it must.
func (c *compressor) storedCapacity(wanted int) int {
	if c.storedBehind+wanted > maxPiece && c.storedBehind >= windowSize {
		c.storedBehind -= windowSize
	}
	return max(maxPiece-c.storedBehind, len(c.text)-c.at)
}
