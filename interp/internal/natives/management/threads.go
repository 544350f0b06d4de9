//go:build linux

package management

import (
	"cmp"
	"slices"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/lang"
)

const (
	threadClass  = "java/lang/Thread"
	infoClass    = "java/lang/management/ThreadInfo"
	ownableClass = "java/util/concurrent/locks/AbstractOwnableSynchronizer"
	allFrames    = -1
)

func idOf(vm *machine.VM, thread *heap.Object) int64 {
	return vm.JDKClass(threadClass).Field("tid").Get(thread).Bits
}

// snapshots looks at the platform threads, oldest first. It reads frames only of those that are wanted.
func snapshots(vm *machine.VM, limit int, wanted func(id int64) bool) (all []machine.Snapshot) {
	threads := vm.PlatformThreads()
	slices.SortFunc(threads, func(a, b *heap.Object) int { return cmp.Compare(idOf(vm, a), idOf(vm, b)) })
	for _, object := range threads {
		if t := machine.ThreadOfObject(object); t != nil && (wanted == nil || wanted(idOf(vm, object))) {
			all = append(all, t.Snapshot(limit))
		}
	}
	return all
}

func isParked(s machine.Snapshot) bool {
	return s.Status == machine.StatusParked || s.Status == machine.StatusParkedTimed
}

// ownerOfAwaited is the java.lang.Thread that holds what a thread is waiting for, or nil.
func ownerOfAwaited(s machine.Snapshot) *heap.Object {
	vm := s.Thread.VM()
	switch {
	case s.Awaited == nil:
	case !isParked(s):
		if owner := vm.LockOwner(s.Awaited); owner != nil {
			return owner.Object
		}
	default:
		if ownable := vm.JDKClass(ownableClass); s.Awaited.InstanceOf(ownable) {
			return ownable.Field("exclusiveOwnerThread").Ref(s.Awaited)
		}
	}
	return nil
}

// synchronizers are the locks of java.util.concurrent. They are listed as they are made, since Go's heap cannot be searched.
type synchronizers struct{ machine.WeakSet }

func bindOwnable(b *machine.Bindings) {
	all := machine.Shared[synchronizers](b.VM)
	b.Replace("<init>", func(_ *machine.Thread, a machine.Args) (heap.Value, error) { // which is empty
		all.Add(a.Ref(0))
		return heap.Value{}, nil
	})
}

// lockedSynchronizers lists those that are held, by the java.lang.Thread that does.
func lockedSynchronizers(vm *machine.VM) map[*heap.Object][]*heap.Object {
	owned, owner := map[*heap.Object][]*heap.Object{}, vm.JDKClass(ownableClass).Field("exclusiveOwnerThread")
	for _, o := range machine.Shared[synchronizers](vm).Live() {
		if thread := owner.Ref(o); thread != nil {
			owned[thread] = append(owned[thread], o)
		}
	}
	return owned
}

func bindThreads(b *machine.Bindings) {
	vm := b.VM
	b.Leaf("getThreads", func(*machine.Thread, machine.Args) heap.Value {
		return heap.Ref(arrayOf(vm, threadClass, vm.PlatformThreads()))
	})
	b.Leaf("resetPeakThreadCount0", func(*machine.Thread, machine.Args) heap.Value {
		vm.ThreadCounts(true)
		return heap.Value{}
	})
	b.Native("getThreadInfo1", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		result := a.Ref(2)
		infos, err := infoRequest{ids: a.Ref(0), limit: a.Int(1)}.answer(t)
		copy(result.Refs(), infos)
		return machine.Void(err)
	})
	b.Native("dumpThreads0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		infos, err := infoRequest{ids: a.Ref(0), monitors: a.Bool(1), synchronizers: a.Bool(2), limit: a.Int(3)}.answer(t)
		return machine.Result(arrayOf(vm, infoClass, infos), err)
	})
	b.Native("findMonitorDeadlockedThreads0", findDeadlocked(false))
	b.Native("findDeadlockedThreads0", findDeadlocked(true))
}

type infoRequest struct {
	ids                     *heap.Object // null for all threads
	limit                   int
	monitors, synchronizers bool
}

// answer returns a ThreadInfo for each thread asked for, or null if that is not alive.
func (r infoRequest) answer(t *machine.Thread) ([]*heap.Object, error) {
	vm, byID := t.VM(), map[int64]*heap.Object{}
	var ids []int64
	var wanted func(int64) bool
	if r.ids != nil {
		ids = slices.Clone(heap.Elements[int64](r.ids))
		for _, id := range ids {
			byID[id] = nil
		}
		wanted = func(id int64) bool { _, ok := byID[id]; return ok }
	}
	var all []machine.Snapshot
	var owned map[*heap.Object][]*heap.Object
	if err := t.Blocking(nil, func() {
		if all = snapshots(vm, r.limit, wanted); r.synchronizers {
			owned = lockedSynchronizers(vm)
		}
	}); err != nil {
		return nil, err
	}
	for _, s := range all {
		if !r.monitors {
			s.Monitors = nil
		}
		info, err := newThreadInfo(t, s, owned[s.Thread.Object])
		if err != nil {
			return nil, err
		}
		id := idOf(vm, s.Thread.Object)
		if byID[id] = info; r.ids == nil {
			ids = append(ids, id)
		}
	}
	infos := make([]*heap.Object, len(ids))
	for i, id := range ids {
		infos[i] = byID[id]
	}
	return infos, nil
}

func newThreadInfo(t *machine.Thread, s machine.Snapshot, synchronizers []*heap.Object) (*heap.Object, error) {
	const descriptor = "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V"
	vm := t.VM()
	blockedFor, waitedFor := int64(undefined), int64(undefined)
	if vm.TimesStalls() {
		blockedFor, waitedFor = s.BlockedFor.Milliseconds(), s.WaitedFor.Milliseconds()
	}
	trace, err := lang.NewStackTrace(t, s.Frames)
	if err != nil {
		return nil, err
	}
	monitors, depths := vm.ObjectClass().ArrayOf().AllocateArray(len(s.Monitors)), vm.ArrayOf(heap.KindInt).AllocateArray(len(s.Monitors))
	for i, held := range s.Monitors {
		monitors.Refs()[i], heap.Elements[int32](depths)[i] = held.Object, int32(held.Depth)
	}
	if s.Suspended {
		const suspendedBit = 1 << 20
		s.Status |= suspendedBit
	}
	return t.Construct(infoClass, descriptor,
		heap.Ref(s.Thread.Object), heap.Int(s.Status), heap.Ref(s.Awaited), heap.Ref(ownerOfAwaited(s)),
		heap.Long(s.Blocks), heap.Long(blockedFor), heap.Long(s.Waits), heap.Long(waitedFor),
		heap.Ref(trace), heap.Ref(monitors), heap.Ref(depths), heap.Ref(arrayOf(vm, "java/lang/Object", synchronizers)))
}
