package code

import (
	"iter"
	"sync/atomic"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
)

// A Version is the machine code that the compiler has made of a method's code.
// Every frame that runs it points to it, and its memory is freed when it is.
type Version struct {
	Code *heap.Code
	// Loop is where it is entered from a running frame, with the slots in Inputs
	// for arguments. It is nil in the version that calls enter.
	Loop   *ir.Instr
	Inputs []ir.Access

	// Body is past the check of the stack and the poll, with which the code starts. Calls enter
	// at Entry, which is Body in a method that calls nothing and has a small frame.
	Start, Entry, Body, Size uintptr
	HasLoop                  bool
	FrameSlots               int

	Scopes []Scope
	Sites  []Site // by ascending Offset
	// States holds the sites' interpreter frames; see StateWriter.
	States []byte
	// Constants has all that the code and States refer to, which the collector could not otherwise see.
	Constants []heap.Value
	Classes   []*heap.Class

	// Exits counts the times that a frame has gone back to the interpreter.
	Exits   atomic.Int32
	invalid atomic.Bool
}

// A Scope is the method that was compiled, or one that was inlined into it.
type Scope struct {
	Code   *heap.Code
	Caller int32 // a scope, or -1
	Call   int32 // the instruction of the caller
}

// A SiteKind says how the interpreter takes over at a site.
type SiteKind uint8

// The kinds. In the last two, the frame's registers have been saved.
const (
	AfterCall SiteKind = iota // it ends the instruction, with the call's result or exception
	Throwing                  // it throws the call's result
	Repeating                 // it drops the call's result, and runs the instruction
	Before                    // it runs the instruction
	After                     // it runs the next
)

// SavesRegisters reports whether the frame's registers are in use at such a site.
func (k SiteKind) SavesRegisters() bool { return k >= Before }

// A Site is a place where compiled code calls, and so where its frame may be looked at.
type Site struct {
	// LiveRefs has a bit for each of the first slots whose reference word is in use.
	LiveRefs uint64
	Offset   uint32 // of the return address, from Start
	Handler  uint32 // where an exception goes, or zero
	State    uint32 // where it starts in Version.States
	Scope    int32
	Instr    int32
	Kind     SiteKind
	// Reason is why the site is an exit, if it is.
	Reason Reason
	// Result is that of a call.
	Result ir.Kind
}

// SiteAt finds the site of a return address.
func (v *Version) SiteAt(address uintptr) *Site {
	offset, low := uint32(address-v.Start), 0
	for n := len(v.Sites); n > 1; n -= n >> 1 {
		if v.Sites[low+n>>1].Offset <= offset {
			low += n >> 1
		}
	}
	return &v.Sites[low]
}

// Contains reports whether a return address lies in the version.
func (v *Version) Contains(address uintptr) bool { return address-v.Start <= v.Size }

// Places yields the code and the instruction of each method that stands at a site, innermost first.
func (v *Version) Places(site *Site) iter.Seq2[*heap.Code, *ir.Instr] {
	return func(yield func(*heap.Code, *ir.Instr) bool) {
		for id, index := site.Scope, site.Instr; id >= 0; {
			scope := &v.Scopes[id]
			if !yield(scope.Code, &scope.Code.Instrs[index]) {
				return
			}
			id, index = scope.Caller, scope.Call
		}
	}
}

// IsInvalid reports whether something that the version assumed no longer holds, so that its frames must not go on.
func (v *Version) IsInvalid() bool { return v.invalid.Load() }
