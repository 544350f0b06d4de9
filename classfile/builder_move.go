package classfile

import (
	"cmp"
	"slices"
)

// moveHandlers returns the exception table of the new code, and fills l.handlers.
func (l *layout) moveHandlers() []Handler {
	c := l.from
	type entry struct {
		Handler
		number int // among the old handlers, or -1
	}
	var table []entry
	for i, h := range c.Handlers {
		table = append(table, entry{Handler{l.target(h.Start), l.target(h.End), l.target(h.Target), h.CatchType}, i})
	}
	for _, h := range c.catches {
		at := func(label int) int { return l.target(c.offsetOf(Label(label))) }
		added := entry{Handler{at(h.Start), at(h.End), at(h.Target), h.CatchType}, -1}
		if added.Start > added.End {
			l.failf("a handler's range ends before it starts")
		}
		i := slices.IndexFunc(table, func(e entry) bool { return e.number >= 0 && e.Start <= added.Start && added.End <= e.End })
		if i < 0 {
			i = len(table)
		}
		table = slices.Insert(table, i, added)
	}
	var handlers []Handler
	l.handlers = slices.Repeat([]int{-1}, len(c.Handlers))
	for _, e := range table {
		if e.Start >= e.End {
			continue
		}
		if e.number >= 0 {
			l.handlers[e.number] = len(handlers)
		}
		handlers = append(handlers, e.Handler)
	}
	return handlers
}

// moveAttributes returns the attributes of the new code.
func (l *layout) moveAttributes() []RawAttribute {
	p := l.from.pool
	moved := AttributeList{pool: p}
	var lines []LineNumber
	seen := map[variableKey]bool{}
	for _, a := range l.from.Attributes {
		d := &decoder{Attribute: Attribute{Name: a.Name, Data: a.Data, pool: new(Pool)}, anyConstant: true}
		switch a.Name {
		case "LineNumberTable":
			lines = append(lines, d.lineNumbers()...)
		case "LocalVariableTable", "LocalVariableTypeTable":
			for n := d.u2(); n > 0; n-- {
				if start, length, name, descriptor, slot := d.u2(), d.u2(), d.u2(), d.u2(), d.u2(); d.err == nil {
					l.moveVariable(&moved, seen, variableKey{a.Name, start, length, name, slot}, descriptor)
				}
			}
		case "RuntimeVisibleTypeAnnotations", "RuntimeInvisibleTypeAnnotations":
			l.moveTypeAnnotations(&moved, d)
		}
	}
	for _, v := range l.variables {
		l.moveVariable(&moved, seen, variableKey{"LocalVariableTable", v.Start, v.Length, p.UTF8(v.Name), v.Slot}, p.UTF8(v.Descriptor))
	}
	if lines = l.moveLines(lines); len(lines) > 0 {
		table := p.appendU2(make([]byte, 0, 2+4*len(lines)), "the number of lines", len(lines))
		for _, n := range lines {
			table = p.appendU2(table, "a line number", n.Start, n.Line)
		}
		moved.Attributes = slices.Insert(moved.Attributes, 0, RawAttribute{Name: "LineNumberTable", Data: table})
	}
	return moved.Attributes
}

func (l *layout) moveLines(old []LineNumber) []LineNumber {
	old = append(old, l.lines...)
	slices.SortStableFunc(old, func(a, b LineNumber) int { return cmp.Or(l.offset(a.Start)-l.offset(b.Start), a.Start-b.Start) })
	var lines []LineNumber
	for i, n := range old {
		at := l.offset(n.Start)
		// A line that has lost all its instructions shares its offset with a later one.
		if at == len(l.code) || i+1 < len(old) && old[i+1].Start != n.Start && l.offset(old[i+1].Start) == at {
			continue
		}
		if len(lines) == 0 && n.Start == 0 {
			at = 0 // so that stack traces have a line for what was put at the entry
		}
		lines = append(lines, LineNumber{at, n.Line})
	}
	return lines
}

// A variableKey is what HotSpot allows only once in a table of local variables.
type variableKey struct {
	table                     string
	start, length, name, slot int
}

func (l *layout) moveVariable(to *AttributeList, seen map[variableKey]bool, v variableKey, descriptor int) {
	var ok bool
	if v.start, v.length, ok = l.moveRange(v.start, v.length); ok && !seen[v] {
		seen[v] = true
		to.addEntry(v.table, to.pool.appendU2(nil, "a local variable's range or slot", v.start, v.length, v.name, descriptor, v.slot))
	}
}

// moveRange moves the range of a variable, and reports whether anything is left of it.
func (l *layout) moveRange(start, length int) (newStart, newLength int, ok bool) {
	if start < 0 || start+length < 0 {
		return 0, 0, false
	}
	if start > 0 { // parameters have their values at the entry
		newStart = l.offset(start)
	}
	newLength = l.offset(start+length) - newStart
	return newStart, newLength, newLength > 0 || length == 0 && newStart < len(l.code)
}

// moveTypeAnnotations stops at a fault, which a JVM would not notice.
func (l *layout) moveTypeAnnotations(to *AttributeList, d *decoder) {
	for n := d.u2(); n > 0 && d.err == nil; n-- {
		target := d.typeTarget()
		rest := d.at
		repeat(d, d.u1(), (*decoder).typePathStep)
		if d.annotation(); d.err == nil && l.moveTarget(&target) {
			to.addEntry(d.Name, append(target.encode(), d.Data[rest:d.at]...))
		}
	}
}

// moveTarget reports whether what t annotates is still there.
func (l *layout) moveTarget(t *TypeTarget) bool {
	switch {
	case t.Kind == TargetCatch:
		if t.Index >= len(l.handlers) {
			return false
		}
		t.Index = l.handlers[t.Index]
		return t.Index >= 0
	case t.Kind >= TargetInstanceof:
		if t.PC >= l.length {
			return false
		}
		t.PC = int(l.moves[t.PC].own)
		return t.PC >= 0
	}
	old := t.Ranges
	t.Ranges = nil
	for _, r := range old {
		if start, length, ok := l.moveRange(r.Start, r.Length); ok {
			t.Ranges = append(t.Ranges, VariableRange{start, length, r.Slot})
		}
	}
	return len(t.Ranges) > 0 || len(old) == 0
}

// encode is the inverse of [decoder.typeTarget].
func (t TypeTarget) encode() []byte {
	b := []byte{byte(t.Kind)}
	for _, part := range targetTable[t.Kind].layout {
		switch part {
		case 'i':
			b = append(b, byte(t.Index))
		case 'I':
			b = append(b, U2s(t.Index)...)
		case 'b':
			b = append(b, byte(t.Bound))
		case 'P':
			b = append(b, U2s(t.PC)...)
		case 'R':
			b = append(b, U2s(len(t.Ranges))...)
			for _, r := range t.Ranges {
				b = append(b, U2s(r.Start, r.Length, r.Slot)...)
			}
		}
	}
	return b
}
