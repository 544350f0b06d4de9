//go:build linux && (amd64 || arm64)

package cabi

import (
	"sync"
	"unsafe"
)

// A Frame is the registers and stack arguments of one call, in either direction.
// The results take the place of the first arguments.
type Frame struct {
	function uintptr
	// Ints has the integer registers in the order of the arguments, and then Special.
	Ints [9]uintptr
	// Floats has the low halves of the vector registers.
	Floats [8]uintptr
	// Stack is the address of the arguments that found no register.
	Stack uintptr
}

// Special is where Frame.Ints has rax, which counts the vector arguments of a
// variadic function, or x8, which points to room for a result.
const Special = 8

// A Call is a call of C that is being prepared. It must be in Go's heap, since
// a callback may move the stack. Calls that it leads to may reuse it.
type Call struct {
	Frame
	stackWords   uintptr
	errnoAddress uintptr
	// Errno is errno as the function left it, after CaptureErrno.
	Errno int32

	ints, floats int
	stack        []uintptr
}

// Begin starts a call of the function at an address.
func (c *Call) Begin(function uintptr) {
	c.function, c.ints, c.floats, c.stack, c.errnoAddress = function, 0, 0, c.stack[:0], 0
}

// SetFunction changes the function that Begin named.
func (c *Call) SetFunction(function uintptr) { c.function = function }

// Int adds an integer or a pointer.
func (c *Call) Int(v uintptr) {
	if c.ints == intRegisters {
		c.stack = append(c.stack, v)
		return
	}
	c.Ints[c.ints] = v
	c.ints++
}

// Float adds the bits of a float or a double.
func (c *Call) Float(bits uintptr) {
	if c.floats == len(c.Floats) {
		c.stack = append(c.stack, bits)
		return
	}
	c.Floats[c.floats] = bits
	c.floats++
}

// StackBytes views size bytes of the stack arguments, and makes room for them.
func (c *Call) StackBytes(offset, size int) []byte {
	for len(c.stack)*wordSize < offset+size {
		c.stack = append(c.stack, 0)
	}
	return Bytes(AddressOf(&c.stack[0])+uintptr(offset), size)
}

// CaptureErrno has the call save errno, whose address is from ErrnoAddress on this thread.
func (c *Call) CaptureErrno(address uintptr) { c.errnoAddress = address }

// Run makes the call.
func (c *Call) Run() {
	c.Stack, c.stackWords = AddressOf(unsafe.SliceData(c.stack)), uintptr(len(c.stack))
	cgocall(addressOfCall(), unsafe.Pointer(c))
}

var calls = sync.Pool{New: func() any { return new(Call) }}

// Invoke calls a function that takes and returns integers or pointers.
func Invoke(function uintptr, args ...uintptr) uintptr {
	c := calls.Get().(*Call)
	defer calls.Put(c)
	c.Begin(function)
	for _, arg := range args {
		c.Int(arg)
	}
	c.Ints[Special] = 0
	c.Run()
	return c.Ints[0]
}

// cgocall runs a C function on the thread's own stack, while the scheduler and the
// collector go on without it. Go keeps it for packages such as purego (go.dev/issue/67401).
//
//go:linkname cgocall runtime.cgocall
func cgocall(function uintptr, argument unsafe.Pointer) int32

// These are in assembly.

func addressOfCall() uintptr
func addressOfEntry() uintptr
