package front

import (
	"slices"

	"github.com/gojvm/gojvm/interp/internal/ir"
	"github.com/gojvm/gojvm/interp/internal/jit/bitset"
)

// An order is that in which a method's blocks are built, from one place of entry.
type order struct {
	blocks []int32         // in reverse postorder
	rank   []int32         // of each block in blocks
	loops  map[int32]*loop // by header: a block that a later one goes to
}

type loop struct {
	blocks   bitset.Set
	assigned bitset.Set // the variables that it writes
	// irreducible says that it can be entered other than at its header.
	irreducible bool
}

func (a *analysis) orderFrom(entry int32) *order {
	blocks := a.flow.Blocks
	o := &order{rank: make([]int32, len(blocks))}
	seen, preds := bitset.New(len(blocks)), make([][]int32, len(blocks))
	var visit func(int32)
	visit = func(id int32) {
		seen.Add(int(id))
		for _, successors := range [...][]int32{blocks[id].Handlers, blocks[id].Next} {
			for _, next := range slices.Backward(successors) {
				if preds[next] = append(preds[next], id); !seen.Has(int(next)) {
					visit(next)
				}
			}
		}
		o.blocks = append(o.blocks, id)
	}
	visit(entry)
	slices.Reverse(o.blocks)
	for i, id := range o.blocks {
		o.rank[id] = int32(i)
	}
	for _, header := range o.blocks {
		latches := slices.DeleteFunc(slices.Clone(preds[header]), func(p int32) bool { return o.rank[p] < o.rank[header] })
		if len(latches) > 0 {
			if o.loops == nil {
				o.loops = map[int32]*loop{}
			}
			o.loops[header] = a.loopOf(header, latches, preds)
			o.loops[header].irreducible = header != entry && o.loops[header].blocks.Has(int(entry))
		}
	}
	return o
}

func (a *analysis) loopOf(header int32, work []int32, preds [][]int32) *loop {
	l := &loop{blocks: bitset.New(len(preds)), assigned: bitset.New(a.numVariables())}
	l.blocks.Add(int(header))
	for len(work) > 0 {
		id := work[len(work)-1]
		if work = work[:len(work)-1]; !l.blocks.Has(int(id)) {
			l.blocks.Add(int(id))
			work = append(work, preds[id]...)
		}
	}
	for id := range l.blocks.All() {
		block := &a.flow.Blocks[id]
		if len(block.Handlers) > 0 {
			l.assigned.Add(int(a.Thrown) + 1)
		}
		for _, writes := range a.writes[block.First:block.End] {
			for _, w := range writes {
				if l.assigned.Add(variableOf(w)); w.Kind == ir.Any {
					l.assigned.Add(int(w.Reg) + 1)
				}
			}
		}
	}
	return l
}
