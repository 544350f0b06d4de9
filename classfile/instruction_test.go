package classfile_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gojvm/gojvm/classfile"
)

// everyInstruction has one method, with an instruction of each format.
func everyInstruction() *Builder {
	b := newClass(Java5)
	code := b.AddMethod(0, "m", "()V").NewCode(0, 0)
	start, end := code.Here(), code.NewLabel()
	code.Int(-1).Int(-128).Int(-129).Int(1<<20).Load("D", 3).Store("[I", 4).Local(OpRet, 256).Iinc(1, -1).Iinc(1, -300)
	code.Branch(OpGoto, start).Branch(OpJsrW, end).TableSwitch(end, -1, start, end).LookupSwitch(start, map[int32]Label{9: end, -9: start})
	code.Invoke(OpInvokeinterface, "T", "m", "(J)V").InvokeDynamic(0, "m", "(J)V").NewArray("J").MultiNewArray("[[I", 2)
	code.Bind(end).Return("F")
	return b
}

func TestInstructions(t *testing.T) {
	code, _ := reparse(t, everyInstruction()).Methods[0].Code()
	var got []string
	for in, err := range code.Instructions() {
		require.NoError(t, err)
		text := fmt.Sprint(in.PC, " ", in.Op, in.Wide, in.Index, in.Value, in.Target)
		for i := range in.NumCases() {
			key, target := in.Case(i)
			text += fmt.Sprintf(" %d:%d", key, target)
		}
		got = append(got, text)
	}
	assert.Equal(t, []string{
		"0 iconst_m1 false 0 -1 0", "1 bipush false 0 -128 0", "3 sipush false 0 -129 0", "6 ldc false 5 0 0",
		"8 dload_3 false 3 0 0", "9 astore false 4 0 0", "11 ret true 256 0 0", "15 iinc false 1 -1 0", "18 iinc true 1 -300 0",
		"24 goto false 0 0 0", "27 jsr_w false 0 0 100", "32 tableswitch false 0 -1 100 -1:0 0:100",
		"56 lookupswitch false 0 0 0 -9:0 9:100", "84 invokeinterface false 9 3 0", "89 invokedynamic false 10 0 0",
		"94 newarray false 0 11 0", "96 multianewarray false 12 2 0", "100 freturn false 0 0 0",
	}, got)

	// No instruction decodes from less than all its bytes.
	for in, err := range code.Instructions() {
		require.NoError(t, err)
		for end := in.PC; end < in.Next(); end++ {
			assert.ErrorIs(t, new(Instruction).Decode(code.Bytecode[:end], in.PC), ErrCodeEnds)
		}
	}
}

func TestBadInstructions(t *testing.T) {
	switchOf := func(op Opcode, operands ...int) []byte {
		return append([]byte{byte(op), 0, 0, 0, 0, 0, 0, 0}, U2s(operands...)...)
	}
	for _, c := range []struct {
		code []byte
		want error
	}{
		{[]byte{0xCA}, ErrBadOpcode},
		{[]byte{byte(OpWide), byte(OpIload0), 0, 0}, ErrBadWide},
		{switchOf(OpLookupswitch, -1, -1), ErrBadSwitch},
		{switchOf(OpLookupswitch, 0x2000, 0), ErrCodeEnds},
		{switchOf(OpTableswitch, 0, 1, 0, 0), ErrBadSwitch},
		{switchOf(OpTableswitch, 0x8000, 0, 0x7FFF, -1), ErrCodeEnds},
	} {
		assert.ErrorIs(t, new(Instruction).Decode(c.code, 0), c.want, "% x", c.code)
	}
}

func TestOpcodeTable(t *testing.T) {
	for op := range 256 {
		assert.Equal(t, op <= 0xC9, Opcode(op).Valid())
	}
	assert.Equal(t, []Opcode{OpFload, OpAstore, OpNop}, []Opcode{OpFload2.Explicit(), OpAstore3.Explicit(), OpNop.Explicit()})
	assert.True(t, OpJsr.FallsThrough())
	assert.False(t, OpAthrow.FallsThrough())
	for op, want := range map[Opcode]string{OpLshl: "JI J true", OpDastore: "AID  true", OpDupX1: "21 121 true", OpGetfield: "  false", 0xFF: "  false"} {
		pop, push, fixed := op.StackEffect()
		assert.Equal(t, want, fmt.Sprintf("%s %s %t", pop, push, fixed))
	}
}
