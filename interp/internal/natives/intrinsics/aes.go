package intrinsics

import (
	"crypto/subtle"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/kernel"
)

const provider = "com/sun/crypto/provider/"

type aesBlock = [kernel.AESBlock]byte

// GCM needs nothing of its own: the JDK builds it from counter mode and GHASH.
func registerAES(r *machine.Registry) {
	if !kernel.HasAES() {
		return
	}
	r.Class(provider+"AESCrypt", bindAES)
	r.Class(provider+"ElectronicCodeBook", bindCodeBook)
	r.Class(provider+"CipherBlockChaining", bindChaining)
	r.Class(provider+"CounterMode", bindCounter)
	r.Class(provider+"GHASH", func(b *machine.Bindings) { b.Intrinsic("processBlocks([BII[J[J)V", ghash) })
}

// inAndOut views n bytes of input and of output, if those are the same or apart.
func inAndOut(in *heap.Object, inAt, n int, out *heap.Object, outAt int) (dst, src []byte, ok bool) {
	src, ok = part[byte](in, inAt, n)
	dst, fits := part[byte](out, outAt, n)
	return dst, src, ok && fits && (in != out || inAt == outAt || max(inAt-outAt, outAt-inAt) >= n)
}

// transformed is inAndOut for a method that takes input, where it starts, its length, output and where that starts.
func transformed(a machine.Args) (dst, src []byte, ok bool) {
	return inAndOut(a.Ref(1), a.Int(2), a.Int(3), a.Ref(4), a.Int(5))
}

// blockIn is nil unless the array is one block.
func blockIn(array *heap.Object) *aesBlock {
	if array == nil || array.Len() != kernel.AESBlock {
		return nil
	}
	return (*aesBlock)(array.Bytes())
}

// roundKeys are nil until the cipher has a key.
func roundKeys(array *heap.Object) kernel.AES {
	if array == nil || !kernel.AES(heap.Elements[int32](array)).IsValid() {
		return nil
	}
	return heap.Elements[int32](array)
}

func bindAES(b *machine.Bindings) {
	if !hasFields(b.Class, "K") {
		return
	}
	k := heap.TypedField[*heap.Object](b.Class, "K")
	for method, run := range map[string]func(kernel.AES, []byte, []byte){"implEncryptBlock": kernel.AES.Encrypt, "implDecryptBlock": kernel.AES.Decrypt} {
		b.Intrinsic(method+"([BI[BI)V", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
			keys := roundKeys(k.Get(a.Ref(0)))
			dst, src, ok := inAndOut(a.Ref(1), a.Int(2), kernel.AESBlock, a.Ref(3), a.Int(4))
			if !ok || keys == nil {
				return decline()
			}
			run(keys, dst, src)
			return done()
		})
	}
}

// bindMode binds a method of a mode, for when its cipher is AES. If run returns false it has done nothing.
func bindMode(b *machine.Bindings, method string, run func(mode *heap.Object, keys kernel.AES, dst, src []byte) bool) {
	aes := b.VM.JDKClass(provider + "AESCrypt")
	if !hasFields(aes, "K") || !hasFields(b.Class, "embeddedCipher") {
		return
	}
	k, embedded := heap.TypedField[*heap.Object](aes, "K"), heap.TypedField[*heap.Object](b.Class, "embeddedCipher")
	b.Intrinsic(method+"([BII[BI)I", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		cipher := embedded.Get(a.Ref(0))
		if !cipher.InstanceOf(aes) {
			return decline()
		}
		keys := roundKeys(k.Get(cipher))
		dst, src, ok := transformed(a)
		return a[3], ok && keys != nil && run(a.Ref(0), keys, dst, src)
	})
}

func bindCodeBook(b *machine.Bindings) {
	for method, run := range map[string]func(kernel.AES, []byte, []byte){"implECBEncrypt": kernel.AES.Encrypt, "implECBDecrypt": kernel.AES.Decrypt} {
		bindMode(b, method, func(_ *heap.Object, keys kernel.AES, dst, src []byte) bool {
			run(keys, dst, src[:len(src)&^(kernel.AESBlock-1)])
			return true
		})
	}
}

func bindChaining(b *machine.Bindings) {
	if !hasFields(b.Class, "r") {
		return
	}
	r := heap.TypedField[*heap.Object](b.Class, "r")
	for method, run := range map[string]func(kernel.AES, []byte, []byte, *aesBlock){"implEncrypt": kernel.AES.EncryptCBC, "implDecrypt": kernel.AES.DecryptCBC} {
		bindMode(b, method, func(mode *heap.Object, keys kernel.AES, dst, src []byte) bool {
			chain := blockIn(r.Get(mode))
			if chain == nil || len(src)%kernel.AESBlock != 0 {
				return false
			}
			run(keys, dst, src, chain)
			return true
		})
	}
}

func bindCounter(b *machine.Bindings) {
	if !hasFields(b.Class, "counter encryptedCounter used") {
		return
	}
	counterField, streamField := heap.TypedField[*heap.Object](b.Class, "counter"), heap.TypedField[*heap.Object](b.Class, "encryptedCounter")
	usedField := heap.TypedField[int32](b.Class, "used") // how much of the key stream's last block
	bindMode(b, "implCrypt", func(mode *heap.Object, keys kernel.AES, dst, src []byte) bool {
		counter, stream, used := blockIn(counterField.Get(mode)), blockIn(streamField.Get(mode)), int(usedField.Get(mode))
		if counter == nil || stream == nil || uint(used) > kernel.AESBlock {
			return false
		}
		head := subtle.XORBytes(dst, src, stream[used:])
		end := len(src) - (len(src)-head)%kernel.AESBlock
		keys.XORCounter(dst[head:end], src[head:end], counter)
		if used += head; end < len(src) {
			var zeros aesBlock
			keys.XORCounter(stream[:], zeros[:], counter)
			used = subtle.XORBytes(dst[end:], src[end:], stream[:])
		}
		usedField.Set(mode, int32(used))
		return true
	})
}

// ghash takes an array, a start, a number of blocks, the state and the key.
func ghash(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
	data, ok := part[byte](a.Ref(0), a.Int(1), a.Int(2)*kernel.AESBlock)
	state, hasState := part[int64](a.Ref(3), 0, 2)
	key, hasKey := part[int64](a.Ref(4), 0, 2)
	if !ok || !hasState || !hasKey {
		return decline()
	}
	kernel.GHASH((*[2]int64)(state), (*[2]int64)(key), data)
	return done()
}
