package ir

import (
	"errors"
	"math"
	"slices"
	"unsafe"

	"github.com/gojvm/gojvm/classfile"
)

// ErrFrameTooLarge reports a method that uses more than MaxSlots locals and operands at once.
var ErrFrameTooLarge = errors.New("the method's frame is too large")

// A Translator turns verified bytecode into the register form. It needs no
// StackMapTable. The zero value is ready, and reusing one saves allocations.
type Translator struct {
	Hooks Hooks

	pool   *classfile.Pool
	method *classfile.Member
	code   classfile.Code
	in     classfile.Instruction

	paramRegs  []Reg       // by JVM local; longs take one slot here, so parameters close up
	closedUp   map[int]Reg // the other locals, if there are too many to keep their numbers
	stackBase  int
	maxDepth   int
	monitor    Reg
	locked     bool
	lockedFrom int

	blockAt  []int32 // by bytecode offset: an index into blocks, plus one
	blocks   []block
	cursor   int     // blocks before this offset have been passed
	late     []int32 // blocks that became reachable after being passed
	handlers []classfile.Handler
	pending  []classfile.Handler // whose range no translated code has touched yet
	runStart int
	lineAt   map[int]int32 // by bytecode offset, for AtLines

	stack       []operand
	depthBefore int // of the stack, before the current bytecode
	instrs      []Instr
	blockStart  int  // instructions before this index may not be rewritten
	produced    bool // the last instruction computes a value, and can put it anywhere
	jumps       []jump
	switches    []switchJump
	subroutines
	hoisting
	probe *probe
}

// A block is a place that is entered other than by falling through.
type block struct {
	pc        int
	reachable bool
	stack     []operand
	addresses *storedAddress
	first     int // its first instruction, or -1
}

// A jump links a branch to a block or, if block is negative, to an instruction.
type jump struct{ from, block, instr int32 }

type switchJump struct {
	from     int
	keys     []int32
	blocks   []int32
	fallback int32
}

// Translate returns the body of a method that has code.
func (t *Translator) Translate(pool *classfile.Pool, method *classfile.Member) (Body, error) {
	if err := t.translate(pool, method); err != nil {
		return Body{}, err
	}
	return t.link(), nil
}

func (t *Translator) translate(pool *classfile.Pool, method *classfile.Member) error {
	t.reset(pool, method)
	if err := t.survey(); err != nil {
		return err
	}
	if t.Hooks != 0 {
		t.markLines()
		t.emit(HookEnter)
	}
	t.lockMethod()
	t.fillHoisted()
	t.reach(t.blockAt[0] - 1)
	for pc, id := range t.blockAt {
		if id != 0 {
			t.cursor = pc
			t.translateFrom(id - 1)
		}
	}
	for t.cursor = math.MaxInt; len(t.late) > 0; {
		id := t.late[len(t.late)-1]
		t.late = t.late[:len(t.late)-1]
		t.translateFrom(id)
	}
	if t.frameSlots() > MaxSlots {
		return ErrFrameTooLarge
	}
	t.emit(End)
	return nil
}

func (t *Translator) frameSlots() int { return t.stackBase + t.maxDepth + callSlack }

func (t *Translator) reset(pool *classfile.Pool, method *classfile.Member) {
	code, _ := method.Code()
	blockAt := slices.Grow(t.blockAt[:0], len(code.Bytecode))[:len(code.Bytecode)]
	clear(blockAt)
	*t = Translator{
		pool: pool, method: method, code: code, blockAt: blockAt, probe: t.probe, Hooks: t.Hooks,
		paramRegs: t.paramRegs[:0], blocks: t.blocks[:0], handlers: t.handlers[:0], pending: t.pending[:0],
		stack: t.stack[:0], instrs: t.instrs[:0], jumps: t.jumps[:0], switches: t.switches[:0],
		hoisting: hoisting{candidates: t.candidates[:0], hoisted: t.hoisted[:0]},
	}
}

// Release forgets the last method, so that its class can be unloaded.
func (t *Translator) Release() {
	t.pool, t.method, t.code, t.in = nil, nil, classfile.Code{}, classfile.Instruction{}
}

// survey finds the blocks and lays out the locals.
func (t *Translator) survey() error {
	t.layOutParameters()
	locals := len(t.paramRegs)
	t.markBlock(0)
	for pc, in := 0, &t.in; pc < len(t.code.Bytecode); pc = in.Next() {
		if err := in.Decode(t.code.Bytecode, pc); err != nil {
			return err
		}
		if in.Op <= classfile.OpLdc2W {
			t.noteConstant()
		}
		switch in.Op.Format() {
		case classfile.FormatImplicitLocal, classfile.FormatLocal, classfile.FormatIinc:
			locals = max(locals, in.Index+1)
		case classfile.FormatBranch, classfile.FormatBranch4:
			t.markBlock(in.Target)
			t.noteLoop(in.Target)
			if in.Op == classfile.OpJsr || in.Op == classfile.OpJsrW {
				t.markBlock(in.Next())
			}
		case classfile.FormatTableSwitch, classfile.FormatLookupSwitch:
			t.markBlock(in.Target)
			for i := range in.NumCases() {
				_, target := in.Case(i)
				t.markBlock(target)
			}
		}
	}
	for i := range t.code.NumHandlers() {
		t.handlers = append(t.handlers, t.code.Handler(i))
		t.markBlock(t.handlers[i].Target)
	}
	t.pending = append(t.pending, t.handlers...)
	if locals > MaxSlots/2 {
		locals = t.closeUpLocals()
	}
	t.in = classfile.Instruction{}

	if t.locked = t.method.Flags.Has(classfile.AccSynchronized) && t.method.Name() != "<clinit>"; t.locked {
		t.monitor = RegOf(locals)
		locals++
	}
	t.firstSlot = locals
	t.stackBase = max(locals+len(t.hoisted), 1) // every call must move the frame up
	t.maxDepth = min(len(t.handlers), 1)
	return nil
}

// closeUpLocals gives slots only to the locals that the code names, and returns how many there are then.
// A method may have 65,535, but has room to name few of them.
func (t *Translator) closeUpLocals() int {
	t.closedUp = map[int]Reg{}
	for in := range t.code.Instructions() {
		switch in.Op.Format() {
		case classfile.FormatImplicitLocal, classfile.FormatLocal, classfile.FormatIinc:
			if _, known := t.closedUp[in.Index]; !known && in.Index >= len(t.paramRegs) {
				t.closedUp[in.Index] = RegOf(len(t.paramRegs) + len(t.closedUp))
			}
		}
	}
	return len(t.paramRegs) + len(t.closedUp)
}

// layOutParameters gives parameter n the slot n. The second halves of longs and
// doubles come after the parameters, since the method may reuse them.
func (t *Translator) layOutParameters() {
	const secondHalf = ^Reg(0)
	next := 0
	if !t.isStatic() {
		t.paramRegs, next = append(t.paramRegs, RegOf(0)), 1
	}
	for param := range classfile.ParamTypes(t.method.Descriptor()) {
		t.paramRegs = append(t.paramRegs, RegOf(next))
		if next++; param.Slots() == 2 {
			t.paramRegs = append(t.paramRegs, secondHalf)
		}
	}
	for i, r := range t.paramRegs {
		if r == secondHalf {
			t.paramRegs[i] = RegOf(next)
			next++
		}
	}
}

// isStatic allows for old class initializers, which need not say so (JVMS §2.9.2).
func (t *Translator) isStatic() bool {
	return t.method.Flags.Has(classfile.AccStatic) || t.method.Name() == "<clinit>"
}

func (t *Translator) local(index int) Reg {
	if index < len(t.paramRegs) {
		return t.paramRegs[index]
	} else if t.closedUp != nil {
		return t.closedUp[index]
	}
	return RegOf(index)
}

func (t *Translator) markBlock(pc int) {
	if pc < len(t.blockAt) && t.blockAt[pc] == 0 {
		t.blocks = append(t.blocks, block{pc: pc, first: -1})
		t.blockAt[pc] = int32(len(t.blocks))
	}
}

func (t *Translator) lockMethod() {
	if !t.locked {
		return
	}
	op := MoveRef
	if t.isStatic() {
		op = OwnClass
	}
	t.emit(op).D = t.monitor
	t.emit(MonitorEnter).B = t.monitor
	t.lockedFrom = len(t.instrs)
}

// reach notes that a block can be entered with the present stack, which must be in place.
func (t *Translator) reach(id int32) { t.reachWith(id, t.stack, t.addresses) }

func (t *Translator) reachWith(id int32, stack []operand, addresses *storedAddress) {
	b := &t.blocks[id]
	if b.reachable {
		return
	}
	b.reachable, b.addresses = true, addresses
	if len(stack) > 0 {
		b.stack = slices.Clone(stack)
	}
	if b.pc <= t.cursor {
		t.late = append(t.late, id)
	}
}

// translateFrom translates a block, and those it falls into. Unreachable code is
// left out, because the old verifier has not checked it.
func (t *Translator) translateFrom(id int32) {
	b := &t.blocks[id]
	if !b.reachable || b.first >= 0 {
		return
	}
	t.stack, t.addresses, t.runStart = append(t.stack[:0], b.stack...), b.addresses, b.pc
	t.open(b)
	for pc := b.pc; ; {
		_ = t.in.Decode(t.code.Bytecode, pc) // survey has decoded it before
		t.depthBefore = len(t.stack)
		var goesOn bool
		if t.Hooks == 0 {
			goesOn = t.instruction()
		} else {
			goesOn = t.hookedInstruction()
		}
		if pc = t.in.Next(); !goesOn || t.blockAt[pc] != 0 && !t.fallInto(t.blockAt[pc]-1) {
			t.reachHandlers(pc)
			return
		}
	}
}

func (t *Translator) open(b *block) {
	b.first, t.blockStart, t.produced = len(t.instrs), len(t.instrs), false
}

// fallInto reports whether translation goes on in the block.
func (t *Translator) fallInto(id int32) bool {
	t.settle(0)
	b := &t.blocks[id]
	if b.first >= 0 {
		t.emit(Goto)
		t.jumpTo(b.pc)
		return false
	}
	b.reachable = true
	t.open(b)
	return true
}

// reachHandlers makes the handlers reachable that cover the code translated up to end.
func (t *Translator) reachHandlers(end int) {
	t.pending = slices.DeleteFunc(t.pending, func(h classfile.Handler) bool {
		if h.Start >= end || h.End <= t.runStart {
			return false
		}
		t.reachWith(t.blockAt[h.Target]-1, []operand{{kind: reference, reg: t.stackReg(0)}}, t.addresses)
		return true
	})
	t.runStart = end
}

// emit appends an instruction. The pointer is good until the next emit.
func (t *Translator) emit(op Op) *Instr {
	if t.probe != nil {
		t.probe.observe(t)
	}
	t.produced = false
	t.instrs = append(t.instrs, Make(op, t.in.PC))
	return &t.instrs[len(t.instrs)-1]
}

// last is the newest instruction if it may still be rewritten, or nil.
func (t *Translator) last() *Instr {
	if len(t.instrs) == t.blockStart {
		return nil
	}
	return &t.instrs[len(t.instrs)-1]
}

// jumpTo makes the newest instruction branch to a bytecode offset.
func (t *Translator) jumpTo(pc int) {
	id := t.blockAt[pc] - 1
	t.reach(id)
	t.jumps = append(t.jumps, jump{from: int32(len(t.instrs) - 1), block: id})
}

// link copies the instructions to their final place, and turns targets into pointers.
func (t *Translator) link() Body {
	instrs := slices.Clone(t.instrs)
	fuseRows(instrs)
	first := func(id int32) *Instr { return &instrs[t.blocks[id].first] }
	for _, j := range t.jumps {
		if j.block >= 0 {
			j.instr = int32(t.blocks[j.block].first)
		}
		instrs[j.from].P = unsafe.Pointer(&instrs[j.instr])
	}
	for _, s := range append(t.switches, t.returnSwitches()...) {
		table := &Switch{Keys: s.keys, Default: first(s.fallback), Targets: make([]*Instr, len(s.blocks)), Counts: make([]uint16, len(s.blocks)+1)}
		for i, id := range s.blocks {
			table.Targets[i] = first(id)
		}
		instrs[s.from].P = unsafe.Pointer(table)
	}
	body := Body{
		Entry: &instrs[0], Instrs: instrs, FrameSize: uintptr(t.frameSlots()) * slotSize,
		Thrown: t.stackReg(0), Monitor: t.monitor, LockedFrom: -1, Hooks: t.Hooks, IsConstructor: t.method.Name() == "<init>",
	}
	if t.locked {
		body.LockedFrom = t.lockedFrom
	}
	for _, h := range t.handlers {
		if id := t.blockAt[h.Target] - 1; t.blocks[id].reachable {
			body.Handlers = append(body.Handlers, Handler{Start: h.Start, End: h.End, CatchType: uint16(h.CatchType), Target: first(id)})
		}
	}
	return body
}
