package zlib

import (
	"encoding/binary"
	"math"
	"math/bits"
)

const (
	minMatch, maxMatch = 3, 258
	maxDistance        = windowSize - 262 // zlib's, though the format allows the whole window
	hashBits           = 15
	maxPiece           = 2 * windowSize // the most that a history takes at once
)

// A history holds recent input, and an index of its positions by the hash of the three bytes at each.
// The index counts from the first byte that the history ever held, so it
// stays as it is when old text is dropped, and when a stream ends.
type history struct {
	text       []byte
	at         int // the next byte to compress
	blockStart int // negative once it has been dropped
	indexed    int // the positions before this one are in the index, or are to stay out

	dropped uint32                // how many bytes came before text
	latest  [1 << hashBits]uint32 // by hash
	gaps    [windowSize]uint16    // by position: how far back the one before it with that hash is
}

func (h *history) restart() {
	// Before the count can wrap, and make old positions seem new, it begins again.
	if h.dropped += uint32(len(h.text)); h.dropped > math.MaxInt32 {
		h.dropped = 0
		clear(h.latest[:])
	}
	h.text, h.at, h.blockStart, h.indexed = h.text[:0], 0, 0, 0
}

// add appends a piece of the input, and returns its size.
func (h *history) add(in []byte) int {
	if old := h.at - windowSize; old >= windowSize {
		h.text = h.text[:copy(h.text, h.text[old:])]
		h.at, h.blockStart, h.indexed, h.dropped = h.at-old, h.blockStart-old, max(h.indexed-old, 0), h.dropped+uint32(old)
	}
	in = in[:min(len(in), maxPiece)]
	h.text = append(h.text, in...)
	return len(in)
}

// index brings the index up to a position, and returns that one's gap.
func (h *history) index(last int) (gap int) {
	for at := h.indexed; at <= last; at++ {
		b, position := h.text[at:at+minMatch], h.dropped+uint32(at)
		latest := &h.latest[(uint(b[0])<<10^uint(b[1])<<5^uint(b[2]))%(1<<hashBits)]
		gap = int(min(position-*latest-1, windowSize)) + 1 // no gap is 0
		h.gaps[position%windowSize], *latest = uint16(gap), position
	}
	h.indexed = last + 1
	return gap
}

// A match repeats earlier text. The zero value is none.
type match struct{ length, distance int }

// find returns the longest match at a position that beats a given length, and of equal ones
// the nearest. It tries only so many candidates, and is content with one that is long enough.
// Each call must be for a later position than the last.
func (h *history) find(at, toBeat, tries, enough int) (best match) {
	ahead := h.text[at:min(at+maxMatch, len(h.text))]
	if len(ahead) <= toBeat {
		return match{}
	}
	// Like zlib, it never refers to a stream's first byte, and only the nearest candidate may be at maxDistance.
	distance, limit := h.index(at), maxDistance
	if distance == maxDistance {
		limit++
	}
	for limit = min(limit, at); distance < limit && tries > 0; tries-- {
		// A longer match must agree where the best one ends, which few do.
		from := h.text[at-distance:]
		if binary.LittleEndian.Uint16(from[toBeat-1:]) == binary.LittleEndian.Uint16(ahead[toBeat-1:]) {
			if length := commonLength(from, ahead); length > toBeat {
				if best, toBeat = (match{length, distance}), length; length >= min(enough, len(ahead)) {
					break
				}
			}
		}
		distance += int(h.gaps[(h.dropped+uint32(at-distance))%windowSize])
	}
	return best
}

// commonLength takes an a that is no shorter than b.
func commonLength(a, b []byte) (n int) {
	for ; n+8 <= len(b); n += 8 {
		if different := binary.LittleEndian.Uint64(a[n:]) ^ binary.LittleEndian.Uint64(b[n:]); different != 0 {
			return n + bits.TrailingZeros64(different)/8
		}
	}
	for n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}
