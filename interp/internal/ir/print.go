package ir

import (
	"fmt"
	"strings"
)

func (r Reg) String() string { return fmt.Sprint("r", r.Slot()) }

// String lists the body, an instruction a line, each with its index and its bytecode offset.
func (b *Body) String() string {
	var text strings.Builder
	for i := range b.Instrs {
		fmt.Fprintf(&text, "%d @%d %s\n", i, b.Instrs[i].PC(), b.format(&b.Instrs[i]))
	}
	for i := range b.Handlers {
		h := &b.Handlers[i]
		fmt.Fprintf(&text, "catch #%d @%d..%d -> %d\n", h.CatchType, h.Start, h.End, b.Index(h.Target))
	}
	return text.String()
}

func (b *Body) format(in *Instr) string {
	op := in.Op()
	words := []any{op}
	d, bKind, c, a := op.Operands()
	if d != Unused {
		words = []any{in.D, "=", op}
	}
	for _, operand := range add(add(add(nil, in.B, bKind), in.C, c), in.A, a) {
		words = append(words, operand.Reg)
	}
	switch {
	case op == Const || op == ReturnConst:
		words = append(words, in.Wide())
	case op.Has(UsesK):
		words = append(words, in.K)
	}
	if op.Has(Branches) && op.Has(WritesB|WritesC) {
		words = append(words, "step", int16(in.A))
	}
	for target := range in.Jumps() {
		words = append(words, "->", b.Index(target))
	}
	return strings.TrimSpace(fmt.Sprintln(words...))
}
