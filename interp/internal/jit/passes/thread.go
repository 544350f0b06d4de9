package passes

import (
	"slices"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

// threadBranches lets a block that gives a phi a constant go straight to where a test of
// that phi leads. Inlined methods that return a boolean leave many such.
func threadBranches(f *ssa.Func) (changed bool) {
	candidates := slices.DeleteFunc(slices.Clone(f.Blocks), func(b *ssa.Block) bool {
		test := b.Values[0]
		return len(b.Phis) != 1 || test.Op != ssa.If || test.Args[0] != b.Phis[0] || !test.Args[1].IsConst() ||
			len(b.Succs[0].Preds) != 1 || len(b.Succs[1].Preds) != 1
	})
	if len(candidates) == 0 {
		return false
	}
	uses := countUses(f)
	for _, b := range candidates {
		phi, test := b.Phis[0], b.Last()
		for i := len(b.Preds) - 1; i >= 0 && uses[phi.ID] == 1; i-- {
			pred := b.Preds[i]
			holds, known := (*ssa.Facts)(nil).Decide(test.Cond, phi.Args[i], test.Args[1])
			if known && pred.Last().Op == ssa.Goto {
				b.RemovePred(pred)
				pred.Succs = pred.Succs[:0]
				pred.AddEdge(b.Succs[heap.Bool(!holds).Bits])
				changed = true
			}
		}
	}
	if changed {
		f.Analyze()
	}
	return changed
}

func countUses(f *ssa.Func) []int32 {
	uses := make([]int32, f.NumValues())
	eachValue(f, func(v *ssa.Value) {
		for _, arg := range v.Args {
			uses[arg.ID]++
		}
		for w := range v.StateValues() {
			uses[w.ID]++
		}
	})
	return uses
}

// eachValue visits the phis too.
func eachValue(f *ssa.Func, visit func(*ssa.Value)) {
	for _, b := range f.Blocks {
		for _, phi := range b.Phis {
			visit(phi)
		}
		for _, v := range b.Values {
			visit(v)
		}
	}
}
