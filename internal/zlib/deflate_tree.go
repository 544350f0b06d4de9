package zlib

import (
	"math/bits"
	"slices"
)

// A code is a Huffman code for writing, and how often the block has each symbol.
type code struct {
	counts  [maxLiterals]uint16
	lengths [maxLiterals]byte
	words   [maxLiterals]uint16 // reversed, as they are written
}

// The fixed codes are only read.
var fixedLiterals, fixedDistances = fixedCode(0, maxLiterals), fixedCode(maxLiterals, maxDistances)

func fixedCode(first, size int) (c code) {
	for n := range size {
		c.lengths[n] = fixedLength(first + n)
	}
	c.assignWords(size)
	return c
}

// size returns the bits that c takes for the symbols which used has counted.
func (c *code) size(used *code, alphabet []symbol) (total int) {
	for n, s := range alphabet {
		total += int(used.counts[n]) * (int(c.lengths[n]) + int(s.size()))
	}
	return total
}

// assignWords makes the canonical code for the lengths (RFC 1951 §3.2.2).
func (c *code) assignWords(size int) {
	var perLength, next [maxCodeLength + 1]uint16
	for _, length := range c.lengths[:size] {
		perLength[length]++
	}
	for length := 2; length <= maxCodeLength; length++ {
		next[length] = (next[length-1] + perLength[length-1]) << 1
	}
	for n, length := range c.lengths[:size] {
		c.words[n] = bits.Reverse16(next[length]) >> (16 - length)
		next[length]++
	}
}

// A treeBuilder makes Huffman codes. Many are equally short; which one comes out
// depends on the order of ties in the heap, so that is as zlib has it.
type treeBuilder struct {
	heap    []treeNode
	merged  []uint16                // the nodes in the order in which they left the heap
	parents [2 * maxLiterals]uint16 // symbols come first, then the inner nodes
	depths  [2 * maxLiterals]byte
}

// A treeNode sorts by its count, and then by the height of its subtree.
type treeNode struct {
	count, number uint16
	height        byte
}

func (n treeNode) rank() uint { return uint(n.count)<<8 | uint(n.height) }

func (t *treeBuilder) sink(i int) {
	heap, node := t.heap, t.heap[i]
	for child := 2*i + 1; child < len(heap); i, child = child, 2*child+1 {
		if child+1 < len(heap) && heap[child+1].rank() <= heap[child].rank() {
			child++
		}
		if node.rank() <= heap[child].rank() {
			break
		}
		heap[i] = heap[child]
	}
	heap[i] = node
}

// build gives lengths of at most limit to the first size symbols, and returns one more than the last that has any.
func (t *treeBuilder) build(c *code, size int, limit byte) (used int) {
	t.heap, t.merged = t.heap[:0], t.merged[:0]
	for n, count := range c.counts[:size] {
		if count > 0 {
			t.heap, used = append(t.heap, treeNode{count: count, number: uint16(n)}), n+1
		}
	}
	for len(t.heap) < 2 { // a code needs two symbols
		filler := 0
		if used <= 2 {
			filler, used = used, used+1
		}
		t.heap = append(t.heap, treeNode{count: 1, number: uint16(filler)})
	}
	for i := len(t.heap)/2 - 1; i >= 0; i-- {
		t.sink(i)
	}
	for parent := uint16(size); len(t.heap) > 1; parent++ {
		a, last := t.heap[0], len(t.heap)-1
		t.heap[0], t.heap = t.heap[last], t.heap[:last]
		t.sink(0)
		b := t.heap[0]
		t.merged, t.parents[a.number], t.parents[b.number] = append(t.merged, a.number, b.number), parent, parent
		t.heap[0] = treeNode{a.count + b.count, parent, max(a.height, b.height) + 1}
		t.sink(0)
	}
	t.setLengths(c, size, limit)
	c.assignWords(used)
	return used
}

func (t *treeBuilder) setLengths(c *code, size int, limit byte) {
	var perLength [maxCodeLength + 1]int
	clear(c.lengths[:size])
	tooDeep := 0
	t.depths[t.heap[0].number] = 0
	for _, n := range slices.Backward(t.merged) {
		if t.depths[n] = t.depths[t.parents[n]] + 1; t.depths[n] > limit {
			t.depths[n], tooDeep = limit, tooDeep+1
		}
		if int(n) < size {
			c.lengths[n] = t.depths[n]
			perLength[t.depths[n]]++
		}
	}
	if tooDeep == 0 {
		return
	}

	// Each leaf that moves down makes room beside it for one that was too deep.
	for ; tooDeep > 0; tooDeep -= 2 {
		length := limit - 1
		for perLength[length] == 0 {
			length--
		}
		perLength[length]--
		perLength[length+1] += 2
		perLength[limit]--
	}
	length := limit
	for _, n := range t.merged { // the rarest first
		if int(n) < size {
			for perLength[length] == 0 {
				length--
			}
			c.lengths[n] = length
			perLength[length]--
		}
	}
}
