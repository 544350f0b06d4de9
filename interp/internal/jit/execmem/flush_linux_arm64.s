#include "textflag.h"

// CTR_EL0 has the logarithms of the shortest lines, in words: of data in bits 16 to 19, and of instructions in bits 0 to 3.
TEXT ·flushInstructions(SB), NOSPLIT|NOFRAME, $0-16
	MOVD start+0(FP), R0
	MOVD end+8(FP), R1
	MRS  CTR_EL0, R2
	MOVD $4, R3

	UBFX $16, R2, $4, R4
	LSL  R4, R3, R4
	NEG  R4, R5
	AND  R0, R5

data:
	DC  CVAU, R5
	ADD R4, R5
	CMP R1, R5
	BLO data
	DSB $0xb // ISH

	AND $15, R2, R4
	LSL R4, R3, R4
	NEG R4, R5
	AND R0, R5

instructions:
	WORD $0xd50b7525 // IC IVAU, R5, which Go's assembler lacks
	ADD  R4, R5
	CMP  R1, R5
	BLO  instructions
	DSB  $0xb
	ISB  $0xf
	RET
