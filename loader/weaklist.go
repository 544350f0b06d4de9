package loader

import (
	"slices"
	"weak"
)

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
