//go:build !amd64

package kernel

// Here the loops in Go, which take a word at a time, do all the work.

func hasVectors() bool     { return false }
func hasCarryChains() bool { return false }

const noAssembly = "kernel: a call of assembly that this processor lacks"

func commonPrefixVectors(_, _ []byte) int              { panic(noAssembly) }
func countASCIIVectors([]byte) int                     { panic(noAssembly) }
func widenVectors(_, _ []byte) int                     { panic(noAssembly) }
func narrowVectors(_, _ []byte, _ uint64) int          { panic(noAssembly) }
func skipBytePairs(_, _ []byte, _, _ uint64) int       { panic(noAssembly) }
func skipCharPairs(_, _ []byte, _, _ uint64) int       { panic(noAssembly) }
func adlerVectors([]byte) (sum, weighted uint32)       { panic(noAssembly) }
func encodeBase64Vectors(_, _ []byte, _ *[16]byte) int { panic(noAssembly) }
func decodeBase64Vectors(_, _ []byte, _, _ uint64) int { panic(noAssembly) }
func addProductChains(_, _ []uint64, _ uint64) uint64  { panic(noAssembly) }
