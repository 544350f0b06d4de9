package amd64

import (
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/jit/back"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

var integerConditions = [...]condition{
	ssa.Eq: equal, ssa.Ne: notEqual, ssa.Lt: less, ssa.Ge: notLess, ssa.Le: notGreater, ssa.Gt: greater, ssa.Below: below, ssa.NotBelow: notBelow,
}

func (e *emitter) Condition(v *ssa.Value) func(ssa.Cond, back.Label) {
	x, y := v.Args[0], v.Args[1]
	switch {
	case x.Type.IsFloat():
		return e.floatCondition(x, y)
	case v.Cond <= ssa.NotBelow:
		e.compareIntegers(x, y)
		return func(c ssa.Cond, to back.Label) { e.jumpIf(integerConditions[c], to) }
	}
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
		if positive := c &^ 1; positive != ssa.HasClass && !x.NonNull {
			if e.test(bits64, object); positive == ssa.InstanceOf {
				e.jumpIf(equal, no)
			} else {
				e.jumpIf(equal, yes)
			}
		}
		switch {
		case c >= ssa.Storable:
			e.testStorable(object, other, yes)
		case other != back.NoRegister:
			e.load(bits64, rax, at(object, heap.ObjectClass))
			e.load(bits64, r11, in(other))
			e.callFar(e.g.Stubs.Own[subtypeStub])
		default:
			e.testClass(object, y, c <= ssa.LacksClass)
		}
		e.jumpIf(holds, to)
		e.Bind(over)
	}
}

func (e *emitter) testClass(object register, target *ssa.Value, exactly bool) {
	class := (*heap.Class)(target.Ptr)
	e.loadConstant(r11, e.g.Embed(target))
	if exactly || ssa.IsLeaf(class) {
		e.do(compare, bits64, r11, at(object, heap.ObjectClass))
		return
	}
	e.load(bits64, rax, at(object, heap.ObjectClass))
	e.do(compare, bits64, r11, at(rax, heap.ClassDisplay+8*class.Position()))
	if class.Position() >= heap.DisplayDepth {
		e.skipIf(equal, func() { e.callFar(e.g.Stubs.Own[subtypeStub]) })
	}
}

func (e *emitter) testStorable(object, array register, yes back.Label) {
	e.load(bits64, r11, at(array, heap.ObjectClass))
	e.load(bits64, r11, at(r11, heap.ClassComponent))
	e.doConstant(compare, bits32, at(r11, heap.ClassPosition), 0) // that of Object
	e.jumpIf(equal, yes)
	e.load(bits64, rax, at(object, heap.ObjectClass))
	e.do(compare, bits64, rax, in(r11))
	e.skipIf(equal, func() { e.callFar(e.g.Stubs.Own[subtypeStub]) })
}

// compareIntegers sets the flags. Registers may be taken after it, since moves of anything but zero keep them.
func (e *emitter) compareIntegers(x, y *ssa.Value) {
	w := widthOf(x.Type)
	switch {
	case !immediate(y):
		left := e.useIn(rax, x)
		if y.IsConst() {
			e.do(compare, w, left, in(e.useIn(r11, y)))
		} else {
			e.do(compare, w, left, e.source(y))
		}
	case y.Int == 0 && e.g.PlaceOf(x).Slot == 0:
		e.test(w, e.g.Use(x))
	default:
		e.doConstant(compare, w, e.source(x), int32(y.Int))
	}
}

// compareFloats sets the flags as for unsigned integers, and all of them for NaN.
func (e *emitter) compareFloats(t ssa.Type, x, y register) {
	op := map0F | 0x2e
	if t == ssa.Double {
		op |= with66
	}
	e.vex(op, x, 0, in(y))
}

func (e *emitter) floatCondition(x, y *ssa.Value) func(ssa.Cond, back.Label) {
	left, right := e.useIn(xmm14, x), e.useIn(xmm15, y)
	e.compareFloats(x.Type, right, left)
	return func(c ssa.Cond, to back.Label) {
		switch c {
		case ssa.Eq:
			e.skipIf(parity, func() { e.jumpIf(equal, to) })
		case ssa.Ne:
			e.jumpIf(parity, to)
			e.jumpIf(notEqual, to)
		default:
			e.jumpIf([...]condition{ssa.Lt: above, ssa.Ge: notAbove, ssa.Le: notBelow, ssa.Gt: below}[c], to)
		}
	}
}

func (e *emitter) testValue(v *ssa.Value) {
	if v.Cond <= ssa.NotBelow && !v.Args[0].Type.IsFloat() {
		e.compareIntegers(v.Args[0], v.Args[1])
		e.setIf(integerConditions[v.Cond], e.g.Define(v))
		return
	}
	jumpIf, done := e.Condition(v), e.NewLabel()
	result := e.g.DefineApart(v)
	e.loadConstant(result, 1)
	jumpIf(v.Cond, done)
	e.zero(result)
	e.Bind(done)
}

func (e *emitter) selectValue(v *ssa.Value) {
	then, otherwise := e.g.Use(v.Args[2]), e.g.Use(v.Args[3])
	e.compareIntegers(v.Args[0], v.Args[1])
	e.pick(integerConditions[v.Cond], v, then, otherwise)
}

// pick defines a value as one of two, by the flags.
func (e *emitter) pick(c condition, v *ssa.Value, then, otherwise register) {
	result := e.g.Define(v)
	if result == then {
		c, then, otherwise = c.negated(), otherwise, then
	}
	e.copy(v.Type, result, otherwise)
	e.moveIf(c, widthOf(v.Type), result, in(then))
}

func (e *emitter) Switch(key register, cases []back.Case, fallback back.Label) {
	const minTable, maxLinear = 5, 3
	if len(cases) <= maxLinear {
		for _, c := range cases {
			e.doConstant(compare, bits32, in(key), c.Key)
			e.jumpIf(equal, c.To)
		}
		e.Jump(fallback)
		return
	}
	first, span := cases[0].Key, int64(cases[len(cases)-1].Key)-int64(cases[0].Key)+1
	if len(cases) < minTable || span > 12*int64(len(cases))+32 {
		upper, middle := e.NewLabel(), len(cases)/2
		e.doConstant(compare, bits32, in(key), cases[middle].Key)
		e.jumpIf(notLess, upper)
		e.Switch(key, cases[:middle], fallback)
		e.Bind(upper)
		e.Switch(key, cases[middle:], fallback)
		return
	}
	table := e.g.OutOfLine(func() {
		start := e.here()
		for i := range int32(span) {
			to := fallback
			if cases[0].Key == first+i {
				to, cases = cases[0].To, cases[1:]
			}
			e.fixups = append(e.fixups, fixup{e.here(), start, to})
			e.int32(0)
		}
	})
	e.address(bits32, rax, at(key, -first))
	e.doConstant(compare, bits32, in(rax), int32(span))
	e.jumpIf(notBelow, fallback)
	e.addressOf(r11, table)
	e.op(bits64, opLoadSigned32, rax, indexed(r11, rax, 2, 0))
	e.do(add, bits64, rax, in(r11))
	e.jumpIndirect(in(rax))
}
