package verifier

import (
	"fmt"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/printable"
)

// An ErrorKind is the Java error that HotSpot throws for a rejected class.
type ErrorKind uint8

// The errors that verification can end in.
const (
	VerifyError ErrorKind = iota
	ClassFormatError
)

// String returns the error's binary name, such as "java.lang.VerifyError".
func (k ErrorKind) String() string {
	if k == ClassFormatError {
		return "java.lang.ClassFormatError"
	}
	return "java.lang.VerifyError"
}

// An Error reports why a method failed verification. Names in it are as the
// class file has them: in internal form and modified UTF-8.
type Error struct {
	Kind    ErrorKind
	Reason  string // in HotSpot's words
	Section string // of the JVMS, such as "4.10.1.9"
	// Inferred is true if type inference found the fault, and false if type checking did.
	Inferred bool

	Class, Method, Descriptor string
	PC                        int    // -1 if no instruction is at fault
	SourceFile                string // "" if the class does not say
	Line                      int    // -1 if the class does not say

	// For a wrong type: the slot, such as "local 2", and the two types.
	Slot, Expected, Found string

	Frame  *Frame        // before the instruction; nil if not yet known
	Target *Frame        // the one that Frame does not fit, if that is the fault
	Code   []Instruction // the instruction at PC among its neighbors
}

// A Frame lists the types in a method's slots. A long or double has two entries.
type Frame struct {
	PC                int
	Locals, Stack     []string
	ThisUninitialized bool
}

// An Instruction is a line of disassembly.
type Instruction struct {
	PC   int
	Text string
}

// Error returns one printable line that begins with HotSpot's words.
func (e *Error) Error() string {
	text := e.Reason
	if !e.Inferred && !strings.Contains(text, inMethod) {
		text += " at " + e.location()
	} else if e.Inferred {
		text = fmt.Sprintf("(class: %s, method: %s signature: %s) %s", e.Class, e.Method, e.Descriptor, e.Reason)
		if e.PC >= 0 {
			text += fmt.Sprint(" @", e.PC)
		}
	}
	if e.Found != "" {
		text += ": " + e.mismatch()
	}
	return printable.String(text)
}

// Report returns the long form: several printable lines, in a compiler's manner.
func (e *Error) Report() string {
	var b strings.Builder
	line := func(format string, args ...any) { b.WriteString(printable.String(fmt.Sprintf(format, args...)) + "\n") }

	line("%s: %s (JVMS §%s)", e.position(), e.Reason, e.Section)
	line("  in %s", e.location())
	for _, in := range e.Code {
		marker := " "
		if in.PC == e.PC {
			marker = ">"
		}
		line("  %s %5d  %s", marker, in.PC, in.Text)
	}
	if e.Found != "" {
		line("  %s", e.mismatch())
	}
	for i, f := range [...]*Frame{e.Frame, e.Target} {
		if f == nil {
			continue
		}
		title := fmt.Sprintf([...]string{"frame at %d", "must fit the frame at %d"}[i], f.PC)
		if f.ThisUninitialized {
			title += ", with this uninitialized"
		}
		line("  %s:", title)
		line("    locals  %s", listTypes(f.Locals))
		line("    stack   %s", listTypes(f.Stack))
	}
	return b.String()
}

// position returns the source file and line, or as much of them as is known.
func (e *Error) position() string {
	switch {
	case e.SourceFile == "":
		return classfile.BinaryName(e.Class)
	case e.Line < 0:
		return e.SourceFile
	}
	return fmt.Sprintf("%s:%d", e.SourceFile, e.Line)
}

func (e *Error) location() string {
	method := e.Class + "." + e.Method + e.Descriptor
	if e.PC < 0 {
		return method
	}
	return fmt.Sprintf("%s @%d", method, e.PC)
}

func (e *Error) mismatch() string {
	text := fmt.Sprintf("expected %s, found %s", e.Expected, e.Found)
	if e.Slot != "" {
		text += " in " + e.Slot
	}
	return text
}

// listTypes numbers the first slots of a frame.
func listTypes(types []string) string {
	const shown = 64
	if len(types) == 0 {
		return "none"
	}
	var items []string
	for i, t := range types[:min(len(types), shown)] {
		items = append(items, fmt.Sprintf("%d: %s", i, t))
	}
	if len(types) > shown {
		items = append(items, fmt.Sprintf("and %d more", len(types)-shown))
	}
	return strings.Join(items, ", ")
}
