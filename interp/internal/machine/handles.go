package machine

import (
	"unsafe"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
)

// resolveDynamicCall links an invokedynamic instruction (JVMS §5.4.3.6).
func (t *Thread) resolveDynamicCall(in *ir.Instr, index int) error {
	pool := t.Stack.Top.Code.Pool
	dynamic := pool.File().Pool.Dynamic(index)
	linked, err := t.once(constantKey{pool, index, t.Stack.Top.Code.Member, in.PC()}, func() (heap.Value, error) {
		if linker := t.vm.Options.Natives.Linker; linker != nil {
			if link := linker(t, pool, dynamic, bootstrapSpecifier(pool, dynamic)); link.Constant != nil || link.Body != nil {
				return heap.Ref(heap.Box(t.vm.known.object, &goSite{CallSite: code.CallSite{Appendix: link.Constant, Captures: link.Captures, Texts: link.Texts}, body: link.Body})), nil
			}
		}
		return t.linkAdapter(func(appendix heap.Value) (heap.Value, error) {
			return t.bootstrap(pool, index, "linkCallSite", "["+objectType+")Ljava/lang/invoke/MemberName;", appendix)
		})
	})
	if err != nil {
		return err
	}
	switch site := heap.Unbox[*goSite](linked.Ref); {
	case site.body != nil:
		return t.patch(in, rewrite{op: ir.CallInFrame, k: int32(paramCount(dynamic.Descriptor)), p: unsafe.Pointer(site)})
	case site.Target == nil:
		return t.patchConstant(in, heap.KindRef, heap.Ref(site.Appendix))
	default:
		return t.patchAdapter(in, site)
	}
}

func paramCount(descriptor string) (n int) {
	for range classfile.ParamTypes(descriptor) {
		n++
	}
	return n
}

// linkAdapter calls one of the JDK's linkers, which answers with a method to call
// and an argument to append. It returns their site, boxed.
func (t *Thread) linkAdapter(link func(appendix heap.Value) (heap.Value, error)) (heap.Value, error) {
	appendix := t.vm.ArrayOf(heap.KindRef).AllocateArray(1)
	member, err := link(heap.Ref(appendix))
	if err != nil {
		return heap.Value{}, err
	}
	site := &goSite{CallSite: code.CallSite{Target: t.vm.TargetOf(member.Ref), Appendix: appendix.Refs()[0]}}
	return heap.Ref(heap.Box(t.vm.known.object, site)), t.Initialize(site.Target.Class)
}

func (t *Thread) patchAdapter(in *ir.Instr, site *goSite) error {
	if site.Appendix == nil {
		return t.patch(in, rewrite{op: ir.CallStatic, p: unsafe.Pointer(site.Target)})
	}
	last := in.A + ir.RegOf(site.Target.Args-1)
	return t.patch(in, rewrite{op: ir.CallWithAppendix, k: int32(last), p: unsafe.Pointer(site)})
}

// resolvePolymorphicCall links a call of a MethodHandle or VarHandle (JVMS §2.9.3).
func (t *Thread) resolvePolymorphicCall(in *ir.Instr, m *heap.Method, descriptor string) error {
	if m.Def.Name() == "linkToNative" {
		if body := t.vm.nativeBody(m); body != nil {
			return t.patch(in, rewrite{op: ir.CallInFrame, k: int32(paramCount(descriptor)), p: unsafe.Pointer(&goSite{body: body})})
		}
	}
	if m.Def.Name() == "invokeBasic" || m.Def.IsStatic() {
		op, args := ir.CallLinked, paramCount(descriptor)
		if !m.Def.IsStatic() {
			op, args = ir.CallBasic, args+1
		}
		return t.patch(in, rewrite{op: op, k: int32(args), p: unsafe.Pointer(m)})
	}
	if t.Stack.Registers.Ref(in.B) == nil {
		return t.ThrowNull()
	}
	caller := t.Stack.Top.Code.Method.Class
	linked, err := t.linkAdapter(func(appendix heap.Value) (heap.Value, error) {
		siteType, err := t.methodType(caller.Def, descriptor)
		if err != nil {
			return heap.Value{}, err
		}
		return t.CallStatic(handleNatives, "linkMethod",
			"(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;",
			heap.Ref(t.vm.Mirror(caller)), heap.Int(int(classfile.RefInvokeVirtual)), heap.Ref(t.vm.Mirror(m.Class)),
			heap.Ref(t.vm.Literal(m.Class, m.Def.Name())), siteType, appendix)
	})
	if err != nil {
		return err
	}
	return t.patchAdapter(in, heap.Unbox[*goSite](linked.Ref))
}

// handleFields lead from a MethodHandle to the method that runs it.
type handleFields struct{ form, entry, resolved heap.Typed[*heap.Object] }

func (vm *VM) findHandleFields() *handleFields {
	return &handleFields{
		form:     heap.TypedField[*heap.Object](vm.JDKClass("java/lang/invoke/MethodHandle"), "form"),
		entry:    heap.TypedField[*heap.Object](vm.JDKClass("java/lang/invoke/LambdaForm"), "vmentry"),
		resolved: heap.TypedField[*heap.Object](vm.JDKClass("java/lang/invoke/MemberName"), "method"),
	}
}

// TargetOf is the method that a resolved MemberName stands for.
func (vm *VM) TargetOf(member *heap.Object) *heap.Method { return vm.handleFields().targetOf(member) }

func (f *handleFields) targetOf(member *heap.Object) *heap.Method {
	return heap.Peer[heap.Method](f.resolved.Get(member))
}

// callHandle runs invokeBasic and the linkTo methods, which take no frame of
// their own. What they lead to may be another of them.
func (t *Thread) callHandle(in *ir.Instr) error {
	fields, m := t.vm.handleFields(), (*heap.Method)(in.P)
	for args := int(in.K); m.Polymorphic; {
		first, linker := t.Stack.Registers.Ref(in.B), m.Def.Name()
		if first == nil && linker != "linkToStatic" {
			return t.ThrowNull()
		}
		switch linker {
		case "invokeBasic":
			m = fields.targetOf(fields.entry.Get(fields.form.Get(first)))
		case "linkToStatic", "linkToSpecial":
			args--
			m = fields.targetOf(t.Stack.Registers.Ref(in.Argument(args)))
		case "linkToVirtual", "linkToInterface":
			args--
			var err error
			if m, err = t.Select(first, fields.targetOf(t.Stack.Registers.Ref(in.Argument(args)))); err != nil {
				return err
			}
		default:
			return t.Throw(UnsatisfiedLinkError, "'"+m.String()+"'")
		}
	}
	return t.enter(in, m)
}
