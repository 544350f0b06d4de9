package verifier

import (
	"fmt"
	"strings"

	"github.com/gojvm/gojvm/classfile"
)

// details adds to an error that has just been raised. It is empty, and does
// nothing, if an earlier error stands.
type details struct{ e *Error }

// reject ends verification with a VerifyError at the instruction under way.
func (m *machine) reject(section, reason string) details {
	if m.err != nil {
		return details{}
	}
	e := &Error{
		Reason: reason, Section: section, Inferred: m.inferring,
		Class: m.file.Name(), Method: m.method.Name(), Descriptor: m.method.Descriptor(),
		PC: m.in.PC, SourceFile: m.file.SourceFile(), Line: m.code.Line(max(m.in.PC, 0)),
	}
	if e.PC >= 0 {
		e.Code = m.listAround(e.PC)
	}
	if m.executing {
		before := m.frame
		before.height = m.startHeight // popping leaves the slots as they were
		e.Frame = m.snapshot(&before, e.PC)
	}
	m.err, m.rejection = e, e
	return details{e}
}

func (m *machine) rejectf(section, format string, args ...any) details {
	return m.reject(section, fmt.Sprintf(format, args...))
}

// malformed ends verification with a ClassFormatError.
func (m *machine) malformed(section, reason string) {
	e := m.reject(section, reason).e
	if e == nil {
		return
	}
	e.Kind = ClassFormatError
	if !m.inferring && !m.final {
		var params []string
		for t := range classfile.ParamTypes(e.Descriptor) {
			params = append(params, t.String())
		}
		e.Reason += fmt.Sprintf("%s%v %s.%s(%s)'", inMethod,
			classfile.ReturnType(e.Descriptor), classfile.BinaryName(e.Class), e.Method, strings.Join(params, ", "))
	}
}

// inMethod begins the end of a reason that names the method itself.
const inMethod = " in method '"

// badOperand rejects the value that was popped last.
func (m *machine) badOperand(reason, expected string) {
	m.rejectOperand(m.instructionRules(), reason, expected)
}

func (m *machine) badProtectedAccess(reason string) {
	m.rejectOperand(protectedRules, reason, m.describe(m.this))
}

func (m *machine) rejectOperand(section, reason, expected string) {
	slot := m.height
	if m.stack.get(slot).isHalf() && slot > 0 {
		slot--
	}
	m.reject(section, reason).setMismatch(stackSlot(slot), expected, m.describe(m.stack.get(slot)))
}

const constructorExpected, constructorFound = "a constructor for ", "one of "

func (m *machine) badConstructor(reason string, class, owner vtype) {
	m.reject(m.wording("4.10.1.9", initializationRules), reason).
		setMismatch("", constructorExpected+m.describe(class), constructorFound+m.describe(owner))
}

func (d details) setMismatch(slot, expected, found string) details {
	if d.e != nil {
		d.e.Slot, d.e.Expected, d.e.Found = slot, expected, found
	}
	return d
}

func (d details) setFrames(current, target *Frame) details {
	if d.e != nil {
		d.e.Frame, d.e.Target = current, target
	}
	return d
}

func localSlot(index int) string { return fmt.Sprint("local ", index) }
func stackSlot(index int) string { return fmt.Sprint("stack slot ", index) }

func (m *machine) snapshot(f *frame, pc int) *Frame {
	list := func(s *slots, count int) []string {
		names, known := make([]string, count), map[vtype]string{}
		for i := range names {
			t := s.get(i)
			if known[t] == "" {
				known[t] = m.describe(t)
			}
			names[i] = known[t]
		}
		return names
	}
	return &Frame{
		PC: pc, ThisUninitialized: f.flags&thisUninitialized != 0,
		Locals: list(&f.locals, f.locals.length(m.code.MaxLocals)), Stack: list(&f.stack, f.height),
	}
}

// listAround disassembles the instruction at pc and its nearest neighbors.
func (m *machine) listAround(pc int) []Instruction {
	const before, after = 3, 2
	start := pc
	for range before {
		if previous := m.starts.previous(start); previous >= 0 {
			start = previous
		}
	}
	var lines []Instruction
	for at, left := start, after+1; at < len(m.code.Bytecode) && left > 0; {
		in, err := m.code.InstructionAt(at)
		if err != nil {
			return append(lines, Instruction{at, fmt.Sprintf("%v: %v", classfile.Opcode(m.code.Bytecode[at]), err)})
		}
		lines = append(lines, Instruction{at, in.String()})
		if at >= pc {
			left--
		}
		at = in.Next()
	}
	return lines
}
