package intrinsics

import (
	"math"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// builderClass knows the fields that StringBuilder and StringBuffer inherit.
type builderClass struct {
	value heap.Typed[*heap.Object]
	coder heap.Typed[byte]
	count heap.Typed[int32]
}

func bindBuilder(b *machine.Bindings) {
	strings, own := stringClassOf(b.VM), "L"+b.Class.Def.Name()+";"
	c := &builderClass{heap.TypedField[*heap.Object](b.Class, "value"), heap.TypedField[byte](b.Class, "coder"), heap.TypedField[int32](b.Class, "count")}
	b.FasterCompiled("append toString")
	b.Intrinsic("append(Ljava/lang/String;)"+own, func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		text, ok := strings.latin1(a.Ref(1))
		return a[0], ok && c.append(a.Ref(0), text)
	})
	b.Intrinsic("append(C)"+own, func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		return a[0], a.Int(1) <= math.MaxUint8 && c.append(a.Ref(0), []byte{byte(a.Int(1))})
	})
	b.Intrinsic("toString", func(t *machine.Thread, a machine.Args) (heap.Value, bool) {
		text, ok := part[byte](c.value.Get(a.Ref(0)), 0, int(c.count.Get(a.Ref(0))))
		if !ok || c.coder.Get(a.Ref(0)) != latin1Coder {
			return decline()
		}
		return strings.copyOf(t, text)
	})
}

// append reports whether the builder is compact and had room.
//
//go:norace
func (c *builderClass) append(builder *heap.Object, text []byte) bool {
	count := c.count.Get(builder)
	room, ok := part[byte](c.value.Get(builder), int(count), len(text))
	if !ok || c.coder.Get(builder) != latin1Coder {
		return false
	}
	c.count.Set(builder, count+int32(copy(room, text)))
	return true
}
