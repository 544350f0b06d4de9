package front

import (
	"cmp"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// minShare is the share of a site's calls that earns a class its own test, when others go by dispatch.
const minShare = 0.2

// callSite builds an invocation that the interpreter has linked as op.
func (b *builder) callSite(linked *ir.Instr, op ir.Op, args []*ssa.Value) *ssa.Value {
	switch op {
	case ir.CallStatic:
		return b.invoke((*heap.Method)(linked.P), args)
	case ir.CallDirect:
		b.checkNull(args[0])
		return b.invoke((*heap.Method)(linked.P), args)
	case ir.CallBasic, ir.CallLinked:
		return b.invokeHandle((*heap.Method)(linked.P), args)
	}
	switch site := code.SiteOf(linked); {
	case op == ir.CallWithAppendix:
		return b.invoke(site.Target, append(args, b.f.Object(site.Appendix)))
	case site.Captures != nil:
		return b.newLambda(site.Captures, args)
	case site.Texts != nil:
		return b.concatenate(linked, args)
	case op == ir.CallInFrame:
		return b.callLinked(linked, args)
	case site.Resolved != nil:
		b.checkNull(args[0])
		return b.invokeVirtual(site, args)
	default:
		if site.HasReceiver {
			b.checkNull(args[0])
		}
		return b.invoke(site.Target, args)
	}
}

// callLinked runs an invokedynamic that has been linked in Go.
func (b *builder) callLinked(linked *ir.Instr, args []*ssa.Value) *ssa.Value {
	body := &Helper{Params: make([]ir.Kind, len(args)), Body: machine.InFrameBody(linked), GivesRef: b.resultType() == ssa.Ref}
	for i, r := range b.reads[b.index] {
		body.Params[i] = r.Kind
	}
	return b.withHandlers(b.callGo(body, b.resultType(), args...))
}

func (b *builder) newLambda(c *heap.Class, captured []*ssa.Value) *ssa.Value {
	lambda := b.newObject(c)
	for i, v := range captured {
		b.storeField(&c.Fields[i], lambda, v)
	}
	b.fence(ssa.PublishFence)
	b.captured[lambda] = captured
	return lambda
}

// selected is the method that a class selects for a site (JVMS §5.4.6), or nil if that throws.
func (b *builder) selected(c *heap.Class, site *code.CallSite) *heap.Method {
	m, err := b.VM.SelectFor(c, site)
	if err != nil {
		return nil
	}
	return m
}

// onlyTarget is the method that a virtual call runs on any receiver that is loaded so far, or nil.
func (b *builder) onlyTarget(site *code.CallSite, receiver ssa.Known) *heap.Method {
	m := site.Resolved
	if receiver.Exact {
		return b.selected(receiver.Class, site)
	}
	if c := receiver.Class; c != nil && !c.Def.IsInterface() && c.IsSubtypeOf(cmp.Or(site.Owner, m.Class)) {
		m = b.selected(c, site)
	} else if site.Owner != nil {
		return nil
	}
	if m == nil || m.Class.Def.IsInterface() || m.Def.Flags().Has(classfile.AccAbstract) || b.VM.Versions.IsOverridden(m) {
		return nil
	}
	b.Compilation.Assume(code.Assumption{NotOverridden: m})
	return m
}

func (b *builder) invokeVirtual(site *code.CallSite, args []*ssa.Value) *ssa.Value {
	known := b.facts.Of(args[0])
	if m := b.onlyTarget(site, known); m != nil {
		return b.invoke(m, args)
	}
	seen, others := site.Seen()
	others = others || len(seen) == 0 || b.hasFailed(code.NewReceiver)
	var results choice
	left := float32(1)
	for i, r := range seen {
		m := b.selected(r.Class, site)
		c := condition{ssa.HasClass, args[0], ssa.Pointer(b.f, r.Class)}
		if _, holds, decided := b.decide(ssa.If, ssa.Void, c); m == nil || decided && !holds || others && r.Share < minShare {
			others = true
			continue
		}
		if b.keep(r.Class); i == len(seen)-1 && !others {
			b.guard(c, code.NewReceiver)
			b.offer(&results, b.typed(b.invoke(m, args)))
			return b.choose(&results)
		}
		rest := b.fork(c, min(max(r.Share/left, rare), 1-rare))
		b.offer(&results, b.typed(b.invoke(m, args)))
		b.path, left = rest, max(left-r.Share, rare)
	}
	b.offer(&results, b.typed(b.call(ssa.CallVirtual, site.Resolved, args)))
	return b.choose(&results)
}

// typed gives a call's result the type that the current instruction has for it.
func (b *builder) typed(result *ssa.Value) *ssa.Value {
	if t := b.resultType(); t != ssa.Void && !b.ended {
		return b.as(t, result)
	}
	return nil
}

// invoke runs exactly m, whose receiver is not null.
func (b *builder) invoke(m *heap.Method, args []*ssa.Value) *ssa.Value {
	if b.ended {
		return nil
	}
	if b.keep(m.Class); b.VM.IsAsLoaded(m) {
		if result, ok := b.inPlace(m, args); ok {
			b.assumeUnchanged(m)
			return result
		}
	}
	if c, a := b.inlinable(m); c != nil {
		return b.inline(c, a, args)
	}
	return b.call(ssa.Call, m, args)
}

// inPlace does a method's work without its bytecode, if there is a way.
func (b *builder) inPlace(m *heap.Method, args []*ssa.Value) (result *ssa.Value, ok bool) {
	if build := intrinsicFor(m); build != nil && !b.hasFailed(code.UnusualInput) {
		if result, ok = build(b, m, args); ok {
			return result, true
		}
	}
	if result, ok = b.shortcut(m, args); ok {
		return result, true
	}
	if b.VM.IntrinsicFor(m) != nil && !b.VM.IsFasterCompiled(m) {
		return b.callAsLoaded(m, args), true
	}
	return nil, false
}

// callAsLoaded calls a method by its Go intrinsic, if it has one.
func (b *builder) callAsLoaded(m *heap.Method, args []*ssa.Value) *ssa.Value {
	intrinsic := b.VM.IntrinsicFor(m)
	if intrinsic == nil {
		return b.call(ssa.Call, m, args)
	}
	call := b.callGo(&Helper{Params: m.Params, Intrinsic: intrinsic, Method: m}, b.resultType(), args...)
	return b.withHandlers(b.declare(call, string(classfile.ReturnType(m.Def.Descriptor()))))
}

// shortcut stands in for a method that the interpreter never calls, so that it has no profile to inline by.
func (b *builder) shortcut(m *heap.Method, args []*ssa.Value) (result *ssa.Value, ok bool) {
	op := b.running().Shortcut()
	if op == ir.End || code.SiteOf(b.running()).Target != m {
		return nil, false
	}
	if op == ir.Nop || op == ir.CheckNull {
		for c := m.Class.Super; c != nil && m.Def.Name() == "<init>"; c = c.Super {
			b.Compilation.Assume(code.Assumption{Unchanged: c})
		}
		return nil, true
	}
	body, _ := m.Def.Member().Code()
	isAccessor := op >= ir.GetByte && op <= ir.PutVolatileRef || op == ir.GuardedGet32 || op == ir.GuardedGetRef
	if !isAccessor || len(body.Bytecode) > 6 {
		return nil, false
	}
	var access classfile.Instruction
	_ = access.Decode(body.Bytecode, len(body.Bytecode)-4) // it comes just before the return
	ref := m.Class.Def.File().Pool.MemberRef(access.Index)
	return b.accessField(b.VM.Heap.FieldOf(m.Class.Def.LookupField(ref.Name, ref.Descriptor)), access.Op, args), true
}

func (b *builder) call(op ssa.Op, m *heap.Method, args []*ssa.Value) *ssa.Value {
	call := b.emitCall(op, b.resultType(), ssa.Pointer(b.f, m), args)
	return b.withHandlers(b.declare(call, string(classfile.ReturnType(m.Def.Descriptor()))))
}

// emitCall passes floating-point numbers as their bits, so that calls need one sort of register.
func (b *builder) emitCall(op ssa.Op, result ssa.Type, target *ssa.Value, args []*ssa.Value) *ssa.Value {
	call := b.f.NewValue(op, bitsType(result), target)
	for _, arg := range args {
		call.Args = append(call.Args, b.bitsOf(arg))
	}
	call.State = b.stateDuring()
	return b.block.Append(call)
}
