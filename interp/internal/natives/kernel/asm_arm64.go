package kernel

import "golang.org/x/sys/cpu"

// HasAES reports whether the processor can run the methods of AES, and GHASH.
func HasAES() bool { return cpu.ARM64.HasAES && cpu.ARM64.HasPMULL }

func hasChaChaVectors() bool { return true }
