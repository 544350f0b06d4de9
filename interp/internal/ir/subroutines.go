package ir

import (
	"cmp"
	"slices"
)

// subroutines is the state for jsr and ret (JVMS §4.10.2.5). A return address is
// the bytecode offset after the jsr, and ret is a switch over those offsets.
type subroutines struct {
	addresses *storedAddress
	byEntry   map[int32]*subroutine
}

// A storedAddress says which subroutine's return address a local holds. The
// verifier has proved that all paths to a ret agree, so following one is enough.
type storedAddress struct {
	local    int
	entry    int32
	previous *storedAddress
}

type subroutine struct {
	callers []caller
	rets    []int     // instructions
	stack   []operand // that the rets leave
}

type caller struct {
	resume    int32 // a block
	addresses *storedAddress
}

func (t *Translator) subroutineAt(entry int32) *subroutine {
	if t.byEntry == nil {
		t.byEntry = map[int32]*subroutine{}
	}
	if t.byEntry[entry] == nil {
		t.byEntry[entry] = &subroutine{}
	}
	return t.byEntry[entry]
}

func (t *Translator) callSubroutine() {
	entry, next := t.blockAt[t.in.Target]-1, t.in.Next()
	t.push(operand{isConstant: true, value: int64(next), subroutine: entry + 1})
	t.branch(Goto, 0, 0, 0)
	if next == len(t.blockAt) {
		return // the subroutine never returns
	}
	s, c := t.subroutineAt(entry), caller{t.blockAt[next] - 1, t.addresses}
	if s.callers = append(s.callers, c); len(s.rets) > 0 {
		t.reachWith(c.resume, s.stack, c.addresses)
	}
}

func (t *Translator) storeAddress(local int, entry int32) {
	t.reachHandlers(t.in.Next())
	t.addresses = &storedAddress{local, entry, t.addresses}
}

func (t *Translator) leaveSubroutine() {
	address := t.addresses
	for address.local != t.in.Index {
		address = address.previous
	}
	t.settle(0)
	t.emit(Ret).B = t.local(t.in.Index)
	s := t.subroutineAt(address.entry)
	s.rets, s.stack = append(s.rets, len(t.instrs)-1), slices.Clone(t.stack)
	for _, c := range s.callers {
		t.reachWith(c.resume, s.stack, c.addresses)
	}
}

func (t *Translator) returnSwitches() (switches []switchJump) {
	for _, s := range t.byEntry {
		slices.SortFunc(s.callers, func(a, b caller) int { return cmp.Compare(t.blocks[a.resume].pc, t.blocks[b.resume].pc) })
		var table switchJump // its default, the start of the method, is never taken
		for _, c := range s.callers {
			table.keys, table.blocks = append(table.keys, int32(t.blocks[c.resume].pc)), append(table.blocks, c.resume)
		}
		for _, table.from = range s.rets {
			switches = append(switches, table)
		}
	}
	return switches
}
