package front

import (
	"errors"
	"strings"
	"unsafe"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// A Helper is a Go function that compiled code calls, with no frame of its own.
type Helper struct {
	Params []ir.Kind
	// Body does the work, unless it is nil.
	Body     machine.Native
	GivesRef bool
	// Otherwise Intrinsic does. If that declines, Method is called.
	Intrinsic machine.Intrinsic
	Method    *heap.Method

	throws string // the class of the exception that it makes
}

func helper(params string, body machine.Native) *Helper {
	return &Helper{Params: []ir.Kind(params), Body: body}
}

// exceptionMaker returns, instead of throwing, what a failed check throws.
func exceptionMaker(class, params string, fail func(*machine.Thread, machine.Args) error) *Helper {
	h := helper(params, func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		err := fail(t, a)
		if thrown, ok := errors.AsType[*machine.Exception](err); ok && thrown.Object.Class().Def.Name() == class {
			return heap.Ref(thrown.Object), nil
		}
		return heap.Value{}, err
	})
	h.throws, h.GivesRef = class, true
	return h
}

var (
	nullPointer = exceptionMaker(machine.NullPointerException, "", func(t *machine.Thread, _ machine.Args) error {
		return t.ThrowNull()
	})
	divisionByZero = exceptionMaker(machine.ArithmeticException, "", func(t *machine.Thread, _ machine.Args) error {
		return t.ThrowDivisionByZero()
	})
	outOfBounds = exceptionMaker(machine.ArrayIndexOutOfBoundsException, "LI", func(t *machine.Thread, a machine.Args) error {
		return t.StoreChecked(a.Ref(0), a.Int(1), nil)
	})
	failedStore = exceptionMaker(machine.ArrayStoreException, "LIL", func(t *machine.Thread, a machine.Args) error {
		return t.StoreChecked(a.Ref(0), a.Int(1), a.Ref(2))
	})
	failedCast = exceptionMaker(machine.ClassCastException, "LL", func(t *machine.Thread, a machine.Args) error {
		return t.CheckCast(a.Ref(0), (*heap.Class)(unsafe.Pointer(a.Ref(1))))
	})

	rethrow = helper("L", func(t *machine.Thread, a machine.Args) (heap.Value, error) { return heap.Value{}, t.Raise(a.Ref(0)) })

	floatRemainder = helper("FF", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		return heap.Float(float32(machine.Remainder(float64(a[0].Float()), float64(a[1].Float())))), nil
	})
	doubleRemainder = helper("DD", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		return heap.Double(machine.Remainder(a[0].Double(), a[1].Double())), nil
	})
)

// allocator makes nested arrays or, with no dimensions, an object that has a finalizer.
func allocator(c *heap.Class, dimensions int) *Helper {
	h := helper(strings.Repeat("I", dimensions), func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		if dimensions == 0 {
			return machine.Result(t.NewObject(c))
		}
		return machine.Result(t.NewMultiArray(c, a))
	})
	h.GivesRef = true
	return h
}

// callGo calls a helper, whose result is that of the current instruction.
func (b *builder) callGo(h *Helper, result ssa.Type, args ...*ssa.Value) *ssa.Value {
	call := b.emitCall(ssa.CallGo, result, ssa.Pointer(b.f, h), args)
	call.Alias = ssa.AllMemory
	return call
}

// callPure is callGo for a helper that changes no memory.
func (b *builder) callPure(h *Helper, args ...*ssa.Value) *ssa.Value {
	call := b.callGo(h, b.resultType(), args...)
	call.Alias = 0
	return call
}
