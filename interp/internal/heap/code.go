package heap

import (
	"unsafe"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/ir"
	"github.com/gojvm/gojvm/loader"
)

// Code is a method's body in the register form.
type Code struct {
	ir.Body
	// Countdown is how many more calls the interpreter makes before it tells the compiler. Threads update it with no lock.
	Countdown int32
	Method    *Method
	// History is a *code.History, once the compiler has had to do with it.
	History unsafe.Pointer
	// IsBridge says that its frames stand for compiled ones. It has no Method.
	IsBridge bool
	// Member and Pool are what it was translated from. They are nil in a stub.
	Member *classfile.Member
	Pool   *loader.Pool
	// Tracked says that the machine has it on its list of code that no method may point to.
	Tracked bool
}

// Slots is the size of the frame.
func (c *Code) Slots() int { return int(c.FrameSize / (2 * wordSize)) }

// IsStub reports whether the method is written in Go.
func (c *Code) IsStub() bool { return c.Method != nil && c.Member == nil }

// SetCountdown sets Countdown from any goroutine.
//
//go:norace
func (c *Code) SetCountdown(calls int32) { c.Countdown = calls }

// CountCall counts a call, and reports whether Countdown has run out.
//
//go:norace
func (c *Code) CountCall() bool {
	if c.Countdown <= 0 {
		return true
	}
	c.Countdown--
	return false
}
