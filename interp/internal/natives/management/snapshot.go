//go:build linux

package management

import (
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/lang"
)

// snapshotClass is from what JDK 25 writes the dumps that include virtual threads.
const snapshotClass = "jdk/internal/vm/ThreadSnapshot"

// The ordinals of ThreadSnapshot.BlockerLockType.
const (
	parkedFor = iota
	waitingToLock
	waitingOn
)

// newSnapshot is null for a thread that is not alive.
func newSnapshot(t *machine.Thread, a machine.Args) (heap.Value, error) {
	vm, target := t.VM(), machine.ThreadOfObject(a.Ref(0))
	if target == nil {
		return heap.Value{}, nil
	}
	var s machine.Snapshot
	if err := t.Blocking(nil, func() { s = target.Snapshot(allFrames) }); err != nil {
		return machine.Void(err)
	}
	trace, err := lang.NewStackTrace(t, s.Frames)
	if err != nil {
		return machine.Void(err)
	}
	const lockClass = snapshotClass + "$ThreadLock"
	locks := make([]*heap.Object, len(s.Monitors))
	for i, held := range s.Monitors {
		if locks[i], err = newFilled(t, lockClass, fields{"depth": heap.Int(held.Depth), "obj": heap.Ref(held.Object)}); err != nil {
			return machine.Void(err)
		}
	}
	relation := waitingOn
	if isParked(s) {
		relation = parkedFor
	} else if s.Status == machine.StatusBlocked {
		relation = waitingToLock
	}
	return machine.Result(newFilled(t, snapshotClass, fields{
		"name": heap.Ref(vm.NewString(target.Name())), "threadStatus": heap.Int(s.Status), "stackTrace": heap.Ref(trace),
		"locks": heap.Ref(arrayOf(vm, lockClass, locks)), "blockerTypeOrdinal": heap.Int(relation), "blockerObject": heap.Ref(s.Awaited),
	}))
}
