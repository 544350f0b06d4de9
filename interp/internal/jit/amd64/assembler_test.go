package amd64

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/arch/x86/x86asm"

	"github.com/gojvm/gojvm/interp/internal/jit/back"
)

func TestOperandsDecode(t *testing.T) {
	name := func(r register) x86asm.Reg { return x86asm.RAX + x86asm.Reg(r) }
	for r := rax; r <= r15; r++ {
		for base := rax; base <= r15; base++ {
			for _, index := range []register{back.NoRegister, rbp, r12, r13} {
				for _, offset := range []int32{0, 127, -128, 128, -1 << 20} {
					var a assembler
					a.load(bits64, r, indexed(base, index, 2, offset))
					got, err := x86asm.Decode(a.code, 64)
					require.NoError(t, err)
					from := got.Args[1].(x86asm.Mem)
					want := x86asm.Mem{Base: name(base), Scale: from.Scale, Disp: int64(offset)}
					if from.Disp = int64(int32(from.Disp)); index != back.NoRegister {
						want.Index, want.Scale = name(index), 4
					}
					require.Equal(t, []any{len(a.code), x86asm.MOV, name(r), want}, []any{got.Len, got.Op, got.Args[0], from})
				}
			}
		}
	}
}

func TestInstructionsDecode(t *testing.T) {
	for want, emit := range map[string]func(*assembler){
		"mov byte ptr [rax], sil":       func(a *assembler) { a.store(bits8, at(rax, 0), rsi) },
		"mov word ptr [r13], 0x1234":    func(a *assembler) { a.storeConstant(bits16, at(r13, 0), 0x1234) },
		"mov r9d, -0x1":                 func(a *assembler) { a.loadConstant(r9, math.MaxUint32) },
		"mov r9, -0x1":                  func(a *assembler) { a.loadConstant(r9, -1) },
		"mov r10, 0x100000000":          func(a *assembler) { a.loadConstant(r10, 1<<32) },
		"sub qword ptr [r15+0x8], 0x80": func(a *assembler) { a.doConstant(sub, bits64, at(r15, 8), 128) },
		"cmovl r8d, ebx":                func(a *assembler) { a.moveIf(less, bits32, r8, in(rbx)) },
		"imul rdx, r14, 0x3e8":          func(a *assembler) { a.multiplyConstant(bits64, rdx, in(r14), 1000) },
		"tzcnt r12, rax":                func(a *assembler) { a.count(opTrailingZeros, bits64, r12, in(rax)) },
		"sar ebp, 0x1f":                 func(a *assembler) { a.shift(signed, bits32, rbp, 31) },
		"call qword ptr [rax]":          func(a *assembler) { a.callIndirect(at(rax, 0)) },
		"jnbe .-0x2":                    func(a *assembler) { a.jumpIf(above, a.boundLabel()) },
		"lea r11, ptr [rip-0x7]":        func(a *assembler) { a.addressOf(r11, a.boundLabel()) },
	} {
		var a assembler
		emit(&a)
		got, err := x86asm.Decode(a.Link(0), 64)
		require.NoError(t, err, want)
		assert.Equal(t, want, x86asm.IntelSyntax(got, 0, nil))
		assert.Len(t, a.code, got.Len, want)
	}
}
