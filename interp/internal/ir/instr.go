// Package ir defines the register form that the interpreter runs, and
// translates bytecode into it.
//
// A frame is a row of slots: the locals, then the operand stack. Every value
// takes one slot, a long or double too. Operands name slots, so loads, stores
// and most stack shuffles need no instruction of their own.
package ir

import (
	"sync/atomic"
	"unsafe"
)

// A Reg names a frame slot by its offset in 8-byte words, which a processor can
// scale for free. A slot is two words: one for primitives, one for references.
type Reg uint16

// MaxSlots is the size of the largest frame that a Reg can address.
const MaxSlots = 1<<15 - 1

// RegOf names the slot with the given index.
func RegOf(slot int) Reg { return Reg(slot * 2) }

// Slot is the index of the slot that r names.
func (r Reg) Slot() int { return int(r / 2) }

// An Instr is one instruction. D is its destination and B and C its sources;
// the comments on the operations say what A, K and P hold.
type Instr struct {
	head uint32 // from the low byte up: the Op, the Shortcut, the bytecode offset
	D, A Reg
	B, C Reg
	K    int32
	P    unsafe.Pointer
}

// Op is the instruction's operation, which Patch may change at any time.
func (in *Instr) Op() Op { return Op(atomic.LoadUint32(&in.head)) }

// PC is the offset of the bytecode that the instruction came from.
func (in *Instr) PC() int { return int(atomic.LoadUint32(&in.head) >> 16) }

// Patch changes the operation of an instruction that other threads may be
// running. The operands that op reads must be in place before.
func (in *Instr) Patch(op Op) {
	atomic.StoreUint32(&in.head, uint32(in.PC())<<16|uint32(op))
}

// Shortcut is the operation with which the instruction does a call's work
// without making the call, or End if it is no such instruction.
func (in *Instr) Shortcut() Op { return Op(atomic.LoadUint32(&in.head) >> 8) }

// PatchShortcut is Patch, and also sets what Shortcut returns until the next Patch.
func (in *Instr) PatchShortcut(shortcut, op Op) {
	atomic.StoreUint32(&in.head, uint32(in.PC())<<16|uint32(shortcut)<<8|uint32(op))
}

// Steer changes the operation of a shortcut, unless a Patch has ended it.
func (in *Instr) Steer(op Op) {
	if head := atomic.LoadUint32(&in.head); Op(head>>8) != End && Op(head) != op {
		atomic.CompareAndSwapUint32(&in.head, head, head&^0xff|uint32(op))
	}
}

// become is Patch for an instruction that is still being translated.
func (in *Instr) become(op Op) { in.head = in.head&^0xff | uint32(op) }

// Wide is the 64-bit constant that overlays B, C and K.
func (in *Instr) Wide() int64 { return *(*int64)(unsafe.Pointer(&in.B)) }

// SetWide stores the constant that Wide returns.
func (in *Instr) SetWide(v int64) { *(*int64)(unsafe.Pointer(&in.B)) = v }

// Next is the following instruction. Every body ends with End, so there is one.
func (in *Instr) Next() *Instr {
	return (*Instr)(unsafe.Add(unsafe.Pointer(in), unsafe.Sizeof(*in)))
}

// Target is where a branch goes.
func (in *Instr) Target() *Instr { return (*Instr)(in.P) }

// Counts says how often a branch has been taken, and how often not. Both are halved when one is full.
// They overlay D, and threads update them with no lock.
func (in *Instr) Counts() *[2]uint8 { return (*[2]uint8)(unsafe.Pointer(&in.D)) }

// Switch is the table of a TableSwitch or LookupSwitch.
func (in *Instr) Switch() *Switch { return (*Switch)(in.P) }

// Make builds an instruction with no operands.
func Make(op Op, pc int) Instr { return Instr{head: uint32(pc)<<16 | uint32(op)} }

// A Switch maps keys to instructions.
type Switch struct {
	Keys    []int32 // ascending; nil in a TableSwitch, whose first key is K
	Targets []*Instr
	Default *Instr
	Counts  []uint16 // how often each target has been taken, up to a limit, and last the default
}

// A Handler is an entry of the exception table (JVMS §4.7.3).
type Handler struct {
	Start, End int // bytecode offsets
	CatchType  uint16
	Target     *Instr

	// Class is the *heap.Class of CatchType, once that is resolved. Ran says that it has caught something.
	Class unsafe.Pointer
	Ran   uint32
}

// A Body is a translated method.
type Body struct {
	Entry     *Instr
	FrameSize uintptr // in bytes
	Instrs    []Instr
	Handlers  []Handler
	Thrown    Reg // where a handler expects its exception
	Hooks     Hooks
	// IsConstructor says that the final fields must be visible to other threads when it returns.
	IsConstructor bool

	// A synchronized method holds the monitor of the object in Monitor from
	// the instruction with index LockedFrom on. Other methods have -1.
	Monitor    Reg
	LockedFrom int
}

// Index is the position of in among the body's instructions.
func (b *Body) Index(in *Instr) int {
	return int((uintptr(unsafe.Pointer(in)) - uintptr(unsafe.Pointer(b.Entry))) / unsafe.Sizeof(*in))
}

// slotSize is the size of a frame slot in bytes.
const slotSize = 16

// callSlack is how many slots a call may write beyond its arguments: it always
// copies two, and may append one.
const callSlack = 2

// NewStub builds the body of a method that is implemented in Go: the
// instruction op, which finds the arguments in the first slots and leaves the
// result in D, and a return.
func NewStub(op Op, p unsafe.Pointer, args int) Body {
	instrs := []Instr{Make(op, 0), Make(ReturnAny, 0), Make(End, 0)}
	instrs[0].P, instrs[0].K = p, int32(args)
	return Body{Entry: &instrs[0], Instrs: instrs, FrameSize: uintptr(args+callSlack) * slotSize, LockedFrom: -1}
}
