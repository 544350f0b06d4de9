// Package interpreter is the hot loop, which runs the register form.
package interpreter

import (
	"math"
	"sync/atomic"
	"unsafe"

	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/goruntime"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
	"github.com/gojvm/gojvm/interp/internal/stack"
)

// SlowPaths does what the loop does not. Each method finds the top frame at the
// instruction and, unless it fails, leaves the stack at the next one to run.
type SlowPaths interface {
	// Step runs any instruction that has no method here, or whose fast path has failed.
	Step(*ir.Instr) error
	Resolve(*ir.Instr) error
	Allocate(*ir.Instr) error
	AllocateArray(*ir.Instr) error
	CallIntrinsic(*ir.Instr) error
	// Enter makes a call for which the code or the room is lacking, or whose Countdown has run out.
	Enter(in *ir.Instr, callee *heap.Method) error
	// Loop says that the top frame has branched back often.
	Loop() error
	// Poll answers whoever has set the stack's Limit to zero.
	Poll() error
}

// Run is the hot loop. It runs the top frame until an Exit or an
// error, and trusts the verifier for the type of every operand.
//
// It holds only fast paths. An instruction that faults or needs a Go call jumps
// to the end, where the loop's state is saved before the call and reloaded
// after it. No variable lives across a call, so the compiler keeps all of them
// in registers. Each case steps to the next instruction itself, and the loop is
// made of labels, because either a shared step or a for statement costs one more
// jump for every instruction.
//
// Natives fill in objects with no constructor, so each way from Go into the loop has a fence.
//
//go:norace
//go:nocheckptr
func Run(s *stack.Stack, slowPaths SlowPaths) error {
	goruntime.StoreFence()
	f, top := s.Registers, s.Top
	in := top.In
	var callee *heap.Method
	var err error
	var taken int // the case of a switch

dispatch:
	switch in.Op() {
	case ir.Move:
		f.SetLong(in.D, f.Long(in.B))
		in = in.Next()
	case ir.MoveRef:
		f.SetRef(in.D, f.Ref(in.B))
		in = in.Next()
	case ir.MovePair:
		to, from := f.Slot(in.D), f.Slot(in.B)
		to2, from2 := f.Slot(in.A), f.Slot(in.C)
		to.Bits = from.Bits
		to2.Bits = from2.Bits
		to.Ref = from.Ref
		to2.Ref = from2.Ref
		in = in.Next()
	case ir.Const:
		f.SetLong(in.D, in.Wide())
		in = in.Next()
	case ir.ConstRef:
		f.SetRef(in.D, (*heap.Object)(in.P))
		in = in.Next()

	case ir.AddInt:
		f.SetInt(in.D, f.Int(in.B)+f.Int(in.C))
		in = in.Next()
	case ir.SubInt:
		f.SetInt(in.D, f.Int(in.B)-f.Int(in.C))
		in = in.Next()
	case ir.MulInt:
		f.SetInt(in.D, f.Int(in.B)*f.Int(in.C))
		in = in.Next()
	case ir.DivInt:
		divisor := f.Int(in.C)
		if divisor == 0 {
			goto slow
		}
		f.SetInt(in.D, f.Int(in.B)/divisor)
		in = in.Next()
	case ir.RemInt:
		divisor := f.Int(in.C)
		if divisor == 0 {
			goto slow
		}
		f.SetInt(in.D, f.Int(in.B)%divisor)
		in = in.Next()
	case ir.ShlInt:
		f.SetInt(in.D, f.Int(in.B)<<(f.Int(in.C)&31))
		in = in.Next()
	case ir.ShrInt:
		f.SetInt(in.D, f.Int(in.B)>>(f.Int(in.C)&31))
		in = in.Next()
	case ir.UshrInt:
		f.SetInt(in.D, int32(uint32(f.Int(in.B))>>(f.Int(in.C)&31)))
		in = in.Next()
	case ir.NegInt:
		f.SetInt(in.D, -f.Int(in.B))
		in = in.Next()
	case ir.AddIntK:
		f.SetInt(in.D, f.Int(in.B)+in.K)
		in = in.Next()
	case ir.MulIntK:
		f.SetInt(in.D, f.Int(in.B)*in.K)
		in = in.Next()
	case ir.DivIntK:
		f.SetInt(in.D, f.Int(in.B)/in.K)
		in = in.Next()
	case ir.RemIntK:
		f.SetInt(in.D, f.Int(in.B)%in.K)
		in = in.Next()
	case ir.ShlIntK:
		f.SetInt(in.D, f.Int(in.B)<<(in.K&31))
		in = in.Next()
	case ir.UshrIntK:
		f.SetInt(in.D, int32(uint32(f.Int(in.B))>>(in.K&31)))
		in = in.Next()
	case ir.PostIncrement:
		old := f.Int(in.B)
		f.SetInt(in.D, old)
		f.SetInt(in.B, old+in.K)
		in = in.Next()

	case ir.AddLong:
		f.SetLong(in.D, f.Long(in.B)+f.Long(in.C))
		in = in.Next()
	case ir.SubLong:
		f.SetLong(in.D, f.Long(in.B)-f.Long(in.C))
		in = in.Next()
	case ir.MulLong:
		f.SetLong(in.D, f.Long(in.B)*f.Long(in.C))
		in = in.Next()
	case ir.DivLong:
		divisor := f.Long(in.C)
		if divisor == 0 {
			goto slow
		}
		f.SetLong(in.D, f.Long(in.B)/divisor)
		in = in.Next()
	case ir.RemLong:
		divisor := f.Long(in.C)
		if divisor == 0 {
			goto slow
		}
		f.SetLong(in.D, f.Long(in.B)%divisor)
		in = in.Next()
	case ir.ShlLong:
		f.SetLong(in.D, f.Long(in.B)<<(f.Int(in.C)&63))
		in = in.Next()
	case ir.ShrLong:
		f.SetLong(in.D, f.Long(in.B)>>(f.Int(in.C)&63))
		in = in.Next()
	case ir.UshrLong:
		f.SetLong(in.D, int64(uint64(f.Long(in.B))>>(f.Int(in.C)&63)))
		in = in.Next()
	case ir.NegLong:
		f.SetLong(in.D, -f.Long(in.B))
		in = in.Next()
	case ir.AddLongK:
		f.SetLong(in.D, f.Long(in.B)+int64(in.K))
		in = in.Next()
	case ir.MulLongK:
		f.SetLong(in.D, f.Long(in.B)*int64(in.K))
		in = in.Next()
	case ir.ShlLongK:
		f.SetLong(in.D, f.Long(in.B)<<(in.K&63))
		in = in.Next()
	case ir.UshrLongK:
		f.SetLong(in.D, int64(uint64(f.Long(in.B))>>(in.K&63)))
		in = in.Next()

	case ir.And:
		f.SetLong(in.D, f.Long(in.B)&f.Long(in.C))
		in = in.Next()
	case ir.Or:
		f.SetLong(in.D, f.Long(in.B)|f.Long(in.C))
		in = in.Next()
	case ir.Xor:
		f.SetLong(in.D, f.Long(in.B)^f.Long(in.C))
		in = in.Next()
	case ir.AndK:
		f.SetLong(in.D, f.Long(in.B)&int64(in.K))
		in = in.Next()
	case ir.OrK:
		f.SetLong(in.D, f.Long(in.B)|int64(in.K))
		in = in.Next()
	case ir.XorK:
		f.SetLong(in.D, f.Long(in.B)^int64(in.K))
		in = in.Next()
	case ir.ShrK:
		f.SetLong(in.D, f.Long(in.B)>>(in.K&63))
		in = in.Next()

	case ir.AddFloat:
		f.SetInt(in.D, floatBits(f.Float(in.B)+f.Float(in.C)))
		in = in.Next()
	case ir.SubFloat:
		f.SetInt(in.D, floatBits(f.Float(in.B)-f.Float(in.C)))
		in = in.Next()
	case ir.MulFloat:
		f.SetInt(in.D, floatBits(f.Float(in.B)*f.Float(in.C)))
		in = in.Next()
	case ir.DivFloat:
		f.SetInt(in.D, floatBits(f.Float(in.B)/f.Float(in.C)))
		in = in.Next()
	case ir.AddDouble:
		f.SetDouble(in.D, f.Double(in.B)+f.Double(in.C))
		in = in.Next()
	case ir.SubDouble:
		f.SetDouble(in.D, f.Double(in.B)-f.Double(in.C))
		in = in.Next()
	case ir.MulDouble:
		f.SetDouble(in.D, f.Double(in.B)*f.Double(in.C))
		in = in.Next()
	case ir.DivDouble:
		f.SetDouble(in.D, f.Double(in.B)/f.Double(in.C))
		in = in.Next()
	case ir.NegDouble:
		f.SetLong(in.D, f.Long(in.B)^math.MinInt64)
		in = in.Next()
	case ir.MulAddDouble: // the conversion forbids a fused multiply-add
		f.SetDouble(in.D, f.Double(in.A)+float64(f.Double(in.B)*f.Double(in.C)))
		in = in.Next()
	case ir.MulSubDouble:
		f.SetDouble(in.D, f.Double(in.A)-float64(f.Double(in.B)*f.Double(in.C)))
		in = in.Next()

	case ir.ToByte:
		f.SetLong(in.D, int64(int8(f.Int(in.B))))
		in = in.Next()
	case ir.ToShort:
		f.SetLong(in.D, int64(int16(f.Int(in.B))))
		in = in.Next()
	case ir.ToInt:
		f.SetInt(in.D, f.Int(in.B))
		in = in.Next()
	case ir.LongToFloat:
		f.SetInt(in.D, floatBits(float32(f.Long(in.B))))
		in = in.Next()
	case ir.LongToDouble:
		f.SetDouble(in.D, float64(f.Long(in.B)))
		in = in.Next()
	case ir.FloatToDouble:
		f.SetDouble(in.D, float64(f.Float(in.B)))
		in = in.Next()
	case ir.DoubleToFloat:
		f.SetInt(in.D, floatBits(float32(f.Double(in.B))))
		in = in.Next()
	case ir.DoubleToInt:
		v := f.Double(in.B)
		if !(v > math.MinInt32 && v < math.MaxInt32) {
			goto slow
		}
		f.SetInt(in.D, int32(v))
		in = in.Next()
	case ir.DoubleToLong:
		v := f.Double(in.B)
		if !(v > math.MinInt64 && v < math.MaxInt64) {
			goto slow
		}
		f.SetLong(in.D, int64(v))
		in = in.Next()

	case ir.CompareLong:
		var order int64
		if b, c := f.Long(in.B), f.Long(in.C); b < c {
			order = -1
		} else if b > c {
			order = 1
		}
		f.SetLong(in.D, order)
		in = in.Next()
	case ir.CompareFloat:
		order := in.K
		if b, c := f.Float(in.B), f.Float(in.C); b < c {
			order = -1
		} else if b > c {
			order = 1
		} else if b == c {
			order = 0
		}
		f.SetInt(in.D, order)
		in = in.Next()
	case ir.CompareDouble:
		order := in.K
		if b, c := f.Double(in.B), f.Double(in.C); b < c {
			order = -1
		} else if b > c {
			order = 1
		} else if b == c {
			order = 0
		}
		f.SetInt(in.D, order)
		in = in.Next()

	case ir.IfEq:
		if f.Long(in.B) == f.Long(in.C) {
			goto branch
		}
		goto notTaken
	case ir.IfNe:
		if f.Long(in.B) != f.Long(in.C) {
			goto branch
		}
		goto notTaken
	case ir.IfLt:
		if f.Long(in.B) < f.Long(in.C) {
			goto branch
		}
		goto notTaken
	case ir.IfGe:
		if f.Long(in.B) >= f.Long(in.C) {
			goto branch
		}
		goto notTaken
	case ir.IfEqK:
		if f.Long(in.B) == int64(in.K) {
			goto branch
		}
		goto notTaken
	case ir.IfNeK:
		if f.Long(in.B) != int64(in.K) {
			goto branch
		}
		goto notTaken
	case ir.IfLtK:
		if f.Long(in.B) < int64(in.K) {
			goto branch
		}
		goto notTaken
	case ir.IfGeK:
		if f.Long(in.B) >= int64(in.K) {
			goto branch
		}
		goto notTaken
	case ir.IfNull:
		if f.Ref(in.B) == nil {
			goto branch
		}
		goto notTaken
	case ir.IfNonNull:
		if f.Ref(in.B) != nil {
			goto branch
		}
		goto notTaken
	case ir.IfSame:
		if f.Ref(in.B) == f.Ref(in.C) {
			goto branch
		}
		goto notTaken
	case ir.IfNotSame:
		if f.Ref(in.B) != f.Ref(in.C) {
			goto branch
		}
		goto notTaken
	case ir.IfBelowLength:
		array := f.Ref(in.B)
		if array == nil {
			goto slow
		}
		if f.Long(in.C) < int64(array.Len()) {
			goto branch
		}
		goto notTaken
	case ir.IfNotBelowLength:
		array := f.Ref(in.B)
		if array == nil {
			goto slow
		}
		if f.Long(in.C) >= int64(array.Len()) {
			goto branch
		}
		goto notTaken
	case ir.IfLtDouble:
		if f.Double(in.B) < f.Double(in.C) {
			goto branch
		}
		goto notTaken
	case ir.IfNotLtDouble:
		if !(f.Double(in.B) < f.Double(in.C)) {
			goto branch
		}
		goto notTaken
	case ir.IfLeDouble:
		if f.Double(in.B) <= f.Double(in.C) {
			goto branch
		}
		goto notTaken
	case ir.IfNotLeDouble:
		if !(f.Double(in.B) <= f.Double(in.C)) {
			goto branch
		}
		goto notTaken
	case ir.StepIfLt:
		counter := f.Int(in.B) + int32(int16(in.A))
		f.SetInt(in.B, counter)
		if int64(counter) < f.Long(in.C) {
			goto branch
		}
		goto notTaken
	case ir.StepIfLtK:
		counter := f.Int(in.B) + int32(int16(in.A))
		f.SetInt(in.B, counter)
		if counter < in.K {
			goto branch
		}
		goto notTaken
	case ir.StepIfGeK:
		counter := f.Int(in.B) + int32(int16(in.A))
		f.SetInt(in.B, counter)
		if counter >= in.K {
			goto branch
		}
		goto notTaken
	case ir.StepIfLe:
		counter := f.Int(in.C) + int32(int16(in.A))
		f.SetInt(in.C, counter)
		if int64(counter) <= f.Long(in.B) {
			goto branch
		}
		goto notTaken
	case ir.StepIfBelowLength:
		counter := f.Int(in.C) + int32(int16(in.A))
		f.SetInt(in.C, counter)
		array := f.Ref(in.B)
		if array == nil {
			goto slow
		}
		if int(counter) < array.Len() {
			goto branch
		}
		goto notTaken
	case ir.Goto:
		goto branch
	case ir.TableSwitch:
		table := in.Switch()
		taken = int(min(uint64(f.Long(in.B)-int64(in.K)), uint64(len(table.Targets))))
		goto switched
	case ir.LookupSwitch, ir.Ret:
		table, key := in.Switch(), f.Int(in.B)
		low, keys := 0, table.Keys
		for n := len(keys); n > 1; n -= n >> 1 {
			if keys[low+n>>1] <= key {
				low += n >> 1
			}
		}
		if taken = len(keys); low < len(keys) && keys[low] == key {
			taken = low
		}
		goto switched

	case ir.ArrayLength:
		array := f.Ref(in.B)
		if array == nil {
			goto slow
		}
		f.SetLong(in.D, int64(array.Len()))
		in = in.Next()
	case ir.LoadByte:
		array, i := f.Ref(in.B), f.Index(in.C, in.K)
		if lacks(array, i) {
			goto slow
		}
		f.SetLong(in.D, int64(*(*int8)(element(array, i, 1))))
		in = in.Next()
	case ir.LoadUnsignedByte:
		array, i := f.Ref(in.B), f.Index(in.C, in.K)
		if lacks(array, i) {
			goto slow
		}
		f.SetLong(in.D, int64(*(*byte)(element(array, i, 1))))
		in = in.Next()
	case ir.LoadChar:
		array, i := f.Ref(in.B), f.Index(in.C, in.K)
		if lacks(array, i) {
			goto slow
		}
		f.SetLong(in.D, int64(*(*uint16)(element(array, i, 2))))
		in = in.Next()
	case ir.LoadShort:
		array, i := f.Ref(in.B), f.Index(in.C, in.K)
		if lacks(array, i) {
			goto slow
		}
		f.SetLong(in.D, int64(*(*int16)(element(array, i, 2))))
		in = in.Next()
	case ir.Load32:
		array, i := f.Ref(in.B), f.Index(in.C, in.K)
		if lacks(array, i) {
			goto slow
		}
		f.SetInt(in.D, *(*int32)(element(array, i, 4)))
		in = in.Next()
	case ir.Load64:
		array, i := f.Ref(in.B), f.Index(in.C, in.K)
		if lacks(array, i) {
			goto slow
		}
		f.SetLong(in.D, *(*int64)(element(array, i, 8)))
		in = in.Next()
	case ir.LoadCell32:
		array, i := f.Ref(in.B), f.Index(in.C, in.K)
		if lacks(array, i) {
			goto slow
		}
		in = in.Next()
		if row, j := *(**heap.Object)(element(array, i, 8)), f.Index(in.C, in.K); lacks(row, j) {
			f.SetRef(in.B, row)
		} else {
			f.SetInt(in.D, *(*int32)(element(row, j, 4)))
			in = in.Next()
		}
	case ir.LoadCell64:
		array, i := f.Ref(in.B), f.Index(in.C, in.K)
		if lacks(array, i) {
			goto slow
		}
		in = in.Next()
		if row, j := *(**heap.Object)(element(array, i, 8)), f.Index(in.C, in.K); lacks(row, j) {
			f.SetRef(in.B, row)
		} else {
			f.SetLong(in.D, *(*int64)(element(row, j, 8)))
			in = in.Next()
		}
	case ir.LoadRef:
		array, i := f.Ref(in.B), f.Index(in.C, in.K)
		if lacks(array, i) {
			goto slow
		}
		f.SetRef(in.D, *(**heap.Object)(element(array, i, 8)))
		in = in.Next()
	case ir.StoreByte:
		array, i := f.Ref(in.B), f.Index(in.C, in.K)
		if lacks(array, i) {
			goto slow
		}
		*(*byte)(element(array, i, 1)) = byte(f.Int(in.A)) & array.Class().StoreMask
		in = in.Next()
	case ir.Store16:
		array, i := f.Ref(in.B), f.Index(in.C, in.K)
		if lacks(array, i) {
			goto slow
		}
		*(*int16)(element(array, i, 2)) = int16(f.Int(in.A))
		in = in.Next()
	case ir.Store32:
		array, i := f.Ref(in.B), f.Index(in.C, in.K)
		if lacks(array, i) {
			goto slow
		}
		*(*int32)(element(array, i, 4)) = f.Int(in.A)
		in = in.Next()
	case ir.Store64:
		array, i := f.Ref(in.B), f.Index(in.C, in.K)
		if lacks(array, i) {
			goto slow
		}
		*(*int64)(element(array, i, 8)) = f.Long(in.A)
		in = in.Next()
	case ir.StoreRef:
		array, i, o := f.Ref(in.B), f.Index(in.C, in.K), f.Ref(in.A)
		if lacks(array, i) || o != nil && !o.Class().IsKnownSubtypeOf(array.Class().Component) {
			goto slow
		}
		*(**heap.Object)(element(array, i, 8)) = o
		in = in.Next()

	case ir.Return:
		if goruntime.ReordersStores && top.Code.IsConstructor { // for its final fields (JLS §17.5)
			s.Registers, s.Top = f, top
			goruntime.StoreFence()
			f, top = s.Registers, s.Top
		}
		top = top.Below()
		in = top.In
		f = f.Caller(in.A)
		in = in.Next()
	case ir.ReturnPrim:
		result := f.Long(in.B) & int64(in.K)
		top = top.Below()
		in = top.In
		f = f.Caller(in.A)
		f.SetLong(in.D, result)
		in = in.Next()
	case ir.ReturnConst:
		result := in.Wide()
		top = top.Below()
		in = top.In
		f = f.Caller(in.A)
		f.SetLong(in.D, result)
		in = in.Next()
	case ir.ReturnRef:
		result := f.Ref(in.B)
		top = top.Below()
		in = top.In
		f = f.Caller(in.A)
		f.SetRef(in.D, result)
		in = in.Next()
	case ir.ReturnAny:
		bits, ref := f.Long(in.B), f.Ref(in.B)
		top = top.Below()
		in = top.In
		f = f.Caller(in.A)
		f.SetLong(in.D, bits)
		f.SetRef(in.D, ref)
		in = in.Next()
	case ir.Exit:
		s.Registers, s.Top = f, top
		return nil

	case ir.MonitorEnter:
		if o := f.Ref(in.B); o == nil || !o.LockAtOnce(s.LockID) {
			goto slow
		}
		in = in.Next()
	case ir.MonitorExit:
		if o := f.Ref(in.B); o == nil || !o.UnlockAtOnce(s.LockID) {
			goto slow
		}
		in = in.Next()

	case ir.GetByte:
		o := f.Ref(in.B)
		if o == nil {
			goto slow
		}
		f.SetLong(in.D, int64(*(*int8)(field(o, in.K))))
		in = in.Next()
	case ir.GetChar:
		o := f.Ref(in.B)
		if o == nil {
			goto slow
		}
		f.SetLong(in.D, int64(*(*uint16)(field(o, in.K))))
		in = in.Next()
	case ir.GetShort:
		o := f.Ref(in.B)
		if o == nil {
			goto slow
		}
		f.SetLong(in.D, int64(*(*int16)(field(o, in.K))))
		in = in.Next()
	case ir.Get32:
		o := f.Ref(in.B)
		if o == nil {
			goto slow
		}
		f.SetInt(in.D, *(*int32)(field(o, in.K)))
		in = in.Next()
	case ir.Get64:
		o := f.Ref(in.B)
		if o == nil {
			goto slow
		}
		f.SetLong(in.D, *(*int64)(field(o, in.K)))
		in = in.Next()
	case ir.GetRef:
		o := f.Ref(in.B)
		if o == nil {
			goto slow
		}
		f.SetRef(in.D, *(**heap.Object)(field(o, in.K)))
		in = in.Next()
	case ir.GetVolatileByte:
		o := f.Ref(in.B)
		if o == nil {
			goto slow
		}
		f.SetLong(in.D, int64(int8(atomic.LoadUint32((*uint32)(field(o, in.K&^3)))>>(in.K&3*8))))
		in = in.Next()
	case ir.GetVolatile32:
		o := f.Ref(in.B)
		if o == nil {
			goto slow
		}
		f.SetInt(in.D, atomic.LoadInt32((*int32)(field(o, in.K))))
		in = in.Next()
	case ir.GetVolatile64:
		o := f.Ref(in.B)
		if o == nil {
			goto slow
		}
		f.SetLong(in.D, atomic.LoadInt64((*int64)(field(o, in.K))))
		in = in.Next()
	case ir.GetVolatileRef:
		o := f.Ref(in.B)
		if o == nil {
			goto slow
		}
		f.SetRef(in.D, (*heap.Object)(atomic.LoadPointer((*unsafe.Pointer)(field(o, in.K)))))
		in = in.Next()
	case ir.PutBoolean:
		o := f.Ref(in.B)
		if o == nil {
			goto slow
		}
		*(*int8)(field(o, in.K)) = int8(f.Int(in.C) & 1)
		in = in.Next()
	case ir.PutByte:
		o := f.Ref(in.B)
		if o == nil {
			goto slow
		}
		*(*int8)(field(o, in.K)) = int8(f.Int(in.C))
		in = in.Next()
	case ir.Put16:
		o := f.Ref(in.B)
		if o == nil {
			goto slow
		}
		*(*int16)(field(o, in.K)) = int16(f.Int(in.C))
		in = in.Next()
	case ir.Put32:
		o := f.Ref(in.B)
		if o == nil {
			goto slow
		}
		*(*int32)(field(o, in.K)) = f.Int(in.C)
		in = in.Next()
	case ir.Put64:
		o := f.Ref(in.B)
		if o == nil {
			goto slow
		}
		*(*int64)(field(o, in.K)) = f.Long(in.C)
		in = in.Next()
	case ir.PutRef:
		o := f.Ref(in.B)
		if o == nil {
			goto slow
		}
		*(**heap.Object)(field(o, in.K)) = f.Ref(in.C)
		in = in.Next()
	case ir.PutVolatile32:
		o := f.Ref(in.B)
		if o == nil {
			goto slow
		}
		atomic.StoreInt32((*int32)(field(o, in.K)), f.Int(in.C))
		in = in.Next()
	case ir.PutVolatile64:
		o := f.Ref(in.B)
		if o == nil {
			goto slow
		}
		atomic.StoreInt64((*int64)(field(o, in.K)), f.Long(in.C))
		in = in.Next()

	// Every static is read as if volatile, which costs amd64 nothing.
	case ir.GetStaticByte:
		f.SetLong(in.D, int64(int8(atomic.LoadUint32((*uint32)(in.P))>>(in.K&31))))
		in = in.Next()
	case ir.GetStaticChar:
		f.SetLong(in.D, int64(uint16(atomic.LoadUint32((*uint32)(in.P))>>(in.K&31))))
		in = in.Next()
	case ir.GetStatic32:
		f.SetInt(in.D, atomic.LoadInt32((*int32)(in.P)))
		in = in.Next()
	case ir.GetStatic64:
		f.SetLong(in.D, atomic.LoadInt64((*int64)(in.P)))
		in = in.Next()
	case ir.GetStaticRef:
		f.SetRef(in.D, (*heap.Object)(atomic.LoadPointer((*unsafe.Pointer)(in.P))))
		in = in.Next()
	case ir.PutStaticBoolean:
		*(*int8)(unsafe.Add(in.P, in.K>>3)) = int8(f.Int(in.C) & 1)
		in = in.Next()
	case ir.PutStatic16:
		*(*int16)(unsafe.Add(in.P, in.K>>3)) = int16(f.Int(in.C))
		in = in.Next()
	case ir.PutStatic32:
		*(*int32)(in.P) = f.Int(in.C)
		in = in.Next()
	case ir.PutStatic64:
		*(*int64)(in.P) = f.Long(in.C)
		in = in.Next()
	case ir.PutStaticRef:
		*(**heap.Object)(in.P) = f.Ref(in.C)
		in = in.Next()
	case ir.PutVolatileStatic32:
		atomic.StoreInt32((*int32)(in.P), f.Int(in.C))
		in = in.Next()
	case ir.PutVolatileStatic64:
		atomic.StoreInt64((*int64)(in.P), f.Long(in.C))
		in = in.Next()

	case ir.CheckCast:
		o := f.Ref(in.B)
		if o != nil && !o.Class().IsKnownSubtypeOf((*heap.Class)(in.P)) {
			goto slow
		}
		f.SetRef(in.D, o)
		in = in.Next()
	case ir.InstanceOf:
		switch o, target := f.Ref(in.B), (*heap.Class)(in.P); {
		case o != nil && o.Class().IsKnownSubtypeOf(target):
			f.SetLong(in.D, 1)
		case o == nil || o.Class().IsKnownUnrelatedTo(target):
			f.SetLong(in.D, 0)
		default:
			goto slow
		}
		in = in.Next()

	case ir.CallStatic:
		callee = (*heap.Method)(in.P)
		goto call
	case ir.CallDirect:
		if f.Ref(in.B) == nil {
			goto slow
		}
		callee = (*heap.Method)(in.P)
		goto call
	case ir.CallMonomorphic:
		site, receiver := code.SiteOf(in), f.Ref(in.B)
		if receiver == nil || receiver.Class() != site.Receiver {
			goto slow
		}
		callee = site.Target
		goto call
	case ir.CallVirtual:
		receiver, resolved := f.Ref(in.B), code.SiteOf(in).Resolved
		if receiver == nil {
			goto slow
		}
		if s.Profiling {
			seen, class, i := &code.SiteOf(in).Receivers, receiver.Class().Weak, 0
			for ; i < len(seen.Classes) && seen.Classes[i] != class; i++ {
				if seen.Classes[i] == nil {
					seen.Classes[i] = class
					break
				}
			}
			if seen.Counts[i] < math.MaxUint16 {
				seen.Counts[i]++
			}
		}
		entry := receiver.Class().Dispatch().Home(resolved)
		if !entry.IsFor(resolved) {
			goto slow
		}
		callee = entry.Selected
		goto call
	case ir.CallDiverted:
		site := code.SiteOf(in)
		if site.HasReceiver && f.Ref(in.B) == nil {
			goto slow
		}
		callee = site.Target
		goto call
	case ir.CallWithAppendix:
		site := code.SiteOf(in)
		f.SetRef(ir.Reg(in.K), site.Appendix)
		callee = site.Target
		goto call

	case ir.Nop:
		in = in.Next()
	case ir.CheckNull:
		if f.Ref(in.B) == nil {
			goto slow
		}
		in = in.Next()
	case ir.GuardedGet32:
		o := f.Ref(in.B)
		if o == nil || o.Class() != code.SiteOf(in).Receiver {
			goto slow
		}
		f.SetInt(in.D, *(*int32)(field(o, in.K)))
		in = in.Next()
	case ir.GuardedGetRef:
		o := f.Ref(in.B)
		if o == nil || o.Class() != code.SiteOf(in).Receiver {
			goto slow
		}
		f.SetRef(in.D, *(**heap.Object)(field(o, in.K)))
		in = in.Next()
	case ir.GetClass:
		o := f.Ref(in.B)
		if o == nil {
			goto slow
		}
		mirror := o.Class().Mirror.Load()
		if mirror == nil {
			goto slow
		}
		f.SetRef(in.D, mirror)
		in = in.Next()
	case ir.Min:
		f.SetLong(in.D, min(f.Long(in.B), f.Long(in.C)))
		in = in.Next()
	case ir.Max:
		f.SetLong(in.D, max(f.Long(in.B), f.Long(in.C)))
		in = in.Next()
	case ir.Sqrt:
		f.SetDouble(in.D, math.Sqrt(f.Double(in.B)))
		in = in.Next()
	case ir.RequireNonNull:
		o := f.Ref(in.B)
		if o == nil {
			goto slow
		}
		f.SetRef(in.D, o)
		in = in.Next()
	case ir.CheckIndex:
		i := f.Long(in.B)
		if i < 0 || i >= f.Long(in.C) {
			goto slow
		}
		f.SetLong(in.D, i)
		in = in.Next()
	case ir.StringLength:
		s := f.Ref(in.B)
		if s == nil {
			goto slow
		}
		value, coder := *(**heap.Object)(field(s, in.K&0xff)), *(*byte)(field(s, in.K>>8))
		f.SetLong(in.D, int64(value.Len()>>(coder&1)))
		in = in.Next()
	case ir.StringCharAt:
		s, i := f.Ref(in.B), f.Long(in.C)
		if s == nil {
			goto slow
		}
		value, coder := *(**heap.Object)(field(s, in.K&0xff)), *(*byte)(field(s, in.K>>8))
		if lacks(value, i<<(coder&1)) {
			goto slow
		}
		if coder == heap.Latin1 {
			f.SetLong(in.D, int64(*(*byte)(element(value, i, 1))))
		} else {
			f.SetLong(in.D, int64(*(*uint16)(element(value, i, 2))))
		}
		in = in.Next()

	// Memory outside the heap may fault, so the state is saved for the exception.
	case ir.UnsafeGetByte:
		base := f.Ref(in.C)
		if base == nil {
			s.Registers, s.Top, top.In = f, top, in
		}
		f.SetLong(in.D, int64(*(*int8)(base.At(uintptr(f.Long(in.A + stack.Arg2))))))
		in = in.Next()
	case ir.UnsafeGet32:
		base := f.Ref(in.C)
		if base == nil {
			s.Registers, s.Top, top.In = f, top, in
		}
		f.SetInt(in.D, atomic.LoadInt32((*int32)(base.At(uintptr(f.Long(in.A+stack.Arg2))))))
		in = in.Next()
	case ir.UnsafeGet64:
		base := f.Ref(in.C)
		if base == nil {
			s.Registers, s.Top, top.In = f, top, in
		}
		f.SetLong(in.D, atomic.LoadInt64((*int64)(base.At(uintptr(f.Long(in.A+stack.Arg2))))))
		in = in.Next()
	case ir.UnsafeGetRef:
		base := f.Ref(in.C)
		if base == nil {
			s.Registers, s.Top, top.In = f, top, in
		}
		f.SetRef(in.D, (*heap.Object)(atomic.LoadPointer((*unsafe.Pointer)(base.At(uintptr(f.Long(in.A+stack.Arg2)))))))
		in = in.Next()
	case ir.UnsafePutByte:
		base := f.Ref(in.C)
		if base == nil {
			s.Registers, s.Top, top.In = f, top, in
		}
		*(*int8)(base.At(uintptr(f.Long(in.A + stack.Arg2)))) = int8(f.Int(in.A + stack.Arg3))
		in = in.Next()
	case ir.UnsafePut32:
		base := f.Ref(in.C)
		if base == nil {
			s.Registers, s.Top, top.In = f, top, in
		}
		*(*int32)(base.At(uintptr(f.Long(in.A + stack.Arg2)))) = f.Int(in.A + stack.Arg3)
		in = in.Next()
	case ir.UnsafePut64:
		base := f.Ref(in.C)
		if base == nil {
			s.Registers, s.Top, top.In = f, top, in
		}
		*(*int64)(base.At(uintptr(f.Long(in.A + stack.Arg2)))) = f.Long(in.A + stack.Arg3)
		in = in.Next()
	case ir.UnsafeSwap32:
		base := f.Ref(in.C)
		if base == nil {
			goto slow
		}
		at := (*int32)(base.At(uintptr(f.Long(in.A + stack.Arg2))))
		f.SetLong(in.D, heap.Bool(atomic.CompareAndSwapInt32(at, f.Int(in.A+stack.Arg3), f.Int(in.A+stack.Arg4))).Bits)
		in = in.Next()
	case ir.UnsafeSwap64:
		base := f.Ref(in.C)
		if base == nil {
			goto slow
		}
		at := (*int64)(base.At(uintptr(f.Long(in.A + stack.Arg2))))
		f.SetLong(in.D, heap.Bool(atomic.CompareAndSwapInt64(at, f.Long(in.A+stack.Arg3), f.Long(in.A+stack.Arg4))).Bits)
		in = in.Next()

	case ir.New:
		s.Registers, s.Top, top.In = f, top, in
		err = slowPaths.Allocate(in)
		goto resume
	case ir.NewArray:
		s.Registers, s.Top, top.In = f, top, in
		err = slowPaths.AllocateArray(in)
		goto resume
	case ir.CallIntrinsic:
		s.Registers, s.Top, top.In = f, top, in
		err = slowPaths.CallIntrinsic(in)
		goto resume
	case ir.Unresolved: // not left to Step, which might find it patched by then
		s.Registers, s.Top, top.In = f, top, in
		err = slowPaths.Resolve(in)
		goto resume
	case ir.End, math.MaxUint8: // with both ends present, the jump table needs no bounds check
		goto slow
	default:
		goto slow
	}
	goto dispatch

notTaken:
	if counts := in.Counts(); s.Profiling {
		if counts[1]++; counts[1] == math.MaxUint8 {
			counts[0], counts[1] = counts[0]-counts[0]/2, math.MaxUint8/2
		}
	}
	in = in.Next()
	goto dispatch

switched:
	if table := in.Switch(); s.Profiling && table.Counts[taken] < math.MaxUint16 {
		table.Counts[taken]++
	}
	if table := in.Switch(); taken < len(table.Targets) {
		in = table.Targets[taken]
	} else {
		in = table.Default
	}
	goto poll

branch:
	if counts := in.Counts(); s.Profiling {
		if counts[0]++; counts[0] == math.MaxUint8 {
			counts[0], counts[1] = math.MaxUint8/2, counts[1]-counts[1]/2
			if uintptr(in.P) <= uintptr(unsafe.Pointer(in)) {
				s.Registers, s.Top, top.In = f, top, in.Target()
				err = slowPaths.Loop()
				goto resume
			}
		}
	}
	in = in.Target()
poll:
	if s.Limit.Load() != 0 {
		goto dispatch
	}
	s.Registers, s.Top, top.In = f, top, in
	err = slowPaths.Poll()
	goto resume

call:
	if body, next := callee.Code(), f.Callee(in.A); body != nil && next.Address()+body.FrameSize <= s.Limit.Load() {
		if s.Profiling {
			if body.Countdown <= 0 {
				goto enter
			}
			body.Countdown--
		}
		first, second := f.Slot(in.B), f.Slot(in.C)
		bits0, ref0, bits1, ref1 := first.Bits, first.Ref, second.Bits, second.Ref
		first, second = next.Slot(stack.Arg0), next.Slot(stack.Arg1)
		first.Bits, second.Bits = bits0, bits1
		first.Ref, second.Ref = ref0, ref1
		top.In = in
		top = top.Above()
		top.Code = body
		f, in = next, body.Entry
		goto dispatch
	}
enter:
	s.Registers, s.Top, top.In = f, top, in
	err = slowPaths.Enter(in, callee)
	goto resume

slow:
	s.Registers, s.Top, top.In = f, top, in
	err = slowPaths.Step(in)
resume:
	if err != nil {
		return err
	}
	goruntime.StoreFence()
	f, top = s.Registers, s.Top
	in = top.In
	goto dispatch
}
