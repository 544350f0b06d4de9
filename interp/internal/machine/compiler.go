package machine

import (
	"time"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
)

// A Compiler is the second tier. The machine tells it what is hot, and lets it run what it has compiled.
type Compiler interface {
	// Countdown is how often the interpreter calls new code before it says so with Called.
	Countdown() int32
	// Called finds a new frame on top, and Looped one that has just branched back for
	// the 128th time. Each may run it, or leave it to the interpreter.
	Called(*Thread) error
	Looped(*Thread) error
	// Resume is the instruction RunCompiled.
	Resume(*Thread) error
	// Unwind finds a bridge frame on top. Unless a compiled handler takes the exception, it
	// pops the frames of the run, or puts interpreter frames in the place of one.
	Unwind(t *Thread, thrown *heap.Object) (handled bool)
	Usage() CompilerUsage
}

// CompilerUsage is what the management beans report of a compiler.
type CompilerUsage struct {
	Time            time.Duration
	Code, CodeLimit int64 // in bytes
}

// SetCompiler must precede Boot.
func (vm *VM) SetCompiler(c Compiler, interpreterEntry uintptr) {
	vm.compiler, vm.Versions.Interpreter = c, interpreterEntry
	vm.Heap.Observe(interpreterEntry, vm.Versions.NoteClass)
}

// Compiler is nil on a VM that only interprets.
func (vm *VM) Compiler() Compiler { return vm.compiler }

// Mode says how the VM runs code, in HotSpot's words.
func (vm *VM) Mode() string {
	switch {
	case vm.compiler == nil:
		return "interpreted mode"
	case vm.compiler.Countdown() == 0:
		return "compiled mode"
	}
	return "mixed mode"
}

// withCountdown readies new code for counting its calls.
func (vm *VM) withCountdown(c *heap.Code) *heap.Code {
	if vm.compiler != nil {
		c.SetCountdown(vm.compiler.Countdown())
	}
	return c
}

// countCall counts the frame that has just been pushed, and reports whether the compiler must be told.
func (t *Thread) countCall() bool { return t.Stack.Profiling && t.Stack.Top.Code.CountCall() }

// The rest of this file is the slow paths that compiled code needs beyond those of the natives.

// CodeOf returns what a call of m runs, making it at the first call.
func (t *Thread) CodeOf(m *heap.Method) (*heap.Code, error) { return t.codeOf(m) }

// Poll is the interpreter's poll at a branch.
func (t *Thread) Poll() error {
	if !t.Stack.PollRequested() {
		return nil
	}
	return t.answerPoll()
}

// PollCompiled answers a poll, and reports whether compiled code may go on. If not, the interpreter must poll.
func (t *Thread) PollCompiled() bool {
	t.serveRequests()
	if t.MustInterpret() {
		t.Stack.RequestPoll()
		return false
	}
	return true
}

// MustInterpret reports whether the thread is being stopped, which only the interpreter knows how to do.
func (t *Thread) MustInterpret() bool {
	return t.isCancelled() || t.vm.halted.Load() || t.control.arePending()
}

// Budget is how many bytes the thread may allocate before Charge must be called.
func (t *Thread) Budget() *int64 { return &t.budget }

// RunNative calls a method that is written in Go above a bridge frame. If it fails, its frame stays.
func (t *Thread) RunNative(stub *heap.Code, args Args) (heap.Value, error) {
	if !t.Stack.PushAboveBridge(stub, args) {
		return heap.Value{}, t.ThrowStackOverflow()
	}
	result, err := (*(*Native)(stub.Entry.P))(t, t.Stack.Registers.Values(len(args)))
	if t.sample(); err == nil {
		t.Stack.Pop()
	}
	return result, err
}

// InFrameBody is the function of a CallInFrame instruction.
func InFrameBody(in *ir.Instr) Native { return (*goSite)(in.P).body }

// IsAsLoaded reports whether calls of m do what its class file, or the JDK's, said when it was loaded.
func (vm *VM) IsAsLoaded(m *heap.Method) bool {
	if isRewrittenJDKClass(m.Class) {
		return false
	}
	if vm.replacements.changes.Load() == 0 {
		return true
	}
	vm.patching.Lock()
	defer vm.patching.Unlock()
	return !bypasses(m, func(replacement) bool { return true })
}

// CurrentCode is m.Code, but waits for a replacement that is under way.
func (vm *VM) CurrentCode(m *heap.Method) *heap.Code {
	vm.patching.Lock()
	defer vm.patching.Unlock()
	return m.Code()
}
