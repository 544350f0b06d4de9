//go:build unix

package jimage

import (
	"math"
	"os"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/overlay"
)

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
