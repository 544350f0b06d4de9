package verifier

import "slices"

// smallTable is the most handlers that are simply checked again after each store.
const smallTable = 64

// A handlerWatch spares a large exception table the product of its handlers and
// the method's stores. A handler is checked in full as its range begins, and
// after that only for locals that changed.
type handlerWatch struct {
	declared slots               // not top where the frame of some handler is not
	fitted   map[typeInSlot]bool // what every active handler is known to accept
	changed  []int32
}

type typeInSlot struct {
	slot int32
	t    vtype
}

// checkHandlers requires that the frame fits every handler that covers the
// instruction under way (JVMS §4.10.1.6).
func (c *checker) checkHandlers() {
	previous, entered := c.offered, c.entered
	if !c.hasNews(&c.frame) {
		return
	}
	if len(c.handlers) <= smallTable || c.flags != previous.flags {
		entered = entered[:0]
		for i := c.active.next(0); i >= 0; i = c.active.next(i + 1) {
			entered = append(entered, int32(i))
		}
		c.entered = entered[:0]
	}
	slices.Sort(entered)
	checked := 0
	for _, i := range slices.Compact(entered) {
		if c.active.has(int(i)) {
			c.checkHandler(c.handlers[i])
			checked++
		}
	}
	if checked > 0 {
		c.watch.fitted = nil
	}
	if checked < c.covered && c.err == nil {
		c.recheckHandlers(&previous.locals)
	}
}

func (c *checker) checkHandler(h handler) {
	target := c.requireFrame(h.target)
	if c.err != nil {
		return
	}
	f := c.catching(h, &c.frame)
	c.checkFit(&f, target, "Stack map does not match the one at exception handler ")
	if len(c.handlers) > smallTable {
		c.watch.declared = c.combine(&c.watch.declared, &target.locals, &target.locals, second)
	}
}

// recheckHandlers checks the locals that differ from earlier ones, which fitted.
func (c *checker) recheckHandlers(earlier *slots) {
	w := &c.watch
	w.changed = c.differences(w.changed[:0], &c.locals, earlier, c.code.MaxLocals, false)
	for _, slot := range w.changed {
		news := typeInSlot{slot, c.locals.get(int(slot))}
		if w.declared.get(int(slot)) == topType || w.fitted[news] {
			continue
		}
		if w.fitted == nil {
			w.fitted = map[typeInSlot]bool{}
		}
		w.fitted[news] = true
		for i := c.active.next(0); i >= 0 && c.err == nil; i = c.active.next(i + 1) {
			if h := c.handlers[i]; !c.assignable(news.t, c.frameAt(h.target).locals.get(int(slot))) {
				c.checkHandler(h) // for its message
			}
		}
	}
}
