package lang

import (
	"errors"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/loader"
)

// The bits of MemberName.flags above the modifiers.
const (
	isMethodBit        = 1 << 16
	isConstructorBit   = 1 << 17
	isFieldBit         = 1 << 18
	callerSensitiveBit = 1 << 20
	trustedFinalBit    = 1 << 21
	refKindShift       = 24
)

// lookupUnconditional is the mode of MethodHandles.publicLookup.
const lookupUnconditional = 0x20

// memberNames reads and fills java.lang.invoke.MemberName. The field "method"
// of a resolved one holds an object whose peer is the *heap.Method or *heap.Field.
type memberNames struct {
	vm                                   *machine.VM
	owner, name, memberType, flags, peer *heap.Field
	holder                               *heap.Class
}

func memberNamesOf(vm *machine.VM) *memberNames {
	c := vm.JDKClass("java/lang/invoke/MemberName")
	return &memberNames{
		vm, c.Field("clazz"), c.Field("name"), c.Field("type"), c.Field("flags"), c.Field("method"),
		vm.JDKClass("java/lang/invoke/ResolvedMethodName"),
	}
}

func registerMemberNames(r *machine.Registry) {
	r.Class("java/lang/invoke/MethodHandleNatives", func(b *machine.Bindings) {
		vm, names := b.VM, memberNamesOf(b.VM)
		// Compiled code depends on the call site itself, so there is no context to clear.
		b.Nothing("registerNatives clearCallSiteContext")
		b.Native("resolve", names.resolve)
		b.Native("init", names.initFromReflection)
		b.Native("expand", names.expand)
		b.Leaf("objectFieldOffset staticFieldOffset", func(_ *machine.Thread, a machine.Args) heap.Value {
			return heap.Long(names.field(a.Ref(0)).Offset)
		})
		b.Leaf("staticFieldBase", func(_ *machine.Thread, a machine.Args) heap.Value {
			return heap.Ref(vm.Mirror(names.field(a.Ref(0)).Class))
		})
		b.Native("getMemberVMInfo", names.vmInfo)
		b.Constant("getNamedCon", heap.Int(0)) // the VM has no constants of its own for the library to check
		target := vm.JDKClass("java/lang/invoke/CallSite").Field("target")
		b.Leaf("setCallSiteTargetNormal setCallSiteTargetVolatile", func(_ *machine.Thread, a machine.Args) heap.Value {
			heap.PlaceAt(a.Ref(0), int64(target.Offset)).StoreVolatile(heap.KindRef, a[1])
			vm.Versions.Invalidate(code.Assumption{Target: a.Ref(0)})
			return heap.Value{}
		})
	})
}

func (n *memberNames) field(member *heap.Object) *heap.Field {
	return heap.Peer[heap.Field](n.peer.Ref(member))
}

func (n *memberNames) refKind(member *heap.Object) classfile.RefKind {
	return classfile.RefKind(n.flags.Int(member) >> refKindShift & 0xf)
}

func (n *memberNames) resolve(t *machine.Thread, a machine.Args) (heap.Value, error) {
	member, speculative := a.Ref(0), a.Bool(3)
	if n.peer.Ref(member) != nil {
		return a[0], nil
	}
	var caller *loader.Class
	if a.Ref(1) != nil && a.Int(2) != lookupUnconditional {
		caller = a.Class(1).Def
	}
	err := n.link(t, member, caller)
	if speculative && errors.Is(err, loader.ErrLinkage) {
		return heap.Value{}, nil
	}
	return heap.Ref(member), err
}

func (n *memberNames) link(t *machine.Thread, member *heap.Object, caller *loader.Class) error {
	owner, name := heap.ClassOfMirror(n.owner.Ref(member)).Def, n.vm.Symbol(n.name.Ref(member))
	descriptor, kind := n.descriptor(n.memberType.Ref(member)), n.refKind(member)
	if err := owner.Link(t.Context); err != nil {
		return err
	}
	if n.flags.Int(member)&isFieldBit != 0 {
		// Whether the field should be static, and may be accessed, is for the library to judge.
		read := classfile.RefGetField
		if found := owner.LookupField(name, descriptor); found != nil && found.IsStatic() {
			read = classfile.RefGetStatic
		}
		f, err := loader.ResolveField(t.Context, nil, owner, name, descriptor, read)
		if err == nil {
			n.setField(member, f, kind == classfile.RefPutField || kind == classfile.RefPutStatic)
		}
		return err
	}
	m, err := loader.ResolveMethod(t.Context, caller, owner, name, descriptor, kind)
	if err == nil {
		n.setMethod(member, n.vm.Heap.MethodOf(m), owner, kind != classfile.RefInvokeSpecial)
	}
	return err
}

// descriptor takes a MethodType, a Class or a String.
func (n *memberNames) descriptor(memberType *heap.Object) string {
	c := memberType.Class()
	switch c.Def.Name() {
	case "java/lang/String":
		return n.vm.Symbol(memberType)
	case "java/lang/Class":
		return heap.ClassOfMirror(memberType).Def.Descriptor()
	}
	var text strings.Builder
	text.WriteByte('(')
	for _, param := range c.Field("ptypes").Ref(memberType).Refs() {
		text.WriteString(n.descriptor(param))
	}
	return text.String() + ")" + n.descriptor(c.Field("rtype").Ref(memberType))
}

func (n *memberNames) setField(member *heap.Object, f *loader.Field, setter bool) {
	kind, flags := classfile.RefGetField, int(f.Flags()&fieldFlags)|isFieldBit
	if f.IsStatic() {
		kind = classfile.RefGetStatic
	}
	if setter {
		kind += classfile.RefPutField - classfile.RefGetField
	}
	if isTrustedFinal(f) {
		flags |= trustedFinalBit
	}
	holder := n.holder.Allocate()
	heap.SetPeer(holder, n.vm.Heap.FieldOf(f))
	n.fill(member, f.Class(), flags|int(kind)<<refKindShift, holder)
}

// setMethod records how the method is to be called when it is named through owner.
func (n *memberNames) setMethod(member *heap.Object, m *heap.Method, owner *loader.Class, dispatch bool) {
	declarer, kind, flags := m.Class.Def, classfile.RefInvokeSpecial, int(m.Def.Flags()&methodFlags)|isMethodBit
	switch {
	case m.Def.IsStatic():
		kind = classfile.RefInvokeStatic
	case isConstructor(m.Def):
		flags ^= isMethodBit | isConstructorBit
	case !dispatch || !machine.IsOverridable(m):
	case declarer.IsInterface() && owner.IsInterface():
		kind = classfile.RefInvokeInterface
	case declarer.IsInterface():
		declarer, kind = owner, classfile.RefInvokeVirtual
	default:
		kind = classfile.RefInvokeVirtual
	}
	if m.Def.IsSignaturePolymorphic() { // it takes the arguments of its MemberName's type as they are
		flags &^= int(classfile.AccVarargs)
	}
	if m.IsCallerSensitive() {
		flags |= callerSensitiveBit
	}
	holder := n.holder.Allocate()
	heap.SetPeer(holder, m)
	n.fill(member, declarer, flags|int(kind)<<refKindShift, holder)
}

func (n *memberNames) fill(member *heap.Object, declarer *loader.Class, flags int, holder *heap.Object) {
	n.owner.SetRef(member, n.vm.MirrorOf(declarer))
	n.flags.Set(member, heap.Int(flags))
	n.peer.SetRef(member, holder)
}

// FillMemberName makes a MemberName stand for exactly this method. The library expands its name and type on demand.
func FillMemberName(vm *machine.VM, member *heap.Object, m *heap.Method) {
	memberNamesOf(vm).setMethod(member, m, m.Class.Def, false)
}

func (n *memberNames) initFromReflection(_ *machine.Thread, a machine.Args) (heap.Value, error) {
	member, reflected := a.Ref(0), a.Ref(1)
	if reflected.Class().Def.Name() == fieldClass {
		n.setField(member, ReflectedField(reflected).Def, false)
	} else if m := ReflectedMethod(n.vm, reflected); !m.Def.IsSignaturePolymorphic() {
		n.setMethod(member, m, m.Class.Def, true)
	}
	return heap.Value{}, nil
}

func (n *memberNames) expand(_ *machine.Thread, a machine.Args) (heap.Value, error) {
	member := a.Ref(0)
	if n.peer.Ref(member) == nil || n.flags.Int(member)&isFieldBit != 0 {
		return heap.Value{}, nil // the library fills in a field's name and type itself
	}
	m := n.vm.TargetOf(member)
	if n.name.Ref(member) == nil {
		n.name.SetRef(member, n.vm.Literal(m.Class, m.Def.Name()))
	}
	if n.memberType.Ref(member) == nil {
		n.memberType.SetRef(member, n.vm.NewString(m.Def.Descriptor()))
	}
	return heap.Value{}, nil
}

// vmInfo serves the library's assertions: an index that is negative for a call with no dispatch, and a target.
func (n *memberNames) vmInfo(t *machine.Thread, a machine.Args) (heap.Value, error) {
	member := a.Ref(0)
	index, target := -1, member
	switch kind := n.refKind(member); {
	case n.flags.Int(member)&isFieldBit != 0:
		index, target = int(n.field(member).Offset), n.owner.Ref(member)
	case kind == classfile.RefInvokeVirtual || kind == classfile.RefInvokeInterface:
		index = n.vm.TargetOf(member).Def.Index()
	}
	boxed, err := t.Box(heap.KindLong, heap.Long(index))
	return heap.Ref(arrayOf(n.vm.ObjectClass(), []*heap.Object{boxed, target})), err
}
