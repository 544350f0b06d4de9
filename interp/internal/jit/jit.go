// Package jit is the second tier. It decides what to compile, drives the front,
// the passes and the back end, and runs the result on the machine's threads.
package jit

import (
	"fmt"
	"io"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gojvm/gojvm/internal/printable"
	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/goruntime"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
	"github.com/gojvm/gojvm/interp/internal/jit/amd64"
	"github.com/gojvm/gojvm/interp/internal/jit/arm64"
	"github.com/gojvm/gojvm/interp/internal/jit/back"
	"github.com/gojvm/gojvm/interp/internal/jit/execmem"
	"github.com/gojvm/gojvm/interp/internal/jit/passes"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/stack"
	"github.com/gojvm/gojvm/interp/internal/sysinfo"
)

// codeLimit bounds the size of all of a VM's code. Methods that find no room stay interpreted.
const codeLimit = min(128<<20, arm64.Reach)

// Options say how a VM compiles.
type Options struct {
	// Eager compiles each method at its first call, on the thread that calls it.
	Eager bool
	// Log, if not nil, gets a line for each compilation, invalidation and first exit.
	Log io.Writer
	Debug
}

// A Compiler is the machine.Compiler of one VM.
type Compiler struct {
	Options
	vm     *machine.VM
	target back.Target
	space  *execmem.Space
	stubs  back.Stubs
	shapes func() *back.Shapes // made at the first need, which a short run never has
	bridge *heap.Code
	passes []passes.Pass

	queue
	closed atomic.Bool

	compilations atomic.Int32 // that have been started
	spent        atomic.Int64 // on them, in nanoseconds
	exitCounter  int32        // for Debug.ExitPeriod
	logMu        sync.Mutex
}

var checkHost = sync.OnceValues(func() (back.Target, error) {
	if err := goruntime.Check(); err != nil {
		return nil, err
	}
	if runtime.GOARCH == "arm64" {
		return arm64.Target{}, arm64.Check()
	}
	return amd64.Target{}, amd64.Check()
})

// Install gives a compiler to a VM that has not booted. If it says why there can be none, the VM interprets.
func Install(vm *machine.VM, options Options) error {
	target, err := checkHost()
	if err != nil {
		return err
	}
	c := &Compiler{Options: options, vm: vm, target: target, bridge: stack.NewBridge()}
	c.shapes = sync.OnceValue(func() *back.Shapes { return back.NewShapes(&vm.Versions.World) })
	// Under a limit on addresses, the heap needs most of them.
	if c.space, err = execmem.New(int(min(codeLimit, sysinfo.Mappable()/16))); err != nil {
		return err
	}
	var stubs []byte
	stubs, c.stubs = target.Stubs()
	address, err := c.space.Add(len(stubs), func(uintptr) []byte { return stubs })
	if err != nil {
		return err
	}
	c.stubs.MoveTo(address)
	c.passes = c.Debug.passes(&c.exitCounter)
	if c.Log != nil {
		vm.Versions.OnInvalid = func(v *code.Version) { c.logf("%s is invalid", nameOf(v.Code, v.Loop)) }
	}
	vm.SetCompiler(c, c.stubs.Interpreter)
	vm.OnClose(c.close)
	return nil
}

// close frees the code. A thread that comes back from the host later finds its context stale, and does not go on in it.
func (c *Compiler) close() {
	c.closed.Store(true)
	c.stop()
	if c.compilations.Load() > 0 {
		c.vm.Versions.World.Interrupt()
	}
	c.space.Close()
}

// Usage implements machine.Compiler.
func (c *Compiler) Usage() machine.CompilerUsage {
	return machine.CompilerUsage{Time: time.Duration(c.spent.Load()), Code: int64(c.space.Used()), CodeLimit: int64(c.space.Size)}
}

func (c *Compiler) logf(format string, args ...any) {
	if c.Log != nil {
		c.logMu.Lock()
		defer c.logMu.Unlock()
		fmt.Fprintf(c.Log, "%7d %s\n", time.Since(c.vm.Started).Milliseconds(), fmt.Sprintf(format, args...))
	}
}

func nameOf(c *heap.Code, loop *ir.Instr) string {
	def := c.Method.Def
	name := printable.String(c.Method.Class.String() + "::" + def.Name() + def.Descriptor())
	if loop != nil {
		name += " @ " + strconv.Itoa(loop.PC())
	}
	return name
}
