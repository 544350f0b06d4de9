package back

import (
	"slices"

	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
	"github.com/gojvm/gojvm/interp/internal/stack"
)

// A Generator walks a function once, and has an Emitter encode it.
type Generator struct {
	*Convention
	Stubs   *Stubs
	Shapes  *Shapes
	Version *code.Version

	f           *ssa.Func
	emitter     Emitter
	argumentSet RegisterSet
	calls       bool

	numbers   []int32 // by a value's ID: its index in lifetimes, or zero
	lifetimes []lifetime
	blocks    []blockInfo
	// slots has the values that share each, for primitives and for references.
	slots          [2][][]*lifetime
	firstSpillSlot int32

	block    *ssa.Block
	position int32
	now      assignment
	pinned   RegisterSet // in use by the current value
	pending  Register    // what DefineApart has returned for it
	edges    []lateEdge
	// firstLeft is the index of the first block that may not have been emitted.
	firstLeft int

	sites
	postponed
}

// A lateEdge is one whose moves are emitted after all blocks.
type lateEdge struct {
	label, to Label
	moves     []move
}

// Generate fills in a version, but for its addresses. Entry and Body are then offsets. The result gives the code for an address.
func Generate(f *ssa.Func, v *code.Version, target Target, stubs *Stubs, shapes *Shapes) (link func(address uintptr) []byte) {
	g := &Generator{Convention: target.Convention(), Stubs: stubs, Shapes: shapes, Version: v, f: f, firstSpillSlot: 1}
	g.emitter, g.argumentSet, g.constants = target.NewEmitter(g), SetOf(g.Arguments...), map[*ssa.Value]int{}
	g.numberValues()
	g.findLive()
	body := g.emitter.Prologue()
	g.blocks[0].entry = &assignment{}
	for next := f.Blocks[0]; next != nil; {
		next = g.emitBlock(next)
	}
	for _, e := range g.edges {
		g.emitter.Bind(e.label)
		g.emitMoves(e.moves)
		g.emitter.Jump(e.to)
	}
	v.FrameSlots = int(g.firstSpillSlot) + max(len(g.slots[0]), len(g.slots[1]))
	v.Size, v.Body, v.Scopes = uintptr(g.emitter.Finish()), uintptr(g.emitter.Offset(body)), slices.Clip(f.Scopes)
	if !g.calls && v.FrameSlots <= stack.MaxLeafSlots {
		v.Entry = v.Body
	}
	v.HasLoop = len(f.Loops) > 0
	g.finishSites()
	return g.emitter.Link
}

// emitBlock returns the block that follows it in the code.
func (g *Generator) emitBlock(b *ssa.Block) (next *ssa.Block) {
	info := g.info(b)
	for r := range g.now.used.All() {
		g.release(r)
	}
	g.block, g.position, g.now, info.emitted = b, info.start, *info.entry, true
	for r := range g.now.used.All() {
		g.now.holds[r].register = r
	}
	g.findDeaths(b)
	g.releaseDead()
	if b.Loop != nil && b.Loop.Header == b && !info.cold && b.Frequency > 4*b.Dominator.Frequency {
		g.emitter.AlignLoop()
	}
	g.emitter.Bind(info.label)
	for _, v := range b.Values {
		g.position, g.pinned, g.pending = g.position+1, 0, NoRegister
		switch {
		case v.Op == ssa.Goto || v.Op == ssa.Try:
			if v.Op == ssa.Try {
				g.edgeTo(b.Succs[1]) // the call has left all in slots, so it needs no move
			}
			return g.goTo(b.Succs[0], g.edgeMoves(b.Succs[0]))
		case v.Op == ssa.If:
			return g.branch(v)
		case v.Op == ssa.Switch:
			g.selectCase(v)
		case v.Op.Has(ssa.Calls):
			g.call(v)
		case v.Op == ssa.Caught:
			g.takeResult(v)
		default:
			g.value(v)
		}
		if g.pending != NoRegister {
			g.assign(g.pending, g.lifetimeOf(v), false)
		}
		g.releaseDead()
	}
	return g.nextBlock()
}

// value emits what neither calls nor chooses the next block.
func (g *Generator) value(v *ssa.Value) {
	switch op := v.Op; {
	case op == ssa.KeepAlive:
	case op == ssa.Guard:
		g.guard(v)
	case op == ssa.Exit:
		g.emitter.Exit(g.SavedSite(v, code.Before))
	case op >= ssa.Load && op <= ssa.Mismatch:
		g.emitter.Memory(v)
	case op >= ssa.New && op <= ssa.Thread:
		g.emitter.Object(v)
	case op == ssa.Test || op == ssa.Select || op >= ssa.Add && op <= ssa.Compare:
		g.emitter.Arithmetic(v)
	default:
		g.emitter.Control(v)
	}
}

// nextBlock is the first that can be emitted, and a cold one only if there is no other.
func (g *Generator) nextBlock() *ssa.Block {
	var cold *ssa.Block
	for g.firstLeft < len(g.blocks) && g.blocks[g.firstLeft].emitted {
		g.firstLeft++
	}
	for i := g.firstLeft; i < len(g.blocks); i++ {
		switch info := &g.blocks[i]; {
		case info.emitted || info.entry == nil:
		case !info.cold:
			return g.f.Blocks[i]
		case cold == nil:
			cold = g.f.Blocks[i]
		}
	}
	return cold
}

func (g *Generator) goTo(b *ssa.Block, moves []move) *ssa.Block {
	g.emitMoves(moves)
	next := g.nextBlock()
	if next != b {
		g.emitter.Jump(g.info(b).label)
	}
	return next
}

// edgeTo is where to jump for a successor.
func (g *Generator) edgeTo(b *ssa.Block) Label { return g.labelFor(b, g.edgeMoves(b)) }

func (g *Generator) labelFor(b *ssa.Block, moves []move) Label {
	if len(moves) == 0 {
		return g.info(b).label
	}
	g.edges = append(g.edges, lateEdge{g.emitter.NewLabel(), g.info(b).label, moves})
	return g.edges[len(g.edges)-1].label
}

func (g *Generator) branch(v *ssa.Value) *ssa.Block {
	jumpIf, succs := g.emitter.Condition(v), g.block.Succs
	moves := [2][]move{g.edgeMoves(succs[0]), g.edgeMoves(succs[1])}
	// The edge that falls through is the one to the next block, unless a more usual one has moves to make.
	next, inline := g.nextBlock(), 0
	if usual := int(heap.Bool(succs[1].Frequency > succs[0].Frequency).Bits); len(moves[usual]) > 0 && g.info(succs[usual]).emitted {
		inline = usual
	} else if next == succs[1] || next != succs[0] && len(moves[1]) >= len(moves[0]) {
		inline = 1
	}
	cond := v.Cond
	if inline == 0 {
		cond = cond.Negated()
	}
	jumpIf(cond, g.labelFor(succs[1-inline], moves[1-inline]))
	return g.goTo(succs[inline], moves[inline])
}

func (g *Generator) selectCase(v *ssa.Value) {
	key, labels := g.Use(v.Args[0]), make([]Label, len(g.block.Succs))
	for i, succ := range g.block.Succs {
		labels[i] = g.edgeTo(succ)
	}
	cases := make([]Case, len(g.block.Cases))
	for i, c := range g.block.Cases {
		cases[i] = Case{c.Key, labels[c.Succ]}
	}
	g.emitter.Switch(key, cases, labels[0])
}

func (g *Generator) call(v *ssa.Value) {
	inState := func(w *ssa.Value) bool {
		if l := g.lifetimeOf(w); l != nil && l.register != NoRegister {
			g.spill(l.register)
		}
		return true
	}
	v.StateValues()(inState)
	for r := range g.now.used.All() {
		if g.now.holds[r].dies > g.position {
			g.spill(r)
		}
	}
	var moves []move
	var outgoing uint64
	for i, arg := range v.Args[1:] {
		to := Place{Register: NoRegister, Slot: int32(1 + i - len(g.Arguments)), IsRef: arg.Type == ssa.Ref}
		if i < len(g.Arguments) {
			to = In(g.Arguments[i])
		} else if to.IsRef {
			outgoing |= 1 << to.Slot
		}
		moves = addMove(moves, to, g.PlaceOf(arg), arg.Type)
	}
	callee := v.Args[0]
	if !callee.IsConst() { // other moves may go through its register, so it waits in its slot
		inState(callee)
	}
	g.emitMoves(moves)
	for r := range g.now.used.All() {
		g.release(r)
	}
	if !callee.IsConst() {
		g.emitter.Move(In(g.Callee), g.PlaceOf(callee), ssa.Ref)
	}
	site := g.callSite(v, outgoing)
	if g.emitter.Call(v, site); v.Type != ssa.Void {
		g.takeResult(v)
	}
}

func (g *Generator) takeResult(v *ssa.Value) {
	if g.lifetimeOf(v).dies > g.position {
		g.emitter.Move(In(g.Define(v)), In(g.Result), v.Type)
	}
}
