//go:build amd64 || arm64

package goruntime

// Goroutine identifies the calling goroutine, for as long as that runs.
//
// Assumption: the address of its descriptor is in a register or in thread-local
// storage, as Go's assembler documents, and never changes.
func Goroutine() uintptr
