package verifier

import (
	"slices"

	"github.com/gojvm/gojvm/classfile"
)

const subroutineRules = "4.10.2.5"

// A subroutine is code that jsr instructions lead to. One frame serves all its
// callers, and on return each gets back its own types for the locals that the
// subroutine did not touch (JVMS §4.10.2.5).
type subroutine struct {
	callers []caller
	waiting []caller // those whose frame has changed since the last return

	ret  int   // the offset of its one ret instruction, or -1
	exit frame // in which that last ran
}

// A caller is a jsr instruction.
type caller struct{ pc, next int }

// A call is a subroutine under way, in a list from the innermost outward. It
// never changes, so frames share it.
type call struct {
	entry int
	outer *call
	depth int
	// touched is not top for the locals that were used while this call was the
	// innermost. Those of inner calls count too, and are added as they end.
	touched slots
}

func (c *call) level() int {
	if c == nil {
		return 0
	}
	return c.depth
}

func isJsr(op classfile.Opcode) bool { return op == classfile.OpJsr || op == classfile.OpJsrW }

func (v *inferrer) noteCaller() {
	if v.subroutines == nil {
		v.subroutines = map[int]*subroutine{}
	}
	s := v.subroutines[v.in.Target]
	if s == nil {
		s = &subroutine{ret: -1}
		v.subroutines[v.in.Target] = s
	}
	s.callers = append(s.callers, caller{v.in.PC, v.in.Next()})
	v.joins.add(v.in.PC)
}

// touch notes that the subroutine under way, if any, used a local.
func (m *machine) touch(index int) {
	if m.calls == nil || m.calls.touched.get(index) != topType {
		return
	}
	c := *m.calls
	m.set(&c.touched, index, intType)
	c.touched.share()
	m.calls = &c
}

func (v *inferrer) touchOperand() {
	switch v.in.Op.Format() {
	case classfile.FormatImplicitLocal, classfile.FormatLocal, classfile.FormatIinc:
		for i := range localType(v.in.Op).slots() {
			v.touch(v.in.Index + i)
		}
	}
}

// forgetNewObjects keeps uninitialized objects from passing into or out of a
// subroutine. That does not count as touching them.
func (v *inferrer) forgetNewObjects() {
	calls := v.calls
	v.calls = nil
	v.replaceUninitialized(func(t vtype) vtype {
		if t == uninitializedThisType {
			return t
		}
		return topType
	})
	v.calls = calls
}

func (v *inferrer) jsr() {
	entry := v.in.Target
	v.work += v.calls.level()
	for c := v.calls; c != nil; c = c.outer {
		if c.entry == entry {
			v.reject(subroutineRules, "Recursive call to jsr entry")
		}
	}
	v.calls = &call{entry: entry, outer: v.calls, depth: v.calls.level() + 1, touched: makeSlots(v.code.MaxLocals)}
	v.push(withPayload(kindReturnAddress, entry))
}

func (v *inferrer) enterSubroutine() {
	if s := v.subroutines[v.in.Target]; s.ret >= 0 {
		s.waiting = append(s.waiting, caller{v.in.PC, v.in.Next()})
		v.changed.add(s.ret)
	}
	v.flowTo(v.in.Target, &v.frame)
}

// leaveSubroutine passes the frame of a ret to the instruction after each jsr.
// It may leave several subroutines at once.
func (v *inferrer) leaveSubroutine() {
	entry := v.locals.get(v.in.Index).payload()
	s := v.subroutines[entry]
	ending := v.calls
	for ending != nil && ending.entry != entry {
		ending = v.withTouched(ending.outer, ending.touched)
	}
	switch {
	case s.callers[len(s.callers)-1].next == len(v.index):
		v.reject(inferenceRules, "Falling off the end of the code")
	case s.ret >= 0 && s.ret != v.in.PC:
		v.reject(subroutineRules, "Multiple returns to single jsr")
	case ending == nil:
		v.reject(subroutineRules, "Illegal return from subroutine")
	}
	if v.err != nil {
		return
	}

	callers := s.waiting
	if s.ret < 0 || !v.sameOutcome(&s.exit, &ending.touched) {
		callers = s.callers
	}
	s.ret, s.exit, s.waiting = v.in.PC, v.share(), s.waiting[:0]
	after := s.exit
	after.calls = v.withTouched(ending.outer, ending.touched)
	v.work += len(callers)
	for _, c := range slices.Backward(callers) {
		if atJsr := v.frameAt(c.pc); atJsr != nil {
			after.locals = v.combine(&atJsr.locals, &v.locals, &ending.touched, second)
			v.flowTo(c.next, &after)
		}
	}
}

func second(_, b vtype) vtype { return b }

// sameOutcome reports whether callers cannot tell the current frame from an earlier one.
func (v *inferrer) sameOutcome(earlier *frame, touched *slots) bool {
	v.scratch = v.differences(v.scratch[:0], &v.stack, &earlier.stack, v.height, false)
	return len(v.scratch) == 0 && v.flags == earlier.flags && v.calls == earlier.calls &&
		v.combine(&earlier.locals, &v.locals, touched, second).root == earlier.locals.root
}

// withTouched returns c with more locals touched, which is c itself if they were already.
func (v *inferrer) withTouched(c *call, touched slots) *call {
	if c == nil {
		return nil
	}
	v.work++
	more := *c
	if more.touched = v.combine(&more.touched, &touched, &touched, second); more.touched.root == c.touched.root {
		return c
	}
	result := more
	return &result
}

// mergeCalls keeps the calls that are under way on both paths, with the locals
// touched on either. It returns old itself if that says nothing new.
func (v *inferrer) mergeCalls(old, incoming *call) *call {
	if old == nil || old == incoming {
		return old
	}
	var olds, incomings []*call // outermost last
	merged := old
	for merged != incoming {
		if merged.level() >= incoming.level() {
			olds, merged = append(olds, merged), merged.outer
		} else {
			incomings, incoming = append(incomings, incoming), incoming.outer
		}
	}
	// absorb takes the outermost count incoming calls, as if they had ended inside merged.
	absorb := func(count int) {
		for _, c := range incomings[len(incomings)-count:] {
			merged = v.withTouched(merged, c.touched)
		}
		incomings = incomings[:len(incomings)-count]
	}
	for _, c := range slices.Backward(olds) {
		match := len(incomings) - 1
		for match >= 0 && incomings[match].entry != c.entry {
			match--
		}
		v.work += len(incomings) - match
		if match < 0 {
			merged = v.withTouched(merged, c.touched)
			continue
		}
		absorb(len(incomings) - 1 - match)
		if merged != c.outer {
			c = &call{entry: c.entry, outer: merged, depth: merged.level() + 1, touched: c.touched}
		}
		merged = c
		absorb(1)
	}
	absorb(len(incomings))
	return merged
}
