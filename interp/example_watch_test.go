//go:build linux && (amd64 || arm64)

package interp_test

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"sync"
	"time"

	"github.com/gojvm/gojvm/interp"
)

// activeModule starts a VM with one module. The examples use must, which panics on an error, to stay short.
func activeModule() (*interp.VM, *interp.Module) {
	vm := must(interp.New(interp.Config{Stdout: os.Stdout}))
	module := must(vm.Namespace("examples").Load("example"))
	return vm, must(module, module.Activate())
}

func ExampleModule_Watch_logging() {
	vm, module := activeModule()
	defer vm.Close()
	must(module.Watch("java.time.Year.of", interp.Advice{
		Return: func(_ context.Context, call *interp.Invocation) error {
			fmt.Println(call, call.Args, "returned a", call.Result.Class())
			return nil
		},
		Throws: func(_ context.Context, call *interp.Invocation) error {
			fmt.Println(call, call.Args, "threw", call.Exception.Class)
			return nil
		},
	}))

	ctx := context.Background()
	year := must(vm.Class(ctx, "java.time.Year"))
	_, _ = year.Call(ctx, "of", 1995)
	_, _ = year.Call(ctx, "of", 2_000_000_000)
	// Output:
	// java.time.Year.of [1995] returned a java.time.Year
	// java.time.Year.of [2000000000] threw java.time.DateTimeException
}

func ExampleModule_Watch_faultInjection() {
	vm, module := activeModule()
	defer vm.Close()
	must(module.Watch("java.io.Writer+.write", interp.Advice{
		Before: func(_ context.Context, call *interp.Invocation) error {
			call.Throw(&interp.Exception{Class: "java.io.IOException", Message: "No space left on device"})
			return nil
		},
	}))

	ctx := context.Background()
	writer := must(must(vm.Class(ctx, "java.io.StringWriter")).New(ctx))
	_, err := writer.Call(ctx, "write", "report")
	fmt.Println(err)
	module.Unload()
	_, err = writer.Call(ctx, "write", "report")
	fmt.Println(err)
	// Output:
	// java.io.IOException: No space left on device
	// <nil>
}

func ExampleModule_Watch_rateLimiting() {
	vm, module := activeModule()
	defer vm.Close()
	recent := make(chan struct{}, 2) // two calls a minute
	must(module.Watch("java.net.URI.create", interp.Advice{
		Before: func(_ context.Context, call *interp.Invocation) error {
			select {
			case recent <- struct{}{}:
				time.AfterFunc(time.Minute, func() { <-recent })
			default:
				call.Throw(&interp.Exception{Class: "java.lang.IllegalStateException", Message: "too many calls"})
			}
			return nil
		},
	}))

	ctx := context.Background()
	for range 3 {
		_, err := must(vm.Class(ctx, "java.net.URI")).Call(ctx, "create", "urn:a")
		fmt.Println(err)
	}
	// Output:
	// <nil>
	// <nil>
	// java.lang.IllegalStateException: too many calls
}

func ExampleModule_Watch_recordAndReplay() {
	vm, module := activeModule()
	defer vm.Close()
	ctx := context.Background()
	roll := func() interp.Value { return must(must(vm.Class(ctx, "java.lang.Math")).Call(ctx, "random")) }

	var mu sync.Mutex
	var tape []interp.Value
	recorder := must(module.Watch("java.util.Random.nextDouble()", interp.Advice{
		Return: func(_ context.Context, call *interp.Invocation) error {
			mu.Lock()
			defer mu.Unlock()
			tape = append(tape, call.Result)
			return nil
		},
	}))
	first, second := roll(), roll()
	recorder.Close()

	must(module.Watch("java.util.Random.nextDouble()", interp.Advice{
		Before: func(_ context.Context, call *interp.Invocation) error {
			mu.Lock()
			defer mu.Unlock()
			if len(tape) > 0 {
				call.Return(tape[0])
				tape = tape[1:]
			}
			return nil
		},
	}))
	fmt.Println(roll() == first, roll() == second, roll() == second)
	// Output: true true false
}

func ExampleModule_Watch_maskingASecret() {
	vm, module := activeModule()
	defer vm.Close()
	secret := regexp.MustCompile(`(password=)[^&\s]+`)
	must(module.Watch("java.io.PrintStream.println(Ljava/lang/String;)", interp.Advice{
		Before: func(_ context.Context, call *interp.Invocation) error {
			if line := call.Args[0].String(); secret.MatchString(line) {
				call.SetArg(0, secret.ReplaceAllString(line, "$1***"))
			}
			return nil
		},
	}))

	ctx := context.Background()
	out := must(must(vm.Class(ctx, "java.lang.System")).Get(ctx, "out"))
	must(out.Call(ctx, "println", "connecting to jdbc:h2:shop?user=ann&password=opensesame"))
	// Output: connecting to jdbc:h2:shop?user=ann&password=***
}
