// Package stack holds a thread's Java frames, for the interpreter and for compiled code.
package stack

import (
	"sync/atomic"
	"unsafe"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
)

const (
	slotSize     = unsafe.Sizeof(heap.Value{})
	initialSlots = 128

	// A stack of n bytes gets n/8 slots. HotSpot spends as much on each slot and
	// more on each frame, so whatever fits its stack fits ours.
	bytesPerSlot = 8
	minSlots     = 16 << 10

	// MaxDepth is more frames than any stack has.
	MaxDepth = 128 << 20
)

// A Stack is a thread's Java stack. Both slices grow together: each frame starts
// at least one slot above its caller's, so frames cannot run out before slots.
type Stack struct {
	Registers Registers // of the top frame
	Top       *Frame
	// Limit is the one word that the interpreter polls, at calls and taken
	// branches. It holds the end of the stack, or zero after RequestPoll.
	Limit atomic.Uintptr
	// LockID is the thread's number, as the owner bits of a lock word have it.
	LockID uint32
	// Profiling says that the interpreter counts calls, branches and receivers for a compiler.
	Profiling bool

	compiled atomic.Pointer[Compiled]
	packed   *packedRuns // instead of that

	slots    []heap.Value
	frames   []Frame
	maxSlots int
}

// NewGateway builds the code of the frames that stand for Go callers. It looks
// like a call that has just been made, followed by an Exit.
func NewGateway() *heap.Code {
	instrs := []ir.Instr{ir.Make(ir.CallStatic, 0), ir.Make(ir.Exit, 0), ir.Make(ir.End, 0)}
	instrs[0].C = Arg1
	return &heap.Code{Body: ir.Body{Entry: &instrs[0], Instrs: instrs, FrameSize: 2 * slotSize, LockedFrom: -1}}
}

// Init makes an empty stack, which may grow to hold what so many bytes do on HotSpot.
func (s *Stack) Init(bytes int64, gateway *heap.Code) {
	s.maxSlots = int(min(max(bytes/bytesPerSlot, minSlots), MaxDepth))
	first := spare.Get().(*storage)
	s.slots, s.frames = first.slots[:], first.frames[:]
	s.moveTo(0, 0)
	*s.Top = Frame{gateway, gateway.Entry}
	s.Limit.Store(s.end())
}

// MaxSlots is the size at which the stack overflows.
func (s *Stack) MaxSlots() int { return s.maxSlots }

// RequestPoll makes the running thread leave its hot path soon. Any goroutine may call it.
func (s *Stack) RequestPoll() {
	s.Limit.Store(0)
	if c := s.Compiled(); c != nil {
		c.RequestPoll()
	}
}

// PollRequested reports whether RequestPoll has been called since AcceptPoll.
func (s *Stack) PollRequested() bool { return s.Limit.Load() == 0 }

// AcceptPoll undoes RequestPoll.
func (s *Stack) AcceptPoll() {
	if c := s.Compiled(); c != nil {
		c.AcceptPoll()
	}
	s.Limit.Store(s.end())
}

// end is the address that no frame may pass. The last slot stays unused,
// so that no pointer ever lies beyond the allocation.
func (s *Stack) end() uintptr { return uintptr(unsafe.Pointer(&s.slots[len(s.slots)-1])) }

// base is the index of the top frame's first slot.
func (s *Stack) base() int {
	return int((s.Registers.Address() - uintptr(unsafe.Pointer(&s.slots[0]))) / slotSize)
}

// Depth is the index of the top frame.
func (s *Stack) Depth() int {
	return int((uintptr(unsafe.Pointer(s.Top)) - uintptr(unsafe.Pointer(&s.frames[0]))) / unsafe.Sizeof(Frame{}))
}

func (s *Stack) moveTo(base, depth int) {
	s.Registers, s.Top = Registers{unsafe.Pointer(&s.slots[base])}, &s.frames[depth]
}

// reserve makes room for the first n slots, which may move the stack. It reports whether they are allowed.
func (s *Stack) reserve(n int) bool { return n < len(s.slots) || s.grow(n) }

func (s *Stack) grow(n int) bool {
	if n >= s.maxSlots {
		return false
	}
	s.resize(min(max(n+1, 2*len(s.slots)), s.maxSlots))
	return true
}

func (s *Stack) resize(size int) {
	slots, frames := make([]heap.Value, size), make([]Frame, size)
	copy(slots, s.slots)
	copy(frames, s.frames)
	s.moveInto(slots, frames)
}

// moveInto makes copies of the slots and frames the stack's own.
func (s *Stack) moveInto(slots []heap.Value, frames []Frame) {
	base, depth, end := s.base(), s.Depth(), s.end()
	s.slots, s.frames = slots, frames
	s.moveTo(base, depth)
	s.Limit.CompareAndSwap(end, s.end()) // unless a poll is pending
}

// GatherArguments moves a call's first two arguments to where the others are.
func (s *Stack) GatherArguments(in *ir.Instr) Registers {
	first, second := *s.Registers.Slot(in.B), *s.Registers.Slot(in.C)
	arguments := s.Registers.Callee(in.A)
	*arguments.Slot(Arg0), *arguments.Slot(Arg1) = first, second
	return arguments
}

// Push makes the call that the top frame's instruction describes, unless the stack would overflow.
func (s *Stack) Push(in *ir.Instr, callee *heap.Code) bool {
	if !s.reserve(s.base() + in.A.Slot() + callee.Slots()) {
		return false
	}
	s.Registers = s.GatherArguments(in)
	s.Top = s.Top.Above()
	*s.Top = Frame{callee, callee.Entry}
	return true
}

// Pop drops the top frame, leaving its caller at the call.
func (s *Stack) Pop() {
	s.Top = s.Top.Below()
	s.Registers = s.Registers.Caller(s.Top.In.A)
}

// Complete ends the top frame's instruction, which has a result.
func (s *Stack) Complete(in *ir.Instr, result heap.Value) {
	*s.Registers.Slot(in.D) = result
	s.Top.In = in.Next()
}

// A Position is a frame and the slot above it, in terms that outlast the stack's moving.
type Position struct{ base, depth, above int }

// PushFromGo pushes a gateway frame and a callee's, unless the stack would overflow.
func (s *Stack) PushFromGo(gateway, callee *heap.Code, args []heap.Value) (below Position, ok bool) {
	base := s.base()
	below = Position{base, s.Depth(), base + s.Top.Code.Slots()}
	if !s.reserve(below.above + callee.Slots()) {
		return below, false
	}
	for i, arg := range args { // they are too few for copy to pay
		s.slots[below.above+i] = arg
	}
	frames := s.frames[below.depth+1:][:2]
	frames[0], frames[1] = Frame{gateway, gateway.Entry}, Frame{callee, callee.Entry}
	s.moveTo(below.above, below.depth+2)
	return below, true
}

// ReturnToGo undoes PushFromGo, and returns the callee's result if that has returned.
func (s *Stack) ReturnToGo(below Position) heap.Value {
	s.moveTo(below.base, below.depth)
	return s.slots[below.above]
}
