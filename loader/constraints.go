package loader

import (
	"iter"
	"strings"
	"weak"

	"github.com/gojvm/gojvm/classfile"
)

// A constraint is a set of loaders that must agree on one class name (JVMS §5.3.4),
// kept as a union-find forest. Loaders point at their sets and never the reverse,
// so a constraint keeps no loader alive. System.mu guards them all.
type constraint struct {
	merged  *constraint // the set that absorbed this one
	size    int
	definer weak.Pointer[Loader] // of the class agreed on, once a member has loaded it
}

func (k *constraint) root() *constraint {
	for k.merged != nil {
		k = k.merged
	}
	return k
}

// committed returns the loader whose class of that name l has loaded or is bound to load, or nil.
func (l *Loader) committed(name string) *Loader {
	if c := l.classes.get(name); c != nil {
		return c.loader
	}
	if k := l.constraints[name]; k != nil {
		return k.root().definer.Value()
	}
	return nil
}

func (l *Loader) constraintOn(name string) *constraint {
	k := l.constraints[name]
	if k == nil {
		if l.constraints == nil {
			l.constraints = map[string]*constraint{}
		}
		k = &constraint{size: 1}
		l.constraints[strings.Clone(name)] = k // name points into a class file that l may outlive
	}
	return k.root()
}

// constrain requires a and b to agree on every class in a descriptor.
// It returns the first name on which they already disagree, or "".
func constrain(a, b *Loader, descriptor string) string {
	if a == b {
		return ""
	}
	for name := range constrainedNames(descriptor) {
		if !constrainName(a, b, name) {
			return name
		}
	}
	return ""
}

func constrainName(a, b *Loader, name string) bool {
	if c := a.classes.get(name); c != nil && c == b.classes.get(name) {
		return true
	}
	a.system.mu.Lock()
	defer a.system.mu.Unlock()
	definer, other := a.committed(name), b.committed(name)
	if definer == nil {
		definer = other
	} else if other != nil && other != definer {
		return false
	}
	large, small := a.constraintOn(name), b.constraintOn(name)
	if large.size < small.size {
		large, small = small, large
	}
	if large != small {
		small.merged = large
		large.size += small.size
	}
	if definer != nil {
		large.definer = definer.self
	}
	return true
}

// constrainedNames yields the classes of a descriptor on which loaders could
// disagree. Those in java.* have only one possible definer.
func constrainedNames(descriptor string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := descriptor; ; {
			_, after, found := strings.Cut(rest, "L")
			if !found {
				return
			}
			var name string
			name, rest, _ = strings.Cut(after, ";")
			if !strings.HasPrefix(name, "java/") && !yield(name) {
				return
			}
		}
	}
}

// record enters c in the namespace, unless a constraint forbids it. It returns
// the class that the name stands for from now on, which may be an earlier one.
func (l *Loader) record(c *Class) (*Class, error) {
	winner, definer := l.tryRecord(c)
	if winner != nil {
		return winner, nil
	}
	rival := definer.classes.get(c.name)
	if rival == nil {
		rival = c
	}
	return nil, newError(LinkageError,
		"loader constraint violation: loader %s wants to load %s %s. A different %s with the same name was previously loaded by %s. (%s)",
		l, c.kind(), c, rival.kind(), definer, rival.lineage()).between(nil, c).contesting(c.name)
}

func (l *Loader) tryRecord(c *Class) (winner *Class, rival *Loader) {
	l.system.mu.Lock()
	defer l.system.mu.Unlock()
	if earlier := l.classes.get(c.name); earlier != nil {
		return earlier, nil
	}
	if k := l.constraints[c.name]; k != nil {
		k = k.root()
		if definer := k.definer.Value(); definer != nil && definer != c.loader {
			return nil, definer
		}
		k.definer = c.loader.self
	}
	l.classes.add(c)
	return c, nil
}

// constrainMethod imposes the constraints of a reference from one class to a method (JVMS §5.4.3.3).
func constrainMethod(from, owner *Class, m *Method) error {
	name := constrain(from.loader, m.class.loader, m.descriptor)
	if name == "" {
		return nil
	}
	return newError(LinkageError,
		"loader constraint violation: when resolving %smethod '%s' the class loader %s of the current class, %s, "+
			"and the class loader %s for the method's defining class, %s, have different Class objects for the type %s used in the signature (%s; %s)",
		when(owner.IsInterface(), "interface "), m.signatureIn(owner), from.loader, from.name, m.class.loader, m.class.name,
		name, from.lineage(), m.class.lineage()).between(from, m.class).about(m.name, m.descriptor).contesting(name)
}

// constrainField imposes the constraint of a reference from one class to a field (JVMS §5.4.3.2).
func constrainField(from *Class, f *Field) error {
	if constrain(from.loader, f.class.loader, f.descriptor) == "" {
		return nil
	}
	name := classfile.Type(f.descriptor).ClassName()
	return newError(LinkageError,
		"loader constraint violation: when resolving field \"%s\" of type %s, the class loader %s of the current class, %s, "+
			"and the class loader %s for the field's defining %s, %s, have different Class objects for type %s (%s; %s)",
		f.name, dotted(name), from.loader, from, f.class.loader, f.class.kind(), f.class,
		dotted(name), from.lineage(), f.class.lineage()).between(from, f.class).about(f.name, f.descriptor).contesting(elementName(name))
}

// constrainOverrides imposes the constraints between the methods of c and those they override or implement (JVMS §5.4.2).
func (c *Class) constrainOverrides() error {
	if !c.mixedLoaders || c.IsInterface() {
		return nil
	}
	for super := c.super; super != nil; super = super.super {
		if super.loader == c.loader {
			continue
		}
		for _, inherited := range super.constrainedMethods() {
			m := c.DeclaredMethod(inherited.name, inherited.descriptor)
			if m == nil || !m.overrides(inherited) {
				continue
			}
			if err := constrainOverride(m, super); err != nil {
				return err
			}
		}
	}
	// An interface's method that the superclass has not implemented is inherited from that, too.
	for _, face := range c.super.allInterfaces {
		for _, inherited := range face.constrainedMethods() {
			m := c.DeclaredMethod(inherited.name, inherited.descriptor)
			if m == nil || !m.isVirtual() || c.super.LookupMethod(m.name, m.descriptor) != inherited {
				continue
			}
			if err := constrainOverride(m, face); err != nil {
				return err
			}
		}
	}
	for _, face := range c.allInterfaces {
		for _, declared := range face.constrainedMethods() {
			m, _ := c.implementation(declared.name, declared.descriptor)
			if m == nil || !m.is(accPublic) || m.is(accAbstract) {
				continue
			}
			if name := constrain(m.class.loader, face.loader, m.descriptor); name != "" {
				return newError(LinkageError,
					"loader constraint violation in interface itable initialization for class %s: when selecting method '%s' the class loader %s for super interface %s, "+
						"and the class loader %s of the selected method's %s, %s have different Class objects for the type %s used in the signature (%s; %s)",
					c, declared, face.loader, face, m.class.loader, m.class.kind(), m.class, dotted(name), face.lineage(), m.class.lineage()).
					between(c, face).about(m.name, m.descriptor).contesting(name)
			}
		}
	}
	return nil
}

func constrainOverride(m *Method, super *Class) error {
	c := m.class
	name := constrain(c.loader, super.loader, m.descriptor)
	if name == "" {
		return nil
	}
	return newError(LinkageError,
		"loader constraint violation for class %s: when selecting overriding method '%s' the class loader %s of the selected method's type %s, "+
			"and the class loader %s for its super type %s have different Class objects for the type %s used in the signature (%s; %s)",
		c, m, c.loader, c, super.loader, super, dotted(name), c.lineage(), super.lineage()).
		between(c, super).about(m.name, m.descriptor).contesting(name)
}

// constrainedMethods returns the overridable methods whose descriptors loaders could disagree on.
func (c *Class) constrainedMethods() []*Method {
	c.constrainedOnce.Do(func() {
		for _, m := range c.Methods() {
			for range constrainedNames(m.descriptor) {
				if m.isVirtual() {
					c.constrained = append(c.constrained, m)
				}
				break
			}
		}
	})
	return c.constrained
}
