package arm64

import (
	"bytes"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/arch/arm64/arm64asm"

	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/jit/back"
)

const v1, v2, v3, v4 = back.FirstFloat + 1, back.FirstFloat + 2, back.FirstFloat + 3, back.FirstFloat + 4

func disassemble(t *testing.T, code []byte) (lines []string) {
	for word := range slices.Chunk(code, instructionSize) {
		decoded, err := arm64asm.Decode(word)
		require.NoError(t, err, "%x", word)
		lines = append(lines, strings.TrimSpace(arm64asm.GNUSyntax(decoded)))
	}
	return lines
}

func TestEncodings(t *testing.T) {
	var a assembler
	want := func(text string) {
		t.Helper()
		assert.Equal(t, text, strings.Join(disassemble(t, a.Link(Reach-instructionSize)), "; "))
		a = assembler{}
	}
	for w, kind := range map[width]string{bits32: "w s", bits64: "x d"} {
		sized := func(text string) {
			t.Helper()
			want(strings.NewReplacer("R", kind[:1], "F", kind[2:]).Replace(text))
		}
		for op, name := range map[instruction]string{
			and: "and", or: "orr", xor: "eor", andWithFlags: "ands", add: "add", sub: "sub", subWithFlags: "subs", multiply: "mul",
			divide: "sdiv", shiftLeft: "lsl", shiftUnsigned: "lsr", shiftSigned: "asr", rotateRight: "ror",
		} {
			a.do(op, w, 1, 17, 24)
			sized(name + " R1, R17, R24")
		}
		for op, name := range map[instruction]string{shiftLeft: "lsl", shiftUnsigned: "lsr", shiftSigned: "asr", rotateRight: "ror"} {
			for count := int64(1); count < w.bits(); count++ {
				a.shiftBy(op, w, 1, 19, count-w.bits())
				sized(fmt.Sprintf("%s R1, R19, #%d", name, count))
			}
		}
		for op, name := range map[instruction]string{choose: "csel", chooseIncrement: "csinc", chooseComplement: "csinv"} {
			a.doIf(op.of(w), less, 1, 2, 3)
			sized(name + " R1, R2, R3, lt")
		}
		a.ternary(multiplyAdd.of(w), 1, 2, 3, 4)
		a.ternary(multiplySub.of(w), 1, 2, 3, 4)
		a.trailingZeros(w, 1, 2)
		a.doShifted(add, w, 1, 2, 3, 4)
		sized("madd R1, R2, R3, R4; msub R1, R2, R3, R4; rbit R1, R2; clz R1, R1; add R1, R2, R3, lsl #4")
		a.move(w, 1, 2)
		a.compare(w, 1, zero)
		a.compareConstant(w, 1, -1314)
		a.doConstant(add, w, 1, 2, -0x5000)
		a.doConstant(sub, w, 1, 2, 0x1001)
		sized("mov R1, R2; cmp R1, Rzr; cmn R1, #0x522; sub R1, R2, #0x5, lsl #12; mov R27, #0x1001; sub R1, R2, R27")

		for op, name := range map[instruction]string{floatAdd: "fadd", floatSub: "fsub", floatMultiply: "fmul", floatDivide: "fdiv"} {
			a.encode(op.scalar(w), v1, f0, f1)
			sized(name + " F1, F30, F31")
		}
		for op, name := range map[instruction]string{
			floatCopy: "fmov", floatAbs: "fabs", floatNegate: "fneg", floatSqrt: "fsqrt", roundToNearest: "frintn", roundUp: "frintp", roundDown: "frintm",
		} {
			a.unary(op.scalar(w), v1, v2)
			sized(name + " F1, F2")
		}
		a.ternary(floatMultiplyAdd.scalar(w), v1, v2, v3, v4)
		a.encode(floatCompare.scalar(w), 0, v1, v2)
		a.doIf(floatChoose.scalar(w), above, v1, v2, v3)
		sized("fmadd F1, F2, F3, F4; fcmp F1, F2; fcsel F1, F2, F3, hi")
		a.unary(fromBits.of(w).scalar(w), v1, zero)
		a.unary(toBits.of(w).scalar(w), 1, v2)
		a.unary(fromInteger.of(w).scalar(bits64), v1, 2)
		a.unary(toInteger.of(bits64).scalar(w), 1, v2)
		sized("fmov F1, Rzr; fmov R1, F2; scvtf d1, R2; fcvtzs x1, F2")

		a.load(w, 1, at(frame, 4088))
		a.store(w, at(context, -8), v1)
		a.load(w, v1, at(2, 1<<15))
		sized("ldr R1, [x25,#4088]; stur F1, [x26,#-8]; mov x27, #0x8000; ldr F1, [x2,x27]")
		a.load(w, 1, address{2, 3, uint8(w), 16})
		a.store(w, address{2, 3, 0, 0}, zero)
		a.load(w, 1, address{2, 3, 1, 0})
		sized(fmt.Sprintf("add x27, x2, #0x10; ldr R1, [x27,x3,lsl #%d]; str Rzr, [x2,x3]; add x27, x2, x3, lsl #1; ldr R1, [x27]", w))
		a.ordered(loadAcquire, w, 1, at(2, 0), 0)
		a.ordered(storeRelease, w, 1, at(2, 24), 0)
		sized("ldar R1, [x2]; add x27, x2, #0x18; stlr R1, [x27]")

		start := a.boundLabel()
		a.jumpIfZero(w, 1, start)
		a.jumpUnlessZero(w, 1, start)
		sized("cbz R1, .+0x0; cbnz R1, .+0xfffffffffffffffc")
	}

	for op, text := range map[instruction]string{
		reverseBytes32: "rev w1, w2", reverseBytes64: "rev x1, x2", extendByte: "sxtb w1, w2", extendShort: "sxth w1, w2",
		extendChar: "uxth w1, w2", extendInt: "sxtw x1, w2", toFloat.scalar(bits64): "fcvt s1, d2", toDouble: "fcvt d1, s2",
		countBitsOfBytes: "cnt v1.8b, v2.8b", sumBytes: "addv b1, v2.8b", multiplyHigh: "smulh x1, x2, x0", multiplyHighUnsigned: "umulh x1, x2, x0",
	} {
		a.unary(op, 1, 2)
		want(text)
	}
	for c, name := range map[condition]string{
		equal: "eq", notEqual: "ne", notBelow: "cs", below: "cc", negative: "mi", notNegative: "pl",
		above: "hi", notAbove: "ls", notLess: "ge", less: "lt", greater: "gt", notGreater: "le",
	} {
		a.skipIf(c, func() { a.setIf(c, 1) })
		want("b." + name + " .+0x8; cset w1, " + name)
	}
	a.code = []instruction{fenceLoads, fenceStores, fenceAll, nothing, trap, ret}
	want("dmb ishld; dmb ishst; dmb ish; nop; brk #0x0; ret")
	a.transfer(loadingSigned, bits8, 1, at(2, 3))
	a.transfer(loadingSigned, bits16, 1, at(2, 3))
	a.load(bits16, 1, at(2, 4))
	a.store(bits8, at(2, 4095), 1)
	a.load(bits128, v1, at(2, 32))
	a.store(bits128, address{2, 3, 0, 0}, v1)
	want("ldrsb w1, [x2,#3]; ldursh w1, [x2,#3]; ldrh w1, [x2,#4]; strb w1, [x2,#4095]; ldr q1, [x2,#32]; str q1, [x2,x3]")
	a.ordered(loadAcquire, bits8, 1, at(2, 0), 0)
	a.ordered(storeRelease, bits16, 1, at(2, 0), 0)
	a.transferPair(storing, 1, 2, 3, 504)
	a.transferPair(loading, v1, v2, 3, -512)
	want("ldarb w1, [x2]; stlrh w1, [x2]; stp x1, x2, [x3,#504]; ldp d1, d2, [x3,#-512]")
	end := a.NewLabel()
	a.far(call, instructionSize) // from the end of the space
	a.addressOf(t1, end)
	a.Jump(end)
	a.jumpTo(t1)
	a.Bind(end)
	a.callAt(t1)
	want("bl .+0xfffffffff8000008; adr x17, .+0xc; b .+0x8; br x17; blr x17")
}

// The disassembler knows nothing after ARMv8.0, so Go's assembler stands in for it.
func TestAtomicEncodings(t *testing.T) {
	var a assembler
	source := "TEXT f(SB), 516, $0\n" // with no frame
	for w, suffix := range map[width]string{bits32: "W", bits64: "D"} {
		a.ordered(exchange, w, 1, at(2, 0), 19)
		a.ordered(fetchAdd, w, 1, at(2, 0), 19)
		a.ordered(replace, w, 1, at(2, 0), 19)
		source += fmt.Sprintf("SWPAL%s R19, (R2), R1\nLDADDAL%[1]s R19, (R2), R1\nCASAL%[1]s R19, (R2), R1\n", suffix)
	}
	path := filepath.Join(t.TempDir(), "atomics")
	require.NoError(t, os.WriteFile(path+".s", []byte(source), 0o600))
	command := exec.Command("go", "tool", "asm", "-p", "main", "-o", path+".o", path+".s")
	command.Env = append(os.Environ(), "GOARCH=arm64")
	output, err := command.CombinedOutput()
	require.NoError(t, err, "%s", output)
	object, err := os.ReadFile(path + ".o")
	require.NoError(t, err)
	assert.True(t, bytes.Contains(object, a.Link(0)), "%x", a.code)
}

// evaluate runs the moves that load a constant, and gives the last one's result.
func evaluate(t *testing.T, a *assembler) (n uint64) {
	for _, line := range disassemble(t, a.Link(0)) {
		operands := strings.Split(strings.ReplaceAll(line, ", lsl", ""), " #")
		number, err := strconv.ParseUint(operands[1], 0, 64)
		require.NoError(t, err, line)
		shift := 0
		if len(operands) > 2 {
			shift, _ = strconv.Atoi(operands[2])
		}
		switch strings.Fields(line)[0] {
		case "mov", "orr":
			n = number
		case "movk":
			n = n&^(0xffff<<shift) | number<<shift
		case "movn":
			n = ^(number << shift)
		default:
			require.Fail(t, "no move", line)
		}
	}
	return n
}

func TestConstants(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var n uint64
		for range 4 {
			n = n<<16 | []uint64{0, 0xffff, 0xff00, r.Uint64N(1 << 16)}[r.IntN(4)]
		}
		var wide, narrow assembler
		wide.loadConstant(bits64, 1, int64(n))
		narrow.loadConstant(bits32, 1, int64(n))
		require.Equal(t, n, evaluate(t, &wide))
		require.Equal(t, uint32(n), uint32(evaluate(t, &narrow)))
	}
}

func TestEveryBitPatternTakesOneInstruction(t *testing.T) {
	patterns := map[uint64]bool{}
	for period := 2; period <= 64; period *= 2 {
		for ones := 1; ones < period; ones++ {
			var n uint64
			for at := 0; at < 64; at += period {
				n |= (1<<ones - 1) << at
			}
			for rotation := range period {
				patterns[bits.RotateLeft64(n, rotation)] = true
			}
		}
	}
	for n := range patterns {
		var a assembler
		a.doConstant(xor, bits64, 1, 2, int64(n))
		want := []string{fmt.Sprintf("eor x1, x2, #%#x", n)}
		if n>>32 == n&(1<<32-1) {
			a.doConstant(and, bits32, 1, 2, int64(n))
			want = append(want, fmt.Sprintf("and w1, w2, #%#x", uint32(n)))
		}
		require.Equal(t, want, disassemble(t, a.Link(0)))
		for bit := range 64 {
			if _, ok := bitPattern(bits64, n^1<<bit); ok != patterns[n^1<<bit] {
				require.Failf(t, "wrong answer", "%#x", n^1<<bit)
			}
		}
	}
}

func TestJumpsInAHugeFunction(t *testing.T) {
	e := emitter{g: new(back.Generator)}
	start, end := e.boundLabel(), e.NewLabel()
	e.jumpIf(less, end)
	e.code = append(e.code, slices.Repeat([]instruction{nothing}, shortReach)...)
	e.jumpIfZero(bits64, 1, start)
	e.Bind(end)
	size := e.Finish()
	code := e.Link(0)
	require.Len(t, code, size)
	assert.Equal(t, []string{"b.ge .+0x8", "b .+0x10000c"}, disassemble(t, code[:8]))
	assert.Equal(t, []string{"cbnz x1, .+0x8", "b .+0xffffffffffeffff4", "brk #0x0"}, disassemble(t, code[e.Offset(end)-8:]))
}

func TestFrameSizes(t *testing.T) {
	for slots, want := range map[int]string{
		255: "sub x25, x25, #0xff0; brk #0x0",
		257: "b .+0x4; mov x27, #0x1010; sub x25, x25, x27; b .+0xfffffffffffffff8; brk #0x0",
	} {
		e := emitter{g: &back.Generator{Version: &code.Version{FrameSlots: slots}}}
		e.stepFrame(sub, frame)
		e.Finish()
		assert.Equal(t, want, strings.Join(disassemble(t, e.Link(0)), "; "))
	}
}

func TestStubsLeaveGosRegistersAlone(t *testing.T) {
	code, _ := Target{}.Stubs()
	for _, line := range disassemble(t, code) {
		assert.NotRegexp(t, `\b([wx](18|28|29)|w?sp)\b`, line)
	}
	assert.Zero(t, convention.General&back.SetOf(t0, t1, t2, t3, t4, 18, frame, context, overflow, 28, 29, link, zero))
}
