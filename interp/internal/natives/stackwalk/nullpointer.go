package stackwalk

import (
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/nullcause"
)

func bindNullPointerException(b *machine.Bindings) {
	b.Leaf("getExtendedNPEMessage", func(_ *machine.Thread, a machine.Args) heap.Value {
		if frame, ok := b.VM.OriginOf(a.Ref(0)); ok && !frame.Code.IsStub() {
			if message := nullcause.Message(frame.Code.Pool.File().Pool, frame.Code.Member, frame.PC); message != "" {
				return heap.Ref(b.VM.NewString(message))
			}
		}
		return heap.Ref(nil)
	})
}
