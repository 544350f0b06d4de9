package graph

import (
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
)

// A guard is the range of an exception handler that catches linkage errors.
type guard struct {
	start, end int
	catches    Doubt
	// A handler for Throwable is no sign that the errors of everything it calls are
	// expected, so it excuses only the instructions that it covers itself.
	blanket bool
	// The range is that of the handler's own code, which runs when a look-up has failed.
	fallback bool
}

func guardsOf(code *classfile.Code, pool *classfile.Pool) (guards []guard) {
	for i := range code.NumHandlers() {
		h := code.Handler(i)
		name := pool.ClassName(h.CatchType)
		if isLookupFailure(name) {
			guards = append(guards, guard{start: h.Target, end: handlerEnd(code, h), fallback: true})
		}
		if name == "java/lang/Throwable" || name == "java/lang/Error" {
			if !rethrows(code, h.Target) {
				guards = append(guards, guard{h.Start, h.End, catchesAll, true, false})
			}
		} else if strings.HasSuffix(name, "Error") {
			if _, all := catching(classfile.BinaryName(name)); all != 0 {
				guards = append(guards, guard{h.Start, h.End, all, false, false})
			}
		}
	}
	return guards
}

func isLookupFailure(exception string) bool {
	name, inJDK := strings.CutPrefix(exception, "java/lang/")
	return inJDK && slices.Contains([]string{
		"ClassNotFoundException", "NoSuchMethodException", "NoSuchFieldException", "ReflectiveOperationException",
		"NoClassDefFoundError", "NoSuchMethodError", "NoSuchFieldError", "LinkageError",
	}, name)
}

// mostInstructions bounds a walk through the code of a handler.
const mostInstructions = 200

// handlerEnd returns where a handler's own code ends: where the guarded block jumps to or, if that returns, at the first exit.
func handlerEnd(code *classfile.Code, h classfile.Handler) int {
	var in classfile.Instruction
	if in.Decode(code.Bytecode, h.End) == nil && in.Op == classfile.OpGoto && in.Target > h.Target {
		return in.Target
	}
	pc, furthest := h.Target, h.Target
	for n := 0; n < mostInstructions && in.Decode(code.Bytecode, pc) == nil; n++ {
		if pc = in.Next(); in.Op.Format() == classfile.FormatBranch && in.Op != classfile.OpGoto {
			furthest = max(furthest, in.Target)
		} else if !in.Op.FallsThrough() && pc > furthest {
			break
		}
	}
	return pc
}

// rethrows reports whether the code from pc on ends in a throw, when it takes every jump and no branch.
func rethrows(code *classfile.Code, pc int) bool {
	var in classfile.Instruction
	for range mostInstructions {
		switch {
		case in.Decode(code.Bytecode, pc) != nil:
			return false
		case in.Op == classfile.OpGoto || in.Op.Format() == classfile.FormatBranch && in.Target > pc && endsInThrow(code, in):
			pc = in.Target
		case !in.Op.FallsThrough():
			return in.Op == classfile.OpAthrow
		default:
			pc = in.Next()
		}
	}
	return false
}

// endsInThrow reports whether the block that a forward branch skips ends in a throw, which only some errors then take.
func endsInThrow(code *classfile.Code, branch classfile.Instruction) bool {
	return branch.Target <= len(code.Bytecode) && classfile.Opcode(code.Bytecode[branch.Target-1]) == classfile.OpAthrow
}

// A flow follows a method's instructions in order, and estimates what it takes to get to each.
// It relies on the nested shape that compilers give to branches, and needs no control flow graph.
type flow struct {
	guards []guard
	// An instruction before these offsets can be jumped over: by any branch, or by one on a static flag.
	skippable, switchable int
	always                Doubt // holds for the rest of the method, as after an early return
	sinceFlag             int   // instructions since a static flag was read
	deadUntil             int   // the instructions before this offset follow one that is sure to throw
}

// throwsAt takes note that an instruction always throws, so that the rest of its try block is not run.
func (f *flow) throwsAt(pc int, code *classfile.Code) {
	for i := range code.NumHandlers() { // the innermost is first
		if h := code.Handler(i); h.Start <= pc && pc < h.End {
			if f.deadUntil = h.End; pc < f.skippable {
				f.deadUntil = min(h.End, f.skippable)
			}
			return
		}
	}
}

// at returns the doubts about an instruction that hold for what it calls, and those that hold for itself alone.
func (f *flow) at(pc int) (passed, local Doubt) {
	passed = f.always
	if pc < f.deadUntil {
		passed |= skipped
	}
	if pc < f.skippable {
		passed |= Conditional
	}
	if pc < f.switchable {
		passed |= optional
	}
	for _, g := range f.guards {
		if g.start <= pc && pc < g.end && g.fallback {
			passed |= optional | Fallback
		} else if g.start <= pc && pc < g.end {
			passed |= optional
			if local |= g.catches; !g.blanket {
				passed |= g.catches
			}
		}
	}
	return passed, passed | local
}

// pass takes note of an instruction once at has been asked about it.
func (f *flow) pass(in *classfile.Instruction, pool *classfile.Pool) {
	f.sinceFlag++
	switch format := in.Op.Format(); {
	case in.Op == classfile.OpGetstatic:
		f.sinceFlag = 0
	case in.Op == classfile.OpInvokestatic:
		if d := pool.MemberRef(in.Index).Descriptor; strings.HasSuffix(d, ")Z") || d == "()I" {
			f.sinceFlag = 0
		}
	case in.Op.IsReturn():
		if f.always |= Conditional; in.PC < f.switchable {
			f.always |= Switched
		}
	case format == classfile.FormatBranch || format == classfile.FormatBranch4 || in.NumCases() > 0:
		end := in.Target
		for i := range in.NumCases() {
			_, target := in.Case(i)
			end = max(end, target)
		}
		f.skippable = max(f.skippable, end)
		// The flag may be compared with a constant first. A jump out of a switched block skips its "else".
		if in.Op != classfile.OpGoto && f.sinceFlag <= 2 || in.PC < f.switchable {
			f.switchable = max(f.switchable, end)
		}
	}
}
