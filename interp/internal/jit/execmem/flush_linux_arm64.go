package execmem

import (
	"sync"

	"golang.org/x/sys/unix"
)

// flushInstructions writes a range back from the data caches, and drops it from every core's instruction cache.
func flushInstructions(start, end uintptr)

// The commands of membarrier(2).
const (
	syncCores         = 1 << 5
	registerSyncCores = 1 << 6
)

// Where the kernel refuses, only the flush is left, which is all that a C program's __clear_cache does.
func membarrier(command uintptr) { _, _, _ = unix.Syscall(unix.SYS_MEMBARRIER, command, 0, 0) }

var register = sync.OnceFunc(func() { membarrier(registerSyncCores) })

// refetchInstructions makes the other cores drop what they have already fetched, which a flush does not reach.
func refetchInstructions() {
	register()
	membarrier(syncCores)
}
