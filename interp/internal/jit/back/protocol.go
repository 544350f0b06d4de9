package back

import (
	"unsafe"

	"github.com/gojvm/gojvm/interp/internal/goruntime"
	"github.com/gojvm/gojvm/interp/internal/stack"
)

// Stubs are the addresses, or before they are placed the offsets, of the code that all versions share.
type Stubs struct {
	// Interpreter is the Entry of a method that has no version.
	Interpreter uintptr
	// Go enters at these. Begin calls Compiled.Target from an entry frame and Call jumps there, both
	// with the arguments in Compiled.Saved. Return and Handle go on after a call, at its return address
	// and at Target, with Compiled.Result. Restore returns with the saved registers and the result.
	Begin          [2]uintptr // for a primitive result, and for a reference
	Call           uintptr
	Return, Handle uintptr
	Restore        uintptr
	// Diverted is where calls return instead of to an invalid version.
	Diverted [2]uintptr
	// Own are those that only the target knows.
	Own [16]uintptr
}

// MoveTo turns the offsets into addresses.
func (s *Stubs) MoveTo(address uintptr) {
	for _, stub := range []*uintptr{&s.Interpreter, &s.Begin[0], &s.Begin[1], &s.Call, &s.Return, &s.Handle, &s.Restore, &s.Diverted[0], &s.Diverted[1]} {
		*stub += address
	}
	for i := range s.Own {
		s.Own[i] += address
	}
}

// What compiled code asks of Go, with what Compiled.Operand then is.
const (
	RequestInvoke   = goruntime.FirstHostRequest + iota // a *heap.Method
	RequestDispatch                                     // a resolved *heap.Method
	RequestHelp                                         // a helper
	RequestReturned                                     // to the entry frame
	RequestDiverted

	// At these the registers are saved.
	RequestExit
	RequestPoll
	RequestNew      // an *Allocation; its size has been taken from the budget
	RequestNewArray // a *heap.Class, with the length in Compiled.Result
	RequestLock     // the object
	RequestUnlock
)

// Where compiled code finds its thread's state, from the register that points to the goruntime.Context.
const (
	contextOffset = int32(unsafe.Offsetof(stack.Compiled{}.Context))

	Limit      = int32(unsafe.Offsetof(stack.Compiled{}.Limit)) - contextOffset
	Budget     = int32(unsafe.Offsetof(stack.Compiled{}.Budget)) - contextOffset
	Thread     = int32(unsafe.Offsetof(stack.Compiled{}.Thread)) - contextOffset
	LockID     = int32(unsafe.Offsetof(stack.Compiled{}.LockID)) - contextOffset
	Operand    = int32(unsafe.Offsetof(stack.Compiled{}.Operand)) - contextOffset
	JumpTarget = int32(unsafe.Offsetof(stack.Compiled{}.Target)) - contextOffset
	Result     = int32(unsafe.Offsetof(stack.Compiled{}.Result)) - contextOffset
	Saved      = int32(unsafe.Offsetof(stack.Compiled{}.Saved)) - contextOffset
	Floats     = int32(unsafe.Offsetof(stack.Compiled{}.Floats)) - contextOffset

	PollWord       = int32(unsafe.Offsetof(goruntime.Context{}.PollWord))
	Allocators     = int32(unsafe.Offsetof(goruntime.Context{}.Allocators))
	Marking        = int32(unsafe.Offsetof(goruntime.Context{}.Marking))
	Epoch          = int32(unsafe.Offsetof(goruntime.Context{}.Epoch))
	Request        = int32(unsafe.Offsetof(goruntime.Context{}.Request))
	SP             = int32(unsafe.Offsetof(goruntime.Context{}.SP))
	Resume         = int32(unsafe.Offsetof(goruntime.Context{}.Resume))
	GoSP           = int32(unsafe.Offsetof(goruntime.Context{}.GoSP))
	GoFramePointer = int32(unsafe.Offsetof(goruntime.Context{}.GoFramePointer))
	GoLinkage      = int32(unsafe.Offsetof(goruntime.Context{}.GoLinkage))
	ServeAddress   = int32(unsafe.Offsetof(goruntime.Context{}.ServeAddress))
	BarrierCount   = int32(unsafe.Offsetof(goruntime.Context{}.BarrierCount))
	BarrierLog     = int32(unsafe.Offsetof(goruntime.Context{}.BarrierLog))
)

// Where a goruntime.Allocator has its parts.
const (
	AllocatorBase   = int32(unsafe.Offsetof(goruntime.Allocator{}.Base))
	AllocatorStride = int32(unsafe.Offsetof(goruntime.Allocator{}.Stride))
	AllocatorSize   = int32(unsafe.Sizeof(goruntime.Allocator{}))
)
