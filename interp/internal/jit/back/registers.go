package back

import (
	"slices"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

// An assignment says what the registers hold. Any other live value is in its slot.
type assignment struct {
	holds [64]*lifetime
	used  RegisterSet
	// clean are those whose values are in their slots too.
	clean RegisterSet
}

func (a *assignment) put(r Register, l *lifetime, clean bool) {
	a.holds[r], a.used = l, a.used|1<<r
	if clean {
		a.clean |= 1 << r
	}
}

func (g *Generator) classOf(t ssa.Type) RegisterSet {
	if t.IsFloat() {
		return g.Float
	}
	return g.General
}

func (g *Generator) assign(r Register, l *lifetime, clean bool) {
	g.now.put(r, l, clean)
	l.register = r
}

func (g *Generator) release(r Register) {
	g.now.holds[r].register, g.now.holds[r] = NoRegister, nil
	g.now.used, g.now.clean = g.now.used&^(1<<r), g.now.clean&^(1<<r)
}

func (g *Generator) releaseDead() {
	for r := range g.now.used.All() {
		if g.now.holds[r].dies <= g.position {
			g.release(r)
		}
	}
}

// slotOf is the home of a value in the frame. It shares that with those that are never live when it is.
func (g *Generator) slotOf(l *lifetime) Place {
	isRef := l.value.Type == ssa.Ref
	if l.slot == 0 {
		slots := &g.slots[heap.Bool(isRef).Bits]
		i := slices.IndexFunc(*slots, func(tenants []*lifetime) bool {
			return !slices.ContainsFunc(tenants, func(other *lifetime) bool { return other.first <= l.last && l.first <= other.last })
		})
		if i < 0 {
			i, *slots = len(*slots), append(*slots, nil)
		}
		l.slot, (*slots)[i] = g.firstSpillSlot+int32(i), append((*slots)[i], l)
	}
	return Place{Register: NoRegister, Slot: l.slot, IsRef: isRef}
}

// PlaceOf is where a value is now.
func (g *Generator) PlaceOf(v *ssa.Value) Place {
	switch l := g.lifetimeOf(v); {
	case l == nil:
		return Place{Register: NoRegister, Constant: v}
	case l.register != NoRegister:
		return In(l.register)
	default:
		return g.slotOf(l)
	}
}

func (g *Generator) spill(r Register) {
	if l := g.now.holds[r]; !g.now.clean.Has(r) {
		g.emitter.Move(g.slotOf(l), In(r), l.value.Type)
		g.now.clean |= 1 << r
	}
}

// take finds a register that the current value does not use, the first of those preferred if that is free.
func (g *Generator) take(t ssa.Type, preferred ...Register) Register {
	candidates := g.classOf(t) &^ g.pinned
	free := candidates &^ g.now.used
	r := free.first()
	if others := free &^ g.argumentSet; others != 0 {
		r = others.first()
	}
	if i := slices.IndexFunc(preferred, free.Has); i >= 0 {
		r = preferred[i]
	} else if free == 0 {
		farthest := int32(-1)
		for candidate := range candidates.All() {
			distance := g.nextUse(g.now.holds[candidate])
			if g.now.clean.Has(candidate) {
				distance += distance / 2
			}
			if distance > farthest {
				r, farthest = candidate, distance
			}
		}
		g.spill(r)
		g.release(r)
	}
	g.pinned |= 1 << r
	return r
}

// Use returns a register that holds an operand of the current value, and must not be changed.
func (g *Generator) Use(v *ssa.Value) Register {
	l := g.lifetimeOf(v)
	if l == nil {
		r := g.take(v.Type)
		g.emitter.Move(In(r), g.PlaceOf(v), v.Type)
		return r
	}
	if l.register == NoRegister {
		r := g.take(v.Type, g.wishOf(l))
		g.emitter.Move(In(r), g.slotOf(l), v.Type)
		g.assign(r, l, true)
	}
	g.pinned |= 1 << l.register
	return l.register
}

// Temporary returns a register that the current value may change.
func (g *Generator) Temporary(t ssa.Type) Register { return g.take(t) }

// wishOf is the register in which a value would save a move.
func (g *Generator) wishOf(l *lifetime) Register {
	for _, target := range [...]*lifetime{l.phi, l} {
		if target == nil || target.value.Op != ssa.Phi {
			continue
		}
		if entry := g.info(target.value.Block).entry; entry != nil {
			if r := slices.Index(entry.holds[:], target); r >= 0 {
				return Register(r)
			}
		}
	}
	return l.hint
}

// Define returns the register for the current value, after all its operands have been taken.
// It may be that of an operand, and is that of the first if it can be.
func (g *Generator) Define(v *ssa.Value) Register {
	l, first := g.lifetimeOf(v), NoRegister
	if len(v.Args) > 0 {
		first = g.PlaceOf(v.Args[0]).Register
	}
	g.releaseDead()
	g.pinned &= g.now.used
	r := g.take(v.Type, g.wishOf(l), first)
	g.assign(r, l, false)
	return r
}

// DefineApart is Define for a value that has a site, or that writes its result before it has read all.
// The register is one that nothing else uses.
func (g *Generator) DefineApart(v *ssa.Value) Register {
	g.pending = g.take(v.Type, g.wishOf(g.lifetimeOf(v)))
	return g.pending
}

// DefineIn puts a parameter in the register in which it arrives.
func (g *Generator) DefineIn(v *ssa.Value, r Register) { g.assign(r, g.lifetimeOf(v), false) }
