//go:build !amd64 && !arm64

package goruntime

// Goroutine is zero where no VM runs.
func Goroutine() uintptr { return 0 }
