package passes

import (
	"slices"

	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

// removeDead drops the values that nothing needs.
func removeDead(f *ssa.Func) bool {
	needed, work := make([]bool, f.NumValues()), []*ssa.Value(nil)
	need := func(v *ssa.Value) bool {
		if !needed[v.ID] {
			needed[v.ID], work = true, append(work, v)
		}
		return true
	}
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if optional := v.Op.Has(ssa.Optional) && !v.Volatile || v.Site == code.Throwing; !optional {
				need(v)
			}
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		for _, arg := range v.Args {
			need(arg)
		}
		if v.State != nil {
			v.StateValues()(need)
		}
	}
	isDead := func(v *ssa.Value) bool { return !needed[v.ID] }
	for _, b := range f.Blocks {
		b.Phis, b.Values = slices.DeleteFunc(b.Phis, isDead), slices.DeleteFunc(b.Values, isDead)
	}
	return false
}
