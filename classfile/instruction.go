package classfile

import (
	"errors"
	"fmt"
	"iter"
)

// The reasons why an instruction cannot be decoded.
var (
	ErrBadOpcode = errors.New("illegal opcode")
	ErrBadWide   = errors.New("wide modifies an instruction that has no wide form")
	ErrBadSwitch = errors.New("switch has a negative number of cases")
	ErrCodeEnds  = errors.New("instruction runs past the end of the code")
)

// An Instruction is a decoded instruction. Op's [Format] says which of Index,
// Value and Target are in use; the others are 0.
type Instruction struct {
	Op      Opcode // never OpWide
	Wide    bool   // whether it has the wide prefix
	PC, Len int    // both include the prefix
	Index   int    // of a local variable or a constant
	Value   int    // an immediate operand
	Target  int    // an offset from the start of the code, not checked

	cases []byte // a switch's jump table or pairs; a tableswitch's low is in Value
	pool  *Pool  // for String; may be nil
}

func s4(b []byte, at int) int { return int(int32(u4(b, at))) }

// Decode sets in to the instruction at code[pc], without allocating. It checks
// that the instruction is whole, not that its operands make sense. The error is
// one of [ErrBadOpcode], [ErrBadWide], [ErrBadSwitch] and [ErrCodeEnds].
func (in *Instruction) Decode(code []byte, pc int) error {
	if uint(pc) >= uint(len(code)) {
		*in = Instruction{PC: pc, pool: in.pool}
		return ErrCodeEnds
	}
	b := code[pc:]
	info := &opcodeTable[b[0]]
	in.Op, in.Wide, in.PC, in.Len = Opcode(b[0]), false, pc, int(formatSizes[info.format])
	in.Index, in.Value, in.Target = 0, 0, 0
	if in.Len > len(b) {
		return ErrCodeEnds
	}
	switch info.format {
	case FormatNone:
		in.Value = int(info.implicit)
	case FormatImplicitLocal:
		in.Index = int(info.implicit)
	case FormatLocal, FormatConstant1:
		in.Index = int(b[1])
	case FormatByte:
		in.Value = int(int8(b[1]))
	case FormatShort:
		in.Value = int(int16(u2(b, 1)))
	case FormatConstant, FormatInvokeDynamic:
		in.Index = u2(b, 1)
	case FormatIinc:
		in.Index, in.Value = int(b[1]), int(int8(b[2]))
	case FormatBranch:
		in.Target = pc + int(int16(u2(b, 1)))
	case FormatBranch4:
		in.Target = pc + s4(b, 1)
	case FormatInvokeInterface, FormatMultiArray:
		in.Index, in.Value = u2(b, 1), int(b[3])
	case FormatArrayType:
		in.Value = int(b[1])
	case FormatTableSwitch, FormatLookupSwitch:
		return in.decodeSwitch(b)
	case FormatWide:
		return in.decodeWide(b)
	default:
		return ErrBadOpcode
	}
	return nil
}

func (in *Instruction) decodeWide(b []byte) error {
	if len(b) < 2 {
		return ErrCodeEnds
	}
	op := Opcode(b[1])
	if op.Format() != FormatLocal && op != OpIinc {
		return ErrBadWide
	}
	in.Op, in.Wide, in.Len = op, true, 2*op.Size()
	if in.Len > len(b) {
		return ErrCodeEnds
	}
	in.Index = u2(b, 2)
	if op == OpIinc {
		in.Value = int(int16(u2(b, 4)))
	}
	return nil
}

func (in *Instruction) decodeSwitch(b []byte) error {
	in.cases = nil
	at := 4 - in.PC%4 // the operands are aligned
	start := at + 8
	if in.Op == OpTableswitch {
		start += 4
	}
	if start > len(b) {
		return ErrCodeEnds
	}
	in.Target = in.PC + s4(b, at)
	count := int64(s4(b, at+4))
	size := 8 * count
	if in.Op == OpTableswitch {
		in.Value = s4(b, at+4)
		if count = int64(s4(b, at+8)) - int64(in.Value) + 1; count == 0 {
			return ErrBadSwitch // low must not exceed high
		}
		size = 4 * count
	}
	switch {
	case count < 0:
		return ErrBadSwitch
	case size > int64(len(b)-start):
		return ErrCodeEnds
	}
	in.Len = start + int(size)
	in.cases = b[start:in.Len]
	return nil
}

// Next returns the offset of the following instruction.
func (in *Instruction) Next() int { return in.PC + in.Len }

// NumCases returns how many cases a switch has besides its default, and 0 for
// other instructions.
func (in *Instruction) NumCases() int {
	switch in.Op {
	case OpTableswitch:
		return len(in.cases) / 4
	case OpLookupswitch:
		return len(in.cases) / 8
	default:
		return 0
	}
}

// Case returns case i of a switch, or zeros if there is none.
func (in *Instruction) Case(i int) (key int32, target int) {
	switch {
	case i < 0 || i >= in.NumCases():
		return 0, 0
	case in.Op == OpTableswitch:
		return int32(in.Value + i), in.PC + s4(in.cases, 4*i)
	default:
		return int32(s4(in.cases, 8*i)), in.PC + s4(in.cases, 8*i+4)
	}
}

// InstructionAt decodes the instruction at an offset, with the errors of [Instruction.Decode].
func (c *Code) InstructionAt(pc int) (Instruction, error) {
	in := Instruction{pool: c.pool}
	err := in.Decode(c.Bytecode, pc)
	return in, err
}

// Instructions yields the instructions in order. If one cannot be decoded, it
// comes last, with a [*FormatError].
func (c *Code) Instructions() iter.Seq2[Instruction, error] {
	return func(yield func(Instruction, error) bool) {
		in := Instruction{pool: c.pool}
		for pc := 0; pc < len(c.Bytecode); pc = in.Next() {
			if err := in.Decode(c.Bytecode, pc); err != nil {
				yield(in, &FormatError{Offset: c.Offset + pc, Message: fmt.Sprintf("Bad instruction at offset %d: %v", pc, err)})
				return
			}
			if !yield(in, nil) {
				return
			}
		}
	}
}
