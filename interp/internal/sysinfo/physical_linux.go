package sysinfo

import "syscall"

// PhysicalMemory is the size of the machine's memory.
func PhysicalMemory() int64 {
	var info syscall.Sysinfo_t
	_ = syscall.Sysinfo(&info) // it fails only for a bad address
	return int64(info.Totalram) * int64(info.Unit)
}
