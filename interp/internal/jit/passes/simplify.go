package passes

import (
	"slices"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

// simplify walks the blocks once, with the conditions that hold and the memory that is known.
// It folds, numbers values, and removes the loads, checks and branches whose outcome it knows.
func simplify(f *ssa.Func) bool {
	s := simplifier{f: f, numbered: make(map[expression]*ssa.Value, f.NumValues()/4), out: make([]knowledge, f.NumBlocks())}
	removeTrivialPhis(f)
	for _, b := range f.Blocks {
		if !s.enter(b) {
			b.KeepOnly(nil)
			continue
		}
		for _, phi := range b.Phis {
			s.replace(phi, f.Fold(phi))
		}
		values := b.Values
		b.Values = values[:0]
		for _, v := range values {
			if v.ResolveArgs(); s.visit(v) {
				b.Values = append(b.Values, v)
			}
			if v.Op == ssa.Exit {
				b.KeepOnly(nil)
				break
			}
		}
		s.out[b.ID] = s.knowledge
	}
	f.Analyze()
	removeTrivialPhis(f)
	f.ResolveUses()
	return false
}

func removeTrivialPhis(f *ssa.Func) {
	for changed := true; changed; {
		changed = false
		for _, b := range f.Blocks {
			for _, phi := range b.Phis {
				if only := f.Fold(phi); only != phi && !phi.IsReplaced() {
					phi.ReplaceWith(only)
					changed = true
				}
			}
		}
	}
}

type knowledge struct {
	facts   *ssa.Facts
	memory  memory
	reached bool
}

type simplifier struct {
	f *ssa.Func
	knowledge
	block    *ssa.Block
	repeats  bool        // a later block leads to this one
	out      []knowledge // at the end of each block
	numbered map[expression]*ssa.Value
}

// An expression is all that decides a value's result.
type expression struct {
	args  [4]int32
	int   int64
	op    ssa.Op
	typ   ssa.Type
	cond  ssa.Cond
	mem   heap.Kind
	scale uint32
}

func expressionOf(v *ssa.Value) expression {
	e := expression{int: v.Int, op: v.Op, typ: v.Type, cond: v.Cond, mem: v.Mem, scale: uint32(v.Scale)}
	for i, arg := range v.Args {
		e.args[i] = arg.ID + 1
	}
	return e
}

// enter finds what is known at the start of a block, and reports whether anything leads there.
func (s *simplifier) enter(b *ssa.Block) bool {
	s.block, s.repeats, s.knowledge = b, false, knowledge{reached: b.Index == 0}
	irreducible := false
	for _, pred := range b.Preds {
		if pred.Index >= b.Index {
			s.repeats, irreducible = true, irreducible || !b.Dominates(pred)
			continue
		}
		if k := s.out[pred.ID]; !s.reached {
			s.knowledge = knowledge{factsOnEdge(pred, b, k.facts), slices.Clone(k.memory), true}
		} else {
			s.facts = s.facts.Common(k.facts)
			s.memory.keepCommon(k.memory)
		}
	}
	if irreducible {
		s.knowledge = knowledge{facts: s.out[b.Dominator.ID].facts, reached: true}
	} else if s.repeats && s.reached {
		s.memory.forget(changesIn(b.Loop))
	}
	return s.reached
}

func factsOnEdge(from, to *ssa.Block, facts *ssa.Facts) *ssa.Facts {
	switch last := from.Last(); {
	case last.Op != ssa.If:
		return facts
	case from.Succs[0] == to:
		return facts.With(last.Cond, last.Args[0], last.Args[1])
	default:
		return facts.With(last.Cond.Negated(), last.Args[0], last.Args[1])
	}
}

func changesIn(l *ssa.Loop) (changes ssa.Alias) {
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			changes |= v.Changes()
		}
	}
	return changes
}

// replace reports whether v stays, which it does if the other is nil or itself.
func (s *simplifier) replace(v, other *ssa.Value) bool {
	if other == nil || other == v {
		return true
	}
	if !v.IsReplaced() {
		v.ReplaceWith(other)
	}
	return false
}

// visit reports whether a value stays.
func (s *simplifier) visit(v *ssa.Value) bool {
	if !s.replace(v, s.f.Fold(v)) {
		return false
	}
	switch {
	case v.Op.Has(ssa.Conditional):
		return s.visitCondition(v)
	case v.Op.Has(ssa.Pure):
		return s.number(v)
	case v.Op == ssa.Load && !v.Raw && !v.Volatile:
		return s.visitLoad(v)
	case v.Op == ssa.Poll:
		return s.repeats
	case v.Op == ssa.Switch && v.Args[0].IsConst():
		succ := int32(0)
		if i := slices.IndexFunc(s.block.Cases, func(c ssa.Case) bool { return int64(c.Key) == v.Args[0].Int }); i >= 0 {
			succ = s.block.Cases[i].Succ
		}
		s.keepOnly(v, s.block.Succs[succ])
	case v.Op == ssa.NewArray:
		s.facts = s.facts.With(ssa.Ge, v.Args[0], s.f.Const(ssa.Int, 0))
	}
	if s.memory.forget(v.Changes()); v.Op == ssa.Store && !v.Raw && !v.Volatile {
		s.memory.remember(v, v.Stored())
	}
	return true
}

func (s *simplifier) keepOnly(last *ssa.Value, succ *ssa.Block) {
	s.block.Values = append(s.block.Values, last)
	s.block.KeepOnly(succ)
	s.block.Values = s.block.Values[:len(s.block.Values)-1]
}

func (s *simplifier) number(v *ssa.Value) bool {
	e := expressionOf(v)
	if same := s.numbered[e]; same != nil && same.Block.Dominates(s.block) {
		return s.replace(v, same)
	}
	s.numbered[e] = v
	return true
}

func (s *simplifier) visitCondition(v *ssa.Value) bool {
	holds, known := s.facts.Decide(v.Cond, v.Args[0], v.Args[1])
	outcome := int(heap.Bool(!holds).Bits)
	switch {
	case !known && v.Op == ssa.Guard:
		s.facts = s.facts.With(v.Cond, v.Args[0], v.Args[1])
	case !known:
	case v.Op == ssa.If:
		s.keepOnly(v, s.block.Succs[outcome])
	case v.Op == ssa.Select:
		return s.replace(v, v.Args[2+outcome])
	case v.Op == ssa.Test:
		return s.replace(v, s.f.Const(ssa.Int, heap.Bool(holds).Bits))
	case holds:
		return false
	default:
		v.Become(ssa.Exit)
	}
	return true
}

func (s *simplifier) visitLoad(v *ssa.Value) bool {
	if v.Int == int64(heap.ObjectClass) && v.Mem == heap.KindRef && v.Index() == nil {
		if k := s.facts.Of(v.Args[0]); k.Exact {
			return s.replace(v, ssa.Pointer(s.f, k.Class))
		}
	}
	if known := s.memory.find(v); known != nil {
		if loaded := loadedFrom(v, known); loaded != v {
			return s.replace(v, loaded)
		}
		return s.visit(v)
	}
	if v.IsLength() { // which no store precedes
		return s.number(v)
	}
	s.memory.remember(v, v)
	return true
}

// loadedFrom is what a load gives after a value has been stored: that value, or the load turned into its narrowing.
func loadedFrom(load, stored *ssa.Value) *ssa.Value {
	if load.Mem.Size() >= 4 {
		return stored
	}
	load.Become(ssa.Narrow, stored)
	load.Scale = 0
	return load
}
