package interp

import (
	"io"
)

// A CompilerMode says when methods are compiled to machine code.
type CompilerMode int

// The modes. Where the compiler cannot run, as when the system refuses executable memory, each is Interpreted.
const (
	Mixed       CompilerMode = iota // those that are hot, in the background
	Interpreted                     // none, as with -Xint
	Compiled                        // each at its first call, as with -Xcomp; it is for testing the compiler
)

// Compiler holds the options of the compiler.
type Compiler struct {
	Mode CompilerMode
	// Log, if not nil, gets a line of text for each compilation, and for each reason to go back to the interpreter.
	Log io.Writer
}
