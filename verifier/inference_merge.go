package verifier

import "fmt"

// flowTo merges a frame into the one at pc (JVMS §4.10.2.2).
func (v *inferrer) flowTo(pc int, from *frame) {
	if pc == len(v.index) {
		v.reject(inferenceRules, "Falling off the end of the code")
	}
	if !v.withinBudget() {
		return
	}
	to := v.frameAt(pc)
	if to == nil {
		v.frames = append(v.frames, from.share())
		v.index[pc] = int32(len(v.frames))
		v.changed.add(pc)
		return
	}
	stack, locals, rest := v.mergeStack(pc, from, to), v.mergeLocals(from, to), v.mergeRest(from, to)
	if stack || locals || rest {
		v.changed.add(pc)
	}
}

// Each merge function reports whether it changed the frame to. HotSpot leaves
// slots alone as long as they accept the new type. After one that does not, it
// takes common types, for which an interface is just an Object. Computed frames
// always take common types.

func (v *inferrer) mergeStack(pc int, from, to *frame) bool {
	if from.height != to.height {
		v.rejectMerge(fmt.Sprintf("Inconsistent stack height %d != %d", from.height, to.height), pc, from, to)
		return false
	}
	v.scratch = v.differences(v.scratch[:0], &from.stack, &to.stack, to.height, false)
	v.work += len(v.scratch)
	fits := !v.framing
	for k := len(v.scratch) - 1; k >= 0 && fits; k-- {
		i := int(v.scratch[k])
		fits = v.accepts(from.stack.get(i), to.stack.get(i))
	}
	changed := false
	for k := len(v.scratch) - 1; k >= 0 && !fits && v.err == nil; k-- {
		i := int(v.scratch[k])
		old, incoming := to.stack.get(i), from.stack.get(i)
		if common := v.commonType(old, incoming); common == topType && v.inferring {
			v.rejectMerge("Mismatched stack types", pc, from, to).setMismatch(stackSlot(i), v.describe(old), v.describe(incoming))
		} else if common != old {
			v.set(&to.stack, i, common)
			changed = true
		}
	}
	return changed
}

func (v *inferrer) rejectMerge(reason string, pc int, from, to *frame) details {
	return v.reject(inferenceRules, reason).setFrames(v.snapshot(from, v.in.PC), v.snapshot(to, pc))
}

func (v *inferrer) mergeLocals(from, to *frame) bool {
	before, fits := to.locals.root, !v.framing
	to.locals = v.combine(&to.locals, &from.locals, &to.locals, func(old, incoming vtype) vtype {
		if fits = fits && v.accepts(incoming, old); fits {
			return old
		}
		return v.commonType(incoming, old)
	})
	return to.locals.root != before
}

func (v *inferrer) mergeRest(from, to *frame) bool {
	flags, calls := to.flags, to.calls
	to.flags |= from.flags
	to.calls = v.mergeCalls(calls, from.calls)
	return to.flags != flags || to.calls != calls
}
