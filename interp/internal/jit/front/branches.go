package front

import (
	"slices"

	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/ir"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

var branchConds = [256]ssa.Cond{
	ir.IfEq: ssa.Eq, ir.IfEqK: ssa.Eq, ir.IfNull: ssa.Eq, ir.IfSame: ssa.Eq,
	ir.IfNe: ssa.Ne, ir.IfNeK: ssa.Ne, ir.IfNonNull: ssa.Ne, ir.IfNotSame: ssa.Ne,
	ir.IfLt: ssa.Lt, ir.IfLtK: ssa.Lt, ir.IfLtDouble: ssa.Lt, ir.IfBelowLength: ssa.Lt,
	ir.IfGe: ssa.Ge, ir.IfGeK: ssa.Ge, ir.IfNotLtDouble: ssa.Ge, ir.IfNotBelowLength: ssa.Ge,
	ir.IfLeDouble: ssa.Le, ir.IfNotLeDouble: ssa.Gt,
	ir.StepIfLt: ssa.Lt, ir.StepIfLtK: ssa.Lt, ir.StepIfBelowLength: ssa.Lt, ir.StepIfGeK: ssa.Ge, ir.StepIfLe: ssa.Ge,
}

func (b *builder) branch(in *ir.Instr) {
	target := b.blockAt(in.Target())
	if in.Op() == ir.Goto {
		b.goTo(b.scope, target, b.vars)
		return
	}
	c, chance := b.conditionOf(in), branchChance(b.running())
	_, _, known := b.decide(ssa.If, ssa.Void, c)
	switch {
	case chance == 0 && !known:
		b.guard(c.negated(), code.Unreached)
	case chance == 1 && !known:
		b.guard(c, code.Unreached)
		b.goTo(b.scope, target, b.vars)
	default:
		notTaken := b.fork(c, chance)
		b.goTo(b.scope, target, slices.Clone(b.vars))
		b.path = notTaken
	}
}

func (b *builder) conditionOf(in *ir.Instr) condition {
	op := in.Op()
	if op.Has(ir.WritesB | ir.WritesC) {
		b.stateBefore() // an exit runs the step again
		counter := b.writes[b.index][0]
		b.vars[counter.Reg] = b.add(ssa.Add, ssa.Int, b.read(counter), b.int(int64(int16(in.A))))
	}
	args := b.operands()
	switch {
	case op.Has(ir.Throws):
		args[0], args[1] = b.read(ir.Access{Reg: in.C, Kind: ir.Bits}), b.length(b.checkNull(args[0]))
	case op.Has(ir.UsesK):
		args = append(args, b.int(int64(in.K)))
	case len(args) == 1:
		args = append(args, b.null())
	}
	if op < ir.IfLtDouble || op > ir.IfNotLeDouble {
		b.alike(args)
	}
	return condition{branchConds[op], args[0], args[1]}
}

// A switchArm is where some keys of a switch lead.
type switchArm struct {
	block  int32 // or -1 for the interpreter
	chance float32
}

func (b *builder) selectCase(in *ir.Instr) {
	key, table, chances := b.operands()[0], in.Switch(), caseChances(b.running())
	keyAt := func(i int) int32 {
		if in.Op() == ir.TableSwitch {
			return in.K + int32(i)
		}
		return table.Keys[i]
	}
	fallback := len(table.Targets)
	if in.Op() == ir.Ret {
		chances[fallback] = 0
	}
	if key.IsConst() {
		i := 0
		for i < fallback && int64(keyAt(i)) != key.Int {
			i++
		}
		b.goTo(b.scope, b.blockAt(caseTarget(in, i)), b.vars)
		return
	}
	reached := map[*ir.Instr]bool{}
	for i, chance := range chances {
		reached[caseTarget(in, i)] = reached[caseTarget(in, i)] || chance > 0
	}
	var arms []switchArm
	armOf := map[int32]int32{}
	arm := func(i int) int32 {
		block := int32(-1)
		if target := caseTarget(in, i); reached[target] {
			block = b.blockAt(target)
		}
		if _, ok := armOf[block]; !ok {
			armOf[block], arms = int32(len(arms)), append(arms, switchArm{block: block})
		}
		arms[armOf[block]].chance += chances[i]
		return armOf[block]
	}
	arm(fallback)
	var cases []ssa.Case
	for i := range table.Targets {
		if succ := arm(i); succ != 0 {
			cases = append(cases, ssa.Case{Key: keyAt(i), Succ: succ})
		}
	}
	b.emit(ssa.Switch, ssa.Void, key)
	from := b.path
	from.block.Cases = cases
	for _, arm := range arms {
		b.path = from
		if b.path = b.successor(arm.chance); arm.block < 0 {
			b.exit(code.Unreached)
		} else {
			b.goTo(b.scope, arm.block, slices.Clone(b.vars))
		}
	}
}
