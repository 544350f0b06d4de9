//go:build go1.26 && !go1.27 && goexperiment.greenteagc && linux && (amd64 || arm64) && !portable && !asan && !msan

#include "funcdata.h"
#include "go_asm.h"
#include "textflag.h"

// Generated code finds its context in R26, and has its stack pointer in R25. It leaves RSP, g and R29 alone.

TEXT ·enter(SB), NOSPLIT|NOFRAME, $0-8
	MOVD  c+0(FP), R26
	MOVD  Context_goroutine(R26), R1
	CMP   R1, g
	BNE   stale
	MOVD  const_threadOffset(g), R0
	MOVD  const_processorOffset(R0), R0
	MOVD  const_cacheOffset(R0), R0
	MOVD  Context_cache(R26), R1
	CMP   R1, R0
	BNE   stale
	MOVWU mcache_flushGeneration(R0), R0
	MOVWU Context_sweepGeneration(R26), R1
	CMP   R1, R0
	BNE   stale
	MOVBU runtime·writeBarrier(SB), R0
	MOVWU Context_Marking(R26), R1
	CMP   R1, R0
	BNE   stale
	MOVD  Context_world(R26), R0
	MOVWU World_changes(R0), R0
	MOVWU Context_changes(R26), R1
	CMP   R1, R0
	BNE   stale
	DMB   $0xa // as StoreFence, for the objects that natives have filled in
	JMP   ·resume(SB)

stale:
	MOVW $const_RequestStale, R0
	MOVW R0, Context_Request(R26)
	MOVD Context_ServeAddress(R26), R0
	JMP  (R0) // not by name, which the linker would take for endless recursion

TEXT ·resume(SB), NOSPLIT|NOFRAME, $0-8
	MOVD c+0(FP), R26
	MOVD R30, Context_GoLinkage(R26)
	MOVD Context_Resume(R26), R17
	MOVD Context_SP(R26), R25
	JMP  (R17)

TEXT ·serve(SB), NOSPLIT, $16-8
	NO_LOCAL_POINTERS // the context is never on a stack, and the caller keeps it alive
	MOVD c+0(FP), R0
	MOVD R0, 8(RSP)
	CALL ·dispatch(SB)
	MOVD 16(RSP), R0
	CMP  $const_thenEnter, R0
	BNE  other
	RET  ·enter(SB)

other:
	BGT flushed
	RET

flushed:
	RET ·resume(SB)

TEXT ·serveAddress(SB), NOSPLIT, $0-8
	MOVD $·serve(SB), R0
	MOVD R0, ret+0(FP)
	RET
