package verifier

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/gojvm/gojvm/classfile"
)

// ErrSubroutine is the error of [ComputeFlow] for a jsr or ret in a class of version 51 or later.
var ErrSubroutine = errors.New("jsr and ret are not allowed from class-file version 51 on")

// A Flow is what a method's instructions imply for the rest of its Code attribute.
type Flow struct {
	MaxStack, MaxLocals int

	// Frames is the StackMapTable. There is none before version 50, nor for a
	// method of version 50 that only type inference can verify.
	Frames []classfile.Frame

	// Unreachable has the offsets of instructions that nothing leads to, in a
	// method that needs frames. None can be inferred for them, so Frames is
	// then nil: remove them, and compute again.
	Unreachable []int
}

// ComputeFlow infers the limits and the stack map frames of some methods of a
// class, whatever they now state. Package rewrite uses it to write classes.
//
// It asks env only where two classes meet in one slot. If one is [Missing], the
// slot becomes an Object; if the code then needs more, the error is a
// [*MissingClassError]. Code that has no frames, such as that which pops an
// empty stack, gives an [*Error]. Whether one class may stand for another is left to [Verify].
//
// With an error it returns the flows of the methods before the one at fault.
func ComputeFlow(class *classfile.Class, methods []*classfile.Member, env Hierarchy, opts Options) ([]Flow, error) {
	b := opts.Workspace.take()
	defer opts.Workspace.giveBack(b)
	opts.Release = cmp.Or(opts.Release, classfile.LatestRelease)
	b.machine.open(class, env, opts)
	b.machine.framing = true
	flows := make([]Flow, 0, len(methods))
	for _, method := range methods {
		flow := b.inferrer.computeFlow(method)
		if b.machine.err != nil {
			return flows, b.machine.err
		}
		flows = append(flows, flow)
	}
	return flows, nil
}

func (v *inferrer) computeFlow(method *classfile.Member) Flow {
	// A low stack is cheaper, so it starts as low as it may be and grows if it overflows.
	for limit := fanout; ; limit = min(v.code.MaxStack*fanout, math.MaxUint16) {
		if !v.takeCode(method) {
			return Flow{}
		}
		v.inferring, v.overflowed, v.highest = v.file.Major < classfile.Java6, false, 0
		v.reached.reset(len(v.code.Bytecode))
		v.surveyCode()
		v.code.MaxStack, v.code.MaxLocals = max(v.code.MaxStack, limit), min(v.countLocals(), math.MaxUint16)
		if v.err == nil && v.makeFirstFrame() {
			v.propagate()
		}
		if !v.overflowed || v.code.MaxStack == math.MaxUint16 {
			break
		}
		v.err, v.rejection = nil, nil
	}
	flow := Flow{MaxStack: v.highest, MaxLocals: v.code.MaxLocals}
	if v.code.NumHandlers() > 0 {
		flow.MaxStack = max(flow.MaxStack, 1)
	}
	if v.err != nil || v.inferring {
		return flow
	}
	if slices.Equal(v.reached, v.starts) {
		flow.Frames = v.stackMap()
		return flow
	}
	for pc := v.starts.next(0); pc >= 0; pc = v.starts.next(pc + 1) {
		if !v.reached.has(pc) {
			flow.Unreachable = append(flow.Unreachable, pc)
		}
	}
	return flow
}

func localsNeeded(in *classfile.Instruction) int {
	switch in.Op.Format() {
	case classfile.FormatImplicitLocal, classfile.FormatLocal, classfile.FormatIinc:
		return in.Index + localType(in.Op).slots()
	}
	return 0
}

// implicitLocals is localsNeeded for the instructions of one byte.
var implicitLocals = func() (locals [256]uint8) {
	for op := range locals {
		var in classfile.Instruction
		if in.Decode([]byte{byte(op)}, 0) == nil {
			locals[op] = uint8(localsNeeded(&in))
		}
	}
	return locals
}()

// noteLimits takes in the locals of the instruction under way. With a subroutine, a method can have no frames.
func (v *inferrer) noteLimits() {
	v.localsUsed = max(v.localsUsed, localsNeeded(&v.in))
	if isJsr(v.in.Op) || v.in.Op == classfile.OpRet {
		if v.inferring = true; v.file.Major > classfile.Java6 {
			v.err = ErrSubroutine
		}
	}
}

// countLocals returns how many locals a method needs, once it has been surveyed.
func (v *inferrer) countLocals() int {
	locals := classfile.ParamSlots(v.method.Descriptor())
	if hasThis(v.method) {
		locals++
	}
	locals = max(locals, v.localsUsed)
	// The format check wants room for the variables that only a debugger knows of.
	const countSize, entrySize = 2, 10
	for table := range v.code.Attributes() {
		if table.Name != "LocalVariableTable" && table.Name != "LocalVariableTypeTable" {
			continue
		}
		for at := countSize; at+entrySize <= len(table.Data); at += entrySize {
			descriptor, slot := int(binary.BigEndian.Uint16(table.Data[at+6:])), int(binary.BigEndian.Uint16(table.Data[at+8:]))
			if slot+2 > locals {
				locals = max(locals, slot+max(1, classfile.Type(v.file.Pool.UTF8(descriptor)).Slots()))
			}
		}
	}
	return locals
}

// stackMap returns the frames where paths join, each in its shortest form (JVMS §4.7.4).
func (v *inferrer) stackMap() []classfile.Frame {
	const mostChanges = fullFrame - sameFrameExtended - 1
	if v.joins.next(0) < 0 {
		return nil
	}
	frames := make([]classfile.Frame, 0, len(v.frames))
	previous := v.entry.locals
	v.listed[0] = listValues(v.listed[0][:0], &previous, previous.length(v.code.MaxLocals))
	for pc := v.joins.next(0); pc >= 0 && v.withinBudget(); pc = v.joins.next(pc + 1) {
		f := v.frameAt(pc)
		if f.flags&thisUninitialized != 0 && !v.holdsUninitializedThis(&f.locals) {
			v.rejectFrame(pc)
			return nil
		}
		old, locals := v.listed[0], v.listed[0]
		if v.scratch = v.differences(v.scratch[:0], &f.locals, &previous, v.code.MaxLocals, false); len(v.scratch) > 0 {
			locals = listValues(v.listed[1][:0], &f.locals, f.locals.length(v.code.MaxLocals))
			v.listed[0], v.listed[1], previous = locals, old, f.locals
			v.work += len(locals)
		}
		v.listed[2] = listValues(v.listed[2][:0], &f.stack, f.height)
		stack, shared := v.listed[2], min(len(old), len(locals))
		frame := classfile.Frame{PC: pc, Stack: v.frameTypes(stack)}
		switch {
		case len(v.scratch) == 0 && len(stack) <= 1:
		case len(stack) == 0 && max(len(old), len(locals))-shared <= mostChanges && slices.Equal(old[:shared], locals[:shared]):
			frame.Chop, frame.Locals = len(old)-shared, v.frameTypes(locals[shared:])
		default:
			frame.Full, frame.Locals = true, v.frameTypes(locals)
		}
		frames = append(frames, frame)
	}
	return frames
}

// rejectFrame is for a frame whose flag no StackMapTable can state (JVMS §4.10.1.4).
// Version 50 does without frames then.
func (v *inferrer) rejectFrame(pc int) {
	if v.file.Major > classfile.Java6 {
		v.in.PC, v.executing = pc, false
		v.reject(frameRules, "Paths from before and after the call to super() or this() meet")
	}
}

// listValues appends the types in the first slots, with one entry for a long or double.
func listValues(list []vtype, s *slots, count int) []vtype {
	for i := 0; i < count; {
		t := s.get(i)
		list, i = append(list, t), i+t.slots()
	}
	return list
}

func (v *inferrer) frameTypes(types []vtype) []classfile.FrameType {
	if len(types) == 0 {
		return nil
	}
	v.work += 4 * fanout * len(types) // so that the budget bounds the table's memory too
	list := make([]classfile.FrameType, len(types))
	for i, t := range types {
		switch {
		case t.kind() == kindUninitialized:
			list[i] = classfile.FrameType{Item: classfile.ItemUninitialized, NewAt: t.payload()}
		case t.isArray() || t.isClass():
			list[i] = classfile.FrameType{Item: classfile.ItemObject, Class: v.constantName(t)}
		default:
			list[i].Item = classfile.Item(slices.Index(simpleItems[:], t))
		}
	}
	return list
}
