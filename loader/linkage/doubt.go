package linkage

import (
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/loader"
)

// A doubt is a set of reasons why a fault on some path through the code may do no harm.
type doubt uint16

const (
	conditional doubt = 1 << iota // the path takes a branch in a library
	switched                      // it hangs on a static flag or a handler, as optional features do
	guessed                       // it rests on a guess at what reflection does
	unmet                         // it is in a configuration that Spring skips, for want of a class

	// The path runs inside a handler for:
	catchesLinkage
	catchesNoClassDef
	catchesFormat
	catchesVersion
	catchesVerify
	catchesIncompatible
	catchesNoMethod
	catchesNoField
	catchesAccess
	catchesAbstract
	catchesInstantiation

	optional         = conditional | switched
	reflective       = conditional | guessed
	uncertain        = optional | guessed
	catchesAnyChange = catchesIncompatible | catchesNoMethod | catchesNoField | catchesAccess | catchesAbstract | catchesInstantiation
	catchesAll       = catchesLinkage | catchesNoClassDef | catchesFormat | catchesVersion | catchesVerify | catchesAnyChange
	skipped          = unmet | uncertain | catchesAll // nothing that is not run can throw
)

// catching returns the bit of an error, and the bits of all that a handler for it catches.
func catching(kind string) (itself, all doubt) {
	for _, e := range [...]struct {
		kind          string
		bit, subtypes doubt
	}{
		{loader.LinkageError, catchesLinkage, catchesAll},
		{loader.NoClassDefFoundError, catchesNoClassDef, 0},
		{loader.ClassFormatError, catchesFormat, catchesVersion},
		{loader.UnsupportedClassVersionError, catchesVersion, 0},
		{loader.VerifyError, catchesVerify, 0},
		{loader.IncompatibleClassChangeError, catchesIncompatible, catchesAnyChange},
		{loader.NoSuchMethodError, catchesNoMethod, 0},
		{loader.NoSuchFieldError, catchesNoField, 0},
		{loader.IllegalAccessError, catchesAccess, 0},
		{loader.AbstractMethodError, catchesAbstract, 0},
		{loader.InstantiationError, catchesInstantiation, 0},
	} {
		if e.kind == kind {
			return e.bit, e.bit | e.subtypes
		}
	}
	if kind == loader.ClassCircularityError || kind == bootstrapMethodError {
		return catchesLinkage, 0
	}
	return 0, 0
}

func (d doubt) catches(kind string) bool {
	bit, _ := catching(kind)
	return d&bit != 0
}

// A guard is the range of an exception handler that catches linkage errors.
type guard struct {
	start, end int
	catches    doubt
	// A handler for Throwable is no sign that the errors of everything it calls are
	// expected, so it excuses only the instructions that it covers itself.
	blanket bool
}

func guardsOf(code *classfile.Code, pool *classfile.Pool) (guards []guard) {
	for i := range code.NumHandlers() {
		h := code.Handler(i)
		name := pool.ClassName(h.CatchType)
		if name == "java/lang/Throwable" || name == "java/lang/Error" {
			if !rethrows(code, h.Target) {
				guards = append(guards, guard{h.Start, h.End, catchesAll, true})
			}
		} else if strings.HasSuffix(name, "Error") {
			if _, all := catching(classfile.BinaryName(name)); all != 0 {
				guards = append(guards, guard{h.Start, h.End, all, false})
			}
		}
	}
	return guards
}

// rethrows reports whether the code from pc on ends in a throw, when it takes every jump and no branch.
func rethrows(code *classfile.Code, pc int) bool {
	const patience = 200 // instructions
	var in classfile.Instruction
	for range patience {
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
	always                doubt // holds for the rest of the method, as after an early return
	sinceFlag             int   // instructions since a static flag was read
}

// at returns the doubts about an instruction that hold for what it calls, and those that hold for itself alone.
func (f *flow) at(pc int) (passed, local doubt) {
	passed = f.always
	if pc < f.skippable {
		passed |= conditional
	}
	if pc < f.switchable {
		passed |= optional
	}
	for _, g := range f.guards {
		if g.start <= pc && pc < g.end {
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
	case in.Op >= classfile.OpIreturn && in.Op <= classfile.OpReturn:
		if f.always |= conditional; in.PC < f.switchable {
			f.always |= switched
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
