package rewrite_test

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	cf "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/internal/test/verifytest"
	"github.com/gojvm/gojvm/rewrite"
	"github.com/gojvm/gojvm/verifier"
)

// recompute gives new frames to a class of that version, against java.base.
func recompute(t *testing.T, c verifytest.Class, major uint16) (*cf.Class, error) {
	t.Helper()
	opts := rewrite.Options{Hierarchy: rewrite.NewHierarchy(javaBase(t).ReadFile), Recompute: true}
	data, err := rewrite.Write(parse(t, c.Assemble(t, major)).Edit(), opts)
	if err != nil {
		return nil, err
	}
	return parse(t, data), nil
}

// either leaves one of two parameters in local 3, and goes on with rest.
func either(a, b, rest string) verifytest.Class {
	return verifytest.Class{
		Method: "static m (Z" + a + b + ")V",
		Code:   "aload 1, astore 3, iload 0, ifeq join, aload 2, astore 3, join:, " + rest,
	}
}

func TestWhereTypesMeet(t *testing.T) {
	for _, c := range []struct{ a, b, want string }{
		{"Ljava/lang/Integer;", "Ljava/lang/Long;", "java/lang/Number"},
		{"Ljava/util/ArrayList;", "Ljava/util/AbstractList;", "java/util/AbstractList"},
		{"Ljava/util/List;", "Ljava/util/ArrayList;", "java/lang/Object"},
		{"[[Ljava/lang/Integer;", "[[Ljava/lang/Long;", "[[Ljava/lang/Number;"},
		{"[[I", "[Ljava/lang/String;", "[Ljava/lang/Object;"},
		{"[I", "[J", "java/lang/Object"},
		{"[I", "Ljava/lang/Runnable;", "java/lang/Object"},
		{"[[Z", "[[Z", "[[Z"},
		{"Lgone/A;", "Lgone/A;", "gone/A"},
		{"Lgone/A;", "Ljava/lang/String;", "java/lang/Object"},
		{"[Lgone/A;", "[Lgone/B;", "[Ljava/lang/Object;"},
	} {
		class, err := recompute(t, either(c.a, c.b, "return"), cf.Java17)
		require.NoError(t, err)
		code, _ := class.Methods[0].Code()
		frames, err := code.StackMapTable()
		require.NoError(t, err)
		assert.Equal(t, []cf.Frame{{PC: 8, Locals: []cf.FrameType{{Item: cf.ItemObject, Class: c.want}}}}, frames, c)
		assert.Equal(t, [2]int{1, 4}, [2]int{code.MaxStack, code.MaxLocals})
	}
}

func TestMissingClassMattersOnlyIfTheCodeNeedsIt(t *testing.T) {
	for use, needed := range map[string]bool{
		"invokevirtual java/lang/Object notify ()V":                 false,
		"invokeinterface gone/Face m ()V":                           false,
		"invokestatic T take (Ljava/lang/Runnable;)V":               false,
		"checkcast gone/A, invokevirtual gone/A m ()V":              false,
		"invokevirtual gone/Base m ()V":                             true,
		"invokestatic T take (Ljava/lang/Number;)V":                 true,
		"invokevirtual java/lang/Object clone ()Ljava/lang/Object;": true,
		"athrow": true,
	} {
		class := either("Lgone/A;", "Lgone/B;", "aload 3, "+use+", return")
		_, err := recompute(t, class, cf.Java17)
		missing, lacks := errors.AsType[*verifier.MissingClassError](err)
		if assert.Equal(t, needed, lacks, use); needed {
			assert.Contains(t, []string{"gone/A", "gone/B"}, missing.Name)
			assert.ErrorContains(t, err, "T.m(ZLgone/A;Lgone/B;)V: class gone.")
		} else {
			assert.NoError(t, err, use)
		}
		_, err = recompute(t, class, cf.Java5)
		assert.NoError(t, err, "without frames no class is needed")
	}
}

func TestBadHierarchies(t *testing.T) {
	extending := func(name, super string) []byte {
		data, err := cf.NewBuilder(cf.Java17, 0, name, super).Bytes()
		require.NoError(t, err)
		return data
	}
	write := func(read func(string) ([]byte, error)) error {
		b := parse(t, either("La;", "Lb;", "return").Assemble(t, cf.Java17)).Edit()
		_, err := rewrite.Write(b, rewrite.Options{Hierarchy: rewrite.NewHierarchy(read), Recompute: true})
		return err
	}
	files := map[string][]byte{"a.class": extending("a", "b"), "b.class": extending("b", "a")}
	assert.ErrorIs(t, write(func(name string) ([]byte, error) { return files[name], nil }), verifier.ErrCircular)
	assert.ErrorIs(t, write(func(string) ([]byte, error) { return nil, fs.ErrPermission }), fs.ErrPermission)
	assert.ErrorContains(t, write(func(string) ([]byte, error) { return extending("c", "d"), nil }), `holds the class "c"`)
	assert.ErrorAs(t, write(func(string) ([]byte, error) { return nil, nil }), new(*cf.FormatError))

	_, err := rewrite.OpenHierarchy(nil, "no such.jar")
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

func TestUnreachableCodeIsRemoved(t *testing.T) {
	c := verifytest.Class{Code: "goto end, from: line 5, pop, to: goto other, handler: athrow, other: nop, end: line 6, return, catch from to handler"}
	class, err := recompute(t, c, cf.Java17)
	require.NoError(t, err)
	assert.Equal(t, "goto 3, return", listing(t, &class.Methods[0]))
	code, _ := class.Methods[0].Code()
	assert.Empty(t, code.Handlers())
	assert.Equal(t, 6, code.Line(3))
	assert.NoError(t, newVerifier(t)(class.Bytes()))

	class, err = recompute(t, c, cf.Java5)
	require.NoError(t, err)
	assert.Contains(t, listing(t, &class.Methods[0]), "pop", "it needs no frame there")
}

func TestSubroutines(t *testing.T) {
	c := verifytest.Class{Code: "jsr sub, lconst_0, pop2, return, sub: astore 5, ret 5"}
	for _, major := range []uint16{cf.Java1, cf.Java6} {
		class, err := recompute(t, c, major)
		require.NoError(t, err)
		code, _ := class.Methods[0].Code()
		_, hasFrames := code.Attribute("StackMapTable")
		assert.Equal(t, []any{2, 6, false}, []any{code.MaxStack, code.MaxLocals, hasFrames})
		assert.NoError(t, newVerifier(t)(class.Bytes()))
	}
	_, err := recompute(t, c, cf.Java7)
	assert.ErrorIs(t, err, verifier.ErrSubroutine)
}

func TestCodeThatHasNoFrames(t *testing.T) {
	for want, c := range map[string]verifytest.Class{
		"Operand stack underflow":   {Code: "pop, return"},
		"Inconsistent stack height": {Code: "iconst_0, ifeq end, iconst_0, end: return"},
		"Falling off the end":       {Code: "nop"},
		"Bad local variable type":   {Code: "iload 1, return"},
		"call to super() or this()": {
			Method: "<init> ()V",
			Code:   "from: aload_0, invokespecial java/lang/Object <init> ()V, to: return, handler: athrow, catch from to handler",
		},
	} {
		_, err := recompute(t, c, cf.Java17)
		assert.ErrorAs(t, err, new(*verifier.Error))
		assert.ErrorAs(t, err, new(*rewrite.MethodError))
		assert.ErrorContains(t, err, want)
	}
}

func TestUnusualFramesVerify(t *testing.T) {
	verify := newVerifier(t)
	for name, c := range map[string]verifytest.Class{
		"uninitialized": {Code: "new T, dup, dup, astore 1, iconst_0, ifeq on, on: invokespecial T <init> ()V, goto end, end: return"},
		"before super":  {Method: "<init> (J)V", Code: "aload_0, goto on, on: invokespecial java/lang/Object <init> ()V, goto end, end: return"},
		"loop at 0":     {Method: "static m (I)V", Code: "top: fconst_0, fstore 0, goto top"},
		"split long":    {Code: "lconst_0, lstore 0, iconst_0, ifeq end, iconst_0, istore 1, end: return"},
		"high local":    {Code: "dconst_0, dstore 65000, goto on, on: dload 65000, pop2, return"},
		"deep stack":    {Code: strings.Repeat("lconst_0, ", 3000) + "goto end, end: return"},
		"top on stack":  {Code: "iconst_0, iconst_0, ifeq end, pop, fconst_0, end: return"},
	} {
		class, err := recompute(t, c, cf.Java17)
		require.NoError(t, err, name)
		assert.NoError(t, verify(class.Bytes()), name)
	}
}

func TestHardMethods(t *testing.T) {
	verify := newVerifier(t)
	for _, hard := range verifytest.HardMethods() {
		class, err := recompute(t, hard.Class, hard.Major)
		if hard.Name == "nested handlers/checked" { // its frames would list 25 million types
			assert.ErrorContains(t, err, "too complex")
			continue
		}
		require.NoError(t, err, hard.Name)
		assert.NoError(t, verify(class.Bytes()), hard.Name)
	}
}

// Each kind of branch jumps over 40,000 bytes that are put between it and its target.
func TestFarBranchesAreWidened(t *testing.T) {
	const source = `public class Far {
		static int f(int n, Object a, Object b) {
			int r = 0;
			for (int i = 0; i < 2; i++) {
				if (n == 0 || n < -5 || n > 7 && n != 9 || a == null || a != b && b != null || i >= n && i <= 0) continue;
				switch (n) { case 1: case 2: case 3: r++; mark(); break; case 4: r += 3; }
				switch (n) { case 1: r += 5; break; case 900: r += 7; }
				r *= 3;
			}
			return r;
		}
		static void mark() {}
		public static void main(String[] args) {
			Object[] objects = {null, "a", "b"};
			for (int n = -7; n < 11; n++) for (Object a : objects) for (Object b : objects) System.out.print(f(n, a, b) + " ");
		}
	}`
	jdk := testjdk.Default(t)
	dir := jdk.Compile(t, testjdk.Files{"Far.java": source})
	class := parse(t, testjdk.Read(t, dir, "")["Far.class"])
	b := class.Edit()
	code := b.Method("f", "(ILjava/lang/Object;Ljava/lang/Object;)I").Code
	for in := range code.Instructions() {
		if in.Op == cf.OpInvokestatic {
			code.Replace(in.PC).Op(slices.Repeat([]cf.Opcode{cf.OpNop}, 40_001)...)
		}
	}
	data, err := rewrite.Write(b, rewrite.Options{})
	require.NoError(t, err)
	assert.Greater(t, strings.Count(listing(t, parse(t, data).Method("f", "(ILjava/lang/Object;Ljava/lang/Object;)I")), "goto_w"), 3)
	assert.Equal(t, jdk.Run(t, "java", "-cp", dir, "Far"), jdk.Run(t, "java", "-cp", testjdk.Dir(t, testjdk.Files{"Far.class": string(data)}), "Far"))
}

func TestNewCodeIsWidenedAndLimited(t *testing.T) {
	write := func(size int) ([]byte, error) {
		b := cf.NewBuilder(cf.Java17, cf.AccPublic, "T", "java/lang/Object")
		code := b.AddMethod(cf.AccStatic, "m", "(J)V").NewCode(0, 0)
		end := code.NewLabel()
		code.Op(cf.OpAconstNull).Branch(cf.OpIfnull, end).Int(1).Store("I", code.NewLocal("I")).Raw(make([]byte, size)...).Bind(end).Return("V")
		return rewrite.Write(b, rewrite.Options{})
	}
	data, err := write(40_000)
	require.NoError(t, err)
	assert.NoError(t, newVerifier(t)(data))
	assert.Contains(t, listing(t, &parse(t, data).Methods[0]), "aconst_null, ifnonnull 9, goto_w 40011, iconst_1, istore_2, nop")

	_, err = write(65_525) // it fits until the branch is widened
	assert.ErrorIs(t, err, cf.ErrTooLarge)
	assert.EqualError(t, err, "T.m(J)V: the code would have 65537 bytes, but may have 65535")
}

func TestOnlyChangedMethodsAreTouched(t *testing.T) {
	original, err := javaBase(t).ReadFile("java/util/HashMap.class")
	require.NoError(t, err)
	class := parse(t, original)
	b := class.Edit()
	data, err := rewrite.Write(b, rewrite.Options{})
	require.NoError(t, err)
	assert.Equal(t, original, data)

	b.Method("size", "()I").Code.AtEntry().Op(cf.OpLconst0, cf.OpPop2)
	data, err = rewrite.Write(b, rewrite.Options{})
	require.NoError(t, err)
	for i, m := range parse(t, data).Methods {
		before, _ := class.Methods[i].Attribute("Code")
		after, _ := m.Attribute("Code")
		assert.Equal(t, m.Name() != "size", slices.Equal(before.Data, after.Data), m.Name())
	}
	again, err := rewrite.Write(b, rewrite.Options{})
	require.NoError(t, err)
	assert.Equal(t, data, again)
}

func TestNewVersionGetsFrames(t *testing.T) {
	b := parse(t, either("[I", "[J", "return").Assemble(t, cf.Java5)).Edit()
	b.Major = cf.Java8
	data, err := rewrite.Write(b, rewrite.Options{})
	require.NoError(t, err)
	assert.NoError(t, newVerifier(t)(data))
}

func TestEditedLibraryVerifies(t *testing.T) {
	base := javaBase(t)
	opts := rewrite.Options{Hierarchy: rewrite.NewHierarchy(base.ReadFile)}
	var group sync.WaitGroup
	for _, folder := range []string{"java/util/concurrent/", "java/io/", "java/time/"} {
		files, verify := readFiles(t, base, folder), newVerifier(t)
		require.Greater(t, len(files), 100)
		group.Go(func() {
			for name, content := range files {
				if class, err := cf.Parse([]byte(content)); err == nil {
					data, err := rewrite.Write(count(class.Edit()), opts)
					assert.NoError(t, errors.Join(err, verify(data)), name)
				}
			}
		})
	}
	group.Wait()
}
