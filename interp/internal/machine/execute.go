package machine

import (
	"math"
	"sync/atomic"
	"unsafe"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
)

// execute is the hot loop. It runs the thread's top frame until an Exit or an
// error, and trusts the verifier for the type of every operand.
//
// It holds only fast paths. An instruction that faults or needs a Go call jumps
// to the end, where the loop's state is saved before the call and reloaded
// after it. No variable lives across a call, so the compiler keeps all of them
// in registers. Each case steps to the next instruction itself, and the loop is
// made of labels, because either a shared step or a for statement costs one more
// jump for every instruction.
//
//go:norace
//go:nocheckptr
func (t *Thread) execute() error {
	f, top := t.registers, t.top
	in := top.in
	var callee *heap.Method
	var err error

dispatch:
	switch in.Op() {
	case ir.Move:
		f.setLong(in.D, f.long(in.B))
		in = in.Next()
	case ir.MoveRef:
		f.setRef(in.D, f.ref(in.B))
		in = in.Next()
	case ir.MovePair:
		to, from := f.slot(in.D), f.slot(in.B)
		to2, from2 := f.slot(in.A), f.slot(in.C)
		to.Bits = from.Bits
		to2.Bits = from2.Bits
		to.Ref = from.Ref
		to2.Ref = from2.Ref
		in = in.Next()
	case ir.Const:
		f.setLong(in.D, in.Wide())
		in = in.Next()
	case ir.ConstRef:
		f.setRef(in.D, (*heap.Object)(in.P))
		in = in.Next()

	case ir.AddInt:
		f.setInt(in.D, f.int(in.B)+f.int(in.C))
		in = in.Next()
	case ir.SubInt:
		f.setInt(in.D, f.int(in.B)-f.int(in.C))
		in = in.Next()
	case ir.MulInt:
		f.setInt(in.D, f.int(in.B)*f.int(in.C))
		in = in.Next()
	case ir.DivInt:
		divisor := f.int(in.C)
		if divisor == 0 {
			goto slow
		}
		f.setInt(in.D, f.int(in.B)/divisor)
		in = in.Next()
	case ir.RemInt:
		divisor := f.int(in.C)
		if divisor == 0 {
			goto slow
		}
		f.setInt(in.D, f.int(in.B)%divisor)
		in = in.Next()
	case ir.ShlInt:
		f.setInt(in.D, f.int(in.B)<<(f.int(in.C)&31))
		in = in.Next()
	case ir.ShrInt:
		f.setInt(in.D, f.int(in.B)>>(f.int(in.C)&31))
		in = in.Next()
	case ir.UshrInt:
		f.setInt(in.D, int32(uint32(f.int(in.B))>>(f.int(in.C)&31)))
		in = in.Next()
	case ir.NegInt:
		f.setInt(in.D, -f.int(in.B))
		in = in.Next()
	case ir.AddIntK:
		f.setInt(in.D, f.int(in.B)+in.K)
		in = in.Next()
	case ir.MulIntK:
		f.setInt(in.D, f.int(in.B)*in.K)
		in = in.Next()
	case ir.DivIntK:
		f.setInt(in.D, f.int(in.B)/in.K)
		in = in.Next()
	case ir.RemIntK:
		f.setInt(in.D, f.int(in.B)%in.K)
		in = in.Next()
	case ir.ShlIntK:
		f.setInt(in.D, f.int(in.B)<<(in.K&31))
		in = in.Next()
	case ir.UshrIntK:
		f.setInt(in.D, int32(uint32(f.int(in.B))>>(in.K&31)))
		in = in.Next()
	case ir.PostIncrement:
		old := f.int(in.B)
		f.setInt(in.D, old)
		f.setInt(in.B, old+in.K)
		in = in.Next()

	case ir.AddLong:
		f.setLong(in.D, f.long(in.B)+f.long(in.C))
		in = in.Next()
	case ir.SubLong:
		f.setLong(in.D, f.long(in.B)-f.long(in.C))
		in = in.Next()
	case ir.MulLong:
		f.setLong(in.D, f.long(in.B)*f.long(in.C))
		in = in.Next()
	case ir.DivLong:
		divisor := f.long(in.C)
		if divisor == 0 {
			goto slow
		}
		f.setLong(in.D, f.long(in.B)/divisor)
		in = in.Next()
	case ir.RemLong:
		divisor := f.long(in.C)
		if divisor == 0 {
			goto slow
		}
		f.setLong(in.D, f.long(in.B)%divisor)
		in = in.Next()
	case ir.ShlLong:
		f.setLong(in.D, f.long(in.B)<<(f.int(in.C)&63))
		in = in.Next()
	case ir.ShrLong:
		f.setLong(in.D, f.long(in.B)>>(f.int(in.C)&63))
		in = in.Next()
	case ir.UshrLong:
		f.setLong(in.D, int64(uint64(f.long(in.B))>>(f.int(in.C)&63)))
		in = in.Next()
	case ir.NegLong:
		f.setLong(in.D, -f.long(in.B))
		in = in.Next()
	case ir.AddLongK:
		f.setLong(in.D, f.long(in.B)+int64(in.K))
		in = in.Next()
	case ir.MulLongK:
		f.setLong(in.D, f.long(in.B)*int64(in.K))
		in = in.Next()
	case ir.ShlLongK:
		f.setLong(in.D, f.long(in.B)<<(in.K&63))
		in = in.Next()
	case ir.UshrLongK:
		f.setLong(in.D, int64(uint64(f.long(in.B))>>(in.K&63)))
		in = in.Next()

	case ir.And:
		f.setLong(in.D, f.long(in.B)&f.long(in.C))
		in = in.Next()
	case ir.Or:
		f.setLong(in.D, f.long(in.B)|f.long(in.C))
		in = in.Next()
	case ir.Xor:
		f.setLong(in.D, f.long(in.B)^f.long(in.C))
		in = in.Next()
	case ir.AndK:
		f.setLong(in.D, f.long(in.B)&int64(in.K))
		in = in.Next()
	case ir.OrK:
		f.setLong(in.D, f.long(in.B)|int64(in.K))
		in = in.Next()
	case ir.XorK:
		f.setLong(in.D, f.long(in.B)^int64(in.K))
		in = in.Next()
	case ir.ShrK:
		f.setLong(in.D, f.long(in.B)>>(in.K&63))
		in = in.Next()

	case ir.AddFloat:
		f.setInt(in.D, floatBits(f.float(in.B)+f.float(in.C)))
		in = in.Next()
	case ir.SubFloat:
		f.setInt(in.D, floatBits(f.float(in.B)-f.float(in.C)))
		in = in.Next()
	case ir.MulFloat:
		f.setInt(in.D, floatBits(f.float(in.B)*f.float(in.C)))
		in = in.Next()
	case ir.DivFloat:
		f.setInt(in.D, floatBits(f.float(in.B)/f.float(in.C)))
		in = in.Next()
	case ir.AddDouble:
		f.setDouble(in.D, f.double(in.B)+f.double(in.C))
		in = in.Next()
	case ir.SubDouble:
		f.setDouble(in.D, f.double(in.B)-f.double(in.C))
		in = in.Next()
	case ir.MulDouble:
		f.setDouble(in.D, f.double(in.B)*f.double(in.C))
		in = in.Next()
	case ir.DivDouble:
		f.setDouble(in.D, f.double(in.B)/f.double(in.C))
		in = in.Next()
	case ir.NegDouble:
		f.setLong(in.D, f.long(in.B)^math.MinInt64)
		in = in.Next()
	case ir.MulAddDouble: // the conversion forbids a fused multiply-add
		f.setDouble(in.D, f.double(in.A)+float64(f.double(in.B)*f.double(in.C)))
		in = in.Next()
	case ir.MulSubDouble:
		f.setDouble(in.D, f.double(in.A)-float64(f.double(in.B)*f.double(in.C)))
		in = in.Next()

	case ir.ToByte:
		f.setLong(in.D, int64(int8(f.int(in.B))))
		in = in.Next()
	case ir.ToShort:
		f.setLong(in.D, int64(int16(f.int(in.B))))
		in = in.Next()
	case ir.ToInt:
		f.setInt(in.D, f.int(in.B))
		in = in.Next()
	case ir.LongToFloat:
		f.setInt(in.D, floatBits(float32(f.long(in.B))))
		in = in.Next()
	case ir.LongToDouble:
		f.setDouble(in.D, float64(f.long(in.B)))
		in = in.Next()
	case ir.FloatToDouble:
		f.setDouble(in.D, float64(f.float(in.B)))
		in = in.Next()
	case ir.DoubleToFloat:
		f.setInt(in.D, floatBits(float32(f.double(in.B))))
		in = in.Next()
	case ir.DoubleToInt:
		v := f.double(in.B)
		if !(v > math.MinInt32 && v < math.MaxInt32) {
			goto slow
		}
		f.setInt(in.D, int32(v))
		in = in.Next()
	case ir.DoubleToLong:
		v := f.double(in.B)
		if !(v > math.MinInt64 && v < math.MaxInt64) {
			goto slow
		}
		f.setLong(in.D, int64(v))
		in = in.Next()

	case ir.CompareLong:
		var order int64
		if b, c := f.long(in.B), f.long(in.C); b < c {
			order = -1
		} else if b > c {
			order = 1
		}
		f.setLong(in.D, order)
		in = in.Next()
	case ir.CompareFloat:
		order := in.K
		if b, c := f.float(in.B), f.float(in.C); b < c {
			order = -1
		} else if b > c {
			order = 1
		} else if b == c {
			order = 0
		}
		f.setInt(in.D, order)
		in = in.Next()
	case ir.CompareDouble:
		order := in.K
		if b, c := f.double(in.B), f.double(in.C); b < c {
			order = -1
		} else if b > c {
			order = 1
		} else if b == c {
			order = 0
		}
		f.setInt(in.D, order)
		in = in.Next()

	case ir.IfEq:
		if f.long(in.B) == f.long(in.C) {
			goto branch
		}
		in = in.Next()
	case ir.IfNe:
		if f.long(in.B) != f.long(in.C) {
			goto branch
		}
		in = in.Next()
	case ir.IfLt:
		if f.long(in.B) < f.long(in.C) {
			goto branch
		}
		in = in.Next()
	case ir.IfGe:
		if f.long(in.B) >= f.long(in.C) {
			goto branch
		}
		in = in.Next()
	case ir.IfEqK:
		if f.long(in.B) == int64(in.K) {
			goto branch
		}
		in = in.Next()
	case ir.IfNeK:
		if f.long(in.B) != int64(in.K) {
			goto branch
		}
		in = in.Next()
	case ir.IfLtK:
		if f.long(in.B) < int64(in.K) {
			goto branch
		}
		in = in.Next()
	case ir.IfGeK:
		if f.long(in.B) >= int64(in.K) {
			goto branch
		}
		in = in.Next()
	case ir.IfNull:
		if f.ref(in.B) == nil {
			goto branch
		}
		in = in.Next()
	case ir.IfNonNull:
		if f.ref(in.B) != nil {
			goto branch
		}
		in = in.Next()
	case ir.IfSame:
		if f.ref(in.B) == f.ref(in.C) {
			goto branch
		}
		in = in.Next()
	case ir.IfNotSame:
		if f.ref(in.B) != f.ref(in.C) {
			goto branch
		}
		in = in.Next()
	case ir.IfBelowLength:
		array := f.ref(in.B)
		if array == nil {
			goto slow
		}
		if f.long(in.C) < int64(array.Len()) {
			goto branch
		}
		in = in.Next()
	case ir.IfNotBelowLength:
		array := f.ref(in.B)
		if array == nil {
			goto slow
		}
		if f.long(in.C) >= int64(array.Len()) {
			goto branch
		}
		in = in.Next()
	case ir.IfLtDouble:
		if f.double(in.B) < f.double(in.C) {
			goto branch
		}
		in = in.Next()
	case ir.IfNotLtDouble:
		if !(f.double(in.B) < f.double(in.C)) {
			goto branch
		}
		in = in.Next()
	case ir.IfLeDouble:
		if f.double(in.B) <= f.double(in.C) {
			goto branch
		}
		in = in.Next()
	case ir.IfNotLeDouble:
		if !(f.double(in.B) <= f.double(in.C)) {
			goto branch
		}
		in = in.Next()
	case ir.StepIfLt:
		counter := f.int(in.B) + int32(int16(in.A))
		f.setInt(in.B, counter)
		if int64(counter) < f.long(in.C) {
			goto branch
		}
		in = in.Next()
	case ir.StepIfLtK:
		counter := f.int(in.B) + int32(int16(in.A))
		f.setInt(in.B, counter)
		if counter < in.K {
			goto branch
		}
		in = in.Next()
	case ir.StepIfGeK:
		counter := f.int(in.B) + int32(int16(in.A))
		f.setInt(in.B, counter)
		if counter >= in.K {
			goto branch
		}
		in = in.Next()
	case ir.StepIfLe:
		counter := f.int(in.C) + int32(int16(in.A))
		f.setInt(in.C, counter)
		if int64(counter) <= f.long(in.B) {
			goto branch
		}
		in = in.Next()
	case ir.StepIfBelowLength:
		counter := f.int(in.C) + int32(int16(in.A))
		f.setInt(in.C, counter)
		array := f.ref(in.B)
		if array == nil {
			goto slow
		}
		if int(counter) < array.Len() {
			goto branch
		}
		in = in.Next()
	case ir.Goto:
		goto branch
	case ir.TableSwitch:
		table := in.Switch()
		if i := uint64(f.long(in.B) - int64(in.K)); i < uint64(len(table.Targets)) {
			in = table.Targets[i]
		} else {
			in = table.Default
		}
		goto poll
	case ir.LookupSwitch, ir.Ret:
		table, key := in.Switch(), f.int(in.B)
		low, keys := 0, table.Keys
		for n := len(keys); n > 1; n -= n >> 1 {
			if keys[low+n>>1] <= key {
				low += n >> 1
			}
		}
		in = table.Default
		if low < len(keys) && keys[low] == key {
			in = table.Targets[low]
		}
		goto poll

	case ir.ArrayLength:
		array := f.ref(in.B)
		if array == nil {
			goto slow
		}
		f.setLong(in.D, int64(array.Len()))
		in = in.Next()
	case ir.LoadByte:
		array, i := f.ref(in.B), f.index(in.C, in.K)
		if lacks(array, i) {
			goto slow
		}
		f.setLong(in.D, int64(*(*int8)(element(array, i, 1))))
		in = in.Next()
	case ir.LoadUnsignedByte:
		array, i := f.ref(in.B), f.index(in.C, in.K)
		if lacks(array, i) {
			goto slow
		}
		f.setLong(in.D, int64(*(*byte)(element(array, i, 1))))
		in = in.Next()
	case ir.LoadChar:
		array, i := f.ref(in.B), f.index(in.C, in.K)
		if lacks(array, i) {
			goto slow
		}
		f.setLong(in.D, int64(*(*uint16)(element(array, i, 2))))
		in = in.Next()
	case ir.LoadShort:
		array, i := f.ref(in.B), f.index(in.C, in.K)
		if lacks(array, i) {
			goto slow
		}
		f.setLong(in.D, int64(*(*int16)(element(array, i, 2))))
		in = in.Next()
	case ir.Load32:
		array, i := f.ref(in.B), f.index(in.C, in.K)
		if lacks(array, i) {
			goto slow
		}
		f.setInt(in.D, *(*int32)(element(array, i, 4)))
		in = in.Next()
	case ir.Load64:
		array, i := f.ref(in.B), f.index(in.C, in.K)
		if lacks(array, i) {
			goto slow
		}
		f.setLong(in.D, *(*int64)(element(array, i, 8)))
		in = in.Next()
	case ir.LoadCell32:
		array, i := f.ref(in.B), f.index(in.C, in.K)
		if lacks(array, i) {
			goto slow
		}
		in = in.Next()
		if row, j := *(**heap.Object)(element(array, i, 8)), f.index(in.C, in.K); lacks(row, j) {
			f.setRef(in.B, row)
		} else {
			f.setInt(in.D, *(*int32)(element(row, j, 4)))
			in = in.Next()
		}
	case ir.LoadCell64:
		array, i := f.ref(in.B), f.index(in.C, in.K)
		if lacks(array, i) {
			goto slow
		}
		in = in.Next()
		if row, j := *(**heap.Object)(element(array, i, 8)), f.index(in.C, in.K); lacks(row, j) {
			f.setRef(in.B, row)
		} else {
			f.setLong(in.D, *(*int64)(element(row, j, 8)))
			in = in.Next()
		}
	case ir.LoadRef:
		array, i := f.ref(in.B), f.index(in.C, in.K)
		if lacks(array, i) {
			goto slow
		}
		f.setRef(in.D, *(**heap.Object)(element(array, i, 8)))
		in = in.Next()
	case ir.StoreByte:
		array, i := f.ref(in.B), f.index(in.C, in.K)
		if lacks(array, i) {
			goto slow
		}
		*(*byte)(element(array, i, 1)) = byte(f.int(in.A)) & array.Class().StoreMask
		in = in.Next()
	case ir.Store16:
		array, i := f.ref(in.B), f.index(in.C, in.K)
		if lacks(array, i) {
			goto slow
		}
		*(*int16)(element(array, i, 2)) = int16(f.int(in.A))
		in = in.Next()
	case ir.Store32:
		array, i := f.ref(in.B), f.index(in.C, in.K)
		if lacks(array, i) {
			goto slow
		}
		*(*int32)(element(array, i, 4)) = f.int(in.A)
		in = in.Next()
	case ir.Store64:
		array, i := f.ref(in.B), f.index(in.C, in.K)
		if lacks(array, i) {
			goto slow
		}
		*(*int64)(element(array, i, 8)) = f.long(in.A)
		in = in.Next()
	case ir.StoreRef:
		array, i, o := f.ref(in.B), f.index(in.C, in.K), f.ref(in.A)
		if lacks(array, i) || o != nil && !o.Class().IsKnownSubtypeOf(array.Class().Component) {
			goto slow
		}
		*(**heap.Object)(element(array, i, 8)) = o
		in = in.Next()

	case ir.Return:
		top = top.below()
		in = top.in
		f = f.caller(in.A)
		in = in.Next()
	case ir.ReturnPrim:
		result := f.long(in.B) & int64(in.K)
		top = top.below()
		in = top.in
		f = f.caller(in.A)
		f.setLong(in.D, result)
		in = in.Next()
	case ir.ReturnConst:
		result := in.Wide()
		top = top.below()
		in = top.in
		f = f.caller(in.A)
		f.setLong(in.D, result)
		in = in.Next()
	case ir.ReturnRef:
		result := f.ref(in.B)
		top = top.below()
		in = top.in
		f = f.caller(in.A)
		f.setRef(in.D, result)
		in = in.Next()
	case ir.ReturnAny:
		bits, ref := f.long(in.B), f.ref(in.B)
		top = top.below()
		in = top.in
		f = f.caller(in.A)
		f.setLong(in.D, bits)
		f.setRef(in.D, ref)
		in = in.Next()
	case ir.Exit:
		t.registers, t.top = f, top
		return nil

	case ir.MonitorEnter:
		if o := f.ref(in.B); o == nil || !t.lockAtOnce(o) {
			goto slow
		}
		in = in.Next()
	case ir.MonitorExit:
		if o := f.ref(in.B); o == nil || !t.unlockAtOnce(o) {
			goto slow
		}
		in = in.Next()

	case ir.GetByte:
		o := f.ref(in.B)
		if o == nil {
			goto slow
		}
		f.setLong(in.D, int64(*(*int8)(field(o, in.K))))
		in = in.Next()
	case ir.GetChar:
		o := f.ref(in.B)
		if o == nil {
			goto slow
		}
		f.setLong(in.D, int64(*(*uint16)(field(o, in.K))))
		in = in.Next()
	case ir.GetShort:
		o := f.ref(in.B)
		if o == nil {
			goto slow
		}
		f.setLong(in.D, int64(*(*int16)(field(o, in.K))))
		in = in.Next()
	case ir.Get32:
		o := f.ref(in.B)
		if o == nil {
			goto slow
		}
		f.setInt(in.D, *(*int32)(field(o, in.K)))
		in = in.Next()
	case ir.Get64:
		o := f.ref(in.B)
		if o == nil {
			goto slow
		}
		f.setLong(in.D, *(*int64)(field(o, in.K)))
		in = in.Next()
	case ir.GetRef:
		o := f.ref(in.B)
		if o == nil {
			goto slow
		}
		f.setRef(in.D, *(**heap.Object)(field(o, in.K)))
		in = in.Next()
	case ir.GetVolatileByte:
		o := f.ref(in.B)
		if o == nil {
			goto slow
		}
		f.setLong(in.D, int64(int8(atomic.LoadUint32((*uint32)(field(o, in.K&^3)))>>(in.K&3*8))))
		in = in.Next()
	case ir.GetVolatile32:
		o := f.ref(in.B)
		if o == nil {
			goto slow
		}
		f.setInt(in.D, atomic.LoadInt32((*int32)(field(o, in.K))))
		in = in.Next()
	case ir.GetVolatile64:
		o := f.ref(in.B)
		if o == nil {
			goto slow
		}
		f.setLong(in.D, atomic.LoadInt64((*int64)(field(o, in.K))))
		in = in.Next()
	case ir.GetVolatileRef:
		o := f.ref(in.B)
		if o == nil {
			goto slow
		}
		f.setRef(in.D, (*heap.Object)(atomic.LoadPointer((*unsafe.Pointer)(field(o, in.K)))))
		in = in.Next()
	case ir.PutBoolean:
		o := f.ref(in.B)
		if o == nil {
			goto slow
		}
		*(*int8)(field(o, in.K)) = int8(f.int(in.C) & 1)
		in = in.Next()
	case ir.PutByte:
		o := f.ref(in.B)
		if o == nil {
			goto slow
		}
		*(*int8)(field(o, in.K)) = int8(f.int(in.C))
		in = in.Next()
	case ir.Put16:
		o := f.ref(in.B)
		if o == nil {
			goto slow
		}
		*(*int16)(field(o, in.K)) = int16(f.int(in.C))
		in = in.Next()
	case ir.Put32:
		o := f.ref(in.B)
		if o == nil {
			goto slow
		}
		*(*int32)(field(o, in.K)) = f.int(in.C)
		in = in.Next()
	case ir.Put64:
		o := f.ref(in.B)
		if o == nil {
			goto slow
		}
		*(*int64)(field(o, in.K)) = f.long(in.C)
		in = in.Next()
	case ir.PutRef:
		o := f.ref(in.B)
		if o == nil {
			goto slow
		}
		*(**heap.Object)(field(o, in.K)) = f.ref(in.C)
		in = in.Next()
	case ir.PutVolatile32:
		o := f.ref(in.B)
		if o == nil {
			goto slow
		}
		atomic.StoreInt32((*int32)(field(o, in.K)), f.int(in.C))
		in = in.Next()
	case ir.PutVolatile64:
		o := f.ref(in.B)
		if o == nil {
			goto slow
		}
		atomic.StoreInt64((*int64)(field(o, in.K)), f.long(in.C))
		in = in.Next()

	// Every static is read as if volatile, which costs amd64 nothing.
	case ir.GetStaticByte:
		f.setLong(in.D, int64(int8(atomic.LoadUint32((*uint32)(in.P))>>(in.K&31))))
		in = in.Next()
	case ir.GetStaticChar:
		f.setLong(in.D, int64(uint16(atomic.LoadUint32((*uint32)(in.P))>>(in.K&31))))
		in = in.Next()
	case ir.GetStatic32:
		f.setInt(in.D, atomic.LoadInt32((*int32)(in.P)))
		in = in.Next()
	case ir.GetStatic64:
		f.setLong(in.D, atomic.LoadInt64((*int64)(in.P)))
		in = in.Next()
	case ir.GetStaticRef:
		f.setRef(in.D, (*heap.Object)(atomic.LoadPointer((*unsafe.Pointer)(in.P))))
		in = in.Next()
	case ir.PutStaticBoolean:
		*(*int8)(unsafe.Add(in.P, in.K>>3)) = int8(f.int(in.C) & 1)
		in = in.Next()
	case ir.PutStatic16:
		*(*int16)(unsafe.Add(in.P, in.K>>3)) = int16(f.int(in.C))
		in = in.Next()
	case ir.PutStatic32:
		*(*int32)(in.P) = f.int(in.C)
		in = in.Next()
	case ir.PutStatic64:
		*(*int64)(in.P) = f.long(in.C)
		in = in.Next()
	case ir.PutStaticRef:
		*(**heap.Object)(in.P) = f.ref(in.C)
		in = in.Next()
	case ir.PutVolatileStatic32:
		atomic.StoreInt32((*int32)(in.P), f.int(in.C))
		in = in.Next()
	case ir.PutVolatileStatic64:
		atomic.StoreInt64((*int64)(in.P), f.long(in.C))
		in = in.Next()

	case ir.CheckCast:
		o := f.ref(in.B)
		if o != nil && !o.Class().IsKnownSubtypeOf((*heap.Class)(in.P)) {
			goto slow
		}
		f.setRef(in.D, o)
		in = in.Next()
	case ir.InstanceOf:
		switch o, target := f.ref(in.B), (*heap.Class)(in.P); {
		case o != nil && o.Class().IsKnownSubtypeOf(target):
			f.setLong(in.D, 1)
		case o == nil || o.Class().IsKnownUnrelatedTo(target):
			f.setLong(in.D, 0)
		default:
			goto slow
		}
		in = in.Next()

	case ir.CallStatic:
		callee = (*heap.Method)(in.P)
		goto call
	case ir.CallDirect:
		if f.ref(in.B) == nil {
			goto slow
		}
		callee = (*heap.Method)(in.P)
		goto call
	case ir.CallMonomorphic:
		site, receiver := (*callSite)(in.P), f.ref(in.B)
		if receiver == nil || receiver.Class() != site.receiver {
			goto slow
		}
		callee = site.target
		goto call
	case ir.CallVirtual:
		receiver, resolved := f.ref(in.B), (*callSite)(in.P).resolved
		if receiver == nil {
			goto slow
		}
		entry := receiver.Class().Dispatch().Home(resolved)
		if !entry.IsFor(resolved) {
			goto slow
		}
		callee = entry.Selected
		goto call
	case ir.CallDiverted:
		site := (*callSite)(in.P)
		if site.hasReceiver && f.ref(in.B) == nil {
			goto slow
		}
		callee = site.target
		goto call
	case ir.CallWithAppendix:
		site := (*callSite)(in.P)
		f.setRef(ir.Reg(in.K), site.appendix)
		callee = site.target
		goto call

	case ir.Nop:
		in = in.Next()
	case ir.CheckNull:
		if f.ref(in.B) == nil {
			goto slow
		}
		in = in.Next()
	case ir.GuardedGet32:
		o := f.ref(in.B)
		if o == nil || o.Class() != (*callSite)(in.P).receiver {
			goto slow
		}
		f.setInt(in.D, *(*int32)(field(o, in.K)))
		in = in.Next()
	case ir.GuardedGetRef:
		o := f.ref(in.B)
		if o == nil || o.Class() != (*callSite)(in.P).receiver {
			goto slow
		}
		f.setRef(in.D, *(**heap.Object)(field(o, in.K)))
		in = in.Next()
	case ir.GetClass:
		o := f.ref(in.B)
		if o == nil {
			goto slow
		}
		mirror := o.Class().Mirror.Load()
		if mirror == nil {
			goto slow
		}
		f.setRef(in.D, mirror)
		in = in.Next()
	case ir.Min:
		f.setLong(in.D, min(f.long(in.B), f.long(in.C)))
		in = in.Next()
	case ir.Max:
		f.setLong(in.D, max(f.long(in.B), f.long(in.C)))
		in = in.Next()
	case ir.Sqrt:
		f.setDouble(in.D, math.Sqrt(f.double(in.B)))
		in = in.Next()
	case ir.RequireNonNull:
		o := f.ref(in.B)
		if o == nil {
			goto slow
		}
		f.setRef(in.D, o)
		in = in.Next()
	case ir.CheckIndex:
		i := f.long(in.B)
		if i < 0 || i >= f.long(in.C) {
			goto slow
		}
		f.setLong(in.D, i)
		in = in.Next()
	case ir.StringLength:
		s := f.ref(in.B)
		if s == nil {
			goto slow
		}
		value, coder := *(**heap.Object)(field(s, in.K&0xff)), *(*byte)(field(s, in.K>>8))
		f.setLong(in.D, int64(value.Len()>>(coder&1)))
		in = in.Next()
	case ir.StringCharAt:
		s, i := f.ref(in.B), f.long(in.C)
		if s == nil {
			goto slow
		}
		value, coder := *(**heap.Object)(field(s, in.K&0xff)), *(*byte)(field(s, in.K>>8))
		if lacks(value, i<<(coder&1)) {
			goto slow
		}
		if coder == latin1 {
			f.setLong(in.D, int64(*(*byte)(element(value, i, 1))))
		} else {
			f.setLong(in.D, int64(*(*uint16)(element(value, i, 2))))
		}
		in = in.Next()

	// Memory outside the heap may fault, so the state is saved for the exception.
	case ir.UnsafeGetByte:
		base := f.ref(in.C)
		if base == nil {
			t.registers, t.top, top.in = f, top, in
		}
		f.setLong(in.D, int64(*(*int8)(base.At(uintptr(f.long(in.A + arg2))))))
		in = in.Next()
	case ir.UnsafeGet32:
		base := f.ref(in.C)
		if base == nil {
			t.registers, t.top, top.in = f, top, in
		}
		f.setInt(in.D, atomic.LoadInt32((*int32)(base.At(uintptr(f.long(in.A+arg2))))))
		in = in.Next()
	case ir.UnsafeGet64:
		base := f.ref(in.C)
		if base == nil {
			t.registers, t.top, top.in = f, top, in
		}
		f.setLong(in.D, atomic.LoadInt64((*int64)(base.At(uintptr(f.long(in.A+arg2))))))
		in = in.Next()
	case ir.UnsafeGetRef:
		base := f.ref(in.C)
		if base == nil {
			t.registers, t.top, top.in = f, top, in
		}
		f.setRef(in.D, (*heap.Object)(atomic.LoadPointer((*unsafe.Pointer)(base.At(uintptr(f.long(in.A+arg2)))))))
		in = in.Next()
	case ir.UnsafePutByte:
		base := f.ref(in.C)
		if base == nil {
			t.registers, t.top, top.in = f, top, in
		}
		*(*int8)(base.At(uintptr(f.long(in.A + arg2)))) = int8(f.int(in.A + arg3))
		in = in.Next()
	case ir.UnsafePut32:
		base := f.ref(in.C)
		if base == nil {
			t.registers, t.top, top.in = f, top, in
		}
		*(*int32)(base.At(uintptr(f.long(in.A + arg2)))) = f.int(in.A + arg3)
		in = in.Next()
	case ir.UnsafePut64:
		base := f.ref(in.C)
		if base == nil {
			t.registers, t.top, top.in = f, top, in
		}
		*(*int64)(base.At(uintptr(f.long(in.A + arg2)))) = f.long(in.A + arg3)
		in = in.Next()
	case ir.UnsafeSwap32:
		base := f.ref(in.C)
		if base == nil {
			goto slow
		}
		at := (*int32)(base.At(uintptr(f.long(in.A + arg2))))
		f.setLong(in.D, heap.Bool(atomic.CompareAndSwapInt32(at, f.int(in.A+arg3), f.int(in.A+arg4))).Bits)
		in = in.Next()
	case ir.UnsafeSwap64:
		base := f.ref(in.C)
		if base == nil {
			goto slow
		}
		at := (*int64)(base.At(uintptr(f.long(in.A + arg2))))
		f.setLong(in.D, heap.Bool(atomic.CompareAndSwapInt64(at, f.long(in.A+arg3), f.long(in.A+arg4))).Bits)
		in = in.Next()

	case ir.New:
		t.registers, t.top, top.in = f, top, in
		err = t.allocate(in)
		goto resume
	case ir.NewArray:
		t.registers, t.top, top.in = f, top, in
		err = t.allocateArray(in)
		goto resume
	case ir.CallIntrinsic:
		t.registers, t.top, top.in = f, top, in
		err = t.callIntrinsic(in)
		goto resume
	case ir.Unresolved: // not left to step, which might find it patched by then
		t.registers, t.top, top.in = f, top, in
		err = t.resolve(in)
		goto resume
	case ir.End, math.MaxUint8: // with both ends present, the jump table needs no bounds check
		goto slow
	default:
		goto slow
	}
	goto dispatch

branch:
	in = in.Target()
poll:
	if t.limit.Load() != 0 {
		goto dispatch
	}
	t.registers, t.top, top.in = f, top, in
	err = t.answerPoll()
	goto resume

call:
	if code, next := callee.Code(), f.callee(in.A); code != nil && uintptr(next.p)+code.FrameSize <= t.limit.Load() {
		first, second := f.slot(in.B), f.slot(in.C)
		bits0, ref0, bits1, ref1 := first.Bits, first.Ref, second.Bits, second.Ref
		first, second = next.slot(arg0), next.slot(arg1)
		first.Bits, second.Bits = bits0, bits1
		first.Ref, second.Ref = ref0, ref1
		top.in = in
		top = top.above()
		top.code = code
		f, in = next, code.Entry
		goto dispatch
	}
	t.registers, t.top, top.in = f, top, in
	err = t.enter(in, callee)
	goto resume

slow:
	t.registers, t.top, top.in = f, top, in
	err = t.step(in)
resume:
	if err != nil {
		return err
	}
	f, top = t.registers, t.top
	in = top.in
	goto dispatch
}
