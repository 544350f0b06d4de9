package amd64

import (
	"github.com/gojvm/gojvm/interp/internal/goruntime"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/jit/back"
)

// The indexes of back.Stubs.Own. None of them pushes anything: the word below
// a return address is one that the collector takes for a pointer.
const (
	saveStub     = iota // EAX has the registers with references, and the request above them; R11 the operand
	exitStub            // likewise, with no request or operand
	helpStub            // RAX has the helper, and R11 the arguments that are references
	dispatchStub        // turns the resolved method in RAX into something to call
	subtypeStub         // sets the flags equal if the class in RAX is a subtype of that in R11
	barrierStub         // logs R11
	copyStub
	mismatchStub
)

const requestShift = 16

type stubWriter struct {
	assembler
	back.Stubs
	toGo, save, restore back.Label
}

// Stubs implements back.Target.
func (Target) Stubs() ([]byte, back.Stubs) {
	w := &stubWriter{}
	w.toGo, w.save, w.restore = w.NewLabel(), w.NewLabel(), w.NewLabel()
	w.leaving()
	w.entering()
	w.saving()
	w.dispatching(w.calling())
	w.subtype()
	w.copying()
	w.mismatch()
	return w.Link(0), w.Stubs
}

func (w *stubWriter) start() uintptr {
	w.align(32)
	return uintptr(w.here())
}

func saved(i register) operand    { return thread(back.Saved + int32(i)*slotSize) }
func savedRef(i register) operand { return thread(back.Saved + int32(i)*slotSize + 8) }

// borrow frees registers for a stub, and returns what gives them back.
func (w *stubWriter) borrow(registers ...register) (giveBack func()) {
	for _, r := range registers {
		w.store(bits64, saved(r), r)
	}
	return func() {
		for _, r := range registers {
			w.load(bits64, r, saved(r))
		}
	}
}

func (w *stubWriter) ask(request int32) {
	w.storeConstant(bits32, thread(back.Request), request)
	w.Jump(w.toGo)
}

// leaving has the way to Go, which finds RSP at a return address.
func (w *stubWriter) leaving() {
	w.Bind(w.toGo)
	w.store(bits64, thread(back.SP), rsp)
	w.load(bits64, rsp, thread(back.GoSP))
	w.load(bits64, rbp, thread(back.GoFramePointer))
	w.jumpIndirect(thread(back.ServeAddress))
	for isRef := range w.Diverted {
		w.Diverted[isRef] = w.start()
		w.returned(isRef == 1, back.RequestDiverted)
	}
}

func (w *stubWriter) returned(isRef bool, request int32) {
	if w.store(bits64, thread(back.Result), rax); isRef {
		w.store(bits64, thread(back.Result+8), rax)
	}
	w.doConstant(sub, bits64, in(rsp), 8)
	w.ask(request)
}

func (w *stubWriter) entering() {
	arguments := func() {
		for i, r := range convention.Arguments {
			w.load(bits64, r, saved(register(i)))
		}
	}
	for isRef := range w.Begin {
		w.Begin[isRef] = w.start()
		arguments()
		w.doConstant(add, bits64, in(rsp), 8)
		w.callIndirect(thread(back.JumpTarget))
		w.returned(isRef == 1, back.RequestReturned)
	}
	w.Call = w.start()
	arguments()
	w.jumpIndirect(thread(back.JumpTarget))

	w.Return = w.start()
	w.load(bits64, rax, thread(back.Result))
	w.bytes(opReturn)

	w.Handle = w.start()
	w.load(bits64, rax, thread(back.Result))
	w.doConstant(add, bits64, in(rsp), 8)
	w.jumpIndirect(thread(back.JumpTarget))
}

// saveIfRef saves a register, in both words if a bit of another says that it has a reference.
func (w *stubWriter) saveIfRef(r, index, mask, scratch register) {
	w.store(bits64, saved(index), r)
	w.zero(scratch)
	w.testConstant(in(mask), 1<<index)
	w.moveIf(notEqual, bits64, scratch, in(r))
	w.store(bits64, savedRef(index), scratch)
}

func (w *stubWriter) saving() {
	w.Own[barrierStub] = w.start()
	w.test(bits64, r11)
	w.skipIf(notEqual, func() { w.bytes(opReturn) })
	w.load(bits64, rax, thread(back.BarrierCount))
	w.store(bits64, indexed(context, rax, 3, back.BarrierLog), r11)
	w.doConstant(add, bits32, in(rax), 1)
	w.store(bits64, thread(back.BarrierCount), rax)
	w.doConstant(compare, bits32, in(rax), goruntime.BarrierLogSize)
	w.skipIf(equal, func() { w.bytes(opReturn) })
	w.loadConstant(rax, goruntime.RequestFlush<<requestShift)
	w.Jump(w.save)

	w.Own[exitStub] = w.start()
	w.doConstant(or, bits32, in(rax), back.RequestExit<<requestShift)
	w.zero(r11)
	w.Own[saveStub] = uintptr(w.here())
	w.Bind(w.save)
	w.store(bits64, thread(back.Operand), r11)
	for r := range convention.General.All() {
		w.saveIfRef(r, r, rax, r11)
	}
	eachFloat := func(op vexOp) {
		for r := range convention.Float.All() {
			w.vex(op|vexWide, r, 0, thread(back.Floats+8*int32(r-back.FirstFloat)))
		}
	}
	eachFloat(fromVector)
	w.shift(unsigned, bits32, rax, requestShift)
	w.store(bits32, thread(back.Request), rax)
	w.addressOf(rax, w.restore)
	w.store(bits64, thread(back.Resume), rax)
	w.Jump(w.toGo)

	w.Restore = w.start()
	w.Bind(w.restore)
	for r := range convention.General.All() {
		w.load(bits64, r, saved(r))
	}
	eachFloat(toVector)
	w.load(bits64, rax, thread(back.Result))
	w.bytes(opReturn)
}

// calling has the stubs by which Go runs a callee. It returns that for a method which no table has.
func (w *stubWriter) calling() (unknown back.Label) {
	pass := func(request int32) {
		w.store(bits64, thread(back.Operand), rax)
		for i, r := range convention.Arguments {
			w.saveIfRef(r, register(i), r11, rax)
		}
		w.ask(request)
	}
	w.Own[helpStub] = w.start()
	pass(back.RequestHelp)

	w.Interpreter = w.start()
	w.load(bits32, r11, at(rax, heap.MethodRefArgs))
	pass(back.RequestInvoke)

	unknown = w.boundLabel()
	w.load(bits64, rax, in(r11))
	w.load(bits32, r11, at(rax, heap.MethodRefArgs))
	pass(back.RequestDispatch)
	return unknown
}

// dispatching is heap.Class.Selected. For a miss it gives what looks like a method, and leaves the resolved one in R11.
func (w *stubWriter) dispatching(unknown back.Label) {
	w.Own[dispatchStub] = w.start()
	const table, index, mask = r10, rbx, rbp // a call is about to overwrite them anyway
	found := w.NewLabel()
	w.load(bits64, table, at(convention.Arguments[0], heap.ObjectClass))
	w.load(bits64, table, at(table, heap.ClassDispatch))
	w.load(bits32, mask, at(table, heap.TableEntries+sliceLength))
	w.doConstant(sub, bits32, in(mask), 1)
	w.load(bits32, index, at(rax, heap.MethodSelector))
	probe := w.boundLabel()
	w.do(and, bits32, index, in(mask))
	w.load(bits32, r11, in(index))
	w.shift(toTheLeft, bits32, r11, entryShift)
	w.do(add, bits64, r11, at(table, heap.TableEntries))
	w.doConstant(add, bits32, in(index), 1)
	w.do(compare, bits64, rax, at(r11, heap.EntryResolved))
	w.jumpIf(equal, found)
	w.doConstant(compare, bits64, at(r11, heap.EntryResolved), 0)
	w.jumpIf(notEqual, probe)
	w.load(bits64, r11, in(rax))
	w.addressOf(rax, unknown)
	w.store(bits64, thread(back.JumpTarget), rax)
	w.address(bits64, rax, thread(back.JumpTarget-heap.MethodEntry))
	w.bytes(opReturn)
	w.Bind(found)
	w.load(bits64, rax, at(r11, heap.EntrySelected))
	w.bytes(opReturn)
}

// subtype is heap.Class.IsSubtypeOf.
func (w *stubWriter) subtype() {
	w.Own[subtypeStub] = w.start()
	const class, target, index = rax, r11, rcx
	giveBack, done, no, arrays := w.borrow(index, rdx), w.NewLabel(), w.NewLabel(), w.NewLabel()
	again := w.boundLabel()
	w.load(bits32, index, at(target, heap.ClassPosition))
	w.do(compare, bits64, target, indexed(class, index, 3, heap.ClassDisplay))
	w.jumpIf(equal, done)
	w.doConstant(compare, bits32, in(index), heap.DisplayDepth)
	w.jumpIf(below, done)
	w.load(bits64, rdx, at(class, heap.ClassFilter))
	w.op(bits64, opTest, rdx, at(target, heap.ClassBit))
	w.jumpIf(equal, no)

	w.load(bits64, rdx, at(class, heap.ClassOthers))
	w.load(bits64, index, at(class, heap.ClassOthers+sliceLength))
	search := w.boundLabel()
	w.doConstant(sub, bits64, in(index), 1)
	w.jumpIf(below, arrays)
	w.do(compare, bits64, target, indexed(rdx, index, 3, 0))
	w.jumpIf(notEqual, search)
	w.load(bits32, index, at(target, heap.ClassPosition))
	w.store(bits64, indexed(class, index, 3, heap.ClassDisplay), target) // what it overwrites is a supertype, and so stays alive
	w.Jump(done)

	w.Bind(arrays)
	for _, r := range [...]register{class, target} {
		w.load(bits64, r, at(r, heap.ClassComponent))
		w.test(bits64, r)
		w.jumpIf(equal, no)
	}
	w.Jump(again)

	w.Bind(no)
	w.test(bits64, rsp)
	w.Bind(done)
	giveBack()
	w.bytes(opReturn)
}
