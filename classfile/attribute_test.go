package classfile_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/test/testjdk"
)

func TestTypedAttributes(t *testing.T) {
	c, ok := reparse(t, everything(Java17)), must(t)
	assert.Equal(t, []string{"T.java", "SMAP", "TX;", ""}, []string{c.SourceFile(), c.SourceDebugExtension(), c.Signature(), c.NestHost()})
	assert.Equal(t, []InnerClass{{"p/T$A", "p/T", "A", AccStatic}, {Inner: "p/T$1"}}, ok(c.InnerClasses()))
	assert.Equal(t, &EnclosingMethod{"p/Outer", "m", "()V"}, ok(c.EnclosingMethod()))
	assert.Equal(t, []string{"p/T$A"}, ok(c.NestMembers()))
	assert.Equal(t, []string{"p/T$A"}, ok(c.PermittedSubclasses()))
	component := ok(c.Record()).([]RecordComponent)[0]
	assert.Equal(t, []string{"f", "I", "TX;"}, []string{component.Name, component.Descriptor, component.Signature()})
	custom, _ := c.Attribute("Custom")
	assert.Equal(t, []byte{1, 2}, ok(custom.Decode()))

	m := c.Method("m", "(J)V")
	code, _ := m.Code()
	assert.Equal(t, []string{"java/lang/Error"}, ok(m.Exceptions()))
	assert.Equal(t, []MethodParameter{{"x", AccFinal}}, ok(m.MethodParameters()))
	assert.Equal(t, []LineNumber{{0, 7}, {2, 9}}, ok(code.LineNumbers()))
	assert.Equal(t, []LocalVariable{{0, 3, "this", "Lp/T;", 0}, {0, 3, "x", "J", 1}}, ok(code.LocalVariables()))
	assert.Equal(t, []LocalVariable{{0, 3, "this", "TX;", 0}}, ok(code.LocalVariableTypes()))
	assert.Equal(t, int32(1), ok(c.Method("a", "()I").AnnotationDefault()))
}

func TestEmptyDiffersFromAbsent(t *testing.T) {
	b, ok := newClass(Java17), must(t)
	assert.Nil(t, ok(reparse(t, b).Record()))
	assert.Nil(t, ok(reparse(t, b).PermittedSubclasses()))
	b.SetAttribute("Record", U2s(0))
	b.SetPermittedSubclasses()
	assert.NotNil(t, ok(reparse(t, b).Record()))
	assert.NotNil(t, ok(reparse(t, b).PermittedSubclasses()))
}

func TestStackMapTable(t *testing.T) {
	b := newClass(Java8)
	b.AddMethod(0, "m", "()V").NewCode(0, 0).AddAttribute("StackMapTable", []byte{
		0, 6, 3, 65, 4, 247, 1, 0, 8, 0, 9, 249, 0, 0, 252, 0, 0, 7, 0, byte(b.This), 255, 0, 1, 0, 1, 6, 0, 0,
	})
	code, _ := reparse(t, b).Methods[0].Code()
	assert.Equal(t, []Frame{
		{PC: 3},
		{PC: 5, Stack: FrameTypes("J")},
		{PC: 262, Stack: []FrameType{{Item: ItemUninitialized, NewAt: 9}}},
		{PC: 263, Chop: 2},
		{PC: 264, Locals: FrameTypes("LT;")},
		{PC: 266, Full: true, Locals: []FrameType{{Item: ItemUninitializedThis}}, Stack: []FrameType{}},
	}, must(t)(code.StackMapTable()))
}

func moduleInfo() *Builder {
	b := NewBuilder(Java9, AccModule, "module-info", "")
	p := b.Pool
	b.AddAttribute("Module", U2s(p.Module("m.a"), int(AccOpen), p.UTF8("1.0"),
		1, p.Module("java.base"), int(AccMandated), 0,
		1, p.Package("a/b"), 0, 1, p.Module("m.b"),
		1, p.Package("a/c"), 0, 0,
		1, p.Class("a/S"),
		1, p.Class("a/S"), 1, p.Class("a/Impl")))
	b.AddAttribute("ModulePackages", U2s(1, p.Package("a/b")))
	b.AddAttribute("ModuleMainClass", U2s(p.Class("a/Main")))
	return b
}

func TestModule(t *testing.T) {
	c := reparse(t, moduleInfo())
	assert.Equal(t, &Module{
		Name: "m.a", Flags: AccOpen, Version: "1.0",
		Requires: []ModuleRequire{{Module: "java.base", Flags: AccMandated}},
		Exports:  []ModuleExport{{Package: "a/b", To: []string{"m.b"}}},
		Opens:    []ModuleExport{{Package: "a/c", To: []string{}}},
		Uses:     []string{"a/S"},
		Provides: []ModuleProvide{{"a/S", []string{"a/Impl"}}},
	}, must(t)(c.Module()))
	assert.Equal(t, []string{"a/b"}, must(t)(c.ModulePackages()))
	assert.Equal(t, "a/Main", c.ModuleMainClass())
}

// everyAnnotation has an annotation with each kind of value, and a type annotation.
func everyAnnotation() *Builder {
	b := newClass(Java8)
	p := b.Pool
	value := func(tag byte, indexes ...int) []byte { return append([]byte{tag}, U2s(indexes...)...) }
	values := [][]byte{
		value('Z', p.Int(1)), value('B', p.Int(-1)), value('C', p.Int('c')), value('S', p.Int(-1)), value('I', p.Int(1)),
		value('J', p.Long(2)), value('F', p.Float(3)), value('D', p.Double(4)), value('s', p.UTF8("text")),
		value('c', p.UTF8("[I")), value('e', p.UTF8("LE;"), p.UTF8("X")), value('@', p.UTF8("LB;"), 0),
	}
	b.AddAttribute("RuntimeInvisibleAnnotations", U2s(1, p.UTF8("LB;"), 0))
	b.AddAttribute("RuntimeVisibleAnnotations",
		slices.Concat(U2s(1, p.UTF8("LA;"), 1, p.UTF8("all")), value('[', len(values)), slices.Concat(values...)))
	b.AddAttribute("RuntimeVisibleTypeAnnotations", append([]byte{0, 1, 0x11, 0, 1, 1, 3, 2}, U2s(p.UTF8("LB;"), 0)...))
	return b
}

func TestAnnotations(t *testing.T) {
	plain := Annotation{Type: "LB;", Elements: []Element{}}
	all := []any{true, int8(-1), uint16('c'), int16(-1), int32(1), int64(2), float32(3), 4.0, "text", Type("[I"), EnumValue{"LE;", "X"}, plain}
	assert.Equal(t, []Annotation{{Type: "LA;", Elements: []Element{{"all", all}}, Visible: true}, plain},
		must(t)(reparse(t, everyAnnotation()).Annotations()))
}

func TestAnnotationsFromJavac(t *testing.T) {
	dir := testjdk.Compile(t, map[string]string{"A.java": `
		import java.lang.annotation.*;
		import java.util.*;
		@Target(ElementType.TYPE_USE) @interface U {}
		@Retention(RetentionPolicy.RUNTIME) @interface V {}
		@interface W {}
		class A<X, @U Y extends Object & @U Runnable> implements @U Cloneable {
			@U Object m(@U A<X, Y> this, int a, @W @V Map<X, ? extends @U Object[]> b) throws @U Error {
				@U Object o = new @U Object();
				return (@U String) o;
			}
		}`})
	c, err := Parse([]byte(testjdk.Read(t, dir, "")["A.class"]))
	require.NoError(t, err)
	m := c.Method("m", "(ILjava/util/Map;)Ljava/lang/Object;")
	code, _ := m.Code()

	paths := map[string][]TypePathStep{}
	for _, table := range []AttributeTable{c.AttributeTable, m.AttributeTable, code.AttributeTable} {
		for _, a := range must(t)(table.TypeAnnotations()).([]TypeAnnotation) {
			paths[a.Target.String()] = a.Path
		}
	}
	assert.Equal(t, map[string][]TypePathStep{
		"supertype 0": {}, "class type parameter 1": {}, "class type parameter 1, bound 1": {},
		"return type": {}, "receiver": {}, "thrown type 0": {},
		"parameter 1": {{PathTypeArgument, 1}, {Kind: PathWildcardBound}, {Kind: PathArrayElement}},
		"new at 0":    {}, "cast at 9, type 0": {}, "local variable, slot 3 from 8 to 13": {},
	}, paths)

	none := []Element{}
	assert.Equal(t, [][]Annotation{nil, {{"LV;", none, true}, {"LW;", none, false}}}, must(t)(m.ParameterAnnotations()))
}

func TestMalformedAttributes(t *testing.T) {
	for _, want := range []struct {
		name    string
		data    []byte
		offset  int
		message string
	}{
		{"NestMembers", U2s(65535, 2), 4, "it is cut short"},
		{"NestMembers", U2s(1, 1), 2, "constant 1 is not of kind Class"},
		{"SourceFile", U2s(1, 1), 2, "2 bytes are left over"},
		{"Record", U2s(1, 1, 1, 1, 1, 9, 9), 6, "it is cut short"},
		{"StackMapTable", []byte{0, 1, 200}, 2, "frame type 200 is reserved"},
		{"AnnotationDefault", []byte("?"), 0, "unknown element value tag 63"},
		{"AnnotationDefault", bytes.Repeat([]byte("[\x00\x01"), 100000), 3 * MaxNesting, "values are nested more than 512 deep"},
		{"RuntimeVisibleTypeAnnotations", []byte{0, 1, 0x30}, 2, "unknown target type 0x30"},
	} {
		b := newClass(Java17)
		b.AddAttribute(want.name, want.data)
		a, _ := reparse(t, b).Attribute(want.name)
		_, err := a.Decode()
		assert.Equal(t, &FormatError{Offset: a.Offset + want.offset, Message: "Malformed " + want.name + " attribute: " + want.message}, err)
	}
}

func TestRenumberAnnotations(t *testing.T) {
	c := reparse(t, everyAnnotation())
	visible, _ := c.Attribute("RuntimeVisibleAnnotations")
	seen := 0
	assert.Equal(t, visible.Data, visible.RenumberAnnotations(func(index int) int { seen++; return index }))
	assert.Equal(t, 15, seen)
	onType, _ := c.Attribute("RuntimeVisibleTypeAnnotations")
	assert.Equal(t, []byte{0, 1, 0x11, 0, 1, 1, 3, 2, 0x12, 0x34, 0, 0}, onType.RenumberAnnotations(func(int) int { return 0x1234 }))
}
