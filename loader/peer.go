package loader

import (
	"slices"
	"sync/atomic"
	"weak"
)

// A peer is the slot in which a VM keeps its own counterpart of a loader, class or module.
type peer struct{ value atomic.Pointer[any] }

// Peer returns the value that SetPeer stored, or nil.
func (p *peer) Peer() any {
	if v := p.value.Load(); v != nil {
		return *v
	}
	return nil
}

// SetPeer attaches a value of the caller's. The first call wins, and every call returns the winner.
func (p *peer) SetPeer(v any) any {
	p.value.CompareAndSwap(nil, &v)
	return p.Peer()
}

// A weakList lists values without keeping them alive.
type weakList[T any] []weak.Pointer[T]

func (w *weakList[T]) add(p weak.Pointer[T]) {
	if len(*w) == cap(*w) {
		*w = slices.DeleteFunc(*w, func(p weak.Pointer[T]) bool { return p.Value() == nil })
		*w = slices.Grow(*w, len(*w)) // so that sweeps stay rare
	}
	*w = append(*w, p)
}

func (w weakList[T]) live() []*T {
	values := make([]*T, 0, len(w))
	for _, p := range w {
		if v := p.Value(); v != nil {
			values = append(values, v)
		}
	}
	return values
}
