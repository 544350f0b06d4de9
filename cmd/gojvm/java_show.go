//go:build linux && (amd64 || arm64)

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/gojvm/gojvm/cmd/gojvm/internal/javaargs"
	"github.com/gojvm/gojvm/interp"
)

// show has the JDK's launcher describe the settings or the modules. It boots a VM
// of its own, so that the program sees neither that package opened nor its agents run twice.
func show(command *javaargs.Command) error {
	config := command.Config
	config.Stdout, config.Stderr, config.Agents = os.Stdout, os.Stderr, nil
	config.Modules.AddOpens = append(slices.Clip(config.Modules.AddOpens), "java.base/sun.launcher=ALL-UNNAMED")
	vm, err := interp.New(config)
	if err != nil {
		return err
	}
	if command.Settings != "" {
		const printToStderr, noInitialHeap = true, int64(0)
		err = callLauncher(vm, "showSettings", printToStderr, command.Settings, noInitialHeap, config.MaxHeap, config.StackSize)
	}
	switch {
	case err != nil:
	case command.ListModules:
		err = callLauncher(vm, "listModules")
	case command.DescribeModule != "":
		err = callLauncher(vm, "describeModule", command.DescribeModule)
	}
	return errors.Join(err, vm.Close())
}

// callLauncher goes through reflection, since Go code reaches only the public methods of the JDK.
func callLauncher(vm *interp.VM, name string, args ...any) error {
	ctx := context.Background()
	helper, err := vm.Class(ctx, "sun.launcher.LauncherHelper")
	if err != nil {
		return err
	}
	class, err := vm.ValueOf(ctx, helper)
	if err != nil {
		return err
	}
	methods, err := interp.As[[]interp.Value](class.Call(ctx, "getDeclaredMethods"))
	if err != nil {
		return err
	}
	for _, method := range methods {
		if found, _ := interp.As[string](method.Call(ctx, "getName")); found != name {
			continue
		}
		if _, err = method.Call(ctx, "setAccessible", true); err == nil {
			_, err = method.Call(ctx, "invoke", nil, args)
		}
		return err
	}
	return fmt.Errorf("this JDK's launcher has no method %s", name)
}
