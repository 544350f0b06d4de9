package arm64

import (
	"math/bits"

	"github.com/gojvm/gojvm/interp/internal/jit/back"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

// A register is X0 and up or, from back.FirstFloat on, V0 and up.
type register = back.Register

// The registers that are never allocated.
const (
	// Any value's code, and any stub, may change these.
	t0, t1, t2, t3, t4 register = 16, 17, 13, 14, 15
	f0, f1                      = back.FirstFloat + 30, back.FirstFloat + 31

	frame   register = 25
	context register = 26
	// overflow takes the constants and addresses that an instruction has no room for.
	overflow register = 27
	link     register = 30
	// zero is the stack pointer as a base, and in an addition of a constant.
	zero register = 31
)

func isFloat(r register) bool { return r >= back.FirstFloat }

// A width is the logarithm of an operand's size in bytes.
type width uint8

const (
	bits8 width = iota
	bits16
	bits32
	bits64
	bits128
)

func widthOf(t ssa.Type) width {
	if t.IsWide() {
		return bits64
	}
	return bits32
}

func (w width) bits() int64 { return 8 << w }

// An instruction is all of one, or its opcode with zeros for the operands. Those for integers have 32 bits unless of says otherwise.
type instruction uint32

func (i instruction) of(w width) instruction { return i | instruction(w&1)<<31 }

// The operations on two registers, of which do shifts the second and doConstant replaces it.
const (
	and          instruction = 0x0a000000
	or           instruction = 0x2a000000
	xor          instruction = 0x4a000000
	andWithFlags instruction = 0x6a000000
	add          instruction = 0x0b000000
	sub          instruction = 0x4b000000
	subWithFlags instruction = 0x6b000000

	arithmeticBit instruction = 1 << 24
	subtractBit   instruction = 1 << 30
)

// More operations on two registers, and then those on one.
const (
	divide               instruction = 0x1ac00c00
	shiftLeft            instruction = 0x1ac02000
	shiftUnsigned        instruction = 0x1ac02400
	shiftSigned          instruction = 0x1ac02800
	rotateRight          instruction = 0x1ac02c00
	multiply             instruction = 0x1b007c00
	multiplyHigh         instruction = 0x9b407c00
	multiplyHighUnsigned instruction = 0x9bc07c00

	reverseBits    instruction = 0x5ac00000
	reverseBytes32 instruction = 0x5ac00800
	reverseBytes64 instruction = 0xdac00c00
	leadingZeros   instruction = 0x5ac01000
	extendByte     instruction = 0x13001c00
	extendShort    instruction = 0x13003c00
	extendChar     instruction = 0x53003c00
	extendInt      instruction = 0x93407c00
)

// These give their first operand if a condition holds, and otherwise the second, that plus one, or its complement.
const (
	choose           instruction = 0x1a800000
	chooseIncrement  instruction = 0x1a800400
	chooseComplement instruction = 0x5a800000
)

// These add a product to a third register, or take it from that.
const (
	multiplyAdd instruction = 0x1b000000
	multiplySub instruction = 0x1b008000
)

// The operations on floats, or by scalar on doubles. The last four have an integer on one side.
const (
	floatMultiply    instruction = 0x1e200800
	floatDivide      instruction = 0x1e201800
	floatAdd         instruction = 0x1e202800
	floatSub         instruction = 0x1e203800
	floatMultiplyAdd instruction = 0x1f000000
	floatCompare     instruction = 0x1e202000
	floatChoose      instruction = 0x1e200c00
	floatCopy        instruction = 0x1e204000
	floatAbs         instruction = 0x1e20c000
	floatNegate      instruction = 0x1e214000
	floatSqrt        instruction = 0x1e21c000
	toFloat          instruction = 0x1e224000
	toDouble         instruction = 0x1e22c000
	roundToNearest   instruction = 0x1e244000
	roundUp          instruction = 0x1e24c000
	roundDown        instruction = 0x1e254000

	fromInteger instruction = 0x1e220000
	toInteger   instruction = 0x1e380000
	fromBits    instruction = 0x1e270000
	toBits      instruction = 0x1e260000
)

func (i instruction) scalar(w width) instruction { return i | instruction(w&1)<<22 }

// The operations on the eight bytes of a double's register.
const (
	countBitsOfBytes instruction = 0x0e205800
	sumBytes         instruction = 0x0e31b800
)

// The instructions with no operand.
const (
	fenceLoads  instruction = 0xd50339bf // DMB ISHLD
	fenceStores instruction = 0xd5033abf // DMB ISHST
	fenceAll    instruction = 0xd5033bbf // DMB ISH
	nothing     instruction = 0xd503201f
	trap        instruction = 0xd4200000
	ret         instruction = 0xd65f03c0
)

// An assembler encodes instructions.
type assembler struct {
	code   []instruction
	labels []int32 // indexes in code, or -1
	fixups []fixup
}

func (a *assembler) emit(i instruction) { a.code = append(a.code, i) }

func field(r register, position uint) instruction { return instruction(r&31) << position }

// encode fills the three fields in which most instructions have their registers.
func (a *assembler) encode(i instruction, to, x, y register) {
	a.emit(i | field(to, 0) | field(x, 5) | field(y, 16))
}

func (a *assembler) unary(op instruction, to, x register) { a.encode(op, to, x, 0) }

func (a *assembler) do(op instruction, w width, to, x, y register) { a.encode(op.of(w), to, x, y) }

// doShifted is do with y<<count.
func (a *assembler) doShifted(op instruction, w width, to, x, y register, count uint8) {
	a.do(op|instruction(count)<<10, w, to, x, y)
}

func (a *assembler) ternary(op instruction, to, x, y, z register) {
	a.encode(op|field(z, 10), to, x, y)
}

func (a *assembler) doIf(op instruction, c condition, to, x, y register) {
	a.encode(op|instruction(c)<<12, to, x, y)
}

// setIf gives a register 1 or 0.
func (a *assembler) setIf(c condition, to register) {
	a.doIf(chooseIncrement, c.negated(), to, zero, zero)
}

func (a *assembler) move(w width, to, from register) { a.do(or, w, to, zero, from) }

func (a *assembler) compare(w width, x, y register) { a.do(subWithFlags, w, zero, x, y) }

func (a *assembler) compareConstant(w width, x register, n int64) {
	a.doConstant(subWithFlags, w, zero, x, n)
}

func (a *assembler) trailingZeros(w width, to, x register) {
	a.unary(reverseBits.of(w), to, x)
	a.unary(leadingZeros.of(w), to, to)
}

// doConstant is do with any number, for the operations from and to subWithFlags.
func (a *assembler) doConstant(op instruction, w width, to, x register, n int64) {
	if w == bits32 {
		n = int64(int32(n))
	}
	if short, ok := withConstant(op, w, n); ok {
		a.unary(short.of(w), to, x)
		return
	}
	a.loadConstant(w, overflow, n)
	a.do(op, w, to, x, overflow)
}

// withConstant is the form of an operation that holds a number, if there is one.
func withConstant(op instruction, w width, n int64) (instruction, bool) {
	const arithmetic, logical, whichOperation, times4096 = 0x11000000, 0x12000000, 3 << 29, 1 << 22
	if op&arithmeticBit == 0 {
		pattern, ok := bitPattern(w, uint64(n))
		return logical | op&whichOperation | pattern, ok
	}
	if n < 0 {
		op, n = op^subtractBit, -n
	}
	op = arithmetic | op&whichOperation
	if n&^0xfff == 0 {
		return op | instruction(n)<<10, true
	}
	return op | times4096 | instruction(n>>12)<<10, n&^0xfff000 == 0
}

// bitPattern encodes a number that repeats one rotated run of ones, at a period that is a power of two.
func bitPattern(w width, n uint64) (fields instruction, ok bool) {
	if w == bits32 {
		n = n<<32 | n&(1<<32-1)
	}
	if n == 0 || ^n == 0 {
		return 0, false
	}
	start := bits.TrailingZeros64(n &^ bits.RotateLeft64(n, 1)) // of a run
	aligned := bits.RotateLeft64(n, -start)
	ones := bits.TrailingZeros64(^aligned)
	period := ones + bits.LeadingZeros64(aligned)
	fields = instruction(period>>6<<12|-start&(period-1)<<6|(-2*period|(ones-1))&63) << 10
	return fields, bits.RotateLeft64(n, period) == n
}

// loadConstant sets a register 16 bits at a time, starting from all zeros or all ones.
func (a *assembler) loadConstant(w width, to register, n int64) {
	const fromOnes, fromZeros, keeping instruction = 0x12800000, 0x52800000, 0x72800000
	var parts [4]uint16
	var zeros, ones int
	for i := range parts[:w.bits()/16] {
		switch parts[i] = uint16(n >> (16 * i)); parts[i] {
		case 0:
			zeros++
		case 0xffff:
			ones++
		}
	}
	if short, ok := withConstant(or, w, n); ok && max(zeros, ones) < int(w.bits()/16)-1 {
		a.unary(short.of(w), to, zero)
		return
	}
	op, blank := fromZeros, uint16(0)
	if ones > zeros {
		op, blank = fromOnes, 0xffff
	}
	for i, part := range parts[:w.bits()/16] {
		if part == blank && (i > 0 || max(zeros, ones) < int(w.bits()/16)) {
			continue
		}
		if op == fromOnes {
			part = ^part
		}
		a.emit(op.of(w) | instruction(i)<<21 | instruction(part)<<5 | field(to, 0))
		op = keeping
	}
}

// shiftBy is do with a constant count, for the operations from shiftLeft to rotateRight.
func (a *assembler) shiftBy(op instruction, w width, to, x register, count int64) {
	const signedField, unsignedField, extract instruction = 0x13000000, 0x53000000, 0x13800000
	last := w.bits() - 1
	count &= last
	bitField := func(op instruction, rotation, end int64) {
		a.unary(op.of(w).scalar(w)|instruction(rotation<<16|end<<10), to, x)
	}
	switch op {
	case shiftLeft:
		bitField(unsignedField, -count&last, last-count)
	case shiftUnsigned:
		bitField(unsignedField, count, last)
	case shiftSigned:
		bitField(signedField, count, last)
	default:
		bitField(extract, int64(x), count)
	}
}
