package zip

import (
	"sync"

	"github.com/gojvm/gojvm/internal/zlib"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

func bindInflater(b *machine.Bindings) {
	idle := &sync.Pool{New: func() any { return new(zlib.Inflater) }}
	open := bindStreams(b, func(z *zlib.Inflater) { z.Reset(z.Raw()) }, func(z *zlib.Inflater) { idle.Put(z) })
	b.Nothing("initIDs")
	b.Leaf("init", func(_ *machine.Thread, a machine.Args) heap.Value {
		z := idle.Get().(*zlib.Inflater)
		z.Reset(a.Bool(0))
		return open.add(z)
	})
	for from, input := range regions() {
		for to, output := range regions() {
			b.Native("inflate"+from+to, func(t *machine.Thread, a machine.Args) (heap.Value, error) {
				z := open.get(a.Long(1))
				defer open.exempt(z, z.Size())
				in, rest := input(a[2:])
				out, _ := output(rest)
				written, read, err := z.Inflate(out, in)
				if err != nil {
					b.Field("inputConsumed").Set(a.Ref(0), heap.Int(read))
					b.Field("outputConsumed").Set(a.Ref(0), heap.Int(written))
					return machine.Void(t.Throw("java/util/zip/DataFormatException", err.Error()))
				}
				return progress(written, read, z.Finished(), z.NeedsDictionary()), nil
			})
		}
	}
}
