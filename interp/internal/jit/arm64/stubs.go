package arm64

import (
	"github.com/gojvm/gojvm/interp/internal/goruntime"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/jit/back"
)

// The indexes of back.Stubs.Own. None of them has a frame, or calls another.
const (
	saveStub     = iota // t0 has the registers with references, t1 the operand and t2 the request
	exitStub            // likewise, with no request or operand
	helpStub            // t0 has the helper, and t1 the arguments that are references
	dispatchStub        // goes on to what the receiver runs for the resolved method in t0
	subtypeStub         // sets the flags equal if the class in t0 is a subtype of that in t1
	barrierStub         // logs t1
	copyStub
	mismatchStub
)

type stubWriter struct {
	assembler
	back.Stubs
	toGo back.Label
}

// Stubs implements back.Target.
func (Target) Stubs() ([]byte, back.Stubs) {
	w := &stubWriter{}
	w.leaving()
	w.entering()
	w.saving()
	w.calling()
	w.dispatching()
	w.subtype()
	w.copying()
	w.mismatch()
	return w.Link(0), w.Stubs
}

func (w *stubWriter) start() uintptr {
	w.align(16)
	return uintptr(w.here()) * instructionSize
}

func (w *stubWriter) ask(request int32) {
	w.loadConstant(bits32, t2, int64(request))
	w.Jump(w.toGo)
}

// leaving has the way to Go, with the request in t2.
func (w *stubWriter) leaving() {
	w.toGo = w.boundLabel()
	w.store(bits32, thread(back.Request), t2)
	w.store(bits64, returnAddress, link)
	w.store(bits64, thread(back.SP), frame)
	w.load(bits64, link, thread(back.GoLinkage))
	w.load(bits64, t1, thread(back.ServeAddress))
	w.jumpTo(t1)
	for isRef := range w.Diverted {
		w.Diverted[isRef] = w.start()
		w.returned(isRef == 1, back.RequestDiverted)
	}
}

func (w *stubWriter) returned(isRef bool, request int32) {
	if w.store(bits64, thread(back.Result), t0); isRef {
		w.store(bits64, thread(back.Result+8), t0)
	}
	w.ask(request)
}

func (w *stubWriter) entering() {
	targetAndArguments := func() {
		w.load(bits64, t1, thread(back.JumpTarget))
		for i, r := range convention.Arguments {
			w.load(bits64, r, thread(back.Saved+int32(i)*slotSize))
		}
	}
	for isRef := range w.Begin {
		w.Begin[isRef] = w.start()
		targetAndArguments()
		w.callAt(t1)
		w.returned(isRef == 1, back.RequestReturned)
	}
	w.Call = w.start()
	targetAndArguments()
	w.load(bits64, link, returnAddress)
	w.jumpTo(t1)

	w.Return = w.start()
	w.load(bits64, t0, thread(back.Result))
	w.returnToCaller()

	w.Handle = w.start()
	w.load(bits64, t0, thread(back.Result))
	w.load(bits64, t1, thread(back.JumpTarget))
	w.jumpTo(t1)
}

// save stores registers by their numbers, in both words if a bit of another says that they have references.
func (w *stubWriter) save(registers back.RegisterSet, refs register) {
	base := w.resolve(t4, thread(back.Saved))
	for r := range registers.All() {
		w.doConstant(andWithFlags, bits32, zero, refs, 1<<r)
		w.doIf(choose.of(bits64), notEqual, t3, r, zero)
		w.transferPair(storing, r, t3, base, int32(r)*slotSize)
	}
}

func (w *stubWriter) transferFloats(direction instruction) {
	base := w.resolve(t3, thread(back.Floats))
	for r := back.FirstFloat; convention.Float.Has(r); r += 2 {
		w.transferPair(direction, r, r+1, base, 8*int32(r-back.FirstFloat))
	}
}

func (w *stubWriter) saving() {
	save, restore, done := w.NewLabel(), w.NewLabel(), w.NewLabel()
	w.Own[barrierStub] = w.start()
	w.jumpIfZero(bits64, t1, done)
	w.load(bits64, t0, thread(back.BarrierCount))
	w.store(bits64, address{context, t0, 3, back.BarrierLog}, t1)
	w.doConstant(add, bits64, t0, t0, 1)
	w.store(bits64, thread(back.BarrierCount), t0)
	w.compareConstant(bits64, t0, goruntime.BarrierLogSize)
	w.jumpIf(notEqual, done)
	w.loadConstant(bits32, t0, 0)
	w.loadConstant(bits32, t2, goruntime.RequestFlush)
	w.Jump(save)
	w.Bind(done)
	w.emit(ret)

	w.Own[exitStub] = w.start()
	w.loadConstant(bits64, t1, 0)
	w.loadConstant(bits32, t2, back.RequestExit)
	w.Own[saveStub] = w.start()
	w.Bind(save)
	w.store(bits64, thread(back.Operand), t1)
	w.save(convention.General, t0)
	w.transferFloats(storing)
	w.addressOf(t0, restore)
	w.store(bits64, thread(back.Resume), t0)
	w.Jump(w.toGo)

	w.Restore = w.start()
	w.Bind(restore)
	for r := range convention.General.All() {
		w.load(bits64, r, thread(back.Saved+int32(r)*slotSize))
	}
	w.transferFloats(loading)
	w.load(bits64, t0, thread(back.Result))
	w.returnToCaller()
}

// pass has Go make a call. The arguments are the first registers, so each is saved under its own number.
func (w *stubWriter) pass(request int32) {
	w.store(bits64, thread(back.Operand), t0)
	w.save(back.SetOf(convention.Arguments...), t1)
	w.ask(request)
}

func (w *stubWriter) calling() {
	w.Own[helpStub] = w.start()
	w.pass(back.RequestHelp)

	w.Interpreter = w.start()
	w.load(bits32, t1, at(t0, heap.MethodRefArgs))
	w.pass(back.RequestInvoke)
}

// dispatching is heap.Class.Selected.
func (w *stubWriter) dispatching() {
	w.Own[dispatchStub] = w.start()
	const entries, mask, index, entry, key = t1, t2, t3, t4, 8 // which the call is about to overwrite anyway
	found := w.NewLabel()
	w.loadTable(entries, mask)
	w.load(bits32, index, at(t0, heap.MethodSelector))
	probe := w.boundLabel()
	w.do(and, bits32, index, index, mask)
	w.doShifted(add, bits64, entry, entries, index, entryShift)
	w.doConstant(add, bits32, index, index, 1)
	w.loadResolved(key, entry)
	w.compare(bits64, key, t0)
	w.jumpIf(equal, found)
	w.jumpUnlessZero(bits64, key, probe)
	w.load(bits32, t1, at(t0, heap.MethodRefArgs))
	w.pass(back.RequestDispatch)

	w.Bind(found)
	w.load(bits64, t0, at(entry, heap.EntrySelected))
	w.load(bits64, t1, at(t0, heap.MethodEntry))
	w.jumpTo(t1)
}

// subtype is heap.Class.IsSubtypeOf.
func (w *stubWriter) subtype() {
	w.Own[subtypeStub] = w.start()
	const class, target, index, other = t0, t1, t2, t3
	done, no, arrays := w.NewLabel(), w.NewLabel(), w.NewLabel()
	display := address{class, index, 3, heap.ClassDisplay}
	again := w.boundLabel()
	w.load(bits32, index, at(target, heap.ClassPosition))
	w.load(bits64, other, display)
	w.compare(bits64, other, target)
	w.jumpIf(equal, done)
	w.compareConstant(bits32, index, heap.DisplayDepth)
	w.jumpIf(below, done)
	w.load(bits64, t2, at(class, heap.ClassFilter))
	w.load(bits64, t3, at(target, heap.ClassBit))
	w.do(and, bits64, t2, t2, t3)
	w.jumpIfZero(bits64, t2, no)

	w.load(bits64, index, at(class, heap.ClassOthers+sliceLength))
	search := w.boundLabel()
	w.doConstant(subWithFlags, bits64, index, index, 1)
	w.jumpIf(below, arrays)
	w.load(bits64, other, at(class, heap.ClassOthers))
	w.load(bits64, other, address{other, index, 3, 0})
	w.compare(bits64, other, target)
	w.jumpIf(notEqual, search)
	w.load(bits32, index, at(target, heap.ClassPosition))
	w.store(bits64, display, target) // what it overwrites is a supertype, and so stays alive
	w.emit(ret)

	w.Bind(arrays)
	for _, r := range [...]register{class, target} {
		w.load(bits64, r, at(r, heap.ClassComponent))
		w.jumpIfZero(bits64, r, no)
	}
	w.Jump(again)

	w.Bind(no)
	w.compare(bits64, context, zero)
	w.Bind(done)
	w.emit(ret)
}
