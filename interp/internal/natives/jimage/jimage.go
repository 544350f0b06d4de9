//go:build linux

// Package jimage lets the class library read the JDK's lib/modules without opening a channel.
package jimage

import (
	"math"
	"os"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/overlay"
)

// Register adds the package's native.
func Register(r *machine.Registry) {
	r.Class("jdk/internal/jimage/NativeImageBuffer", func(b *machine.Bindings) { b.Native("getNativeMap", nativeMap) })
}

// nativeMap returns a direct buffer over an image. Given null, the library opens
// the file itself, and reports what is wrong with it.
func nativeMap(t *machine.Thread, a machine.Args) (heap.Value, error) {
	vm := t.VM()
	image := machine.Shared[mappings](vm).of(vm, vm.GoString(a.Ref(0)))
	if image == nil {
		return heap.Ref(nil), nil
	}
	return machine.Result(t.NewDirectBuffer(image))
}

// mappings holds the images that a VM has mapped, until it is closed.
type mappings struct {
	mu     sync.Mutex
	byPath map[string][]byte
}

// of returns nil if the file cannot be mapped.
func (m *mappings) of(vm *machine.VM, path string) []byte {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.byPath == nil {
		m.byPath = map[string][]byte{}
	}
	if m.byPath[path] == nil {
		m.byPath[path] = mapFile(vm, path)
	}
	return m.byPath[path]
}

func mapFile(vm *machine.VM, path string) []byte {
	if section, ok := machine.Shared[overlay.Files](vm).Section(path); ok {
		return mapSection(vm, section)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil
	}
	return mapSection(vm, overlay.Section{File: file, Size: info.Size()})
}

func mapSection(vm *machine.VM, s overlay.Section) []byte {
	before := s.Offset % int64(os.Getpagesize())
	if before+s.Size > math.MaxInt32 {
		return nil
	}
	pages, err := unix.Mmap(int(s.File.Fd()), s.Offset-before, int(before+s.Size), unix.PROT_READ, unix.MAP_SHARED)
	if err != nil {
		return nil
	}
	vm.OnClose(func() { _ = unix.Munmap(pages) })
	return pages[before:]
}
