package classfile

import "strconv"

// An Opcode is the first byte of an instruction.
type Opcode uint8

// A Format is the layout of an instruction's operands. The comments name the
// fields of [Instruction] that they are decoded into.
type Format uint8

// The operand formats.
const (
	FormatInvalid         Format = iota // not an opcode
	FormatNone                          // for iconst_1, dconst_0 and their like, Value
	FormatImplicitLocal                 // Index, which is part of the opcode, as in iload_2
	FormatLocal                         // Index of a local variable
	FormatByte                          // Value
	FormatShort                         // Value
	FormatConstant1                     // Index into the pool, in one byte
	FormatConstant                      // Index into the pool
	FormatIinc                          // Index of a local variable, and Value
	FormatBranch                        // Target
	FormatBranch4                       // Target, in four bytes
	FormatTableSwitch                   // Target (the default) and the cases
	FormatLookupSwitch                  // Target (the default) and the cases
	FormatInvokeInterface               // Index into the pool, and Value (the count)
	FormatInvokeDynamic                 // Index into the pool
	FormatArrayType                     // Value, for [ArrayElement]
	FormatMultiArray                    // Index into the pool, and Value (the dimensions)
	FormatWide                          // the prefix, which is decoded with what it modifies
)

// formatSizes holds the length of an instruction, or 0 where that varies.
var formatSizes = [FormatWide + 1]uint8{
	FormatNone: 1, FormatImplicitLocal: 1,
	FormatLocal: 2, FormatByte: 2, FormatConstant1: 2, FormatArrayType: 2,
	FormatShort: 3, FormatConstant: 3, FormatIinc: 3, FormatBranch: 3,
	FormatMultiArray: 4,
	FormatBranch4:    5, FormatInvokeInterface: 5, FormatInvokeDynamic: 5,
}

type opcodeInfo struct {
	name      string
	pop, push string
	format    Format
	implicit  int8 // the local variable or constant that is part of the opcode
	traits    uint8
}

// The traits of an opcode.
const (
	variableEffect = 1 << iota // its operands decide what it pops and pushes
	endsFlow
)

// String returns the mnemonic, such as "iload_0".
func (op Opcode) String() string {
	if !op.Valid() {
		return "opcode(" + strconv.Itoa(int(op)) + ")"
	}
	return opcodeTable[op].name
}

// Valid reports whether op may appear in a class file.
func (op Opcode) Valid() bool { return op.Format() != FormatInvalid }

// Format returns the layout of the operands.
func (op Opcode) Format() Format { return opcodeTable[op].format }

// Size returns the length of the instruction without a wide prefix, or 0 for
// the switches, wide itself and invalid opcodes.
func (op Opcode) Size() int { return int(formatSizes[op.Format()]) }

// FallsThrough reports whether the next instruction can run after this one.
// It counts jsr as a call that returns.
func (op Opcode) FallsThrough() bool { return opcodeTable[op].traits&endsFlow == 0 }

// IsReturn reports whether op is one of the six return instructions.
func (op Opcode) IsReturn() bool { return OpIreturn <= op && op <= OpReturn }

// Explicit turns a form like iload_2 into iload, and returns others unchanged.
func (op Opcode) Explicit() Opcode {
	switch {
	case op.Format() != FormatImplicitLocal:
		return op
	case op < OpIstore0:
		return OpIload + (op-OpIload0)/4
	default:
		return OpIstore + (op-OpIstore0)/4
	}
}

// StackEffect returns what the instruction pops and pushes, deepest first, one
// character a value: I, J, F, D, A (reference) or R (return address; astore also
// takes one). For pop, dup, swap and their variants the characters are digits
// that number stack words from the top: dup_x1 pops "21" and pushes "121".
//
// fixed is false if the effect depends on the operands, as for ldc, field
// accesses, invocations and multianewarray.
func (op Opcode) StackEffect() (pop, push string, fixed bool) {
	info := &opcodeTable[op]
	return info.pop, info.push, op.Valid() && info.traits&variableEffect == 0
}

// newarrayTypes lists element types from firstArrayType on (JVMS table 6.5.newarray-A).
const (
	newarrayTypes  = "ZCFDBSIJ"
	firstArrayType = 4
)

// ArrayElement returns the element type that newarray's operand stands for, or "".
func ArrayElement(atype int) Type {
	i := atype - firstArrayType
	if i < 0 || i >= len(newarrayTypes) {
		return ""
	}
	return Type(newarrayTypes[i : i+1])
}
