package back

import (
	"math"
	"slices"

	"github.com/gojvm/gojvm/interp/internal/jit/bitset"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

// A lifetime is what the allocator knows of a value that needs a place.
type lifetime struct {
	value *ssa.Value
	// first and last are positions between which it is live, with the blocks in the function's order.
	first, last int32
	// uses are the ascending positions at which it is wanted in a register.
	uses []use
	// dies is the position of its last use in the block being emitted, or later than all if it outlives that.
	dies int32

	register Register
	slot     int32 // or zero, until it is spilled

	// Where it is best kept: with a phi that it flows into, or in the register of an argument.
	phi  *lifetime
	hint Register
}

type use struct {
	position int32
	cold     bool
}

// A blockInfo is what the allocator knows of a block.
type blockInfo struct {
	start, end int32      // positions; the phis are at start
	liveIn     bitset.Set // with its phis
	liveOut    bitset.Set
	cold       bool
	label      Label
	entry      *assignment // nil until an edge to it has been emitted
	emitted    bool
}

// coldShare is the share of the runs of its loop, or of the function, below which a block is emitted after the others.
const coldShare = 0.08

// lifetimeOf is nil for a constant, and for an object that has been removed.
func (g *Generator) lifetimeOf(v *ssa.Value) *lifetime {
	if n := g.numbers[v.ID]; n > 0 {
		return &g.lifetimes[n]
	}
	return nil
}

func (g *Generator) info(b *ssa.Block) *blockInfo { return &g.blocks[b.Index] }

func (g *Generator) numberValues() {
	g.numbers, g.blocks = make([]int32, g.f.NumValues()), make([]blockInfo, len(g.f.Blocks))
	g.lifetimes = make([]lifetime, 1, g.f.NumValues()/2+1)
	position := int32(0)
	define := func(v *ssa.Value) {
		if v.Type != ssa.Void {
			g.numbers[v.ID] = int32(len(g.lifetimes))
			g.lifetimes = append(g.lifetimes, lifetime{value: v, first: position, last: position, register: NoRegister, hint: NoRegister})
		}
	}
	for _, b := range g.f.Blocks {
		info, usual := g.info(b), float32(1)
		if b.Loop != nil {
			usual = b.Loop.Header.Frequency
		}
		info.start, info.label = position, g.emitter.NewLabel()
		info.cold = b.Frequency < coldShare*usual || b.Loop != nil && b.Loop.Header != b && g.info(b.Loop.Header).cold ||
			b.Loop != nil && b.Loop.Header == b && g.info(b.Dominator).cold
		for _, phi := range b.Phis {
			define(phi)
		}
		for _, v := range b.Values {
			position++
			define(v)
		}
		info.end = position
		position++
	}
}

// findLive computes what is live between the blocks, and each value's uses.
func (g *Generator) findLive() {
	n := len(g.blocks)
	sets := bitset.NewTable(3*n, len(g.lifetimes))
	defined := sets[2*n:]
	for i, b := range g.f.Blocks {
		g.blocks[i].liveIn, g.blocks[i].liveOut = sets[i], sets[n+i]
		g.findUses(b, defined[i])
	}
	for changed := true; changed; {
		changed = false
		for i, b := range slices.Backward(g.f.Blocks) {
			info := &g.blocks[i]
			for _, succ := range b.Succs {
				info.liveOut.AddAll(g.info(succ).liveIn)
			}
			for w, word := range info.liveOut {
				word &^= defined[i][w] | info.liveIn[w]
				info.liveIn[w], changed = info.liveIn[w]|word, changed || word != 0
			}
		}
	}
	for i, b := range g.f.Blocks {
		info := &g.blocks[i]
		for _, phi := range b.Phis {
			info.liveIn.Add(int(g.numbers[phi.ID]))
		}
		for n := range info.liveOut.All() {
			g.lifetimes[n].last = max(g.lifetimes[n].last, info.end)
		}
	}
}

func (g *Generator) findUses(b *ssa.Block, defined bitset.Set) {
	info := g.info(b)
	position := info.start
	read := func(v *ssa.Value) bool {
		if n := g.numbers[v.ID]; n > 0 {
			if g.lifetimes[n].last = position; v.Block != b {
				info.liveIn.Add(int(n))
			}
		}
		return true
	}
	want := func(v *ssa.Value) *lifetime {
		l := g.lifetimeOf(v)
		if l != nil {
			read(v)
			l.uses = append(l.uses, use{position, info.cold})
		}
		return l
	}
	for _, phi := range b.Phis {
		defined.Add(int(g.numbers[phi.ID]))
	}
	for _, v := range b.Values {
		position++
		for i, arg := range v.Args {
			if l := want(arg); l != nil && v.Op.Has(ssa.Calls) && i > 0 && i <= len(g.Arguments) && l.hint == NoRegister && !info.cold {
				l.hint = g.Arguments[i-1]
			}
		}
		if v.Op.Has(ssa.Calls) {
			g.firstSpillSlot, g.calls = max(g.firstSpillSlot, int32(len(v.Args)-len(g.Arguments))), true
		}
		if v.State != nil {
			v.StateValues()(read)
		}
		defined.Add(int(g.numbers[v.ID]))
	}
	for _, succ := range b.Succs {
		i := slices.Index(succ.Preds, b)
		for _, phi := range succ.Phis {
			if l := want(phi.Args[i]); l != nil {
				l.phi = g.lifetimeOf(phi)
				info.liveOut.Add(int(g.numbers[l.value.ID]))
			}
		}
	}
}

// findDeaths sets dies for all that is live anywhere in a block.
func (g *Generator) findDeaths(b *ssa.Block) {
	info := g.info(b)
	position := info.start
	read := func(v *ssa.Value) bool {
		g.lifetimes[g.numbers[v.ID]].dies = position
		return true
	}
	for _, phi := range b.Phis {
		read(phi)
	}
	for _, v := range b.Values {
		position++
		read(v)
		for _, arg := range v.Args {
			read(arg)
		}
		if v.State != nil {
			v.StateValues()(read)
		}
	}
	for n := range info.liveOut.All() {
		g.lifetimes[n].dies = math.MaxInt32
	}
}

// nextUse estimates how soon a value is wanted in a register.
func (g *Generator) nextUse(l *lifetime) int32 {
	const outsideLoop, never = 1 << 20, 1 << 24
	info, next := g.info(g.block), int32(never)
	loopStart, loopEnd := int32(0), int32(never)
	if loop := g.block.Loop; loop != nil {
		loopStart, loopEnd = g.span(loop)
	}
	for _, u := range l.uses {
		switch {
		case u.cold && (u.position < info.start || u.position > info.end):
		case u.position > loopEnd:
			return min(next, outsideLoop+u.position-g.position)
		case u.position >= g.position:
			return u.position - g.position
		case u.position >= loopStart && l.first < loopStart:
			next = min(next, loopEnd-g.position+u.position-loopStart)
		}
	}
	return next
}

func (g *Generator) span(loop *ssa.Loop) (start, end int32) {
	return g.info(loop.Header).start, g.info(loop.Blocks[len(loop.Blocks)-1]).end
}
