//go:build go1.26 && !go1.27 && goexperiment.greenteagc && linux && (amd64 || arm64) && !portable && !asan && !msan

#include "funcdata.h"
#include "go_asm.h"
#include "textflag.h"

// Generated code finds its context in R15.

TEXT ·enter(SB), NOSPLIT|NOFRAME, $0-8
	MOVQ c+0(FP), R15
	MOVQ (TLS), AX
	CMPQ AX, Context_goroutine(R15)
	JNE  stale
	MOVQ const_threadOffset(AX), AX
	MOVQ const_processorOffset(AX), AX
	MOVQ const_cacheOffset(AX), AX
	CMPQ AX, Context_cache(R15)
	JNE  stale
	MOVL mcache_flushGeneration(AX), AX
	CMPL AX, Context_sweepGeneration(R15)
	JNE  stale
	MOVBLZX runtime·writeBarrier(SB), AX
	CMPL AX, Context_Marking(R15)
	JNE  stale
	MOVQ Context_world(R15), AX
	MOVL World_changes(AX), AX
	CMPL AX, Context_changes(R15)
	JNE  stale
	JMP  ·resume(SB)

stale:
	MOVL $const_RequestStale, Context_Request(R15)
	JMP  Context_ServeAddress(R15) // not by name, which the linker would take for endless recursion

TEXT ·resume(SB), NOSPLIT|NOFRAME, $0-8
	MOVQ c+0(FP), R15
	MOVQ SP, Context_GoSP(R15)
	MOVQ BP, Context_GoFramePointer(R15)
	MOVQ Context_Resume(R15), R11
	MOVQ Context_SP(R15), SP
	JMP  R11

TEXT ·serve(SB), NOSPLIT, $16-8
	NO_LOCAL_POINTERS // the context is never on a stack, and the caller keeps it alive
	MOVQ c+0(FP), AX
	MOVQ AX, 0(SP)
	CALL ·dispatch(SB)
	CMPQ 8(SP), $const_thenEnter
	JNE  other
	RET  ·enter(SB)

other:
	JGT flushed
	RET

flushed:
	RET ·resume(SB)

TEXT ·serveAddress(SB), NOSPLIT, $0-8
	LEAQ ·serve(SB), AX
	MOVQ AX, ret+0(FP)
	RET
