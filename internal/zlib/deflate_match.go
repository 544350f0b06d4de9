package zlib

// A method is a way of turning input into literals and matches.
type method byte

const (
	storing method = iota
	greedy         // takes each match that it finds
	lazy           // first sees whether a longer one starts at the next byte
)

func (l Level) method() method {
	switch {
	case l == 0:
		return storing
	case l <= 3:
		return greedy
	}
	return lazy
}

// An effort bounds the search at one level.
type effort struct {
	good   int // to beat a match this long, try a quarter as many candidates
	long   int // do not try to beat one this long; at the greedy levels, leave the inside of a longer one out of the index
	enough int // try no more candidates after one this long
	tries  int
}

// efforts has zlib's figures, by level.
var efforts = [BestLevel + 1]effort{
	{}, {4, 4, 8, 4}, {4, 5, 16, 8}, {4, 6, 32, 32}, {4, 4, 16, 16},
	{8, 16, 32, 32}, {8, 16, 128, 128}, {8, 32, 128, 256}, {32, 128, 258, 1024}, {32, 258, 258, 4096},
}

// compress takes a piece of the input, and reports whether that has brought a flush up to its last block.
func (z *Deflater) compress(in []byte, flush Flush) (read int, complete bool) {
	read = z.add(in)
	complete = read == len(in) && flush != NoFlush
	end := len(z.text)
	if !complete {
		end -= 2 * maxMatch // more input could change the choices here
	}
	switch e := &efforts[z.level]; {
	case z.strategy == HuffmanOnly:
		for z.at < end {
			z.emit(match{})
		}
		z.indexed = z.at
	case z.level.method() == greedy:
		z.matchGreedily(end, e)
	default:
		z.matchLazily(end, e, z.strategy == Filtered)
	}
	if complete && (z.count > 0 || flush == Finish) {
		z.endBlock(flush == Finish)
	}
	return read, complete
}

func (c *compressor) matchGreedily(end int, e *effort) {
	for c.at < end {
		m := c.find(c.at, minMatch-1, e.tries, e.enough)
		if c.emit(m); m.length > e.long || m.length > 0 && c.at+minMatch > len(c.text) {
			c.indexed = min(c.at, len(c.text)-minMatch+1)
		}
	}
}

func (c *compressor) matchLazily(end int, e *effort, filtered bool) {
	const longestFiltered, tooFar = 5, 4096 // the second, for the shortest match to pay
	for c.at < end {
		m := c.find(c.at, minMatch-1, e.tries, e.enough)
		if filtered && m.length <= longestFiltered || m.length == minMatch && m.distance > tooFar {
			m = match{}
		}
		for m.length > 0 && m.length < e.long {
			tries := e.tries
			if m.length >= e.good {
				tries /= 4
			}
			next := c.find(c.at+1, m.length, tries, e.enough)
			if next.length == 0 {
				break
			}
			c.emit(match{})
			m = next
		}
		if m.length == 0 && c.at+1 == len(c.text) {
			// Even if this fills the block, zlib begins no other before the flush.
			c.addLiteral(c.text[c.at])
			c.at++
			return
		}
		c.emit(m)
	}
}

// emit adds a match to the block or, for none, the next byte.
func (c *compressor) emit(m match) {
	if m.length == 0 {
		c.addLiteral(c.text[c.at])
	} else {
		c.addMatch(m.distance, m.length)
	}
	if c.at += max(m.length, 1); c.count == blockSymbols {
		c.endBlock(false)
	}
}

func (c *compressor) endBlock(last bool) {
	var text []byte // a block that began before the window has too many matches to gain by being stored
	if c.blockStart >= 0 {
		text = c.text[c.blockStart:c.at]
	}
	c.writeBlock(text, last)
	c.blockStart = c.at
}
