#include "textflag.h"

// AES takes R1 to R0 for R2 bytes. The round keys are from R3 to R4, and the last is in V9.

#define KEY VLD1.P 16(R6), [V8.B16]; VREV32 V8.B16, V8.B16

#define ROUND(v, substitute, mix) substitute V8.B16, v.B16; mix v.B16, v.B16
#define LAST_ROUND(v, substitute, mix) substitute V8.B16, v.B16; VEOR V9.B16, v.B16, v.B16

#define ON1(step, substitute, mix) step(V0, substitute, mix)
#define LOAD1 VLD1.P 16(R1), [V0.B16]
#define STORE1 VST1.P [V0.B16], 16(R0)

#define ON4(step, substitute, mix) step(V0, substitute, mix); step(V1, substitute, mix); step(V2, substitute, mix); step(V3, substitute, mix)
#define LOAD4 VLD1.P 64(R1), [V0.B16, V1.B16, V2.B16, V3.B16]
#define STORE4 VST1.P [V0.B16, V1.B16, V2.B16, V3.B16], 64(R0)

// BLOCKS runs the cipher on size bytes at a time, for as long as there are so many.
#define BLOCKS(size, load, on, store, substitute, mix, start, again, end) \
start:                               \
	CMP  $size, R2;                  \
	BLT  end;                        \
	load;                            \
	MOVD R3, R6;                     \
	KEY;                             \
again:                               \
	on(ROUND, substitute, mix);      \
	KEY;                             \
	CMP  R4, R6;                     \
	BLO  again;                      \
	on(LAST_ROUND, substitute, mix); \
	store;                           \
	SUB  $size, R2;                  \
	B    start;                      \
end:

#define AES(substitute, mix) \
	ADD    R4<<2, R3, R4;  \
	VLD1   (R5), [V9.B16]; \
	VREV32 V9.B16, V9.B16; \
	BLOCKS(64, LOAD4, ON4, STORE4, substitute, mix, four, fourAgain, fourEnd) \
	BLOCKS(16, LOAD1, ON1, STORE1, substitute, mix, one, oneAgain, oneEnd)

// func aesEncrypt(dst, src []byte, keys []int32, last *int32)
TEXT ·aesEncrypt(SB), NOSPLIT, $0-80
	MOVD dst_base+0(FP), R0
	MOVD src_base+24(FP), R1
	MOVD src_len+32(FP), R2
	MOVD keys_base+48(FP), R3
	MOVD keys_len+56(FP), R4
	MOVD last+72(FP), R5
	AES(AESE, AESMC)
	RET

// func aesDecrypt(dst, src []byte, keys []int32, last *int32)
TEXT ·aesDecrypt(SB), NOSPLIT, $0-80
	MOVD dst_base+0(FP), R0
	MOVD src_base+24(FP), R1
	MOVD src_len+32(FP), R2
	MOVD keys_base+48(FP), R3
	MOVD keys_len+56(FP), R4
	MOVD last+72(FP), R5
	AES(AESD, AESIMC)
	RET

#define SWAP(from, to) VEXT $8, from.B16, from.B16, to.B16
#define XOR(from, to) VEOR from.B16, to.B16, to.B16

// TERMS adds the products of the low halves, and of the high halves, of a block and the power in V5 to two sums.
#define TERMS(block, low, high) VPMULL block.D1, V5.D1, V6.Q1; XOR(V6, low); VPMULL2 block.D2, V5.D2, V6.Q1; XOR(V6, high)

// REDUCE divides the low half of the product, in V1, by x⁶⁴.
#define REDUCE VPMULL V1.D1, V8.D1, V6.Q1; SWAP(V1, V1); XOR(V6, V1)

// polyval takes as many blocks at a time as there are powers, and reduces the sum of their products once.
// func polyval(state *element, powers []element, data []byte)
TEXT ·polyval(SB), NOSPLIT, $0-56
	MOVD state+0(FP), R0
	MOVD data_base+32(FP), R1
	MOVD data_len+40(FP), R2
	ADD  R1, R2
	VLD1 (R0), [V0.B16]
	MOVD $0xc200000000000000, R3
	VDUP R3, V8.D2
	XOR(V9, V9)

group:
	CMP  R2, R1
	BHS  done
	MOVD powers_base+8(FP), R3
	MOVD powers_len+16(FP), R4
	XOR(V1, V1) // low
	XOR(V2, V2) // middle
	XOR(V3, V3) // high

block:
	VLD1.P 16(R1), [V4.B16]
	VLD1.P 16(R3), [V5.B16]
	VREV64 V4.B16, V4.B16
	SWAP(V4, V4)
	XOR(V0, V4)
	XOR(V0, V0) // the state joins the first block only
	TERMS(V4, V1, V3)
	SWAP(V4, V4)
	TERMS(V4, V2, V2)
	SUB    $1, R4
	CBNZ   R4, block

	VEXT $8, V2.B16, V9.B16, V6.B16
	VEXT $8, V9.B16, V2.B16, V0.B16
	XOR(V6, V1)
	XOR(V3, V0)
	REDUCE
	REDUCE
	XOR(V1, V0)
	B    group

done:
	VST1 [V0.B16], (R0)
	RET

// A register has one row of a block of ChaCha20, so V0 to V15 are four blocks. V16 to V19 are the state.

#define EACH_BLOCK(step) step(V0, V1, V2, V3); step(V4, V5, V6, V7); step(V8, V9, V10, V11); step(V12, V13, V14, V15)
#define MIX(a, b, d, n) VADD b.S4, a.S4, a.S4; VEOR a.B16, d.B16, V20.B16; VSHL $n, V20.S4, d.S4; VSRI $(32-n), V20.S4, d.S4
#define FIRST(a, b, c, d) MIX(a, b, d, 16)
#define SECOND(a, b, c, d) MIX(c, d, b, 12)
#define THIRD(a, b, c, d) MIX(a, b, d, 8)
#define FOURTH(a, b, c, d) MIX(c, d, b, 7)
#define CHACHA_ROUND EACH_BLOCK(FIRST); EACH_BLOCK(SECOND); EACH_BLOCK(THIRD); EACH_BLOCK(FOURTH)

#define TURN(row, bytes) VEXT $bytes, row.B16, row.B16, row.B16
#define TO_DIAGONALS(a, b, c, d) TURN(b, 4); TURN(c, 8); TURN(d, 12)
#define TO_COLUMNS(a, b, c, d) TURN(b, 12); TURN(c, 8); TURN(d, 4)

#define NEXT_NUMBER VADD V21.S4, V19.S4, V19.S4
#define START(a, b, c, d) VMOV V16.B16, a.B16; VMOV V17.B16, b.B16; VMOV V18.B16, c.B16; VMOV V19.B16, d.B16; NEXT_NUMBER
#define FINISH(a, b, c, d) \
	VADD V16.S4, a.S4, a.S4; VADD V17.S4, b.S4, b.S4; VADD V18.S4, c.S4, c.S4; VADD V19.S4, d.S4, d.S4; \
	VST1.P [a.B16, b.B16, c.B16, d.B16], 64(R0); NEXT_NUMBER

// func chaChaVectors(stream *[256]byte, state *[16]uint32)
TEXT ·chaChaVectors(SB), NOSPLIT, $0-16
	MOVD  stream+0(FP), R0
	MOVD  state+8(FP), R1
	MOVD  $1, R2
	FMOVD R2, F21
	VLD1  (R1), [V16.B16, V17.B16, V18.B16, V19.B16]
	EACH_BLOCK(START)
	MOVD  $10, R2

rounds:
	CHACHA_ROUND
	EACH_BLOCK(TO_DIAGONALS)
	CHACHA_ROUND
	EACH_BLOCK(TO_COLUMNS)
	SUB  $1, R2
	CBNZ R2, rounds

	VLD1 (R1), [V16.B16, V17.B16, V18.B16, V19.B16]
	EACH_BLOCK(FINISH)
	RET
