//go:build linux && (amd64 || arm64)

package interp

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"syscall"

	"github.com/gojvm/gojvm/interp/internal/callers"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/attach"
	"github.com/gojvm/gojvm/interp/internal/natives/instrument"
	"github.com/gojvm/gojvm/interp/internal/natives/management"
	"github.com/gojvm/gojvm/interp/internal/natives/misc"
	"github.com/gojvm/gojvm/interp/internal/profiler"
)

func start(config Config) (*VM, error) {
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
	var captured bootOutput
	if config.Stdout == nil {
		options.Stdout = &captured
	}
	m, err := machine.New(options)
	if err != nil {
		return nil, err
	}
	vm.machine, vm.callers, vm.writeProfile = m, callers.NewPool(m), startProfile(m, config.CPUProfile)
	m.OnClose(vm.goErrors.forget)
	m.OnClose(vm.watches.shut)
	if err := config.configure(m); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	main, err := m.Boot()
	if output := captured.end(); err != nil && output != "" {
		return nil, errors.Join(errors.New("the class library failed to start: "+output), m.Close())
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

func (vm *VM) signal(s os.Signal) error {
	number, ok := s.(syscall.Signal)
	if !ok {
		return fmt.Errorf("%v is not a signal of the operating system", s)
	}
	if number == syscall.SIGQUIT {
		return management.WriteThreadDump(vm.machine.Options.Stdout, vm.machine)
	}
	return vm.publicError(misc.DispatchSignal(vm.machine, number))
}

func (vm *VM) serveAttach(tool io.ReadWriter) error { return attach.Serve(vm.machine, tool) }
