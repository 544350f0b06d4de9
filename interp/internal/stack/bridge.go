package stack

import (
	"slices"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
)

// The instructions of a bridge frame.
const (
	bridgeCall     = iota // where it stands while compiled code, or a method that that has called, runs
	bridgeReturned        // goes on in compiled code with the result in its first slot
	bridgeCaught          // likewise, with an exception
	bridgeReturn          // returns the run's result
)

// NewBridge builds the code of the frames that stand for runs of compiled frames.
func NewBridge() *heap.Code {
	instrs := []ir.Instr{ir.Make(ir.CallStatic, 0), ir.Make(ir.RunCompiled, 0), ir.Make(ir.RunCompiled, 0), ir.Make(ir.ReturnAny, 0), ir.Make(ir.End, 0)}
	instrs[bridgeCall].A = Arg1
	return &heap.Code{Body: ir.Body{Entry: &instrs[0], Instrs: instrs, FrameSize: slotSize, LockedFrom: -1}, IsBridge: true}
}

// hasRun reports whether the frame stands for compiled ones.
func (fr Frame) hasRun() bool { return fr.Code.IsBridge && fr.In != &fr.Code.Instrs[bridgeReturn] }

// Bridge turns the top frame into a bridge frame. Its slots stay as they are.
func (s *Stack) Bridge(bridge *heap.Code) { *s.Top = Frame{bridge, &bridge.Instrs[bridgeCall]} }

// ResumeBridge starts a RunCompiled instruction, and returns the result or the exception that it has been given.
func (s *Stack) ResumeBridge() (v heap.Value, caught bool) {
	instrs := s.Top.Code.Instrs
	caught, s.Top.In = s.Top.In == &instrs[bridgeCaught], &instrs[bridgeCall]
	return *s.Registers.Slot(Arg0), caught
}

// CatchInBridge makes the top frame go on in compiled code, at a handler.
func (s *Stack) CatchInBridge(exception *heap.Object) {
	s.Top.In, *s.Registers.Slot(Arg0) = &s.Top.Code.Instrs[bridgeCaught], heap.Ref(exception)
}

// ReturnFromBridge makes the top frame return, once its run has ended.
func (s *Stack) ReturnFromBridge(result heap.Value) {
	s.Top.In, *s.Registers.Slot(Arg0) = &s.Top.Code.Instrs[bridgeReturn], result
}

// PushAboveBridge makes a call for compiled code, unless the stack would overflow.
func (s *Stack) PushAboveBridge(callee *heap.Code, args []heap.Value) bool {
	if !s.reserve(s.base() + 1 + callee.Slots()) {
		return false
	}
	s.pushAt(Frame{callee, callee.Entry})
	copy(s.Registers.Values(len(args)), args)
	return true
}

func (s *Stack) pushAt(frame Frame) {
	s.Registers = s.Registers.Callee(s.Top.In.A)
	s.Top = s.Top.Above()
	*s.Top = frame
}

// Deoptimize replaces the top compiled frame by the interpreter's frames for the same
// methods. If that ends its run, they take the place of the bridge frame too.
func (s *Stack) Deoptimize() {
	c := s.Compiled()
	top := c.Top()
	frames := c.rebuild(top, true)
	if c.Pop(top); c.Top().Version == nil {
		c.EndRun()
		s.Top.In = nil
	}
	for _, f := range slices.Backward(frames) {
		// The frames have been running, so they are allowed past the limit.
		if needed := s.base() + s.Top.Code.Slots() + f.Code.Slots() + 1; needed >= len(s.slots) {
			s.resize(max(needed+1, min(2*len(s.slots), s.maxSlots)))
		}
		if s.Top.In == nil {
			*s.Top = f.Frame
		} else {
			s.pushAt(f.Frame)
		}
		copy(s.Registers.Values(len(f.slots)), f.slots)
	}
}
