package kernel

import "golang.org/x/sys/cpu"

// HasAES reports whether the processor can run the methods of AES, and GHASH.
func HasAES() bool { return cpu.X86.HasAES && cpu.X86.HasPCLMULQDQ && cpu.X86.HasSSSE3 }

func hasVectors() bool       { return cpu.X86.HasAVX2 }
func hasChaChaVectors() bool { return cpu.X86.HasAVX2 }
func hasCarryChains() bool   { return cpu.X86.HasADX && cpu.X86.HasBMI2 }

// The functions in vectors_amd64.s take whole vectors of 32 bytes, for as long as those
// hold nothing that ends the work, and return how many elements they have dealt with.

//go:noescape
func commonPrefixVectors(a, b []byte) int

//go:noescape
func countASCIIVectors(text []byte) int

//go:noescape
func widenVectors(wide, narrow []byte) int

//go:noescape
func narrowVectors(narrow, wide []byte, excess uint64) int

//go:noescape
func skipBytePairs(a, b []byte, x, y uint64) int

//go:noescape
func skipCharPairs(a, b []byte, x, y uint64) int

//go:noescape
func adlerVectors(data []byte) (sum, weighted uint32)

//go:noescape
func encodeBase64Vectors(dst, src []byte, shifts *[16]byte) int

//go:noescape
func decodeBase64Vectors(dst, src []byte, char62, char63 uint64) int

//go:noescape
func addProductChains(sum, x []uint64, digit uint64) (carry uint64)
