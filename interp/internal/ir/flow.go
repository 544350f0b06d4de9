package ir

import (
	"iter"
	"slices"
)

// A Flow is a body's control flow graph. The first block is the entry.
type Flow struct {
	Blocks []Block
	// BlockOf gives each instruction's block, by their indexes.
	BlockOf []int32
}

// A Block is a run of instructions that is entered only at its first.
type Block struct {
	First, End int     // instruction indexes
	Next       []int32 // the blocks that may follow it, without repeats
	Handlers   []int32 // the blocks that may catch what it throws, without repeats
}

// Jumps yields the places that an instruction may go to, other than the next. Some may repeat.
func (in *Instr) Jumps() iter.Seq[*Instr] {
	return func(yield func(*Instr) bool) {
		switch op := in.Op(); {
		case op.Has(Branches):
			yield(in.Target())
		case op.Has(Switches):
			if op != Ret && !yield(in.Switch().Default) {
				return
			}
			slices.Values(in.Switch().Targets)(yield)
		}
	}
}

// Covers reports whether the handler's range has the instruction.
func (h *Handler) Covers(in *Instr) bool { return h.Start <= in.PC() && in.PC() < h.End }

// Flow builds the graph. The last instruction, End, is in no block.
func (b *Body) Flow() *Flow {
	n := len(b.Instrs) - 1
	starts := make([]bool, n+1)
	starts[0], starts[n] = true, true
	for i := range n {
		in := &b.Instrs[i]
		for target := range in.Jumps() {
			starts[b.Index(target)] = true
		}
		starts[i+1] = starts[i+1] || in.Op().Has(Branches|Leaves)
	}
	for i := range b.Handlers {
		starts[b.Index(b.Handlers[i].Target)] = true
	}
	f := &Flow{BlockOf: make([]int32, n)}
	for i, first := 0, 0; i < n; i++ {
		if f.BlockOf[i] = int32(len(f.Blocks)); starts[i+1] {
			f.Blocks, first = append(f.Blocks, Block{First: first, End: i + 1}), i+1
		}
	}
	linkedFrom := make([]int, len(f.Blocks)) // the latest block with an edge to each, plus one
	for id := range f.Blocks {
		f.connect(b, id, linkedFrom)
	}
	return f
}

func (f *Flow) connect(b *Body, id int, linkedFrom []int) {
	block := &f.Blocks[id]
	link := func(index int) {
		if to := f.BlockOf[index]; linkedFrom[to] != id+1 {
			linkedFrom[to], block.Next = id+1, append(block.Next, to)
		}
	}
	last := &b.Instrs[block.End-1]
	if !last.Op().Has(Leaves) && block.End < len(f.BlockOf) {
		link(block.End)
	}
	for target := range last.Jumps() {
		link(b.Index(target))
	}
	for h := range b.Handlers {
		handler := &b.Handlers[h]
		to := f.BlockOf[b.Index(handler.Target)]
		for i := block.First; i < block.End; i++ {
			if in := &b.Instrs[i]; handler.Covers(in) && !slices.Contains(block.Handlers, to) {
				block.Handlers = append(block.Handlers, to)
			}
		}
	}
}
