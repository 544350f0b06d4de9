package heap

import (
	"sync/atomic"

	"github.com/gojvm/gojvm/interp/internal/goruntime"
)

// A DispatchTable remembers which method a class selects for a resolved method
// (JVMS §5.4.6). It is filled as calls are made, and serves virtual and
// interface calls alike, so loading a class builds no table at all.
type DispatchTable struct {
	entries []DispatchEntry // open addressing, at most half full
	used    int
}

// A DispatchEntry is one answer in a DispatchTable.
type DispatchEntry struct {
	resolved atomic.Pointer[Method]
	Selected *Method
}

// Dispatch is the class's table.
func (c *Class) Dispatch() *DispatchTable { return c.dispatch.Load() }

// Home is where the search for a resolved method starts, and mostly ends.
func (t *DispatchTable) Home(resolved *Method) *DispatchEntry {
	return &t.entries[resolved.selector&uint(len(t.entries)-1)]
}

// IsFor reports whether the entry answers for a resolved method.
func (e *DispatchEntry) IsFor(resolved *Method) bool { return e.resolved.Load() == resolved }

// Selected is what RememberSelected stored for a resolved method, or nil.
func (c *Class) Selected(resolved *Method) *Method {
	entries := c.dispatch.Load().entries
	for i := resolved.selector; ; i++ {
		entry := &entries[i&uint(len(entries)-1)]
		switch entry.resolved.Load() {
		case resolved:
			return entry.Selected
		case nil:
			return nil
		}
	}
}

// RememberSelected records the method that instances of c run for resolved.
func (c *Class) RememberSelected(resolved, selected *Method) {
	c.heap.mu.Lock()
	defer c.heap.mu.Unlock()
	if c.Selected(resolved) != nil {
		return
	}
	table := c.dispatch.Load()
	if (table.used+1)*2 > len(table.entries) {
		grown := &DispatchTable{entries: make([]DispatchEntry, max(8, len(table.entries)*2))}
		for i := range table.entries {
			if key := table.entries[i].resolved.Load(); key != nil {
				grown.insert(key, table.entries[i].Selected)
			}
		}
		table = grown
	}
	goruntime.NotePublishing()
	table.insert(resolved, selected)
	c.dispatch.Store(table)
}

func (t *DispatchTable) insert(resolved, selected *Method) {
	for i := resolved.selector; ; i++ {
		if entry := &t.entries[i&uint(len(t.entries)-1)]; entry.resolved.Load() == nil {
			entry.Selected = selected
			entry.resolved.Store(resolved)
			t.used++
			return
		}
	}
}
