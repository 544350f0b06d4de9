//go:build unix

package jimage

import (
	"math"
	"os"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/machine"
)

func mapFile(vm *machine.VM, path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.Size() > math.MaxInt32 {
		return nil
	}
	image, err := unix.Mmap(int(file.Fd()), 0, int(info.Size()), unix.PROT_READ, unix.MAP_SHARED)
	if err != nil {
		return nil
	}
	vm.OnClose(func() { _ = unix.Munmap(image) })
	return image
}
