//go:build linux

package misc

import (
	"cmp"
	"os"
	"slices"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// A Disposition is what Java code wants done with a signal.
type Disposition int64

// The dispositions, numbered as jdk.internal.misc.Signal has them.
const (
	Default Disposition = iota
	Ignore
	Handle
)

// Signals connects a VM to the signals of the process. They are the process
// owner's to give, so a VM gets none unless Change is set, through machine.Shared, before boot.
type Signals struct {
	// Change applies a disposition. For Handle, it arranges for DispatchSignal to be called.
	Change func(syscall.Signal, Disposition)

	mu      sync.Mutex
	current map[syscall.Signal]Disposition
}

// DispatchSignal runs the Java handler of a signal, on a thread of its own.
func DispatchSignal(vm *machine.VM, signal syscall.Signal) error {
	t, err := vm.AttachUrgent("Signal Dispatcher")
	if err != nil {
		return err
	}
	_, err = t.CallStatic("jdk/internal/misc/Signal", "dispatch", "(I)V", heap.Int(int(signal)))
	t.End(err)
	return nil
}

// usedByGo is true of the signals that Go's runtime uses. A handler hears of them only from Signal.raise.
func usedByGo(s syscall.Signal) bool {
	return s == unix.SIGURG || s == unix.SIGPROF || s == unix.SIGBUS
}

func endsProgram(s syscall.Signal) bool {
	return s == unix.SIGHUP || s == unix.SIGINT || s == unix.SIGTERM
}

func bindSignal(b *machine.Bindings) {
	reduced := slices.ContainsFunc(b.VM.Options.Arguments, func(arg string) bool { return arg == "-Xrs" || arg == "-XX:+ReduceSignalUsage" })
	signals := machine.Shared[Signals](b.VM)
	signals.current = map[syscall.Signal]Disposition{}
	b.Leaf("findSignal0", func(_ *machine.Thread, a machine.Args) heap.Value {
		return heap.Int(cmp.Or(int(unix.SignalNum("SIG"+b.VM.Symbol(a.Ref(0)))), -1))
	})
	b.Leaf("handle0", func(_ *machine.Thread, a machine.Args) heap.Value {
		const reserved = -1
		number, wanted := syscall.Signal(a.Int(0)), Disposition(a.Long(1))
		taken := []syscall.Signal{unix.SIGQUIT, unix.SIGSEGV, unix.SIGFPE, unix.SIGILL, unix.SIGKILL, unix.SIGSTOP}
		if signals.Change == nil || slices.Contains(taken, number) || reduced && endsProgram(number) {
			return heap.Long(reserved)
		}
		signals.mu.Lock()
		defer signals.mu.Unlock()
		before := signals.current[number]
		signals.current[number] = wanted
		if !usedByGo(number) {
			signals.Change(number, wanted)
		}
		return heap.Long(before)
	})
	b.Native("raise0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		switch number := syscall.Signal(a.Int(0)); {
		case reduced: // nothing would dispatch it
		case usedByGo(number) || number == unix.SIGPIPE:
			go func() { _ = DispatchSignal(b.VM, number) }() // it fails only if the VM is ending
		default:
			if err := unix.Kill(os.Getpid(), number); err != nil {
				return machine.Void(t.Throw(machine.IllegalArgumentException, err.Error()))
			}
		}
		return heap.Value{}, nil
	})
}
