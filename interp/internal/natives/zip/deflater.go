package zip

import (
	"github.com/gojvm/gojvm/internal/zlib"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// defaultCompression is a constant of java.util.zip.Deflater.
const defaultCompression = -1

func levelOf(level int) zlib.Level {
	if level == defaultCompression {
		return zlib.DefaultLevel
	}
	return zlib.Level(level)
}

func bindDeflater(b *machine.Bindings) {
	compressors := new(zlib.Compressors)
	open := bindStreams(b, (*zlib.Deflater).Reset, (*zlib.Deflater).Reset)
	b.Native("init", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		if level := a.Int(0); level < defaultCompression || level > int(zlib.BestLevel) {
			return machine.Void(t.Throw(machine.IllegalArgumentException, ""))
		}
		return open.add(compressors.NewDeflater(levelOf(a.Int(0)), zlib.Strategy(a.Int(1)), a.Bool(2))), nil
	})
	for from, input := range regions() {
		for to, output := range regions() {
			b.Native("deflate"+from+to, func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
				z := open.get(a.Long(1))
				defer open.exempt(z, z.Size())
				in, rest := input(a[2:])
				out, rest := output(rest)
				// A change of settings is a set bit, two bits of strategy, and the level. It takes a call of its own.
				if change := rest.Int(1); change&1 != 0 {
					written, read, done := z.SetLevel(levelOf(change>>3), zlib.Strategy(change>>1&3), out, in)
					return progress(written, read, false, !done), nil
				}
				written, read := z.Deflate(out, in, zlib.Flush(rest.Int(0)))
				return progress(written, read, z.Finished(), false), nil
			})
		}
	}
}
