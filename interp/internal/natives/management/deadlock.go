//go:build linux

package management

import (
	"slices"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// deadlocks returns the cycles of threads, each of which wants a lock that the next holds.
// Threads are seen one at a time, so only those count that have not moved since an earlier look.
func deadlocks(earlier []machine.Snapshot, withParked bool) (cycles [][]machine.Snapshot) {
	stuck, holder := map[*heap.Object]machine.Snapshot{}, map[*heap.Object]*heap.Object{}
	for _, s := range earlier {
		if s.Status == machine.StatusBlocked || withParked && isParked(s) {
			holder[s.Thread.Object] = ownerOfAwaited(s)
		}
	}
	for _, s := range earlier {
		if holder[s.Thread.Object] == nil {
			continue
		}
		if now := s.Thread.Snapshot(0); now.Awaited == s.Awaited && now.Blocks == s.Blocks && now.Waits == s.Waits {
			stuck[s.Thread.Object] = s
		}
	}
	for _, start := range earlier {
		var path []machine.Snapshot
		thread := start.Thread.Object
		for ; stuck[thread].Thread != nil; thread = holder[thread] {
			path = append(path, stuck[thread])
			delete(stuck, thread)
		}
		if i := slices.IndexFunc(path, func(s machine.Snapshot) bool { return s.Thread.Object == thread }); i >= 0 {
			cycles = append(cycles, path[i:])
		}
	}
	return cycles
}

func findDeadlocked(withParked bool) machine.Native {
	return func(t *machine.Thread, _ machine.Args) (heap.Value, error) {
		var threads []*heap.Object
		err := t.Blocking(nil, func() {
			for _, s := range slices.Concat(deadlocks(snapshots(t.VM(), 0, nil), withParked)...) {
				threads = append(threads, s.Thread.Object)
			}
		})
		if threads == nil {
			return machine.Result(nil, err)
		}
		return machine.Result(arrayOf(t.VM(), threadClass, threads), err)
	}
}
