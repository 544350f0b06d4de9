package classfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	cf "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/internal/test/verifytest"
)

func editable(t *testing.T, code string) (*cf.Builder, *cf.CodeBuilder) {
	class, err := cf.Parse(verifytest.Class{Code: code}.Assemble(t, cf.Java5))
	require.NoError(t, err)
	b := class.Edit()
	return b, b.Methods[0].Code
}

// applied returns the code of a method after its edits, and a listing of it.
func applied(t *testing.T, b *cf.Builder, method int) (cf.Code, string) {
	require.NoError(t, b.Methods[method].Code.Apply())
	b.Methods[method].Code.SetFrames(nil)
	data, err := b.Bytes()
	require.NoError(t, err)
	class, err := cf.ParseChecked(data, cf.CheckOptions{})
	require.NoError(t, err)
	code, _ := class.Methods[method].Code()
	var lines []string
	for in, err := range code.Instructions() {
		require.NoError(t, err)
		lines = append(lines, fmt.Sprint(in.PC, " ", in))
	}
	return code, strings.Join(lines, ", ")
}

func TestEditsGoWhereTheyAreTold(t *testing.T) {
	b, code := editable(t, "top: line 1, iconst_0, line 2, pop, to: line 3, goto top, handler: athrow, catch top to handler")
	code.AtEnd().Op(cf.OpReturn)
	code.After(1).Int(5)
	code.Before(0).Int(2)
	code.Replace(1).Int(4)
	code.AtEntry().Int(1)
	code.Before(0).Int(3)
	code.Before(2).Branch(cf.OpIfeq, code.LabelAt(1))
	moved, listing := applied(t, b, 0)
	assert.Equal(t, "0 iconst_1, 1 iconst_2, 2 iconst_3, 3 iconst_0, 4 iconst_4, 5 iconst_5, 6 ifeq 4, 9 goto 1, 12 athrow, 13 return", listing)
	assert.Equal(t, []cf.Handler{{Start: 1, End: 6, Target: 12}}, moved.Handlers())
	lines, err := moved.LineNumbers()
	require.NoError(t, err)
	assert.Equal(t, []cf.LineNumber{{Start: 0, Line: 1}, {Start: 4, Line: 2}, {Start: 6, Line: 3}}, lines)
}

func TestLabelAtTheEndOfAnInsertion(t *testing.T) {
	b, code := editable(t, "nop, nop, return")
	skip := code.NewLabel()
	code.Before(2).Branch(cf.OpGoto, skip).Bind(skip)
	code.Before(1).Int(1)
	_, listing := applied(t, b, 0)
	assert.Equal(t, "0 nop, 1 iconst_1, 2 nop, 3 goto 6, 6 return", listing)
}

func TestRemovalTakesItsTablesAlong(t *testing.T) {
	b, code := editable(t, "line 1, nop, from: line 2, iconst_0, to: line 3, return, handler: line 4, athrow, catch from to handler")
	code.AddLocalVariable(cf.LocalVariable{Start: 1, Length: 1, Name: "gone", Descriptor: "I"})
	code.AddLocalVariable(cf.LocalVariable{Start: 0, Length: 4, Name: "kept", Descriptor: "I", Slot: 1})
	code.AddAttribute("CharacterRangeTable", cf.U2s(0))
	code.Replace(1).Replace(3).AtEntry().Op(cf.OpNop)
	moved, listing := applied(t, b, 0)
	assert.Equal(t, "0 nop, 1 nop, 2 return", listing)
	assert.Empty(t, moved.Handlers())
	assert.Equal(t, 3, moved.Line(2))
	variables, err := moved.LocalVariables()
	require.NoError(t, err)
	assert.Equal(t, []cf.LocalVariable{{Start: 0, Length: 3, Name: "kept", Descriptor: "I", Slot: 1}}, variables)
	_, kept := moved.Attribute("CharacterRangeTable")
	assert.False(t, kept)
}

func TestTypeAnnotationsFollow(t *testing.T) {
	dir := testjdk.Compile(t, testjdk.Files{"T.java": `class T {
		@java.lang.annotation.Target(java.lang.annotation.ElementType.TYPE_USE) @interface A { String value(); }
		static void m() { try { @A("local") Object o = new @A("new") T(); o.notify(); } catch (@A("catch") Error e) {} }
	}`})
	class, err := cf.Parse([]byte(testjdk.Read(t, dir, "")["T.class"]))
	require.NoError(t, err)
	b := class.Edit()
	code := b.Methods[1].Code
	code.Catch(code.Before(0).Here(), code.Op(cf.OpNop).Here(), code.LabelAt(0), "") // it is within the try, so it comes first
	code.AtEntry().Op(cf.OpNop, cf.OpNop)
	moved, _ := applied(t, b, 1)
	annotations, err := moved.TypeAnnotations()
	require.NoError(t, err)
	var found []string
	for _, a := range annotations {
		found = append(found, fmt.Sprint(a.Elements[0].Value, ": ", a.Target))
	}
	assert.ElementsMatch(t, []string{"new: new at 3", "local: local variable, slot 0 from 11 to 15", "catch: handler 1"}, found)
}

func TestFailedEditsAreDiscarded(t *testing.T) {
	for want, edit := range map[string]func(*cf.CodeBuilder){
		"the code would have 70006 bytes":     func(c *cf.CodeBuilder) { c.AtEntry().Raw(make([]byte, 70_000)...).Line(7).Branch(cf.OpGoto, c.Here()) },
		"there is no instruction at offset 1": func(c *cf.CodeBuilder) { c.Before(1).Op(cf.OpNop) },
		"where there is no instruction":       func(c *cf.CodeBuilder) { c.AtEntry().Branch(cf.OpGoto, c.LabelAt(1)) },
	} {
		b, code := editable(t, "iload 9, return")
		before, err := b.Bytes()
		require.NoError(t, err)
		edit(code)
		_, err = b.Bytes()
		assert.ErrorIs(t, err, cf.ErrStaleFrames)
		assert.ErrorContains(t, code.Apply(), want)
		assert.False(t, b.CodeChanged(b.Methods[0]))
		after, err := b.Bytes()
		require.NoError(t, err)
		assert.Equal(t, before, after)
	}
}

func TestSetFramesWritesWhatWasRead(t *testing.T) {
	base, _ := testjdk.Default(t).Image(t).Module("java.base")
	data, err := base.ReadFile("java/util/concurrent/ConcurrentHashMap.class")
	require.NoError(t, err)
	class, err := cf.Parse(data)
	require.NoError(t, err)
	b := class.Edit()
	for i, m := range class.Methods {
		if code, ok := m.Code(); ok {
			frames, err := code.StackMapTable()
			require.NoError(t, err)
			b.Methods[i].Code.SetFrames(frames)
		}
	}
	written, err := b.Bytes()
	require.NoError(t, err)
	assert.Equal(t, data, written)
}

func TestFlagsPrintThemselves(t *testing.T) {
	flags := cf.AccPublic | cf.AccStatic | cf.AccVarargs
	assert.Equal(t, "public static transient/varargs, 0x0089, 137", fmt.Sprintf("%v, %#04x, %d", flags, flags, flags))
	b, _ := editable(t, "return")
	b.Methods[0].Flags, b.Fields[0].Flags = flags, flags
	data, err := b.Bytes()
	require.NoError(t, err)
	class, err := cf.Parse(data)
	require.NoError(t, err)
	assert.Equal(t, []string{"public super", "public static transient", "public static varargs"},
		[]string{class.FlagNames(), class.Fields[0].FlagNames(), class.Methods[0].FlagNames()})
}

func TestErrorsAreTyped(t *testing.T) {
	_, err := cf.ParseType("Q")
	assert.ErrorIs(t, err, cf.ErrSyntax)
	_, err = cf.ParseMethodDescriptor("(")
	assert.ErrorIs(t, err, cf.ErrSyntax)
	_, err = cf.ParseClassSignature("<")
	assert.ErrorIs(t, err, cf.ErrSyntax)
	_, err = cf.NewBuilder(cf.Java17, 0, strings.Repeat("x", 70_000), "").Bytes()
	assert.ErrorIs(t, err, cf.ErrTooLarge)
}
