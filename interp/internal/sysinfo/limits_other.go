//go:build !linux

package sysinfo

// Mappable is Unlimited where no VM runs.
func Mappable() int64 { return Unlimited }

// ThreadRoom is Unlimited where no VM runs.
func ThreadRoom(int64) int64 { return Unlimited }
