package machine

import (
	"cmp"
	"errors"

	"github.com/gojvm/gojvm/interp/internal/heap"
)

// Attach makes the calling goroutine a new Java thread of the main group, until End.
func (vm *VM) Attach(name string, daemon bool) (*Thread, error) {
	return vm.AttachTo(nil, name, daemon)
}

// AttachTo is Attach with a ThreadGroup, which may be nil.
func (vm *VM) AttachTo(group *heap.Object, name string, daemon bool) (*Thread, error) {
	return vm.attach(cmp.Or(group, vm.mainGroup), name, daemon, false)
}

// AttachUrgent is Attach for a daemon that must get through though the heap is full, as for SIGTERM.
func (vm *VM) AttachUrgent(name string) (*Thread, error) {
	return vm.attach(vm.mainGroup, name, true, true)
}

func (vm *VM) attach(group *heap.Object, name string, daemon, urgent bool) (*Thread, error) {
	t := vm.newThread(0, platformKind(daemon))
	if t == nil {
		return nil, errors.New("too many threads")
	}
	t.urgent = urgent
	t.Resume()
	err := t.constructObject(group, name)
	if err == nil {
		err = t.joinGroup(group)
	}
	if err != nil {
		t.setBlocked(true, nil)
		vm.threads.remove(t)
		return nil, err
	}
	return t, nil
}

// constructObject gives a running thread its Java object. That is current before
// its constructor runs, since the constructor copies from the current thread.
func (t *Thread) constructObject(group *heap.Object, name string) error {
	k := &t.vm.known
	t.Object = k.thread.Allocate()
	t.statusIn = k.threadStatus.Class.Allocate() // until the constructor has made the real one
	if priority := k.thread.Field("priority"); priority != nil {
		const normalPriority = 5
		priority.Set(t.Object, heap.Int(normalPriority))
	}
	heap.SetPeer(t.Object, t)
	constructor, err := methodNamed(k.thread, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V")
	if err != nil {
		return err
	}
	if _, err := t.Call(constructor, heap.Ref(t.Object), heap.Ref(group), heap.Ref(t.vm.NewString(name))); err != nil {
		return err
	}
	k.threadDaemon.Set(t.vm.stateHolder(t.Object), heap.Bool(t.IsDaemon()))
	t.becomeAlive(t.Object)
	return nil
}

// joinGroup lists the thread in its group, in a release whose groups keep lists.
// Thread.start does that for the threads it starts, and initPhase1 for the first.
func (t *Thread) joinGroup(group *heap.Object) (err error) {
	if add := group.Class().Method("add", "(Ljava/lang/Thread;)V"); add != nil {
		_, err = t.Call(add, heap.Ref(group), heap.Ref(t.Object))
	}
	return err
}
