package interp

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/gojvm/gojvm/interp/internal/callers"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives"
	"github.com/gojvm/gojvm/interp/internal/natives/instrument"
	"github.com/gojvm/gojvm/interp/internal/natives/lang"
	"github.com/gojvm/gojvm/interp/internal/natives/management"
	"github.com/gojvm/gojvm/interp/internal/natives/misc"
	"github.com/gojvm/gojvm/interp/internal/profiler"
	"github.com/gojvm/gojvm/interp/internal/sysinfo"
	"github.com/gojvm/gojvm/loader"
)

const defaultStackSize = 1 << 20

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

// New starts a VM, which the caller must close.
func New(config Config) (*VM, error) {
	agents, err := config.openAgents()
	if err != nil {
		return nil, err
	}
	options, err := config.options()
	if err != nil {
		return nil, err
	}
	vm := &VM{}
	if vm.natives, err = newNatives(config.Natives); err != nil {
		return nil, err
	}
	options.HostNative, options.ClassLoaded = vm.nativeBody, vm.watchingNewClasses(options.ClassLoaded)
	var unheard bootOutput
	if config.Stdout == nil {
		options.Stdout = &unheard
	}
	m, err := machine.New(options)
	if err != nil {
		return nil, err
	}
	vm.machine, vm.callers, vm.writeProfile = m, callers.NewPool(m), startProfile(m, config.CPUProfile)
	m.OnClose(vm.goErrors.forget)
	m.OnClose(vm.watches.shut)
	if err := config.equip(m); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	main, err := m.Boot()
	if said := unheard.end(); err != nil && said != "" {
		return nil, errors.Join(errors.New("the class library failed to start: "+said), m.Close())
	} else if err != nil {
		return nil, errors.Join(vm.publicError(fmt.Errorf("the class library failed to start: %w", err)), m.Close())
	}
	main.Limit(machine.Limits(config.Limits))
	if config.Booted != nil {
		config.Booted(vm)
	}
	if err = instrument.Premain(main, agents); err == nil {
		err = management.StartAgent(main)
	}
	if main.Suspend(); err != nil {
		return nil, errors.Join(vm.publicError(err), m.Close())
	}
	vm.main.Store(main)
	return vm, nil
}

func startProfile(m *machine.VM, to io.Writer) (write func() error) {
	if to == nil {
		return func() error { return nil }
	}
	writeTo := profiler.Start(m)
	return sync.OnceValue(func() error { return writeTo(to) })
}

// bootOutput stands in for a missing standard output, where the class library says why it cannot start.
type bootOutput struct {
	sync.Mutex
	text  []byte
	ended bool
}

func (o *bootOutput) Write(p []byte) (int, error) {
	o.Lock()
	defer o.Unlock()
	if !o.ended {
		o.text = append(o.text, p...)
	}
	return len(p), nil
}

// end returns what has been written. The rest is discarded.
func (o *bootOutput) end() string {
	o.Lock()
	defer o.Unlock()
	o.ended = true
	return strings.TrimSpace(string(o.text))
}

// equip gives a machine that has yet to boot what its natives need to know.
func (c *Config) equip(m *machine.VM) error {
	if signals := c.Signals; signals != nil {
		machine.Shared[misc.Signals](m).Change = func(s syscall.Signal, d misc.Disposition) { signals(s, SignalAction(d)) }
	}
	*machine.Shared[lang.NativeCode](m) = lang.NativeCode{Supported: c.JNI != nil, Denied: c.Permissions != nil && !c.Permissions.NativeLibraries}
	if c.FS != nil {
		if err := c.attachFS(m); err != nil {
			return err
		}
	}
	if c.Permissions != nil {
		return c.Permissions.impose(m, c.Modules)
	}
	return nil
}

func (c *Config) options() (machine.Options, error) {
	if min(c.MaxHeap, c.StackSize, int64(c.Limits.Threads), c.Limits.LargestAllocation, c.Limits.AllocationPerCall) < 0 {
		return machine.Options{}, errors.New("MaxHeap, StackSize and Limits must not be negative")
	}
	jdk, err := c.findJDK()
	if err != nil {
		return machine.Options{}, err
	}
	if !machine.Release(jdk.Release).Supported() {
		return machine.Options{}, fmt.Errorf("%s is JDK %d, but running needs JDK 17, 21 or 25: name one with --java-home or JAVA_HOME", jdk.Home, jdk.Release)
	}
	options := machine.Options{
		Loading:    loader.Options{JDK: jdk, ClassPath: c.ClassPath, ExtDirs: c.ExtDirs, BootAppend: c.BootClassPath, Preview: c.Preview, Patches: c.patches()},
		Natives:    natives.Registry(),
		Properties: c.properties(), Arguments: c.InputArguments, SystemAssertions: c.SystemAssertions,
		MaxHeap: cmp.Or(c.MaxHeap, sysinfo.DefaultMaxHeap(c.InputArguments)), StackSize: cmp.Or(c.StackSize, defaultStackSize),
		Stdin: cmp.Or[io.Reader](c.Stdin, strings.NewReader("")), Stdout: cmp.Or(c.Stdout, io.Discard), Stderr: cmp.Or(c.Stderr, io.Discard),
		ClassLoaded: c.ClassLoaded,
	}
	if c.FS != nil {
		options.Loading.ClassPath = "" // see attachFS
	}
	if c.JNI != nil {
		c.JNI.Register(options.Natives)
	}
	for _, a := range c.Assertions {
		options.Assertions = append(options.Assertions, machine.AssertionRule{Name: a.Scope, Enabled: a.Enabled})
	}
	return options, nil
}

// Loaders returns the VM's class loaders.
func (vm *VM) Loaders() *loader.System { return vm.machine.System }

// Signal runs the handler that the program has installed for a signal; see Config.Signals.
// For SIGQUIT, which no program can handle, it prints the threads and their stacks, as java does.
func (vm *VM) Signal(s os.Signal) error {
	number, ok := s.(syscall.Signal)
	if !ok {
		return fmt.Errorf("%v is not a signal of the operating system", s)
	}
	if number == syscall.SIGQUIT {
		return management.WriteThreadDump(vm.machine.Options.Stdout, vm.machine)
	}
	return vm.publicError(misc.DispatchSignal(vm.machine, number))
}

// Close stops the VM's threads, running no shutdown hook, and closes its files.
// Calls in progress and later ones fail with [ErrClosed]. The memory is collected
// once Go code has dropped the VM and its Classes and Values, which [As] can still read.
//
// Go functions that Java code has called are not waited for, but their contexts
// are cancelled. So one of them may call Close.
func (vm *VM) Close() error { return errors.Join(vm.machine.Close(), vm.writeProfile()) }
