package bootstraps

import (
	"strconv"
	"strings"

	cf "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/loader"
)

// spin writes a class with the members that the JDK's would have.
func (l *lambda) spin(name string) ([]byte, error) {
	b := cf.NewBuilder(cf.Java17, cf.AccFinal|cf.AccSuper|cf.AccSynthetic, name, "java/lang/Object", l.interfaces...)
	descriptor := l.Descriptor[:strings.IndexByte(l.Descriptor, ')')] + ")V"
	constructor := b.AddMethod(cf.AccPrivate, "<init>", descriptor).NewCode(3, 1+cf.ParamSlots(descriptor))
	constructor.Op(cf.OpAload0).Invoke(cf.OpInvokespecial, "java/lang/Object", "<init>", "()V")
	slot := 1
	for i, captured := range l.factory.params {
		t := typeOf(captured)
		b.AddField(cf.AccPrivate|cf.AccFinal, fieldName(i), string(t))
		constructor.Op(cf.OpAload0).Load(t, slot).Field(cf.OpPutfield, name, fieldName(i), string(t))
		slot += t.Slots()
	}
	constructor.Op(cf.OpReturn)
	for i, erased := range l.erased {
		flags := cf.AccPublic
		if i > 0 {
			flags |= cf.AccBridge
		}
		l.forward(b.AddMethod(flags, l.Dynamic.Name, erased), name, erased)
	}
	if l.serializable {
		l.writeReplace(b, name)
	}
	return b.Bytes()
}

func fieldName(i int) string { return "arg$" + strconv.Itoa(i+1) }

func typeOf(c *loader.Class) cf.Type { return cf.Type(c.Descriptor()) }

// forward writes a method that calls the target with the captured values and its own arguments.
func (l *lambda) forward(method *cf.MemberBuilder, class, descriptor string) {
	erased, instantiated, captured := l.resolve(descriptor), l.resolve(l.instantiated), l.factory.params
	if !l.require(len(erased.params) == len(instantiated.params) && len(captured)+len(erased.params) == len(l.callee.params)) {
		return
	}
	code := method.NewCode(2*len(l.callee.params)+4, 1+cf.ParamSlots(descriptor))
	if l.kind == cf.RefNewInvokeSpecial {
		code.Class(cf.OpNew, l.ref.Class).Op(cf.OpDup)
	}
	for i, c := range captured {
		isReceiver := i == 0 && !l.target.IsStatic() && l.kind != cf.RefNewInvokeSpecial
		l.require(c == l.callee.params[i] || isReceiver && c.IsSubtypeOf(l.callee.params[i]))
		code.Op(cf.OpAload0).Field(cf.OpGetfield, class, fieldName(i), c.Descriptor())
	}
	slot := 1
	for i, param := range erased.params {
		specific, wanted := instantiated.params[i], l.callee.params[len(captured)+i]
		l.require(specific.IsSubtypeOf(param) && (specific.IsPrimitive() || wanted.IsPrimitive() || specific.IsSubtypeOf(wanted)))
		code.Load(typeOf(param), slot)
		slot += typeOf(param).Slots()
		l.convert(code, param, specific)
		l.convert(code, specific, wanted)
	}
	l.invokeTarget(code)
	if typeOf(erased.result) != "V" {
		l.require(instantiated.result.IsSubtypeOf(erased.result))
		l.convert(code, l.callee.result, erased.result)
	}
	code.Return(typeOf(erased.result))
}

func (l *lambda) invokeTarget(code *cf.CodeBuilder) {
	onInterface, op := l.ref.Tag == cf.TagInterfaceMethodref, cf.OpInvokevirtual
	switch {
	case l.kind == cf.RefInvokeStatic:
		op = cf.OpInvokestatic
	case l.kind == cf.RefNewInvokeSpecial:
		op = cf.OpInvokespecial
	case onInterface:
		op = cf.OpInvokeinterface
	}
	if onInterface && op == cf.OpInvokestatic {
		code.InvokeOnInterface(op, l.ref.Class, l.ref.Name, l.ref.Descriptor)
	} else {
		code.Invoke(op, l.ref.Class, l.ref.Name, l.ref.Descriptor)
	}
}

// convert casts, boxes, unboxes or widens the value on the stack.
func (l *lambda) convert(code *cf.CodeBuilder, from, to *loader.Class) {
	source, target := heap.KindOf(from.Descriptor()), heap.KindOf(to.Descriptor())
	switch {
	case from == to || !l.require(source != heap.KindVoid):
	case source == heap.KindRef && target == heap.KindRef:
		if to.Super() != nil {
			code.Class(cf.OpCheckcast, to.Name())
		}
	case target == heap.KindRef:
		l.require(l.VM().JDKClass(source.Wrapper()).Def.IsSubtypeOf(to))
		box(code, source)
	case source == heap.KindRef:
		l.unbox(code, from, target)
	default:
		l.widen(code, source, target)
	}
}

func box(code *cf.CodeBuilder, k heap.Kind) {
	code.Invoke(cf.OpInvokestatic, k.Wrapper(), "valueOf", "("+string(k)+")L"+k.Wrapper()+";")
}

func (l *lambda) unbox(code *cf.CodeBuilder, from *loader.Class, to heap.Kind) {
	wrapper, kind := from.Name(), to
	if at := strings.IndexFunc(heap.PrimitiveKinds, func(k rune) bool { return heap.Kind(k).Wrapper() == wrapper }); at >= 0 {
		kind = heap.Kind(heap.PrimitiveKinds[at])
	} else { // a generic result
		if wrapper = "java/lang/Number"; to == heap.KindBoolean || to == heap.KindChar {
			wrapper = to.Wrapper()
		}
		code.Class(cf.OpCheckcast, wrapper)
	}
	code.Invoke(cf.OpInvokevirtual, wrapper, cf.Type(kind).String()+"Value", "()"+string(kind))
	l.widen(code, kind, to)
}

func (l *lambda) widen(code *cf.CodeBuilder, from, to heap.Kind) {
	if _, ok := machine.Widen(heap.Value{}, from, to); !l.require(ok) || from == to {
		return
	}
	switch target := strings.IndexByte("JFD", byte(to)); {
	case from == heap.KindFloat:
		code.Op(cf.OpF2d)
	case from == heap.KindLong:
		code.Op(cf.OpL2i + cf.Opcode(target))
	case target >= 0:
		code.Op(cf.OpI2l + cf.Opcode(target))
	}
}

// writeReplace writes the method that turns the lambda into a SerializedLambda.
func (l *lambda) writeReplace(b *cf.Builder, class string) {
	const form, text = "java/lang/invoke/SerializedLambda", "Ljava/lang/String;"
	code := b.AddMethod(cf.AccPrivate|cf.AccFinal, "writeReplace", "()Ljava/lang/Object;").NewCode(16, 1)
	texts := func(values ...string) {
		for _, value := range values {
			code.Ldc(b.Pool.String(value))
		}
	}
	// The JDK names the kind by the class that declares the method, which javac may not have.
	l.require(l.target.Class().Name() == l.ref.Class)
	code.Class(cf.OpNew, form).Op(cf.OpDup).Ldc(b.Pool.Class(l.pool.Holder().Name()))
	texts(l.factory.result.Name(), l.Dynamic.Name, l.erased[0])
	code.Int(int32(l.kind))
	texts(l.ref.Class, l.ref.Name, l.ref.Descriptor, l.instantiated)
	code.Int(int32(len(l.factory.params))).Class(cf.OpAnewarray, "java/lang/Object")
	for i, captured := range l.factory.params {
		code.Op(cf.OpDup).Int(int32(i)).Op(cf.OpAload0).Field(cf.OpGetfield, class, fieldName(i), captured.Descriptor())
		if captured.IsPrimitive() {
			box(code, heap.KindOf(captured.Descriptor()))
		}
		code.Op(cf.OpAastore)
	}
	code.Invoke(cf.OpInvokespecial, form, "<init>",
		"(Ljava/lang/Class;"+strings.Repeat(text, 3)+"I"+strings.Repeat(text, 4)+"[Ljava/lang/Object;)V").Op(cf.OpAreturn)
}
