package verifier

import (
	"cmp"
	"slices"
)

// A handler is an entry of the exception table.
type handler struct {
	start, end, target int
	catch              vtype
}

// An edge is where a handler's range begins or ends.
type edge struct{ pc, handler int32 }

// A coverage tracks which handlers cover the instruction under way, and what
// they were last offered, since most instructions leave the locals as they were.
type coverage struct {
	handlers []handler
	edges    []edge // by offset
	passed   int    // the edges up to the current offset

	active  bitset
	covered int     // the size of active
	entered []int32 // handlers that became active since the last offer
	offered frame   // what all other active handlers were last offered
}

func (c *coverage) clearHandlers(count int) {
	c.handlers, c.edges, c.entered = c.handlers[:0], c.edges[:0], c.entered[:0]
	c.passed, c.covered = 0, 0
	c.active.reset(count)
}

// addHandler takes a range that is not empty. The caller then calls sortEdges.
func (c *coverage) addHandler(h handler) {
	number := int32(len(c.handlers))
	c.handlers = append(c.handlers, h)
	c.edges = append(c.edges, edge{int32(h.start), number}, edge{int32(h.end), number})
}

func (c *coverage) sortEdges() {
	slices.SortFunc(c.edges, func(a, b edge) int { return cmp.Compare(a.pc, b.pc) })
}

// cover moves to an offset, forward or back, and reports whether any handler covers it.
func (c *coverage) cover(pc int) bool {
	for ; c.passed < len(c.edges) && int(c.edges[c.passed].pc) <= pc; c.passed++ {
		c.cross(c.edges[c.passed].handler)
	}
	for ; c.passed > 0 && int(c.edges[c.passed-1].pc) > pc; c.passed-- {
		c.cross(c.edges[c.passed-1].handler)
	}
	if c.covered == 0 {
		c.entered = c.entered[:0]
	}
	return c.covered > 0
}

func (c *coverage) cross(handler int32) {
	c.active.toggle(int(handler))
	if c.active.has(int(handler)) {
		c.covered++
		c.entered = append(c.entered, handler)
	} else {
		c.covered--
	}
}

// hasNews reports whether some active handler has not been offered this frame.
// It goes on to count the frame as offered.
func (c *coverage) hasNews(f *frame) bool {
	if len(c.entered) == 0 && f.locals.root == c.offered.locals.root && f.flags == c.offered.flags && f.calls == c.offered.calls {
		return false
	}
	c.offered, c.entered = f.share(), c.entered[:0]
	return true
}

// catching returns the frame in which a handler starts.
func (m *machine) catching(h handler, from *frame) frame {
	f := from.share()
	f.stack, f.height = makeSlots(m.code.MaxStack), 1
	m.set(&f.stack, 0, h.catch)
	return f
}

// catchType returns what an entry of the exception table catches.
func (m *machine) catchType(index int) vtype {
	if index == 0 {
		return throwableType
	}
	return m.classAt(index)
}
