package verifier

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/printable"
)

// Details returns the lines that HotSpot adds to the message of a VerifyError in class, from
// "Exception Details:" on. It is "" where HotSpot has none: for type inference, and for a ClassFormatError.
func (e *Error) Details(class *classfile.Class) string {
	method := class.Method(e.Method, e.Descriptor)
	if e.Inferred || e.Kind != VerifyError || strings.Contains(e.Reason, inMethod) || method == nil {
		return ""
	}
	code, _ := method.Code()
	return (&fault{e, class.Pool, code}).details()
}

// A fault is an error together with the code that it is about.
type fault struct {
	*Error
	pool *classfile.Pool
	code classfile.Code
}

func (e *fault) details() string {
	var b strings.Builder
	section := func(title string, lines ...string) {
		if len(lines) > 0 {
			b.WriteString("  " + title + ":\n")
		}
		for _, line := range lines {
			b.WriteString("    " + printable.String(line) + "\n")
		}
	}
	b.WriteString("Exception Details:\n")
	pc, op := e.faultyInstruction()
	section("Location", fmt.Sprintf("%s.%s%s @%d: %s", e.Class, e.Method, e.Descriptor, pc, op))
	reason, showsFrame := e.explanation()
	section("Reason", reason)
	if showsFrame {
		section("Current Frame", e.Frame.lines()...)
		section("Stackmap Frame", e.Target.lines()...)
	}
	section("Bytecode", hexLines(e.code.Bytecode)...)
	var handlers []string
	for _, h := range e.code.Handlers() {
		handlers = append(handlers, fmt.Sprintf("bci [%d, %d] => handler: %d", h.Start, h.End, h.Target))
	}
	section("Exception Handler Table", handlers...)
	table, _ := e.code.Attribute("StackMapTable")
	section("Stackmap Table", (&tablePrinter{data: table.Data}).lines()...)
	return b.String()
}

func (e *fault) says(prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(e.Reason, p) })
}

// faultyInstruction returns the offset that HotSpot blames, and the mnemonic there.
func (e *fault) faultyInstruction() (int, string) {
	pc := max(e.PC, 0)
	switch {
	case e.Target != nil && len(e.Target.Stack) == len(e.Frame.Stack):
		pc = e.Target.PC
	case e.says("Control flow falls") || pc >= len(e.code.Bytecode):
		return len(e.code.Bytecode), "<invalid>"
	}
	if op := classfile.Opcode(e.code.Bytecode[pc]); op.Valid() {
		return pc, op.String()
	}
	return pc, "<illegal>"
}

// explanation returns HotSpot's "Reason", and whether frames go with it.
func (e *fault) explanation() (string, bool) {
	in, _ := e.code.InstructionAt(e.PC) // only reasons about its operands use it
	switch {
	case e.says("Operand stack overflow"):
		return "Exceeded max stack size.", true
	case e.says("Operand stack underflow"):
		return "Attempt to pop empty stack.", true
	case e.says(localsOverflow, "get long/double overflows"):
		return fmt.Sprintf("Local index %d is invalid", in.Index), false
	case e.says("Expecting a stackmap"), e.says("Expecting a stack map") && e.hasLaterFrame():
		return "Expected stackmap frame at this location.", false
	case e.says("StackMapTable error"):
		return "Invalid stackmap specification.", false
	case e.says("Illegal type at constant pool", "Illegal constant pool index "+fmt.Sprint(in.Index)):
		return fmt.Sprintf("Constant pool index %d is invalid", in.Index), false
	case e.Target != nil && len(e.Target.Stack) != len(e.Frame.Stack):
		return "Current frame's stack size doesn't match stackmap.", true
	case e.Target != nil && e.Slot == "":
		return "Current frame's flags are not assignable to stack map frame's.", true
	case e.says("Catch type"):
		return fmt.Sprintf("Type %s (constant pool %d) is not assignable to %s", hotSpotType(e.Found), e.catchIndex(), hotSpotType(e.Expected)), false
	case strings.HasPrefix(e.Found, constructorFound):
		from, to := hotSpotType(strings.TrimPrefix(e.Found, constructorFound)), hotSpotType(strings.TrimPrefix(e.Expected, constructorExpected))
		if e.says("Call to wrong") {
			from, to = to, from
		}
		return "Type " + from + " is not assignable to " + to, false
	case e.Slot == "":
		return "Error exists in the bytecode", false
	}
	return e.typeMismatch(in), true
}

func (e *fault) typeMismatch(in classfile.Instruction) string {
	found, expected := hotSpotType(e.Found), hotSpotType(e.Expected)
	index, _ := strconv.Atoi(e.Slot[strings.LastIndexByte(e.Slot, ' ')+1:])
	slot := fmt.Sprintf("locals[%d]", index)
	if e.Slot == stackSlot(index) {
		// HotSpot pops a slot at a time, so of a long or double it meets the second half.
		isWide := func(name string) bool { return (name == "long" || name == "double") && e.Target == nil }
		if isWide(found) && !e.says("Bad return type", "Method does not") {
			found, index = found+"_2nd", index+1
		}
		switch {
		case !isWide(expected) || e.says("Bad return type"):
		case in.Op < classfile.OpIreturn && index > 0 && index <= len(e.Frame.Stack) && e.Frame.Stack[index-1] != expected: // these go on to the first half
			found, index = hotSpotType(e.Frame.Stack[index-1]), index-1
		default:
			expected += "_2nd"
		}
		slot = fmt.Sprintf("stack[%d]", index)
	}
	switch found += " (current frame, " + slot + ")"; {
	case e.Target != nil:
		expected += " (stack map, " + slot + ")"
	case e.says("Bad return type", "Method does not"):
		expected = cmp.Or(expected, "top") + " (from method signature)"
	case e.says(badStack+" in aaload", badStack+" in aastore"):
		expected = "reference type"
	case e.says(badStack + " in putfield"):
		expected += fmt.Sprintf(" (constant pool %d)", in.Index)
	case expected == "":
		return "Invalid type: " + found
	}
	return "Type " + found + " is not assignable to " + expected
}

func (e *fault) hasLaterFrame() bool {
	frames, _ := e.code.StackMapTable() // the verifier has read it
	return len(frames) > 0 && frames[len(frames)-1].PC > e.PC
}

func (e *fault) catchIndex() int {
	for _, h := range e.code.Handlers() {
		if h.Target == e.PC && e.pool.ClassName(h.CatchType) == e.Found {
			return h.CatchType
		}
	}
	return 0
}

// hotSpotType respells a type as [machine.describe] writes it. It is "" for a need that is no type.
func hotSpotType(name string) string {
	element := strings.TrimRight(name, "[]")
	if dimensions := (len(name) - len(element)) / 2; dimensions > 0 {
		descriptor := "L" + element + ";"
		if i := slices.Index(kindNames[:], element); i >= 0 && primitiveLetter(vtype(i)) != "" {
			descriptor = primitiveLetter(vtype(i))
		}
		return "'" + strings.Repeat("[", dimensions) + descriptor + "'"
	}
	if offset, ok := strings.CutPrefix(name, "uninitialized("); ok {
		return "uninitialized " + strings.TrimSuffix(offset, ")")
	}
	switch name {
	case "top", "float", "long", "double", "null", "uninitializedThis":
		return name
	case "int":
		return "integer"
	case kindNames[longHalfType], kindNames[doubleHalfType]:
		return strings.TrimPrefix(name, "second half of ") + "_2nd"
	case "a reference":
		return "reference type"
	case "an initialized reference":
		return "'" + objectName + "'"
	case "a whole value":
		return "category1 type"
	case "void", "an array", "an uninitialized object":
		return ""
	}
	return "'" + name + "'"
}

// lines is empty for a nil frame.
func (f *Frame) lines() []string {
	if f == nil {
		return nil
	}
	braced := func(types ...string) string {
		return strings.TrimRight("{ "+strings.Join(types, ", "), " ") + " }"
	}
	respelled := func(types []string) string {
		names := make([]string, len(types))
		for i, t := range types {
			names[i] = hotSpotType(t)
		}
		return braced(names...)
	}
	flags := braced()
	if f.ThisUninitialized {
		flags = braced("flagThisUninit")
	}
	return []string{fmt.Sprint("bci: @", f.PC), "flags: " + flags, "locals: " + respelled(f.Locals), "stack: " + respelled(f.Stack)}
}

func hexLines(code []byte) (lines []string) {
	const perLine = 16
	for chunk := range slices.Chunk(code, perLine) {
		line := fmt.Sprintf("%07x:", perLine*len(lines))
		for pair := range slices.Chunk(chunk, 2) {
			line += fmt.Sprintf(" %x", pair)
		}
		lines = append(lines, line)
	}
	return lines
}
