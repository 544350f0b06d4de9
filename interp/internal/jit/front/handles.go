package front

import (
	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// invokeHandle builds MethodHandle.invokeBasic and the linkTo methods (JVMS §2.9.3).
// Through a constant handle they are ordinary calls, and can be inlined.
func (b *builder) invokeHandle(linker *heap.Method, args []*ssa.Value) *ssa.Value {
	name := linker.Def.Name()
	if name != "linkToStatic" && name != "linkToNative" {
		b.checkNull(args[0])
	}
	var member *ssa.Value
	switch name {
	case "invokeBasic":
		form := b.loadField(linker.Class.Field("form"), args[0])
		member = b.loadLink("java/lang/invoke/LambdaForm", "vmentry", form)
	case "linkToNative":
		b.exit(code.Unreached)
		return nil
	default:
		member, args = args[len(args)-1], args[:len(args)-1]
	}
	isVirtual := name == "linkToVirtual" || name == "linkToInterface"
	if o := member.Object(); o != nil && !b.ended {
		switch m := b.VM.TargetOf(o); {
		case m.Polymorphic:
			return b.invokeHandle(m, args)
		case isVirtual && machine.IsOverridable(m):
			site := &code.CallSite{Resolved: m}
			if m.Class.Def.IsInterface() {
				site.Owner = m.Class
			}
			return b.invokeVirtual(site, args)
		default:
			return b.invoke(m, args)
		}
	}
	resolved := b.loadLink("java/lang/invoke/MemberName", "method", member)
	m := b.loadFixed(heap.KindRef, resolved, int32(b.VM.JDKClass("java/lang/invoke/ResolvedMethodName").PeerOffset()))
	b.guard(condition{ssa.Eq, b.loadFixed(heap.KindBoolean, m, heap.MethodPolymorphic), b.int(0)}, code.UnusualInput)
	op := ssa.Call
	if isVirtual {
		op = ssa.CallVirtual
	}
	return b.withHandlers(b.emitCall(op, b.resultType(), m, args))
}

// loadLink reads a field that is set before a handle is used. It may change, but only to something that does the same.
func (b *builder) loadLink(class, field string, o *ssa.Value) *ssa.Value {
	f := b.VM.JDKClass(class).Field(field)
	if holder := o.Object(); holder != nil && f.Ref(holder) != nil {
		return b.f.Object(f.Ref(holder))
	}
	v := b.loadField(f, o)
	b.guard(b.isNonNull(v), code.UnusualInput)
	return v
}
