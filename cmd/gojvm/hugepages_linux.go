package main

import (
	"reflect"
	"runtime"
	"runtime/debug"

	"golang.org/x/sys/unix"
)

// hugeHeap is how much of the heap is asked to have huge pages. It costs nothing until it is used.
const hugeHeap = 256 << 20

// bootHeap is what any Java program uses. Another processor has the kernel clear it ahead of time.
const bootHeap = 10 << 20

// preferHugePages spares a run most of its page faults, which take a fifth of
// its time. Many kernels give huge pages only on request, and Go makes none, so
// this marks a block and frees it for the heap to grow into.
func preferHugePages() {
	// Go ends the process if it cannot have the block, as under "ulimit -v". Where it barely can, other things need the room.
	trial, err := unix.Mmap(-1, 0, 8*hugeHeap, unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_NORESERVE)
	if err != nil || unix.Munmap(trial) != nil {
		return
	}
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	block := make([]byte, hugeHeap)
	_ = unix.Madvise(block, unix.MADV_HUGEPAGE) // a kernel without them refuses
	start := reflect.ValueOf(block).Pointer()
	runtime.GC()
	go func() { _, _, _ = unix.Syscall(unix.SYS_MADVISE, start, bootHeap, unix.MADV_POPULATE_WRITE) }()
}
