package arm64

import (
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/jit/back"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

// conditions gives the test of the flags for each ssa.Cond on numbers.
type conditions [ssa.NotBelow + 1]condition

var (
	integerConditions = conditions{
		ssa.Eq: equal, ssa.Ne: notEqual, ssa.Lt: less, ssa.Ge: notLess, ssa.Le: notGreater, ssa.Gt: greater, ssa.Below: below, ssa.NotBelow: notBelow,
	}
	// For NaN, the flags say both less and above.
	floatConditions = conditions{ssa.Eq: equal, ssa.Ne: notEqual, ssa.Lt: negative, ssa.Ge: notNegative, ssa.Le: notAbove, ssa.Gt: above}
)

// compareArgs sets the flags by a value's first two arguments, and says how to read them.
func (e *emitter) compareArgs(v *ssa.Value) *conditions {
	x, y, w := v.Args[0], v.Args[1], widthOf(v.Args[0].Type)
	switch {
	case x.Type.IsFloat():
		e.encode(floatCompare.scalar(w), 0, e.useIn(f0, x), e.useIn(f1, y))
		return &floatConditions
	case isNumber(y):
		e.compareConstant(w, e.useIn(t0, x), y.Int)
	default:
		e.compare(w, e.useIn(t0, x), e.useIn(t1, y))
	}
	return &integerConditions
}

func (e *emitter) Condition(v *ssa.Value) func(ssa.Cond, back.Label) {
	switch x := v.Args[0]; {
	case v.Cond > ssa.NotBelow:
		return e.classCondition(v)
	case v.Cond <= ssa.Ne && v.Args[1].Is(0) && !x.Type.IsFloat():
		r := e.g.Use(x)
		return func(c ssa.Cond, to back.Label) {
			if c == ssa.Eq {
				e.jumpIfZero(widthOf(x.Type), r, to)
			} else {
				e.jumpUnlessZero(widthOf(x.Type), r, to)
			}
		}
	}
	flags := e.compareArgs(v)
	return func(c ssa.Cond, to back.Label) { e.jumpIf(flags[c], to) }
}

func (e *emitter) classCondition(v *ssa.Value) func(ssa.Cond, back.Label) {
	x, y := v.Args[0], v.Args[1]
	object, other := e.g.Use(x), back.NoRegister
	if !y.IsConst() || v.Cond >= ssa.Storable {
		other = e.g.Use(y)
	}
	return func(c ssa.Cond, to back.Label) {
		// Each test leaves the flags equal if the object is of the class.
		holds, over := equal^condition(c&1), e.NewLabel()
		yes, no := to, over
		if holds != equal {
			yes, no = over, to
		}
		switch positive := c &^ 1; {
		case positive == ssa.HasClass || x.NonNull:
		case positive == ssa.InstanceOf:
			e.jumpIfZero(bits64, object, no)
		default:
			e.jumpIfZero(bits64, object, yes)
		}
		switch e.load(bits64, t0, at(object, heap.ObjectClass)); {
		case c >= ssa.Storable:
			e.testStorable(other, yes)
		case other == back.NoRegister:
			e.testClass(y, c <= ssa.LacksClass)
		case c <= ssa.LacksClass:
			e.compare(bits64, t0, other)
		default:
			e.move(bits64, t1, other)
			e.callStub(subtypeStub)
		}
		e.jumpIf(holds, to)
		e.Bind(over)
	}
}

// testClass and testStorable find the object's class in t0.
func (e *emitter) testClass(target *ssa.Value, exactly bool) {
	class := (*heap.Class)(target.Ptr)
	e.moveConstant(t1, target)
	if exactly || ssa.IsLeaf(class) {
		e.compare(bits64, t0, t1)
		return
	}
	e.load(bits64, t2, at(t0, heap.ClassDisplay+8*class.Position()))
	if e.compare(bits64, t2, t1); class.Position() >= heap.DisplayDepth {
		e.skipIf(equal, func() { e.callStub(subtypeStub) })
	}
}

func (e *emitter) testStorable(array register, yes back.Label) {
	e.load(bits64, t1, at(array, heap.ObjectClass))
	e.load(bits64, t1, at(t1, heap.ClassComponent))
	e.load(bits32, t2, at(t1, heap.ClassPosition))
	e.jumpIfZero(bits32, t2, yes) // that of Object
	e.compare(bits64, t0, t1)
	e.skipIf(equal, func() { e.callStub(subtypeStub) })
}

func (e *emitter) testValue(v *ssa.Value) {
	if v.Cond <= ssa.NotBelow {
		flags := e.compareArgs(v)
		e.setIf(flags[v.Cond], e.g.Define(v))
		return
	}
	jumpIf, done := e.classCondition(v), e.NewLabel()
	result := e.g.DefineApart(v)
	e.loadConstant(bits32, result, 1)
	jumpIf(v.Cond, done)
	e.loadConstant(bits32, result, 0)
	e.Bind(done)
}

func (e *emitter) selectValue(v *ssa.Value) {
	op, then, otherwise := choose.of(widthOf(v.Type)), e.g.Use(v.Args[2]), e.g.Use(v.Args[3])
	if v.Type.IsFloat() {
		op = floatChoose.scalar(widthOf(v.Type))
	}
	flags := e.compareArgs(v)
	e.doIf(op, flags[v.Cond], e.g.Define(v), then, otherwise)
}

func (e *emitter) compareValue(v *ssa.Value) {
	e.compareArgs(v)
	result, one, notMinusOne := e.g.Define(v), greater, notLess
	if v.Args[0].Type.IsFloat() && v.Int > 0 {
		one, notMinusOne = above, notNegative
	}
	e.setIf(one, result)
	e.doIf(chooseComplement, notMinusOne, result, result, zero)
}

func (e *emitter) Switch(key register, cases []back.Case, fallback back.Label) {
	const minTable, maxLinear = 5, 3
	if len(cases) <= maxLinear {
		for _, c := range cases {
			e.compareConstant(bits32, key, int64(c.Key))
			e.jumpIf(equal, c.To)
		}
		e.Jump(fallback)
		return
	}
	first, span := cases[0].Key, int64(cases[len(cases)-1].Key)-int64(cases[0].Key)+1
	if len(cases) < minTable || span > 12*int64(len(cases))+32 {
		upper, middle := e.NewLabel(), len(cases)/2
		e.compareConstant(bits32, key, int64(cases[middle].Key))
		e.jumpIf(notLess, upper)
		e.Switch(key, cases[:middle], fallback)
		e.Bind(upper)
		e.Switch(key, cases[middle:], fallback)
		return
	}
	table := e.NewLabel() // of jumps, so that the code holds no data
	e.doConstant(sub, bits32, t0, key, int64(first))
	e.compareConstant(bits32, t0, span)
	e.jumpIf(notBelow, fallback)
	e.addressOf(t1, table)
	e.doShifted(add, bits64, t1, t1, t0, 2)
	e.jumpTo(t1)
	e.Bind(table)
	for i := range int32(span) {
		to := fallback
		if cases[0].Key == first+i {
			to, cases = cases[0].To, cases[1:]
		}
		e.Jump(to)
	}
}
