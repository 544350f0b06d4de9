package interp

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"weak"

	"github.com/gojvm/gojvm/interp/internal/launch"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/loader"
)

// A Mount is a place in a running VM for a loader of package loader or its
// subpackages. Java code sees the loader as a ClassLoader, which is the context
// loader during calls on its classes and their instances.
type Mount struct {
	vm      *VM
	current atomic.Pointer[mounting] // nil once closed

	mu      sync.Mutex
	mounted *[]weak.Pointer[loader.Loader] // now and before; a pointer keeps Mount comparable
}

// A mounting is a loader, and the members that bindings have found through it.
type mounting struct {
	loader  *loader.Loader
	members memberTable
}

var errUnmounted = errors.New("the mount is closed")

// Mount mounts a loader, which must descend from those of [VM.Loaders].
// What the loader has open stays the caller's to close.
func (vm *VM) Mount(l *loader.Loader) (*Mount, error) {
	if err := vm.checkLoader(l); err != nil {
		return nil, err
	}
	m := &Mount{vm: vm, mounted: new([]weak.Pointer[loader.Loader])}
	m.current.Store(&mounting{loader: l})
	m.remember(l)
	return m, nil
}

func (m *Mount) remember(l *loader.Loader) {
	m.mu.Lock()
	defer m.mu.Unlock()
	*m.mounted = append(slices.DeleteFunc(*m.mounted, func(p weak.Pointer[loader.Loader]) bool { return p.Value() == nil }), weak.Make(l))
}

// owns reports whether l, or a loader above it, is or has been mounted here.
func (m *Mount) owns(l *loader.Loader) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	for ; l != nil; l = l.Parent() {
		if slices.Contains(*m.mounted, weak.Make(l)) {
			return true
		}
	}
	return false
}

// StopThreads ends the threads that the mount's code has started, under this loader or an
// earlier one, and after Close too. They are interrupted, and those that outlast the grace
// period are ended as a cancelled call is. It returns when all have ended, or ctx is done.
// The threads that the JDK shares among all code, such as the common pool's, are left, and so
// are those of the class path's own code.
func (m *Mount) StopThreads(ctx context.Context, grace time.Duration) error {
	vm := m.vm
	return vm.publicError(vm.machine.StopThreads(ctx, m.owns, grace, func(threads []*machine.Thread) error {
		return launch.Interrupt(vm.machine, func(t *machine.Thread) bool { return slices.Contains(threads, t) })
	}))
}

func (vm *VM) checkLoader(l *loader.Loader) error {
	if l == nil || l.System() != vm.Loaders() {
		return errors.New("the loader is not one of this VM's")
	}
	return nil
}

// Class is like [VM.Class], and asks the loader that is mounted now.
func (m *Mount) Class(ctx context.Context, name string) (*Class, error) {
	now := m.current.Load()
	if now == nil {
		return nil, errUnmounted
	}
	return m.vm.loadClass(ctx, now.loader, name)
}

// Reload mounts another loader, and drops the one before as Close does.
func (m *Mount) Reload(l *loader.Loader) error {
	if err := m.vm.checkLoader(l); err != nil {
		return err
	}
	for before := m.current.Load(); before != nil; before = m.current.Load() {
		if m.current.CompareAndSwap(before, &mounting{loader: l}) {
			m.remember(l)
			m.vm.callers.Renew()
			return nil
		}
	}
	return errUnmounted
}

// Close drops the loader. Calls in progress go on, and the Classes and Values that
// Go code has keep working. The loader is collected once these are gone, unless a
// thread of its own goes on (see [Mount.StopThreads]). The pooled threads are
// replaced, so that their ThreadLocals do not keep it.
func (m *Mount) Close() {
	if m.current.Swap(nil) != nil {
		m.vm.callers.Renew()
	}
}
