package front

import (
	"slices"

	"github.com/gojvm/gojvm/interp/internal/ir"
)

const (
	// enoughCounts is how often a branch must have gone one way for the other to be left out.
	enoughCounts = 12
	// maxRounds bounds the rounds that a loop is expected to make.
	maxRounds = 50
	// rare is the chance of a path that is only there for unusual input.
	rare = 0.002
)

// branchChance is how likely a branch is to be taken. It is 0 or 1 if the other way can be left to the interpreter.
//
//go:norace
func branchChance(running *ir.Instr) float32 {
	counts := *running.Counts()
	taken, total := float32(counts[0]), float32(counts[0])+float32(counts[1])
	if total < enoughCounts {
		return (taken + 0.5) / (total + 1)
	}
	return taken / total
}

// caseChances is like branchChance for each target of a switch, and last for its default.
//
//go:norace
func caseChances(running *ir.Instr) []float32 {
	counts := running.Switch().Counts
	chances, total := make([]float32, len(counts)), float32(0)
	for i := range counts {
		chances[i] = float32(counts[i])
		total += chances[i]
	}
	for i, n := range chances {
		if total < enoughCounts {
			chances[i] = (n + 1/float32(len(counts))) / (total + 1)
		} else {
			chances[i] = n / total
		}
	}
	return chances
}

// eachSuccessor tells of the blocks that follow one, with their chances.
func (s *scope) eachSuccessor(id int32, visit func(next int32, chance float32)) {
	end := s.flow.Blocks[id].End
	last, running := &s.Instrs[end-1], &s.code.Instrs[end-1]
	switch op := last.Op(); {
	case op == ir.Goto:
		visit(s.blockAt(last.Target()), 1)
	case op.Has(ir.Branches):
		chance := branchChance(running)
		visit(s.blockAt(last.Target()), chance)
		visit(s.flow.BlockOf[end], 1-chance)
	case op.Has(ir.Switches):
		for i, chance := range caseChances(running) {
			visit(s.blockAt(caseTarget(last, i)), chance)
		}
	case !op.Has(ir.Leaves):
		visit(s.flow.BlockOf[end], 1)
	}
}

func caseTarget(in *ir.Instr, i int) *ir.Instr {
	if targets := in.Switch().Targets; i < len(targets) {
		return targets[i]
	}
	return in.Switch().Default
}

// estimateRounds finds how often each loop's header runs for one entry, inner loops
// first (Wu and Larus, "Static branch frequency and program profile analysis").
func (s *scope) estimateRounds() map[int32]float32 {
	if len(s.order.loops) == 0 {
		return nil
	}
	rounds, frequency := map[int32]float32{}, make([]float32, len(s.flow.Blocks))
	for start, header := range slices.Backward(s.order.blocks) {
		l := s.order.loops[header]
		if l == nil {
			continue
		}
		clear(frequency)
		frequency[header] = 1
		var again float32
		for _, id := range s.order.blocks[start:] {
			if !l.blocks.Has(int(id)) {
				continue
			}
			s.eachSuccessor(id, func(next int32, chance float32) {
				if share := frequency[id] * max(rounds[id], 1) * chance; next == header {
					again += share
				} else if s.order.rank[next] > s.order.rank[id] {
					frequency[next] += share
				}
			})
		}
		rounds[header] = 1 / max(1-again, 1.0/maxRounds)
	}
	return rounds
}
