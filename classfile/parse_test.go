package classfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gojvm/gojvm/classfile"
)

// must returns a function that takes a call's results and fails the test on an error.
func must(t *testing.T) func(any, error) any {
	return func(value any, err error) any {
		t.Helper()
		require.NoError(t, err)
		return value
	}
}

func TestParseReadsWhatWasBuilt(t *testing.T) {
	c := reparse(t, everything(Java17))
	assert.Equal(t, "p/T", c.Name())
	assert.Equal(t, object, c.SuperName())
	assert.Equal(t, []string{"java/io/Serializable", "java/lang/Cloneable"}, c.Interfaces())
	assert.Zero(t, c.InterfaceIndex(2))
	assert.Nil(t, c.Method("m", "()V"))

	constant := func(descriptor string) int { return c.Field("k", descriptor).ConstantValue() }
	assert.Equal(t, int32(1), c.Pool.Int(constant("I")))
	assert.Equal(t, int64(2), c.Pool.Long(constant("J")))
	assert.Equal(t, float32(3), c.Pool.Float(constant("F")))
	assert.Equal(t, 4.0, c.Pool.Double(constant("D")))
	assert.Equal(t, "é€", c.Pool.String(constant("Ljava/lang/String;")))
	assert.Equal(t, TagNone, c.Pool.Tag(constant("J")+1))
	assert.Zero(t, c.Pool.Int(constant("F")))

	code, ok := c.Method("m", "(J)V").Code()
	require.True(t, ok)
	assert.Equal(t, []int{1, 3}, []int{code.MaxStack, code.MaxLocals})
	assert.Equal(t, code.Bytecode, c.Bytes()[code.Offset:][:3])
	assert.Equal(t, 2, code.Handler(0).Target)
	assert.Equal(t, []int{7, 7, 9}, []int{code.Line(0), code.Line(1), code.Line(2)})
	code, ok = c.Method("a", "()I").Code()
	assert.False(t, ok)
	assert.Equal(t, -1, code.Line(0))
}

func TestDynamicConstants(t *testing.T) {
	b := newClass(Java11)
	ref := b.Pool.InterfaceMethodref("I", "link", "()V")
	handle := b.Pool.MethodHandle(RefInvokeStatic, ref)
	b.AddBootstrapMethod(handle)
	methodType := b.Pool.MethodType("(I)V")
	dynamic := b.Pool.Dynamic(b.AddBootstrapMethod(handle, methodType), "x", "J")

	c := reparse(t, b)
	assert.Equal(t, Dynamic{Bootstrap: 1, Name: "x", Descriptor: "J"}, c.Pool.Dynamic(dynamic))
	assert.Equal(t, BootstrapMethod{Handle: handle, Args: []int{methodType}}, must(t)(c.BootstrapMethods()).([]BootstrapMethod)[1])
	assert.Equal(t, MethodHandle{Kind: RefInvokeStatic, RefIndex: ref}, c.Pool.MethodHandle(handle))
	assert.Equal(t, MemberRef{TagInterfaceMethodref, b.Pool.Class("I"), "I", "link", "()V"}, c.Pool.MemberRef(ref))
	assert.Equal(t, "(I)V", c.Pool.MethodType(methodType))
}

func TestAllocations(t *testing.T) {
	data := write(t, everything(Java17))
	var c *Class
	assert.LessOrEqual(t, testing.AllocsPerRun(10, func() { c, _ = Parse(data) }), 4.0)

	var in Instruction
	total := 0
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		m := c.Method("m", "(J)V")
		code, _ := m.Code()
		if in.Decode(code.Bytecode, 0) == nil {
			total = code.Line(1) + ParamSlots(m.Descriptor()) + len(c.SourceFile())
		}
	}))
	assert.Equal(t, 7+2+len("T.java"), total)
}

func TestErrorsHaveOffsets(t *testing.T) {
	data := write(t, everything(Java17))
	with := func(at int, b byte) []byte { return append(append(data[:at:at], b), data[at+1:]...) }
	code, _ := reparse(t, everything(Java17)).Method("<clinit>", "()V").Code()
	for _, want := range []struct {
		data    []byte
		offset  int
		message string
	}{
		{with(3, 0), 0, "Incompatible magic value 3405691392"},
		{data[:100], 100, "Truncated class file"},
		{with(10, 2), 10, "Unknown constant tag 2"},
		{append(with(0, 0xCA), 0), len(data), "Extra bytes at the end of class file p/T"},
		{with(code.Offset-9, 14), code.Offset - 14, "Code segment has wrong length"},
	} {
		_, parseErr := Parse(want.data)
		_, checkErr := ParseChecked(want.data, CheckOptions{})
		for _, err := range []error{parseErr, checkErr} {
			var e *FormatError
			require.ErrorAs(t, err, &e)
			assert.Equal(t, want.offset, e.Offset, e.Message)
			assert.Contains(t, e.Message, want.message)
		}
	}
}

func TestCheckOptions(t *testing.T) {
	b := newClass(Java21)
	b.Minor = PreviewMinor
	data := write(t, b)
	assert.Equal(t, "ok", verdict(data, CheckOptions{Release: 21, Preview: true}))
	assert.Contains(t, verdict(data, CheckOptions{Release: 21, Name: "a/B"}), "Preview features are not enabled for a/B")
	assert.Contains(t, verdict(data, CheckOptions{Preview: true}), "preview features that are unsupported")

	b.Pool.Raw(99, nil)
	assert.Contains(t, verdict(write(t, b), CheckOptions{Release: 17}), "java.lang.UnsupportedClassVersionError")
	assert.Contains(t, verdict(write(t, moduleInfo()), CheckOptions{}), "java.lang.NoClassDefFoundError")
}

// Compilers for Kotlin, Scala, Groovy and Clojure emit all of this.
func TestUnusualButValid(t *testing.T) {
	b := newClass(Java8)
	units := []uint16{0, 'a', 0xD800, 'é', 0xDC00, 0xD83D, 0xDE00}
	odd, long := b.Pool.String(EncodeUTF16(units)), b.Pool.String(strings.Repeat("x", 65535))
	for _, name := range []string{"box-impl", "$plus$plus", "a test, with (spaces)", "*ns*", EncodeString("😀")} {
		b.AddMethod(AccNative, name, "(La)b;)V")
	}
	b.AddField(0, "<get-x>", "I")

	c, err := ParseChecked(write(t, b), CheckOptions{})
	require.NoError(t, err)
	assert.Equal(t, units, DecodeUTF16(c.Pool.String(odd)))
	assert.Equal(t, "\x00a\ufffdé\ufffd😀", DecodeString(c.Pool.String(odd)))
	assert.Len(t, c.Pool.String(long), 65535)
	assert.Equal(t, Type("V"), ReturnType(c.Methods[0].Descriptor()))
}

// Scanning a constant at each use, or comparing members in pairs, would not end in time.
func TestCheckScalesToTheLargestTables(t *testing.T) {
	b := newClass(Java17)
	p := b.Pool
	long := p.UTF8("L" + strings.Repeat("x", 65533) + ";")
	for i := range 20000 {
		name := fmt.Sprint("c", i)
		p.Raw(TagNameAndType, U2s(p.UTF8(name), long))
		for _, descriptor := range []string{"I", "J", "Z"} {
			b.AddField(0, name, descriptor)
		}
		b.AddInnerClass(InnerClass{Inner: name, Outer: fmt.Sprint("c", i+1)})
	}
	assert.Equal(t, "ok", verdict(write(t, b), CheckOptions{}))
	b.AddInnerClass(InnerClass{Inner: "c0", Outer: "c1"})
	b.AddField(0, "c7", "J")
	assert.Contains(t, verdict(write(t, b), CheckOptions{}), `Duplicate field name "c7" with signature "J"`)
}
