package passes

import (
	"slices"

	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

// minHoistedShare is the share of a loop's rounds in which a value must be computed to move out of it.
const minHoistedShare = 0.4

// hoist moves what is the same in each round out of the loops, inner ones first. A guard that
// moves may fail where it would not have been reached; then that loop gets no Checkpoint again.
func hoist(f *ssa.Func) (changed bool) {
	for _, l := range slices.Backward(f.Loops) {
		h := hoister{loop: l, before: l.Header.Dominator, changes: changesIn(l), tested: map[*ssa.Value]bool{}, measured: map[*ssa.Value]bool{}}
		if len(h.before.Succs) != 1 || h.before.Succs[0] != l.Header {
			continue
		}
		for _, v := range h.before.Values {
			if v.Op == ssa.Checkpoint {
				h.checkpoint = v
			} else if v.Changes() != 0 || v.Op == ssa.Store {
				h.checkpoint = nil
			}
		}
		for _, b := range l.Blocks {
			often := b.Frequency >= minHoistedShare*l.Header.Frequency
			b.Values = slices.DeleteFunc(b.Values, func(v *ssa.Value) bool { return h.visit(v, often) })
		}
		h.before.Values = slices.Insert(h.before.Values, len(h.before.Values)-1, h.moved...)
		changed = changed || len(h.moved) > 0
	}
	for _, b := range f.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *ssa.Value) bool { return v.Op == ssa.Checkpoint })
	}
	return changed
}

type hoister struct {
	loop       *ssa.Loop
	before     *ssa.Block
	checkpoint *ssa.Value
	changes    ssa.Alias
	// tested has the values of which a condition that stays in the loop has told something.
	// An access to them may be safe only because of that.
	tested map[*ssa.Value]bool
	// measured has the arrays whose lengths are among them.
	measured map[*ssa.Value]bool
	moved    []*ssa.Value
}

// visit reports whether a value has moved.
func (h *hoister) visit(v *ssa.Value, often bool) bool {
	if !often || !h.isInvariant(v) || !h.mayMove(v) {
		if v.Op == ssa.If || v.Op == ssa.Guard {
			h.noteTested(v.Args[0], 0)
			h.noteTested(v.Args[1], 0)
		}
		return false
	}
	if v.Op == ssa.Guard {
		v.Reason, v.State, v.Snapshots = code.HoistedCheck, h.checkpoint.State, h.checkpoint.Snapshots
	}
	v.Block, h.moved = h.before, append(h.moved, v)
	return true
}

func (h *hoister) isInvariant(v *ssa.Value) bool {
	return !slices.ContainsFunc(v.Args, func(arg *ssa.Value) bool { return arg.Block != nil && h.loop.Contains(arg.Block) })
}

func (h *hoister) mayMove(v *ssa.Value) bool {
	switch {
	case v.Op.Has(ssa.Pure):
		return true
	case v.Op == ssa.Guard:
		return h.checkpoint != nil && v.Reason != code.Stress && (v.Cond <= ssa.NotBelow || !slices.ContainsFunc(v.Args, h.isTested))
	case v.Op != ssa.Load || v.Raw || v.Volatile || v.Alias&h.changes != 0:
		return false
	}
	base := v.Args[0]
	if v.Alias&ssa.AllElements != 0 && (h.measured[base] || base.Op == ssa.NewArray && h.isTested(base.Args[0])) {
		return false
	}
	return !slices.ContainsFunc(v.Args, h.isTested)
}

func (h *hoister) isTested(v *ssa.Value) bool { return h.tested[v] }

// noteTested also notes what a value is computed from, as far as ssa.Range looks.
func (h *hoister) noteTested(v *ssa.Value, depth int) {
	const maxDepth = 3
	if v.IsConst() {
		return
	}
	if v.IsLength() {
		h.measured[v.Args[0]] = true
	}
	if h.tested[v] = true; v.Op.Has(ssa.Pure) && depth < maxDepth {
		for _, arg := range v.Args {
			h.noteTested(arg, depth+1)
		}
	}
}
