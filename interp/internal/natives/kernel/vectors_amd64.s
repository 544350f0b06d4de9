#include "textflag.h"

// In each loop AX is the position, and CX the length.

// WHILE_ROOM leaves the loop unless size more elements are left.
#define WHILE_ROOM(size) LEAQ size(AX), DX; CMPQ DX, CX; JA done

// SPLAT fills a register with four bytes.
#define SPLAT(value, x, y) MOVL $value, DX; VMOVD DX, x; VPBROADCASTD x, y

// func commonPrefixVectors(a, b []byte) int
TEXT ·commonPrefixVectors(SB), NOSPLIT, $0-56
	MOVQ a_base+0(FP), SI
	MOVQ a_len+8(FP), CX
	MOVQ b_base+24(FP), DI
	XORL AX, AX

loop:
	WHILE_ROOM(32)
	VMOVDQU   (SI)(AX*1), Y0
	VPCMPEQB  (DI)(AX*1), Y0, Y0
	VPMOVMSKB Y0, BX
	INCL      BX
	JNZ       done
	MOVQ      DX, AX
	JMP       loop

done:
	MOVQ AX, ret+48(FP)
	VZEROUPPER
	RET

// func countASCIIVectors(text []byte) int
TEXT ·countASCIIVectors(SB), NOSPLIT, $0-32
	MOVQ text_base+0(FP), SI
	MOVQ text_len+8(FP), CX
	XORL AX, AX

loop:
	WHILE_ROOM(32)
	VMOVDQU   (SI)(AX*1), Y0
	VPMOVMSKB Y0, BX
	TESTL     BX, BX
	JNZ       done
	MOVQ      DX, AX
	JMP       loop

done:
	MOVQ AX, ret+24(FP)
	VZEROUPPER
	RET

// func widenVectors(wide, narrow []byte) int
TEXT ·widenVectors(SB), NOSPLIT, $0-56
	MOVQ wide_base+0(FP), DI
	MOVQ narrow_base+24(FP), SI
	MOVQ narrow_len+32(FP), CX
	XORL AX, AX

loop:
	WHILE_ROOM(16)
	VPMOVZXBW (SI)(AX*1), Y0
	VMOVDQU   Y0, (DI)(AX*2)
	MOVQ      DX, AX
	JMP       loop

done:
	MOVQ AX, ret+48(FP)
	VZEROUPPER
	RET

// func narrowVectors(narrow, wide []byte, excess uint64) int
TEXT ·narrowVectors(SB), NOSPLIT, $0-64
	MOVQ         narrow_base+0(FP), DI
	MOVQ         narrow_len+8(FP), CX
	MOVQ         wide_base+24(FP), SI
	VPBROADCASTQ excess+48(FP), Y2
	XORL         AX, AX

loop:
	WHILE_ROOM(16)
	VMOVDQU   (SI)(AX*2), Y0
	VPTEST    Y2, Y0
	JNZ       done
	VPACKUSWB 16(SI)(AX*2), X0, X0
	VMOVDQU   X0, (DI)(AX*1)
	MOVQ      DX, AX
	JMP       loop

done:
	MOVQ AX, ret+56(FP)
	VZEROUPPER
	RET

// SKIP_PAIRS stops AX at the first byte of an element at which SI has that of Y2 and DI that of Y3.
#define SKIP_PAIRS(compare) \
	XORL      AX, AX;             \
loop:                             \
	WHILE_ROOM(32);               \
	compare   (SI)(AX*1), Y2, Y0; \
	compare   (DI)(AX*1), Y3, Y1; \
	VPAND     Y1, Y0, Y0;         \
	VPMOVMSKB Y0, BX;             \
	TESTL     BX, BX;             \
	JNZ       found;              \
	MOVQ      DX, AX;             \
	JMP       loop;               \
found:                            \
	BSFL      BX, BX;             \
	ADDQ      BX, AX;             \
done:                             \
	VZEROUPPER

// func skipBytePairs(a, b []byte, x, y uint64) int
TEXT ·skipBytePairs(SB), NOSPLIT, $0-72
	MOVQ         a_base+0(FP), SI
	MOVQ         a_len+8(FP), CX
	MOVQ         b_base+24(FP), DI
	VMOVQ        x+48(FP), X2
	VPBROADCASTB X2, Y2
	VMOVQ        y+56(FP), X3
	VPBROADCASTB X3, Y3
	SKIP_PAIRS(VPCMPEQB)
	MOVQ         AX, ret+64(FP)
	RET

// func skipCharPairs(a, b []byte, x, y uint64) int
TEXT ·skipCharPairs(SB), NOSPLIT, $0-72
	MOVQ         a_base+0(FP), SI
	MOVQ         a_len+8(FP), CX
	MOVQ         b_base+24(FP), DI
	VMOVQ        x+48(FP), X2
	VPBROADCASTW X2, Y2
	VMOVQ        y+56(FP), X3
	VPBROADCASTW X3, Y3
	SKIP_PAIRS(VPCMPEQW)
	SHRQ         $1, AX
	MOVQ         AX, ret+64(FP)
	RET

DATA countdown<>+0(SB)/8, $0x191a1b1c1d1e1f20
DATA countdown<>+8(SB)/8, $0x1112131415161718
DATA countdown<>+16(SB)/8, $0x090a0b0c0d0e0f10
DATA countdown<>+24(SB)/8, $0x0102030405060708
GLOBL countdown<>(SB), RODATA|NOPTR, $32

// TOTAL adds up the eight words of a register, in DX.
#define TOTAL(x, y) VEXTRACTI128 $1, y, X0; VPADDD X0, x, x; VPHADDD x, x, x; VPHADDD x, x, x; VMOVD x, DX

// adlerVectors weighs each byte by its distance from the end, counting from 1.
// func adlerVectors(data []byte) (sum, weighted uint32)
TEXT ·adlerVectors(SB), NOSPLIT, $0-32
	MOVQ  data_base+0(FP), SI
	MOVQ  data_len+8(FP), CX
	VPXOR Y2, Y2, Y2 // the sum
	VPXOR Y3, Y3, Y3 // the sum before each vector, summed
	VPXOR Y4, Y4, Y4 // the weights within vectors
	VPXOR Y5, Y5, Y5
	SPLAT(0x00010001, X6, Y6)
	XORL  AX, AX

loop:
	WHILE_ROOM(32)
	VMOVDQU    (SI)(AX*1), Y0
	VPADDD     Y2, Y3, Y3
	VPSADBW    Y5, Y0, Y1
	VPADDD     Y1, Y2, Y2
	VPMADDUBSW countdown<>(SB), Y0, Y0
	VPMADDWD   Y6, Y0, Y0
	VPADDD     Y0, Y4, Y4
	MOVQ       DX, AX
	JMP        loop

done:
	VPSLLD $5, Y3, Y3
	VPADDD Y3, Y4, Y4
	TOTAL(X2, Y2)
	MOVL   DX, sum+24(FP)
	TOTAL(X4, Y4)
	MOVL   DX, weighted+28(FP)
	VZEROUPPER
	RET

// Base64 moves its fields of six bits by multiplying, as Muła and Lemire have shown.
// Each half of a register has 12 bytes, or 16 chars.

DATA spreadTriples<>+0(SB)/8, $0x0405030401020001
DATA spreadTriples<>+8(SB)/8, $0x0a0b090a07080607
GLOBL spreadTriples<>(SB), RODATA|NOPTR, $16
DATA gatherTriples<>+0(SB)/8, $0x090a040506000102
DATA gatherTriples<>+8(SB)/8, $0x808080800c0d0e08
GLOBL gatherTriples<>(SB), RODATA|NOPTR, $16

// func encodeBase64Vectors(dst, src []byte, shifts *[16]byte) int
TEXT ·encodeBase64Vectors(SB), NOSPLIT, $0-64
	MOVQ           dst_base+0(FP), DI
	MOVQ           src_base+24(FP), SI
	MOVQ           src_len+32(FP), CX
	MOVQ           shifts+48(FP), AX
	VBROADCASTI128 (AX), Y3
	VBROADCASTI128 spreadTriples<>(SB), Y4
	SPLAT(0x0fc0fc00, X5, Y5)
	SPLAT(0x04000040, X6, Y6)
	SPLAT(0x003f03f0, X7, Y7)
	SPLAT(0x01000010, X8, Y8)
	SPLAT(0x33333333, X9, Y9)   // 51
	SPLAT(0x1a1a1a1a, X10, Y10) // 26
	SPLAT(0x0d0d0d0d, X11, Y11) // 13
	XORL           AX, AX

loop:
	WHILE_ROOM(28) // four more are read than used
	VMOVDQU     (SI)(AX*1), X0
	VINSERTI128 $1, 12(SI)(AX*1), Y0, Y0
	VPSHUFB     Y4, Y0, Y0
	VPAND       Y5, Y0, Y1
	VPMULHUW    Y6, Y1, Y1
	VPAND       Y7, Y0, Y0
	VPMULLW     Y8, Y0, Y0
	VPOR        Y1, Y0, Y0 // the values
	VPSUBUSB    Y9, Y0, Y1
	VPCMPGTB    Y0, Y10, Y2
	VPAND       Y11, Y2, Y2
	VPOR        Y2, Y1, Y1 // their places in shifts
	VPSHUFB     Y1, Y3, Y1
	VPADDB      Y1, Y0, Y0
	VMOVDQU     Y0, (DI)
	ADDQ        $32, DI
	ADDQ        $24, AX
	JMP         loop

done:
	MOVQ AX, ret+56(FP)
	VZEROUPPER
	RET

// RANGE gives the chars of Y0 that are at most span above first their values, from base on, in Y1.
// The bases are all one too high, so that 0 marks a char that is in no range.
#define RANGE(first, span, base) \
	VPSUBB   first, Y0, Y2; \
	VPMINUB  span, Y2, Y3;  \
	VPCMPEQB Y2, Y3, Y3;    \
	VPADDB   base, Y2, Y2;  \
	VPAND    Y3, Y2, Y2;    \
	VPOR     Y2, Y1, Y1

#define SINGLE(char, value) VPCMPEQB char, Y0, Y2; VPAND value, Y2, Y2; VPOR Y2, Y1, Y1

#define CONSTANT(name, word) \
	DATA name<>+0(SB)/8, $word; DATA name<>+8(SB)/8, $word; DATA name<>+16(SB)/8, $word; DATA name<>+24(SB)/8, $word; \
	GLOBL name<>(SB), RODATA|NOPTR, $32

CONSTANT(all53, 0x3535353535353535)
CONSTANT(all63, 0x3f3f3f3f3f3f3f3f)
CONSTANT(all64, 0x4040404040404040)
CONSTANT(joinValues, 0x0140014001400140)
CONSTANT(joinPairs, 0x0001100000011000)

// func decodeBase64Vectors(dst, src []byte, char62, char63 uint64) int
TEXT ·decodeBase64Vectors(SB), NOSPLIT, $0-72
	MOVQ           dst_base+0(FP), DI
	MOVQ           src_base+24(FP), SI
	MOVQ           src_len+32(FP), CX
	VMOVQ          char62+48(FP), X4
	VPBROADCASTB   X4, Y4
	VMOVQ          char63+56(FP), X5
	VPBROADCASTB   X5, Y5
	SPLAT(0x41414141, X6, Y6)   // A
	SPLAT(0x61616161, X7, Y7)   // a
	SPLAT(0x30303030, X8, Y8)   // 0
	SPLAT(0x19191919, X9, Y9)   // 25
	SPLAT(0x09090909, X10, Y10)
	SPLAT(0x01010101, X11, Y11)
	SPLAT(0x1b1b1b1b, X12, Y12) // 27
	VBROADCASTI128 gatherTriples<>(SB), Y13
	XORL           AX, AX

loop:
	WHILE_ROOM(32)
	VMOVDQU      (SI)(AX*1), Y0
	VPXOR        Y1, Y1, Y1
	RANGE(Y6, Y9, Y11)
	RANGE(Y7, Y9, Y12)
	RANGE(Y8, Y10, all53<>(SB))
	SINGLE(Y4, all63<>(SB))
	SINGLE(Y5, all64<>(SB))
	VPSUBB       Y11, Y1, Y1
	VPMOVMSKB    Y1, BX
	TESTL        BX, BX
	JNZ          done
	VPMADDUBSW   joinValues<>(SB), Y1, Y1
	VPMADDWD     joinPairs<>(SB), Y1, Y1
	VPSHUFB      Y13, Y1, Y1
	VEXTRACTI128 $1, Y1, X2
	VMOVDQU      X1, (DI) // its last four bytes are written again
	VMOVQ        X2, 12(DI)
	VPEXTRD      $2, X2, 20(DI)
	ADDQ         $24, DI
	MOVQ         DX, AX
	JMP          loop

done:
	MOVQ AX, ret+64(FP)
	VZEROUPPER
	RET
