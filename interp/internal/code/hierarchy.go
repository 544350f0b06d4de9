package code

import "github.com/gojvm/gojvm/interp/internal/heap"

// NoteClass must be told of each class before it can have an instance. The work is put
// off until the first compilation, so a short program pays next to nothing.
func (r *Registry) NoteClass(c *heap.Class) {
	if c.Super == nil || c.Def.File() == nil || c.Def.IsInterface() {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.compiling == nil {
		r.unreadClasses = append(r.unreadClasses, c.Weak)
	} else {
		r.invalidate(markOverridden(c))
	}
}

// IsOverridden reports whether a method of a class has a namesake in a subclass. It must follow Begin.
func (r *Registry) IsOverridden(m *heap.Method) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, unread := range r.unreadClasses {
		if c := unread.Value(); c != nil {
			markOverridden(c)
		}
	}
	r.unreadClasses = nil
	return m.Overridden
}

// markOverridden returns what c's methods have made untrue.
func markOverridden(c *heap.Class) (broken []Assumption) {
	for _, def := range c.Def.Methods() {
		if def.IsStatic() || def.Name()[0] == '<' {
			continue
		}
		// Every namesake is marked, since which overrides which depends on their packages (JVMS §5.4.5).
		for super := c.Super; super != nil; super = super.Super {
			if m := super.DeclaredMethod(def.Name(), def.Descriptor()); m != nil && m.Overridden {
				break
			} else if m != nil {
				m.Overridden, broken = true, append(broken, Assumption{NotOverridden: m})
			}
		}
	}
	return broken
}
