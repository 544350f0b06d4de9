package ssa

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/internal/printable"
	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/heap"
)

func (b *Block) String() string { return fmt.Sprint("b", b.ID) }

// String names a value, or spells a constant.
func (v *Value) String() string {
	switch {
	case v.Op != Const:
		return fmt.Sprint("v", v.ID)
	case v.Class != nil:
		return "<" + printable.String(v.Class.String()) + ">"
	case v.Ptr != nil:
		return fmt.Sprintf("%p", v.Ptr)
	case v.Type == Ref:
		return "null"
	}
	return fmt.Sprint(v.Int)
}

// Definition is the value's line in a listing.
func (v *Value) Definition() string {
	var words []any
	if v.Type != Void {
		words = append(words, v, v.Type, "=")
	}
	words = append(words, v.Op)
	if v.Op.Has(Conditional) {
		words = append(words, v.Cond)
	}
	if v.Mem != 0 {
		words = append(words, string(v.Mem))
	}
	for i, arg := range v.Args {
		if i == 0 && arg.IsConst() && (v.Op == Call || v.Op == CallVirtual) {
			words = append(words, printable.String((*heap.Method)(arg.Ptr).String()))
		} else {
			words = append(words, arg)
		}
	}
	if v.Int != 0 {
		words = append(words, fmt.Sprintf("[%d]", v.Int))
	}
	if v.Class != nil {
		words = append(words, printable.String(v.Class.String()))
	}
	if v.Reason != code.NoReason {
		words = append(words, "("+v.Reason.String()+")")
	}
	if v.State != nil {
		words = append(words, fmt.Sprintf("@%d.%d", v.State.Scope, v.State.Instr), slices.Collect(v.StateValues()))
	}
	return strings.TrimSpace(fmt.Sprintln(words...))
}

// String lists the function.
func (f *Func) String() string {
	var text strings.Builder
	for i, scope := range f.Scopes {
		fmt.Fprintf(&text, "@%d %s, from @%d.%d\n", i, printable.String(scope.Code.Method.String()), scope.Caller, scope.Call)
	}
	for _, b := range f.Blocks {
		fmt.Fprintf(&text, "%s: from %v, frequency %.3g\n", b, b.Preds, b.Frequency)
		for _, v := range slices.Concat(b.Phis, b.Values) {
			fmt.Fprintf(&text, "    %s\n", v.Definition())
		}
		if len(b.Succs) > 0 {
			fmt.Fprintf(&text, "    to %v\n", b.Succs)
		}
	}
	return text.String()
}
