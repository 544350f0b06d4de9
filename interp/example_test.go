//go:build linux && (amd64 || arm64)

package interp_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/gojvm/gojvm/interp"
)

// The other examples shorten this with must, which panics on an error.
func Example() {
	ctx := context.Background()
	vm, err := interp.New(interp.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer vm.Close()
	long, err := vm.Class(ctx, "java.lang.Long")
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(interp.As[string](long.Call(ctx, "toString", 255, 16)))
	// Output: ff <nil>
}

// Constructors, instance methods and fields.
func ExampleClass_New() {
	ctx, vm := context.Background(), must(interp.New(interp.Config{}))
	defer vm.Close()

	text := must(must(vm.Class(ctx, "java.lang.StringBuilder")).New(ctx, "Go"))
	must(text.Call(ctx, "append", 1.5))
	fmt.Println(must(text.Call(ctx, "toString")))

	tokenizer := must(must(vm.Class(ctx, "java.io.StreamTokenizer")).New(ctx, must(must(vm.Class(ctx, "java.io.StringReader")).New(ctx, ""))))
	fmt.Println(tokenizer.Set(ctx, "nval", 7), must(tokenizer.Get(ctx, "nval")))
	fmt.Println(must(must(vm.Class(ctx, "java.lang.Short")).Get(ctx, "MAX_VALUE")))
	// Output:
	// Go1.5
	// <nil> 7
	// 32767
}

// Values convert both ways, and one that does not fit is an error.
func ExampleAs() {
	ctx, vm := context.Background(), must(interp.New(interp.Config{}))
	defer vm.Close()
	arrays, system := must(vm.Class(ctx, "java.util.Arrays")), must(vm.Class(ctx, "java.lang.System"))

	fmt.Println(interp.As[[]byte](arrays.Call(ctx, "copyOf", []byte{1, 200}, 3)))
	fmt.Println(interp.As[[]string](must(vm.ValueOf(ctx, "a,b")).Call(ctx, "split", ",")))
	fmt.Println(interp.As[*string](system.Call(ctx, "getProperty", "absent")))
	fmt.Println(interp.As[int8](must(vm.Class(ctx, "java.lang.Math")).Call(ctx, "abs", -300)))
	// Output:
	// [1 200 0] <nil>
	// [a b] <nil>
	// <nil> <nil>
	// 0 300 does not fit int8
}

// An argument is copied, so an array that Java code is to change is made first.
func ExampleVM_ValueOf() {
	ctx, vm := context.Background(), must(interp.New(interp.Config{}))
	defer vm.Close()

	numbers := must(vm.ValueOf(ctx, []int32{3, 1, 2}))
	must(must(vm.Class(ctx, "java.util.Arrays")).Call(ctx, "sort", numbers))
	fmt.Println(interp.As[[]int](numbers, nil))
	// Output: [1 2 3] <nil>
}

// A method is looked up once and called many times. A descriptor picks an overload.
func ExampleClass_Method() {
	ctx, vm := context.Background(), must(interp.New(interp.Config{}))
	defer vm.Close()
	math := must(vm.Class(ctx, "java.lang.Math"))

	_, err := math.Method(ctx, "negateExact")
	fmt.Println(err)

	negate := must(math.Method(ctx, "negateExact(J)"))
	for i := range 2 {
		fmt.Println(interp.As[int64](negate.Call(ctx, i+1)))
	}
	// Output:
	// java.lang.Math.negateExact is ambiguous; name one of:
	// 	negateExact(I)I
	// 	negateExact(J)J
	// -1 <nil>
	// -2 <nil>
}

func ExampleException() {
	ctx, vm := context.Background(), must(interp.New(interp.Config{}))
	defer vm.Close()

	_, err := must(vm.Class(ctx, "java.net.URI")).Call(ctx, "create", "a b")
	if e, ok := errors.AsType[*interp.Exception](err); ok {
		fmt.Println(e.Class, "in", e.Stack[0].Method)
		fmt.Println(e.Cause)
		fmt.Println(must(vm.Class(ctx, "java.lang.RuntimeException")).IsInstance(e.Throwable))
	}
	// Output:
	// java.lang.IllegalArgumentException in create
	// java.net.URISyntaxException: Illegal character in path at index 1: a b
	// true
}

// System.exit ends the VM, and not the Go program.
func ExampleExitError() {
	ctx, vm := context.Background(), must(interp.New(interp.Config{}))
	defer vm.Close()

	_, err := must(vm.Class(ctx, "java.lang.System")).Call(ctx, "exit", 3)
	if exit, ok := errors.AsType[*interp.ExitError](err); ok {
		fmt.Println(exit.Code)
	}
	// Output: 3
}

func ExampleClass_Implement() {
	ctx, vm := context.Background(), must(interp.New(interp.Config{}))
	defer vm.Close()
	arrays := must(vm.Class(ctx, "java.util.Arrays"))
	words := must(vm.ValueOf(ctx, []string{"ccc", "a", "bb"}))

	byLength := must(must(vm.Class(ctx, "java.util.Comparator")).Implement(ctx, func(a, b string) int { return len(a) - len(b) }))
	must(arrays.Call(ctx, "sort", words, must(byLength.Call(ctx, "reversed"))))
	fmt.Println(words)

	// A function can also be passed as it is. Java code sees its panic as an exception.
	_, err := arrays.Call(ctx, "sort", words, func(a, b string) int { panic("a bug") })
	fmt.Println(err)
	// Output:
	// [ccc bb a]
	// java.lang.RuntimeException: panic in Go: a bug
}

// A context stops a call, and the VM goes on.
func Example_cancellation() {
	ctx, vm := context.Background(), must(interp.New(interp.Config{}))
	defer vm.Close()
	thread := must(vm.Class(ctx, "java.lang.Thread"))

	short, cancel := context.WithTimeout(ctx, 10*time.Millisecond)
	defer cancel()
	_, err := thread.Call(short, "sleep", time.Hour.Milliseconds())
	fmt.Println(err)
	fmt.Println(thread.Call(ctx, "interrupted"))
	// Output:
	// context deadline exceeded
	// false <nil>
}

// Any number of goroutines may call at once.
func Example_goroutines() {
	ctx, vm := context.Background(), must(interp.New(interp.Config{}))
	defer vm.Close()
	sum := must(must(vm.Class(ctx, "java.util.concurrent.atomic.AtomicLong")).New(ctx))

	var group sync.WaitGroup
	for i := range 10 {
		group.Go(func() { must(sum.Call(ctx, "addAndGet", i)) })
	}
	group.Wait()
	fmt.Println(sum.Call(ctx, "get"))
	// Output: 45 <nil>
}

func ExampleVM_Hold() {
	ctx, vm := context.Background(), must(interp.New(interp.Config{}))
	defer vm.Close()
	user := must(must(vm.Class(ctx, "java.lang.ThreadLocal")).New(ctx))

	held, release, err := vm.Hold(ctx)
	if err != nil {
		panic(err)
	}
	defer release()
	must(user.Call(held, "set", "admin"))
	fmt.Println(must(user.Call(held, "get")), must(user.Call(ctx, "get")))
	// Output: admin null
}

// Each VM has its own static fields, properties and streams.
func ExampleNew() {
	ctx := context.Background()
	var logs [2]strings.Builder
	for i, name := range []string{"one", "two"} {
		vm := must(interp.New(interp.Config{Properties: map[string]string{"name": name}, Stdout: &logs[i]}))
		system := must(vm.Class(ctx, "java.lang.System"))
		must(must(system.Get(ctx, "out")).Call(ctx, "print", must(system.Call(ctx, "getProperty", "name"))))
		vm.Close()
	}
	fmt.Println(&logs[0], &logs[1])
	// Output: one two
}

func ExampleLimits() {
	ctx := context.Background()
	vm := must(interp.New(interp.Config{
		StackSize: 256 << 10,
		Limits:    interp.Limits{Threads: 8, LargestAllocation: 1 << 20, AllocationPerCall: 16 << 20},
	}))
	defer vm.Close()

	_, err := must(vm.ValueOf(ctx, "ha")).Call(ctx, "repeat", 1_000_000)
	if e, ok := errors.AsType[*interp.Exception](err); ok {
		fmt.Println(e.Class)
	}
	// Output: java.lang.OutOfMemoryError
}

func ExampleWebAppPermissions() {
	root, work := must(os.MkdirTemp("", "root")), must(os.MkdirTemp("", "work"))
	defer os.RemoveAll(root)
	defer os.RemoveAll(work)
	ctx, vm := context.Background(), must(interp.New(interp.Config{Permissions: interp.WebAppPermissions(root, work)}))
	defer vm.Close()

	for _, name := range []string{work + "/cache", root + "/page", work + "/../beside"} {
		created, err := must(must(vm.Class(ctx, "java.io.File")).New(ctx, name)).Call(ctx, "createNewFile")
		if e, ok := errors.AsType[*interp.Exception](err); ok {
			fmt.Println(e.Class)
		} else {
			fmt.Println(created, err)
		}
	}
	// Output:
	// true <nil>
	// java.lang.SecurityException
	// java.lang.SecurityException
}
