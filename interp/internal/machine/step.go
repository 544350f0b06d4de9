package machine

import (
	"fmt"
	"math"

	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
	"github.com/gojvm/gojvm/loader"
)

// step is the slow path of the top frame's instruction. Unless it fails, it
// leaves the thread at the next instruction to run.
func (t *Thread) step(in *ir.Instr) error {
	f := t.Stack.Registers
	var result heap.Value
	var err error

	switch op := in.Op(); op {
	case ir.NewSlowly:
		result.Ref, err = t.NewObject((*heap.Class)(in.P))
	case ir.NewMultiArray:
		result.Ref, err = t.NewMultiArray((*heap.Class)(in.P), f.Callee(in.A).Values(int(in.K)))
	case ir.CallNative:
		result, err = (*(*Native)(in.P))(t, f.Values(int(in.K)))
		t.sample()
	case ir.CallInFrame:
		result, err = (*goSite)(in.P).body(t, t.Stack.GatherArguments(in).Values(int(in.K)))
	case ir.CallMonomorphic, ir.CallVirtual, ir.GuardedGet32, ir.GuardedGetRef:
		return t.dispatch(in)
	case ir.CallBasic, ir.CallLinked:
		return t.callHandle(in)
	case ir.RequireNonNull, ir.CheckIndex: // the method itself throws
		return t.enter(in, code.SiteOf(in).Target)
	case ir.Throw:
		if o := f.Ref(in.B); o != nil {
			return t.Raise(o)
		}
		return t.ThrowNull()
	case ir.HookEnter, ir.HookLine, ir.HookCall, ir.HookCalled, ir.HookReturn:
		return t.stepOnHook(in, op)
	case ir.RunCompiled:
		return t.vm.compiler.Resume(t)
	case ir.AccessField:
		return t.accessField(in, (*fieldSite)(in.P))

	case ir.InstanceOf:
		result = heap.Bool(f.Ref(in.B).InstanceOf((*heap.Class)(in.P)))
	case ir.CheckCast:
		result.Ref = f.Ref(in.B)
		err = t.CheckCast(result.Ref, (*heap.Class)(in.P))
	case ir.OwnClass:
		result.Ref = t.vm.Mirror(t.Stack.Top.Code.Method.Class)
	case ir.RemFloat:
		result = heap.Float(float32(Remainder(float64(f.Float(in.B)), float64(f.Float(in.C)))))
	case ir.RemDouble:
		result = heap.Double(Remainder(f.Double(in.B), f.Double(in.C)))
	case ir.DoubleToInt:
		result.Bits = saturate(f.Double(in.B), math.MaxInt32)
	case ir.DoubleToLong:
		result.Bits = saturate(f.Double(in.B), math.MaxInt64)
	case ir.DivInt, ir.RemInt, ir.DivLong, ir.RemLong:
		return t.ThrowDivisionByZero()

	default:
		return t.stepOnObject(in, op, f.Ref(in.B))
	}
	if err != nil {
		return err
	}
	t.Stack.Complete(in, result)
	return nil
}

// slowPaths is a thread as the interpreter sees it.
type slowPaths struct{ *Thread }

func (t slowPaths) Step(in *ir.Instr) error                  { return t.step(in) }
func (t slowPaths) Resolve(in *ir.Instr) error               { return t.resolve(in) }
func (t slowPaths) Enter(in *ir.Instr, m *heap.Method) error { return t.enter(in, m) }
func (t slowPaths) Loop() error                              { return t.vm.compiler.Looped(t.Thread) }
func (t slowPaths) Poll() error                              { return t.answerPoll() }

func (t slowPaths) Allocate(in *ir.Instr) error {
	c := (*heap.Class)(in.P)
	if err := t.charge(c.Size); err != nil {
		return err
	}
	o := c.Allocate()
	t.Stack.Registers.SetRef(in.D, o)
	t.Stack.Top.In = in.Next()
	return nil
}

func (t slowPaths) AllocateArray(in *ir.Instr) error {
	array, err := t.NewArray((*heap.Class)(in.P), int(t.Stack.Registers.Int(in.B)))
	if err == nil {
		t.Stack.Complete(in, heap.Ref(array))
	}
	return err
}

func (t slowPaths) CallIntrinsic(in *ir.Instr) error {
	site := (*goSite)(in.P)
	if site.HasReceiver && t.Stack.Registers.Ref(in.B) == nil {
		return t.ThrowNull()
	}
	if site.wantsBytecode() {
		return t.enter(in, site.Target)
	}
	// Gathering twice does no harm, so the call can still be made.
	result, done := site.intrinsic(t.Thread, t.Stack.GatherArguments(in).Values(site.Target.Args))
	if !done {
		return t.enter(in, site.Target)
	}
	t.Stack.Complete(in, result)
	return nil
}

// stepOnObject handles the instructions that need an object in B and have no result here.
func (t *Thread) stepOnObject(in *ir.Instr, op ir.Op, o *heap.Object) error {
	if o == nil {
		return t.ThrowNull()
	}
	switch {
	case op == ir.MonitorEnter:
		if err := t.Lock(o); err != nil {
			return err
		}
	case op == ir.MonitorExit:
		if !t.HoldsLock(o) {
			return t.throwNotOwner()
		}
		t.Unlock(o)
	case op == ir.PutVolatileRef:
		heap.PlaceAt(o, int64(in.K)).StoreVolatile(heap.KindRef, *t.Stack.Registers.Slot(in.C))
	case op >= ir.LoadByte && op <= ir.StoreRef:
		if err := t.StoreChecked(o, int(t.Stack.Registers.Int(in.C)+in.K), t.Stack.Registers.Ref(in.A)); err != nil {
			return err
		}
	default: // a call that could not be done in place after all
		return t.enter(in, code.SiteOf(in).Target)
	}
	t.Stack.Top.In = in.Next()
	return nil
}

// StoreChecked is aastore. Other array accesses come here only to fail on their index.
func (t *Thread) StoreChecked(array *heap.Object, index int, o *heap.Object) error {
	if index < 0 || index >= array.Len() {
		return t.Throw(ArrayIndexOutOfBoundsException, fmt.Sprintf("Index %d out of bounds for length %d", index, array.Len()))
	}
	if o != nil && !o.InstanceOf(array.Class().Component) {
		return t.Throw(ArrayStoreException, o.Class().String())
	}
	array.Element(index).Store(heap.KindRef, heap.Ref(o))
	return nil
}

// CheckCast throws a ClassCastException unless o is null or an instance of c.
func (t *Thread) CheckCast(o *heap.Object, c *heap.Class) error {
	if o == nil || o.InstanceOf(c) {
		return nil
	}
	return t.Throw(ClassCastException,
		fmt.Sprintf("class %s cannot be cast to class %s (%s)", o.Class(), c, loader.Whereabouts(o.Class().Def, c.Def)))
}

// saturate converts a value at or beyond the ends of an integer type (JVMS §6.5 d2i).
func saturate(v float64, largest int64) int64 {
	switch {
	case v > 0:
		return largest
	case v < 0:
		return -largest - 1
	}
	return 0
}

// Remainder is math.Mod (JVMS §6.5 drem), with a short way for a quotient that a double can hold.
func Remainder(x, y float64) float64 {
	dividend, divisor := math.Abs(x), math.Abs(y)
	quotient := math.Trunc(dividend / divisor)
	if !(quotient < 1<<52) || math.IsInf(y, 0) {
		return math.Mod(x, y)
	}
	rest := math.FMA(-quotient, divisor, dividend)
	if rest < 0 { // the division rounded up
		rest += divisor
	}
	return math.Copysign(rest, x)
}
