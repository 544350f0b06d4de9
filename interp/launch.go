package interp

import (
	"context"
	"errors"
	"time"

	"github.com/gojvm/gojvm/interp/internal/launch"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/loader"
)

// A Program says what Run is to start. Exactly one of Class, Jar, Module and Source is set.
type Program struct {
	// Class is a binary name, such as "a.Main".
	Class string
	// Jar is an executable jar, which must also be the VM's class path.
	Jar string
	// Module is "module" or "module/class", and must agree with Modules.Main.
	Module string
	// Source is a .java file, which is compiled in memory. It needs "ALL-DEFAULT" in Modules.Add.
	Source string

	Args []string

	// Loader, if not nil, loads Class in place of the system class loader, and is
	// the main thread's context loader. It must be one of the VM's; see VM.Loaders.
	Loader *loader.Loader
}

func (vm *VM) checkProgram(program Program) error {
	switch {
	case program.Loader == nil:
	case program.Class == "":
		return errors.New("a program that has a Loader must name a Class")
	case program.Loader.System() != vm.Loaders():
		return errors.New("the program's Loader belongs to another VM")
	}
	return nil
}

// Run runs a program as the java command does: it calls main, waits for the
// threads that are no daemons, and runs the shutdown hooks. That ends the VM.
//
// What goes wrong in Java is reported on the VM's standard error, as by java.
// The error is then an *ExitError, as it is for any exit status but 0.
func (vm *VM) Run(program Program) error {
	if err := vm.checkProgram(program); err != nil {
		return err
	}
	t := vm.main.Swap(nil)
	if t == nil {
		return errors.New("the VM has already run a program")
	}
	go func() {
		t.Resume()
		status := 0
		if !endMain(t, launch.Main(t, launch.Program(program))) {
			status = 1
		}
		_ = vm.machine.Shutdown() // it fails only if the VM has ended by other means
		_ = vm.machine.Exit(status)
	}()
	return vm.Wait()
}

// endMain ends a main thread, and reports whether its program did well.
func endMain(t *machine.Thread, err error) bool {
	if errors.Is(err, launch.ErrReported) {
		t.End(nil)
	} else {
		t.End(err)
	}
	return err == nil
}

// Wait waits for the VM to end, and returns what Run would.
func (vm *VM) Wait() error {
	<-vm.machine.Done()
	if err := vm.writeProfile(); err != nil {
		return err
	}
	err := vm.publicError(vm.machine.Err())
	if exit, ok := errors.AsType[*ExitError](err); ok && exit.Code == 0 {
		return nil
	}
	return err
}

// ErrMainFailed is the error of RunMain for a main method that could not be
// started, or that threw. The cause is on the VM's standard error.
var ErrMainFailed = errors.New("the main method failed")

// RunMain calls the main method of a program's Class on a new thread, and returns
// when that does. Unlike Run it leaves the VM running, so it may be called again,
// say with the loader of a reloaded application. The default loader is the app loader.
//
// Cancelling ctx interrupts the thread, and two seconds later ends it as it would
// any call. What main then throws is not reported, and the error is that of ctx.
func (vm *VM) RunMain(ctx context.Context, program Program) error {
	if program.Loader == nil {
		program.Loader = vm.Loaders().App()
	}
	if err := errors.Join(vm.checkProgram(program), ctx.Err()); err != nil {
		return err
	}
	result := make(chan error)
	go func() { result <- vm.runMain(ctx, program) }()
	err := <-result
	if ended := vm.machine.Err(); ended != nil {
		return vm.publicError(ended)
	}
	return err
}

// mainGrace is how long a cancelled program has to shut down by itself.
const mainGrace = 2 * time.Second

func (vm *VM) runMain(ctx context.Context, program Program) error {
	t, err := vm.machine.Attach("main", false)
	if err != nil {
		return err
	}
	overdue, end := context.WithCancel(context.WithoutCancel(ctx))
	defer end()
	defer context.AfterFunc(ctx, func() {
		time.AfterFunc(mainGrace, end)
		_ = launch.Interrupt(vm.machine, func(other *machine.Thread) bool { return other == t }) // or the VM is ending
	})()
	err = t.Serve(overdue, func(t *machine.Thread) error { return launch.Main(t, launch.Program(program)) })
	if err != nil && ctx.Err() != nil {
		t.End(nil)
		return ctx.Err()
	}
	if !endMain(t, err) {
		return ErrMainFailed
	}
	return nil
}

// InterruptThreads interrupts the threads whose context loader is l: those that
// a program run with that loader has started. A thread that goes on keeps the
// loader and its classes from being collected.
func (vm *VM) InterruptThreads(l *loader.Loader) error {
	return vm.publicError(launch.Interrupt(vm.machine, func(t *machine.Thread) bool { return launch.HasContextLoader(t, l) }))
}
