package loader

import (
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
)

// Select returns the method that a virtual call of resolved runs on an instance of c (JVMS §5.4.6).
// Nothing is cached: a caller that dispatches often keeps the answers.
func (c *Class) Select(resolved *Method) (*Method, error) {
	selected, conflict := c.selection(resolved)
	if conflict != nil {
		return nil, c.conflictError(conflict)
	}
	if selected == nil || selected.is(accAbstract) {
		return nil, c.abstractError(resolved, selected)
	}
	return selected, nil
}

// SelectInterface is Select for invokeinterface, whose reference names the
// interface owner. Verification does not prove that c implements it, so this checks.
func (c *Class) SelectInterface(owner *Class, resolved *Method) (*Method, error) {
	if !c.IsSubtypeOf(owner) {
		return nil, newError(IncompatibleClassChangeError, "Class %s does not implement the requested interface %s", c, owner).between(c, owner)
	}
	selected, conflict := c.selection(resolved)
	switch {
	case selected == nil && c.loader.system.release < 25: // against the specification, that covers conflicting defaults
		return nil, c.noImplementation(resolved, nil)
	case conflict != nil:
		return nil, c.conflictError(conflict)
	case selected != nil && selected != resolved && !selected.is(accPublic):
		return nil, newError(IllegalAccessError, "'%s'", selected.signatureIn(c)).between(c, resolved.class).about(resolved.name, resolved.descriptor)
	case selected == nil || selected.is(accAbstract):
		return nil, c.abstractError(resolved, selected)
	}
	return selected, nil
}

func (c *Class) selection(resolved *Method) (selected *Method, conflict []*Method) {
	switch {
	case !resolved.isVirtual() || c.IsArray():
		return resolved, nil
	case resolved.class.IsInterface():
		return c.implementation(resolved.name, resolved.descriptor)
	case resolved.is(accPublic | accProtected):
		if m, conflict := c.implementation(resolved.name, resolved.descriptor); m == nil || m.class.overridesTransitively() {
			return m, conflict
		}
	}
	// A method is also overridden by whatever overrides one of its overriders (JVMS §5.4.5).
	overriders := []*Method{resolved}
	for _, class := range c.superclasses[min(len(resolved.class.superclasses), len(c.superclasses)):] {
		candidates := overriders
		if !class.overridesTransitively() {
			candidates = overriders[len(overriders)-1:]
		}
		if m := class.DeclaredMethod(resolved.name, resolved.descriptor); m != nil && slices.ContainsFunc(candidates, m.overrides) {
			overriders = append(overriders, m)
		}
	}
	return overriders[len(overriders)-1], nil
}

// overridesTransitively is false of an old class, whose methods HotSpot compares only with the nearest that they inherit.
func (c *Class) overridesTransitively() bool {
	return c.Pool() == nil || c.File().Major >= classfile.Java7
}

// abstractError reports that selection found nothing, or an abstract method of a class.
func (c *Class) abstractError(resolved, selected *Method) error {
	hasCode := func(m *Method) bool { return !m.is(accAbstract | accStatic) }
	// In a class that inherits any default method, HotSpot fills the gaps with stubs, which have their own wording.
	if selected == nil && slices.ContainsFunc(c.allInterfaces, func(face *Class) bool { return slices.ContainsFunc(face.Methods(), hasCode) }) {
		return newError(AbstractMethodError, "Method %s.%s%s is abstract", c.name, resolved.name, resolved.descriptor).
			between(c, resolved.class).about(resolved.name, resolved.descriptor)
	}
	return c.noImplementation(resolved, selected)
}

func (c *Class) noImplementation(resolved, selected *Method) error {
	err := newError(AbstractMethodError, "Receiver class %s does not define or inherit an implementation of the resolved method '%s%s' of %s %s.",
		c, when(resolved.is(accAbstract), "abstract "), signature("", resolved.name, resolved.descriptor), resolved.class.kind(), resolved.class)
	if selected != nil && selected != resolved {
		err.Message += " Selected method is 'abstract " + selected.String() + "'."
	}
	return err.between(c, resolved.class).about(resolved.name, resolved.descriptor)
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

// defaultMethod returns the one maximally specific method that has code or, if several do, all that are maximally specific.
func (c *Class) defaultMethod(name, descriptor string) (found *Method, conflict []*Method) {
	candidates := c.maximallySpecific(name, descriptor)
	for _, m := range candidates {
		if !m.is(accAbstract) {
			if found != nil {
				return nil, candidates
			}
			found = m
		}
	}
	return found, nil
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
