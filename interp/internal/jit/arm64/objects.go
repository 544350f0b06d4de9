package arm64

import (
	"math"

	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/goruntime"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/jit/back"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

// Object ends each allocation with a fence, so that no thread can find the object without its header.
func (e *emitter) Object(v *ssa.Value) {
	switch v.Op {
	case ssa.New:
		e.allocate(v, e.g.DefineApart(v), 0)
		e.emit(fenceStores)
	case ssa.NewArray:
		if length := v.Args[0]; length.IsConst() && uint64(length.Int) <= goruntime.MaxShapeSize {
			e.allocate(v, e.g.DefineApart(v), int(length.Int))
		} else {
			e.allocateArray(v)
		}
		e.emit(fenceStores)
	case ssa.Box:
		e.box(v)
	case ssa.Lock, ssa.Unlock:
		e.swapLock(v)
	case ssa.Marking:
		e.load(bits32, e.g.Define(v), thread(back.Marking))
	case ssa.Epoch:
		e.load(bits32, e.g.Define(v), thread(back.Epoch))
	default:
		e.load(bits64, e.g.Define(v), thread(back.Thread))
	}
}

// takeObject takes an object of class c from the allocator at an offset from t1, unless that is empty. It keeps t3.
func (e *emitter) takeObject(result register, c *heap.Class, allocator int32, empty back.Label) {
	e.load(bits64, t0, at(t1, allocator))
	e.jumpIfZero(bits64, t0, empty)
	e.trailingZeros(bits64, result, t0)
	e.doConstant(sub, bits64, t2, t0, 1)
	e.do(and, bits64, t0, t0, t2)
	e.store(bits64, at(t1, allocator), t0)
	e.load(bits64, t0, at(t1, allocator+back.AllocatorBase))
	e.load(bits64, t2, at(t1, allocator+back.AllocatorStride))
	e.ternary(multiplyAdd.of(bits64), result, result, t2, t0)
	e.loadConstant(bits64, t0, back.Embedded(e.g, c))
	e.store(bits64, at(result, heap.ObjectClass), t0)
}

func (e *emitter) allocate(v *ssa.Value, result register, length int) {
	a, site, done := e.g.Shapes.Allocation(v.Class, length), e.g.SavedSite(v, code.Before), e.NewLabel()
	slow := e.g.OutOfLine(func() {
		e.loadConstant(bits64, t1, back.Embedded(e.g, a))
		e.request(back.RequestNew, site)
		e.move(bits64, result, t0)
		e.Jump(done)
	})
	e.load(bits64, t0, thread(back.Budget))
	e.doConstant(subWithFlags, bits64, t0, t0, int64(a.Size))
	e.store(bits64, thread(back.Budget), t0)
	e.jumpIf(less, slow)
	e.load(bits64, t1, thread(back.Allocators))
	if e.takeObject(result, v.Class, a.Allocator(), slow); length != 0 {
		e.loadConstant(bits32, t0, int64(length))
		e.store(bits32, at(result, heap.ObjectLength), t0)
	}
	e.Bind(done)
}

func (e *emitter) allocateArray(v *ssa.Value) {
	const size, budget = t1, t3
	c, length := v.Class, e.g.Use(v.Args[0])
	result := e.g.DefineApart(v)
	site, done := e.g.SavedSite(v, code.Before), e.NewLabel()
	slow := e.g.OutOfLine(func() {
		e.store(bits64, thread(back.Result), length)
		e.loadConstant(bits64, t1, back.Embedded(e.g, c))
		e.request(back.RequestNewArray, site)
		e.move(bits64, result, t0)
		e.Jump(done)
	})
	e.compareConstant(bits32, length, int64(goruntime.MaxShapeSize-heap.ArrayBase)>>c.ElementShift())
	e.jumpIf(above, slow)
	e.shiftBy(shiftLeft, bits32, size, length, int64(c.ElementShift()))
	e.doConstant(add, bits32, size, size, int64(heap.ArrayBase))
	e.load(bits64, budget, thread(back.Budget))
	e.do(subWithFlags, bits64, budget, budget, size)
	e.jumpIf(less, slow)
	e.doConstant(sub, bits32, t0, size, 1)
	e.doConstant(and, bits32, t0, t0, -back.ArrayGranule)
	e.load(bits64, t1, thread(back.Allocators))
	e.doShifted(add, bits64, t1, t1, t0, log2(int64(back.AllocatorSize/back.ArrayGranule)))
	e.takeObject(result, c, e.g.Shapes.Allocation(c, 0).Allocator(), slow)
	e.store(bits64, thread(back.Budget), budget)
	e.store(bits32, at(result, heap.ObjectLength), length)
	e.Bind(done)
}

func (e *emitter) box(v *ssa.Value) {
	number, cache, w := e.g.Use(v.Args[0]), v.Args[1], widthOf(v.Args[0].Type)
	result, outside, done := e.g.DefineApart(v), e.NewLabel(), e.NewLabel()
	e.doConstant(sub, w, t0, number, math.MinInt8)
	e.compareConstant(w, t0, int64(cache.Object().Len()))
	e.jumpIf(notBelow, outside)
	e.moveConstant(t1, cache)
	e.load(bits64, result, address{t1, t0, 3, int32(heap.ArrayBase)})
	e.Jump(done)
	e.Bind(outside)
	e.allocate(v, result, 0)
	e.store(w, at(result, int32(v.Int)), number)
	e.emit(fenceStores)
	e.Bind(done)
}

// swapLock enters or leaves a monitor. If the lock word is not the plain one, it counts a re-entry or leaves the monitor to Go.
func (e *emitter) swapLock(v *ssa.Value) {
	const found, owned, free = t0, t1, t2
	object := e.g.Use(v.Args[0])
	word, site, done := at(object, heap.ObjectLock), e.g.SavedSite(v, code.After), e.NewLabel()
	before, after, request, reentry, least := free, owned, int32(back.RequestLock), int64(heap.ReentryUnit), int64(0)
	if v.Op == ssa.Unlock {
		before, after, request, reentry, least = owned, free, back.RequestUnlock, -heap.ReentryUnit, heap.ReentryUnit
	}
	askGo := func() {
		e.move(bits64, t1, object)
		e.request(request, site)
	}
	if goruntime.DetectsRaces { // it sees only the locking that Go does
		askGo()
		return
	}
	e.load(bits32, free, word)
	e.doConstant(and, bits32, free, free, heap.SaltMask)
	e.load(bits32, owned, thread(back.LockID))
	e.do(or, bits32, owned, owned, free)
	e.move(bits32, found, before)
	e.ordered(replace, bits32, after, word, found)
	e.compare(bits32, found, before)
	e.jumpIf(notEqual, e.g.OutOfLine(func() {
		e.do(xor, bits32, found, found, owned)
		e.doConstant(sub, bits32, found, found, least)
		e.compareConstant(bits32, found, heap.ReentryMask-least)
		e.skipIf(notBelow, func() {
			e.loadConstant(bits32, t2, reentry)
			e.ordered(fetchAdd, bits32, t0, word, t2)
			e.Jump(done)
		})
		askGo()
		e.Jump(done)
	}))
	e.Bind(done)
}
