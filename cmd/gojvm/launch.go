//go:build linux && (amd64 || arm64)

package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/gojvm/gojvm/cmd/gojvm/internal/javaargs"
	"github.com/gojvm/gojvm/cmd/gojvm/internal/layout"
	"github.com/gojvm/gojvm/interp"
)

// launch builds the command's loaders in a VM, and runs its program.
func launch(vm *interp.VM, command *javaargs.Command) error {
	options, program := command.Layout, command.Program
	options.Waiting = func(err error) { notify("waiting: " + err.Error()) }
	l, err := layout.Build(vm.Loaders(), options)
	if err != nil {
		return jarFailure(options.Jar, err)
	}
	for _, warning := range l.Warnings {
		notify(warning)
	}
	if l.Webapp != nil {
		for _, skipped := range l.Webapp.Skipped() {
			notify("left out: " + skipped.Error())
		}
	}
	if program.Jar != "" && l.MainClass == "" {
		return noMainClass(program.Jar, l.System.ClassPath().Sources()[0])
	}
	mainClass := program.Class + l.MainClass
	if l.Loader != l.System.App() || program.Jar != "" && !isPlainJar(l.System.ClassPath().Sources()[0]) {
		program = interp.Program{Class: mainClass, Args: program.Args, Loader: l.Loader}
	}
	switch {
	case command.Action == javaargs.DryRun:
		return dryRun(l, mainClass)
	case options.Reload:
		return runAndReload(vm, l, program)
	}
	err = vm.Run(program)
	if err != nil && command.Config.Properties["java.system.class.loader"] == "" {
		adviseOnMainClass(l, mainClass)
	}
	return err
}

// dryRun loads the main class, if the command line or a manifest names one.
func dryRun(l *layout.Layout, mainClass string) error {
	if mainClass == "" {
		return nil
	}
	if _, err := l.Loader.Load(context.Background(), internalName(mainClass)); err != nil {
		return fmt.Errorf("Could not find or load main class %s\nCaused by: %w", mainClass, err) //nolint:staticcheck // java's words
	}
	return nil
}

// runAndReload runs a program anew each time its web application changes, until the VM ends.
func runAndReload(vm *interp.VM, l *layout.Layout, program interp.Program) error {
	alive, end := context.WithCancel(context.Background())
	go func() {
		defer end()
		_ = vm.Wait() // asked again below
	}()
	for {
		program.Loader = l.Loader
		stop := start(vm, program)
		err := l.NextReload(alive)
		if alive.Err() != nil {
			return vm.Wait()
		} else if err != nil {
			return err
		}
		stop()
		notify("reloaded: running " + program.Class + " again")
	}
}

// start runs a main method in the background. Its failures are on standard error.
func start(vm *interp.VM, program interp.Program) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	returned := make(chan struct{})
	go func() {
		defer close(returned)
		if errors.Is(vm.RunMain(ctx, program), interp.ErrMainFailed) {
			notify("waiting for a change")
		}
	}()
	return func() {
		cancel()
		<-returned
		_ = vm.InterruptThreads(program.Loader) // it fails only if the VM is ending
	}
}

func notify(text string) { fmt.Fprintln(os.Stderr, "gojvm:", printableLines(text)) }
