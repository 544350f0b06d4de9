//go:build !amd64 && !arm64

package kernel

// HasAES reports whether the processor can run the methods of AES, and GHASH.
// Without the instructions, Go would be no better than the JDK's bytecode.
func HasAES() bool { return false }

func hasChaChaVectors() bool { return false }

func aesEncrypt(_, _ []byte, _ []int32, _ *int32)   { panic(noAssembly) }
func aesDecrypt(_, _ []byte, _ []int32, _ *int32)   { panic(noAssembly) }
func polyval(*element, []element, []byte)           { panic(noAssembly) }
func chaChaVectors(*[chaChaBatch]byte, *[16]uint32) { panic(noAssembly) }
