package goruntime

import "unsafe"

// A Type tells the collector which words of an allocation are pointers. It is nil if none is.
type Type unsafe.Pointer

// StringAddress is where a string's bytes are, which for a constant never changes.
func StringAddress(s string) uintptr { return uintptr(unsafe.Pointer(unsafe.StringData(s))) }
