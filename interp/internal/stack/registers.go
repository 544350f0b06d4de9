package stack

import (
	"unsafe"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
)

// Registers is the first slot of a frame. Its accessors repeat one expression
// because Go inlines only the smallest functions into one as large as the hot loop.
type Registers struct{ p unsafe.Pointer }

func (f Registers) Slot(r ir.Reg) *heap.Value { return (*heap.Value)(unsafe.Add(f.p, uintptr(r)*8)) }
func (f Registers) Int(r ir.Reg) int32        { return *(*int32)(unsafe.Add(f.p, uintptr(r)*8)) }
func (f Registers) Long(r ir.Reg) int64       { return *(*int64)(unsafe.Add(f.p, uintptr(r)*8)) }
func (f Registers) Float(r ir.Reg) float32    { return *(*float32)(unsafe.Add(f.p, uintptr(r)*8)) }
func (f Registers) Double(r ir.Reg) float64   { return *(*float64)(unsafe.Add(f.p, uintptr(r)*8)) }
func (f Registers) Ref(r ir.Reg) *heap.Object {
	return *(**heap.Object)(unsafe.Add(f.p, uintptr(r)*8+8))
}

// Index is the int in r plus k. A negative one comes out beyond every length.
func (f Registers) Index(r ir.Reg, k int32) int64 {
	return int64(uint32(*(*int32)(unsafe.Add(f.p, uintptr(r)*8)) + k))
}

func (f Registers) SetInt(r ir.Reg, v int32)      { *(*int64)(unsafe.Add(f.p, uintptr(r)*8)) = int64(v) }
func (f Registers) SetLong(r ir.Reg, v int64)     { *(*int64)(unsafe.Add(f.p, uintptr(r)*8)) = v }
func (f Registers) SetDouble(r ir.Reg, v float64) { *(*float64)(unsafe.Add(f.p, uintptr(r)*8)) = v }
func (f Registers) SetRef(r ir.Reg, o *heap.Object) {
	*(**heap.Object)(unsafe.Add(f.p, uintptr(r)*8+8)) = o
}

// Callee is the frame of a method called with arguments from r on.
func (f Registers) Callee(r ir.Reg) Registers { return Registers{unsafe.Add(f.p, uintptr(r)*8)} }

// Caller undoes Callee.
func (f Registers) Caller(r ir.Reg) Registers { return Registers{unsafe.Add(f.p, -int(r)*8)} }

// Values views the first n slots.
func (f Registers) Values(n int) []heap.Value { return unsafe.Slice((*heap.Value)(f.p), n) }

// Arguments of a call, as seen from the callee's frame.
const (
	Arg0 ir.Reg = iota * 2
	Arg1
	Arg2
	Arg3
	Arg4
)

// A Frame is a running method. Its registers begin at the A operand of its
// caller's instruction, so they need no record of their own.
type Frame struct {
	Code *heap.Code
	In   *ir.Instr // the running instruction, whenever the frame is not the hot loop's own
}

// Above is the place of the frame that this one calls.
func (fr *Frame) Above() *Frame { return (*Frame)(unsafe.Add(unsafe.Pointer(fr), unsafe.Sizeof(*fr))) }

// Below is the caller's frame.
func (fr *Frame) Below() *Frame {
	return (*Frame)(unsafe.Add(unsafe.Pointer(fr), -int(unsafe.Sizeof(*fr))))
}

// Address is where the frame starts, for comparing with Stack.Limit.
func (f Registers) Address() uintptr { return uintptr(f.p) }
