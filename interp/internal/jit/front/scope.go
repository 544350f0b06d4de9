package front

import (
	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
	"github.com/gojvm/gojvm/interp/internal/jit/bitset"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

// A scope is the method being compiled, or one being inlined.
type scope struct {
	*analysis
	code    *heap.Code
	history *code.History
	id      int32
	depth   int
	outer   *scope
	caller  *ssa.State

	order   *order
	rank    int32    // of the block being built
	pending [][]edge // to each block
	headers map[int32]*header
	returns choice

	// These are of the instruction being built.
	index          int
	vars           []*ssa.Value
	before, during *ssa.State

	// storesFinal says that a constructor has written a final field (JLS §17.5).
	storesFinal bool
}

// An edge leads to a block that has not been built yet.
type edge struct {
	path
	vars []*ssa.Value
}

// A header is the first block of a loop, with the variable of each of its phis.
type header struct {
	block *ssa.Block
	vars  []variable
}

func (b *builder) pushScope(c *heap.Code, a *analysis) {
	s := &scope{analysis: a, code: c, history: code.HistoryOf(c), id: int32(len(b.f.Scopes)), outer: b.scope, order: a.fromEntry, rank: -1}
	s.pending, s.vars = make([][]edge, len(a.flow.Blocks)), make([]*ssa.Value, a.numVariables())
	described := code.Scope{Code: c, Caller: -1}
	if outer := b.scope; outer != nil {
		s.caller, s.depth, described.Caller, described.Call = b.stateDuring(), outer.depth+1, outer.id, int32(outer.index)
	}
	b.f.Scopes, b.scope = append(b.f.Scopes, described), s
	b.assumeUnchanged(c.Method)
}

func (s *scope) blockAt(in *ir.Instr) int32 { return s.flow.BlockOf[s.Index(in)] }

func (s *scope) moveTo(index int) { s.index, s.before, s.during = index, nil, nil }

// running is the current instruction as the interpreter has it, with its links and its profile.
func (s *scope) running() *ir.Instr { return &s.code.Instrs[s.index] }

// hasFailed reports whether compiled code has lost a bet on the current instruction.
func (s *scope) hasFailed(reason code.Reason) bool {
	return s.history.HasFailed(int32(s.index), reason)
}

func (s *scope) typeAt(block int32, v variable) ssa.Type {
	if v&1 == 1 {
		return ssa.Ref
	}
	return s.kinds[block][v/2].holder()
}

// buildScope builds the blocks that can be reached.
func (b *builder) buildScope() {
	s := b.scope
	rounds, entryFacts := s.estimateRounds(), b.facts
	b.goTo(s, s.order.blocks[0], s.vars)
	for rank, id := range s.order.blocks {
		if s.rank = int32(rank); len(s.pending[id]) == 0 || b.f.NumValues() > maxValues {
			continue
		}
		block := &s.flow.Blocks[id]
		s.moveTo(block.First)
		b.merge(s.pending[id])
		if l := s.order.loops[id]; l != nil {
			if l.irreducible {
				b.facts = entryFacts
			}
			b.openLoop(id, l, rounds[id])
		}
		for i := block.First; i < block.End && !b.ended; i++ {
			s.moveTo(i)
			b.instruction(&s.Instrs[i])
		}
		if !b.ended {
			b.goTo(s, s.flow.BlockOf[block.End], s.vars)
		}
	}
}

// goTo ends the path at a block of a scope, which takes the variables over.
func (b *builder) goTo(s *scope, id int32, vars []*ssa.Value) {
	switch h := s.headers[id]; {
	case b.ended:
	case s.order.rank[id] > s.rank:
		s.pending[id] = append(s.pending[id], edge{b.path, vars})
	case h == nil: // an irreducible loop, whose usual way in has been left out
		first := s.flow.Blocks[id].First
		exit := b.end(ssa.Exit)
		exit.Reason, exit.State = code.Unreached, b.newState(s, first, s.live[first], vars)
	default:
		for i, phi := range h.block.Phis {
			phi.Args = append(phi.Args, b.as(phi.Type, vars[h.vars[i]]))
		}
		b.emit(ssa.Goto, ssa.Void)
		b.block.AddEdge(h.block)
	}
	b.ended = true
}

func (b *builder) merge(edges []edge) {
	paths, values := make([]path, len(edges)), make([]*ssa.Value, len(edges))
	for i, e := range edges {
		paths[i] = e.path
	}
	b.join(paths)
	if b.vars = edges[0].vars; len(edges) == 1 {
		return
	}
	b.vars = make([]*ssa.Value, len(b.vars))
	for v := range b.live[b.index].All() {
		for i, e := range edges {
			values[i] = e.vars[v]
		}
		b.vars[v] = b.phi(paths, values)
	}
}

func (b *builder) openLoop(id int32, l *loop, rounds float32) {
	h := &header{block: b.f.NewBlock(b.block.Frequency * rounds)}
	if !b.hasFailed(code.HoistedCheck) {
		b.emit(ssa.Checkpoint, ssa.Void).State = b.stateBefore()
	}
	for v := range b.live[b.index].All() {
		if l.irreducible || l.assigned.Has(v) {
			phi := b.f.NewPhi(h.block, b.typeAt(id, v))
			phi.Args = append(phi.Args, b.as(phi.Type, b.vars[v]))
			h.vars, b.vars[v] = append(h.vars, v), phi
		}
	}
	b.emit(ssa.Goto, ssa.Void)
	b.block.AddEdge(h.block)
	if b.headers == nil {
		b.headers = map[int32]*header{}
	}
	b.headers[id], b.block = h, h.block
	b.moveTo(b.index)
	b.emit(ssa.Poll, ssa.Void).State = b.stateBefore()
}

// stateBefore lets the interpreter run the current instruction.
func (b *builder) stateBefore() *ssa.State {
	if b.before == nil {
		b.before = b.newState(b.scope, b.index, b.live[b.index], b.vars)
	}
	return b.before
}

// stateDuring lets the interpreter end the current instruction, with a result or an exception.
func (b *builder) stateDuring() *ssa.State {
	if b.during == nil {
		b.during = b.newState(b.scope, b.index, b.liveDuring(b.index), b.vars)
	}
	return b.during
}

func (b *builder) newState(s *scope, instr int, live bitset.Set, vars []*ssa.Value) *ssa.State {
	n := live.Len()
	state := &ssa.State{Scope: s.id, Instr: int32(instr), Caller: s.caller, Slots: make([]uint16, 0, n), Values: make([]*ssa.Value, 0, n)}
	for v := range live.All() {
		if value := vars[v]; value != nil && !value.Is(0) {
			state.Slots, state.Values = append(state.Slots, uint16(v/2)), append(state.Values, value)
		}
	}
	b.f.States = append(b.f.States, state)
	return state
}

// read is an operand of the current instruction.
func (b *builder) read(a ir.Access) *ssa.Value {
	v := b.vars[variableOf(a)]
	if a.Kind == ir.Bits && v != nil {
		return v
	}
	return b.as(ssa.TypeOf(a.Kind), v)
}

// operands are all those of the current instruction.
func (b *builder) operands() []*ssa.Value {
	reads := b.reads[b.index]
	values := make([]*ssa.Value, len(reads), len(reads)+1)
	for i, r := range reads {
		values[i] = b.read(r)
	}
	return values
}

// resultType is that of the current instruction.
func (b *builder) resultType() ssa.Type {
	if writes := b.writes[b.index]; len(writes) > 0 {
		return ssa.TypeOf(writes[0].Kind)
	}
	return ssa.Void
}

// produce gives the current instruction its result, if it has one.
func (b *builder) produce(v *ssa.Value) {
	if writes := b.writes[b.index]; len(writes) > 0 && !b.ended {
		if writes[0].Kind != ir.Bits {
			v = b.as(ssa.TypeOf(writes[0].Kind), v)
		}
		b.vars[variableOf(writes[0])] = v
	}
}
