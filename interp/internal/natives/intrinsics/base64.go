package intrinsics

import (
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/kernel"
)

// Both methods take an array, a start and an end, another array and a start, and whether the alphabet is that for URLs.

func alphabets() [2]*kernel.Base64 {
	return [2]*kernel.Base64{kernel.NewBase64(false), kernel.NewBase64(true)}
}

func bindBase64Encoder(b *machine.Bindings) {
	byURL := alphabets()
	b.Intrinsic("encodeBlock([BII[BIZ)V", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		data, ok := part[byte](a.Ref(1), a.Int(2), a.Int(3)-a.Int(2))
		text, fits := part[byte](a.Ref(4), a.Int(5), len(data)/3*4)
		if !ok || !fits || len(data)%3 != 0 || a.Ref(1) == a.Ref(4) {
			return decline()
		}
		byURL[a.Int(6)&1].Encode(text, data)
		return done()
	})
}

func bindBase64Decoder(b *machine.Bindings) {
	byURL := alphabets()
	// The caller decodes what is left, so it is the one to find that there is no more room.
	b.Intrinsic("decodeBlock([BII[BIZZ)I decodeBlock([BII[BIZ)I", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		text, ok := part[byte](a.Ref(1), a.Int(2), a.Int(3)-a.Int(2))
		if _, fits := part[byte](a.Ref(4), a.Int(5), 0); !ok || !fits || a.Ref(1) == a.Ref(4) {
			return decline()
		}
		return heap.Int(byURL[a.Int(6)&1].Decode(a.Ref(4).Bytes()[a.Int(5):], text)), true
	})
}
