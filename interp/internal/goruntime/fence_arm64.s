#include "textflag.h"

TEXT ·StoreFence(SB), NOSPLIT|NOFRAME, $0-0
	DMB $0xa // ISHST
	RET
