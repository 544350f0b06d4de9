package machine

import (
	"unsafe"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
	"github.com/gojvm/gojvm/loader"
)

// A callSite is what a call instruction has learnt. It never changes, so threads
// that race with a rewrite of the instruction still read a whole one. A call
// that is done in place keeps its site: that is the record of what was inlined where.
type callSite struct {
	receiver *heap.Class  // the one class of receiver seen so far
	target   *heap.Method // what is called, for that class if the call is virtual
	resolved *heap.Method // of a virtual call
	appendix *heap.Object

	owner       *heap.Class // the interface that invokeinterface names
	body        Native      // of an invokedynamic that was linked in Go
	intrinsic   Intrinsic
	hasReceiver bool
}

func (t *Thread) resolveCall(in *ir.Instr, op classfile.Opcode, index int) error {
	pool := t.top.code.Pool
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
	site := &callSite{resolved: m}
	if op == classfile.OpInvokeinterface {
		site.owner = t.vm.Heap.ClassOf(owner)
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
		r.p, r.shortcut = unsafe.Pointer(&callSite{target: m, hasReceiver: !m.Def.IsStatic()}), true
		return r
	}
	if intrinsic := t.vm.intrinsicFor(m); intrinsic != nil {
		return rewrite{op: ir.CallIntrinsic, shortcut: true, p: unsafe.Pointer(&callSite{target: m, intrinsic: intrinsic, hasReceiver: !m.Def.IsStatic()})}
	}
	if m.Def.IsStatic() {
		return rewrite{op: ir.CallStatic, p: unsafe.Pointer(m)}
	}
	return rewrite{op: ir.CallDirect, p: unsafe.Pointer(m)}
}

// resolveVirtualCall bets that the first receiver's class is the only one.
func (t *Thread) resolveVirtualCall(in *ir.Instr, site *callSite) error {
	receiver := t.registers.ref(in.B)
	if receiver == nil {
		return t.ThrowNull()
	}
	c := receiver.Class()
	target, err := t.selectFor(c, site)
	if err != nil {
		return err
	}
	r := rewrite{op: ir.CallVirtual, p: unsafe.Pointer(site)}
	// The site must not keep a class alive that could otherwise be unloaded before its own.
	if caller := t.top.code.Method.Class; c.Permanent || c == caller || c.Def.Loader() == caller.Def.Loader() && !c.Def.IsHidden() {
		site.receiver, site.target, r.op = c, target, ir.CallMonomorphic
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
	receiver, site := t.registers.ref(in.B), (*callSite)(in.P)
	if receiver == nil {
		return t.ThrowNull()
	}
	c := receiver.Class()
	target := c.Selected(site.resolved)
	if target == nil {
		var err error
		if target, err = t.selectFor(c, site); err != nil {
			return err
		}
		c.RememberSelected(site.resolved, target)
	}
	if in.Op() != ir.CallVirtual {
		in.Patch(ir.CallVirtual)
	}
	return t.enter(in, target)
}

func (t *Thread) selectFor(c *heap.Class, site *callSite) (*heap.Method, error) {
	var def *loader.Method
	var err error
	if site.owner != nil {
		def, err = c.Def.SelectInterface(site.owner.Def, site.resolved.Def)
	} else {
		def, err = c.Def.Select(site.resolved.Def)
	}
	if err != nil {
		return nil, err
	}
	return t.vm.Heap.MethodOf(def), nil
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
	site := callSite{resolved: m}
	if m.Class.Def.IsInterface() {
		site.owner = m.Class
	}
	selected, err := t.selectFor(c, &site)
	if err == nil {
		c.RememberSelected(m, selected)
	}
	return selected, err
}
