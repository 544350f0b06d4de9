package verifier

import (
	"cmp"
	"slices"
)

// A handler is an entry of the exception table.
type handler struct {
	target int
	catch  vtype
}

// An edge is where a handler's range begins or ends.
type edge struct{ pc, handler int32 }

// Every instruction may throw to every handler that covers it. A coverage cuts
// that product down: it offers a handler only frames that differ from the last
// one and, in a large table, only the slots that do.
type coverage struct {
	handlers []handler
	edges    []edge // by offset
	passed   int    // the edges up to the current offset

	active  bitset
	covered int     // the size of active
	entered []int32 // handlers that became active since the last offer

	offered frame               // what all other active handlers were last offered
	seen    map[typeInSlot]bool // what they have all been offered at some time
	changed []int32
}

type typeInSlot struct {
	slot int32
	t    vtype
}

// smallTable is the most handlers for which offering whole frames is cheap enough.
const smallTable = 64

func (c *coverage) clearHandlers(count int) {
	c.handlers, c.edges, c.entered = c.handlers[:0], c.edges[:0], c.entered[:0]
	c.passed, c.covered, c.seen = 0, 0, nil
	c.active.reset(count)
}

// addHandler takes a range that is not empty. The caller then calls sortEdges.
func (c *coverage) addHandler(start, end int, h handler) {
	number := int32(len(c.handlers))
	c.handlers = append(c.handlers, h)
	c.edges = append(c.edges, edge{int32(start), number}, edge{int32(end), number})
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

// A handlerVisitor is told how control may reach handlers.
type handlerVisitor interface {
	// enterHandler takes the whole of a frame whose stack is still to be replaced.
	enterHandler(h handler, from *frame)
	// updateHandler takes one that differs from an earlier one only in the
	// locals listed and in what is not a slot.
	updateHandler(h handler, from *frame, locals []int32)
}

// offer passes a frame to the active handlers. The visitor may not change it.
func (m *machine) offer(from *frame, v handlerVisitor) {
	c := &m.coverage
	sameRest := from.flags == c.offered.flags && from.calls == c.offered.calls
	if len(c.entered) == 0 && sameRest && from.locals.root == c.offered.locals.root {
		return
	}
	if len(c.handlers) <= smallTable {
		for i := c.active.next(0); i >= 0 && m.err == nil; i = c.active.next(i + 1) {
			v.enterHandler(c.handlers[i], from)
		}
	} else {
		m.offerChanges(from, sameRest, v)
	}
	c.offered, c.entered = from.share(), c.entered[:0]
}

func (m *machine) offerChanges(from *frame, sameRest bool, v handlerVisitor) {
	c := &m.coverage
	m.work += len(c.entered)
	slices.Sort(c.entered)
	entered := 0
	for _, i := range slices.Compact(c.entered) {
		if c.active.has(int(i)) && m.err == nil {
			v.enterHandler(c.handlers[i], from)
			entered++
		}
	}
	if entered > 0 {
		c.seen = nil
	}
	if entered == c.covered {
		return
	}
	if c.seen == nil {
		c.seen = map[typeInSlot]bool{}
	}
	c.changed = m.differences(c.changed[:0], &from.locals, &c.offered.locals, m.code.MaxLocals, false)
	c.changed = slices.DeleteFunc(c.changed, func(slot int32) bool {
		key := typeInSlot{slot, from.locals.get(int(slot))}
		old := c.seen[key]
		c.seen[key] = true
		return old
	})
	if len(c.changed) == 0 && sameRest {
		return
	}
	m.work += c.covered * (1 + len(c.changed))
	for i := c.active.next(0); i >= 0 && m.err == nil; i = c.active.next(i + 1) {
		v.updateHandler(c.handlers[i], from, c.changed)
	}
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
