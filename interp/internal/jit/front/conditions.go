package front

import (
	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

// A condition is a test of two values.
type condition struct {
	cond ssa.Cond
	x, y *ssa.Value
}

func (c condition) negated() condition { return condition{c.cond.Negated(), c.x, c.y} }

func (b *builder) isNull(v *ssa.Value) condition    { return condition{ssa.Eq, v, b.null()} }
func (b *builder) isNonNull(v *ssa.Value) condition { return condition{ssa.Ne, v, b.null()} }

// decide makes a value that tests a condition, and says how the test ends if that is known.
func (b *builder) decide(op ssa.Op, t ssa.Type, c condition) (v *ssa.Value, holds, known bool) {
	v = b.f.NewValue(op, t, c.x, c.y)
	v.Cond = c.cond
	b.f.Fold(v)
	holds, known = b.facts.Decide(v.Cond, v.Args[0], v.Args[1])
	return v, holds, known
}

// test is 1 if a condition holds, and else 0.
func (b *builder) test(c condition) *ssa.Value {
	v, holds, known := b.decide(ssa.Test, ssa.Int, c)
	if known {
		return b.boolean(holds)
	}
	return b.block.Append(v)
}

// exit leaves the current instruction to the interpreter.
func (b *builder) exit(reason code.Reason) {
	exit := b.end(ssa.Exit)
	exit.Reason, exit.State = reason, b.stateBefore()
}

// guard exits unless a condition holds.
func (b *builder) guard(c condition, reason code.Reason) {
	switch v, holds, known := b.decide(ssa.Guard, ssa.Void, c); {
	case !known:
		v.Reason, v.State = reason, b.stateBefore()
		b.block.Append(v)
		b.facts = b.facts.With(v.Cond, v.Args[0], v.Args[1])
	case !holds:
		b.exit(reason)
	}
}

// fork goes on where a condition holds, and returns the path where it does not. Either may have ended.
func (b *builder) fork(c condition, chance float32) (otherwise path) {
	v, holds, known := b.decide(ssa.If, ssa.Void, c)
	if known || b.ended {
		here := b.path
		if b.abandon(); holds {
			here, b.path = b.path, here
		}
		return here
	}
	b.block.Append(v)
	then, otherwise := b.successor(chance), b.successor(1-chance)
	then.facts, otherwise.facts = b.facts.With(v.Cond, v.Args[0], v.Args[1]), b.facts.With(v.Cond.Negated(), v.Args[0], v.Args[1])
	b.path = then
	return otherwise
}

// check goes on if a condition holds, and else throws what the helper makes of the arguments.
// That is left to the interpreter until it has happened.
func (b *builder) check(c condition, reason code.Reason, exception *Helper, args ...*ssa.Value) {
	if !b.hasFailed(reason) {
		b.guard(c, reason)
		return
	}
	passed := b.fork(c.negated(), rare)
	if !b.ended {
		made := b.callGo(exception, ssa.Ref, args...)
		made.Site, made.Alias, made.NonNull = code.Throwing, 0, true
		if c := b.VM.LoadedJDKClass(exception.throws); c != nil {
			made.Class, made.Exact = c, true
		}
		b.throw(made)
	}
	b.path = passed
}

func (b *builder) checkNull(v *ssa.Value) *ssa.Value {
	if !v.NonNull {
		b.check(b.isNonNull(v), code.NullPointer, nullPointer)
	}
	return v
}
