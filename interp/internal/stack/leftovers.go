package stack

import (
	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/ir"
)

// Liveness remembers which slots matter at an instruction. Stacks repeat the same few places.
type Liveness map[*ir.Instr][]bool

// DropLeftovers clears the references in the stack that no instruction will read,
// since Go's collector takes the whole stack for live.
func (s *Stack) DropLeftovers(live Liveness) {
	var translator ir.Translator
	clear(s.slots[s.base()+s.Top.Code.Slots():])
	clear(s.frames[s.Depth()+1:])
	if c := s.Compiled(); c != nil {
		c.dropLeftovers()
	}
	for fr, slots := range s.activations() {
		if live[fr.In] == nil {
			live[fr.In] = references(&translator, fr)
		}
		for i, keep := 0, live[fr.In]; i < len(slots); i++ {
			if i >= len(keep) || !keep[i] {
				slots[i].Ref = nil
			}
		}
	}
}

// references says which of a frame's slots may hold a reference that matters.
func references(translator *ir.Translator, fr Frame) []bool {
	code := fr.Code
	switch {
	case code.IsBridge && fr.In == code.Entry:
		return []bool{}
	case code.Method == nil:
		return []bool{true} // a result is on its way
	case code.IsStub() && fr.In != code.Entry:
		return []bool{true}
	case code.IsStub():
		live := make([]bool, 0, code.Method.Args)
		if !code.Method.Def.IsStatic() {
			live = append(live, true)
		}
		for param := range classfile.ParamTypes(code.Method.Def.Descriptor()) {
			live = append(live, param.IsReference())
		}
		return live
	}
	translator.Hooks = code.Hooks
	live, _ := translator.References(code.Pool.File().Pool, code.Member, code.Index(fr.In)) // it has been translated before
	return live
}
