//go:build linux && (amd64 || arm64)

package cabi

import "unsafe"

const wordSize = 8

// At is the value at an address: in C's memory, or in Go's heap, where nothing moves.
//
//go:nocheckptr
func At[T any](address uintptr) *T { return (*T)(unsafe.Add(nil, address)) }

// AddressOf is the address of a value that is in Go's heap, and that the caller keeps alive.
func AddressOf[T any](p *T) uintptr { return uintptr(unsafe.Pointer(p)) }

// Slice views n values from an address on.
//
//go:nocheckptr
func Slice[T any](address uintptr, n int) []T {
	if n == 0 {
		return nil
	}
	return unsafe.Slice(At[T](address), n)
}

// Bytes views n bytes from an address on.
func Bytes(address uintptr, n int) []byte { return Slice[byte](address, n) }

// String copies the text at an address, up to its terminating zero. NULL gives "".
func String(address uintptr) string {
	n := 0
	for address != 0 && *At[byte](address + uintptr(n)) != 0 {
		n++
	}
	return string(Bytes(address, n))
}

// Copy returns memory from malloc that holds data and then two zero bytes, or 0 if there is none.
func Copy[T string | []byte](data T) uintptr {
	address := Invoke(libc().malloc, uintptr(len(data)+2))
	if address != 0 {
		to := Bytes(address, len(data)+2)
		clear(to[copy(to, data):])
	}
	return address
}

// Free is free.
func Free(address uintptr) { Invoke(libc().free, address) }
