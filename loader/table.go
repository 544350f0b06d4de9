package loader

import (
	"hash/maphash"
	"sync/atomic"
)

// A table maps names to classes. It only grows, which lets readers probe it
// with no lock; writers hold System.mu.
type table struct {
	seed  maphash.Seed
	slots atomic.Pointer[[]atomic.Pointer[Class]] // a power of two, at most half full
	count int
}

func (t *table) get(name string) *Class {
	slots := t.slots.Load()
	if slots == nil {
		return nil
	}
	hash := maphash.String(t.seed, name)
	mask := uint64(len(*slots) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		if c := (*slots)[i].Load(); c == nil || c.hash == hash && c.name == name {
			return c
		}
	}
}

// add enters a class whose name is not yet in the table.
func (t *table) add(c *Class) {
	t.count++
	slots := t.slots.Load()
	if slots != nil && 2*t.count <= len(*slots) {
		place(*slots, c)
		return
	}
	size := 32
	if slots != nil {
		size = 4 * len(*slots)
	}
	grown := make([]atomic.Pointer[Class], size)
	for old := range t.all {
		place(grown, old)
	}
	place(grown, c)
	t.slots.Store(&grown)
}

func place(slots []atomic.Pointer[Class], c *Class) {
	mask := uint64(len(slots) - 1)
	i := c.hash & mask
	for slots[i].Load() != nil {
		i = (i + 1) & mask
	}
	slots[i].Store(c)
}

func (t *table) all(yield func(*Class) bool) {
	slots := t.slots.Load()
	if slots == nil {
		return
	}
	for i := range *slots {
		if c := (*slots)[i].Load(); c != nil && !yield(c) {
			return
		}
	}
}
