//go:build linux && (amd64 || arm64)

package interp_test

import (
	"context"
	"fmt"
	"io/fs"
	"math"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/interp"
)

func TestNatives(t *testing.T) {
	ctx := t.Context()
	var calls, natives *interp.Class
	var expired context.Context
	vm := startVM(t, interp.Config{Natives: map[string]any{
		"Natives.add(II)I": func(a, b int) int { return a + b },
		"Natives.add":      func(parts ...string) string { return parts[0] + parts[1] },
		"Natives.describe": func(this interp.Value, data []byte) string { return fmt.Sprintf("%v %d", this.Class(), data) },
		"Natives.run": func(ctx context.Context, what string) (any, error) {
			switch expired = ctx; what {
			case "error":
				return nil, fmt.Errorf("wrapped: %w", fs.ErrNotExist)
			case "throw":
				return nil, &interp.Exception{Class: "java.io.IOException", Message: "from Go"}
			case "throw with no message":
				return nil, &interp.Exception{Class: "java.util.EmptyStackException"}
			case "throw a string":
				return nil, &interp.Exception{Class: "java.lang.String", Message: "from Go"}
			case "rethrow":
				return calls.Call(ctx, "fail")
			case "panic":
				return []int{}[len(what)], nil
			}
			locals := make([]any, 4)
			var group sync.WaitGroup
			for i := range locals {
				group.Go(func() { locals[i] = natural(calls.Call(ctx, "getLocal")) })
			}
			group.Wait()
			return locals, nil
		},
		"Natives.wrongResult": func() string { return "text" },
		"Natives.wrongArity":  func() {},
		"Natives.recurse": func(ctx context.Context, depth int) (int, error) {
			return interp.As[int](natives.Call(ctx, "recurse", depth+1))
		},
	}})
	calls, natives = classIn(t, vm, "Calls"), classIn(t, vm, "Natives")

	assert.Equal(t, int32(5), natural(natives.Call(ctx, "add", 2, 3)))
	assert.Equal(t, "ab", natural(natives.Call(ctx, "add", "a", "b")))
	assert.Equal(t, "Natives [1 255]", natural(must(natives.New(ctx)).Call(ctx, "describe", []byte{1, 255})))
	assert.Equal(t, []any{"outer", "outer", "outer", "outer"}, natural(natives.Call(ctx, "runWithLocal", "")), "a callback keeps its thread")
	assert.ErrorIs(t, failure(calls.Call(expired, "getLocal")), context.Canceled)
	assert.Nil(t, natural(calls.Call(context.WithoutCancel(expired), "getLocal")))

	for what, want := range map[string]string{
		"error":                 "java.lang.RuntimeException: wrapped: file does not exist",
		"throw":                 "java.io.IOException: from Go",
		"throw a string":        `java.lang.IllegalArgumentException: java.lang.String is not a Throwable that can be made of the message "from Go"`,
		"throw with no message": "java.util.EmptyStackException",
		"rethrow":               "java.lang.IllegalStateException: outer",
		"panic":                 "java.lang.RuntimeException: panic in Go: runtime error: index out of range [5] with length 0",
	} {
		assert.Equal(t, "caught "+want, natural(natives.Call(ctx, "caught", what)))
	}
	assert.ErrorIs(t, failure(natives.Call(ctx, "run", "error")), fs.ErrNotExist)
	var panicked *interp.PanicError
	require.ErrorAs(t, failure(natives.Call(ctx, "run", "panic")), &panicked)
	assert.Contains(t, panicked.Stack, "call_back_test.go")

	thrown(t, failure(natives.Call(ctx, "run", nil)), "java.lang.IllegalArgumentException")
	thrown(t, failure(natives.Call(ctx, "add", math.MaxInt32, 1)), "java.lang.ClassCastException")
	thrown(t, failure(natives.Call(ctx, "wrongResult")), "java.lang.ClassCastException")
	assert.Contains(t, thrown(t, failure(natives.Call(ctx, "wrongArity", 1)), "java.lang.UnsatisfiedLinkError").Message, "has 0 parameters, not 1")
	thrown(t, failure(natives.Call(ctx, "missing")), "java.lang.UnsatisfiedLinkError")
	thrown(t, failure(natives.Call(ctx, "recurse", 0)), "java.lang.StackOverflowError")

	assert.EqualError(t, failure(interp.New(interp.Config{Natives: map[string]any{"a.B.c": 1}})), "the native method a.B.c: it is not a function")
}

type square struct{ side float64 }

func (s square) Area() float64  { return s.side * s.side }
func (square) Name() string     { return "square" }
func (square) ToString() string { return "from Go" }

func TestImplement(t *testing.T) {
	ctx, vm := t.Context(), startVM(t, interp.Config{})
	natives, shape := classIn(t, vm, "Natives"), classIn(t, vm, "Natives$Shape")

	two, three := must(shape.Implement(ctx, square{2})), must(shape.Implement(ctx, square{3}))
	assert.Equal(t, "square of 4.0", natural(natives.Call(ctx, "show", two)))
	assert.Equal(t, "square of 9.0", natural(natives.Call(ctx, "show", three)))
	assert.Equal(t, "from Go", natural(two.Call(ctx, "toString")))
	assert.Same(t, two.Class(), three.Class())

	text := func() string { return "text" }
	assert.Equal(t, "text", natural(natives.Call(ctx, "show", must(shape.Implement(ctx, map[string]any{"area": func() int { return 0 }, "name": text, "label()": text})))))

	assert.EqualError(t, failure(shape.Implement(ctx, map[string]any{"name": text})), "cannot implement Natives$Shape: there is no function for area()D")
	assert.ErrorContains(t, failure(shape.Implement(ctx, map[string]any{"area": text, "name": text, "lable": text})), "it has no method lable")
	assert.ErrorContains(t, failure(shape.Implement(ctx, map[string]any{"area": nil, "name": text})), "area()D")
	assert.ErrorContains(t, failure(shape.Implement(ctx, text)), "it has 2 abstract methods")
	assert.ErrorContains(t, failure(shape.Implement(ctx, nil)), "is nil")
	assert.ErrorContains(t, failure(natives.Implement(ctx, text)), "not an interface")
	assert.Error(t, failure(classIn(t, vm, "java.lang.constant.ConstantDesc").Implement(ctx, func(any) any { return nil })), "it is sealed")

	list := must(classIn(t, vm, "java.util.Arrays").Call(ctx, "asList", "ccc", "a", "bb"))
	must(list.Call(ctx, "sort", func(a, b string) int { return len(a) - len(b) }))
	assert.Equal(t, "[a, bb, ccc]", natural(list.Call(ctx, "toString")))

	var name any
	must(natives.Call(ctx, "onOwnThread", func(ctx context.Context) {
		name = natural(must(classIn(t, vm, "java.lang.Thread").Call(ctx, "currentThread")).Call(ctx, "getName"))
	}))
	assert.Equal(t, "own", name)
}
