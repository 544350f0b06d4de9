package passes

import (
	"slices"

	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

// joinBlocks joins each block to its only predecessor, and takes out those that only jump.
func joinBlocks(f *ssa.Func) bool {
	removeTrivialPhis(f)
	f.ResolveUses()
	for _, b := range f.Blocks {
		for len(b.Succs) == 1 && len(b.Succs[0].Preds) == 1 && b.Last().Op == ssa.Goto {
			next := b.Succs[0]
			b.Values = b.Values[:len(b.Values)-1]
			for _, v := range next.Values {
				b.Append(v)
			}
			b.Succs, b.Cases, next.Succs = next.Succs, next.Cases, nil
			for _, succ := range b.Succs {
				succ.Preds[slices.Index(succ.Preds, next)] = b
			}
		}
	}
	for _, b := range f.Blocks {
		if len(b.Values) != 1 || len(b.Preds) != 1 || len(b.Succs) != 1 || b.Last().Op != ssa.Goto {
			continue
		}
		if pred, succ := b.Preds[0], b.Succs[0]; pred.Last().Op == ssa.If && !slices.Contains(pred.Succs, succ) {
			pred.Succs[slices.Index(pred.Succs, b)], succ.Preds[slices.Index(succ.Preds, b)] = succ, pred
			b.Succs = nil
		}
	}
	f.Analyze()
	return false
}
