package machine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"weak"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/loader"
)

// An origin says whose code has started a thread, and is the means to stop it.
type origin struct {
	loader       weak.Pointer[loader.Loader]
	cancellation *cancellation
	ended        chan struct{}
}

// setOrigin precedes the start of a thread.
func (t *Thread) setOrigin(starter *Thread, object *heap.Object) {
	if l := starter.startsFor(object); l != nil && !heap.IsBuiltIn(l) {
		t.cancellation = newCancellation()
		t.origin = &origin{weak.Make(l), t.cancellation, make(chan struct{})}
	}
}

// startsFor returns the loader on whose behalf the thread is starting another, or nil for the JDK's own sake.
func (t *Thread) startsFor(thread *heap.Object) *loader.Loader {
	vm := t.vm
	for frame := range t.Frames() {
		class := frame.Method().Class.Def
		if heap.IsBuiltIn(class.Loader()) && startsThreadsForOthers(class.Name()) {
			continue
		}
		if !heap.IsBuiltIn(class.Loader()) {
			return unlessShared(vm, thread, class.Loader())
		}
		return unlessShared(vm, thread, vm.LoaderOf(vm.known.contextLoader.Ref(thread)))
	}
	if t.origin != nil { // a pool's worker starts another
		return unlessShared(vm, thread, t.origin.loader.Value())
	}
	return nil
}

func startsThreadsForOthers(class string) bool {
	return slices.ContainsFunc([]string{"java/lang/Thread", "java/lang/System$", "java/util/Timer", "java/util/concurrent/", "jdk/internal/vm/"},
		func(prefix string) bool { return strings.HasPrefix(class, prefix) })
}

// unlessShared returns nil for the threads that the JDK starts on first use, and then runs everyone's tasks on.
func unlessShared(vm *VM, thread *heap.Object, l *loader.Loader) *loader.Loader {
	if l == nil || heap.IsBuiltIn(l) {
		return nil
	}
	name := vm.GoString(vm.known.thread.Field("name").Ref(thread))
	if strings.HasPrefix(name, "ForkJoinPool.commonPool") || strings.HasPrefix(name, "process reaper") || name == "CompletableFutureDelayScheduler" {
		return nil
	}
	return l
}

func (t *Thread) isBeingStopped() bool {
	return t.origin != nil && t.origin.cancellation.requested.Load()
}

// unlessStopped drops what has ended a thread that was made to, and lets it run its exit.
func (t *Thread) unlessStopped(uncaught error) error {
	if t.origin == nil {
		return uncaught
	}
	t.cancellation = nil
	if _, thrown := errors.AsType[*Exception](uncaught); thrown && t.isBeingStopped() {
		return nil
	}
	return uncaught
}

func (t *Thread) noteEnd() {
	if t.origin != nil {
		close(t.origin.ended)
	}
}

// StopThreads ends the threads that code of the chosen loaders has started, and those that
// these start meanwhile. It first calls interrupt with them, and gives them the grace period.
func (vm *VM) StopThreads(ctx context.Context, chosen func(*loader.Loader) bool, grace time.Duration, interrupt func([]*Thread) error) error {
	period, cancel := context.WithTimeout(ctx, grace)
	defer cancel()
	for {
		threads := slices.DeleteFunc(vm.Threads(), func(t *Thread) bool {
			return !t.alive.Load() || t.origin == nil || !chosen(t.origin.loader.Value())
		})
		if len(threads) == 0 {
			return nil
		}
		if ctx.Err() != nil {
			return fmt.Errorf("%d threads go on, %q among them: %w", len(threads), threads[0].Name(), ctx.Err())
		}
		if err := interrupt(threads); err != nil {
			return err
		}
		awaitEnds(period, threads)
		if ctx.Err() == nil {
			for _, t := range threads {
				go t.force(t.origin.cancellation, t.origin.ended)
			}
			awaitEnds(ctx, threads)
		}
	}
}

func awaitEnds(ctx context.Context, threads []*Thread) {
	for _, t := range threads {
		select {
		case <-t.origin.ended:
		case <-ctx.Done():
		}
	}
}
