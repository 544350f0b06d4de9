#include "textflag.h"
#include "go_asm.h"

#define INT(i) (Frame_Ints+8*i)
#define FLOAT(i) (Frame_Floats+8*i)

// call is a C function that makes the Call to which its argument points.
TEXT call<>(SB), NOSPLIT|NOFRAME, $0
	PUSHQ BP
	MOVQ  SP, BP
	PUSHQ BX
	PUSHQ R12
	MOVQ  DI, BX
	MOVQ  Call_errnoAddress(BX), R12 // a nested call may change the Call

	MOVQ Call_stackWords(BX), CX
	MOVQ Frame_Stack(BX), SI
	LEAQ (CX*8), AX
	MOVQ SP, DI
	SUBQ AX, DI
	ANDQ $-16, DI
	MOVQ DI, SP

copy:
	DECQ CX
	JMI  registers
	MOVQ (SI)(CX*8), AX
	MOVQ AX, (DI)(CX*8)
	JMP  copy

registers:
	MOVQ FLOAT(0)(BX), X0
	MOVQ FLOAT(1)(BX), X1
	MOVQ FLOAT(2)(BX), X2
	MOVQ FLOAT(3)(BX), X3
	MOVQ FLOAT(4)(BX), X4
	MOVQ FLOAT(5)(BX), X5
	MOVQ FLOAT(6)(BX), X6
	MOVQ FLOAT(7)(BX), X7
	MOVQ INT(0)(BX), DI
	MOVQ INT(1)(BX), SI
	MOVQ INT(2)(BX), DX
	MOVQ INT(3)(BX), CX
	MOVQ INT(4)(BX), R8
	MOVQ INT(5)(BX), R9
	MOVQ INT(const_Special)(BX), AX
	MOVQ Frame_function(BX), R11
	CALL R11

	MOVQ  AX, INT(0)(BX)
	MOVQ  DX, INT(1)(BX)
	MOVQ  X0, FLOAT(0)(BX)
	MOVQ  X1, FLOAT(1)(BX)
	TESTQ R12, R12
	JEQ   done
	MOVL  (R12), AX
	MOVL  AX, Call_Errno(BX)

done:
	LEAQ -16(BP), SP
	POPQ R12
	POPQ BX
	POPQ BP
	RET

// With the return address, the frame keeps the stack aligned.
#define ENTRY_FRAME (Frame__size+16)

// entry is where every callback jumps, with its address in R10. It builds a Frame on C's stack.
TEXT entry<>(SB), NOSPLIT|NOFRAME, $0
	ADJSP $ENTRY_FRAME
	MOVQ  R10, Frame_function(SP)
	MOVQ  DI, INT(0)(SP)
	MOVQ  SI, INT(1)(SP)
	MOVQ  DX, INT(2)(SP)
	MOVQ  CX, INT(3)(SP)
	MOVQ  R8, INT(4)(SP)
	MOVQ  R9, INT(5)(SP)
	MOVQ  X0, FLOAT(0)(SP)
	MOVQ  X1, FLOAT(1)(SP)
	MOVQ  X2, FLOAT(2)(SP)
	MOVQ  X3, FLOAT(3)(SP)
	MOVQ  X4, FLOAT(4)(SP)
	MOVQ  X5, FLOAT(5)(SP)
	MOVQ  X6, FLOAT(6)(SP)
	MOVQ  X7, FLOAT(7)(SP)
	LEAQ  (ENTRY_FRAME+8)(SP), AX
	MOVQ  AX, Frame_Stack(SP)

	MOVQ ·dispatch(SB), DI
	MOVQ (DI), DI
	MOVQ SP, SI
	XORL CX, CX
	CALL crosscall2(SB)

	MOVQ  INT(0)(SP), AX
	MOVQ  INT(1)(SP), DX
	MOVQ  FLOAT(0)(SP), X0
	MOVQ  FLOAT(1)(SP), X1
	ADJSP $-ENTRY_FRAME
	RET

// forgetG is a C function after which Go takes the thread for one that it has never seen.
TEXT forgetG<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ TLS, AX
	MOVQ $0, 0(AX)(TLS*1)
	RET

// bindM is a C function that Go's runtime calls with the g0 of an M that it has given to a thread.
TEXT bindM<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ DI, SI
	MOVQ ·binding+0(SB), DI
	MOVQ ·binding+8(SB), AX
	JMP  AX

// dropM gets that g0 when the thread ends. A callback of no function gives the M back.
TEXT dropM<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ DI, SI
	XORL DI, DI
	XORL CX, CX
	JMP  crosscall2(SB)

TEXT ·addressOfBindM(SB), NOSPLIT, $0-8
	LEAQ bindM<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET

TEXT ·addressOfDropM(SB), NOSPLIT, $0-8
	LEAQ dropM<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET

TEXT ·addressOfCall(SB), NOSPLIT, $0-8
	LEAQ call<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET

TEXT ·addressOfEntry(SB), NOSPLIT, $0-8
	LEAQ entry<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET

TEXT ·addressOfForgetG(SB), NOSPLIT, $0-8
	LEAQ forgetG<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET

TEXT ·Thread(SB), NOSPLIT, $0-8
	MOVQ 0(FS), AX // the thread's control block starts with its own address
	MOVQ AX, ret+0(FP)
	RET
