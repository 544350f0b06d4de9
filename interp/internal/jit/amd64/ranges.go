package amd64

import (
	"math"

	"github.com/gojvm/gojvm/interp/internal/jit/back"
)

// The stubs in this file take two addresses in RAX and R11, and a number of bytes in Compiled.Result.

const count = rcx

func (a *assembler) clearUpperHalves() { a.bytes(0xc5, 0xf8, 0x77) }

// copying moves each aligned word whole, since the collector and other threads may be reading.
func (w *stubWriter) copying() {
	w.Own[copyStub] = w.start()
	const to, from = rax, r11
	giveBack := w.borrow(count)
	finish := func() {
		giveBack()
		w.bytes(opReturn)
	}
	// ends copies the first and the last so many bytes, which is all if there are at most twice as many.
	ends := func(size int32, load, store vexOp) {
		w.vex(load, xmm14, 0, at(from, 0))
		w.vex(load, xmm15, 0, indexed(from, count, 0, -size))
		w.vex(store, xmm14, 0, at(to, 0))
		w.vex(store, xmm15, 0, indexed(to, count, 0, -size))
		finish()
	}
	atLeast := func(size int32, emit func()) {
		w.doConstant(compare, bits64, in(count), size)
		w.skipIf(below, emit)
	}
	long := w.NewLabel()
	w.load(bits64, count, thread(back.Result))
	w.doConstant(compare, bits64, in(count), 32)
	w.jumpIf(above, long)
	atLeast(16, func() { ends(16, loadVector, storeVector) })
	atLeast(8, func() { ends(8, toVector|vexWide, fromVector|vexWide) })
	atLeast(4, func() { ends(4, toVector, fromVector) })
	atLeast(2, func() {
		w.op(bits32, opLoadChar, count, indexed(from, count, 0, -2))
		w.op(bits32, opLoadChar, from, at(from, 0))
		w.store(bits16, at(to, 0), from)
		w.do(add, bits64, to, thread(back.Result))
		w.store(bits16, at(to, -2), count)
		finish()
	})
	atLeast(1, func() {
		w.op(bits32, opLoadByte, from, at(from, 0))
		w.store(bits8, at(to, 0), from)
	})
	finish()

	w.Bind(long)
	w.copyLong()
	w.clearUpperHalves()
	finish()
}

// copyLong copies more than 32 bytes, from the end if the target starts inside the source.
func (w *stubWriter) copyLong() {
	const to, from, size = rax, r11, 32
	load, store := loadVector|vex256, storeVector|vex256
	backward, done := w.NewLabel(), w.NewLabel()
	w.do(sub, bits64, to, in(from))
	w.do(compare, bits64, to, in(count))
	w.address(bits64, to, indexed(to, from, 0, 0))
	w.jumpIf(below, backward)

	w.vex(load, xmm15, 0, indexed(from, count, 0, -size))
	forward := w.boundLabel()
	w.vex(load, xmm14, 0, at(from, 0))
	w.vex(store, xmm14, 0, at(to, 0))
	w.doConstant(add, bits64, in(from), size)
	w.doConstant(add, bits64, in(to), size)
	w.doConstant(sub, bits64, in(count), size)
	w.doConstant(compare, bits64, in(count), size)
	w.jumpIf(above, forward)
	w.vex(store, xmm15, 0, indexed(to, count, 0, -size))
	w.Jump(done)

	w.Bind(backward)
	w.vex(load, xmm15, 0, at(from, 0))
	again := w.boundLabel()
	w.vex(load, xmm14, 0, indexed(from, count, 0, -size))
	w.vex(store, xmm14, 0, indexed(to, count, 0, -size))
	w.doConstant(sub, bits64, in(count), size)
	w.doConstant(compare, bits64, in(count), size)
	w.jumpIf(above, again)
	w.vex(store, xmm15, 0, at(to, 0))
	w.Bind(done)
}

// mismatch gives its result in RAX. It reads nothing beyond the ranges.
func (w *stubWriter) mismatch() {
	w.Own[mismatchStub] = w.start()
	const a, b, alike, scratch = rax, r11, rcx, rdx
	giveBack, done := w.borrow(alike, scratch), w.NewLabel()
	// steps compares so many bytes at a time, while there are as many. At a difference, the flags are not equal.
	steps := func(size int32, compareNext func(), differs back.Label) {
		again, fewer := w.boundLabel(), w.NewLabel()
		w.address(bits64, scratch, at(alike, size))
		w.do(compare, bits64, scratch, thread(back.Result))
		w.jumpIf(above, fewer)
		compareNext()
		w.jumpIf(notEqual, differs)
		w.doConstant(add, bits64, in(alike), size)
		w.Jump(again)
		w.Bind(fewer)
	}
	inVector, inWord := w.NewLabel(), w.NewLabel()
	w.zero(alike)
	steps(16, func() {
		w.vex(loadVector, xmm14, 0, indexed(a, alike, 0, 0))
		w.vex(equalBytes, xmm14, xmm14, indexed(b, alike, 0, 0))
		w.vex(signsOfBytes, scratch, 0, in(xmm14))
		w.doConstant(xor, bits32, in(scratch), math.MaxUint16)
	}, inVector)
	steps(4, func() {
		w.load(bits32, scratch, indexed(a, alike, 0, 0))
		w.do(xor, bits32, scratch, indexed(b, alike, 0, 0))
	}, inWord)
	steps(1, func() {
		w.op(bits32, opLoadByte, scratch, indexed(a, alike, 0, 0))
		w.op(bits8, int(compare)<<3|2, scratch, indexed(b, alike, 0, 0))
	}, done)
	w.Bind(done)
	w.load(bits64, rax, in(alike))
	giveBack()
	w.bytes(opReturn)

	for inBits, label := range [...]back.Label{inVector, inWord} {
		w.Bind(label)
		w.count(opTrailingZeros, bits32, scratch, in(scratch))
		w.shift(unsigned, bits32, scratch, uint8(3*inBits))
		w.do(add, bits64, alike, in(scratch))
		w.Jump(done)
	}
}
