//go:build linux && (amd64 || arm64)

package cabi

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

// A Handler serves a call from C. The frame is good until it returns.
type Handler func(*Frame)

// A callback is a few instructions that name it and jump to the one entry, in assembly.
type callback struct {
	address uintptr
	handler atomic.Pointer[Handler]
}

const thunkSize = 32

// callbacks belongs to the process, as C's code does.
var callbacks struct {
	sync.Mutex
	free  []*callback
	inUse map[uintptr]*callback
}

// NewCallback returns a C function that runs a handler, on any thread.
func NewCallback(handler Handler) (address uintptr, err error) {
	keepThreadsKnown()
	callbacks.Lock()
	defer callbacks.Unlock()
	if len(callbacks.free) == 0 {
		if callbacks.free, err = newPage(); err != nil {
			return 0, fmt.Errorf("no executable memory for a callback: %w", err)
		}
	}
	if callbacks.inUse == nil {
		callbacks.inUse = map[uintptr]*callback{}
	}
	c := callbacks.free[len(callbacks.free)-1]
	callbacks.free, callbacks.inUse[c.address] = callbacks.free[:len(callbacks.free)-1], c
	c.handler.Store(&handler)
	return c.address, nil
}

// FreeCallback reports whether the address was that of a callback.
func FreeCallback(address uintptr) bool {
	callbacks.Lock()
	defer callbacks.Unlock()
	c := callbacks.inUse[address]
	if c != nil {
		c.handler.Store(nil)
		delete(callbacks.inUse, address)
		callbacks.free = append(callbacks.free, c)
	}
	return c != nil
}

// newPage writes a whole page at once, so that none is ever both writable and executable.
func newPage() ([]*callback, error) {
	page, err := unix.Mmap(-1, 0, os.Getpagesize(), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, err
	}
	made := make([]*callback, len(page)/thunkSize)
	for i := range made {
		made[i] = &callback{address: AddressOf(&page[i*thunkSize])}
		copy(page[i*thunkSize:], thunk(AddressOf(made[i]), addressOfEntry()))
	}
	if err := unix.Mprotect(page, unix.PROT_READ|unix.PROT_EXEC); err != nil {
		_ = unix.Munmap(page) // the first failure is the one to report
		return nil, err
	}
	return made, nil
}

// dispatch is how the entry finds Go code: a function value starts with its address.
var dispatch = func(f *Frame) { //nolint:unused // the assembly uses it
	(*At[callback](f.function).handler.Load())(f)
}
