#include "textflag.h"

// Shuffles of 16 bytes.
DATA swapWords<>+0(SB)/8, $0x0405060700010203
DATA swapWords<>+8(SB)/8, $0x0c0d0e0f08090a0b
GLOBL swapWords<>(SB), RODATA|NOPTR, $16
DATA reverse<>+0(SB)/8, $0x08090a0b0c0d0e0f
DATA reverse<>+8(SB)/8, $0x0001020304050607
GLOBL reverse<>(SB), RODATA|NOPTR, $16
DATA rotate16<>+0(SB)/8, $0x0504070601000302
DATA rotate16<>+8(SB)/8, $0x0d0c0f0e09080b0a
GLOBL rotate16<>(SB), RODATA|NOPTR, $16
DATA rotate8<>+0(SB)/8, $0x0605040702010003
DATA rotate8<>+8(SB)/8, $0x0e0d0c0f0a09080b
GLOBL rotate8<>(SB), RODATA|NOPTR, $16

// AES takes SI to DI for CX bytes. The round keys are from R8 to R9, and the last is at R10.

#define KEY(at) MOVOU (at), X8; PSHUFB X9, X8

#define ON1(op) op X8, X0
#define LOAD1 MOVOU (SI), X0
#define STORE1 MOVOU X0, (DI)

#define ON8(op) op X8, X0; op X8, X1; op X8, X2; op X8, X3; op X8, X4; op X8, X5; op X8, X6; op X8, X7
#define LOAD8 \
	MOVOU (SI), X0; MOVOU 16(SI), X1; MOVOU 32(SI), X2; MOVOU 48(SI), X3; \
	MOVOU 64(SI), X4; MOVOU 80(SI), X5; MOVOU 96(SI), X6; MOVOU 112(SI), X7
#define STORE8 \
	MOVOU X0, (DI); MOVOU X1, 16(DI); MOVOU X2, 32(DI); MOVOU X3, 48(DI); \
	MOVOU X4, 64(DI); MOVOU X5, 80(DI); MOVOU X6, 96(DI); MOVOU X7, 112(DI)

// BLOCKS runs the cipher on size bytes at a time, for as long as there are so many.
#define BLOCKS(size, load, on, store, round, lastRound, start, again, end) \
start:                \
	CMPQ CX, $size;   \
	JB   end;         \
	load;             \
	KEY(R8);          \
	on(PXOR);         \
	LEAQ 16(R8), AX;  \
again:                \
	KEY(AX);          \
	on(round);        \
	ADDQ $16, AX;     \
	CMPQ AX, R9;      \
	JB   again;       \
	KEY(R10);         \
	on(lastRound);    \
	store;            \
	ADDQ $size, SI;   \
	ADDQ $size, DI;   \
	SUBQ $size, CX;   \
	JMP  start;       \
end:

#define AES(round, lastRound) \
	LEAQ  (R8)(R9*4), R9;    \
	MOVOU swapWords<>(SB), X9; \
	BLOCKS(128, LOAD8, ON8, STORE8, round, lastRound, eight, eightAgain, eightEnd) \
	BLOCKS(16, LOAD1, ON1, STORE1, round, lastRound, one, oneAgain, oneEnd)

// func aesEncrypt(dst, src []byte, keys []int32, last *int32)
TEXT ·aesEncrypt(SB), NOSPLIT, $0-80
	MOVQ dst_base+0(FP), DI
	MOVQ src_base+24(FP), SI
	MOVQ src_len+32(FP), CX
	MOVQ keys_base+48(FP), R8
	MOVQ keys_len+56(FP), R9
	MOVQ last+72(FP), R10
	AES(AESENC, AESENCLAST)
	RET

// func aesDecrypt(dst, src []byte, keys []int32, last *int32)
TEXT ·aesDecrypt(SB), NOSPLIT, $0-80
	MOVQ dst_base+0(FP), DI
	MOVQ src_base+24(FP), SI
	MOVQ src_len+32(FP), CX
	MOVQ keys_base+48(FP), R8
	MOVQ keys_len+56(FP), R9
	MOVQ last+72(FP), R10
	AES(AESDEC, AESDECLAST)
	RET

// TERM adds the product of halves of the block in X4 and the power in X5 to a sum.
#define TERM(halves, sum) MOVOU X4, X6; PCLMULQDQ $halves, X5, X6; PXOR X6, sum

// REDUCE divides the low half of the product, in X1, by x⁶⁴.
#define REDUCE MOVOU X1, X6; PCLMULQDQ $0x00, X8, X6; PSHUFD $0x4e, X1, X1; PXOR X6, X1

// polyval takes as many blocks at a time as there are powers, and reduces the sum of their products once.
// func polyval(state *element, powers []element, data []byte)
TEXT ·polyval(SB), NOSPLIT, $0-56
	MOVQ  state+0(FP), DI
	MOVQ  data_base+32(FP), SI
	MOVQ  data_len+40(FP), CX
	ADDQ  SI, CX
	MOVOU (DI), X0
	MOVOU reverse<>(SB), X9
	MOVQ  $0xc200000000000000, AX
	MOVQ  AX, X8

group:
	CMPQ SI, CX
	JAE  done
	MOVQ powers_base+8(FP), AX
	MOVQ powers_len+16(FP), BX
	PXOR X1, X1 // low
	PXOR X2, X2 // middle
	PXOR X3, X3 // high

block:
	MOVOU  (SI), X4
	PSHUFB X9, X4
	PXOR   X0, X4
	PXOR   X0, X0 // the state joins the first block only
	MOVOU  (AX), X5
	TERM(0x00, X1)
	TERM(0x01, X2)
	TERM(0x10, X2)
	TERM(0x11, X3)
	ADDQ   $16, SI
	ADDQ   $16, AX
	DECQ   BX
	JNZ    block

	MOVOU  X2, X0
	PSLLDQ $8, X2
	PSRLDQ $8, X0
	PXOR   X2, X1
	PXOR   X3, X0
	REDUCE
	REDUCE
	PXOR   X1, X0
	JMP    group

done:
	MOVOU X0, (DI)
	RET

// A register has one row of two blocks of ChaCha20. Y0 to Y3 are the first two blocks, and Y4 to Y7 the others.

DATA blockNumbers<>+16(SB)/4, $1
DATA blockNumbers<>+32(SB)/4, $2
DATA blockNumbers<>+48(SB)/4, $3
GLOBL blockNumbers<>(SB), RODATA|NOPTR, $64

#define MIX_BYTES(a, b, d, shuffle) VPADDD b, a, a; VPXOR a, d, d; VPSHUFB shuffle, d, d
#define MIX_BITS(c, d, b, n) VPADDD d, c, c; VPXOR c, b, b; VPSLLD $n, b, Y15; VPSRLD $(32-n), b, b; VPOR Y15, b, b
#define HALF_ROUND(shuffle, n) \
	MIX_BYTES(Y0, Y1, Y3, shuffle); MIX_BYTES(Y4, Y5, Y7, shuffle); MIX_BITS(Y2, Y3, Y1, n); MIX_BITS(Y6, Y7, Y5, n)

// TURN rotates rows, so that diagonals become columns or the reverse. The second row, which is ready last, stays.
#define TURN(first, third, fourth) \
	VPSHUFD $first, Y0, Y0; VPSHUFD $third, Y2, Y2; VPSHUFD $fourth, Y3, Y3; \
	VPSHUFD $first, Y4, Y4; VPSHUFD $third, Y6, Y6; VPSHUFD $fourth, Y7, Y7

#define FINISH(initial, row, at) VPADDD initial, row, row; VEXTRACTI128 $0, row, at(DI); VEXTRACTI128 $1, row, (at+64)(DI)

// func chaChaVectors(stream *[256]byte, state *[16]uint32)
TEXT ·chaChaVectors(SB), NOSPLIT, $0-16
	MOVQ           stream+0(FP), DI
	MOVQ           state+8(FP), SI
	VBROADCASTI128 rotate16<>(SB), Y13
	VBROADCASTI128 rotate8<>(SB), Y14
	VBROADCASTI128 (SI), Y8
	VBROADCASTI128 16(SI), Y9
	VBROADCASTI128 32(SI), Y10
	VBROADCASTI128 48(SI), Y11
	VPADDD         blockNumbers<>+32(SB), Y11, Y12
	VPADDD         blockNumbers<>(SB), Y11, Y11
	VMOVDQA Y8, Y0; VMOVDQA Y9, Y1; VMOVDQA Y10, Y2; VMOVDQA Y11, Y3
	VMOVDQA Y8, Y4; VMOVDQA Y9, Y5; VMOVDQA Y10, Y6; VMOVDQA Y12, Y7
	MOVL           $10, CX

rounds:
	HALF_ROUND(Y13, 12)
	HALF_ROUND(Y14, 7)
	TURN(0x93, 0x39, 0x4e)
	HALF_ROUND(Y13, 12)
	HALF_ROUND(Y14, 7)
	TURN(0x39, 0x93, 0x4e)
	DECL CX
	JNZ  rounds

	FINISH(Y8, Y0, 0); FINISH(Y9, Y1, 16); FINISH(Y10, Y2, 32); FINISH(Y11, Y3, 48)
	FINISH(Y8, Y4, 128); FINISH(Y9, Y5, 144); FINISH(Y10, Y6, 160); FINISH(Y12, Y7, 176)
	VZEROUPPER
	RET
