package loader

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/verifier"
)

// A verdict is the lasting outcome of linking.
type verdict struct{ err error }

// IsLinked reports whether Link has succeeded.
func (c *Class) IsLinked() bool {
	v := c.verdict.Load()
	return c.Pool() == nil || v != nil && v.err == nil
}

// Link links the supertypes, verifies the class, and imposes the loader constraints of its
// overriding methods (JVMS §5.4). Success and the verifier's own refusal last. As on HotSpot,
// a failure to load a class that the verifier needs does not: the next call tries again.
func (c *Class) Link(ctx context.Context) error {
	if v := c.verdict.Load(); v != nil {
		return v.err
	}
	if c.Pool() == nil {
		return nil
	}
	err := c.link(ctx, nil)
	if _, rejected := errors.AsType[*verifier.Error](err); err == nil || rejected {
		c.verdict.CompareAndSwap(nil, &verdict{err})
		return c.verdict.Load().err
	}
	return err
}

func (c *Class) link(ctx context.Context, assume func(verifier.Assumption)) error {
	if c.super != nil {
		if err := c.super.Link(ctx); err != nil {
			return err
		}
	}
	for _, face := range c.interfaces {
		if err := face.Link(ctx); err != nil {
			return err
		}
	}
	if !c.trusted {
		if err := c.verify(ctx, c.File(), assume); err != nil {
			return err
		}
	}
	return c.constrainOverrides()
}

func (c *Class) verify(ctx context.Context, file *classfile.Class, assume func(verifier.Assumption)) error {
	s := c.loader.system
	err := verifier.Verify(file, hierarchy{ctx, c}, verifier.Options{
		Release: s.release, Hidden: c.hidden, Assume: assume, StartupName: s.startupName, Workspace: &s.verifying,
	})
	// A loader's error may wrap the verdict on another class, so only a bare one is this class's.
	if rejection, ok := errors.AsType[*verifier.Error](err); ok && error(rejection) == err { //nolint:errorlint
		message := rejection.Error()
		if s.live { // tools keep to one line
			message = strings.TrimSuffix(message+"\n"+rejection.Details(file), "\n")
		}
		return &Error{Kind: rejection.Kind.String(), Message: message, Detail: rejection, Class: c.name}
	}
	return err
}

// Verify says whether the loader could define and link a class from data. The class stays
// out of the namespace, whether or not that has one of its name, but the classes that it needs are loaded.
// The name may be empty. If Options.AssumeMissing is in force, assume, unless nil, is told of each assumption.
// The class is returned, even with an error, if it got as far as linking; it is only fit for inspection.
func (l *Loader) Verify(ctx context.Context, name string, data []byte, assume func(verifier.Assumption)) (*Class, error) {
	c, err := l.derive(ctx, name, data, DefineOptions{})
	if err != nil {
		return nil, err
	}
	// Supertypes loaded earlier may descend from the namespace's class of this name.
	if slices.ContainsFunc(slices.Concat(c.superclasses, c.allInterfaces), func(t *Class) bool { return t != c && t.hasNameOf(c) }) {
		return nil, newError(ClassCircularityError, "%s", c.name).between(c, nil)
	}
	return c, c.link(ctx, assume)
}

func (c *Class) hasNameOf(other *Class) bool { return c.loader == other.loader && c.name == other.name }

// hierarchy shows the verifier the classes that self's loader sees.
type hierarchy struct {
	ctx  context.Context
	self *Class
}

func (h hierarchy) Self() verifier.Class { return view{h.self, h.self} }

func (h hierarchy) Load(name string) (verifier.Class, error) {
	if name == h.self.name {
		return h.Self(), nil
	}
	c, err := h.self.need(h.ctx, name)
	if err != nil {
		return nil, err
	}
	return viewOf(c, h.self), nil
}

// A view presents a class to the verifier of self.
type view struct{ class, self *Class }

func viewOf(c, self *Class) verifier.Class {
	switch {
	case c == nil:
		return nil
	case c.hasNameOf(self): // for Loader.Verify, self stands in for the namespace's class
		return view{self, self}
	case c.assumed && c.name != objectClass:
		return verifier.Missing(c.name)
	}
	return view{c, self}
}

func (v view) Name() string               { return v.class.name }
func (v view) IsInterface() bool          { return v.class.IsInterface() }
func (v view) Superclass() verifier.Class { return viewOf(v.class.super, v.self) }

func (v view) Interfaces() []verifier.Class {
	views := make([]verifier.Class, len(v.class.interfaces))
	for i, face := range v.class.interfaces {
		views[i] = viewOf(face, v.self)
	}
	return views
}

func (v view) Member(name, descriptor string) (classfile.Flags, bool) {
	if len(descriptor) > 0 && descriptor[0] == '(' {
		if m := v.class.DeclaredMethod(name, descriptor); m != nil {
			return m.Flags(), true
		}
	} else if f := v.class.DeclaredField(name, descriptor); f != nil {
		return f.Flags(), true
	}
	return 0, false
}

func (v view) SamePackage(other verifier.Class) bool {
	o, ok := other.(view)
	return ok && v.class.samePackage(o.class)
}
