package back

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

type move struct {
	to, from Place
	typ      ssa.Type
}

// emitMoves makes moves as if all at once.
func (g *Generator) emitMoves(moves []move) {
	for len(moves) > 0 {
		i := slices.IndexFunc(moves, func(m move) bool {
			return !slices.ContainsFunc(moves, func(other move) bool { return other.from == m.to })
		})
		if i >= 0 {
			g.emitter.Move(moves[i].to, moves[i].from, moves[i].typ)
			moves[i] = moves[len(moves)-1]
			moves = moves[:len(moves)-1]
			continue
		}
		// Only cycles are left.
		saved := moves[0].from
		g.emitter.Move(In(g.Spare), saved, moves[0].typ)
		for i := range moves {
			if moves[i].from == saved {
				moves[i].from = In(g.Spare)
			}
		}
	}
}

func addMove(moves []move, to, from Place, t ssa.Type) []move {
	if to == from {
		return moves
	}
	return append(moves, move{to, from, t})
}

// edgeMoves brings the present assignment into the one that a successor starts with. The first edge decides that.
func (g *Generator) edgeMoves(to *ssa.Block) (moves []move) {
	info, pred := g.info(to), slices.Index(to.Preds, g.block)
	if info.entry == nil {
		info.entry = g.entryOf(to, pred)
	}
	entry := info.entry
	isPhi := func(l *lifetime) bool { return l.value.Op == ssa.Phi && l.value.Block == to }
	for r := range entry.used.All() {
		if l := entry.holds[r]; !isPhi(l) {
			moves = addMove(moves, In(r), g.PlaceOf(l.value), l.value.Type)
		}
	}
	for r := range (g.now.used &^ g.now.clean).All() {
		l := g.now.holds[r]
		if !info.liveIn.Has(int(g.numbers[l.value.ID])) || isPhi(l) {
			continue
		}
		if there := slices.Index(entry.holds[:], l); there < 0 || entry.clean.Has(Register(there)) {
			moves = addMove(moves, g.slotOf(l), In(r), l.value.Type)
		}
	}
	for _, phi := range to.Phis {
		l := g.lifetimeOf(phi)
		if r := slices.Index(entry.holds[:], l); r >= 0 {
			moves = addMove(moves, In(Register(r)), g.PlaceOf(phi.Args[pred]), phi.Type)
		} else {
			moves = addMove(moves, g.slotOf(l), g.PlaceOf(phi.Args[pred]), phi.Type)
		}
	}
	return moves
}

// entryOf decides what the registers hold at the start of a block.
func (g *Generator) entryOf(b *ssa.Block, pred int) *assignment {
	entry := &assignment{}
	if b.Loop != nil && b.Loop.Header == b {
		g.assignLoop(entry, b, pred)
		return entry
	}
	for r := range g.now.used.All() {
		if l := g.now.holds[r]; g.info(b).liveIn.Has(int(g.numbers[l.value.ID])) && (l.value.Op != ssa.Phi || l.value.Block != b) {
			entry.put(r, l, g.now.clean.Has(r))
		}
	}
	var wanted []*lifetime
	for _, phi := range b.Phis {
		wanted = append(wanted, g.lifetimeOf(phi))
	}
	g.assignAll(entry, b, pred, wanted)
	return entry
}

// assignAll gives values the registers that they, or the arguments of phis, are in, and else any that are free.
func (g *Generator) assignAll(entry *assignment, b *ssa.Block, pred int, wanted []*lifetime) {
	isPhi := func(l *lifetime) bool { return l.value.Op == ssa.Phi && l.value.Block == b }
	wanted = slices.DeleteFunc(wanted, func(l *lifetime) bool {
		source := l.value
		if isPhi(l) {
			source = source.Args[pred]
		}
		for _, r := range [...]Register{g.PlaceOf(source).Register, g.wishOf(l)} {
			if (g.classOf(l.value.Type) &^ entry.used).Has(r) {
				entry.put(r, l, !isPhi(l))
				return true
			}
		}
		return false
	})
	for _, l := range wanted {
		if free := g.classOf(l.value.Type) &^ entry.used; free != 0 {
			entry.put(free.first(), l, !isPhi(l))
		}
	}
}

// assignLoop starts a loop with what it uses soonest in registers. All that it
// does not change is spilled before it, so that no round has to.
func (g *Generator) assignLoop(entry *assignment, header *ssa.Block, pred int) {
	const leftFree = 2
	start, end := g.span(header.Loop)
	firstCall := g.firstUsualCall(header.Loop)
	firstUse := func(l *lifetime) int32 {
		for _, u := range l.uses {
			if u.position >= start && u.position <= end && (!u.cold || g.info(header).cold) {
				return u.position
			}
		}
		return math.MaxInt32
	}
	var wanted []*lifetime
	for n := range g.info(header).liveIn.All() {
		l := &g.lifetimes[n]
		if l.first == start && firstUse(l) <= min(end, firstCall) || l.first != start && firstCall > end && firstUse(l) <= end {
			wanted = append(wanted, l)
		}
	}
	isPhi := func(l *lifetime) int64 { return heap.Bool(l.first == start).Bits }
	slices.SortStableFunc(wanted, func(a, b *lifetime) int {
		return cmp.Or(cmp.Compare(isPhi(b), isPhi(a)), cmp.Compare(firstUse(a), firstUse(b)))
	})
	room := map[RegisterSet]int{g.General: bits.OnesCount64(uint64(g.General)) - leftFree, g.Float: bits.OnesCount64(uint64(g.Float)) - leftFree}
	wanted = slices.DeleteFunc(wanted, func(l *lifetime) bool {
		room[g.classOf(l.value.Type)]--
		return room[g.classOf(l.value.Type)] < 0
	})
	g.assignAll(entry, header, pred, wanted)
}

// firstUsualCall is the position of the first call that most rounds of a loop make.
func (g *Generator) firstUsualCall(loop *ssa.Loop) int32 {
	first, frequency := int32(math.MaxInt32), float32(0)
	for _, b := range loop.Blocks {
		if i := slices.IndexFunc(b.Values, func(v *ssa.Value) bool { return v.Op.Has(ssa.Calls) }); i >= 0 && !g.info(b).cold {
			first, frequency = min(first, g.info(b).start+1+int32(i)), frequency+b.Frequency
		}
	}
	if frequency < loop.Header.Frequency/2 {
		return math.MaxInt32
	}
	return first
}
