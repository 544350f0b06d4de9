//go:build linux && (amd64 || arm64)

package interp_test

import (
	"context"
	"math"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/interp"
)

var compiledGuests struct {
	sync.Once
	testjdk.Files
}

// guestClasses are those of testdata/embedding.
func guestClasses(t *testing.T) testjdk.Files {
	compiledGuests.Do(func() {
		compiledGuests.Files = testjdk.Read(t, testjdk.Default(t).CompileDir(t, "testdata/embedding", "--release", "17"), "")
	})
	require.NotEmpty(t, compiledGuests.Files)
	return compiledGuests.Files
}

// startVM has the guest classes on its class path, unless config names another.
func startVM(t *testing.T, config interp.Config) *interp.VM {
	if config.ClassPath == "" {
		config.ClassPath = testjdk.Dir(t, guestClasses(t))
	}
	vm, err := interp.New(config)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, vm.Close()) })
	return vm
}

func classIn(t *testing.T, vm *interp.VM, name string) *interp.Class {
	t.Helper()
	c, err := vm.Class(t.Context(), name)
	require.NoError(t, err)
	return c
}

// must is for calls whose failure is not what a test is about.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func natural(v interp.Value, err error) any { return must(interp.As[any](v, err)) }

func failure[T any](_ T, err error) error { return err }

func thrown(t *testing.T, err error, class string) interp.Exception {
	t.Helper()
	var e *interp.Exception
	require.ErrorAs(t, err, &e)
	require.Equal(t, class, e.Class, e.StackTrace())
	return *e
}

func TestArgumentsAndResults(t *testing.T) {
	ctx, vm := t.Context(), startVM(t, interp.Config{})
	calls := classIn(t, vm, "Calls")
	type celsius float64
	for _, c := range []struct {
		method    string
		arg, want any
	}{
		{"z", true, true}, {"b", -128, int8(-128)}, {"b", byte(200), int8(-56)}, {"s", byte(200), int16(200)},
		{"c", 'é', uint16('é')}, {"c", "é", uint16('é')}, {"s", int64(-32768), int16(-32768)},
		{"i", math.MinInt32, int32(math.MinInt32)}, {"i", uint64(7), int32(7)}, {"i", new(9), int32(9)},
		{"j", math.MinInt64, int64(math.MinInt64)}, {"j", uint32(math.MaxUint32), int64(math.MaxUint32)},
		{"f", 0.1, float32(0.1)}, {"f", 1 << 24, float32(1 << 24)}, {"f", math.Inf(-1), float32(math.Inf(-1))},
		{"d", float32(0.5), 0.5}, {"d", 1 << 53, float64(1 << 53)}, {"d", celsius(-4), -4.0},
		{"text", "a\x00é😀\uFFFD", "a\x00é😀\uFFFD"}, {"text", "", ""}, {"text", nil, nil}, {"text", (*string)(nil), nil},
		{"boxed", 1, int64(1)}, {"boxed", nil, nil},
		{"bytes", []byte{0, 255}, []byte{0, 255}}, {"bytes", []byte(nil), []byte{}}, {"bytes", [2]byte{1, 200}, []byte{1, 200}}, {"bytes", nil, nil},
		{"table", [][]int{{1}, {}}, []any{[]int64{1}, []int64{}}}, {"texts", []any{"a", nil}, []any{"a", nil}},
		{"object", []bool{true, false}, []bool{true, false}}, {"object", []any{1, "a", 2.5}, []any{int32(1), "a", 2.5}},
		{"typeOf", 1, "java.lang.Integer"}, {"typeOf", 1 << 40, "java.lang.Long"}, {"typeOf", int64(1), "java.lang.Long"},
		{"typeOf", []int{1}, "int[]"}, {"typeOf", []int{1, 1 << 40}, "long[]"}, {"typeOf", [][]string{}, "java.lang.String[][]"},
		{"typeOf", calls, "java.lang.Class"},
	} {
		got, err := interp.As[any](calls.Call(ctx, c.method, c.arg))
		if assert.NoError(t, err, "%s(%#v)", c.method, c.arg) {
			assert.Equal(t, c.want, got, "%s(%#v)", c.method, c.arg)
		}
	}
	assert.Equal(t, int64(29), natural(calls.Call(ctx, "many", 1, 2, 3, 4, 5, 6, 7, true)))

	cycle := []any{nil, nil}
	cycle[0], cycle[1] = cycle, cycle
	for _, c := range []struct {
		method string
		arg    any
		want   string
	}{
		{"b", 128, "argument 1 of byte Calls.b(byte): 128 does not fit byte"}, {"c", -1, "-1 does not fit char"}, {"c", "😀", "string does not fit char"},
		{"s", 1 << 15, "does not fit short"}, {"i", 1 << 31, "does not fit int"}, {"j", uint64(1 << 63), "9223372036854775808 does not fit long"},
		{"i", 1.0, "does not fit int"}, {"i", true, "true does not fit int"}, {"z", 1, "1 does not fit boolean"}, {"i", nil, "null does not fit int"},
		{"f", 1e39, "does not fit float"}, {"f", 1<<24 + 1, "does not fit float"}, {"d", math.MaxInt64, "does not fit double"},
		{"text", 1, "does not fit java.lang.String"}, {"text", "\xff", "not UTF-8"}, {"text", []byte{}, "does not fit"},
		{"bytes", []int{1, 300}, "element 1: 300 does not fit byte"}, {"bytes", []string{}, "does not fit byte[]"},
		{"texts", []any{"a", 1}, "element 1"}, {"object", struct{}{}, "struct {} does not fit"}, {"object", cycle, "nested more than 255 deep"},
		{"runnable", "a", "string does not fit java.lang.Runnable"}, {"runnable", must(calls.New(ctx)), "Calls does not fit java.lang.Runnable"},
	} {
		assert.ErrorContains(t, failure(calls.Call(ctx, c.method, c.arg)), c.want)
	}
	assert.ErrorContains(t, failure(calls.Call(ctx, "i")), "it takes 1 arguments, not 0")

	t.Run("As", func(t *testing.T) {
		assert.Equal(t, uint8(200), must(interp.As[uint8](calls.Call(ctx, "i", 200))))
		assert.Equal(t, byte(200), must(interp.As[byte](calls.Call(ctx, "b", -56))))
		assert.Equal(t, -56, must(interp.As[int](calls.Call(ctx, "b", -56))))
		assert.Equal(t, celsius(3), must(interp.As[celsius](calls.Call(ctx, "boxed", 3))))
		assert.Equal(t, [][]int{{1, 2}, nil}, must(interp.As[[][]int](calls.Call(ctx, "table", []any{[]int{1, 2}, nil}))))
		assert.Equal(t, []*string{new("a"), nil}, must(interp.As[[]*string](calls.Call(ctx, "texts", []any{"a", nil}))))
		assert.Same(t, calls, must(interp.As[*interp.Class](calls.Call(ctx, "object", calls))))

		assert.EqualError(t, failure(interp.As[uint8](calls.Call(ctx, "i", 256))), "256 does not fit uint8")
		assert.EqualError(t, failure(interp.As[uint](calls.Call(ctx, "b", -1))), "-1 does not fit uint")
		assert.EqualError(t, failure(interp.As[string](calls.Call(ctx, "text", nil))), "null does not fit string")
		assert.EqualError(t, failure(interp.As[string](calls.New(ctx))), "Calls does not fit string")
		assert.EqualError(t, failure(interp.As[*interp.Class](calls.New(ctx))), "Calls does not fit *interp.Class")
		assert.ErrorContains(t, failure(interp.As[int](calls.Call(ctx, "d", 1))), "does not fit int")
		assert.ErrorContains(t, failure(interp.As[string](calls.Call(ctx, "halfPair"))), "surrogate")
		assert.ErrorContains(t, failure(interp.As[any](calls.Call(ctx, "cycle"))), "nested more than")
	})

	t.Run("an array that Java fills", func(t *testing.T) {
		array := must(vm.ValueOf(ctx, make([]int32, 2)))
		must(classIn(t, vm, "java.util.Arrays").Call(ctx, "fill", array, 7))
		assert.Equal(t, "[7 7]", array.String())
	})

	t.Run("another VM's objects", func(t *testing.T) {
		other := classIn(t, startVM(t, interp.Config{}), "Calls")
		foreign := must(other.New(ctx))
		for _, arg := range []any{foreign, other, []any{foreign}, must(other.Call(ctx, "boxed", 1))} {
			assert.ErrorContains(t, failure(calls.Call(ctx, "object", arg)), "belongs to another VM")
		}
		assert.ErrorContains(t, failure(must(calls.Method(ctx, "greet")).Call(ctx, foreign)), "belongs to another VM")
		assert.False(t, calls.IsInstance(foreign))
	})
}

func TestOverloads(t *testing.T) {
	ctx, vm := t.Context(), startVM(t, interp.Config{})
	calls := classIn(t, vm, "Calls")
	for _, c := range []struct {
		want string
		args []any
	}{
		{"int", []any{1}}, {"int", []any{int16(1)}}, {"long", []any{1 << 40}}, {"long", []any{int64(1)}}, {"double", []any{float32(1)}},
		{"char", []any{uint16(1)}}, {"String", []any{"a"}}, {"Object", []any{true}}, {"Object", []any{must(vm.ValueOf(ctx, 1))}},
		{"CharSequence", []any{must(classIn(t, vm, "java.lang.StringBuilder").New(ctx))}}, {"long", []any{must(calls.Call(ctx, "j", 1))}},
		{"int[]", []any{[]int{1}}}, {"Object[]", []any{[]string{"a"}}}, {"Runnable", []any{func() {}}}, {"Callable", []any{func() int { return 1 }}},
		{"varargs 1", []any{"a", 1}}, {"varargs 2", []any{"a", 1, "b"}}, {"varargs 3", []any{"a", []any{1, 2, 3}}},
	} {
		assert.Equal(t, c.want, natural(calls.Call(ctx, "pick", c.args...)), "%#v", c.args)
	}
	assert.Equal(t, "long", natural(calls.Call(ctx, "pick(J)Ljava/lang/String;", 1)))
	assert.Equal(t, "short", natural(calls.Call(ctx, "pick(S)", 1)))
	assert.Equal(t, "varargs 0", natural(calls.Call(ctx, "pick(Ljava/lang/String;[Ljava/lang/Object;)", "a")))
	assert.Equal(t, "1 b", natural(classIn(t, vm, "java.lang.String").Call(ctx, "format", "%d %s", 1, "b")))

	const both = "is ambiguous; name one of:\n\tcross(IJ)Ljava/lang/String;\n\tcross(JI)Ljava/lang/String;"
	assert.EqualError(t, failure(calls.Call(ctx, "cross", 1, 1)), "Calls.cross(int, int) "+both)
	assert.EqualError(t, failure(calls.Method(ctx, "cross")), "Calls.cross "+both)
	assert.ErrorContains(t, failure(calls.Call(ctx, "pick", nil)), "is ambiguous")
	assert.ErrorContains(t, failure(calls.Call(ctx, "cross", "a", 1)), "no Calls.cross takes (string, int):\n\tcross(IJ)Ljava/lang/String;: argument 1: string does not fit int")
	assert.ErrorContains(t, failure(calls.Call(ctx, "cross(II)", 1, 1)), "Calls has no static method cross(II); it has:\n\tcross(IJ)")
	assert.EqualError(t, failure(calls.Call(ctx, "absent")), "Calls has no static method absent")

	builder := must(classIn(t, vm, "java.lang.StringBuilder").New(ctx, "a"))
	assert.Equal(t, builder, must(builder.Call(ctx, "append", 1.5)))
	assert.Equal(t, int32(4), natural(builder.Call(ctx, "length")), "a bridge to a method of a class that is not public")
	assert.Equal(t, "int java.lang.String.compareTo(java.lang.String)", must(classIn(t, vm, "java.lang.String").Method(ctx, "compareTo")).String())
}

func TestMembers(t *testing.T) {
	ctx, vm := t.Context(), startVM(t, interp.Config{})
	calls, loud := classIn(t, vm, "Calls"), classIn(t, vm, "Calls$Loud")
	ann := must(must(calls.Method(ctx, "<init>(Ljava/lang/String;)")).Call(ctx, "Ann"))
	assert.Same(t, calls, ann.Class())
	assert.True(t, calls.IsInstance(ann))
	assert.False(t, loud.IsInstance(ann))

	greet := must(calls.Method(ctx, "greet"))
	assert.Equal(t, "hello Ann", natural(greet.Call(ctx, ann)))
	assert.Equal(t, "HELLO", natural(greet.Call(ctx, must(loud.New(ctx)))))
	thrown(t, failure(greet.Call(ctx, nil)), "java.lang.NullPointerException")
	assert.ErrorContains(t, failure(greet.Call(ctx)), "needs a receiver")
	assert.ErrorContains(t, failure(greet.Call(ctx, "text")), "string does not fit Calls")
	assert.Equal(t, int32(2), natural(must(classIn(t, vm, "java.lang.CharSequence").Method(ctx, "length")).Call(ctx, "ab")))
	assert.ErrorContains(t, failure(loud.New(ctx, "not inherited")), "takes 0 arguments")
	assert.EqualError(t, failure(interp.Value{}.Call(ctx, "greet")), "null has no member greet")
	assert.Error(t, failure(ann.Call(ctx, "<init>")))
	assert.Error(t, failure(calls.Call(ctx, "<clinit>")))
	assert.Error(t, failure(classIn(t, vm, "java.lang.Math").New(ctx)), "the JDK's private members are out of reach")
	thrown(t, failure(classIn(t, vm, "java.io.InputStream").New(ctx)), "java.lang.InstantiationException")

	require.NoError(t, ann.Set(ctx, "name", "Bo"))
	assert.Equal(t, "hello Bo", natural(ann.Call(ctx, "greet")))
	assert.Equal(t, int64(7), natural(ann.Get(ctx, "secret")))
	require.NoError(t, loud.Set(ctx, "counter", 41))
	assert.Equal(t, int32(42), natural(calls.Call(ctx, "count")))
	assert.Equal(t, "fixed", natural(calls.Get(ctx, "CONSTANT")))
	assert.EqualError(t, calls.Set(ctx, "CONSTANT", "x"), "the field Calls.CONSTANT is final")
	assert.EqualError(t, calls.Set(ctx, "comparable", ann), "the field Calls.comparable: Calls does not fit java.lang.Comparable")
	assert.EqualError(t, failure(calls.Get(ctx, "name")), "Calls has no static field name")
}

func TestExceptions(t *testing.T) {
	ctx, vm := t.Context(), startVM(t, interp.Config{ClassPath: testjdk.Dir(t, guestClasses(t)) + ":absent.jar"})
	calls := classIn(t, vm, "Calls")

	outer := thrown(t, failure(calls.Call(ctx, "fail")), "java.lang.IllegalStateException")
	assert.EqualError(t, &outer, "java.lang.IllegalStateException: outer")
	assert.Equal(t, []interp.Frame{{Class: "Calls", Method: "fail", File: "Calls.java", Line: 74}}, outer.Stack)
	assert.Equal(t, `For input string: "x"`, thrown(t, outer.Cause, "java.lang.NumberFormatException").Message)
	assert.Contains(t, outer.StackTrace(), "\tat Calls.fail(Calls.java:74)\nCaused by: java.lang.NumberFormatException")
	assert.True(t, classIn(t, vm, "java.lang.RuntimeException").IsInstance(outer.Throwable))

	first := thrown(t, failure(calls.Call(ctx, "failInCircles")), "Calls$1")
	assert.Equal(t, "overridden", first.Message)
	assert.NoError(t, thrown(t, first.Cause, "java.lang.Exception").Cause)

	_, err := vm.Class(ctx, "no.Such")
	thrown(t, err, "java.lang.ClassNotFoundException")
	assert.ErrorContains(t, err, "absent.jar")
	for _, name := range []string{"", "[", "[[V", "a..b", "\xff"} {
		assert.Error(t, failure(vm.Class(ctx, name)), name)
	}

	broken := classIn(t, vm, "Calls$Broken")
	thrown(t, failure(broken.Get(ctx, "value")), "java.lang.ExceptionInInitializerError")
	thrown(t, failure(broken.Get(ctx, "value")), "java.lang.NoClassDefFoundError")
}

func TestExitEndsTheVMAlone(t *testing.T) {
	ctx, vm, other := context.Background(), startVM(t, interp.Config{}), startVM(t, interp.Config{})
	calls := classIn(t, vm, "Calls")
	assert.Equal(t, &interp.ExitError{Code: 3}, failure(classIn(t, vm, "java.lang.System").Call(ctx, "exit", 3)))
	assert.Equal(t, &interp.ExitError{Code: 3}, failure(calls.Call(ctx, "count")))
	assert.Equal(t, int32(1), natural(classIn(t, other, "Calls").Call(ctx, "count")))
}
