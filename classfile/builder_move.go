package classfile

import (
	"cmp"
	"iter"
	"slices"
)

// moveHandlers returns the exception table of the new code, and fills l.handlers.
func (l *layout) moveHandlers() []Handler {
	c := l.from
	if len(c.Handlers)+len(c.catches) == 0 {
		return nil
	}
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
	c, p := l.from, l.from.pool
	moved := AttributeList{pool: p, Attributes: make([]RawAttribute, 0, len(c.Attributes))}
	lineTable := RawAttribute{Name: "LineNumberTable"}
	variables := [...]RawAttribute{{Name: "LocalVariableTable"}, {Name: "LocalVariableTypeTable"}}
	l.lines = l.lines[:0]
	for i := range c.Attributes {
		switch a := &c.Attributes[i]; a.Name {
		case lineTable.Name:
			lineTable.parsedName = a.parsedName
			for entry := range entriesOf(a.Data, 4) {
				l.lines = append(l.lines, LineNumber{u2(entry, 0), u2(entry, 2)})
			}
		case variables[0].Name:
			l.moveVariables(&variables[0], a)
		case variables[1].Name:
			l.moveVariables(&variables[1], a)
		case "RuntimeVisibleTypeAnnotations", "RuntimeInvisibleTypeAnnotations":
			l.moveTypeAnnotations(&moved, &decoder{Attribute: Attribute{Name: a.Name, Data: a.Data, pool: new(Pool)}, anyConstant: true})
		}
	}
	if c.edits != nil {
		l.lines = append(l.lines, c.edits.lines...)
		for _, v := range c.edits.variables {
			l.moveVariable(&variables[0], v.Start, v.Length, p.UTF8(v.Name), p.UTF8(v.Descriptor), v.Slot)
		}
	}
	if lineTable.Data = l.moveLines(); lineTable.Data != nil {
		moved.Attributes = append(moved.Attributes, lineTable)
	}
	for _, table := range variables {
		if table.Data = l.finishVariables(table.Data); table.Data != nil {
			moved.Attributes = append(moved.Attributes, table)
		}
	}
	return moved.Attributes
}

// entriesOf yields the entries that follow a count, as far as they are whole.
func entriesOf(table []byte, size int) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for at := 2; at+size <= len(table) && at < 2+size*u2(table, 0) && yield(table[at:at+size]); {
			at += size
		}
	}
}

// moveLines returns the new table, or nil if it would be empty.
func (l *layout) moveLines() []byte {
	old, p := l.lines, l.from.pool
	if len(old) == 0 {
		return nil
	}
	slices.SortStableFunc(old, func(a, b LineNumber) int { return cmp.Or(l.offset(a.Start)-l.offset(b.Start), a.Start-b.Start) })
	table := make([]byte, 2, 2+4*len(old))
	for i, n := range old {
		at := l.offset(n.Start)
		// A line that has lost all its instructions shares its offset with a later one.
		if at == len(l.code) || i+1 < len(old) && old[i+1].Start != n.Start && l.offset(old[i+1].Start) == at {
			continue
		}
		if len(table) == 2 && n.Start == 0 {
			at = 0 // so that stack traces have a line for what was put at the entry
		}
		table = p.appendU2(table, "a line number", at, n.Line)
	}
	if len(table) == 2 {
		return nil
	}
	p.appendU2(table[:0], "the number of lines", len(table)/4)
	return table
}

const variableSize = 10 // of an entry in a table of local variables

func (l *layout) moveVariables(to, from *RawAttribute) {
	if to.parsedName = from.parsedName; to.Data == nil {
		to.Data = make([]byte, 2, 2+len(from.Data))
	}
	for e := range entriesOf(from.Data, variableSize) {
		l.moveVariable(to, u2(e, 0), u2(e, 2), u2(e, 4), u2(e, 6), u2(e, 8))
	}
}

func (l *layout) moveVariable(to *RawAttribute, start, length, name, descriptor, slot int) {
	if to.Data == nil {
		to.Data = make([]byte, 2)
	}
	if start, length, ok := l.moveRange(start, length); ok {
		to.Data = l.from.pool.appendU2(to.Data, "a local variable's range or slot", start, length, name, descriptor, slot)
	}
}

// finishVariables drops the entries that now differ from another in no more than their type, which
// HotSpot refuses, and fills in the count. It returns nil for a table that is empty.
func (l *layout) finishVariables(table []byte) []byte {
	if len(table) <= 2 {
		return nil
	}
	kept, seen := table[:2], map[uint64]bool{}
	for e := table[2:]; len(e) > 0; e = e[variableSize:] {
		if key := uint64(u4(e, 0))<<32 | uint64(u2(e, 4))<<16 | uint64(u2(e, 8)); !seen[key] {
			seen[key], kept = true, append(kept, e[:variableSize]...)
		}
	}
	l.from.pool.appendU2(kept[:0], "the number of local variables", len(kept)/variableSize)
	return kept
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
