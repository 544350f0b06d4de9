package classfile_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	. "github.com/gojvm/gojvm/classfile"
)

const object = "java/lang/Object"

func newClass(major uint16) *Builder { return NewBuilder(major, AccPublic|AccSuper, "T", object) }

func write(tb testing.TB, b *Builder) []byte {
	tb.Helper()
	data, err := b.Bytes()
	require.NoError(tb, err)
	return data
}

func reparse(tb testing.TB, b *Builder) *Class {
	tb.Helper()
	c, err := Parse(write(tb, b))
	require.NoError(tb, err)
	return c
}

// everything returns a small class with each kind of constant that its version
// allows, and each attribute that the format check reads.
func everything(major uint16) *Builder {
	b := NewBuilder(major, AccPublic|AccSuper|AccAbstract, "p/T", object, "java/io/Serializable", "java/lang/Cloneable")
	p := b.Pool
	for _, constant := range []struct {
		descriptor string
		index      int
	}{{"I", p.Int(1)}, {"J", p.Long(2)}, {"F", p.Float(3)}, {"D", p.Double(4)}, {"Ljava/lang/String;", p.String("é€")}} {
		b.AddField(AccStatic|AccFinal, "k", constant.descriptor).SetConstantValue(constant.index)
	}
	field := b.AddField(AccPrivate, "f", "[Lp/T;")
	annotate(&field.AttributeList)
	everyMethod(b)
	everyClassAttribute(b)
	if major >= Java7 {
		handle := p.MethodHandle(RefInvokeStatic, p.Methodref("p/T", "link", "()I"))
		bootstrap := b.AddBootstrapMethod(handle, p.MethodType("()V"), p.MethodHandle(RefGetField, p.Fieldref("p/T", "f", "I")))
		p.InvokeDynamic(bootstrap, "site", "()V")
		p.MethodHandle(RefNewInvokeSpecial, p.Methodref(object, "<init>", "()V"))
		p.MethodHandle(RefInvokeInterface, p.InterfaceMethodref("p/I", "m", "()V"))
		if major >= Java11 {
			p.Dynamic(b.AddBootstrapMethod(handle), "value", "I")
		}
	}
	return b
}

func annotate(l *AttributeList) {
	l.SetSignature("TX;")
	l.AddAttribute("Synthetic", nil)
	l.AddAttribute("Deprecated", nil)
	l.AddAttribute("RuntimeVisibleAnnotations", U2s(0))
	l.AddAttribute("RuntimeInvisibleTypeAnnotations", U2s(0))
}

func everyMethod(b *Builder) {
	p := b.Pool
	b.AddMethod(AccStatic, "<clinit>", "()V").NewCode(0, 0).Op(OpReturn)
	b.AddMethod(AccPublic, "<init>", "()V").NewCode(1, 1).Op(OpAload0).Invoke(OpInvokespecial, object, "<init>", "()V").Op(OpReturn)
	b.AddMethod(AccAbstract, "a", "()I").AddAttribute("AnnotationDefault", append([]byte{'I'}, U2s(p.Int(1))...))

	m := b.AddMethod(AccPublic, "m", "(J)V")
	m.SetExceptions("java/lang/Error")
	m.AddAttribute("MethodParameters", append([]byte{1}, U2s(p.UTF8("x"), int(AccFinal))...))
	m.AddAttribute("RuntimeVisibleParameterAnnotations", []byte{0})
	annotate(&m.AttributeList)
	code := m.NewCode(1, 3)
	start := code.Here()
	handler := code.Line(7).Op(OpNop, OpReturn).Here()
	code.Line(9).Frame(nil, FrameTypes("Ljava/lang/Error;")).Op(OpAthrow).Catch(start, handler, handler, "java/lang/Error")
	code.AddLocalVariable(LocalVariable{Length: 3, Name: "this", Descriptor: "Lp/T;"})
	code.AddLocalVariable(LocalVariable{Length: 3, Name: "x", Descriptor: "J", Slot: 1})
	code.AddAttribute("LocalVariableTypeTable", U2s(1, 0, 3, p.UTF8("this"), p.UTF8("TX;"), 0))
}

func everyClassAttribute(b *Builder) {
	b.AddInnerClass(InnerClass{Inner: "p/T$A", Outer: "p/T", Name: "A", Flags: AccStatic})
	b.AddInnerClass(InnerClass{Inner: "p/T$1"})
	b.SetSourceFile("T.java")
	b.AddAttribute("SourceDebugExtension", []byte("SMAP"))
	b.SetEnclosingMethod(EnclosingMethod{Class: "p/Outer", Name: "m", Descriptor: "()V"})
	b.SetNestMembers("p/T$A")
	b.SetPermittedSubclasses("p/T$A")
	b.AddRecordComponent("f", "I", RawAttribute{Name: "Signature", Data: U2s(b.Pool.UTF8("TX;"))})
	annotate(&b.AttributeList)
	b.AddAttribute("Custom", []byte{1, 2})
}
