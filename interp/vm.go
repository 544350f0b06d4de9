package interp

import (
	"errors"
	"io"
	"os"
	"sync/atomic"

	"github.com/gojvm/gojvm/interp/internal/callers"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/loader"
)

// A VM is a Java virtual machine. Several may share a process, each with its own
// classes, static fields, threads, standard streams and system properties.
type VM struct {
	machine *machine.VM
	callers *callers.Pool
	main    atomic.Pointer[machine.Thread] // the thread that booted the VM, until Run takes it

	natives   map[string]callback
	members   memberTable // of bindings
	goErrors  goErrors
	watches   watches
	lastStack atomic.Pointer[describedStack]

	writeProfile func() error
}

// New starts a VM, which the caller must close. On any system but Linux
// on amd64 or arm64, its error matches [errors.ErrUnsupported].
func New(config Config) (*VM, error) { return start(config) }

// Loaders returns the VM's class loaders.
func (vm *VM) Loaders() *loader.System { return vm.machine.System }

// Signal runs the handler that the program has installed for a signal; see Config.Signals.
// For SIGQUIT, which no program can handle, it prints the threads and their stacks, as java does.
func (vm *VM) Signal(s os.Signal) error { return vm.signal(s) }

// ServeAttach reads one request of HotSpot's attach protocol from a tool, such as jstack
// or one that loads an agent, and writes the reply. The caller then closes the connection.
//
// A tool can run any code in the VM. The socket, and who may use it, are the caller's affair.
func (vm *VM) ServeAttach(tool io.ReadWriter) error { return vm.serveAttach(tool) }

// Close stops the VM's threads, running no shutdown hook, and closes its files.
// Calls in progress and later ones fail with [ErrClosed]. The memory is collected
// once Go code has dropped the VM and its Classes and Values, which [As] can still read.
//
// Go functions that Java code has called are not waited for, but their contexts
// are cancelled. So one of them may call Close.
func (vm *VM) Close() error { return errors.Join(vm.machine.Close(), vm.writeProfile()) }
