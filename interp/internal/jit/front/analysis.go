package front

import (
	"errors"
	"slices"

	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
	"github.com/gojvm/gojvm/interp/internal/jit/bitset"
)

// ErrTooLarge reports a method that would take too long to compile.
var ErrTooLarge = errors.New("the method is too large")

// maxLiveWords bounds the table of live variables.
const maxLiveWords = 1 << 18

// A variable is one word of a frame slot: its ir.Reg, plus one for the reference word.
type variable = int

func variableOf(a ir.Access) variable {
	if a.Kind == ir.Ref {
		return int(a.Reg) + 1
	}
	return int(a.Reg)
}

// An analysis is what the bytecode alone says of a method. It never changes.
type analysis struct {
	// Body is translated anew, because the interpreter rewrites the one that it runs. Their indexes agree.
	ir.Body
	source ir.Source
	flow   *ir.Flow
	// reads and writes are those of each instruction.
	reads, writes [][]ir.Access
	live          []bitset.Set // before each instruction
	kinds         [][]kindSet  // of each slot before each block, if the method has a loop
	fromEntry     *order
}

func analyze(c *heap.Code) (*analysis, error) {
	cache := &code.HistoryOf(c).Analysis
	if a, ok := cache.Load().(*analysis); ok {
		return a, nil
	}
	if len(c.Instrs)*(1+c.Slots()/32) > maxLiveWords {
		return nil, ErrTooLarge
	}
	attribute, _ := c.Member.Code()
	a := &analysis{source: ir.Source{Pool: c.Pool.File().Pool, Bytecode: attribute.Bytecode}}
	var err error
	if a.Body, err = new(ir.Translator).Translate(a.source.Pool, c.Member); err != nil {
		return nil, err
	}
	a.flow = a.Flow()
	a.findAccesses()
	a.findLive()
	if a.fromEntry = a.orderFrom(0); len(a.fromEntry.loops) > 0 {
		a.findKinds(c.Method.Params)
	}
	cache.Store(a)
	return a, nil
}

func (a *analysis) numVariables() int { return int(a.FrameSize / 8) }

func (a *analysis) findAccesses() {
	a.reads, a.writes = make([][]ir.Access, len(a.Instrs)), make([][]ir.Access, len(a.Instrs))
	reads, writes := make([]ir.Access, 0, 2*len(a.Instrs)), make([]ir.Access, 0, len(a.Instrs))
	for i := range a.Instrs {
		r, w := len(reads), len(writes)
		reads, writes = a.source.Accesses(&a.Instrs[i], reads, writes)
		a.reads[i], a.writes[i] = reads[r:], writes[w:]
	}
}

func (a *analysis) findLive() {
	a.live = bitset.NewTable(len(a.Instrs), a.numVariables())
	live := bitset.New(a.numVariables())
	for changed := true; changed; {
		changed = false
		for _, block := range slices.Backward(a.flow.Blocks) {
			clear(live)
			for _, next := range block.Next {
				live.AddAll(a.live[a.flow.Blocks[next].First])
			}
			for i := block.End - 1; i >= block.First; i-- {
				a.stepBack(i, live)
				a.addLiveOnThrow(i, live)
				changed = a.live[i].AddAll(live) || changed
			}
		}
	}
}

// stepBack turns what is live after an instruction into what is live before it.
func (a *analysis) stepBack(i int, live bitset.Set) {
	if in := &a.Instrs[i]; in.Op() == ir.MovePair { // which copies both words, whether they matter or not
		for _, move := range [...][2]ir.Reg{{in.A, in.C}, {in.A + 1, in.C + 1}, {in.D, in.B}, {in.D + 1, in.B + 1}} {
			if to := int(move[0]); live.Has(to) {
				live.Remove(to)
				live.Add(int(move[1]))
			}
		}
		return
	}
	for _, w := range a.writes[i] {
		live.Remove(variableOf(w))
	}
	for _, r := range a.reads[i] {
		live.Add(variableOf(r))
	}
}

// addLiveOnThrow adds what is read if an instruction throws.
func (a *analysis) addLiveOnThrow(i int, live bitset.Set) {
	if a.holdsMonitorAt(i) {
		live.Add(int(a.Monitor) + 1)
	}
	if len(a.flow.Blocks[a.flow.BlockOf[i]].Handlers) == 0 {
		return
	}
	thrown := int(a.Thrown) + 1
	wasLive := live.Has(thrown)
	for h := range a.Handlers {
		if handler := &a.Handlers[h]; handler.Covers(&a.Instrs[i]) {
			live.AddAll(a.live[a.Index(handler.Target)])
		}
	}
	if !wasLive {
		live.Remove(thrown)
	}
}

func (a *analysis) holdsMonitorAt(i int) bool { return a.LockedFrom >= 0 && i >= a.LockedFrom }

// liveDuring is what matters while an instruction calls.
func (a *analysis) liveDuring(i int) bitset.Set {
	live := bitset.New(a.numVariables())
	if !a.Instrs[i].Op().Has(ir.Leaves) {
		live.AddAll(a.live[i+1])
	}
	for _, w := range a.writes[i] {
		live.Remove(variableOf(w))
	}
	a.addLiveOnThrow(i, live)
	return live
}
