package classfile_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/test/testjdk"
)

func TestBuiltClassRunsOnHotSpot(t *testing.T) {
	b := newClass(Java8)
	code := b.AddMethod(AccPublic|AccStatic, "main", "([Ljava/lang/String;)V").NewCode(3, 1)
	counter := FrameTypes("I")
	handler := code.NewLabel()
	loop := code.Int(3).Store("I", 0).Here()
	code.Frame(counter, nil).Field(OpGetstatic, "java/lang/System", "out", "Ljava/io/PrintStream;")
	code.Int(600000).Load("I", 0).Op(OpIdiv).Invoke(OpInvokevirtual, "java/io/PrintStream", "println", "(I)V")
	code.Iinc(0, -1).Branch(OpGoto, loop)
	code.Bind(handler).Frame(nil, FrameTypes("Ljava/lang/ArithmeticException;")).Return("V")
	code.Catch(loop, handler, handler, "java/lang/ArithmeticException")

	dir := testjdk.Dir(t, testjdk.Files{"T.class": string(write(t, b))})
	output := testjdk.Default(t).Run(t, "java", "-cp", dir, "T")
	assert.Equal(t, []string{"200000", "300000", "600000"}, strings.Fields(output))
}

func TestEditLeavesTheOriginalAlone(t *testing.T) {
	original := reparse(t, everything(Java17))
	before := bytes.Clone(original.Bytes())

	b := original.Edit()
	assert.Equal(t, original.This, b.Pool.Class("p/T"))
	b.Method("m", "(J)V").Code.Bytecode[0] = byte(OpReturn)
	b.Method("a", "()I").Name = "renamed"
	b.AddInnerClass(InnerClass{Inner: "p/T$2"})
	b.RemoveAttribute("NestMembers")
	b.SetNestHost("p/Host")
	c := reparse(t, b)

	assert.Equal(t, before, original.Bytes())
	assert.NoError(t, c.Check(CheckOptions{}))
	assert.NotNil(t, c.Method("renamed", "()I"))
	assert.Len(t, must(t)(c.InnerClasses()), 3)
	assert.Equal(t, "p/Host", c.NestHost())
	code, _ := c.Method("m", "(J)V").Code()
	assert.Equal(t, byte(OpReturn), code.Bytecode[0])
	assert.Equal(t, c.Bytes(), write(t, b), "writing again changes nothing")
}

func TestWhatCannotBeWritten(t *testing.T) {
	for want, spoil := range map[string]func(*Builder, *CodeBuilder){
		"the length of a string is 65536": func(b *Builder, _ *CodeBuilder) { b.Pool.String(strings.Repeat("x", 65536)) },
		"more than 65534 entries": func(b *Builder, _ *CodeBuilder) {
			for i := range int64(32767) {
				b.Pool.Long(i)
			}
		},
		"never bound":   func(_ *Builder, c *CodeBuilder) { c.Branch(OpGoto, c.NewLabel()) },
		"already bound": func(_ *Builder, c *CodeBuilder) { c.Bind(c.Here()) },
		"the distance of a branch is -40000": func(_ *Builder, c *CodeBuilder) {
			start := c.Here()
			c.Raw(make([]byte, 40000)...).Branch(OpGoto, start)
		},
		"cut short of the branch":          func(_ *Builder, c *CodeBuilder) { c.Branch(OpGoto, c.Here()).Bytecode = nil },
		"wrong kind of operand for ldc":    func(_ *Builder, c *CodeBuilder) { c.Op(OpLdc) },
		"a local variable is -1":           func(_ *Builder, c *CodeBuilder) { c.Load("I", -1) },
		"there are no arrays of void":      func(_ *Builder, c *CodeBuilder) { c.NewArray("V") },
		"distance between two frames is -": func(_ *Builder, c *CodeBuilder) { c.Frame(nil, nil).Frame(nil, nil) },
	} {
		b := newClass(Java8)
		spoil(b, b.AddMethod(0, "m", "()V").NewCode(0, 0))
		_, err := b.Bytes()
		assert.ErrorContains(t, err, want)
	}
}
