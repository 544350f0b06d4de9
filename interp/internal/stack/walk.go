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
			if caller := s.frames[depth-1]; s.frames[depth].Code.Method == nil && !s.frames[depth].Code.IsBridge {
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
		for depth, runs := s.Depth(), 0; depth > 0; depth-- {
			fr := s.frames[depth]
			if fr.Code.Method != nil && !yield(fr) {
				return
			}
			if !fr.hasRun() {
				continue
			}
			for compiled := range s.Compiled().run(runs) {
				for body, in := range compiled.Version.Places(compiled.Site) {
					if !yield(Frame{body, in}) {
						return
					}
				}
			}
			runs++
		}
	}
}

// FramesWithSlots is Frames with each one's slots, which start with the arguments.
// Those of a compiled frame are copies, and zero if no instruction will read them.
func (s *Stack) FramesWithSlots() iter.Seq2[Frame, []heap.Value] {
	return func(yield func(Frame, []heap.Value) bool) {
		runs := 0
		for fr, slots := range s.activations() {
			if fr.Code.Method != nil && !yield(fr, slots) {
				return
			}
			if !fr.hasRun() {
				continue
			}
			for compiled := range s.Compiled().run(runs) {
				for _, rebuilt := range s.Compiled().rebuild(compiled, false) {
					if !yield(rebuilt.Frame, rebuilt.slots) {
						return
					}
				}
			}
			runs++
		}
	}
}
