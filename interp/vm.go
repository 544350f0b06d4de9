// Package interp runs Java code in a Go process, on the class library of a JDK.
// It needs Linux on amd64 or arm64.
package interp

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives"
	"github.com/gojvm/gojvm/interp/internal/natives/misc"
	"github.com/gojvm/gojvm/loader"
)

const defaultStackSize = 1 << 20

// A VM is a Java virtual machine. Several may share a process.
type VM struct {
	machine *machine.VM
	main    atomic.Pointer[machine.Thread] // the thread that booted the VM, until Run takes it
}

// New starts a VM.
func New(config Config) (*VM, error) {
	options, err := config.options()
	if err != nil {
		return nil, err
	}
	m, err := machine.New(options)
	if err != nil {
		return nil, err
	}
	if config.Signals != nil {
		machine.Shared[misc.Signals](m).Change = func(s syscall.Signal, d misc.Disposition) { config.Signals(s, SignalAction(d)) }
	}
	vm := &VM{machine: m}
	main, err := m.Boot()
	if err != nil {
		return nil, errors.Join(vm.publicError(fmt.Errorf("the class library failed to start: %w", err)), m.Close())
	}
	main.Suspend()
	vm.main.Store(main)
	return vm, nil
}

func (c *Config) options() (machine.Options, error) {
	jdk, err := classpath.FindJDK(c.JavaHome)
	if err != nil {
		return machine.Options{}, err
	}
	if !machine.Release(jdk.Release).Supported() {
		return machine.Options{}, fmt.Errorf("%s is JDK %d, but running needs JDK 17, 21 or 25: name one with --java-home or JAVA_HOME", jdk.Home, jdk.Release)
	}
	options := machine.Options{
		Loading:    loader.Options{JDK: jdk, ClassPath: c.ClassPath, ExtDirs: c.ExtDirs, BootAppend: c.BootClassPath, Preview: c.Preview},
		Natives:    natives.Registry(),
		Properties: c.properties(), Arguments: c.InputArguments, SystemAssertions: c.SystemAssertions,
		MaxHeap: cmp.Or(c.MaxHeap, machine.PhysicalMemory()/4), StackSize: cmp.Or(c.StackSize, defaultStackSize),
		Stdin: cmp.Or[io.Reader](c.Stdin, strings.NewReader("")), Stdout: cmp.Or(c.Stdout, io.Discard), Stderr: cmp.Or(c.Stderr, io.Discard),
		ClassLoaded: c.ClassLoaded,
	}
	for _, a := range c.Assertions {
		options.Assertions = append(options.Assertions, machine.AssertionRule{Name: a.Scope, Enabled: a.Enabled})
	}
	return options, nil
}

// Loaders returns the VM's class loaders.
func (vm *VM) Loaders() *loader.System { return vm.machine.System }

// Signal runs the handler that the program has installed for a signal; see Config.Signals.
func (vm *VM) Signal(s os.Signal) error {
	number, ok := s.(syscall.Signal)
	if !ok {
		return fmt.Errorf("%v is not a signal of the operating system", s)
	}
	return vm.publicError(misc.DispatchSignal(vm.machine, number))
}

// Close stops the VM's threads, running no shutdown hook, and frees its files and memory.
func (vm *VM) Close() error { return vm.machine.Close() }
