package front

import (
	"github.com/gojvm/gojvm/interp/internal/ir"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

// The register form does not always say what a primitive word holds: constants have no type,
// and an int serves as a long. So a value gets a type that can hold all that may flow into
// it, and builder.as converts it, by its bits in a frame, wherever another is wanted.

// A kindSet has the types that a slot's primitive word may have been written as. That of a small constant is empty.
type kindSet uint8

func kindsOf(t ssa.Type) kindSet { return 1 << t }

func (k kindSet) holder() ssa.Type {
	for _, t := range [...]ssa.Type{ssa.Double, ssa.Long, ssa.Float} {
		if k&kindsOf(t) != 0 {
			return t
		}
	}
	return ssa.Int
}

func constantType(bits int64) ssa.Type {
	if bits == int64(int32(bits)) {
		return ssa.Int
	}
	return ssa.Long
}

func (a *analysis) findKinds(params []ir.Kind) {
	slots := a.numVariables() / 2
	a.kinds = make([][]kindSet, len(a.flow.Blocks))
	for i := range a.kinds {
		a.kinds[i] = make([]kindSet, slots)
	}
	for i, kind := range params {
		a.kinds[0][i] = kindsOf(ssa.TypeOf(kind))
	}
	kinds, changed := make([]kindSet, slots), true
	flowTo := func(blocks []int32) {
		for _, to := range blocks {
			for slot, k := range kinds {
				if known := &a.kinds[to][slot]; k&^*known != 0 {
					*known, changed = *known|k, true
				}
			}
		}
	}
	for changed {
		changed = false
		for _, id := range a.fromEntry.blocks {
			block := &a.flow.Blocks[id]
			copy(kinds, a.kinds[id])
			for i := block.First; i < block.End; i++ {
				flowTo(block.Handlers)
				a.stepKinds(i, kinds)
			}
			flowTo(block.Next)
		}
	}
}

func (a *analysis) stepKinds(i int, kinds []kindSet) {
	switch in := &a.Instrs[i]; in.Op() {
	case ir.MovePair:
		kinds[in.D.Slot()] = kinds[in.B.Slot()]
		kinds[in.A.Slot()] = kinds[in.C.Slot()]
		return
	case ir.Const:
		kinds[in.D.Slot()] = kindsOf(constantType(in.Wide())) &^ kindsOf(ssa.Int)
		return
	}
	for _, w := range a.writes[i] {
		k := kindsOf(ssa.TypeOf(w.Kind))
		if w.Kind == ir.Bits {
			k = 0
			for _, r := range a.reads[i] {
				k |= kinds[r.Reg.Slot()]
			}
		}
		if w.Kind != ir.Ref {
			kinds[w.Reg.Slot()] = k
		}
	}
}

// as converts a value to the type that an instruction takes it for.
func (b *builder) as(t ssa.Type, v *ssa.Value) *ssa.Value {
	switch {
	case v == nil: // a variable that only seems live, to a handler
		return b.f.Const(t, 0)
	case v.Type == t:
		return v
	case v.IsConst():
		return b.f.Const(t, v.Int)
	case v.Type.IsFloat():
		return b.as(t, b.bitsOf(v))
	case t.IsFloat():
		return b.add(ssa.Bitcast, t, b.as(bitsType(t), v))
	}
	return b.add(ssa.Convert, t, v)
}

// bitsType is the type that has the bits of another in a general register.
func bitsType(t ssa.Type) ssa.Type {
	switch t {
	case ssa.Float:
		return ssa.Int
	case ssa.Double:
		return ssa.Long
	}
	return t
}

func (b *builder) bitsOf(v *ssa.Value) *ssa.Value {
	if !v.Type.IsFloat() {
		return v
	}
	return b.add(ssa.Bitcast, bitsType(v.Type), v)
}

// commonType can hold all the values.
func commonType(values ...*ssa.Value) ssa.Type {
	var kinds kindSet
	for _, v := range values {
		switch {
		case v == nil:
		case v.Type == ssa.Ref:
			return ssa.Ref
		default:
			kinds |= kindsOf(v.Type)
		}
	}
	return kinds.holder()
}
