package machine

import (
	"fmt"
	"iter"
	"runtime"
	"unsafe"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
)

const (
	slotSize     = unsafe.Sizeof(heap.Value{})
	initialSlots = 128

	// A stack of n bytes gets n/8 slots. HotSpot spends as much on each slot and
	// more on each frame, so whatever fits its stack fits ours.
	stackBytesPerSlot = 8
	minStackSlots     = 16 << 10
	maxStackSlots     = 128 << 20

	// A call from Go back into Java also takes Go's stack, whose overflow is
	// fatal. It counts as this many slots, up to a number that Go always has room for.
	slotsPerReentry = 48
	maxReentries    = 50_000
)

// stack is a thread's Java stack. Both slices grow together: each frame starts
// at least one slot above its caller's, so frames cannot run out before slots.
type stack struct {
	registers registers // of the top frame
	top       *frame
	slots     []heap.Value
	frames    []frame
	maxSlots  int
	reentries int
}

// newGateway builds the code of the frames that stand for Go callers. It looks
// like a call that has just been made, followed by an Exit.
func newGateway() *heap.Code {
	instrs := []ir.Instr{ir.Make(ir.CallStatic, 0), ir.Make(ir.Exit, 0), ir.Make(ir.End, 0)}
	instrs[0].C = arg1
	return &heap.Code{Body: ir.Body{Entry: &instrs[0], Instrs: instrs, FrameSize: 2 * slotSize, LockedFrom: -1}}
}

func (t *Thread) initStack(bytes int64) {
	t.maxSlots = int(min(max(bytes/stackBytesPerSlot, minStackSlots), maxStackSlots))
	t.slots, t.frames = make([]heap.Value, initialSlots), make([]frame, initialSlots)
	t.registers, t.top = registers{unsafe.Pointer(&t.slots[0])}, &t.frames[0]
	*t.top = frame{t.vm.gateway, t.vm.gateway.Entry}
	t.limit.Store(t.stackEnd())
}

// stackEnd is the address that no frame may pass. The last slot stays unused,
// so that no pointer ever lies beyond the allocation.
func (s *stack) stackEnd() uintptr { return uintptr(unsafe.Pointer(&s.slots[len(s.slots)-1])) }

// base is the index of the top frame's first slot.
func (s *stack) base() int {
	return int((uintptr(s.registers.p) - uintptr(unsafe.Pointer(&s.slots[0]))) / slotSize)
}

// depth is the index of the top frame.
func (s *stack) depth() int {
	return int((uintptr(unsafe.Pointer(s.top)) - uintptr(unsafe.Pointer(&s.frames[0]))) / unsafe.Sizeof(frame{}))
}

func (s *stack) moveTo(base, depth int) {
	s.registers, s.top = registers{unsafe.Pointer(&s.slots[base])}, &s.frames[depth]
}

// reserve makes room for the first n slots, which may move the stack.
func (t *Thread) reserve(n int) error {
	if n < len(t.slots) {
		return nil
	}
	if n >= t.maxSlots {
		return t.throwWithoutRunningJava(t.vm.known.stackOverflowError, "")
	}
	size := min(max(n+1, 2*len(t.slots)), t.maxSlots)
	base, depth, end := t.base(), t.depth(), t.stackEnd()
	slots, frames := make([]heap.Value, size), make([]frame, size)
	copy(slots, t.slots)
	copy(frames, t.frames)
	t.slots, t.frames = slots, frames
	t.moveTo(base, depth)
	t.limit.CompareAndSwap(end, t.stackEnd()) // unless a poll is pending
	return nil
}

// gatherArguments moves a call's first two arguments to where the others are.
func (t *Thread) gatherArguments(in *ir.Instr) registers {
	first, second := *t.registers.slot(in.B), *t.registers.slot(in.C)
	arguments := t.registers.callee(in.A)
	*arguments.slot(arg0), *arguments.slot(arg1) = first, second
	return arguments
}

// enter makes the call that the top frame's instruction describes. It is the
// slow path of every call, so it also translates, grows the stack and polls.
func (t *Thread) enter(in *ir.Instr, callee *heap.Method) error {
	code := callee.Code()
	if code == nil {
		var err error
		if code, err = t.codeOf(callee); err != nil {
			return err
		}
	}
	return t.push(in, code)
}

func (t *Thread) push(in *ir.Instr, code *heap.Code) error {
	t.sample() // the time so far is the caller's
	if err := t.reserve(t.base() + in.A.Slot() + code.Slots()); err != nil {
		return err
	}
	t.registers = t.gatherArguments(in)
	t.top = t.top.above()
	*t.top = frame{code, code.Entry}
	if t.limit.Load() == 0 {
		return t.answerPoll()
	}
	return nil
}

// pop drops the top frame, leaving its caller at the call.
func (t *Thread) pop() {
	t.top = t.top.below()
	t.registers = t.registers.caller(t.top.in.A)
}

// Call runs exactly this method, with no dispatch and no class initialization.
// The receiver, if any, is the first argument.
func (t *Thread) Call(m *heap.Method, args ...heap.Value) (heap.Value, error) {
	code, err := t.codeOf(m)
	if err != nil {
		return heap.Value{}, err
	}
	return t.run(code, args)
}

func (s *stack) maxReentries() int { return min(s.maxSlots/slotsPerReentry, maxReentries) }

// run executes code above the top frame, behind a gateway frame.
func (t *Thread) run(code *heap.Code, args []heap.Value) (heap.Value, error) {
	base, depth := t.base(), t.depth()
	gateway := base + t.top.code.Slots()
	if t.reentries >= t.maxReentries() {
		return heap.Value{}, t.throwWithoutRunningJava(t.vm.known.stackOverflowError, "")
	}
	if err := t.reserve(gateway + code.Slots()); err != nil {
		return heap.Value{}, err
	}
	copy(t.slots[gateway:], args)
	t.frames[depth+1] = frame{t.vm.gateway, t.vm.gateway.Entry}
	t.frames[depth+2] = frame{code, code.Entry}
	t.moveTo(gateway, depth+2)

	t.reentries++
	err := t.executeGuarded()
	for err != nil {
		if err = t.unwind(err); err != nil {
			break
		}
		err = t.executeGuarded()
	}
	t.reentries--

	t.moveTo(base, depth)
	if err != nil {
		return heap.Value{}, err // the slot still holds an argument
	}
	return t.slots[gateway], nil
}

// executeGuarded turns a fault in a native method into an InternalError. HotSpot
// does the same when a mapped file is truncated under an Unsafe access.
func (t *Thread) executeGuarded() (err error) {
	depth := t.depth()
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case interface{ Addr() uintptr }:
			err = t.Throw(InternalError, "a fault occurred in an unsafe memory access operation")
		case runtime.Error:
			err = t.internalFault(fault, depth)
		default:
			panic(fault)
		}
	}()
	return t.execute()
}

// internalFault reports a bug in the VM, or a program that misused Unsafe. Only
// beneath a native method is the stack known to be sound enough to go on.
func (t *Thread) internalFault(fault error, depth int) error {
	if t.top.code.IsStub() {
		return t.Throw(InternalError, fault.Error())
	}
	t.vm.halt(fmt.Errorf("internal fault beneath %s: %w", t.frames[depth].code.Method, fault))
	return ErrHalted
}

// activations yields each frame with the slots that are its own, from the top down.
func (s *stack) activations() iter.Seq2[frame, []heap.Value] {
	return func(yield func(frame, []heap.Value) bool) {
		base := s.base()
		end := base + s.top.code.Slots()
		for depth := s.depth(); depth > 0 && yield(s.frames[depth], s.slots[base:end]); depth-- {
			end = base
			if caller := s.frames[depth-1]; s.frames[depth].code.Method == nil {
				base -= caller.code.Slots()
			} else {
				base -= caller.in.A.Slot()
			}
		}
	}
}
