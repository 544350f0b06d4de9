package machine

import (
	"slices"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
)

// IsWaiting reports whether the thread sleeps, waits or is parked.
func (s Status) IsWaiting() bool { return s&0x80 != 0 }

// A Snapshot is a thread at one moment.
type Snapshot struct {
	Thread *Thread
	Status Status
	Usage
	Suspended bool
	// Awaited is the monitor that the thread wants or waits on, or what it is parked for.
	Awaited *heap.Object
	// AwaitedClass is the class for whose initialization the thread waits.
	AwaitedClass *heap.Class
	Frames       []Frame
	Monitors     []HeldMonitor
}

// A HeldMonitor is a monitor, with the index of the frame that entered it.
type HeldMonitor struct {
	Object *heap.Object
	Depth  int
}

// Snapshot stops the thread for a look at up to limit frames. Any goroutine may
// call it; that of a Java thread must do so from Blocking.
func (t *Thread) Snapshot(limit int) Snapshot {
	s := Snapshot{Thread: t, Suspended: t.control.suspended.Load()}
	t.inspect(func() {
		s.Status, s.Usage, s.Awaited, s.AwaitedClass = t.Status(), t.usage(), t.BlockedOn(), t.awaitedClass
		if s.Status == StatusParked || s.Status == StatusParkedTimed {
			s.Awaited = t.vm.known.thread.Field("parkBlocker").Ref(t.Object)
		}
		for frame, slots := range t.FramesWithSlots() {
			if len(s.Frames) == limit {
				break
			}
			if frame.Method().Hidden {
				continue
			}
			for _, o := range slices.Backward(monitorsOf(frame, slots)) {
				if o != nil && t.HoldsLock(o) {
					s.Monitors = append(s.Monitors, HeldMonitor{o, len(s.Frames)})
				}
			}
			s.Frames = append(s.Frames, frame)
		}
	})
	return s
}

// monitorsOf finds what a frame may have locked, outermost first. The interpreter keeps no
// list, so this goes by how compilers write a synchronized block: the object is stored in a
// local just before monitorenter, and a handler that starts just after covers the block.
func monitorsOf(frame Frame, slots []heap.Value) (monitors []*heap.Object) {
	if frame.Code.IsStub() {
		return nil
	}
	add := func(slot int) {
		if slot < len(slots) {
			monitors = append(monitors, slots[slot].Ref)
		}
	}
	if frame.Code.Member.Flags.Has(classfile.AccSynchronized) {
		add(frame.Code.Monitor.Slot())
	}
	code, _ := frame.Code.Member.Code()
	var previous classfile.Instruction
	for in, err := range code.Instructions() {
		if err == nil && in.Op == classfile.OpMonitorenter && previous.Op.Explicit() == classfile.OpAstore && blockCovers(code.Handlers(), in.Next(), frame.PC) {
			add(localSlot(frame.Method(), previous.Index))
		}
		previous = in
	}
	return monitors
}

// localSlot is where a frame keeps a local variable: among the parameters, a long or double takes one slot.
func localSlot(m *heap.Method, local int) int {
	slot, next := local, 1
	if m.Def.IsStatic() {
		next = 0
	}
	for param := range classfile.ParamTypes(m.Def.Descriptor()) {
		if next += param.Slots(); next <= local {
			slot -= param.Slots() - 1
		}
	}
	if local >= next {
		return local
	}
	return slot
}

// blockCovers reports whether pc is in a range of the outermost catch-all handler that starts at start.
func blockCovers(handlers []classfile.Handler, start, pc int) bool {
	for _, first := range slices.Backward(handlers) {
		if first.Start == start && first.CatchType == 0 {
			return slices.ContainsFunc(handlers, func(h classfile.Handler) bool {
				return h.Target == first.Target && h.Start <= pc && pc < h.End
			})
		}
	}
	return false
}
