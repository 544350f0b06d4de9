package intrinsics

import (
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/kernel"
)

const digestPackage = "sun/security/provider/"

// A compressor takes whole blocks into a state, or returns false having done nothing.
type compressor func(state, blocks []byte, blockSize int) bool

// compressorOf knows the classes that declare a field for the state.
func compressorOf(class string) compressor {
	switch class {
	case digestPackage + "MD5":
		return func(state, blocks []byte, _ int) bool { return kernel.MD5.Compress(state, blocks) }
	case digestPackage + "SHA":
		return func(state, blocks []byte, _ int) bool { return kernel.SHA1.Compress(state, blocks) }
	case digestPackage + "SHA2":
		return func(state, blocks []byte, _ int) bool { return kernel.SHA256.Compress(state, blocks) }
	case digestPackage + "SHA5":
		return func(state, blocks []byte, _ int) bool { return kernel.SHA512.Compress(state, blocks) }
	case digestPackage + "SHA3":
		return absorb
	}
	return nil
}

// absorb permutes the state once even if there are no blocks.
func absorb(state, blocks []byte, blockSize int) bool {
	for len(state) == kernel.KeccakState && kernel.Absorb((*[kernel.KeccakState]byte)(state), blocks[:min(blockSize, len(blocks))]) {
		if len(blocks) <= blockSize {
			return true
		}
		blocks = blocks[blockSize:]
	}
	return false
}

func registerDigests(r *machine.Registry) {
	r.Class(digestPackage+"DigestBase", bindDigestBase)
	for _, name := range []string{"MD5", "SHA", "SHA2", "SHA5", "SHA3"} {
		r.Class(digestPackage+name, bindDigest)
	}
}

func bindDigest(b *machine.Bindings) {
	if !hasFields(b.Class, "state blockSize") {
		return
	}
	compress := compressorOf(b.Class.Def.Name())
	state, blockSize := heap.TypedField[*heap.Object](b.Class, "state"), heap.TypedField[int32](b.Class, "blockSize")
	b.Intrinsic("implCompress0([BI)V", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		block, ok := part[byte](a.Ref(1), a.Int(2), int(blockSize.Get(a.Ref(0))))
		return heap.Value{}, ok && compress(state.Get(a.Ref(0)).Bytes(), block, len(block))
	})
	// SHAKE squeezes with this, and so do the post-quantum algorithms.
	b.Intrinsic("keccak([J)V", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		return heap.Value{}, a.Ref(0) != nil && absorb(a.Ref(0).Bytes(), nil, 0)
	})
}

func bindDigestBase(b *machine.Bindings) {
	if !hasFields(b.Class, "blockSize") {
		return
	}
	blockSize := heap.TypedField[int32](b.Class, "blockSize")
	// It takes an array, where the first block starts and where the last may start, and returns where the last ends.
	b.Intrinsic("implCompressMultiBlock0([BII)I", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		digest, from := a.Ref(0), a.Int(2)
		state, size := digest.Class().Field("state"), int(blockSize.Get(digest))
		if state == nil || size <= 0 || a.Int(3) < from {
			return decline()
		}
		compress := compressorOf(state.Class.Def.Name())
		blocks, ok := part[byte](a.Ref(1), from, ((a.Int(3)-from)/size+1)*size)
		return heap.Int(from + len(blocks)), ok && compress != nil && compress(state.Ref(digest).Bytes(), blocks, size)
	})
}
