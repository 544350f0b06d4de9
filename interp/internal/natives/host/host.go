//go:build linux

package host

import (
	"sync"
	"sync/atomic"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// A Host is one VM's share of the operating system.
type Host struct {
	setUp sync.Once
	vm    *machine.VM
	fd    *heap.Field // FileDescriptor.fd

	gate     gate
	poller   poller
	standard standardStreams

	mu   sync.RWMutex
	open map[int]*Descriptor // by the number that the guest knows

	acceptsForeign atomic.Bool
}

// Of returns the VM's Host.
func Of(vm *machine.VM) *Host {
	h := machine.Shared[Host](vm)
	h.setUp.Do(func() {
		h.vm, h.fd = vm, vm.JDKClass("java/io/FileDescriptor").Field("fd")
		h.gate.policy = machine.Shared[Policy](vm)
		h.open = map[int]*Descriptor{}
		h.openStandardStreams()
		vm.OnClose(h.free)
	})
	return h
}

func (h *Host) free() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, d := range h.open {
		_ = d.release() // nobody is left to tell
	}
	clear(h.open)
	h.poller.free()
}

// Number is the number in a java.io.FileDescriptor: -1 if it is closed, or null.
func (h *Host) Number(fileDescriptor *heap.Object) int {
	if fileDescriptor == nil {
		return -1
	}
	return int(h.fd.Int(fileDescriptor))
}

// SetNumber stores the number in a java.io.FileDescriptor.
func (h *Host) SetNumber(fileDescriptor *heap.Object, fd int) { h.fd.Set(fileDescriptor, heap.Int(fd)) }

// Memory views n bytes outside the heap.
func Memory(address int64, n int) []byte { return heap.PlaceAt(nil, address).Bytes(n) }

// CString reads the text at an address, up to its terminating zero.
func CString(address int64) string {
	n := 0
	for Memory(address+int64(n), 1)[0] != 0 {
		n++
	}
	return string(Memory(address, n))
}
