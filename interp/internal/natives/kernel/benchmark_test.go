package kernel

import "testing"

// BenchmarkKernels times 4 KB of each loop, or numbers of 2,048 bits, with no Java around them.
func BenchmarkKernels(b *testing.B) {
	in, out, digits := make([]byte, 4096), make([]byte, 8192), make([]int32, 128)
	keys, text, alphabet := make(AES, 60), make([]byte, 4096/3*4), NewBase64(false)
	alphabet.Encode(text, in)
	type kernel struct {
		name string
		run  func()
	}
	kernels := []kernel{
		{"ChaCha20", func() { XORChaCha20(out, in, &[16]int32{}, 0, &[ChaChaBlock]byte{}) }},
		{"Poly1305", func() { Poly1305(&Limbs{}, &Limbs{}, in) }},
		{"SHA256", func() { SHA256.Compress(out[:32], in) }},
		{"SHA256-block", func() { SHA256.Compress(out[:32], in[:64]) }},
		{"Adler32", func() { Adler32(1, in) }},
		{"Base64", func() { alphabet.Encode(text, in); alphabet.Decode(out, text) }},
		{"CommonPrefix", func() { CommonPrefix(in, in) }},
		{"WidenNarrow", func() { Widen(out, in); Narrow(in, out, 0xff) }},
		{"Polynomial", func() { out[0] = byte(Polynomial(0, in)) }},
		{"Multiply", func() { Multiply(digits, make([]int32, 64), make([]int32, 64)) }},
		{"Montgomery", func() { Montgomery(digits[:64], digits[64:], digits[64:], digits[64:], 1) }},
	}
	if HasAES() {
		kernels = append(kernels,
			kernel{"AES-CTR", func() { keys.XORCounter(out, in, &[AESBlock]byte{}) }},
			kernel{"AES-CBC", func() { keys.EncryptCBC(out, in, &[AESBlock]byte{}) }},
			kernel{"GHASH", func() { GHASH(&[2]int64{}, &[2]int64{}, in) }})
	}
	for _, k := range kernels {
		b.Run(k.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				k.run()
			}
		})
	}
}
