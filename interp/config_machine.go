//go:build linux && (amd64 || arm64)

package interp

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/runnable"
	"github.com/gojvm/gojvm/interp/internal/jit"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives"
	"github.com/gojvm/gojvm/interp/internal/natives/lang"
	"github.com/gojvm/gojvm/interp/internal/natives/management"
	"github.com/gojvm/gojvm/interp/internal/natives/misc"
	"github.com/gojvm/gojvm/interp/internal/sysinfo"
	"github.com/gojvm/gojvm/loader"
)

// This file turns a Config into the options and settings of a machine.

const (
	defaultStackSize = 1 << 20
	// Under a limit on addresses, the heap leaves as much for direct buffers, and as much again for fragments.
	heapsInMappable = 3
)

func (c *Config) options() (machine.Options, error) {
	if min(c.MaxHeap, c.StackSize, int64(c.Limits.Threads), c.Limits.LargestAllocation, c.Limits.AllocationPerCall) < 0 {
		return machine.Options{}, errors.New("MaxHeap, StackSize and Limits must not be negative")
	}
	jdk, err := c.findJDK()
	if err != nil {
		return machine.Options{}, err
	}
	if err := runnable.Check(jdk.Home, jdk.Release); err != nil {
		return machine.Options{}, err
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

// patches reads the options --patch-module, which the launcher has made properties of for the class library.
func (c *Config) patches() map[string][]string {
	patches := map[string][]string{}
	for i := 0; ; i++ {
		module, list, ok := strings.Cut(c.Properties["jdk.module.patch."+strconv.Itoa(i)], "=")
		if !ok {
			return patches
		}
		patches[module] = slices.DeleteFunc(filepath.SplitList(list), func(name string) bool { return name == "" })
	}
}

// configure gives a machine that has yet to boot what its natives need to know.
func (c *Config) configure(m *machine.VM) error {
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
		return c.Permissions.install(m, c.Modules)
	}
	return nil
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
