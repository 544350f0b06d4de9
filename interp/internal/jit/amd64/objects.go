package amd64

import (
	"math"

	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/goruntime"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/jit/back"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

func (e *emitter) Object(v *ssa.Value) {
	switch v.Op {
	case ssa.New:
		e.allocate(v, e.g.DefineApart(v), 0)
	case ssa.NewArray:
		if length := v.Args[0]; length.IsConst() && uint64(length.Int) <= goruntime.MaxShapeSize {
			e.allocate(v, e.g.DefineApart(v), int(length.Int))
		} else {
			e.allocateArray(v)
		}
	case ssa.Box:
		e.box(v)
	case ssa.Lock:
		e.lock(v)
	case ssa.Unlock:
		e.unlock(v)
	case ssa.Marking:
		e.load(bits32, e.g.Define(v), thread(back.Marking))
	case ssa.Epoch:
		e.load(bits32, e.g.Define(v), thread(back.Epoch))
	default:
		e.load(bits64, e.g.Define(v), thread(back.Thread))
	}
}

// takeObject takes an object of class c from the allocator at an offset from R11, unless that is empty.
func (e *emitter) takeObject(result register, c *heap.Class, allocator int32, empty back.Label) {
	e.load(bits64, rax, at(r11, allocator))
	e.count(opTrailingZeros, bits64, result, in(rax))
	e.jumpIf(below, empty)
	e.vex(clearLowest|vexWide, 1, rax, in(rax))
	e.store(bits64, at(r11, allocator), rax)
	e.op(bits32, opMultiply, result, at(r11, allocator+back.AllocatorStride))
	e.do(add, bits64, result, at(r11, allocator+back.AllocatorBase))
	e.loadConstant(rax, back.Embedded(e.g, c))
	e.store(bits64, at(result, heap.ObjectClass), rax)
}

func (e *emitter) allocate(v *ssa.Value, result register, length int) {
	a, site, done := e.g.Shapes.Allocation(v.Class, length), e.g.SavedSite(v, code.Before), e.NewLabel()
	slow := e.g.OutOfLine(func() {
		e.loadConstant(r11, back.Embedded(e.g, a))
		e.request(back.RequestNew, site)
		e.load(bits64, result, in(rax))
		e.Jump(done)
	})
	e.doConstant(sub, bits64, thread(back.Budget), int32(a.Size))
	e.jumpIf(less, slow)
	e.load(bits64, r11, thread(back.Allocators))
	if e.takeObject(result, v.Class, a.Allocator(), slow); length != 0 {
		e.storeConstant(bits32, at(result, heap.ObjectLength), int32(length))
	}
	e.Bind(done)
}

func (e *emitter) allocateArray(v *ssa.Value) {
	c, length := v.Class, e.g.Use(v.Args[0])
	result := e.g.DefineApart(v)
	site, done := e.g.SavedSite(v, code.Before), e.NewLabel()
	size := func(to register) {
		e.load(bits32, to, in(length))
		e.shift(toTheLeft, bits64, to, c.ElementShift())
		e.doConstant(add, bits64, in(to), int32(heap.ArrayBase))
	}
	slow := e.NewLabel()
	refund := e.g.OutOfLine(func() {
		size(rax)
		e.doTo(add, bits64, thread(back.Budget), rax)
		e.Bind(slow)
		e.store(bits64, thread(back.Result), length)
		e.loadConstant(r11, back.Embedded(e.g, c))
		e.request(back.RequestNewArray, site)
		e.load(bits64, result, in(rax))
		e.Jump(done)
	})
	e.doConstant(compare, bits32, in(length), int32(goruntime.MaxShapeSize-heap.ArrayBase)>>c.ElementShift())
	e.jumpIf(above, slow)
	size(r11)
	e.doTo(sub, bits64, thread(back.Budget), r11)
	e.jumpIf(less, refund)
	e.doConstant(sub, bits32, in(r11), 1)
	e.doConstant(and, bits32, in(r11), -back.ArrayGranule)
	e.multiplyConstant(bits32, r11, in(r11), back.AllocatorSize/back.ArrayGranule)
	e.do(add, bits64, r11, thread(back.Allocators))
	e.takeObject(result, c, e.g.Shapes.Allocation(c, 0).Allocator(), refund)
	e.store(bits32, at(result, heap.ObjectLength), length)
	e.Bind(done)
}

func (e *emitter) box(v *ssa.Value) {
	number, cache, w := e.g.Use(v.Args[0]), v.Args[1], widthOf(v.Args[0].Type)
	result, outside, done := e.g.DefineApart(v), e.NewLabel(), e.NewLabel()
	e.address(w, rax, at(number, -math.MinInt8))
	e.doConstant(compare, w, in(rax), int32(cache.Object().Len()))
	e.jumpIf(notBelow, outside)
	e.loadConstant(r11, e.g.Embed(cache))
	e.load(bits64, result, indexed(r11, rax, 3, int32(heap.ArrayBase)))
	e.Jump(done)
	e.Bind(outside)
	e.allocate(v, result, 0)
	e.store(w, at(result, int32(v.Int)), number)
	e.Bind(done)
}

func (e *emitter) lock(v *ssa.Value) {
	object := e.g.Use(v.Args[0])
	e.zero(rax)
	e.load(bits32, r11, thread(back.LockID))
	e.swapLock(v, object, back.RequestLock, add)
}

func (e *emitter) unlock(v *ssa.Value) {
	object := e.g.Use(v.Args[0])
	e.load(bits32, rax, thread(back.LockID))
	e.zero(r11)
	e.swapLock(v, object, back.RequestUnlock, sub)
}

// swapLock replaces EAX by R11 in the lock word. If that fails, it tries again
// with the salt of an object that has been hashed, counts a re-entry, or leaves the monitor to Go.
func (e *emitter) swapLock(v *ssa.Value, object register, request int32, reentry arithmetic) {
	word, site, done := at(object, heap.ObjectLock), e.g.SavedSite(v, code.After), e.NewLabel()
	askGo := func() {
		e.load(bits64, r11, in(object))
		e.request(request, site)
	}
	if goruntime.DetectsRaces { // it sees only the locking that Go does
		askGo()
		return
	}
	e.bytes(lockPrefix)
	e.op(bits32, opReplace, r11, word)
	e.jumpIf(notEqual, e.g.OutOfLine(func() {
		inGo, owned, least, unowned := e.NewLabel(), e.NewLabel(), int32(0), rax
		if reentry == sub {
			least, unowned = heap.ReentryUnit, r11
		}
		e.load(bits32, r11, in(rax))
		e.do(xor, bits32, r11, thread(back.LockID))
		e.testConstant(in(unowned), ^heap.SaltMask)
		e.jumpIf(notEqual, owned)
		e.bytes(lockPrefix)
		e.op(bits32, opReplace, r11, word)
		e.jumpIf(equal, done)
		e.Jump(inGo)
		e.Bind(owned)
		e.load(bits32, rax, in(r11))
		e.doConstant(and, bits32, in(rax), ^heap.SaltMask)
		e.doConstant(sub, bits32, in(rax), least)
		e.doConstant(compare, bits32, in(rax), heap.ReentryMask-least)
		e.jumpIf(notBelow, inGo)
		e.bytes(lockPrefix)
		e.doConstant(reentry, bits32, word, heap.ReentryUnit)
		e.Jump(done)
		e.Bind(inGo)
		askGo()
		e.Jump(done)
	}))
	e.Bind(done)
}
