package zlib

// useFixedTables loads the codes of RFC 1951 §3.2.6.
func (z *Inflater) useFixedTables() {
	if z.fixedTables {
		return
	}
	n := 0
	for _, run := range [...]struct {
		end    int
		length byte
	}{{144, 8}, {256, 9}, {280, 7}, {maxLiterals, 8}, {len(z.lengths), 5}} {
		for ; n < run.end; n++ {
			z.lengths[n] = run.length
		}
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
	order := [...]byte{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}
	for ; z.lengthsRead < z.codeLengthCount; z.lengthsRead++ {
		if !z.has(3) {
			return false
		}
		z.lengths[order[z.lengthsRead]] = byte(z.take(3))
	}
	if !z.distances.build(z.lengths[:len(order)], codeLengthAlphabet, false) {
		return z.fail("invalid code lengths set")
	}
	z.lengthsRead = 0
	return z.goTo(inCodeLengths)
}

func (z *Inflater) readCodeLengths() bool {
	const repeatLast, manyZeros = 16, 18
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
