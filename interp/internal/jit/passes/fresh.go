package passes

import (
	"slices"

	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

// markFreshStores finds the first store to each field of an object that nothing else has seen yet.
// It overwrites null, which the collector need not hear of.
func markFreshStores(f *ssa.Func) bool {
	written := map[*ssa.Value][]int64{} // the offsets, by object
	for _, b := range f.Blocks {
		clear(written)
		for _, v := range b.Values {
			args := v.Args
			if v.Op == ssa.New || v.Op == ssa.NewArray {
				written[v] = nil
			}
			if len(written) == 0 || v.Op == ssa.Load || v.Op == ssa.Guard {
				continue
			}
			if v.Op == ssa.Store && !v.Raw && v.Index() == nil {
				if offsets, isFresh := written[args[0]]; isFresh {
					v.Fresh, written[args[0]] = !slices.Contains(offsets, v.Int), append(offsets, v.Int)
				}
				args = args[1:]
			}
			for _, arg := range args {
				delete(written, arg)
			}
		}
	}
	return false
}
