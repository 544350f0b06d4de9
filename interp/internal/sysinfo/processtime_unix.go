//go:build unix

package sysinfo

import (
	"syscall"
	"time"
)

// ProcessTime is the processor time that the process has used.
func ProcessTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
