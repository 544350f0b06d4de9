package machine

import (
	"iter"
	"slices"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/stack"
)

// Roots are where a walk of the heap starts. They leave out what only Go code
// refers to, such as the constants that have been resolved.
type Roots struct {
	Classes []*heap.Object // the mirrors
	Threads []ThreadRoots
}

// ThreadRoots are a java.lang.Thread, and what its frames refer to.
type ThreadRoots struct {
	Object *heap.Object
	Locals []*heap.Object
}

// Roots stops each thread for a moment. It first collects, so that classes which are no longer in use are gone.
func (t *Thread) Roots() (roots Roots) {
	t.Collect()
	for def := range t.vm.System.Classes() {
		if c, ok := def.Peer().(*heap.Class); ok && c.Mirror.Load() != nil {
			roots.Classes = append(roots.Classes, c.Mirror.Load())
		}
	}
	live := stack.Liveness{}
	t.InspectAll(func(other *Thread) {
		if !other.alive.Load() {
			return
		}
		other.Stack.DropLeftovers(live)
		held := ThreadRoots{Object: other.Object}
		for _, slots := range other.FramesWithSlots() {
			for _, slot := range slots {
				if slot.Ref != nil {
					held.Locals = append(held.Locals, slot.Ref)
				}
			}
		}
		roots.Threads = append(roots.Threads, held)
	})
	return roots
}

// Reachable yields once each object that the roots lead to, by other than weak references.
// Threads run on meanwhile, so it may miss what they move.
func (r Roots) Reachable() iter.Seq[*heap.Object] {
	return func(yield func(*heap.Object) bool) {
		seen, pending := addressSet{}, []*heap.Object(nil)
		reach := func(o *heap.Object) {
			if o != nil && seen.add(o.Address()) {
				pending = append(pending, o)
			}
		}
		for _, o := range r.Classes {
			reach(o)
		}
		for _, thread := range r.Threads {
			for _, o := range append(slices.Clip(thread.Locals), thread.Object) {
				reach(o)
			}
		}
		for len(pending) > 0 {
			o := pending[len(pending)-1]
			if pending = pending[:len(pending)-1]; !yield(o) {
				return
			}
			reach(o.Class().Mirror.Load())
			for target := range o.References() {
				reach(target)
			}
		}
	}
}

// An addressSet has a bit for every 16 bytes, the size of the smallest object, in the pages that have any.
type addressSet map[uintptr]*[8]uint64

// add reports whether the address is new.
func (s addressSet) add(address uintptr) bool {
	const pageSize = 8 * 64 * 16
	page, bit := s[address/pageSize], address%pageSize/16
	if page == nil {
		page = new([8]uint64)
		s[address/pageSize] = page
	}
	before := page[bit/64]
	page[bit/64] |= 1 << (bit % 64)
	return page[bit/64] != before
}
