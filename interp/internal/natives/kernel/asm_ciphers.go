//go:build amd64 || arm64

package kernel

//go:noescape
func aesEncrypt(dst, src []byte, keys []int32, last *int32)

//go:noescape
func aesDecrypt(dst, src []byte, keys []int32, last *int32)

//go:noescape
func polyval(state *element, powers []element, data []byte)

//go:noescape
func chaChaVectors(stream *[chaChaBatch]byte, state *[16]uint32)
