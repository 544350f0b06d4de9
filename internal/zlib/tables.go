package zlib

// The symbols that repeat a code length, and the order in which their own lengths come (RFC 1951 §3.2.7).
const repeatLast, fewZeros, manyZeros = 16, 17, 18

var codeLengthOrder = [...]byte{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}

// fixedLength returns a length of the fixed codes, where the distances follow the literals (RFC 1951 §3.2.6).
func fixedLength(n int) byte {
	switch {
	case n >= maxLiterals:
		return 5
	case n < 144 || n >= 280:
		return 8
	case n < endOfBlock:
		return 9
	}
	return 7
}

func (z *Inflater) useFixedTables() {
	if z.fixedTables {
		return
	}
	for n := range z.lengths {
		z.lengths[n] = fixedLength(n)
	}
	z.literals.build(z.lengths[:maxLiterals], literalAlphabet, false)
	z.distances.build(z.lengths[maxLiterals:], distanceAlphabet, false)
	z.fixedTables = true
}

// readTableSizes begins a block that brings its own codes (RFC 1951 §3.2.7).
func (z *Inflater) readTableSizes() bool {
	z.literalCount, z.distanceCount, z.codeLengthCount = 257+z.take(5), 1+z.take(5), 4+z.take(4)
	if z.literalCount > maxLiterals-2 || z.distanceCount > maxDistances-2 {
		return z.fail("too many length or distance symbols")
	}
	clear(z.lengths[:])
	z.lengthsRead, z.fixedTables = 0, false
	return z.goTo(inCodeLengthCode)
}

// readCodeLengthCode keeps that code in z.distances, which is free until buildTables.
func (z *Inflater) readCodeLengthCode() bool {
	for ; z.lengthsRead < z.codeLengthCount; z.lengthsRead++ {
		if !z.has(3) {
			return false
		}
		z.lengths[codeLengthOrder[z.lengthsRead]] = byte(z.take(3))
	}
	if !z.distances.build(z.lengths[:len(codeLengthOrder)], codeLengthAlphabet, false) {
		return z.fail("invalid code lengths set")
	}
	z.lengthsRead = 0
	return z.goTo(inCodeLengths)
}

func (z *Inflater) readCodeLengths() bool {
	for total := z.literalCount + z.distanceCount; z.lengthsRead < total; {
		if z.count < maxCodeLength {
			z.has(0)
		}
		s := z.distances.decode(z.bits)
		if s.size() > z.count {
			return false
		}
		z.take(s.length())
		if s.value() < repeatLast {
			z.lengths[z.lengthsRead] = byte(s.value())
			z.lengthsRead++
			continue
		}
		length, times := byte(0), 3+z.take(s.size()-s.length())
		switch code := s.value(); {
		case code == manyZeros:
			times += 8
		case code == repeatLast && z.lengthsRead > 0:
			length = z.lengths[z.lengthsRead-1]
		case code == repeatLast:
			return z.fail("invalid bit length repeat")
		}
		if z.lengthsRead+times > total {
			return z.fail("invalid bit length repeat")
		}
		for range times {
			z.lengths[z.lengthsRead] = length
			z.lengthsRead++
		}
	}
	return true
}

func (z *Inflater) buildTables() bool {
	switch {
	case z.lengths[endOfBlock] == 0:
		return z.fail("invalid code -- missing end-of-block")
	case !z.literals.build(z.lengths[:z.literalCount], literalAlphabet, true):
		return z.fail("invalid literal/lengths set")
	case !z.distances.build(z.lengths[z.literalCount:z.lengthsRead], distanceAlphabet, true):
		return z.fail("invalid distances set")
	}
	return z.goTo(inSymbols)
}
