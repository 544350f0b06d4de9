// Package stackwalk has the natives that explain frames: those of StackWalker,
// and the message of a NullPointerException.
package stackwalk

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

const walkerClass = "java/lang/StackStreamFactory$AbstractStackWalker"

// The bits of a walk's mode.
const (
	classesOnly = 0x2
	findsCaller = 0x4
	showsHidden = 0x20
	showsLocals = 0x100
)

// Register adds the package's natives.
func Register(r *machine.Registry) {
	r.Class("java/lang/NullPointerException", bindNullPointerException)
	r.Class("java/lang/StackStreamFactory", func(b *machine.Bindings) { b.Constant("checkStackWalkModes", heap.Bool(true)) })
	r.Class(walkerClass, func(b *machine.Bindings) {
		w := &walker{vm: b.VM, class: b.Class, infos: frameInfosOf(b.VM)}
		b.Native("callStackWalk", w.begin)
		b.Native("fetchStackFrames", w.fetch)
	})
	r.Class(frameInfoClass, bindFrameInfo)
	r.Class("java/lang/StackTraceElement", bindElement)
}

type walker struct {
	vm    *machine.VM
	class *heap.Class
	infos *frameInfos

	walks      sync.Map // by anchor: *walk
	lastAnchor atomic.Int64
}

type walk struct {
	mode int
	rest []machine.Frame
}

// A batch is room for frames in the library's buffer. The natives end with its three arguments.
type batch struct {
	start int
	room  []*heap.Object
}

func (w *walker) batchOf(a machine.Args) batch {
	a = a[len(a)-3:]
	end, start, buffer := a.Int(0), a.Int(1), a.Ref(2).Refs()
	if !w.vm.Release.CountsWalkedFrames() {
		end += start
	}
	return batch{start, buffer[start:min(end, len(buffer))]}
}

// begin fills the first batch and hands over to the library, which fetches the others before it returns.
func (w *walker) begin(t *machine.Thread, a machine.Args) (heap.Value, error) {
	this, mode, skip, first := a[0], a.Int(1), a.Int(2), w.batchOf(a)
	if mode&showsLocals != 0 {
		return machine.Void(t.Throw(machine.UnsupportedOperationException, "gojvm does not show the locals of frames"))
	}
	frames := w.frames(t, mode)
	state := &walk{mode, frames[min(skip, len(frames)):]}
	if mode&findsCaller != 0 && len(state.rest) > 0 && state.rest[0].Method().IsCallerSensitive() {
		return machine.Void(t.Throw(machine.UnsupportedOperationException,
			"StackWalker::getCallerClass called from @CallerSensitive "+state.rest[0].Method().String()+" method"))
	}
	anchor := w.lastAnchor.Add(1)
	w.walks.Store(anchor, state)
	defer w.walks.Delete(anchor)
	filled := w.fill(state, first)
	return t.CallMethod(walkerClass, "doStackWalk", "(JIIII)Ljava/lang/Object;",
		this, heap.Long(anchor), heap.Int(skip), heap.Int(filled), heap.Int(first.start), heap.Int(first.start+filled))
}

// frames leaves out those of the walker itself.
func (w *walker) frames(t *machine.Thread, mode int) []machine.Frame {
	frames := slices.Collect(t.Frames())
	if mode&showsHidden == 0 || mode&findsCaller != 0 {
		frames = slices.DeleteFunc(frames, func(f machine.Frame) bool { return f.Method().Hidden })
	}
	for len(frames) > 0 {
		if c := frames[0].Method().Class; !c.IsSubtypeOf(w.class) && c.Def.Name() != "java/lang/StackWalker" {
			break
		}
		frames = frames[1:]
	}
	return frames
}

func (w *walker) fetch(t *machine.Thread, a machine.Args) (heap.Value, error) {
	state, ok := w.walks.Load(a.Long(2))
	if !ok {
		return machine.Void(t.Throw(machine.InternalError, "doStackWalk: corrupted buffers"))
	}
	next := w.batchOf(a)
	filled := w.fill(state.(*walk), next)
	if w.vm.Release.CountsWalkedFrames() {
		return heap.Int(filled), nil
	}
	return heap.Int(next.start + filled), nil
}

func (w *walker) fill(state *walk, b batch) int {
	n := min(len(b.room), len(state.rest))
	for i, frame := range state.rest[:n] {
		w.infos.fill(&b.room[i], frame, state.mode&classesOnly != 0)
	}
	state.rest = state.rest[n:]
	return n
}
