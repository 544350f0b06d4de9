package passes

import (
	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

// ExitOften is for tests. It makes one in every period of the places that can exit do so, with the state that they have.
func ExitOften(counter *int32, period int) Pass {
	return Pass{Name: "exit often", Run: func(f *ssa.Func) bool {
		for _, b := range f.Blocks {
			values := b.Values
			b.Values = nil
			for _, v := range values {
				if v.State != nil && !v.Op.Has(ssa.Calls) {
					count := b.Append(f.NewValue(ssa.FetchAdd, ssa.Int, ssa.Pointer(f, counter), f.Const(ssa.Int, 1)))
					rest := b.Append(f.NewValue(ssa.Rem, ssa.Int, count, f.Const(ssa.Int, int64(period))))
					guard := b.Append(f.NewValue(ssa.Guard, ssa.Void, rest, f.Const(ssa.Int, 0)))
					count.Mem, guard.Cond, guard.Reason, guard.State, guard.Snapshots = heap.KindInt, ssa.Ne, code.Stress, v.State, v.Snapshots
				}
				b.Append(v)
			}
		}
		return false
	}}
}

// DropBarriers is for the test which shows that the others would notice a missing write barrier.
var DropBarriers = Pass{Name: "drop barriers", Run: func(f *ssa.Func) bool {
	eachValue(f, func(v *ssa.Value) { v.Fresh = true })
	return false
}}
