package ir

import (
	"errors"
	"fmt"
	"slices"
)

// Validate checks what the interpreter takes on trust in a fresh translation: that
// every operand lies in the frame, and that control stays within the body.
func (b *Body) Validate(source Source) error {
	last := len(b.Instrs) - 1
	if last < 1 || b.Entry != &b.Instrs[0] || b.Instrs[last].Op() != End {
		return errors.New("the body does not run from its entry to an End")
	}
	for i := range last {
		if problem := b.problemWith(i, source); problem != "" {
			return fmt.Errorf("instruction %d, %s, %s", i, b.Instrs[i].Op(), problem)
		}
	}
	for i := range b.Handlers {
		if !b.has(b.Handlers[i].Target) {
			return fmt.Errorf("handler %d lies outside the body", i)
		}
	}
	return nil
}

func (b *Body) has(in *Instr) bool {
	return uint(b.Index(in)) < uint(len(b.Instrs)-1) && in == &b.Instrs[b.Index(in)]
}

func (b *Body) problemWith(index int, source Source) string {
	in := &b.Instrs[index]
	switch op := in.Op(); {
	case op == End || op.String() == "" || op.Has(Symbolic) && op != Unresolved:
		return "is none that the translator emits"
	case in.PC() >= len(source.Bytecode):
		return "has no bytecode"
	case index == len(b.Instrs)-2 && !op.Has(Leaves):
		return "runs off the end"
	case op.Has(Switches) && !slices.IsSorted(in.Switch().Keys):
		return "has keys out of order"
	}
	for target := range in.Jumps() {
		if !b.has(target) {
			return "jumps out of the body"
		}
	}
	reads, writes := source.Accesses(in, nil, nil)
	for _, access := range append(reads, writes...) {
		if access.Reg%2 != 0 || uintptr(access.Reg.Slot())*slotSize >= b.FrameSize {
			return fmt.Sprintf("uses %s, which is not in the frame", access.Reg)
		}
	}
	return ""
}
