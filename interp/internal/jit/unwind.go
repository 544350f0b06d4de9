package jit

import (
	"sync/atomic"

	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/stack"
)

// Unwind implements machine.Compiler.
func (c *Compiler) Unwind(t *machine.Thread, thrown *heap.Object) (handled bool) {
	frames := t.Stack.Compiled()
	for top := frames.Top(); top.Version != nil; top = frames.Top() {
		mayCatch, holdsMonitor := stopsAt(top, thrown)
		switch {
		case !mayCatch && !holdsMonitor:
			frames.Pop(top)
			continue
		case mayCatch && top.Site.Handler != 0 && !top.Version.IsInvalid() && !t.MustInterpret():
			t.Stack.CatchInBridge(thrown)
			return true
		case mayCatch && !holdsMonitor:
			c.noteExit(top.Version, top.Site, code.Unreached)
		}
		t.Stack.Deoptimize()
		return false
	}
	frames.EndRun()
	t.Stack.Pop()
	return false
}

// stopsAt reports what an exception, or with nil a Go error, meets in the methods of a frame.
func stopsAt(frame stack.CompiledFrame, thrown *heap.Object) (mayCatch, holdsMonitor bool) {
	for body, in := range frame.Version.Places(frame.Site) {
		for i := 0; thrown != nil && i < len(body.Handlers); i++ {
			if h := &body.Handlers[i]; h.Covers(in) {
				if catches := (*heap.Class)(atomic.LoadPointer(&h.Class)); catches == nil || thrown.InstanceOf(catches) {
					return true, false
				}
			}
		}
		if body.LockedFrom >= 0 {
			return false, true
		}
	}
	return false, false
}
