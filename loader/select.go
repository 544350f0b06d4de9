package loader

import (
	"slices"
	"strings"
)

// Select returns the method that a virtual call of resolved runs on an instance of c (JVMS §5.4.6).
// Nothing is cached: a caller that dispatches often keeps the answers.
func (c *Class) Select(resolved *Method) (*Method, error) {
	selected, conflict := c.selection(resolved)
	if conflict != nil {
		return nil, c.conflictError(conflict)
	}
	return c.checkSelected(resolved, selected)
}

// SelectInterface is Select for invokeinterface, whose reference names the
// interface owner. Verification does not prove that c implements it, so this checks.
func (c *Class) SelectInterface(owner *Class, resolved *Method) (*Method, error) {
	if !c.IsSubtypeOf(owner) {
		return nil, newError(IncompatibleClassChangeError, "Class %s does not implement the requested interface %s", c, owner).between(c, owner)
	}
	selected, conflict := c.selection(resolved)
	// Against the specification, HotSpot before 25 takes conflicting defaults for no method at all.
	if conflict != nil && c.loader.system.release >= 25 {
		return nil, c.conflictError(conflict)
	}
	return c.checkSelected(resolved, selected)
}

func (c *Class) selection(resolved *Method) (selected *Method, conflict []*Method) {
	switch {
	case !resolved.isVirtual() || c.IsArray():
		return resolved, nil
	case resolved.class.IsInterface() || resolved.is(accPublic|accProtected):
		return c.implementation(resolved.name, resolved.descriptor)
	}
	// A package-private method is also overridden by whatever overrides one of its overriders (JVMS §5.4.5).
	overriders := []*Method{resolved}
	for _, class := range c.superclasses[min(len(resolved.class.superclasses), len(c.superclasses)):] {
		if m := class.DeclaredMethod(resolved.name, resolved.descriptor); m != nil && slices.ContainsFunc(overriders, m.overrides) {
			overriders = append(overriders, m)
		}
	}
	return overriders[len(overriders)-1], nil
}

func (c *Class) checkSelected(resolved, selected *Method) (*Method, error) {
	switch {
	case selected != nil && selected != resolved && resolved.class.IsInterface() && !selected.is(accPublic):
		return nil, newError(IllegalAccessError, "'%s'", selected.signatureIn(c)).between(c, resolved.class).about(resolved.name, resolved.descriptor)
	case selected != nil && !selected.is(accAbstract):
		return selected, nil
	}
	err := newError(AbstractMethodError, "Receiver class %s does not define or inherit an implementation of the resolved method '%s%s' of %s %s.",
		c, when(resolved.is(accAbstract), "abstract "), signature("", resolved.name, resolved.descriptor), resolved.class.kind(), resolved.class)
	if selected != nil && selected != resolved {
		err.Message += " Selected method is 'abstract " + selected.String() + "'."
	}
	return nil, err.between(c, resolved.class).about(resolved.name, resolved.descriptor)
}

func (c *Class) conflictError(conflict []*Method) error {
	names := make([]string, len(conflict))
	for i, m := range conflict {
		names[i] = m.class.name + "." + m.name
	}
	return newError(IncompatibleClassChangeError, "Conflicting default methods: %s", strings.Join(names, " ")).
		between(c, conflict[0].class).about(conflict[0].name, conflict[0].descriptor)
}

// overrides reports whether m directly overrides a superclass's method of the same name and descriptor (JVMS §5.4.5).
func (m *Method) overrides(inherited *Method) bool {
	return m.isVirtual() && inherited.isVirtual() && (inherited.is(accPublic|accProtected) || m.class.samePackage(inherited.class))
}

// implementation finds the nearest overriding method in c and its superclasses, or else the default method.
func (c *Class) implementation(name, descriptor string) (found *Method, conflict []*Method) {
	for class := c; class != nil; class = class.super {
		if m := class.DeclaredMethod(name, descriptor); m != nil && m.isVirtual() {
			return m, nil
		}
	}
	return c.defaultMethod(name, descriptor)
}

// defaultMethod returns the one maximally specific method that has code, or all of them if there are several.
func (c *Class) defaultMethod(name, descriptor string) (found *Method, conflict []*Method) {
	concrete := slices.DeleteFunc(c.maximallySpecific(name, descriptor), func(m *Method) bool { return m.is(accAbstract) })
	switch len(concrete) {
	case 0:
		return nil, nil
	case 1:
		return concrete[0], nil
	}
	return nil, concrete
}

// maximallySpecific returns the superinterface methods that no subinterface among c's redeclares (JVMS §5.4.3.3).
func (c *Class) maximallySpecific(name, descriptor string) []*Method {
	var best []*Method
	for _, face := range c.allInterfaces {
		m := face.DeclaredMethod(name, descriptor)
		if m == nil || !m.isVirtual() || slices.ContainsFunc(best, func(b *Method) bool { return b.class.IsSubtypeOf(face) }) {
			continue
		}
		best = append(slices.DeleteFunc(best, func(b *Method) bool { return face.IsSubtypeOf(b.class) }), m)
	}
	return best
}
