package code

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
)

// A Reason is why compiled code exits to the interpreter.
type Reason uint8

// The reasons. Most name a bet that the compiler does not make again where it has lost.
const (
	NoReason  Reason = iota
	Unreached        // the instruction, branch or handler had not run
	NullPointer
	OutOfBounds
	DivisionByZero
	FailedCast
	FailedStore
	NewReceiver
	WideString   // one that is not Latin-1
	HoistedCheck // one that was moved out of its loop
	UnusualInput // to a method that the compiler knows
	Stress
)

func (r Reason) String() string {
	return [...]string{
		"none", "unreached", "null pointer", "out of bounds", "division by zero", "failed cast", "failed store",
		"new receiver", "wide string", "hoisted check", "unusual input", "stress",
	}[r]
}

// A History is what has become of one method's code in the compiler.
type History struct {
	// Analysis is the compiler's own.
	Analysis atomic.Value

	entry atomic.Pointer[Version]

	mu       sync.Mutex
	loops    map[*ir.Instr]*Version
	failures map[failure]bool
	counts   Counts
}

// Counts are the figures by which the compiler decides what to compile, and how boldly.
type Counts struct {
	LoopReports  int // from the interpreter, since a loop was last compiled
	Compilations int
	Refused      bool // the compiler cannot handle the code
}

type failure struct {
	instr  int32
	reason Reason
}

// HistoryOf returns the history of some code, which starts empty.
func HistoryOf(c *heap.Code) *History {
	if atomic.LoadPointer(&c.History) == nil {
		atomic.CompareAndSwapPointer(&c.History, nil, unsafe.Pointer(&History{}))
	}
	return (*History)(atomic.LoadPointer(&c.History))
}

// Entry is the version that calls enter, or nil.
func (h *History) Entry() *Version { return h.entry.Load() }

// Version is the version for a loop or, if that is nil, Entry.
func (h *History) Version(loop *ir.Instr) *Version {
	if loop == nil {
		return h.Entry()
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.loops[loop]
}

// Update changes the counts, and returns them.
func (h *History) Update(change func(*Counts)) Counts {
	h.mu.Lock()
	defer h.mu.Unlock()
	if change != nil {
		change(&h.counts)
	}
	return h.counts
}

// NoteFailure records that a bet on an instruction was lost.
func (h *History) NoteFailure(instr int32, reason Reason) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.failures == nil {
		h.failures = map[failure]bool{}
	}
	h.failures[failure{instr, reason}] = true
}

// HasFailed reports whether NoteFailure has been told so.
func (h *History) HasFailed(instr int32, reason Reason) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.failures[failure{instr, reason}]
}

// setVersion puts a version, or none, in the place of another.
func (h *History) setVersion(loop *ir.Instr, v *Version) {
	if loop == nil {
		h.entry.Store(v)
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.loops == nil {
		h.loops = map[*ir.Instr]*Version{}
	}
	h.loops[loop] = v
}
