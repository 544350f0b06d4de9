//go:build linux

package management

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// WriteThreadDump describes the platform threads and their deadlocks in the format of jstack.
// Any goroutine may call it; that of a Java thread must do so from Blocking.
// With the option -l, or -l=true, it lists the locks of java.util.concurrent that each holds.
func WriteThreadDump(w io.Writer, vm *machine.VM, options ...string) error {
	var d dump
	var owned map[*heap.Object][]*heap.Object
	if slices.Contains(options, "-l") || slices.Contains(options, "-l=true") {
		owned = lockedSynchronizers(vm)
	}
	d.printf("%s\nFull thread dump gojvm (%d %s):\n\n", time.Now().Format(time.DateTime), vm.Release, vm.Mode())
	all := snapshots(vm, machine.MaxTraceDepth, nil)
	for _, s := range all {
		d.heading(s)
		d.stack(s)
		if d.printf("\n"); owned != nil {
			d.synchronizers(owned[s.Thread.Object])
		}
	}
	cycles := deadlocks(all, true)
	for _, cycle := range cycles {
		d.deadlock(cycle)
	}
	if len(cycles) == 1 {
		d.printf("Found 1 deadlock.\n\n")
	} else if len(cycles) > 1 {
		d.printf("Found %d deadlocks.\n\n", len(cycles))
	}
	_, err := d.WriteTo(w)
	return err
}

type dump struct{ bytes.Buffer }

func (d *dump) printf(format string, args ...any) { fmt.Fprintf(d, format, args...) }

func stateOf(status machine.Status) (activity, state string) {
	switch status {
	case machine.StatusSleeping:
		return "waiting on condition", "TIMED_WAITING (sleeping)"
	case machine.StatusWaiting:
		return "in Object.wait()", "WAITING (on object monitor)"
	case machine.StatusWaitingTimed:
		return "in Object.wait()", "TIMED_WAITING (on object monitor)"
	case machine.StatusParked:
		return "waiting on condition", "WAITING (parking)"
	case machine.StatusParkedTimed:
		return "waiting on condition", "TIMED_WAITING (parking)"
	case machine.StatusBlocked:
		return "waiting for monitor entry", "BLOCKED (on object monitor)"
	case machine.StatusTerminated:
		return "terminated", "TERMINATED"
	}
	return "runnable", "RUNNABLE"
}

// heading gives the Java id as nid, and 0 as the address of the stack. Parsers of dumps require both, and a goroutine has neither.
func (d *dump) heading(s machine.Snapshot) {
	vm, thread := s.Thread.VM(), s.Thread.Object
	holder, daemon := thread, ""
	if vm.Release.HasVirtualThreads() {
		holder = vm.JDKClass(threadClass).Field("holder").Ref(thread)
	}
	priority := vm.JDKClass(threadClass).Field("priority")
	if priority == nil {
		priority = holder.Class().Field("priority")
	}
	if s.Thread.IsDaemon() {
		daemon = " daemon"
	}
	activity, state := stateOf(s.Status)
	if s.AwaitedClass != nil {
		activity = "in Object.wait()"
	}
	d.printf("\"%s\" #%d%s prio=%d tid=0x%016x nid=0x%[2]x %[6]s  [0x0000000000000000]\n   java.lang.Thread.State: %s\n",
		s.Thread.Name(), idOf(vm, thread), daemon, priority.Int(holder), thread.Address(), activity, state)
}

func (d *dump) stack(s machine.Snapshot) {
	monitors := s.Monitors
	for depth, frame := range s.Frames {
		d.printf("\tat %s\n", frame)
		switch {
		case depth == 0 && s.AwaitedClass != nil:
			d.printf("\t- waiting on the Class initialization monitor for %s\n", s.AwaitedClass)
		case depth > 0 || s.Awaited == nil:
		case isParked(s):
			d.lock("parking to wait for ", s.Awaited)
		case s.Status == machine.StatusBlocked && frame.Method().Class.Super == nil: // of Object's methods, only wait blocks
			d.lock("waiting to re-lock in wait()", s.Awaited)
		case s.Status == machine.StatusBlocked:
			d.lock("waiting to lock", s.Awaited)
		default:
			d.lock("waiting on", s.Awaited)
		}
		for ; len(monitors) > 0 && monitors[0].Depth == depth; monitors = monitors[1:] {
			d.lock("locked", monitors[0].Object)
		}
	}
}

func (d *dump) synchronizers(held []*heap.Object) {
	d.printf("   Locked ownable synchronizers:\n")
	for _, o := range held {
		d.printf("\t- <0x%016x> (a %s)\n", o.Address(), o.Class())
	}
	if len(held) == 0 {
		d.printf("\t- None\n")
	}
	d.printf("\n")
}

func (d *dump) lock(relation string, o *heap.Object) {
	kind := o.Class().String()
	if kind == "java.lang.Class" {
		kind += " for " + heap.ClassOfMirror(o).String()
	}
	d.printf("\t- %s <0x%016x> (a %s)\n", relation, o.Address(), kind)
}

func (d *dump) deadlock(cycle []machine.Snapshot) {
	d.printf("\nFound one Java-level deadlock:\n=============================\n")
	for i, s := range cycle {
		format := "\"%s\":\n  waiting to lock monitor 0x%016[2]x (object 0x%016[2]x, a %s),\n"
		if isParked(s) {
			format = "\"%s\":\n  waiting for ownable synchronizer 0x%016x, (a %s),\n"
		}
		d.printf(format, s.Thread.Name(), s.Awaited.Address(), s.Awaited.Class())
		d.printf("  which is held by \"%s\"\n\n", cycle[(i+1)%len(cycle)].Thread.Name())
	}
	d.printf("Java stack information for the threads listed above:\n===================================================\n")
	for _, s := range cycle {
		d.printf("\"%s\":\n", s.Thread.Name())
		d.stack(s)
	}
	d.printf("\n")
}
