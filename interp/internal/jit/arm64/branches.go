package arm64

import (
	"encoding/binary"

	"github.com/gojvm/gojvm/interp/internal/jit/back"
)

// A condition is a test of the flags. Each is next to its negation.
type condition uint8

const (
	equal condition = iota
	notEqual
	notBelow
	below
	negative
	notNegative
	_
	_
	above
	notAbove
	notLess
	less
	greater
	notGreater
)

func (c condition) negated() condition { return c ^ 1 }

// The instructions that hold a distance.
const (
	jump          instruction = 0x14000000
	call          instruction = 0x94000000
	jumpOnFlags   instruction = 0x54000000
	jumpOnZero    instruction = 0x34000000
	jumpOnNonZero instruction = 0x35000000
	labelAddress  instruction = 0x10000000
)

const (
	instructionSize = 4
	// Reach is how many bytes a call can span, and so bounds the space for code.
	Reach = 128 << 20
	// shortReach is how many instructions a conditional jump can span.
	shortReach = 1 << 18
)

// A fixup is an instruction that gets the distance to a label or, if that is not zero, to an address outside the code.
type fixup struct {
	at  int32
	to  back.Label
	far uintptr
}

func (a *assembler) here() int32 { return int32(len(a.code)) }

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

func (a *assembler) Offset(l back.Label) int { return int(a.labels[l]) * instructionSize }

func (a *assembler) refer(i instruction, to back.Label) {
	a.fixups = append(a.fixups, fixup{at: a.here(), to: to})
	a.emit(i)
}

// far jumps to, or calls, an address outside the code.
func (a *assembler) far(op instruction, address uintptr) {
	a.fixups = append(a.fixups, fixup{at: a.here(), far: address})
	a.emit(op)
}

func (a *assembler) Jump(to back.Label)                { a.refer(jump, to) }
func (a *assembler) jumpIf(c condition, to back.Label) { a.refer(jumpOnFlags|instruction(c), to) }

func (a *assembler) jumpIfZero(w width, r register, to back.Label) {
	a.refer(jumpOnZero.of(w)|field(r, 0), to)
}

func (a *assembler) jumpUnlessZero(w width, r register, to back.Label) {
	a.refer(jumpOnNonZero.of(w)|field(r, 0), to)
}

// skipIf jumps over what emit adds.
func (a *assembler) skipIf(c condition, emit func()) {
	over := a.NewLabel()
	a.jumpIf(c, over)
	emit()
	a.Bind(over)
}

func (a *assembler) jumpTo(r register) { a.unary(0xd61f0000, 0, r) }
func (a *assembler) callAt(r register) { a.unary(0xd63f0000, 0, r) }

// addressOf loads that of a label which is near.
func (a *assembler) addressOf(to register, l back.Label) { a.refer(labelAddress|field(to, 0), l) }

func (a *assembler) align(bytes int) {
	for len(a.code)*instructionSize%bytes != 0 {
		a.emit(nothing)
	}
}

// opposite is the conditional jump that is taken when i is not, if i is one.
func opposite(i instruction) (instruction, bool) {
	if i>>24 == jumpOnFlags>>24 {
		return i ^ 1, true
	}
	return i ^ jumpOnZero ^ jumpOnNonZero, i>>25&0x3f == jumpOnZero>>25
}

// lengthenJumps is for the rare function that a conditional jump cannot span. Each becomes its opposite, over a plain jump.
func (a *assembler) lengthenJumps() {
	if len(a.code) < shortReach {
		return
	}
	var code []instruction
	moved := make([]int32, len(a.code)+1)
	for at, i := range a.code {
		if skip, ok := opposite(i); ok {
			code, i = append(code, skip|2<<5), jump
		}
		code = append(code, i)
		moved[at+1] = int32(len(code))
	}
	for l, at := range a.labels {
		if at >= 0 {
			a.labels[l] = moved[at]
		}
	}
	for i := range a.fixups {
		a.fixups[i].at = moved[a.fixups[i].at+1] - 1
	}
	a.code = code
}

func (a *assembler) Link(address uintptr) []byte {
	for _, f := range a.fixups {
		target := int32((f.far - address) / instructionSize)
		if f.far == 0 {
			target = a.labels[f.to]
		}
		if i, distance := &a.code[f.at], instruction(target-f.at); *i == jump || *i == call {
			*i |= distance & (1<<26 - 1)
		} else {
			*i |= distance & (1<<19 - 1) << 5
		}
	}
	bytes := make([]byte, 0, len(a.code)*instructionSize)
	for _, i := range a.code {
		bytes = binary.LittleEndian.AppendUint32(bytes, uint32(i))
	}
	return bytes
}
