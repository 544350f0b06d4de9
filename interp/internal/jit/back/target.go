// Package back turns a function into machine code. It lays out the blocks, allocates registers and
// frame slots in the same walk, and describes the frame wherever Go may look at it. A Target encodes.
package back

import (
	"iter"
	"math/bits"

	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

// A Register is the index of a general register or, from FirstFloat on, of a floating-point one.
type Register int8

const (
	// FirstFloat is the first floating-point register.
	FirstFloat Register = 32
	// NoRegister stands for none.
	NoRegister Register = -1
)

// A RegisterSet has a bit for each Register.
type RegisterSet uint64

// SetOf makes a set.
func SetOf(registers ...Register) (set RegisterSet) {
	for _, r := range registers {
		set |= 1 << r
	}
	return set
}

// All yields the registers in ascending order.
func (s RegisterSet) All() iter.Seq[Register] {
	return func(yield func(Register) bool) {
		for ; s != 0 && yield(s.first()); s &= s - 1 {
		}
	}
}

func (s RegisterSet) first() Register { return Register(bits.TrailingZeros64(uint64(s))) }

// Has reports whether r, which may be NoRegister, is in the set.
func (s RegisterSet) Has(r Register) bool { return r >= 0 && s>>r&1 != 0 }

// A Convention says how a target uses its registers. A call overwrites them all.
type Convention struct {
	General, Float RegisterSet // those to allocate
	// Arguments take a call's first arguments, and Result its result. The upper half of an int
	// argument means nothing, and a result is as an interpreter's slot has it.
	Arguments []Register
	Result    Register
	// Callee holds the *heap.Method, or the helper, when a call is made.
	Callee Register
	// Spare breaks cycles of moves. Neither it, Result nor Callee is allocated.
	Spare Register
}

// A Place is a register, a word of a frame slot or a constant.
type Place struct {
	Register Register
	// Slot counts from the frame's header, so it is zero for what is in none.
	Slot     int32
	IsRef    bool // of a slot: which of its words
	Constant *ssa.Value
}

// In is the place that is a register.
func In(r Register) Place { return Place{Register: r} }

// A Label names a place in the code.
type Label int32

// A Case is where a key of a switch leads.
type Case struct {
	Key int32
	To  Label
}

// A Target is a processor.
type Target interface {
	Convention() *Convention
	// Stubs returns the code that all versions share, and where each stub starts in it.
	Stubs() ([]byte, Stubs)
	NewEmitter(*Generator) Emitter
}

// An Emitter encodes one function. It asks its Generator for the registers of each value.
type Emitter interface {
	NewLabel() Label
	Bind(Label)
	Jump(Label)
	// Prologue emits what comes before the entry block, and returns where Version.Body is.
	Prologue() Label
	// AlignLoop precedes the label of a loop that is expected to make several rounds.
	AlignLoop()
	Move(to, from Place, t ssa.Type)
	// These emit the values of one group in the table of ssa.Op. Control has Param, Poll, Return and Unreachable.
	Arithmetic(*ssa.Value)
	Memory(*ssa.Value)
	Object(*ssa.Value)
	Control(*ssa.Value)
	// Exit leaves for the interpreter.
	Exit(Site)
	// Condition takes the operands of a value's Cond, and returns what jumps if they meet a condition.
	Condition(*ssa.Value) func(ssa.Cond, Label)
	Switch(key Register, cases []Case, fallback Label)
	// Call finds the arguments in place. A callee that is no constant is in its register.
	Call(*ssa.Value, Site)
	// Finish follows the last block, when Version.FrameSlots is known. It must call Generator.EmitPostponed.
	Finish() (size int)
	Offset(Label) int
	// Link returns the code as it must be at an address.
	Link(address uintptr) []byte
}
