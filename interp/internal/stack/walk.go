package stack

import (
	"iter"

	"github.com/gojvm/gojvm/interp/internal/heap"
)

// activations yields each frame with the slots that are its own, from the top down.
func (s *Stack) activations() iter.Seq2[Frame, []heap.Value] {
	return func(yield func(Frame, []heap.Value) bool) {
		base := s.base()
		end := base + s.Top.Code.Slots()
		for depth := s.Depth(); depth > 0 && yield(s.frames[depth], s.slots[base:end]); depth-- {
			end = base
			if caller := s.frames[depth-1]; s.frames[depth].Code.Method == nil {
				base -= caller.Code.Slots()
			} else {
				base -= caller.In.A.Slot()
			}
		}
	}
}

// Frames yields the frames of methods, from the top down.
func (s *Stack) Frames() iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		for depth := s.Depth(); depth > 0; depth-- {
			if fr := s.frames[depth]; fr.Code.Method != nil && !yield(fr) {
				return
			}
		}
	}
}

// FramesWithSlots is Frames with each one's slots, which start with the arguments.
func (s *Stack) FramesWithSlots() iter.Seq2[Frame, []heap.Value] {
	return func(yield func(Frame, []heap.Value) bool) {
		for fr, slots := range s.activations() {
			if fr.Code.Method != nil && !yield(fr, slots) {
				return
			}
		}
	}
}
