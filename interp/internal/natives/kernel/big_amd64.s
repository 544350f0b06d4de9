#include "textflag.h"

// STEP adds a word of x times DX to a word of sum. The high half of the last product
// comes in through the carry flag's chain, and the sum through the overflow flag's.
#define STEP(at, in, out) \
	MULXQ at(SI), AX, out; \
	ADCXQ in, AX;          \
	ADOXQ at(DI), AX;      \
	MOVQ  AX, at(DI)

// SETTLE ends both chains in BX.
#define SETTLE \
	ADCXQ R9, BX; \
	ADOXQ R9, BX

// func addProductChains(sum, x []uint64, digit uint64) (carry uint64)
TEXT ·addProductChains(SB), NOSPLIT, $0-64
	MOVQ sum_base+0(FP), DI
	MOVQ x_base+24(FP), SI
	MOVQ x_len+32(FP), CX
	MOVQ digit+48(FP), DX
	XORL BX, BX

eight:
	CMPQ CX, $8
	JB   one
	XORL R9, R9 // and both flags
	STEP(0, BX, R8)
	STEP(8, R8, BX)
	STEP(16, BX, R8)
	STEP(24, R8, BX)
	STEP(32, BX, R8)
	STEP(40, R8, BX)
	STEP(48, BX, R8)
	STEP(56, R8, BX)
	SETTLE
	ADDQ $64, SI
	ADDQ $64, DI
	SUBQ $8, CX
	JMP  eight

one:
	TESTQ CX, CX
	JZ    done
	XORL  R9, R9
	STEP(0, BX, R8)
	MOVQ  R8, BX
	SETTLE
	ADDQ  $8, SI
	ADDQ  $8, DI
	DECQ  CX
	JMP   one

done:
	MOVQ BX, carry+56(FP)
	RET
