package ssa

import (
	"cmp"
	"slices"
)

// A Loop is a natural loop: one that is entered only at its header.
type Loop struct {
	Header *Block
	Outer  *Loop
	// Blocks are all that it holds, in their order, the header first.
	Blocks []*Block
	exits  []*Block
}

// Contains reports whether a block is in the loop, or in one inside it.
func (l *Loop) Contains(b *Block) bool {
	for inner := b.Loop; inner != nil; inner = inner.Outer {
		if inner == l {
			return true
		}
	}
	return false
}

// Dominates reports whether every path to other goes through b.
func (b *Block) Dominates(other *Block) bool { return uint32(other.first-b.first) < uint32(b.size) }

// Analyze drops the blocks that cannot be reached, orders the rest, and finds their dominators and loops.
func (f *Func) Analyze() {
	for _, b := range f.Blocks {
		b.Loop = nil
	}
	all := slices.Clone(f.Blocks)
	f.order()
	for _, b := range all {
		if !f.has(b) {
			for _, succ := range b.Succs {
				if f.has(succ) {
					succ.RemovePred(b)
				}
			}
		}
	}
	f.findDominators()
	if f.findLoops(); len(f.Loops) > 0 {
		f.order()
		for _, b := range f.Blocks {
			for l := b.Loop; l != nil; l = l.Outer {
				l.Blocks = append(l.Blocks, b)
			}
		}
	}
}

func (f *Func) has(b *Block) bool { return int(b.Index) < len(f.Blocks) && f.Blocks[b.Index] == b }

// order sorts the blocks in reverse postorder. What is visited first ends up last, so
// that goes for the exits of loops, and then for the less frequent successors.
func (f *Func) order() {
	seen, entry := make([]bool, f.numBlocks), f.Blocks[0]
	f.Blocks = f.Blocks[:0]
	var visit func(*Block)
	visit = func(b *Block) {
		if seen[b.ID] {
			return
		}
		if seen[b.ID] = true; b.Loop != nil && b.Loop.Header == b {
			for _, exit := range b.Loop.exits {
				visit(exit)
			}
		}
		if len(b.Succs) == 2 && b.Succs[0].Frequency < b.Succs[1].Frequency && b.Last().Op != Try {
			visit(b.Succs[0])
		}
		for _, succ := range slices.Backward(b.Succs) {
			visit(succ)
		}
		f.Blocks = append(f.Blocks, b)
	}
	visit(entry)
	slices.Reverse(f.Blocks)
	for i, b := range f.Blocks {
		b.Index = int32(i)
	}
}

// findDominators is the algorithm of Cooper, Harvey and Kennedy.
func (f *Func) findDominators() {
	entry := f.Blocks[0]
	for _, b := range f.Blocks {
		b.Dominator, b.size = nil, 1
	}
	for changed := true; changed; {
		changed = false
		for _, b := range f.Blocks[1:] {
			var common *Block
			for _, pred := range b.Preds {
				if pred.Dominator != nil || pred == entry {
					common = commonDominator(cmp.Or(common, pred), pred)
				}
			}
			changed, b.Dominator = changed || b.Dominator != common, common
		}
	}
	for _, b := range slices.Backward(f.Blocks[1:]) {
		b.Dominator.size += b.size
	}
	next := make([]int32, len(f.Blocks)) // where each block's next child goes
	entry.first, next[0] = 0, 1
	for _, b := range f.Blocks[1:] {
		b.first = next[b.Dominator.Index]
		next[b.Dominator.Index] += b.size
		next[b.Index] = b.first + 1
	}
}

func commonDominator(a, b *Block) *Block {
	for a != b {
		if a.Index > b.Index {
			a = a.Dominator
		} else {
			b = b.Dominator
		}
	}
	return a
}

// findLoops takes outer headers first, so that inner loops claim their blocks from them.
func (f *Func) findLoops() {
	f.Loops = nil
	for _, header := range f.Blocks {
		var work []*Block
		for _, pred := range header.Preds {
			if header.Dominates(pred) {
				work = append(work, pred)
			}
		}
		if len(work) == 0 {
			continue
		}
		l := &Loop{Header: header, Outer: header.Loop}
		f.Loops, header.Loop = append(f.Loops, l), l
		for len(work) > 0 {
			b := work[len(work)-1]
			if work = work[:len(work)-1]; b.Loop != l {
				b.Loop, work = l, append(work, b.Preds...)
			}
		}
	}
	for _, b := range f.Blocks {
		for _, succ := range b.Succs {
			for l := b.Loop; l != nil && !l.Contains(succ); l = l.Outer {
				l.exits = append(l.exits, succ)
			}
		}
	}
	for _, l := range f.Loops {
		slices.SortStableFunc(l.exits, func(a, b *Block) int { return cmp.Compare(a.Frequency, b.Frequency) })
	}
}
