// Package machine runs Java code: threads, the slow paths of both tiers,
// linking, initialization, monitors and memory limits. Native methods live in
// other packages, and reach it through a Registry.
package machine

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/stack"
	"github.com/gojvm/gojvm/interp/internal/sysinfo"
	"github.com/gojvm/gojvm/loader"
)

// ErrHalted is what every thread gets once the VM has ended.
var ErrHalted = errors.New("the VM has ended")

// An ExitError reports that the program ended the VM, as System.exit does.
type ExitError struct{ Code int }

func (e *ExitError) Error() string { return fmt.Sprintf("the program exited with status %d", e.Code) }

// An AssertionRule is one -ea or -da option that names a class or, ending in
// "...", a package. An empty name stands for all classes outside the JDK.
type AssertionRule struct {
	Name    string
	Enabled bool
}

// Options configure a VM.
type Options struct {
	// Loading says where classes come from. The VM adds its own hooks.
	Loading loader.Options
	Natives *Registry

	Properties       map[string]string
	Arguments        []string // the launcher's options, as the program may ask for them
	Assertions       []AssertionRule
	SystemAssertions bool

	MaxHeap   int64 // in bytes
	StackSize int64 // in bytes, for a thread that asks for none

	Stdin          io.Reader
	Stdout, Stderr io.Writer

	// ClassLoaded, if not nil, is told of each class.
	ClassLoaded func(*loader.Class)
	// OutOfMemory, if not nil, is told of an OutOfMemoryError for the heap before it is thrown. It runs no Java code.
	OutOfMemory func(t *Thread, message string)
	// HostNative, if not nil, gives the body of a native method that Natives lacks, or nil.
	HostNative func(*heap.Method) Native
}

// A VM is one Java virtual machine. Several may share a process.
type VM struct {
	Options Options
	System  *loader.System
	Heap    *heap.Heap
	Release Release
	Started time.Time
	// Versions holds the compiled code.
	Versions code.Registry

	known        known
	compiler     Compiler
	gateway      *heap.Code
	handleFields func() *handleFields
	wrappers     wrappers
	bindings     sync.Map // by *heap.Class: func() *Bindings
	shared       sync.Map // see Shared
	strings      stringTable
	monitors     monitorTable
	threads      threadList
	carriers     carriers
	shares       timeShares
	memory       memoryLimit
	references   *referenceQueue
	mainGroup    *heap.Object

	sampler          Sampler
	cpu              cpuMeter
	limits           atomic.Pointer[Limits]
	limitedThreads   atomic.Int64
	timesStalls      atomic.Bool
	allocatedByEnded atomic.Int64
	departures       sync.Cond // of threads, once the VM has ended
	followers        followers

	patching     sync.Mutex // orders first rewrites of instructions, replacements of methods and BindLoader
	replacements replacements

	halted   atomic.Bool
	done     chan struct{}
	ending   sync.Once
	endedBy  error
	closers  []func()
	closerMu sync.Mutex
}

// New makes a VM that has loaded its core classes and run no Java code; see Boot.
func New(options Options) (*VM, error) {
	vm := &VM{Options: options, Started: time.Now(), gateway: stack.NewGateway(), done: make(chan struct{})}
	vm.departures.L, vm.cpu.vm = &sync.Mutex{}, vm
	vm.memory.exempt, vm.memory.mappable = new(atomic.Int64), sysinfo.Mappable()
	loading := options.Loading
	loading.Live, loading.Hooks = true, vm.loaderHooks()
	var err error
	if vm.System, err = loader.NewSystem(loading); err != nil {
		return nil, err
	}
	loaderStateOf(vm.System.Bootstrap()).vm = vm
	vm.Heap, vm.Release = heap.New(vm.System), Release(vm.System.Release())
	vm.references = newReferenceQueue()
	vm.handleFields = sync.OnceValue(vm.findHandleFields)
	if err := vm.findKnown(); err != nil {
		return nil, errors.Join(err, vm.System.Close())
	}
	return vm, nil
}

// Shared returns the VM's one value of type T, which starts as T's zero value.
// It is how natives of several classes keep state together.
func Shared[T any](vm *VM) *T { return valueOfType[T](&vm.shared) }

// ClassData is like Shared, for one class. The value goes when the class does.
func ClassData[T any](c *heap.Class) *T { return valueOfType[T](&stateOf(c).data) }

// LoaderData is like Shared, for one loader.
func LoaderData[T any](l *loader.Loader) *T { return valueOfType[T](&loaderStateOf(l).data) }

func valueOfType[T any](values *sync.Map) *T {
	value, ok := values.Load((*T)(nil))
	if !ok {
		value, _ = values.LoadOrStore((*T)(nil), new(T))
	}
	return value.(*T)
}

// Exit ends the VM with a status, running no shutdown hook. It returns ErrHalted.
func (vm *VM) Exit(code int) error {
	vm.Halt(&ExitError{code})
	return ErrHalted
}

// Halt ends the VM for a reason, unless it has ended. Any goroutine may call it.
func (vm *VM) Halt(reason error) {
	vm.ending.Do(func() {
		vm.endedBy = reason
		vm.halted.Store(true)
		close(vm.done)
		for _, t := range vm.Threads() {
			t.stop()
		}
	})
}

// Done is closed when the VM ends.
func (vm *VM) Done() <-chan struct{} { return vm.done }

// Err says why the VM has ended, and is nil while it runs.
func (vm *VM) Err() error {
	if !vm.halted.Load() {
		return nil
	}
	return vm.endedBy
}

// OnClose registers a function that frees something of the host's, such as open
// files. Close calls it after the last thread has ended.
func (vm *VM) OnClose(free func()) {
	vm.closerMu.Lock()
	defer vm.closerMu.Unlock()
	vm.closers = append(vm.closers, free)
}

// Close ends the VM, waits for the threads that are running, and frees what it holds.
func (vm *VM) Close() error {
	vm.Halt(ErrHalted)
	vm.awaitDepartures()
	vm.references.cancelFinalizers()
	vm.closerMu.Lock()
	defer vm.closerMu.Unlock()
	for _, free := range slices.Backward(vm.closers) {
		free()
	}
	vm.closers = nil
	return vm.System.Close()
}
