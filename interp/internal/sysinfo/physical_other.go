//go:build !linux

package sysinfo

// PhysicalMemory is zero where no VM runs.
func PhysicalMemory() int64 { return 0 }
