//go:build linux

// Package management has the natives behind the platform MXBeans, and writes thread dumps.
package management

import (
	"context"
	"os"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
	"github.com/gojvm/gojvm/loader"
)

// Register adds the package's natives.
func Register(r *machine.Registry) {
	r.OnDefined(countClass)
	r.Class("sun/management/VMManagementImpl", bindVM)
	r.Class("sun/management/VMManagementImpl", bindInternals)
	r.Class("sun/management/HotspotThread", bindInternalThreads)
	r.Class("sun/management/VMManagementImpl", bindCompilation)
	r.Class("sun/management/ClassLoadingImpl", func(b *machine.Bindings) { b.Native("setVerboseClass", refuseVerbose) })
	r.Class("sun/management/ThreadImpl", bindThreads)
	r.Class("sun/management/ThreadImpl", bindUsage)
	r.Class(ownableClass, bindOwnable)
	r.Class(snapshotClass, func(b *machine.Bindings) { b.Native("create", newSnapshot) })
	r.Class("jdk/internal/agent/FileSystemImpl", func(b *machine.Bindings) { b.Native("isAccessUserOnly0", isAccessUserOnly) })
	registerMemory(r)
	r.Class("com/sun/management/internal/OperatingSystemImpl", bindOperatingSystem)
	r.Class("com/sun/management/internal/Flag", bindFlags)
	r.Class("com/sun/management/internal/DiagnosticCommandImpl", bindCommands)
	r.Class("com/sun/management/internal/HotSpotDiagnostic", func(b *machine.Bindings) {
		b.Native("dumpHeap0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			_, err := dumpHeap(t, b.VM.GoString(a.Ref(1)))
			return machine.Void(host.ThrowIO(t, err))
		})
	})
}

// gauge binds natives that return an int or a long, and need no arguments.
func gauge[T int | int64](b *machine.Bindings, methods string, read func() T) {
	b.Native(methods, func(*machine.Thread, machine.Args) (heap.Value, error) { return heap.Long(read()), nil })
}

func arrayOf(vm *machine.VM, class string, elements []*heap.Object) *heap.Object {
	return host.NewArray(vm.JDKClass(class), elements)
}

type fields map[string]heap.Value

// newFilled makes an object by setting its fields, and runs no constructor.
func newFilled(t *machine.Thread, class string, values fields) (*heap.Object, error) {
	c, err := t.InitializedClass(class)
	if err != nil {
		return nil, err
	}
	o := c.Allocate()
	for name, value := range values {
		if field := c.Field(name); field != nil { // updates add and drop some
			field.Set(o, value)
		}
	}
	return o, nil
}

// refuseVerbose serves the switches for logs, whose last argument says whether to turn them on.
func refuseVerbose(t *machine.Thread, a machine.Args) (heap.Value, error) {
	if a.Bool(len(a) - 1) {
		return machine.Void(t.Throw(machine.UnsupportedOperationException, "gojvm cannot start this log while it runs"))
	}
	return heap.Value{}, nil
}

type classCounts struct{ loaded, unloaded, loadedBytes, unloadedBytes atomic.Int64 }

func countClass(_ context.Context, vm *machine.VM, c *loader.Class) {
	counts := machine.Shared[classCounts](vm)
	size := int64(len(c.File().Bytes()))
	counts.loaded.Add(1)
	counts.loadedBytes.Add(size)
	if l, system := c.Loader(), c.Loader().System(); c.IsHidden() || l != system.Bootstrap() && l != system.Platform() && l != system.App() {
		runtime.AddCleanup(c, func(counts *classCounts) {
			counts.unloaded.Add(1)
			counts.unloadedBytes.Add(size)
		}, counts)
	}
}

func bindVM(b *machine.Bindings) {
	vm, classes := b.VM, machine.Shared[classCounts](b.VM)
	b.Leaf("getVersion0", func(*machine.Thread, machine.Args) heap.Value { return heap.Ref(vm.NewString("4.0")) })
	b.Leaf("initOptionalSupportFields", func(*machine.Thread, machine.Args) heap.Value {
		for _, feature := range []string{
			"objectMonitorUsageSupport", "synchronizerUsageSupport", "remoteDiagnosticCommandsSupport", "threadContentionMonitoringSupport",
			"currentThreadCpuTimeSupport", "otherThreadCpuTimeSupport", "threadAllocatedMemorySupport", "compTimeMonitoringSupport",
		} {
			vm.SetStatic(b.Field(feature), heap.Bool(true))
		}
		return heap.Value{}
	})
	b.Leaf("isThreadContentionMonitoringEnabled", func(*machine.Thread, machine.Args) heap.Value { return heap.Bool(vm.TimesStalls()) })
	b.Constant("isThreadCpuTimeEnabled isThreadAllocatedMemoryEnabled", heap.Bool(true)) // asked once; see bindUsage
	b.Constant("getVerboseGC", heap.Bool(false))
	b.Constant("getVerboseClass", heap.Bool(vm.Options.ClassLoaded != nil))
	b.Leaf("getVmArguments0", func(*machine.Thread, machine.Args) heap.Value { return heap.Ref(vm.NewStrings(vm.Options.Arguments)) })
	b.Native("getAvailableProcessors", func(t *machine.Thread, _ machine.Args) (heap.Value, error) {
		current, err := t.CallStatic("java/lang/Runtime", "getRuntime", "()Ljava/lang/Runtime;")
		if err != nil {
			return machine.Void(err)
		}
		return t.CallMethod("java/lang/Runtime", "availableProcessors", "()I", current)
	})
	gauge(b, "getProcessId", os.Getpid)
	gauge(b, "getStartupTime", vm.Started.UnixMilli)
	gauge(b, "getUptime0", func() int64 { return time.Since(vm.Started).Milliseconds() })
	gauge(b, "getTotalClassCount", classes.loaded.Load)
	gauge(b, "getUnloadedClassCount", classes.unloaded.Load)
	gauge(b, "getTotalThreadCount", func() int { return vm.ThreadCounts(false).Started })
	gauge(b, "getLiveThreadCount", func() int { return vm.ThreadCounts(false).Live })
	gauge(b, "getPeakThreadCount", func() int { return vm.ThreadCounts(false).Peak })
	gauge(b, "getDaemonThreadCount", func() int { return vm.ThreadCounts(false).Daemons })
}
