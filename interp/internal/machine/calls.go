package machine

import (
	"unsafe"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
	"github.com/gojvm/gojvm/loader"
)

// A goSite is a call site that runs a Go function with no frame of its own.
type goSite struct {
	code.CallSite
	body      Native // of an invokedynamic that was linked in Go
	intrinsic Intrinsic
	// untilBytecode counts the calls before one runs the bytecode, for the compiler to have its profile. Zero is never.
	untilBytecode int32
}

const (
	firstBytecodeCall    = 200
	bytecodeCallInterval = 8
)

// wantsBytecode counts a call. Threads race on it harmlessly.
//
//go:norace
func (s *goSite) wantsBytecode() bool {
	left := s.untilBytecode
	if left == 1 {
		s.untilBytecode = bytecodeCallInterval
	} else if left > 1 {
		s.untilBytecode = left - 1
	}
	return left == 1
}

func (t *Thread) resolveCall(in *ir.Instr, op classfile.Opcode, index int) error {
	pool := t.Stack.Top.Code.Pool
	def, err := pool.Method(t.Context, index, op)
	if err != nil {
		return err
	}
	m := t.vm.Heap.MethodOf(def)
	switch {
	case m.Polymorphic:
		return t.resolvePolymorphicCall(in, m, pool.File().Pool.MemberRef(index).Descriptor)
	case op == classfile.OpInvokestatic:
		if err := t.Initialize(m.Class); err != nil {
			return err
		}
		if !t.mayForgetInitialization(m.Class) {
			return t.enter(in, m)
		}
		return t.patch(in, t.directCall(m))
	case op == classfile.OpInvokespecial || op == classfile.OpInvokevirtual && !IsOverridable(m):
		return t.patch(in, t.directCall(m))
	}
	owner, err := pool.Owner(t.Context, index)
	if err != nil {
		return err
	}
	site := &code.CallSite{Resolved: m}
	if op == classfile.OpInvokeinterface {
		site.Owner = t.vm.Heap.ClassOf(owner)
	}
	return t.resolveVirtualCall(in, site)
}

// IsOverridable reports whether a virtual call of m may run another method.
func IsOverridable(m *heap.Method) bool {
	return !m.Def.Flags().Has(classfile.AccPrivate|classfile.AccFinal) && !m.Class.Def.Flags().Has(classfile.AccFinal) &&
		m.Def.Name() != "<init>"
}

// directCall picks the cheapest way to call exactly m.
func (t *Thread) directCall(m *heap.Method) rewrite {
	if r := t.inPlaceAsLoaded(m); r.op != ir.End {
		r.p, r.shortcut = unsafe.Pointer(&code.CallSite{Target: m, HasReceiver: !m.Def.IsStatic()}), true
		return r
	}
	if intrinsic := t.vm.IntrinsicFor(m); intrinsic != nil {
		site := &goSite{CallSite: code.CallSite{Target: m, HasReceiver: !m.Def.IsStatic()}, intrinsic: intrinsic}
		if t.Stack.Profiling && t.vm.IsFasterCompiled(m) {
			site.untilBytecode = firstBytecodeCall
		}
		return rewrite{op: ir.CallIntrinsic, shortcut: true, p: unsafe.Pointer(site)}
	}
	if m.Def.IsStatic() {
		return rewrite{op: ir.CallStatic, p: unsafe.Pointer(m)}
	}
	return rewrite{op: ir.CallDirect, p: unsafe.Pointer(m)}
}

// resolveVirtualCall bets that the first receiver's class is the only one.
func (t *Thread) resolveVirtualCall(in *ir.Instr, site *code.CallSite) error {
	receiver := t.Stack.Registers.Ref(in.B)
	if receiver == nil {
		return t.ThrowNull()
	}
	c := receiver.Class()
	target, err := t.vm.SelectFor(c, site)
	if err != nil {
		return err
	}
	r := rewrite{op: ir.CallVirtual, p: unsafe.Pointer(site)}
	// The site must not keep a class alive that could otherwise be unloaded before its own.
	if caller := t.Stack.Top.Code.Method.Class; c.Permanent || c == caller || c.Def.Loader() == caller.Def.Loader() && !c.Def.IsHidden() {
		site.Receiver, site.Target, r.op = c, target, ir.CallMonomorphic
		switch inlined := t.inPlaceAsLoaded(target); inlined.op {
		case ir.Get32:
			r.op, r.k = ir.GuardedGet32, inlined.k
		case ir.GetRef:
			r.op, r.k = ir.GuardedGetRef, inlined.k
		}
		r.shortcut = r.op != ir.CallMonomorphic
	}
	return t.patch(in, r)
}

// dispatch makes a virtual call that has missed its cache.
func (t *Thread) dispatch(in *ir.Instr) error {
	receiver, site := t.Stack.Registers.Ref(in.B), code.SiteOf(in)
	if receiver == nil {
		return t.ThrowNull()
	}
	c := receiver.Class()
	target := c.Selected(site.Resolved)
	if target == nil {
		var err error
		if target, err = t.vm.SelectFor(c, site); err != nil {
			return err
		}
		c.RememberSelected(site.Resolved, target)
	}
	if in.Op() != ir.CallVirtual {
		in.Patch(ir.CallVirtual)
	}
	return t.enter(in, target)
}

// SelectFor returns the method that a virtual call runs on an instance of c (JVMS §5.4.6).
func (vm *VM) SelectFor(c *heap.Class, site *code.CallSite) (*heap.Method, error) {
	var def *loader.Method
	var err error
	if site.Owner != nil {
		def, err = c.Def.SelectInterface(site.Owner.Def, site.Resolved.Def)
	} else {
		def, err = c.Def.Select(site.Resolved.Def)
	}
	if err != nil {
		return nil, err
	}
	return vm.Heap.MethodOf(def), nil
}

// Select returns the method that a virtual call of m runs on a receiver (JVMS §5.4.6).
func (t *Thread) Select(receiver *heap.Object, m *heap.Method) (*heap.Method, error) {
	if receiver == nil {
		return nil, t.ThrowNull()
	}
	c := receiver.Class()
	if selected := c.Selected(m); selected != nil {
		return selected, nil
	}
	site := code.CallSite{Resolved: m}
	if m.Class.Def.IsInterface() {
		site.Owner = m.Class
	}
	selected, err := t.vm.SelectFor(c, &site)
	if err == nil {
		c.RememberSelected(m, selected)
	}
	return selected, err
}
