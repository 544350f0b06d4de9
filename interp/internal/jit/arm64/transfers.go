package arm64

import "github.com/gojvm/gojvm/interp/internal/jit/back"

// An address is base + index<<scale + offset. Few of them fit one instruction.
type address struct {
	base, index register
	scale       uint8
	offset      int32
}

func at(base register, offset int32) address { return address{base, back.NoRegister, 0, offset} }

// The directions of a transfer. The last extends the sign to 32 bits.
const (
	storing       instruction = 0 << 22
	loading       instruction = 1 << 22
	loadingSigned instruction = 3 << 22
)

func (a *assembler) load(w width, to register, from address)  { a.transfer(loading, w, to, from) }
func (a *assembler) store(w width, to address, from register) { a.transfer(storing, w, from, to) }

// transfer moves a register of either kind to or from any address.
func (a *assembler) transfer(op instruction, w width, r register, m address) {
	const unscaled, scaled, indexed, scaledIndex, vector = 0x38000000, 0x39000000, 0x38206800, 1 << 12, 1 << 26
	if op |= instruction(w&3)<<30 | instruction(w>>2)<<23; isFloat(r) {
		op |= vector
	}
	switch {
	case m.index == back.NoRegister && m.offset&^(0xfff<<w) == 0:
		a.unary(op|scaled|instruction(m.offset>>w)<<10, r, m.base)
	case m.index == back.NoRegister && m.offset >= -256 && m.offset < 256:
		a.unary(op|unscaled|instruction(m.offset&0x1ff)<<12, r, m.base)
	case m.index == back.NoRegister:
		a.loadConstant(bits64, overflow, int64(m.offset))
		a.encode(op|indexed, r, m.base, overflow)
	case m.scale == 0:
		a.encode(op|indexed, r, a.resolve(overflow, at(m.base, m.offset)), m.index)
	case m.scale == uint8(w):
		a.encode(op|indexed|scaledIndex, r, a.resolve(overflow, at(m.base, m.offset)), m.index)
	default:
		a.unary(op|scaled, r, a.resolve(overflow, m))
	}
}

// resolve returns a register that holds an address: its base if that will do, and else the one given, which is not its index.
func (a *assembler) resolve(to register, m address) register {
	if m.offset != 0 {
		a.doConstant(add, bits64, to, m.base, int64(m.offset))
		m.base = to
	}
	if m.index != back.NoRegister {
		a.doShifted(add, bits64, to, m.base, m.index, m.scale)
		m.base = to
	}
	return m.base
}

// transferPair moves two words of one kind, at an offset from -512 to 504.
func (a *assembler) transferPair(op instruction, first, second, base register, offset int32) {
	const general, vector instruction = 0xa9000000, 0x6d000000
	if isFloat(first) {
		op |= vector
	} else {
		op |= general
	}
	a.unary(op|instruction(offset/8&0x7f)<<15|field(second, 10), first, base)
}

// The ordered accesses, which are sequentially consistent among themselves, as those of sync/atomic are.
const (
	loadAcquire  instruction = 0x08dffc00
	storeRelease instruction = 0x089ffc00
	exchange     instruction = 0x38e08000 // stores the operand, and loads r
	fetchAdd     instruction = 0x38e00000
	replace      instruction = 0x08e0fc00 // stores r if it finds the operand, and loads the operand
)

// ordered makes such an access, with general registers. The first two have no operand.
func (a *assembler) ordered(op instruction, w width, r register, m address, operand register) {
	a.encode(op|instruction(w)<<30, r, a.resolve(overflow, m), operand)
}
