//go:build linux && !arm64

package execmem

// flushInstructions has nothing to do where the processor's caches are coherent.
func flushInstructions(_, _ uintptr) {}

func refetchInstructions() {}
