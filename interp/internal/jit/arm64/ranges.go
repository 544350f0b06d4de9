package arm64

// The stubs in this file take two addresses in t0 and t1, and a number of bytes in t2.

// copying moves each aligned word whole, since the collector and other threads may be reading.
func (w *stubWriter) copying() {
	w.Own[copyStub] = w.start()
	const to, from, count = t0, t1, t2
	long := w.NewLabel()
	w.compareConstant(bits64, count, 32)
	w.jumpIf(above, long)
	// Copying the first and the last so many bytes copies all, if there are at most twice as many.
	for _, each := range [...]width{bits128, bits64, bits32, bits16, bits8} {
		w.doConstant(subWithFlags, bits64, t3, count, 1<<each)
		w.skipIf(below, func() {
			w.load(each, f0, at(from, 0))
			w.load(each, f1, address{from, t3, 0, 0})
			w.store(each, at(to, 0), f0)
			w.store(each, address{to, t3, 0, 0}, f1)
			w.emit(ret)
		})
	}
	w.emit(ret)
	w.Bind(long)
	w.copyLong()
}

// copyLong copies 16 bytes at a time, from the end if the target starts inside the source.
func (w *stubWriter) copyLong() {
	const to, from, last, next, size = t0, t1, t2, t3, 16
	backward := w.NewLabel()
	w.do(sub, bits64, next, to, from)
	w.compare(bits64, next, last)
	w.doConstant(sub, bits64, last, last, size)
	w.jumpIf(below, backward)

	w.load(bits128, f1, address{from, last, 0, 0})
	w.loadConstant(bits64, next, 0)
	forward := w.boundLabel()
	w.load(bits128, f0, address{from, next, 0, 0})
	w.store(bits128, address{to, next, 0, 0}, f0)
	w.doConstant(add, bits64, next, next, size)
	w.compare(bits64, next, last)
	w.jumpIf(below, forward)
	w.store(bits128, address{to, last, 0, 0}, f1)
	w.emit(ret)

	w.Bind(backward)
	w.load(bits128, f1, at(from, 0))
	again := w.boundLabel()
	w.load(bits128, f0, address{from, last, 0, 0})
	w.store(bits128, address{to, last, 0, 0}, f0)
	w.doConstant(subWithFlags, bits64, last, last, size)
	w.jumpIf(above, again)
	w.store(bits128, at(to, 0), f1)
	w.emit(ret)
}

// mismatch gives its result in t0. It reads nothing beyond the ranges.
func (w *stubWriter) mismatch() {
	w.Own[mismatchStub] = w.start()
	const a, b, count, alike, difference, other = t0, t1, t2, t3, t4, overflow // no address here needs the last
	differs, done := w.NewLabel(), w.NewLabel()
	w.loadConstant(bits64, alike, 0)
	for _, each := range [...]width{bits64, bits8} {
		again, fewer := w.boundLabel(), w.NewLabel()
		w.doConstant(add, bits64, other, alike, 1<<each)
		w.compare(bits64, other, count)
		w.jumpIf(above, fewer)
		w.load(each, difference, address{a, alike, 0, 0})
		w.load(each, other, address{b, alike, 0, 0})
		w.do(xor, bits64, difference, difference, other)
		w.jumpUnlessZero(bits64, difference, differs)
		w.doConstant(add, bits64, alike, alike, 1<<each)
		w.Jump(again)
		w.Bind(fewer)
	}
	w.Jump(done)
	w.Bind(differs)
	w.trailingZeros(bits64, difference, difference)
	w.shiftBy(shiftUnsigned, bits64, difference, difference, 3)
	w.do(add, bits64, alike, alike, difference)
	w.Bind(done)
	w.move(bits64, t0, alike)
	w.emit(ret)
}
