package interp

import (
	"errors"

	"github.com/gojvm/gojvm/interp/internal/launch"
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
}

// Run runs a program as the java command does: it calls main, waits for the
// threads that are no daemons, and runs the shutdown hooks. That ends the VM.
//
// What goes wrong in Java is reported on the VM's standard error, as by java.
// The error is then an *ExitError, as it is for any exit status but 0.
func (vm *VM) Run(program Program) error {
	t := vm.main.Swap(nil)
	if t == nil {
		return errors.New("the VM has already run a program")
	}
	go func() {
		t.Resume()
		err := launch.Main(t, launch.Program(program))
		t.End(err)
		status := 0
		if err != nil {
			status = 1
		}
		_ = vm.machine.Shutdown() // it fails only if the VM has ended by other means
		_ = vm.machine.Exit(status)
	}()
	<-vm.machine.Done()
	err := vm.publicError(vm.machine.Err())
	if exit, ok := errors.AsType[*ExitError](err); ok && exit.Code == 0 {
		return nil
	}
	return err
}
