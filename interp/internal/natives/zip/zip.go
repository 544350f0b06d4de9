// Package zip has the natives of java.util.zip.
package zip

import (
	"hash/crc32"
	"sync"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/kernel"
)

// Register adds the package's natives.
func Register(r *machine.Registry) {
	r.Class("java/util/zip/Inflater", bindInflater)
	r.Class("java/util/zip/Deflater", bindDeflater)
	r.Class("java/util/zip/Adler32", bindChecksum("", kernel.Adler32))
	r.Class("java/util/zip/CRC32", bindChecksum("0", func(sum uint32, data []byte) uint32 {
		return crc32.Update(sum, crc32.IEEETable, data)
	}))
}

// bindChecksum binds the natives of a checksum. Those of CRC32 have a suffix, as they sit behind checks of the same name.
func bindChecksum(suffix string, update func(uint32, []byte) uint32) func(*machine.Bindings) {
	sum := func(a machine.Args, data []byte) heap.Value { return heap.Int(int32(update(uint32(a.Int(0)), data))) }
	return func(b *machine.Bindings) {
		everyByte := make([]byte, 256) // a new slice for each call would be allocated
		for i := range everyByte {
			everyByte[i] = byte(i)
		}
		b.Leaf("update(II)I", func(_ *machine.Thread, a machine.Args) heap.Value { return sum(a, everyByte[byte(a.Int(1)):][:1]) })
		b.Leaf("updateBytes"+suffix, func(_ *machine.Thread, a machine.Args) heap.Value {
			data, _ := inArray(a[1:])
			return sum(a, data)
		})
		b.Leaf("updateByteBuffer"+suffix, func(_ *machine.Thread, a machine.Args) heap.Value {
			return sum(a, heap.PlaceAt(nil, a.Long(1)+int64(a.Int(2))).Bytes(a.Int(3)))
		})
	}
}

// A region takes the arguments that name some bytes, whose bounds the library has checked.
type region func(machine.Args) (data []byte, rest machine.Args)

func inArray(a machine.Args) ([]byte, machine.Args) {
	return a.Ref(0).Bytes()[a.Int(1):][:a.Int(2)], a[3:]
}

func inBuffer(a machine.Args) ([]byte, machine.Args) {
	return heap.PlaceAt(nil, a.Long(0)).Bytes(a.Int(1)), a[2:]
}

// regions are the two kinds, by the words for them in the names of methods.
func regions() map[string]region { return map[string]region{"Bytes": inArray, "Buffer": inBuffer} }

// progress packs the result of a call of inflate or deflate. What the flag means is up to each.
func progress(written, read int, finished, flag bool) heap.Value {
	return heap.Long(int64(read) | int64(written)<<31 | heap.Bool(finished).Bits<<62 | heap.Bool(flag).Bits<<63)
}

// A stream is what inflaters and deflaters have in common.
type stream interface {
	SetDictionary([]byte) bool
	Checksum() uint32
	Size() int
}

// streams holds the open streams by the number that Java takes for their address.
// The library locks around each use of a stream, and ends it once.
type streams[S stream] struct {
	vm   *machine.VM
	mu   sync.Mutex
	open map[int64]S
	last int64
}

// exempt keeps a stream's growth out of the heap limit: to Java, it is native memory.
func (s *streams[S]) exempt(z S, sizeBefore int) {
	if growth := z.Size() - sizeBefore; growth != 0 {
		s.vm.ExemptFromHeapLimit(int64(growth))
	}
}

func (s *streams[S]) add(z S) heap.Value {
	s.exempt(z, 0)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.last++
	s.open[s.last] = z
	return heap.Long(s.last)
}

func (s *streams[S]) get(address int64) S {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.open[address]
}

func (s *streams[S]) remove(address int64) S {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.vm.ExemptFromHeapLimit(-int64(s.open[address].Size()))
	defer delete(s.open, address)
	return s.open[address]
}

// bindStreams binds the natives that Inflater and Deflater share.
func bindStreams[S stream](b *machine.Bindings, reset, end func(S)) *streams[S] {
	s := &streams[S]{vm: b.VM, open: map[int64]S{}}
	for method, dictionaryIn := range map[string]region{"setDictionary": inArray, "setDictionaryBuffer": inBuffer} {
		b.Native(method, func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			z := s.get(a.Long(0))
			defer s.exempt(z, z.Size())
			if dictionary, _ := dictionaryIn(a[1:]); !z.SetDictionary(dictionary) {
				return machine.Void(t.Throw(machine.IllegalArgumentException, ""))
			}
			return heap.Value{}, nil
		})
	}
	b.Leaf("getAdler(J)I", func(_ *machine.Thread, a machine.Args) heap.Value {
		return heap.Int(int32(s.get(a.Long(0)).Checksum()))
	})
	b.Leaf("reset(J)V", func(_ *machine.Thread, a machine.Args) heap.Value {
		z := s.get(a.Long(0))
		defer s.exempt(z, z.Size())
		reset(z)
		return heap.Value{}
	})
	b.Leaf("end(J)V", func(_ *machine.Thread, a machine.Args) heap.Value {
		end(s.remove(a.Long(0)))
		return heap.Value{}
	})
	return s
}
