package amd64

import (
	"encoding/binary"

	"github.com/gojvm/gojvm/interp/internal/jit/back"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

type register = back.Register

// The general registers, by their numbers in an instruction. Those from back.FirstFloat on are XMM0 and up.
const (
	rax register = iota
	rcx
	rdx
	rbx
	rsp
	rbp
	rsi
	rdi
	r8
	r9
	r10
	r11
	r12
	r13
	r14
	r15

	xmm14 = back.FirstFloat + 14
	xmm15 = back.FirstFloat + 15
)

// An operand is a register or an address.
type operand struct {
	base, index register
	scale       uint8
	isMemory    bool
	offset      int32
}

func in(r register) operand { return operand{base: r, index: back.NoRegister} }

func at(base register, offset int32) operand {
	return operand{base: base, index: back.NoRegister, isMemory: true, offset: offset}
}

func indexed(base, index register, scale uint8, offset int32) operand {
	return operand{base, index, scale, true, offset}
}

// A width is that of an instruction's operands.
type width uint8

const (
	bits8 width = iota
	bits16
	bits32
	bits64
)

func widthOf(t ssa.Type) width {
	if t.IsWide() {
		return bits64
	}
	return bits32
}

// A condition is the low half of the opcodes that test the flags. Each is next to its negation.
type condition uint8

const (
	overflow condition = iota
	_
	below
	notBelow
	equal
	notEqual
	notAbove
	above
	sign
	_
	parity
	noParity
	less
	notLess
	notGreater
	greater
)

func (c condition) negated() condition { return c ^ 1 }

// An arithmetic is one of the eight operations that share their encodings.
type arithmetic uint8

const (
	add arithmetic = iota
	or
	_
	_
	and
	sub
	xor
	compare
)

// The opcodes that have no method of their own. Those above 0xff start with 0x0f.
const (
	opLoadSigned32 = 0x63
	opTest         = 0x85
	opExchange     = 0x87
	opStore        = 0x89
	opLoad         = 0x8b
	opAddress      = 0x8d
	opMoveIf       = 0x0f40
	opMultiply     = 0x0faf
	opReplace      = 0x0fb1
	opLoadByte     = 0x0fb6
	opLoadChar     = 0x0fb7
	opLoadSigned8  = 0x0fbe
	opLoadSigned16 = 0x0fbf
	opFetchAdd     = 0x0fc1

	lockPrefix   = 0xf0
	repeatPrefix = 0xf3
	opReturn     = 0xc3
	opTrap       = 0xcc
)

// An assembler encodes instructions.
type assembler struct {
	code   []byte
	labels []int32 // offsets, or -1
	fixups []fixup
	// far are the jumps and calls to addresses outside the code.
	far []farJump
}

// A fixup is four bytes that get the distance to a label.
type fixup struct {
	at, from int32
	to       back.Label
}

type farJump struct {
	at int32
	to uintptr
}

func (a *assembler) here() int32 { return int32(len(a.code)) }

func (a *assembler) bytes(b ...byte) { a.code = append(a.code, b...) }

func (a *assembler) int32(n int32) { a.code = binary.LittleEndian.AppendUint32(a.code, uint32(n)) }

func (a *assembler) patch(at, n int32) { binary.LittleEndian.PutUint32(a.code[at:], uint32(n)) }

func fits8(n int64) bool  { return n == int64(int8(n)) }
func fits32(n int64) bool { return n == int64(int32(n)) }

func (a *assembler) NewLabel() back.Label {
	a.labels = append(a.labels, -1)
	return back.Label(len(a.labels) - 1)
}

func (a *assembler) Bind(l back.Label) { a.labels[l] = a.here() }

func (a *assembler) boundLabel() back.Label {
	l := a.NewLabel()
	a.Bind(l)
	return l
}

func (a *assembler) Offset(l back.Label) int { return int(a.labels[l]) }

// distance emits four bytes that lead from their end to a label.
func (a *assembler) distance(to back.Label) {
	a.fixups = append(a.fixups, fixup{a.here(), a.here() + 4, to})
	a.int32(0)
}

func (a *assembler) isNear(l back.Label) bool {
	return a.labels[l] >= 0 && fits8(int64(a.labels[l]-a.here()-2))
}

func (a *assembler) Jump(to back.Label) {
	if a.isNear(to) {
		a.bytes(0xeb, byte(a.labels[to]-a.here()-2))
		return
	}
	a.bytes(0xe9)
	a.distance(to)
}

func (a *assembler) jumpIf(c condition, to back.Label) {
	if a.isNear(to) {
		a.bytes(0x70+byte(c), byte(a.labels[to]-a.here()-2))
		return
	}
	a.bytes(0x0f, 0x80+byte(c))
	a.distance(to)
}

// skipIf jumps over what emit adds, which must be short.
func (a *assembler) skipIf(c condition, emit func()) {
	a.bytes(0x70+byte(c), 0)
	start := a.here()
	emit()
	if !fits8(int64(a.here() - start)) {
		panic("too far to skip")
	}
	a.code[start-1] = byte(a.here() - start)
}

func (a *assembler) farTo(address uintptr, opcode ...byte) {
	a.bytes(opcode...)
	a.far = append(a.far, farJump{a.here(), address})
	a.int32(0)
}

func (a *assembler) callFar(address uintptr)                { a.farTo(address, 0xe8) }
func (a *assembler) jumpFarIf(c condition, address uintptr) { a.farTo(address, 0x0f, 0x80+byte(c)) }

func (a *assembler) callIndirect(target operand) { a.op(bits32, 0xff, 2, target) }
func (a *assembler) jumpIndirect(target operand) { a.op(bits32, 0xff, 4, target) }

// addressOf loads that of a label.
func (a *assembler) addressOf(to register, l back.Label) {
	a.bytes(0x48|byte(to>>3)<<2, opAddress, byte(to&7)<<3|5)
	a.distance(l)
}

func (a *assembler) Link(address uintptr) []byte {
	for _, f := range a.fixups {
		a.patch(f.at, a.labels[f.to]-f.from)
	}
	for _, j := range a.far {
		a.patch(j.at, int32(j.to-address)-j.at-4)
	}
	return a.code
}

// extensions are the bits R, X and B of a prefix.
func extensions(r register, o operand) byte {
	rxb := byte(r&8)>>1 | byte(o.base&8)>>3
	if o.index != back.NoRegister {
		rxb |= byte(o.index&8) >> 2
	}
	return rxb
}

// op encodes an instruction with a register, or an extension of the opcode, and another operand.
func (a *assembler) op(w width, opcode int, r register, o operand) {
	if w == bits16 {
		a.bytes(0x66)
	}
	rex := extensions(r, o)
	if w == bits64 {
		rex |= 8
	}
	if rex != 0 || w == bits8 { // without which four of the byte registers are others
		a.bytes(0x40 | rex)
	}
	if opcode > 0xff {
		a.bytes(byte(opcode >> 8))
	}
	a.bytes(byte(opcode))
	a.operands(r, o)
}

func (a *assembler) operands(r register, o operand) {
	first := byte(r&7) << 3
	if !o.isMemory {
		a.bytes(0xc0 | first | byte(o.base&7))
		return
	}
	switch {
	case !fits8(int64(o.offset)):
		first |= 0x80
	case o.offset != 0 || o.base&7 == rbp:
		first |= 0x40
	}
	switch {
	case o.index != back.NoRegister:
		a.bytes(first|4, o.scale<<6|byte(o.index&7)<<3|byte(o.base&7))
	case o.base&7 == rsp:
		a.bytes(first|4, 0x24)
	default:
		a.bytes(first | byte(o.base&7))
	}
	if first&0x80 != 0 {
		a.int32(o.offset)
	} else if first&0x40 != 0 {
		a.bytes(byte(o.offset))
	}
}

// A vexOp is an instruction with a VEX prefix: from the low byte up its opcode, its map, and the bits W, L and pp.
type vexOp uint32

const (
	map0F   vexOp = 1 << 8
	map0F38 vexOp = 2 << 8
	map0F3A vexOp = 3 << 8
	with66  vexOp = 1 << 16
	withF3  vexOp = 2 << 16
	withF2  vexOp = 3 << 16
	vex256  vexOp = 4 << 16
	vexWide vexOp = 0x80 << 16

	loadVector    = withF3 | map0F | 0x6f
	storeVector   = withF3 | map0F | 0x7f
	copyVector    = map0F | 0x28
	andVector     = map0F | 0x54
	xorVector     = map0F | 0x57
	toVector      = with66 | map0F | 0x6e
	fromVector    = with66 | map0F | 0x7e
	equalBytes    = with66 | map0F | 0x74
	signsOfBytes  = with66 | map0F | 0xd7
	clearLowest   = map0F38 | 0xf3
	rotateRight   = withF2 | map0F3A | 0xf0
	shiftLeft     = with66 | map0F38 | 0xf7
	shiftSigned   = withF3 | map0F38 | 0xf7
	shiftUnsigned = withF2 | map0F38 | 0xf7
)

func (op vexOp) of(w width) vexOp {
	if w == bits64 {
		return op | vexWide
	}
	return op
}

// scalar is the form of an instruction for one float or double.
func scalar(t ssa.Type, opcode vexOp) vexOp {
	if t == ssa.Float {
		return withF3 | map0F | opcode
	}
	return withF2 | map0F | opcode
}

// vex encodes an instruction with up to three operands. An unused second one is zero.
func (a *assembler) vex(op vexOp, r, second register, o operand) {
	rxb, last := extensions(r, o), byte(op>>16)|^byte(second)&15<<3
	if opMap := byte(op >> 8); opMap == 1 && rxb&3 == 0 && op&vexWide == 0 {
		a.bytes(0xc5, ^rxb&4<<5|last)
	} else {
		a.bytes(0xc4, ^rxb&7<<5|opMap, last)
	}
	a.bytes(byte(op))
	a.operands(r, o)
}

func (a *assembler) load(w width, to register, from operand)    { a.op(w, opLoad, to, from) }
func (a *assembler) address(w width, to register, from operand) { a.op(w, opAddress, to, from) }

func (a *assembler) store(w width, to operand, from register) {
	if w == bits8 {
		a.op(w, opStore-1, from, to)
	} else {
		a.op(w, opStore, from, to)
	}
}

func (a *assembler) storeConstant(w width, to operand, n int32) {
	switch w {
	case bits8:
		a.op(w, 0xc6, 0, to)
		a.bytes(byte(n))
	case bits16:
		a.op(w, 0xc7, 0, to)
		a.bytes(byte(n), byte(n>>8))
	default:
		a.op(w, 0xc7, 0, to)
		a.int32(n)
	}
}

// loadConstant leaves the flags as they are.
func (a *assembler) loadConstant(to register, n int64) {
	switch {
	case n == int64(uint32(n)):
		if to >= r8 {
			a.bytes(0x41)
		}
		a.bytes(0xb8 + byte(to&7))
		a.int32(int32(n))
	case fits32(n):
		a.storeConstant(bits64, in(to), int32(n))
	default:
		a.bytes(0x48|byte(to>>3), 0xb8+byte(to&7))
		a.code = binary.LittleEndian.AppendUint64(a.code, uint64(n))
	}
}

func (a *assembler) zero(r register) { a.do(xor, bits32, r, in(r)) }

func (a *assembler) do(op arithmetic, w width, r register, o operand) { a.op(w, int(op)<<3|3, r, o) }

// doTo is do with the operands the other way round.
func (a *assembler) doTo(op arithmetic, w width, o operand, r register) { a.op(w, int(op)<<3|1, r, o) }

func (a *assembler) doConstant(op arithmetic, w width, o operand, n int32) {
	if fits8(int64(n)) {
		a.op(w, 0x83, register(op), o)
		a.bytes(byte(n))
	} else {
		a.op(w, 0x81, register(op), o)
		a.int32(n)
	}
}

func (a *assembler) test(w width, r register) { a.op(w, opTest, r, in(r)) }

func (a *assembler) testConstant(o operand, n int32) {
	a.op(bits32, 0xf7, 0, o)
	a.int32(n)
}

func (a *assembler) multiplyConstant(w width, to register, from operand, n int32) {
	a.op(w, 0x69, to, from)
	a.int32(n)
}

// The extensions of the opcodes that shift, and of those with one operand.
const (
	toTheLeft = 4
	unsigned  = 5
	signed    = 7

	negate           = 3
	multiplyUnsigned = 4
	multiplySigned   = 5
	divideSigned     = 7
)

func (a *assembler) shift(how register, w width, r register, count uint8) {
	a.op(w, 0xc1, how, in(r))
	a.bytes(count)
}

func (a *assembler) unary(how register, w width, o operand) { a.op(w, 0xf7, how, o) }

func (a *assembler) moveIf(c condition, w width, to register, from operand) {
	a.op(w, opMoveIf+int(c), to, from)
}

// setIf gives a whole register 1 or 0.
func (a *assembler) setIf(c condition, to register) {
	a.op(bits8, 0x0f90+int(c), 0, in(to))
	a.op(bits8, opLoadByte, to, in(to))
}

// count is POPCNT, LZCNT or TZCNT.
func (a *assembler) count(opcode int, w width, to register, from operand) {
	a.bytes(repeatPrefix)
	a.op(w, opcode, to, from)
}

const (
	opBitCount      = 0x0fb8
	opTrailingZeros = 0x0fbc
	opLeadingZeros  = 0x0fbd
)

// align pads with as few NOPs as it can.
func (a *assembler) align(to int) {
	nops := [...]string{"", "\x90", "\x66\x90", "\x0f\x1f\x00", "\x0f\x1f\x40\x00", "\x0f\x1f\x44\x00\x00", "\x66\x0f\x1f\x44\x00\x00",
		"\x0f\x1f\x80\x00\x00\x00\x00", "\x0f\x1f\x84\x00\x00\x00\x00\x00"}
	for len(a.code)%to != 0 {
		a.code = append(a.code, nops[min(to-len(a.code)%to, len(nops)-1)]...)
	}
}
