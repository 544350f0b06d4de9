package verifier

// A method may have 65,535 locals and thousands of frames, so frames cannot
// each own a copy. Slots live in a copy-on-write tree instead: a copy is one
// pointer, and a comparison skips every subtree that both sides share. Most
// methods need no more than one leaf.
const (
	fanoutBits = 4
	fanout     = 1 << fanoutBits
)

// A node is a leaf of types or a branch of children. Nil stands for a subtree
// in which every slot is top.
type node struct {
	types    [fanout]vtype
	children *[fanout]*node
	owner    owner
	// unfinished is set if an uninitialized type may lie beneath.
	unfinished bool
}

// An owner marks the nodes that one holder may still change in place.
type owner uint32

// slots is an array of types. Copy one only with share.
type slots struct {
	root  *node
	owner owner
	shift uint8 // of an index, to get the root's child
}

func (s *slots) get(index int) vtype {
	n := s.root
	for shift := s.shift; shift > 0 && n != nil; shift -= fanoutBits {
		n = n.children[index>>shift%fanout]
	}
	if n == nil {
		return topType
	}
	return n.types[index&(fanout-1)]
}

// A forest makes the nodes of one method's frames.
type forest struct {
	nodes     slab[node]
	children  slab[[fanout]*node]
	lastOwner owner
	work      int // a rough count of the slots visited or copied
}

func (f *forest) clearFrames() {
	f.nodes.reset()
	f.children.reset()
	f.lastOwner, f.work = 0, 0
}

// makeSlots returns size slots, all top.
func makeSlots(size int) slots {
	var s slots
	for fanout<<s.shift < size {
		s.shift += fanoutBits
	}
	return s
}

// share returns a copy of s. Neither sees the other's later changes.
func (s *slots) share() slots {
	s.owner = 0
	return *s
}

// setInPlace is the usual case of set: the slots are one leaf, which no other shares.
func (s *slots) setInPlace(index int, t vtype) bool {
	n := s.root
	if s.owner == 0 || n.owner != s.owner || s.shift != 0 || t.isUninitialized() {
		return false
	}
	n.types[index&(fanout-1)] = t
	return true
}

func (f *forest) set(s *slots, index int, t vtype) {
	if s.owner == 0 {
		f.lastOwner++
		s.owner = f.lastOwner
	}
	link := &s.root
	for shift := s.shift; ; shift -= fanoutBits {
		n := *link
		if n == nil || n.owner != s.owner {
			n = f.clone(n, s.owner, shift > 0)
			*link = n
		}
		n.unfinished = n.unfinished || t.isUninitialized()
		if shift == 0 {
			n.types[index&(fanout-1)] = t
			return
		}
		link = &n.children[index>>shift%fanout]
	}
}

func (f *forest) clone(original *node, o owner, branch bool) *node {
	f.work += 2 * fanout
	n := f.nodes.next()
	*n = node{}
	if original != nil {
		*n = *original
	}
	n.owner = o
	if branch {
		children := f.children.next()
		*children = [fanout]*node{}
		if original != nil {
			*children = *original.children
		}
		n.children = children
	}
	return n
}

// differences appends, in order, the indexes below limit at which a and b
// differ. With skipTop it leaves out those where b is top.
func (f *forest) differences(found []int32, a, b *slots, limit int, skipTop bool) []int32 {
	if a.root == b.root {
		return found
	}
	return f.compare(found, a.root, b.root, a.shift, 0, limit, skipTop)
}

func (f *forest) compare(found []int32, a, b *node, shift uint8, base, limit int, skipTop bool) []int32 {
	if b == nil && skipTop {
		return found
	}
	f.work += fanout / 2
	if shift > 0 {
		for i := 0; i < fanout && base < limit; i, base = i+1, base+1<<shift {
			if x, y := a.child(i), b.child(i); x != y {
				found = f.compare(found, x, y, shift-fanoutBits, base, limit, skipTop)
			}
		}
		return found
	}
	x, y := a.leaf(), b.leaf()
	if x == y {
		return found
	}
	for i := range min(fanout, limit-base) {
		if x[i] != y[i] && (y[i] != topType || !skipTop) {
			found = append(found, int32(base+i))
		}
	}
	return found
}

// combine returns base with pick(base's type, other's type) in each slot where
// the two differ and mask is not top. It goes in order of index, and keeps the
// nodes of base, or else of other, wherever it can.
func (f *forest) combine(base, other, mask *slots, pick func(a, b vtype) vtype) slots {
	base.owner, other.owner = 0, 0 // both are about to be shared
	return slots{root: f.combineNodes(base.root, other.root, mask.root, base.shift, pick), shift: base.shift}
}

func (f *forest) combineNodes(base, other, mask *node, shift uint8, pick func(a, b vtype) vtype) *node {
	if base == other || mask == nil {
		return base
	}
	f.work += fanout
	types, children := base.leaf(), [fanout]*node{}
	isBase, isOther := true, true
	if shift > 0 {
		for i := range children {
			x, y := base.child(i), other.child(i)
			children[i] = f.combineNodes(x, y, mask.children[i], shift-fanoutBits, pick)
			isBase, isOther = isBase && children[i] == x, isOther && children[i] == y
		}
	} else {
		for i, y := range other.leaf() {
			if x := types[i]; x != y {
				if mask.types[i] != topType {
					types[i] = pick(x, y)
				}
				isBase, isOther = isBase && types[i] == x, isOther && types[i] == y
			}
		}
	}
	switch {
	case isBase:
		return base
	case isOther:
		return other
	case types == [fanout]vtype{} && children == [fanout]*node{}:
		return nil
	}
	n := f.clone(nil, 0, shift > 0)
	n.types, n.unfinished = types, base != nil && base.unfinished || other != nil && other.unfinished
	if shift > 0 {
		*n.children = children
	}
	return n
}

func (n *node) leaf() [fanout]vtype {
	if n == nil {
		return [fanout]vtype{}
	}
	return n.types
}

func (n *node) child(i int) *node {
	if n == nil {
		return nil
	}
	return n.children[i]
}

// length returns 1 + the last index below limit that is not top.
func (s *slots) length(limit int) int { return used(s.root, s.shift, 0, limit) }

func used(n *node, shift uint8, base, limit int) int {
	for i := fanout - 1; i >= 0 && n != nil; i-- {
		switch start := base + i<<shift; {
		case start >= limit:
		case shift > 0:
			if end := used(n.children[i], shift-fanoutBits, start, limit); end > 0 {
				return end
			}
		case n.types[i] != topType:
			return start + 1
		}
	}
	return 0
}

// uninitialized appends the indexes below limit that hold an uninitialized type.
func (f *forest) uninitialized(found []int32, s *slots, limit int) []int32 {
	return f.findUninitialized(found, s.root, s.shift, 0, limit)
}

func (f *forest) findUninitialized(found []int32, n *node, shift uint8, base, limit int) []int32 {
	if n == nil || !n.unfinished {
		return found
	}
	f.work += fanout
	before, i := len(found), 0
	for ; i < fanout && base < limit; i, base = i+1, base+1<<shift {
		if shift > 0 {
			found = f.findUninitialized(found, n.children[i], shift-fanoutBits, base, limit)
		} else if n.types[i].isUninitialized() {
			found = append(found, int32(base))
		}
	}
	if len(found) == before && base <= limit && i == fanout {
		n.unfinished = false // true for every sharer, since the whole node was searched
	}
	return found
}

// A slab hands out values from a block that is used again after reset. Past
// the largest block it leaves them to the collector.
type slab[T any] struct{ block []T }

const largestSlab = 1024

func (s *slab[T]) reset() { s.block = s.block[:0] }

// next returns a value that the caller must overwrite.
func (s *slab[T]) next() *T {
	if len(s.block) == cap(s.block) {
		if cap(s.block) >= largestSlab {
			return new(T)
		}
		s.block = make([]T, 0, max(8, 2*cap(s.block)))
	}
	s.block = s.block[:len(s.block)+1]
	return &s.block[len(s.block)-1]
}
