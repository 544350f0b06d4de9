package zlib

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// blockSymbols is how many literals and matches make a block.
const blockSymbols = 1<<14 - 1

// The types of block (RFC 1951 §3.2.3).
const (
	storedBlock = iota
	fixedBlock
	dynamicBlock
)

// A token is a literal, or a match if its distance is not 0.
type token struct{ value, distance uint16 }

// blocks gathers the symbols of a block, and writes it in the shortest of the three forms.
type blocks struct {
	tokens [blockSymbols]token
	count  int

	literals, distances, codeLengths code
	runs                             []lengthRun
	tree                             treeBuilder

	queue    bytes.Buffer // output for which there was no room yet
	bits     uint64       // and what follows it
	bitCount uint
}

func (b *blocks) resetBlocks() {
	b.queue.Reset()
	b.bits, b.bitCount = 0, 0
	b.startBlock()
}

func (b *blocks) startBlock() {
	clear(b.literals.counts[:])
	clear(b.distances.counts[:maxDistances])
	b.count, b.literals.counts[endOfBlock] = 0, 1
}

func (b *blocks) addLiteral(value byte) {
	b.tokens[b.count] = token{value: uint16(value)}
	b.count++
	b.literals.counts[value]++
}

func (b *blocks) addMatch(distance, length int) {
	b.tokens[b.count] = token{uint16(length), uint16(distance)}
	b.count++
	b.literals.counts[lengthNumber(length)]++
	b.distances.counts[grade(distance-1, 1)]++
}

// grade is the inverse of graded: it returns the number of the range that holds n.
func grade(n, groupBits int) int {
	extra := max(bits.Len(uint(n))-groupBits-1, 0)
	return extra<<groupBits + n>>extra
}

func lengthNumber(length int) int {
	if length == maxMatch {
		return 285
	}
	return endOfBlock + 1 + grade(length-minMatch, 2)
}

// put appends up to 32 bits.
func (b *blocks) put(value int, count uint) {
	b.bits |= uint64(value) << (b.bitCount & 63)
	if b.bitCount += count; b.bitCount >= 32 {
		var word [4]byte
		binary.LittleEndian.PutUint32(word[:], uint32(b.bits))
		b.queue.Write(word[:])
		b.bits, b.bitCount = b.bits>>32, b.bitCount-32
	}
}

// flushBytes leaves fewer than eight bits behind.
func (b *blocks) flushBytes() {
	for ; b.bitCount >= 8; b.bits, b.bitCount = b.bits>>8, b.bitCount-8 {
		b.queue.WriteByte(byte(b.bits))
	}
}

func (b *blocks) align() {
	b.bitCount = (b.bitCount + 7) &^ 7
	b.flushBytes()
}

func (b *blocks) putBlockHeader(kind int, last bool) {
	if kind <<= 1; last {
		kind++
	}
	b.put(kind, 3)
}

// bytesFor returns the size of a block of that many bits, with its header.
func bytesFor(bitCount int) int { return (3 + bitCount + 7) / 8 }

const storedLengthSize = 4

func (b *blocks) storedHeaderSize() int { return bytesFor(int(b.bitCount)) + storedLengthSize }

func (b *blocks) writeStored(text []byte, last bool) {
	b.putBlockHeader(storedBlock, last)
	b.align()
	b.put(len(text), 16)
	b.put(int(^uint16(len(text))), 16)
	b.queue.Write(text)
}

// writeBlock may store the block, if it is given the text.
func (b *blocks) writeBlock(text []byte, last bool) {
	literalCount, distanceCount := b.tree.build(&b.literals, maxLiterals-2, maxCodeLength), b.tree.build(&b.distances, maxDistances-2, maxCodeLength)
	lengthCount, tableSize := b.planTables(literalCount, distanceCount)
	dynamic := bytesFor(tableSize + b.sizeWith(&b.literals, &b.distances))
	fixed := bytesFor(b.sizeWith(&fixedLiterals, &fixedDistances))
	switch {
	case text != nil && len(text)+storedLengthSize <= min(dynamic, fixed):
		b.writeStored(text, last)
	case fixed <= dynamic:
		b.putBlockHeader(fixedBlock, last)
		b.writeTokens(&fixedLiterals, &fixedDistances)
	default:
		b.putBlockHeader(dynamicBlock, last)
		b.writeTables(literalCount, distanceCount, lengthCount)
		b.writeTokens(&b.literals, &b.distances)
	}
	if b.startBlock(); last {
		b.align()
	}
}

// sizeWith returns the bits that the tokens take in those codes.
func (b *blocks) sizeWith(literals, distances *code) int {
	return literals.size(&b.literals, literalAlphabet) + distances.size(&b.distances, distanceAlphabet)
}

func (b *blocks) writeTokens(literals, distances *code) {
	for _, t := range b.tokens[:b.count] {
		if t.distance == 0 {
			b.put(int(literals.words[t.value]), uint(literals.lengths[t.value]))
			continue
		}
		n, d := lengthNumber(int(t.value)), grade(int(t.distance)-1, 1)
		b.putSymbol(literals, n, literalAlphabet[n].size(), int(t.value)-literalAlphabet[n].value())
		b.putSymbol(distances, d, distanceAlphabet[d].size(), int(t.distance)-distanceAlphabet[d].value())
	}
	b.putSymbol(literals, endOfBlock, 0, 0)
}

func (b *blocks) putSymbol(c *code, n int, extraBits uint, extra int) {
	b.put(int(c.words[n])|extra<<c.lengths[n], uint(c.lengths[n])+extraBits)
}

// A lengthRun is a symbol of the code for code lengths, with its extra bits (RFC 1951 §3.2.7).
type lengthRun struct{ symbol, extra byte }

// planTables makes the code for code lengths. It returns how many of its own lengths are to be written, and the bits of all the tables.
func (b *blocks) planTables(literalCount, distanceCount int) (lengthCount, size int) {
	b.runs = appendRuns(appendRuns(b.runs[:0], b.literals.lengths[:literalCount]), b.distances.lengths[:distanceCount])
	clear(b.codeLengths.counts[:len(codeLengthOrder)])
	for _, run := range b.runs {
		b.codeLengths.counts[run.symbol]++
	}
	b.tree.build(&b.codeLengths, len(codeLengthOrder), 7)
	for lengthCount = len(codeLengthOrder); lengthCount > 4 && b.codeLengths.lengths[codeLengthOrder[lengthCount-1]] == 0; {
		lengthCount--
	}
	return lengthCount, 5 + 5 + 4 + 3*lengthCount + b.codeLengths.size(&b.codeLengths, codeLengthAlphabet)
}

func appendRuns(runs []lengthRun, lengths []byte) []lengthRun {
	for at := 0; at < len(lengths); {
		length, stated, longest := lengths[at], 0, 6
		if length == 0 {
			longest = 138
		} else if at == 0 || lengths[at-1] != length {
			stated = 1 // before it can be repeated
		}
		count := 1
		for count < longest+stated && at+count < len(lengths) && lengths[at+count] == length {
			count++
		}
		if at += count; count < 3+stated {
			stated = count
		}
		for range stated {
			runs = append(runs, lengthRun{symbol: length})
		}
		switch count -= stated; {
		case count == 0:
		case length != 0:
			runs = append(runs, lengthRun{repeatLast, byte(count - 3)})
		case count <= 10:
			runs = append(runs, lengthRun{fewZeros, byte(count - 3)})
		default:
			runs = append(runs, lengthRun{manyZeros, byte(count - 11)})
		}
	}
	return runs
}

func (b *blocks) writeTables(literalCount, distanceCount, lengthCount int) {
	b.put(literalCount-257, 5)
	b.put(distanceCount-1, 5)
	b.put(lengthCount-4, 4)
	for _, n := range codeLengthOrder[:lengthCount] {
		b.put(int(b.codeLengths.lengths[n]), 3)
	}
	for _, run := range b.runs {
		b.putSymbol(&b.codeLengths, int(run.symbol), codeLengthAlphabet[run.symbol].size(), int(run.extra))
	}
}
