package arm64

import (
	"math/bits"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/jit/back"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

var fences = [...]instruction{ssa.AcquireFence: fenceLoads, ssa.ReleaseFence: fenceAll, ssa.FullFence: fenceAll, ssa.PublishFence: fenceStores}

func (e *emitter) Memory(v *ssa.Value) {
	switch v.Op {
	case ssa.Load:
		e.loadValue(v)
	case ssa.Store:
		e.storeValue(v)
	case ssa.Fence:
		e.emit(fences[v.Int])
	case ssa.Copy, ssa.Mismatch:
		e.onRanges(v)
	default:
		e.atomic(v)
	}
}

// place is the address of an access, in registers that are allocated.
func (e *emitter) place(v *ssa.Value) address {
	m := at(e.g.Use(v.Args[0]), int32(v.Int))
	if index := v.Index(); index != nil {
		m.index, m.scale = e.g.Use(index), v.Scale
	}
	return m
}

func widthOfKind(k heap.Kind) width {
	if k == ssa.LengthKind {
		return bits32
	}
	return width(log2(int64(k.Size())))
}

func log2(powerOfTwo int64) uint8 { return uint8(bits.TrailingZeros64(uint64(powerOfTwo))) }

func (e *emitter) loadValue(v *ssa.Value) {
	from, w, isSigned := e.place(v), widthOfKind(v.Mem), v.Mem == heap.KindByte || v.Mem == heap.KindShort
	switch result := e.g.Define(v); {
	case !v.Volatile && isSigned:
		e.transfer(loadingSigned, w, result, from)
	case !v.Volatile:
		e.load(w, result, from)
	case isFloat(result):
		e.ordered(loadAcquire, w, t0, from, 0)
		e.copy(w, result, t0)
	default:
		if e.ordered(loadAcquire, w, result, from, 0); isSigned {
			e.narrow(v.Mem, result, result)
		}
	}
}

func (e *emitter) storeValue(v *ssa.Value) {
	to, stored, w := e.place(v), v.Stored(), widthOfKind(v.Mem)
	if !stored.IsConst() { // it must be in its register before the paths part
		e.g.Use(stored)
	}
	e.barrier(v, to)
	switch from := e.useOrZero(t0, stored); {
	case !v.Volatile:
		e.store(w, to, from)
	case isFloat(from):
		e.copy(w, t0, from)
		e.ordered(storeRelease, w, t0, to, 0)
	default:
		e.ordered(storeRelease, w, from, to, 0)
	}
}

// barrier logs the reference that is about to be overwritten, while the collector marks.
func (e *emitter) barrier(v *ssa.Value, overwritten address) {
	if v.Mem != heap.KindRef || v.Fresh {
		return
	}
	done := e.NewLabel()
	e.load(bits32, t0, thread(back.Marking))
	e.jumpUnlessZero(bits32, t0, e.g.OutOfLine(func() {
		e.load(bits64, t1, overwritten)
		e.callStub(barrierStub)
		e.Jump(done)
	}))
	e.Bind(done)
}

func (e *emitter) atomic(v *ssa.Value) {
	to, stored, w, expected := e.place(v), e.g.Use(v.Stored()), widthOfKind(v.Mem), back.NoRegister
	if v.Op == ssa.Replace {
		expected = e.g.Use(v.Args[len(v.Args)-2])
	}
	switch e.barrier(v, to); v.Op {
	case ssa.Exchange:
		e.ordered(exchange, w, t0, to, stored)
	case ssa.FetchAdd:
		e.ordered(fetchAdd, w, t0, to, stored)
	default:
		e.move(w, t0, expected)
		e.ordered(replace, w, stored, to, t0)
	}
	e.move(w, e.g.Define(v), t0)
}

// onRanges calls a stub with two addresses in t0 and t1, and a number of bytes in t2.
func (e *emitter) onRanges(v *ssa.Value) {
	var r [5]register
	for i, arg := range v.Args {
		r[i] = e.g.Use(arg)
	}
	e.do(add, bits64, t0, r[0], r[1])
	e.do(add, bits64, t1, r[2], r[3])
	e.move(bits64, t2, r[4])
	if v.Op == ssa.Copy {
		e.callStub(copyStub)
		return
	}
	e.callStub(mismatchStub)
	e.move(bits64, e.g.Define(v), t0)
}
