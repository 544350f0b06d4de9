//go:build linux && (amd64 || arm64)

package interp

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/interp/internal/callers"
	"github.com/gojvm/gojvm/interp/internal/jit"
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

const (
	defaultStackSize = 1 << 20
	// Under a limit on addresses, the heap leaves as much for direct buffers, and as much again for fragments.
	heapsInMappable = 3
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
	if err := c.Compiler.install(m); err != nil {
		return err
	}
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
		Loading:    loader.Options{JDK: jdk, ClassPath: c.ClassPath, ExtDirs: c.ExtDirs, BootAppend: c.BootClassPath, Preview: c.Preview, Properties: c.Properties, Patches: c.patches()},
		Natives:    natives.Registry(),
		Properties: c.properties(), Arguments: c.InputArguments, SystemAssertions: c.SystemAssertions,
		MaxHeap: min(cmp.Or(c.MaxHeap, sysinfo.DefaultMaxHeap(c.InputArguments)), sysinfo.Mappable()/heapsInMappable), StackSize: cmp.Or(c.StackSize, defaultStackSize),
		Stdin: cmp.Or[io.Reader](c.Stdin, strings.NewReader("")), Stdout: cmp.Or(c.Stdout, io.Discard), Stderr: cmp.Or(c.Stderr, io.Discard),
		ClassLoaded: c.ClassLoaded, OutOfMemory: management.OnOutOfMemory,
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

// properties returns the system properties by which the class library learns of the options.
func (c *Config) properties() map[string]string {
	properties := map[string]string{}
	if c.ClassPath != "" && c.FS == nil {
		properties["java.class.path"] = strings.Join(classpath.ExpandList(c.ClassPath), string(os.PathListSeparator))
	}
	for key, value := range map[string]string{
		"jdk.boot.class.path.append": c.BootClassPath,
		"jdk.module.path":            c.guestPath(c.Modules.Path),
		"jdk.module.upgrade.path":    c.Modules.UpgradePath,
		"jdk.module.main":            c.Modules.Main,
		"jdk.module.limitmods":       strings.Join(c.Modules.Limit, ","),
	} {
		if value != "" {
			properties[key] = value
		}
	}
	added := c.Modules.Add
	if management.WantsAgent(c.Properties) {
		added = append(slices.Clip(added), management.AgentModule)
	}
	for option, values := range map[string][]string{
		"addmods": added, "addopens": c.Modules.AddOpens, "addexports": c.Modules.AddExports,
		"addreads": c.Modules.AddReads, "enable.native.access": c.Modules.EnableNativeAccess,
	} {
		for i, value := range values {
			properties[fmt.Sprintf("jdk.module.%s.%d", option, i)] = value
		}
	}
	maps.Copy(properties, c.Properties)
	return properties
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

// compilerVariable names the variable of the environment that has the settings for those who work on the compiler.
const compilerVariable = "GOJVM_COMPILER"

func (c Compiler) install(m *machine.VM) error {
	if c.Mode == Interpreted {
		return nil
	}
	debug, err := jit.ParseDebug(os.Getenv(compilerVariable))
	if err != nil {
		return fmt.Errorf("%s: %w", compilerVariable, err)
	}
	if err := jit.Install(m, jit.Options{Eager: c.Mode == Compiled, Log: c.Log, Debug: debug}); err != nil && c.Log != nil {
		fmt.Fprintf(c.Log, "there is no compiler: %v\n", err)
	}
	return nil
}
