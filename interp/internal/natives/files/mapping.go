//go:build linux

package files

import (
	"cmp"
	"os"
	"slices"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
)

// mappings are the files that a VM has mapped into memory.
type mappings struct {
	sync.Mutex
	onClose   sync.Once
	byAddress map[int64][]byte
}

func mappingsOf(vm *machine.VM) *mappings {
	m := machine.Shared[mappings](vm)
	m.onClose.Do(func() {
		m.byAddress = map[int64][]byte{}
		vm.OnClose(func() {
			m.Lock()
			defer m.Unlock()
			for _, memory := range m.byAddress {
				_ = unix.Munmap(memory) // nobody is left to tell
			}
			clear(m.byAddress)
		})
	})
	return m
}

func bindMapping(b host.Binder) {
	b.Constant("allocationGranularity0", heap.Long(os.Getpagesize()))
	b.OnObject("map0", 0, mappingsOf(b.VM).add)
	b.Func("unmap0", mappingsOf(b.VM).unmap)
}

// add takes (_, mode, position, length, sync).
func (m *mappings) add(t *machine.Thread, d *host.Descriptor, a machine.Args) (heap.Value, error) {
	const readOnly, private = 0, 2 // FileChannelImpl's MAP_RO and MAP_PV
	protection, flags := unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED
	switch a.Int(1) {
	case readOnly:
		protection = unix.PROT_READ
	case private:
		flags = unix.MAP_PRIVATE
	}
	if a.Bool(4) {
		flags |= unix.MAP_SYNC | unix.MAP_SHARED_VALIDATE
	}
	memory, err := host.Retry(func() ([]byte, error) { return unix.Mmap(d.FD, a.Long(2), int(a.Long(3)), protection, flags) })
	switch errno := host.Errno(err); {
	case errno == unix.ENOMEM:
		return machine.Void(t.Throw(machine.OutOfMemoryError, "Map failed"))
	case errno == unix.ENOTSUP && a.Bool(4):
		return machine.Void(t.Throw(host.IOException, "map with mode MAP_SYNC unsupported"))
	case err != nil:
		return machine.Void(err)
	}
	m.Lock()
	defer m.Unlock()
	m.byAddress[heap.AddressOf(memory)] = memory
	t.VM().Versions.NoteMapping(uintptr(heap.AddressOf(memory)), uintptr(len(memory)))
	return heap.Long(heap.AddressOf(memory)), nil
}

func (m *mappings) unmap(_ *machine.Thread, a machine.Args) (heap.Value, error) {
	m.Lock()
	defer m.Unlock()
	memory := m.byAddress[a.Long(0)]
	delete(m.byAddress, a.Long(0))
	return machine.Void(unix.Munmap(memory))
}

func bindMappedMemoryUtils(bindings *machine.Bindings) {
	b := host.NewBinder(bindings, host.ThrowIO)
	b.Nothing("registerNatives")
	for name, advice := range map[string]int{"load0": unix.MADV_WILLNEED, "unload0": unix.MADV_DONTNEED} {
		b.Func(name, func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
			return machine.Void(unix.Madvise(host.Memory(a.Long(0), int(a.Long(1))), advice))
		})
	}
	b.Func("force0", func(t *machine.Thread, a machine.Args) (_ heap.Value, err error) {
		stopped := t.Blocking(nil, func() {
			err = host.Repeat(func() error { return unix.Msync(host.Memory(a.Long(1), int(a.Long(2))), unix.MS_SYNC) })
		})
		return machine.Void(cmp.Or(stopped, err))
	})
	b.Func("isLoaded0", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		pages := make([]byte, a.Long(2))
		_, _, errno := unix.Syscall(unix.SYS_MINCORE, uintptr(a.Long(0)), uintptr(a.Long(1)), uintptr(unsafe.Pointer(unsafe.SliceData(pages))))
		if errno != 0 {
			return machine.Void(errno)
		}
		return heap.Bool(!slices.ContainsFunc(pages, func(state byte) bool { return state&1 == 0 })), nil
	})
}
