package stack

import (
	"math"

	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/heap"
)

// A rebuiltFrame is an interpreter frame that a compiled one stands for. Its dead slots are zero.
type rebuiltFrame struct {
	Frame
	slots []heap.Value
}

// A rebuilder reads a compiled frame by the state of its site.
type rebuilder struct {
	*Compiled
	frame   CompiledFrame
	state   code.StateReader
	objects []*heap.Object
}

// rebuild returns the frames that f stands for, innermost first. It allocates the objects
// that compiled code has done without and, if they are to be run, locks those that it has.
func (c *Compiled) rebuild(f CompiledFrame, toRun bool) (frames []rebuiltFrame) {
	r := rebuilder{Compiled: c, frame: f, state: f.Version.States[f.Site.State:]}
	r.readObjects(toRun)
	for body, in := range f.Version.Places(f.Site) {
		slots := make([]heap.Value, body.Slots())
		for range r.state.Number() {
			slot := &slots[r.state.Number()]
			if at := r.state.Location(); at.Width == code.Reference {
				slot.Ref = r.value(at).Ref
			} else {
				slot.Bits = r.value(at).Bits
			}
		}
		frames = append(frames, rebuiltFrame{Frame{body, in}, slots})
	}
	return frames
}

func (r *rebuilder) value(at code.Location) (v heap.Value) {
	switch at.Storage {
	case code.InRegister:
		v = r.Saved[at.Index]
	case code.InFloatRegister:
		v.Bits = int64(r.Floats[at.Index])
	case code.InSlot:
		v = r.slotsFrom(r.frame.height)[at.Index]
	case code.InConstants:
		v = r.frame.Version.Constants[at.Index]
	default:
		v.Ref = r.objects[at.Index]
	}
	if at.Width == code.Bits32 {
		v.Bits = int64(int32(v.Bits))
	}
	return v
}

// readObjects allocates all the objects before it fills any, since they may refer to each other.
func (r *rebuilder) readObjects(lock bool) {
	type store struct {
		offset int64
		kind   heap.Kind
		from   code.Location
	}
	r.objects = make([]*heap.Object, r.state.Number())
	stores := make([][]store, len(r.objects))
	for i := range r.objects {
		class, length, locks := r.frame.Version.Classes[r.state.Number()], r.state.Number(), r.value(r.state.Location()).Bits
		for range r.state.Number() {
			stores[i] = append(stores[i], store{int64(r.state.Number()), heap.Kind(r.state.Number()), r.state.Location()})
		}
		switch {
		case length == code.BoxLength:
			if r.objects[i], stores[i] = cachedBox(r.value(stores[i][1].from).Ref, r.value(stores[i][0].from).Bits), stores[i][:1]; r.objects[i] != nil {
				stores[i] = nil
			} else {
				r.objects[i] = class.Allocate()
			}
		case class.Component != nil:
			r.objects[i] = class.AllocateArray(length)
		default:
			r.objects[i] = class.Allocate()
		}
		if lock && locks > 0 {
			r.objects[i].Lock.Store(r.LockID + uint32(locks-1)*heap.ReentryUnit)
		}
	}
	for i, o := range r.objects {
		for _, s := range stores[i] {
			heap.PlaceAt(o, s.offset).Store(s.kind, r.value(s.from))
		}
	}
}

// cachedBox finds a number in the cache of Integer.valueOf or Long.valueOf (JLS §5.1.7), or returns nil.
func cachedBox(cache *heap.Object, n int64) *heap.Object {
	if i := uint64(n - math.MinInt8); i < uint64(cache.Len()) {
		return cache.Refs()[i]
	}
	return nil
}
