package verifier

import (
	"fmt"
	"strings"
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

// Error returns one line that begins with HotSpot's words.
func (e *Error) Error() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s at %s", e.Reason, e.location())
	if e.Found != "" {
		fmt.Fprintf(&b, ": %s", e.mismatch())
	}
	return b.String()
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
