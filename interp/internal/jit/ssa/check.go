package ssa

import (
	"fmt"
	"slices"
)

// Check validates a function that has been analyzed.
func (f *Func) Check() error {
	defined := make([]bool, f.numValues)
	for _, b := range f.Blocks {
		if problem := f.blockProblem(b); problem != "" {
			return fmt.Errorf("%s %s", b, problem)
		}
		for _, v := range slices.Concat(b.Phis, b.Values) {
			if problem := valueProblem(v, b, defined); problem != "" {
				return fmt.Errorf("%s in %s %s", v.Definition(), b, problem)
			}
			defined[v.ID] = true
		}
	}
	for _, b := range f.Blocks {
		for _, phi := range b.Phis {
			for i, arg := range phi.Args {
				if arg.Type != phi.Type || !isAvailable(arg, b.Preds[i], defined) {
					return fmt.Errorf("%s cannot take %s from %s", phi.Definition(), arg, b.Preds[i])
				}
			}
		}
	}
	return nil
}

func (f *Func) blockProblem(b *Block) string {
	if len(b.Values) == 0 || !b.Last().Op.Has(Ends) {
		return "has no end"
	}
	if want, fixed := map[Op]int{Goto: 1, If: 2, Try: 2, Return: 0, Exit: 0, Unreachable: 0}[b.Last().Op]; fixed && want != len(b.Succs) {
		return "has the wrong number of successors"
	}
	for i, succ := range b.Succs {
		if !f.has(succ) || !slices.Contains(succ.Preds, b) || slices.Index(b.Succs, succ) != i {
			return "has a broken edge to " + succ.String()
		}
	}
	for _, pred := range b.Preds {
		if !f.has(pred) || !slices.Contains(pred.Succs, b) {
			return "has a broken edge from " + pred.String()
		}
	}
	return ""
}

func isAvailable(v *Value, in *Block, defined []bool) bool {
	return !v.IsReplaced() && (v.Op == Const || defined[v.ID] && v.Block.Dominates(in))
}

func valueProblem(v *Value, b *Block, defined []bool) string {
	switch want := operations[v.Op].args; {
	case v.Block != b:
		return "is in another block"
	case v.Op == Phi && len(v.Args) != len(b.Preds), want != variadic && want != len(v.Args):
		return "has the wrong number of arguments"
	case v.Op == Phi:
		return ""
	case v.Op.Has(Ends) && v != b.Last():
		return "is not last"
	case v.Op >= Add && v.Op <= Xor && (v.Args[0].Type != v.Type || v.Args[1].Type != v.Type),
		v.Op.Has(Conditional) && v.Args[0].Type != v.Args[1].Type, v.Op == Store && v.Stored().Type != TypeOf(v.Mem):
		return "mixes types"
	}
	for _, arg := range v.Args {
		if !isAvailable(arg, b, defined) {
			return "cannot use " + arg.String()
		}
	}
	for w := range v.StateValues() {
		if !isAvailable(w, b, defined) && !slices.ContainsFunc(v.Snapshots, func(s Snapshot) bool { return s.Object == w }) {
			return "has " + w.String() + " in its state"
		}
	}
	return ""
}
