package verifier

import (
	"slices"

	"github.com/gojvm/gojvm/classfile"
)

// A frame is what is known of a method's state before an instruction.
type frame struct {
	locals, stack slots
	height        int // slots of stack from here up hold leftovers
	flags         frameFlags
	calls         *call // the subroutines under way; only inference has any
}

type frameFlags uint8

const (
	thisUninitialized frameFlags = 1 << iota
	constructorFailed            // the call to super() or this() may have thrown
)

// share returns a copy of f. Neither sees the other's later changes.
func (f *frame) share() frame {
	f.locals.share()
	f.stack.share()
	return *f
}

// A machine runs instructions on types in place of values. It has the rules
// that type checking and type inference share.
//
// The first error sticks. Rules carry on harmlessly after it, so that only
// loops need to look.
type machine struct {
	opts      Options
	env       Hierarchy
	file      *classfile.Class
	inferring bool // whether the rules are those of HotSpot's older verifier
	framing   bool // whether frames are being computed, not checked

	classTable
	constants []constant      // by pool index, filled on demand
	params    []vtype         // of all the descriptors in constants
	order     []orderedMethod // of the methods

	err       error
	rejection *Error // err, unless that came from env
	final     bool   // whether err rules out the second chance of version 50

	// The method under way. Its buffers are used again by the next.
	method *classfile.Member
	code   classfile.Code
	result vtype
	// overflowed says that the error is a push past max_stack.
	overflowed bool
	starts     bitset  // the offsets of its instructions
	index      []int32 // by offset: 1 + the number of the frame there, or 0
	forest
	coverage
	scratch []int32

	// The instruction under way.
	in classfile.Instruction
	frame
	startHeight int
	executing   bool // whether frame belongs to in
}

// open starts on a class. The machine is new or has been closed.
func (m *machine) open(file *classfile.Class, env Hierarchy, opts Options) {
	m.opts, m.env, m.file = opts, env, file
	m.constants = zeroed(m.constants, file.Pool.Len())
	m.initClasses()
}

// close keeps the buffers, but nothing that would keep a class or its loader alive.
func (m *machine) close() {
	clear(m.classes)
	if len(m.byName) > usualClassCount {
		m.byName = nil // clearing it for every small class would cost more than a new one
	}
	clear(m.byName)
	*m = machine{
		classTable: classTable{classes: m.classes[:0], byName: m.byName},
		constants:  m.constants, params: m.params[:0], order: m.order,
		starts: m.starts, index: m.index, forest: m.forest, coverage: m.coverage, scratch: m.scratch,
	}
}

// begin sets up the first frame of a method (JVMS §4.10.1.6), and reports
// whether there is code to verify.
func (m *machine) begin(method *classfile.Member) bool {
	return m.takeCode(method) && m.makeFirstFrame()
}

// takeCode makes a method the one under way, and reports whether it has code.
func (m *machine) takeCode(method *classfile.Member) (ok bool) {
	if m.err != nil {
		return false
	}
	m.method = method
	m.code, ok = method.Code()
	m.in, m.executing = classfile.Instruction{PC: -1}, false
	m.starts.reset(len(m.code.Bytecode))
	m.index = zeroed(m.index, len(m.code.Bytecode))
	return ok
}

func hasThis(method *classfile.Member) bool {
	return !method.Flags.Has(classfile.AccStatic) && method.Name() != "<clinit>"
}

func (m *machine) makeFirstFrame() bool {
	method, code := m.method, &m.code
	m.clearFrames()
	m.frame = frame{locals: makeSlots(code.MaxLocals), stack: makeSlots(code.MaxStack)}

	mark := len(m.params)
	switch {
	case !hasThis(method):
	case method.Name() == "<init>" && m.this != objectType:
		m.params = append(m.params, uninitializedThisType)
		m.flags = thisUninitialized
	default:
		m.params = append(m.params, m.this)
	}
	m.result = m.parseMethodDescriptor(method.Descriptor())
	next := 0
	for _, t := range m.params[mark:] {
		if next+t.slots() > code.MaxLocals {
			m.malformed("4.7.3", "Arguments can't fit into locals")
			break
		}
		next = m.put(&m.locals, next, t)
	}
	m.params = m.params[:mark]
	return m.err == nil
}

// put writes a value's one or two slots and returns the index after them.
func (m *machine) put(s *slots, index int, t vtype) int {
	m.set(s, index, t)
	if !t.isWide() {
		return index + 1
	}
	m.set(s, index+1, t.half())
	return index + 2
}

// fetch makes the instruction at pc, which has been decoded before, the one under way.
func (m *machine) fetch(pc int) error {
	m.startHeight, m.executing = m.height, true
	return m.in.Decode(m.code.Bytecode, pc)
}

func (m *machine) isInstruction(pc int) bool {
	return uint(pc) < uint(len(m.code.Bytecode)) && m.starts.has(pc)
}

func (m *machine) isInstructionOrEnd(pc int) bool {
	return pc == len(m.code.Bytecode) || m.isInstruction(pc)
}

// wording picks between the messages of HotSpot's two verifiers.
func (m *machine) wording(checking, inferring string) string {
	if m.inferring {
		return inferring
	}
	return checking
}

// instructionRules returns the section that says what each instruction needs.
func (m *machine) instructionRules() string { return m.wording("4.10.1.9", "4.10.2.2") }

func (m *machine) push(t vtype) {
	if m.height < m.code.MaxStack && !t.isWide() && m.stack.setInPlace(m.height, t) {
		m.height++
		return
	}
	if m.height+t.slots() > m.code.MaxStack {
		m.overflowed = m.overflowed || m.err == nil
		m.reject(m.wording("4.10.1.4", "4.10.2.2"), m.wording("Operand stack overflow", "Stack size too large"))
		return
	}
	m.height = m.put(&m.stack, m.height, t)
}

// popSlot pops one slot, whatever it holds.
func (m *machine) popSlot() vtype {
	if m.height == 0 {
		m.reject(m.instructionRules(), m.wording("Operand stack underflow", "Unable to pop operand off an empty stack"))
		return topType
	}
	m.height--
	return m.stack.get(m.height)
}

// popPrimitive pops an int, float, long or double.
func (m *machine) popPrimitive(want vtype) {
	got := m.popSlot()
	// Given one slot for two, HotSpot's arithmetic and stores speak of an underflow.
	if want.isWide() && (got == want.half() || m.height == 0 && !m.inferring && m.in.Op < classfile.OpIreturn) {
		got = m.popSlot()
	}
	if got != want {
		name := kindNames[want]
		if want == intType {
			name = "integer"
		}
		m.badOperand(m.wording(badStack, "Expecting to find "+name+" on stack"), kindNames[want])
	}
}

// popReference pops any reference, even an uninitialized one.
func (m *machine) popReference() vtype {
	got := m.popSlot()
	if !got.isReference() {
		m.badOperand(m.wording(badStack, expectingObject), "a reference")
	}
	return got
}

// popObject pops null or an initialized instance of any class or array type.
func (m *machine) popObject() vtype {
	got := m.popSlot()
	if !got.isObject() {
		m.badOperand(m.wording(badStack, expectingObject), "an initialized reference")
	}
	return got
}

const (
	badStack        = "Bad type on operand stack"
	expectingObject = "Expecting to find object/array on stack"
)

// store sets the instruction's local.
func (m *machine) store(t vtype) {
	if !m.hasLocal(t) {
		m.reject(staticRules, localsOverflow)
		return
	}
	index := m.in.Index
	last := index + t.slots() - 1
	atFirst, atLast := m.locals.get(index), m.locals.get(last)
	if atFirst == t && (!t.isWide() || atLast == t.half()) {
		return
	}
	// Overwriting half of a long or double spoils the other half.
	if atFirst.isHalf() && m.locals.get(index-1).half() == atFirst {
		m.set(&m.locals, index-1, topType)
	}
	if atLast.isWide() && m.locals.get(last+1) == atLast.half() {
		m.set(&m.locals, last+1, topType)
	}
	m.put(&m.locals, index, t)
}

// replaceUninitialized rewrites every uninitialized type in the frame.
func (m *machine) replaceUninitialized(replace func(vtype) vtype) {
	m.scratch = m.uninitialized(m.scratch[:0], &m.stack, m.height)
	for _, i := range m.scratch {
		if t := m.stack.get(int(i)); replace(t) != t {
			m.set(&m.stack, int(i), replace(t))
		}
	}
	m.scratch = m.uninitialized(m.scratch[:0], &m.locals, m.code.MaxLocals)
	for _, i := range m.scratch {
		if t := m.locals.get(int(i)); replace(t) != t {
			m.set(&m.locals, int(i), replace(t))
			m.touch(int(i))
		}
	}
}

func (m *machine) holdsUninitializedThis(locals *slots) bool {
	m.scratch = m.uninitialized(m.scratch[:0], locals, m.code.MaxLocals)
	return slices.ContainsFunc(m.scratch, func(i int32) bool { return locals.get(int(i)) == uninitializedThisType })
}

// initialize gives every copy of an object its class, once a constructor has run.
func (m *machine) initialize(object, class vtype) {
	m.replaceUninitialized(func(t vtype) vtype {
		if t == object {
			return class
		}
		return t
	})
	if object == uninitializedThisType {
		m.flags &^= thisUninitialized
	}
}
