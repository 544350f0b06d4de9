package nullcause

import (
	"slices"

	cf "github.com/gojvm/gojvm/classfile"
)

// unknown is the source of a stack word that differs by the path taken.
const unknown = -1

// A state is what holds before an instruction.
type state struct {
	sources []int32 // for each stack word, the offset of the instruction that pushed it
	written uint64  // a bit for each of the first locals, set once it is assigned
}

func (s *state) isWritten(local int) bool { return local >= 64 || s.written>>local&1 != 0 }

// maxWords bounds the sum of all states' stacks. HotSpot also gives up there.
const maxWords = 1_000_000

// trace finds the state before each instruction. Like HotSpot, it goes over the code
// again only for instructions that it has not reached, so a store later in a loop
// does not rename a parameter.
func (a *analysis) trace() {
	a.states = map[int]*state{0: {}}
	for _, handler := range a.code.Handlers() {
		a.states[handler.Target] = &state{sources: []int32{unknown}}
	}
	for reached, again := 0, true; again && reached < len(a.states); {
		reached, again = len(a.states), false
		for in, err := range a.code.Instructions() {
			if err != nil || a.words > maxWords {
				return
			}
			if before := a.states[in.PC]; before != nil {
				a.flowFrom(&in, a.after(&in, before))
			} else {
				again = true
			}
		}
	}
}

func (a *analysis) flowFrom(in *cf.Instruction, after state) {
	switch in.Op.Format() {
	case cf.FormatBranch, cf.FormatBranch4, cf.FormatTableSwitch, cf.FormatLookupSwitch:
		a.merge(in.Target, after)
		for i := range in.NumCases() {
			_, target := in.Case(i)
			a.merge(target, after)
		}
	}
	if in.Op.FallsThrough() && in.Op != cf.OpJsr && in.Op != cf.OpJsrW {
		a.merge(in.Next(), after)
	}
}

func (a *analysis) merge(pc int, arriving state) {
	a.words += len(arriving.sources)
	known := a.states[pc]
	if known == nil {
		a.states[pc] = &state{slices.Clone(arriving.sources), arriving.written}
		return
	}
	known.written |= arriving.written
	for i := range min(len(known.sources), len(arriving.sources)) {
		if known.sources[i] != arriving.sources[i] {
			known.sources[i] = unknown
		}
	}
}

func (a *analysis) after(in *cf.Instruction, before *state) state {
	if in.Op == cf.OpCheckcast {
		return *before
	}
	pops, pushes := a.effect(in)
	depth := len(before.sources)
	after := state{slices.Clone(before.sources[:max(depth-pops, 0)]), before.written}
	if op := in.Op.Explicit(); op >= cf.OpIstore && op <= cf.OpAstore {
		after.written |= (1<<pops - 1) << in.Index
	}
	_, pattern, _ := in.Op.StackEffect()
	for i := range pushes {
		source := int32(in.PC)
		if in.Op >= cf.OpDup && in.Op <= cf.OpSwap && pops <= depth {
			source = before.sources[depth-int(pattern[i]-'0')]
		}
		after.sources = append(after.sources, source)
	}
	return after
}

// effect counts the words that an instruction pops and pushes.
func (a *analysis) effect(in *cf.Instruction) (pops, pushes int) {
	if pop, push, fixed := in.Op.StackEffect(); fixed {
		return words(pop), words(push)
	}
	switch in.Op {
	case cf.OpLdc, cf.OpLdcW:
		return 0, 1
	case cf.OpLdc2W:
		return 0, 2
	case cf.OpMultianewarray:
		return in.Value, 1
	case cf.OpInvokedynamic:
		return callEffect(a.pool.Dynamic(in.Index).Descriptor, 0)
	}
	switch descriptor := a.pool.MemberRef(in.Index).Descriptor; in.Op {
	case cf.OpGetstatic:
		return 0, cf.Type(descriptor).Slots()
	case cf.OpGetfield:
		return 1, cf.Type(descriptor).Slots()
	case cf.OpPutstatic:
		return cf.Type(descriptor).Slots(), 0
	case cf.OpPutfield:
		return 1 + cf.Type(descriptor).Slots(), 0
	case cf.OpInvokestatic:
		return callEffect(descriptor, 0)
	default:
		return callEffect(descriptor, 1)
	}
}

func callEffect(descriptor string, receivers int) (pops, pushes int) {
	for param := range cf.ParamTypes(descriptor) {
		pops += param.Slots()
	}
	return receivers + pops, cf.ReturnType(descriptor).Slots()
}

func words(kinds string) int {
	n := len(kinds)
	for _, kind := range kinds {
		if kind == 'J' || kind == 'D' {
			n++
		}
	}
	return n
}
