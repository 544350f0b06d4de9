package execmem

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

const executableRights = unix.PROT_READ | unix.PROT_EXEC

func (v *views) open(size int) (err error) {
	if v.file, err = unix.MemfdCreate("gojvm-code", unix.MFD_CLOEXEC); err != nil {
		return err
	}
	if err = unix.Ftruncate(v.file, int64(size)); err == nil {
		v.writable, err = unix.Mmap(v.file, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	}
	if err == nil {
		v.executable, err = unix.Mmap(v.file, 0, size, executableRights, unix.MAP_SHARED)
	}
	if err != nil {
		v.close()
	}
	return err
}

func (v *views) close() {
	_, _ = unix.Munmap(v.writable), unix.Munmap(v.executable) // it fails only for what is not mapped
	unix.Close(v.file)
	*v = views{file: -1}
}

// publish readies what has just been written for running. It drops the pages
// that are full from the writable view, where they would count twice.
func (v *views) publish(start, end int) {
	first, last := start&^(os.Getpagesize()-1), end&^(os.Getpagesize()-1)
	if start < v.written {
		// An emulator such as qemu-user misses writes through another view, and would run its translation of the old code.
		_, _ = unix.MmapPtr(v.file, int64(first), unsafe.Pointer(&v.executable[first]), uintptr(end-first), executableRights, unix.MAP_SHARED|unix.MAP_FIXED)
	}
	flushInstructions(v.base()+uintptr(start), v.base()+uintptr(end))
	if v.written > 0 { // no core can have fetched from a new space, and start-up is spared the wait
		refetchInstructions()
	}
	if v.written = max(v.written, end); last > first {
		_ = unix.Madvise(v.writable[first:last], unix.MADV_DONTNEED) // which only saves memory
	}
}
