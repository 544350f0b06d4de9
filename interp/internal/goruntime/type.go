package goruntime

import "unsafe"

// A Type tells the collector which words of an allocation are pointers. It is nil if none is.
type Type unsafe.Pointer
