#include "textflag.h"
#include "go_asm.h"

#define INT(i) (Frame_Ints+8*i)
#define FLOAT(i) (Frame_Floats+8*i)

// call is a C function that makes the Call to which its argument points.
TEXT call<>(SB), NOSPLIT|NOFRAME, $0
	SUB  $32, RSP
	STP  (R29, R30), 0(RSP)
	STP  (R19, R20), 16(RSP)
	MOVD RSP, R29
	MOVD R0, R19
	MOVD Call_errnoAddress(R19), R20 // a nested call may change the Call

	MOVD Call_stackWords(R19), R9
	MOVD Frame_Stack(R19), R10
	SUB  R9<<3, R29, R11
	AND  $-16, R11
	MOVD R11, RSP

copy:
	CBZ  R9, registers
	SUB  $1, R9
	MOVD (R10)(R9<<3), R12
	MOVD R12, (R11)(R9<<3)
	B    copy

registers:
	FLDPD FLOAT(0)(R19), (F0, F1)
	FLDPD FLOAT(2)(R19), (F2, F3)
	FLDPD FLOAT(4)(R19), (F4, F5)
	FLDPD FLOAT(6)(R19), (F6, F7)
	LDP   INT(0)(R19), (R0, R1)
	LDP   INT(2)(R19), (R2, R3)
	LDP   INT(4)(R19), (R4, R5)
	LDP   INT(6)(R19), (R6, R7)
	MOVD  INT(const_Special)(R19), R8
	MOVD  Frame_function(R19), R16
	BL    (R16)

	STP   (R0, R1), INT(0)(R19)
	FSTPD (F0, F1), FLOAT(0)(R19)
	FSTPD (F2, F3), FLOAT(2)(R19)
	CBZ   R20, done
	MOVW  (R20), R0
	MOVW  R0, Call_Errno(R19)

done:
	MOVD R29, RSP
	LDP  0(RSP), (R29, R30)
	LDP  16(RSP), (R19, R20)
	ADD  $32, RSP
	RET

// Beneath the Frame are the link register, and R27, which the assembler uses and C wants kept.
#define ENTRY_FRAME (16+Frame__size+8)

// entry is where every callback jumps, with its address in R16. It builds a Frame on C's stack.
TEXT entry<>(SB), NOSPLIT|NOFRAME, $0
	MOVD  RSP, R10
	SUB   $ENTRY_FRAME, RSP
	STP   (R30, R27), 0(RSP)
	ADD   $16, RSP, R9
	MOVD  R16, Frame_function(R9)
	MOVD  R10, Frame_Stack(R9)
	STP   (R0, R1), INT(0)(R9)
	STP   (R2, R3), INT(2)(R9)
	STP   (R4, R5), INT(4)(R9)
	STP   (R6, R7), INT(6)(R9)
	MOVD  R8, INT(const_Special)(R9)
	FSTPD (F0, F1), FLOAT(0)(R9)
	FSTPD (F2, F3), FLOAT(2)(R9)
	FSTPD (F4, F5), FLOAT(4)(R9)
	FSTPD (F6, F7), FLOAT(6)(R9)

	MOVD ·dispatch(SB), R0
	MOVD (R0), R0
	MOVD R9, R1
	MOVD ZR, R3
	BL   crosscall2(SB)

	ADD   $16, RSP, R9
	LDP   INT(0)(R9), (R0, R1)
	FLDPD FLOAT(0)(R9), (F0, F1)
	FLDPD FLOAT(2)(R9), (F2, F3)
	LDP   0(RSP), (R30, R27)
	ADD   $ENTRY_FRAME, RSP
	RET

// forgetG is a C function after which Go takes the thread for one that it has never seen.
TEXT forgetG<>(SB), NOSPLIT|NOFRAME, $0
	SUB  $32, RSP
	STP  (R30, R27), 0(RSP)
	MOVD g, 16(RSP)
	MOVD ZR, g
	BL   runtime·save_g(SB)
	MOVD 16(RSP), g
	LDP  0(RSP), (R30, R27)
	ADD  $32, RSP
	RET

// bindM is a C function that Go's runtime calls with the g0 of an M that it has given to a thread.
TEXT bindM<>(SB), NOSPLIT|NOFRAME, $0
	MOVD R0, R1
	MOVD $·binding(SB), R2
	LDP  (R2), (R0, R16)
	B    (R16)

// dropM gets that g0 when the thread ends. A callback of no function gives the M back.
TEXT dropM<>(SB), NOSPLIT|NOFRAME, $0
	MOVD R0, R1
	MOVD ZR, R0
	MOVD ZR, R3
	B    crosscall2(SB)

TEXT ·addressOfBindM(SB), NOSPLIT, $0-8
	MOVD $bindM<>(SB), R0
	MOVD R0, ret+0(FP)
	RET

TEXT ·addressOfDropM(SB), NOSPLIT, $0-8
	MOVD $dropM<>(SB), R0
	MOVD R0, ret+0(FP)
	RET

TEXT ·addressOfCall(SB), NOSPLIT, $0-8
	MOVD $call<>(SB), R0
	MOVD R0, ret+0(FP)
	RET

TEXT ·addressOfEntry(SB), NOSPLIT, $0-8
	MOVD $entry<>(SB), R0
	MOVD R0, ret+0(FP)
	RET

TEXT ·addressOfForgetG(SB), NOSPLIT, $0-8
	MOVD $forgetG<>(SB), R0
	MOVD R0, ret+0(FP)
	RET

TEXT ·Thread(SB), NOSPLIT, $0-8
	MRS  TPIDR_EL0, R0
	MOVD R0, ret+0(FP)
	RET
