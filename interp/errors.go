package interp

import (
	"errors"
	"fmt"

	"github.com/gojvm/gojvm/interp/internal/machine"
)

// ErrClosed is the error of a call into a VM that has been closed.
var ErrClosed = errors.New("the VM is closed")

// An ExitError reports that Java code has ended the VM, as System.exit does. It is
// the error of all calls from then on, except that Run and Wait take status 0 for success.
type ExitError struct{ Code int }

func (e *ExitError) Error() string { return fmt.Sprintf("the program exited with status %d", e.Code) }

// publicError turns an error of the machine into one of this package.
func (vm *VM) publicError(err error) error {
	if _, isJava := errors.AsType[*Exception](err); isJava { // its causes are not about this call
		return err
	}
	if errors.Is(err, machine.ErrHalted) {
		err = vm.machine.Err()
	}
	if exit, ok := errors.AsType[*machine.ExitError](err); ok {
		return &ExitError{exit.Code}
	}
	if errors.Is(err, machine.ErrHalted) {
		return ErrClosed
	}
	return err
}
