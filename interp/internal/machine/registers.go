package machine

import (
	"math"
	"unsafe"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
)

// registers is the first slot of a frame. Its accessors repeat one expression
// because Go inlines only the smallest functions into one as large as the hot loop.
type registers struct{ p unsafe.Pointer }

func (f registers) slot(r ir.Reg) *heap.Value { return (*heap.Value)(unsafe.Add(f.p, uintptr(r)*8)) }
func (f registers) int(r ir.Reg) int32        { return *(*int32)(unsafe.Add(f.p, uintptr(r)*8)) }
func (f registers) long(r ir.Reg) int64       { return *(*int64)(unsafe.Add(f.p, uintptr(r)*8)) }
func (f registers) float(r ir.Reg) float32    { return *(*float32)(unsafe.Add(f.p, uintptr(r)*8)) }
func (f registers) double(r ir.Reg) float64   { return *(*float64)(unsafe.Add(f.p, uintptr(r)*8)) }
func (f registers) ref(r ir.Reg) *heap.Object {
	return *(**heap.Object)(unsafe.Add(f.p, uintptr(r)*8+8))
}

// index is the int in r plus k. A negative one comes out beyond every length.
func (f registers) index(r ir.Reg, k int32) int64 {
	return int64(uint32(*(*int32)(unsafe.Add(f.p, uintptr(r)*8)) + k))
}

func (f registers) setInt(r ir.Reg, v int32)      { *(*int64)(unsafe.Add(f.p, uintptr(r)*8)) = int64(v) }
func (f registers) setLong(r ir.Reg, v int64)     { *(*int64)(unsafe.Add(f.p, uintptr(r)*8)) = v }
func (f registers) setDouble(r ir.Reg, v float64) { *(*float64)(unsafe.Add(f.p, uintptr(r)*8)) = v }
func (f registers) setRef(r ir.Reg, o *heap.Object) {
	*(**heap.Object)(unsafe.Add(f.p, uintptr(r)*8+8)) = o
}

// callee is the frame of a method called with arguments from r on.
func (f registers) callee(r ir.Reg) registers { return registers{unsafe.Add(f.p, uintptr(r)*8)} }

// caller undoes callee.
func (f registers) caller(r ir.Reg) registers { return registers{unsafe.Add(f.p, -int(r)*8)} }

// values views the first n slots.
func (f registers) values(n int) []heap.Value { return unsafe.Slice((*heap.Value)(f.p), n) }

// Arguments of a call, as seen from the callee's frame.
const (
	arg0 ir.Reg = iota * 2
	arg1
	arg2
	arg3
	arg4
)

func floatBits(v float32) int32 { return int32(math.Float32bits(v)) }

// field is the address at an instruction's offset in an object.
func field(o *heap.Object, offset int32) unsafe.Pointer { return unsafe.Add(unsafe.Pointer(o), offset) }

// element is the address of an array's element.
func element(array *heap.Object, index, size int64) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(array), int64(heap.ArrayBase)+index*size)
}

// lacks reports whether array is null or has no element at index.
func lacks(array *heap.Object, index int64) bool {
	return array == nil || uint64(index) >= uint64(array.Len())
}

// A frame is a running method. Its registers begin at the A operand of its
// caller's instruction, so they need no record of their own.
type frame struct {
	code *heap.Code
	in   *ir.Instr // the running instruction, whenever the frame is not the hot loop's own
}

func (fr *frame) above() *frame { return (*frame)(unsafe.Add(unsafe.Pointer(fr), unsafe.Sizeof(*fr))) }
func (fr *frame) below() *frame {
	return (*frame)(unsafe.Add(unsafe.Pointer(fr), -int(unsafe.Sizeof(*fr))))
}
