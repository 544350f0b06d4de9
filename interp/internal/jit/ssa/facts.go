package ssa

import (
	"iter"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
)

// Facts is a list of the conditions that hold at some place, the latest first. Nil is empty.
// Places share the tails of their lists.
type Facts struct {
	cond  Cond
	depth int32
	x, y  *Value
	rest  *Facts
}

// maxFacts bounds a search, so that time stays linear in the size of a function.
const maxFacts = 160

// With returns the list with one more condition.
func (f *Facts) With(c Cond, x, y *Value) *Facts { return &Facts{c, f.length() + 1, x, y, f} }

func (f *Facts) length() int32 {
	if f == nil {
		return 0
	}
	return f.depth
}

// Common is the tail that two lists share.
func (f *Facts) Common(other *Facts) *Facts {
	for f != other {
		if f.length() > other.length() {
			f = f.rest
		} else {
			other = other.rest
		}
	}
	return f
}

// about yields the conditions on a value, each with its other operand and with the value first.
func (f *Facts) about(v *Value) iter.Seq2[Cond, *Value] {
	return func(yield func(Cond, *Value) bool) {
		for n := 0; f != nil && n < maxFacts; f, n = f.rest, n+1 {
			if f.x == v && !yield(f.cond, f.y) || f.y == v && f.cond <= Gt && !v.Type.IsFloat() && !yield(f.cond.mirrored(), f.x) {
				return
			}
		}
	}
}

// A Known is what is known of a reference.
type Known struct {
	Class          *heap.Class // nil if nothing is
	Exact, NonNull bool
}

// Of sums up what is known of a reference.
func (f *Facts) Of(v *Value) Known {
	k := Known{v.Class, v.Exact, v.NonNull}
	if k.Exact && k.NonNull {
		return k
	}
	for c, other := range f.about(v) {
		k.NonNull = k.NonNull || c == HasClass || c == InstanceOf || c == NotCastable || c == Ne && other.Is(0)
		if !other.IsConst() || c != HasClass && c != InstanceOf && c != Castable {
			continue
		}
		if class := (*heap.Class)(other.Ptr); c == HasClass {
			return Known{class, true, true}
		} else if !k.Exact && (k.Class == nil || k.Class.Def.IsInterface() || class.IsSubtypeOf(k.Class)) {
			k.Class, k.Exact = class, IsLeaf(class)
		}
	}
	return k
}

// IsLeaf reports whether a class can have no subtype but itself.
func IsLeaf(c *heap.Class) bool {
	for c.Component != nil {
		c = c.Component
	}
	return c.Kind != heap.KindRef || c.Def.Flags().Has(classfile.AccFinal)
}

// Decide says whether a condition holds, if that is known.
func (f *Facts) Decide(c Cond, x, y *Value) (result, known bool) {
	negated, positive := c&1 == 1, c&^1
	for fact, other := range f.about(x) {
		if other == y && fact&^1 == positive {
			return fact == c, true
		}
	}
	switch {
	case x.Type.IsFloat():
	case x.Type == Ref:
		result, known = f.decideReference(positive, x, y)
	default:
		result, known = f.decideInteger(positive, x, y)
	}
	return result != negated, known
}

func (f *Facts) decideReference(c Cond, x, y *Value) (result, known bool) {
	if c == Eq && (x == y || x.IsConst() && y.IsConst()) {
		return x == y, true
	}
	if x.Is(0) && c != Eq {
		return c == Castable || c == Storable, true
	}
	k := f.Of(x)
	var class *heap.Class
	switch array := y; {
	case c == Eq:
		other := f.Of(y)
		return false, k.NonNull && (y.Is(0) || k.Exact && other.Exact && k.Class != other.Class) || x.Op == New && (y.IsConst() || y.Op == Param || y.Op == New)
	case c == Storable:
		if x.Op == Load && x.Index() != nil && !x.Raw && x.Args[0] == array {
			return true, true
		}
		if elements := f.Of(array); elements.Exact && elements.Class.Component != nil {
			class = elements.Class.Component
		}
	case y.IsConst():
		class = (*heap.Class)(y.Ptr)
	}
	switch {
	case class == nil:
		return false, false
	case c == HasClass:
		return k.Class == class && k.Exact, k.Exact || k.Class != nil && !class.IsSubtypeOf(k.Class)
	case class.Super == nil && class.Kind == heap.KindRef, k.Class != nil && k.Class.IsSubtypeOf(class):
		return true, k.NonNull || c != InstanceOf
	}
	return false, k.Exact && (k.NonNull || c == InstanceOf)
}

func (f *Facts) decideInteger(c Cond, x, y *Value) (result, known bool) {
	if x == y {
		return c == Eq || c == Le, true
	}
	xLow, xHigh := Range(x, f)
	yLow, yHigh := Range(y, f)
	switch {
	case c == Eq && xLow == xHigh && yLow == yHigh:
		return xLow == yLow, true
	case c == Below && xLow == xHigh && yLow == yHigh:
		return uint64(xLow) < uint64(yLow), true
	case c == Below && (xLow < 0 || yLow < 0):
		return false, xHigh < 0 && yLow >= 0
	case xHigh < yLow, xHigh == yLow && c == Le, f.isLess(x, y):
		return c != Eq, true
	}
	return false, xLow > yHigh || xLow == yHigh && (c == Lt || c == Below)
}

// isLess looks for a condition that says so.
func (f *Facts) isLess(x, y *Value) bool {
	for c, other := range f.about(x) {
		if other == y && (c == Lt || c == Below && y.IsLength()) {
			return true
		}
	}
	return false
}
