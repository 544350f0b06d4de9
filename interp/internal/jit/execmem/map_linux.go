package execmem

import (
	"os"

	"golang.org/x/sys/unix"
)

func mapTwice(size int) (writable, executable []byte, err error) {
	fd, err := unix.MemfdCreate("gojvm-code", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, nil, err
	}
	defer unix.Close(fd)
	if err := unix.Ftruncate(fd, int64(size)); err != nil {
		return nil, nil, err
	}
	if writable, err = unix.Mmap(fd, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED); err != nil {
		return nil, nil, err
	}
	if executable, err = unix.Mmap(fd, 0, size, unix.PROT_READ|unix.PROT_EXEC, unix.MAP_SHARED); err != nil {
		unmap(writable)
		return nil, nil, err
	}
	return writable, executable, nil
}

func unmap(memory []byte) { _ = unix.Munmap(memory) } // it fails only for what is not mapped

// publish readies what has just been written for running at an address. It
// drops the pages that are full from the writable view, where they would count twice.
func publish(writable []byte, start, end int, address uintptr) {
	flushInstructions(address, address+uintptr(end-start))
	if first, last := start&^(os.Getpagesize()-1), end&^(os.Getpagesize()-1); last > first {
		_ = unix.Madvise(writable[first:last], unix.MADV_DONTNEED) // which only saves memory
	}
}
