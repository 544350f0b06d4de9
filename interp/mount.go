package interp

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/gojvm/gojvm/loader"
)

// A Mount is a place in a running VM for a loader of package loader or its
// subpackages. Java code sees the loader as a ClassLoader, which is the context
// loader during calls on its classes and their instances.
type Mount struct {
	vm     *VM
	loader atomic.Pointer[loader.Loader]
}

var errUnmounted = errors.New("the mount is closed")

// Mount mounts a loader, which must descend from those of [VM.Loaders].
// What the loader has open stays the caller's to close.
func (vm *VM) Mount(l *loader.Loader) (*Mount, error) {
	if err := vm.checkLoader(l); err != nil {
		return nil, err
	}
	m := &Mount{vm: vm}
	m.loader.Store(l)
	return m, nil
}

func (vm *VM) checkLoader(l *loader.Loader) error {
	if l == nil || l.System() != vm.Loaders() {
		return errors.New("the loader is not one of this VM's")
	}
	return nil
}

// Class is like [VM.Class], and asks the loader that is mounted now.
func (m *Mount) Class(ctx context.Context, name string) (*Class, error) {
	l := m.loader.Load()
	if l == nil {
		return nil, errUnmounted
	}
	return m.vm.loadClass(ctx, l, name)
}

// Reload mounts another loader, and drops the one before as Close does.
func (m *Mount) Reload(l *loader.Loader) error {
	if err := m.vm.checkLoader(l); err != nil {
		return err
	}
	for before := m.loader.Load(); before != nil; before = m.loader.Load() {
		if m.loader.CompareAndSwap(before, l) {
			m.vm.callers.Renew()
			return nil
		}
	}
	return errUnmounted
}

// Close drops the loader. Calls in progress go on, and the Classes and Values that
// Go code has keep working. The loader is collected once these are gone, unless a
// thread of its own goes on (see [VM.InterruptThreads]). The pooled threads are
// replaced, so that their ThreadLocals do not keep it.
func (m *Mount) Close() {
	if m.loader.Swap(nil) != nil {
		m.vm.callers.Renew()
	}
}
