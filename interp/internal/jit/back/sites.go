package back

import (
	"cmp"
	"math"
	"slices"

	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

// A Site is a place where Go may look at the frame.
type Site struct {
	// Return must be bound just after the call.
	Return Label
	// Refs are the registers that hold references.
	Refs RegisterSet
}

// sites is the part of a Generator that describes the frame.
type sites struct {
	returns, handlers []Label // of each of Version.Sites; a handler may be -1
	constants         map[*ssa.Value]int
	state, lastState  code.StateWriter
	lastStateAt       uint32
}

// Embed returns the bits of a constant, and keeps what it points to alive with the version.
func (g *Generator) Embed(constant *ssa.Value) int64 {
	if constant.Ptr == nil {
		return constant.Int
	}
	g.constantIndex(constant)
	return int64(uintptr(constant.Ptr))
}

// Embedded is Embed for a pointer that the function does not have.
func Embedded[T any](g *Generator, p *T) int64 { return g.Embed(ssa.Pointer(g.f, p)) }

func (g *Generator) constantIndex(v *ssa.Value) int {
	i, ok := g.constants[v]
	if !ok {
		i = len(g.Version.Constants)
		g.constants[v], g.Version.Constants = i, append(g.Version.Constants, heap.Value{Bits: v.Int, Ref: (*heap.Object)(v.Ptr)})
	}
	return i
}

// SavedSite describes the frame for a slow path of the current value, which must have taken all its registers.
func (g *Generator) SavedSite(v *ssa.Value, kind code.SiteKind) Site {
	site := code.Site{Kind: kind, Reason: v.Reason, LiveRefs: math.MaxUint64}
	if v.Op != ssa.Guard && v.Op != ssa.Exit {
		site.LiveRefs = g.liveRefs(g.position)
	}
	return g.addSite(v, site, -1)
}

func (g *Generator) callSite(v *ssa.Value, outgoing uint64) Site {
	site, handler := code.Site{Kind: v.Site, Result: ir.Bits, LiveRefs: g.liveRefs(g.position) | outgoing}, Label(-1)
	if v.Type == ssa.Ref {
		site.Result = ir.Ref
	}
	if b := g.block; b.Last().Op == ssa.Try && b.Values[len(b.Values)-2] == v {
		handler = g.info(b.Succs[1]).label
	}
	return g.addSite(v, site, handler)
}

// liveRefs finds the slots that hold references which are used at a position or later.
func (g *Generator) liveRefs(position int32) (slots uint64) {
	info := g.info(g.block)
	for i, tenants := range g.slots[1] {
		for _, l := range tenants {
			defined := info.liveIn.Has(int(g.numbers[l.value.ID])) || l.value.Block == g.block && l.first < position
			if defined && l.dies >= position {
				slots |= 1 << (g.firstSpillSlot + int32(i))
			}
		}
	}
	return slots
}

func (g *Generator) addSite(v *ssa.Value, site code.Site, handler Label) Site {
	site.Scope, site.Instr, site.State = v.State.Scope, v.State.Instr, g.encodeState(v)
	described := Site{Return: g.emitter.NewLabel()}
	g.Version.Sites, g.returns, g.handlers = append(g.Version.Sites, site), append(g.returns, described.Return), append(g.handlers, handler)
	for r := range (g.now.used & g.General).All() {
		if g.now.holds[r].value.Type == ssa.Ref {
			described.Refs |= 1 << r
		}
	}
	return described
}

// encodeState returns where the state starts. Neighbors often have the same.
func (g *Generator) encodeState(v *ssa.Value) uint32 {
	w := &g.state
	*w = (*w)[:0]
	w.Number(len(v.Snapshots))
	for _, s := range v.Snapshots {
		class := slices.Index(g.Version.Classes, s.Object.Class)
		if class < 0 {
			class, g.Version.Classes = len(g.Version.Classes), append(g.Version.Classes, s.Object.Class)
		}
		w.Number(class)
		w.Number(int(s.Object.Int))
		w.Location(g.locate(s.Locks, v))
		w.Number(len(s.Fields))
		for _, field := range s.Fields {
			w.Number(int(field.Offset))
			w.Number(int(field.Kind))
			w.Location(g.locate(field.Value, v))
		}
	}
	for s := v.State; s != nil; s = s.Caller {
		w.Number(len(s.Values))
		for i, value := range s.Values {
			w.Number(int(s.Slots[i]))
			w.Location(g.locate(value, v))
		}
	}
	if !slices.Equal(*w, g.lastState) {
		g.lastStateAt, g.Version.States = uint32(len(g.Version.States)), append(g.Version.States, *w...)
		g.state, g.lastState = g.lastState, g.state
	}
	return g.lastStateAt
}

func (g *Generator) locate(v, at *ssa.Value) code.Location {
	l := code.Location{Width: code.Bits32}
	if v.Type == ssa.Ref {
		l.Width = code.Reference
	} else if v.Type.IsWide() {
		l.Width = code.Bits64
	}
	switch place := g.PlaceOf(v); {
	case v.Op == ssa.Virtual:
		l.Storage, l.Index = code.InObjects, slices.IndexFunc(at.Snapshots, func(s ssa.Snapshot) bool { return s.Object == v })
	case place.Constant != nil:
		l.Storage, l.Index = code.InConstants, g.constantIndex(v)
	case place.Register >= FirstFloat:
		l.Storage, l.Index = code.InFloatRegister, int(place.Register-FirstFloat)
	case place.Register != NoRegister:
		l.Storage, l.Index = code.InRegister, int(place.Register)
	default:
		l.Storage, l.Index = code.InSlot, int(place.Slot)
	}
	return l
}

func (g *Generator) finishSites() {
	v := g.Version
	for i := range v.Sites {
		if v.Sites[i].Offset = uint32(g.emitter.Offset(g.returns[i])); g.handlers[i] >= 0 {
			v.Sites[i].Handler = uint32(g.emitter.Offset(g.handlers[i]))
		}
	}
	slices.SortFunc(v.Sites, func(a, b code.Site) int { return cmp.Compare(a.Offset, b.Offset) })
	v.Sites, v.States, v.Constants = slices.Clone(v.Sites), slices.Clone(v.States), slices.Clone(v.Constants) // without their spare room
}
