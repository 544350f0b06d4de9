package classfile

import (
	"bytes"
	"iter"
	"slices"
)

// A side is where added instructions go, relative to an instruction. The order is that of the code.
type side uint8

const (
	sideBefore side = iota
	sideInstead
	sideAfter
	sideOutside // before or after the whole of the code
)

// An insertion is a run of added instructions. Until the edits are applied they
// lie at the end of Bytecode, where labels and jumps treat them like any others.
type insertion struct {
	pc         int // of the instruction that it goes with; -1 at the entry, and edits.length at the end
	side       side
	start, end int // in Bytecode; end is set by Apply
}

// edits are the changes to a method body that have yet to be applied.
type edits struct {
	length     int // of the code that they change
	insertions []insertion
	lines      []LineNumber    // of the added instructions, whose offsets may not fit an attribute yet
	variables  []LocalVariable // likewise
	first      [1]insertion    // spares an allocation
}

// uneditedLength returns the length of the code without the instructions that edits add.
func (c *CodeBuilder) uneditedLength() int {
	if c.edits != nil {
		return c.edits.length
	}
	return len(c.Bytecode)
}

func (c *CodeBuilder) insert(pc int, where side) *CodeBuilder {
	if c.edits == nil {
		c.edits = &edits{length: len(c.Bytecode)}
		c.edits.insertions = c.edits.first[:0]
	}
	// This byte is never written. It tells a label at the end of one run from a label at the start of the next.
	c.Raw(byte(OpNop))
	c.edits.insertions = append(c.edits.insertions, insertion{pc: pc, side: where, start: c.PC()})
	return c
}

// Instructions yields the instructions as they were before the pending edits, so a
// loop may edit as it goes. Their offsets hold until [CodeBuilder.Apply].
// Branches to labels show their targets only after it.
func (c *CodeBuilder) Instructions() iter.Seq2[Instruction, error] {
	code := Code{Bytecode: c.Bytecode[:c.uneditedLength()]}
	if c.pool != nil {
		code.pool = c.pool.parsed
	}
	return code.Instructions()
}

// AtEntry makes the instructions that follow go to the start of the method. They
// run once for each call: no branch leads to them, and no handler covers them.
func (c *CodeBuilder) AtEntry() *CodeBuilder { return c.insert(-1, sideOutside) }

// Before makes the instructions that follow go before the one at pc. Branches
// to that one lead to them, and they share its handlers and line.
func (c *CodeBuilder) Before(pc int) *CodeBuilder { return c.insert(pc, sideBefore) }

// Replace removes the instruction at pc, and makes those that follow, if any, take its place.
func (c *CodeBuilder) Replace(pc int) *CodeBuilder { return c.insert(pc, sideInstead) }

// After makes the instructions that follow go after the one at pc. They share
// its handlers and line, and branches to the next instruction pass them by.
func (c *CodeBuilder) After(pc int) *CodeBuilder { return c.insert(pc, sideAfter) }

// AtEnd makes the instructions that follow go after all others, which suits a new handler.
func (c *CodeBuilder) AtEnd() *CodeBuilder { return c.insert(c.uneditedLength(), sideOutside) }

// LabelAt returns a label for the instruction at pc, together with what
// [CodeBuilder.Before] puts there. For the length of the code it marks the end.
func (c *CodeBuilder) LabelAt(pc int) Label {
	l := c.NewLabel()
	if pc < 0 || pc > c.uneditedLength() {
		c.pool.failf("offset %d is outside the code", pc)
		return l
	}
	c.labels[l-1] = pc
	return l
}

// NewLocal raises MaxLocals to make room for a variable, and returns its slot.
func (c *CodeBuilder) NewLocal(t Type) int {
	slot := max(c.MaxLocals, c.paramSlots)
	c.MaxLocals = slot + t.Slots()
	return slot
}

// CodeChanged reports whether a method's limits and frames may no longer be right:
// its body is new, or differs from the parsed one, or has another descriptor or class around it.
func (b *Builder) CodeChanged(m *MemberBuilder) bool {
	c := m.Code
	if c == nil {
		return false
	}
	if m.parsed == nil || b.parsed == nil || c.edits != nil || c.moved || len(c.jumps)+len(c.catches) > 0 ||
		b.This != b.parsed.This || b.Super != b.parsed.Super || b.Major > b.parsed.Major && b.parsed.Major < Java7 ||
		m.Descriptor != m.parsed.Descriptor() || (m.Flags ^ m.parsed.Flags).Has(AccStatic) ||
		(m.Name == "<init>") != (m.parsed.Name() == "<init>") {
		return true
	}
	old, _ := m.parsed.Code()
	oldFrames, _ := old.Attribute(stackMapName)
	var frames []byte
	if i := c.find(stackMapName); i >= 0 {
		frames = c.Attributes[i].Data
	}
	return c.MaxStack != old.MaxStack || c.MaxLocals != old.MaxLocals || !bytes.Equal(c.Bytecode, old.Bytecode) ||
		!bytes.Equal(frames, oldFrames.Data) || !slices.Equal(c.Handlers, old.Handlers())
}
