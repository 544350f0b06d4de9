package verifier

import (
	"errors"

	"github.com/gojvm/gojvm/classfile"
)

const inferenceRules = "4.10.2.2"

// Which classes get loaded, and in a few odd cases the verdict, depend on the
// order in which frames meet. So inference goes as HotSpot's does: it keeps a
// frame for every instruction, and sweeps forward until none changes. That can
// take thousands of sweeps on contrived code. After faithfulWork it therefore
// makes haste: it keeps frames only where paths join, sweeps both ways by turns,
// and lets handlers wait.
const (
	faithfulWork = 8 << 20
	maxWork      = 1 << 29 // a few seconds
)

// An inferrer verifies a method that has no StackMapTable, by data-flow
// analysis (JVMS §4.10.2).
type inferrer struct {
	*machine
	frames      []frame
	changed     bitset // the offsets whose frame is yet to be run
	joins       bitset // those that need a frame of their own in any case
	subroutines map[int]*subroutine
	catchTree   *catchTree
	patience    int // the work after which it makes haste

	// For computing frames.
	entry      frame
	reached    bitset
	highest    int // of the stack
	localsUsed int
	listed     [3][]vtype // two frames' locals, and a stack
}

// inHaste is always true of computing frames, where no order need be HotSpot's.
func (v *inferrer) inHaste() bool { return v.work > v.patience || v.framing }

// withinBudget reports whether inference may go on.
func (v *inferrer) withinBudget() bool {
	if v.work > maxWork {
		v.reject("4.11", "Method is too complex to verify by type inference")
	}
	return v.err == nil
}

func (v *inferrer) run() {
	if v.surveyCode(); v.err == nil {
		v.propagate()
	}
}

// surveyCode holds all instructions to the static constraints, even those that cannot be reached.
func (v *inferrer) surveyCode() {
	v.subroutines, v.localsUsed = nil, 0
	v.joins.reset(len(v.code.Bytecode))
	v.findInstructions()
	for pc := 0; pc < len(v.code.Bytecode) && v.err == nil; pc++ {
		if op := classfile.Opcode(v.code.Bytecode[pc]); op.Size() == 1 && v.framing {
			v.localsUsed = max(v.localsUsed, int(implicitLocals[op]))
			continue
		}
		_ = v.in.Decode(v.code.Bytecode, pc) // it did before
		v.survey()
		pc = v.in.Next() - 1
	}
}

// propagate runs the code from the first frame until no frame changes.
func (v *inferrer) propagate() {
	v.catchTree = nil
	v.changed.reset(len(v.code.Bytecode))
	v.readHandlers()
	v.entry = v.share()
	v.flowTo(0, &v.frame)
	for v.err == nil && v.changed.next(0) >= 0 {
		for pc := v.changed.next(0); pc >= 0 && v.err == nil; pc = v.changed.next(pc + 1) {
			v.runFrom(pc)
		}
		if v.inHaste() {
			for pc := v.changed.previous(len(v.index)); pc >= 0 && v.err == nil; pc = v.changed.previous(pc) {
				v.runFrom(pc)
			}
			if v.changed.next(0) < 0 {
				v.deliver()
			}
		}
	}
}

func (v *inferrer) findInstructions() {
	count := 0
	for pc, size := 0, 0; pc < len(v.code.Bytecode); pc += size {
		v.starts.add(pc)
		count++
		if size = classfile.Opcode(v.code.Bytecode[pc]).Size(); size > 0 && pc+size <= len(v.code.Bytecode) {
			continue
		}
		if err := v.in.Decode(v.code.Bytecode, pc); errors.Is(err, classfile.ErrCodeEnds) {
			v.rejectf(staticRules, "Code stops in the middle of instruction  starting at offset %d", pc)
			return
		} else if err != nil {
			v.rejectf(staticRules, "Illegal instruction found at offset %d", pc)
			return
		}
		size = v.in.Len
	}
	if cap(v.frames) < count { // so that pointers to frames stay valid
		v.frames = make([]frame, 0, max(count, 2*cap(v.frames)))
	}
	v.frames = v.frames[:0]
}

// survey checks an instruction's operands, and notes where it leads.
func (v *inferrer) survey() {
	if v.checkOperands(); v.err != nil {
		return
	}
	in := &v.in
	if v.framing {
		v.noteLimits()
	}
	switch in.Op {
	case classfile.OpTableswitch, classfile.OpLookupswitch:
		v.noteTarget(in.Target, "Illegal default target in switch")
		for i := range in.NumCases() {
			_, target := in.Case(i)
			v.noteTarget(target, "Illegal branch in tableswitch")
		}
		return
	case classfile.OpJsr, classfile.OpJsrW:
		v.noteCaller()
	case classfile.OpRet:
		v.joins.add(in.PC)
	case classfile.OpInvokespecial:
		if method := v.memberAt(in.Index); !method.special && !v.framing {
			v.checkSpecialOwner(method.owner)
		}
		v.isRestricted() // HotSpot looks now, and loads what it takes
	case classfile.OpGetfield, classfile.OpPutfield, classfile.OpInvokevirtual:
		v.isRestricted()
	}
	if hasTarget(in.Op) {
		v.noteTarget(in.Target, "Illegal target of jump or branch")
	}
}

func (v *inferrer) noteTarget(pc int, reason string) {
	if v.isInstruction(pc) {
		v.joins.add(pc)
	} else {
		v.reject(staticRules, reason)
	}
}

// readHandlers reads the exception table, last entry first as HotSpot does.
func (v *inferrer) readHandlers() {
	v.in.PC = -1
	v.clearHandlers(v.code.NumHandlers())
	if v.code.NumHandlers() > 0 && v.code.MaxStack == 0 {
		v.reject(inferenceRules, "Stack size too large")
	}
	for i := v.code.NumHandlers() - 1; i >= 0 && v.err == nil; i-- {
		h := v.code.Handler(i)
		switch catch := v.catchType(h.CatchType); {
		case h.Start >= h.End || !v.isInstruction(h.Start) || !v.isInstructionOrEnd(h.End):
			v.malformed("4.7.3", "Illegal exception table range")
		case h.Target == 0 && v.inferring || !v.isInstruction(h.Target):
			v.malformed("4.7.3", "Illegal exception table handler")
		case !v.accepts(catch, throwableType):
			v.in.PC = h.Target
			v.reject("4.9.2", "catch_type not a subclass of Throwable").
				setMismatch("", v.describe(throwableType), v.describe(catch))
		default:
			v.joins.add(h.Target)
			v.addHandler(handler{h.Start, h.End, h.Target, catch})
		}
	}
	v.sortEdges()
}

func (v *inferrer) frameAt(pc int) *frame {
	if v.index[pc] == 0 {
		return nil
	}
	return &v.frames[v.index[pc]-1]
}

// runFrom runs the instruction at pc and, when in haste, those up to the next join.
func (v *inferrer) runFrom(pc int) {
	v.changed.remove(pc)
	v.frame = v.frameAt(pc).share()
	for v.withinBudget() {
		_ = v.fetch(pc) // it decoded before
		v.work += 8
		if v.runInstruction(); v.framing {
			v.reached.add(pc)
			v.highest = max(v.highest, v.startHeight, v.height)
		}
		if v.err != nil || !v.in.Op.FallsThrough() || isJsr(v.in.Op) {
			return
		}
		pc = v.in.Next()
		if !v.inHaste() || pc == len(v.index) || v.joins.has(pc) {
			v.flowTo(pc, &v.frame)
			v.flowToTargets()
			return
		}
		v.flowToTargets()
	}
}

// runInstruction applies the instruction under way, and passes the frame on to
// its handlers and, unless it can fall through, to its targets.
func (v *inferrer) runInstruction() {
	op := v.in.Op
	if isJsr(op) || op == classfile.OpRet {
		v.forgetNewObjects()
	}
	covered := len(v.handlers) > 0
	var before frame
	if covered {
		before = v.share()
	}
	initialized := v.step()
	if covered && v.err == nil {
		v.throwFrom(&before)
		if initialized != topType { // a constructor may throw after it has done its work
			after := v.share()
			if initialized == uninitializedThisType {
				after.flags |= constructorFailed
			}
			v.throwFrom(&after)
		}
	}
	switch {
	case v.err != nil:
	case isJsr(op):
		v.enterSubroutine()
	case op == classfile.OpRet:
		v.leaveSubroutine()
	case !op.FallsThrough():
		v.flowToTargets()
	}
}

func (v *inferrer) flowToTargets() {
	if !hasTarget(v.in.Op) {
		return
	}
	for i := range v.in.NumCases() {
		_, target := v.in.Case(i)
		v.flowTo(target, &v.frame)
	}
	v.flowTo(v.in.Target, &v.frame)
}
