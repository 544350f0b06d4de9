package verifier

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/gojvm/gojvm/classfile"
)

const (
	methodRules = "4.10.1.6"
	frameRules  = "4.10.1.4"
)

// A checker verifies a method in one pass, taking the frame at each branch
// target from the StackMapTable (JVMS §4.10.1). Its steps are in HotSpot's
// order, which decides the error for a method with several faults.
type checker struct {
	*machine
	frames []mapFrame
	watch  handlerWatch
}

func (c *checker) run() {
	for _, step := range [...]func(*checker){
		(*checker).findInstructions, (*checker).readHandlers, (*checker).checkLocalVariableTable,
		(*checker).readStackMap, (*checker).checkCode,
	} {
		if c.err == nil {
			step(c)
		}
	}
}

func (c *checker) findInstructions() {
	code := c.code.Bytecode
	for pc := 0; pc < len(code); {
		size := classfile.Opcode(code[pc]).Size()
		if size == 0 {
			size = c.irregularSize(pc)
		}
		if size == 0 || size > len(code)-pc {
			c.in.PC = pc
			c.reject(staticRules, "Bad instruction")
			return
		}
		c.starts.add(pc)
		pc += size
	}
	c.in.PC = -1
}

// HotSpot has opcodes of its own, from 202 on. Its type checker steps over them
// while it finds the instructions, and objects only on reaching one. So an
// exception table that no longer lines up is reported first, as another error.
const (
	firstPrivateOpcode = 202
	privateOpcodeSizes = "1" + "33333333333333333" + "14442433" + "ss" + "23133312" + "1" // s: as lookupswitch
)

// irregularSize returns the size that HotSpot finds for an instruction of no
// fixed size, even an illegal one. It is 0 if HotSpot gives up.
func (c *checker) irregularSize(pc int) int {
	code := c.code.Bytecode
	if c.in.Decode(code, pc) == nil {
		return c.in.Len
	}
	switch i := int(code[pc]) - firstPrivateOpcode; {
	case i < 0 || i >= len(privateOpcodeSizes):
		return 0
	case privateOpcodeSizes[i] != 's':
		return int(privateOpcodeSizes[i] - '0')
	}
	pairs := (pc+4)&^3 + 8
	if pairs > len(code) {
		return 0
	}
	return pairs - pc + 8*int(min(binary.BigEndian.Uint32(code[pairs-4:]), math.MaxUint16))
}

func (c *checker) readHandlers() {
	c.clearHandlers(c.code.NumHandlers())
	c.watch.declared, c.watch.fitted = makeSlots(c.code.MaxLocals), nil
	for i := 0; i < c.code.NumHandlers() && c.err == nil; i++ {
		h := c.code.Handler(i)
		switch catch := c.catchType(h.CatchType); {
		case !c.isInstruction(h.Start):
			c.malformed(methodRules, fmt.Sprint("Illegal exception table start_pc ", h.Start))
		case !c.isInstructionOrEnd(h.End) || h.End <= h.Start:
			c.malformed(methodRules, fmt.Sprint("Illegal exception table end_pc ", h.End))
		case !c.isInstruction(h.Target):
			c.malformed(methodRules, fmt.Sprint("Illegal exception table handler_pc ", h.Target))
		case !c.assignable(catch, throwableType):
			c.in.PC = h.Target
			c.rejectf(methodRules, "Catch type is not a subclass of Throwable in exception handler %d", h.Target).
				setMismatch("", c.describe(throwableType), c.describe(catch))
		default:
			if h.CatchType != 0 && catch == throwableType {
				c.load(catch) // HotSpot resolves it now, to need no memory when it is caught
			}
			c.addHandler(handler{h.Start, h.End, h.Target, catch})
		}
	}
	c.sortEdges()
}

func (c *checker) checkLocalVariableTable() {
	const countSize, entrySize = 2, 10
	for table := range c.code.Attributes() {
		if table.Name != "LocalVariableTable" {
			continue
		}
		for at := countSize; at+entrySize <= len(table.Data); at += entrySize {
			start, length := int(binary.BigEndian.Uint16(table.Data[at:])), int(binary.BigEndian.Uint16(table.Data[at+2:]))
			if !c.isInstruction(start) {
				c.malformed("4.7.13", fmt.Sprint("Illegal local variable table start_pc ", start))
			} else if !c.isInstructionOrEnd(start + length) {
				c.malformed("4.7.13", fmt.Sprint("Illegal local variable table length ", length))
			}
		}
	}
}

func (c *checker) checkCode() {
	reachable := true // from the instruction before
	for pc := 0; pc < len(c.code.Bytecode) && c.err == nil; pc = c.in.Next() {
		decodeErr := c.fetch(pc)
		if declared := c.frameAt(pc); declared != nil {
			if reachable {
				c.checkFit(&c.frame, declared, "Instruction type does not match stack map")
			}
			c.frame, c.startHeight = declared.frame, declared.height
		} else if !reachable {
			c.executing = false
			c.reject(methodRules, "Expecting a stack map frame")
		}
		if decodeErr != nil {
			c.rejectOpcode()
			return
		}

		// A handler sees the locals from before a store, but from after a constructor.
		covered, stores := c.cover(pc), isStore(c.in.Op)
		if covered && stores {
			c.checkHandlers()
		}
		if c.checkOperands(); c.err == nil {
			c.step(covered)
		}
		if covered && !stores {
			c.checkHandlers()
		}
		reachable = c.in.Op.FallsThrough()
	}
	if reachable {
		c.reject(methodRules, "Control flow falls through code end")
	}
}

func (c *checker) frameAt(pc int) *mapFrame {
	if uint(pc) >= uint(len(c.index)) || c.index[pc] == 0 {
		return nil
	}
	return &c.frames[c.index[pc]-1]
}

// requireFrame is frameAt for a place that control can jump to.
func (c *checker) requireFrame(pc int) *mapFrame {
	target := c.frameAt(pc)
	if target == nil {
		c.rejectf(methodRules, "Expecting a stackmap frame at branch target %d", pc)
	}
	return target
}

func (c *checker) jump(pc int) {
	if distance := pc - c.in.PC; max(distance, -distance) > math.MaxUint16 {
		c.rejectf(staticRules, "Illegal target of jump or branch (bci %d + offset %d)", c.in.PC, distance)
	}
	if target := c.requireFrame(pc); target != nil && c.err == nil {
		c.checkFit(&c.frame, target, "Inconsistent stackmap frames at branch target ")
	}
}

// checkFit requires that a frame is assignable to a declared one (JVMS
// §4.10.1.4). A reason that ends in a space is followed by the target's offset.
func (c *checker) checkFit(from *frame, to *mapFrame, reason string) {
	var slot, expected, found string
	if from.height != to.height {
		expected, found = fmt.Sprint("a stack of size ", to.height), fmt.Sprint("one of size ", from.height)
	} else if i := c.firstMisfit(&from.locals, &to.acceptedLocals, &to.locals, c.code.MaxLocals); i >= 0 {
		slot, expected, found = localSlot(i), c.describe(to.locals.get(i)), c.describe(from.locals.get(i))
	} else if i := c.firstMisfit(&from.stack, &to.acceptedStack, &to.stack, to.height); i >= 0 {
		slot, expected, found = stackSlot(i), c.describe(to.stack.get(i)), c.describe(from.stack.get(i))
	} else if from.flags&^to.flags != 0 {
		expected, found = "an initialized this", kindNames[uninitializedThisType]
	} else {
		to.acceptedLocals, to.acceptedStack = from.locals.share(), from.stack.share()
		return
	}
	if reason[len(reason)-1] == ' ' {
		reason += fmt.Sprint(to.pc)
	}
	c.reject(frameRules, reason).setMismatch(slot, expected, found).
		setFrames(c.snapshot(from, c.in.PC), c.snapshot(&to.frame, to.pc))
}

// firstMisfit returns the first slot of from that is not assignable to that of
// to, or -1. It skips those that equal a slot of accepted, which fits.
func (c *checker) firstMisfit(from, accepted, to *slots, limit int) int {
	if limit == 0 {
		return -1
	}
	c.scratch = c.differences(c.scratch[:0], from, accepted, limit, true)
	for _, i := range c.scratch {
		if !c.assignable(from.get(int(i)), to.get(int(i))) {
			return int(i)
		}
	}
	return -1
}
