package classfile

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
)

// Apply carries out the pending edits and widens the branches that are too far.
// Labels, handlers, lines, local variables and type annotations follow their
// instructions, and go if none is left. Other attributes of the code, whose
// offsets would be wrong, are dropped. A handler from [CodeBuilder.Catch] comes
// before the older ones that enclose it, as an inner try does.
//
// If code has moved, its limits and frames must be stated anew: package rewrite
// does that, and calls Apply itself. Call it to see one pass's edits in the next,
// or to learn early of a method that outgrows 65,535 bytes: that error matches
// [ErrTooLarge]. After any error the pending edits are discarded.
func (c *CodeBuilder) Apply() error {
	if c.pool == nil {
		c.pool = newPoolBuilder()
	}
	err := c.apply()
	if err != nil && c.edits != nil {
		c.discardEdits()
	}
	return err
}

func (c *CodeBuilder) apply() error {
	if c.edits == nil && !slices.ContainsFunc(c.jumps, c.isFar) {
		if err := cmp.Or(checkCodeLength(len(c.Bytecode)), c.pool.err); err != nil || len(c.jumps) == 0 {
			return err
		}
		c.Bytecode = slices.Clone(c.Bytecode)
		c.resolveJumps(c.Bytecode)
		return c.pool.err
	}
	l := layout{from: c, buildScratch: buildScratches.Get().(*buildScratch)}
	defer buildScratches.Put(l.buildScratch)
	l.begin()
	for pass := 0; ; pass++ {
		l.copyCode()
		if err := cmp.Or(l.err, c.pool.err, checkCodeLength(len(l.code))); err != nil {
			return err
		}
		if !l.widen(pass) {
			break
		}
	}
	l.resolveBranches()
	handlers := l.moveHandlers()
	attributes := l.moveAttributes()
	if err := cmp.Or(l.err, c.pool.err); err != nil {
		return err
	}
	labels := slices.Clone(c.labels)
	for i, pc := range labels {
		if pc != unbound {
			labels[i] = l.offset(pc)
		}
	}
	c.Bytecode, c.Handlers, c.Attributes, c.labels = l.code, handlers, attributes, labels
	c.edits, c.jumps, c.catches, c.lastFrame, c.moved = nil, nil, nil, 0, true
	return nil
}

func (c *CodeBuilder) isFar(j jump) bool { return !j.wide && !fitsBranch(c.offsetOf(j.to)-j.from) }

func fitsBranch(distance int) bool { return int(int16(distance)) == distance }

func checkCodeLength(length int) error {
	if length <= maxCodeLength {
		return nil
	}
	return errorOfKind(ErrTooLarge, "the code would have %d bytes, but may have %d", length, maxCodeLength)
}

func (c *CodeBuilder) discardEdits() {
	e := c.edits
	c.Bytecode, c.edits = slices.Clip(c.Bytecode[:e.length]), nil
	c.jumps = slices.DeleteFunc(slices.Clone(c.jumps), func(j jump) bool { return j.from > e.length })
	isAdded := func(label int) bool {
		return label < 1 || label > len(c.labels) || c.labels[label-1] == unbound || c.labels[label-1] > e.length
	}
	c.catches = slices.DeleteFunc(slices.Clone(c.catches), func(h Handler) bool {
		return isAdded(h.Start) || isAdded(h.End) || isAdded(h.Target)
	})
}

// A layout puts the instructions of a CodeBuilder in their final order. Old
// offsets are those of its Bytecode, and new ones those of code.
type layout struct {
	from          *CodeBuilder
	*buildScratch              // its moves are by old offset, and its insertions in the order of the code
	length        int          // of the code that is edited
	far           map[int]bool // the old offsets of branches that need four bytes

	code     []byte
	handlers []int // the new number of each old handler, or -1
	err      error
}

// A move says where an old offset went.
type move struct {
	start   int32 // where branches and ranges meet it, which is before what was put before it
	own     int32 // of the instruction itself, or -1 if that is gone
	aligned bool  // false within an instruction; the offsets are then the next one's
}

// A branch is an operand in the new code that has yet to be written.
type branch struct {
	pc, target int // old offsets
	from, at   int // new offsets, of the instruction and the operand
	wide       bool
}

func (l *layout) begin() {
	c := l.from
	l.length, l.moves, l.insertions = c.uneditedLength(), append(l.moves[:0], make([]move, len(c.Bytecode)+1)...), l.insertions[:0]
	if c.edits != nil {
		l.insertions = append(l.insertions, c.edits.insertions...)
	}
	end := len(c.Bytecode)
	for i := len(l.insertions) - 1; i >= 0; i-- {
		if l.insertions[i].start > end {
			l.failf("the code was cut short while it was being edited")
			l.length, l.insertions = 0, nil
			break
		}
		l.insertions[i].end, end = end, l.insertions[i].start-1
	}
	slices.SortStableFunc(l.insertions, func(a, b insertion) int { return cmp.Or(a.pc-b.pc, int(a.side)-int(b.side)) })
	l.code = make([]byte, 0, len(c.Bytecode))
}

func (l *layout) failf(format string, args ...any) {
	if l.err == nil {
		l.err = fmt.Errorf(format, args...)
	}
}

func (l *layout) copyCode() {
	l.code, l.branches = l.code[:0], l.branches[:0]
	pending := l.insertions
	copyInsertions := func(pc int, where side) (found bool) {
		for ; len(pending) > 0 && pending[0].pc == pc && pending[0].side == where; pending = pending[1:] {
			l.copyRun(pending[0].start, pending[0].end)
			found = true
		}
		return found
	}
	copyInsertions(-1, sideOutside)
	var in Instruction
	for pc := 0; ; pc = in.Next() {
		untouched := l.length
		if len(pending) > 0 {
			untouched = min(pending[0].pc, untouched)
		}
		if pc = l.copyPlain(pc, untouched); pc >= l.length || !l.decode(&in, pc, l.length) {
			break
		}
		start := len(l.code)
		copyInsertions(pc, sideBefore)
		own := -1
		if !copyInsertions(pc, sideInstead) {
			own = len(l.code)
			l.copyInstruction(&in)
		}
		copyInsertions(pc, sideAfter)
		l.record(&in, start, own)
	}
	l.recordEnd(l.length)
	copyInsertions(l.length, sideOutside)
	if len(pending) > 0 {
		l.failf("there is no instruction at offset %d", pending[0].pc)
	}
}

// copyPlain copies instructions that need no change, up to a branch or to end, and returns where it has stopped.
func (l *layout) copyPlain(start, end int) (pc int) {
	old, shift := l.from.Bytecode, int32(len(l.code)-start)
	for pc = start; pc < end; {
		format := Opcode(old[pc]).Format()
		next := pc + int(formatSizes[format])
		if next == pc || next > end || format == FormatBranch || format == FormatBranch4 {
			break
		}
		l.moves[pc] = move{int32(pc) + shift, int32(pc) + shift, true}
		for pc++; pc < next; pc++ {
			l.moves[pc] = move{int32(next) + shift, int32(next) + shift, false}
		}
	}
	l.code = append(l.code, old[start:pc]...)
	return pc
}

func (l *layout) copyRun(start, end int) {
	var in Instruction
	for pc := start; pc < end && l.decode(&in, pc, end); pc = in.Next() {
		at := len(l.code)
		l.copyInstruction(&in)
		l.record(&in, at, at)
	}
	l.recordEnd(end)
}

func (l *layout) decode(in *Instruction, pc, end int) bool {
	if err := in.Decode(l.from.Bytecode[:end], pc); err != nil {
		l.failf("bad instruction at offset %d: %w", pc, err)
	}
	return l.err == nil
}

func (l *layout) record(in *Instruction, start, own int) {
	l.moves[in.PC] = move{int32(start), int32(own), true}
	for pc := in.PC + 1; pc < in.Next(); pc++ {
		l.moves[pc] = move{int32(len(l.code)), int32(len(l.code)), false}
	}
}

func (l *layout) recordEnd(pc int) { l.moves[pc] = move{int32(len(l.code)), -1, true} }

func (l *layout) copyInstruction(in *Instruction) {
	old := l.from.Bytecode
	switch in.Op.Format() {
	case FormatBranch, FormatBranch4:
		op := in.Op
		if l.far[in.PC] {
			op = l.widened(op)
		}
		l.code = append(l.code, byte(op))
		l.addBranch(in.PC, in.PC+1, in.Target, len(l.code)-1, op.Format() == FormatBranch4)
	case FormatTableSwitch, FormatLookupSwitch:
		from, at := len(l.code), (in.PC+4)&^3
		for l.code = append(l.code, byte(in.Op)); len(l.code)%4 != 0; {
			l.code = append(l.code, 0)
		}
		// After the default come the bounds and then targets, or the count and then keys and targets by turns.
		for word := 0; at < in.Next(); word, at = word+1, at+4 {
			if word == 0 || word >= 3 && (in.Op == OpTableswitch || word%2 == 1) {
				l.addBranch(in.PC, at, in.PC+s4(old, at), from, true)
			} else {
				l.code = append(l.code, old[at:at+4]...)
			}
		}
	default:
		l.code = append(l.code, old[in.PC:in.Next()]...)
	}
}

// widened returns the wide form of a branch. A conditional one has none, so
// this first appends the opposite test, which jumps over a goto_w.
func (l *layout) widened(op Opcode) Opcode {
	switch op {
	case OpGoto:
		return OpGotoW
	case OpJsr:
		return OpJsrW
	case OpIfnull, OpIfnonnull:
		op = OpIfnull + (OpIfnonnull - op)
	default:
		op = OpIfeq + ((op - OpIfeq) ^ 1)
	}
	l.code = append(l.code, byte(op), 0, byte(op.Size()+OpGotoW.Size()))
	return OpGotoW
}

// addBranch appends room for the operand that was at an old offset. A label for it overrides target.
func (l *layout) addBranch(pc, operand, target, from int, wide bool) {
	jumps := l.from.jumps
	if i, found := slices.BinarySearchFunc(jumps, operand, func(j jump, at int) int { return j.at - at }); found {
		target = l.from.offsetOf(jumps[i].to)
	}
	l.branches = append(l.branches, branch{pc, target, from, len(l.code), wide})
	if l.code = append(l.code, 0, 0); wide {
		l.code = append(l.code, 0, 0)
	}
}

// offset returns where an old offset went. Those past the end go to the end.
func (l *layout) offset(pc int) int { return int(l.moves[min(pc, len(l.moves)-1)].start) }

// target is offset for one that must not lie within an instruction.
func (l *layout) target(pc int) int {
	if uint(pc) >= uint(len(l.moves)) || !l.moves[pc].aligned {
		l.failf("a branch or handler refers to offset %d, where there is no instruction", pc)
		return 0
	}
	return l.offset(pc)
}

// widen marks the branches that do not reach, and reports whether there are new ones. Each
// can push another out of reach, so later passes also take those that are close to it.
func (l *layout) widen(pass int) bool {
	margin, before := 1<<min(pass, 15)-1, len(l.far)
	for _, b := range l.branches {
		if distance := l.target(b.target) - b.from; !b.wide && (!fitsBranch(distance-margin) || !fitsBranch(distance+margin)) {
			if l.far == nil {
				l.far = map[int]bool{}
			}
			l.far[b.pc] = true
		}
	}
	return len(l.far) > before
}

func (l *layout) resolveBranches() {
	for _, b := range l.branches {
		if distance := l.target(b.target) - b.from; b.wide {
			binary.BigEndian.PutUint32(l.code[b.at:], uint32(distance))
		} else {
			binary.BigEndian.PutUint16(l.code[b.at:], uint16(distance))
		}
	}
}
