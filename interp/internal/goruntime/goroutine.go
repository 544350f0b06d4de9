package goruntime

import "unsafe"

// A Type tells the collector which words of an allocation are pointers. It is nil if none is.
type Type unsafe.Pointer

// Goroutine identifies the calling goroutine, for as long as that runs.
//
// Assumption: the address of its descriptor is in a register or in thread-local
// storage, as Go's assembler documents, and never changes.
func Goroutine() uintptr
