//go:build linux && (amd64 || arm64)

package main

import (
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A sigaction is the kernel's structure. Its zero value is the default action.
type sigaction [4]uint64

func swapAction(s syscall.Signal, action sigaction) (before sigaction) {
	const maskSize = 8
	// It fails only for a signal that cannot be caught.
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(s), uintptr(unsafe.Pointer(&action)), uintptr(unsafe.Pointer(&before)), maskSize, 0, 0)
	return before
}

// fatalSignals holds Go's handlers for the signals that end a java process. Go ignores
// them or prints its goroutines, and os/signal has no way back to the default action.
type fatalSignals map[os.Signal]sigaction

func makeSignalsFatal() fatalSignals {
	f := fatalSignals{}
	for _, s := range []syscall.Signal{unix.SIGABRT, unix.SIGUSR1, unix.SIGALRM, unix.SIGVTALRM, unix.SIGXCPU, unix.SIGIO, unix.SIGPWR, unix.SIGSTKFLT} {
		f[s] = swapAction(s, sigaction{})
	}
	return f
}

// set gives a signal to Go's handler, or takes it away again.
func (f fatalSignals) set(s os.Signal, fatal bool) {
	if action, isOne := f[s]; isOne {
		if fatal {
			action = sigaction{}
		}
		swapAction(s.(syscall.Signal), action)
	}
}
