package loader

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gojvm/gojvm/classfile"
)

// CheckAccess returns an IllegalAccessError unless c may refer to the class target (JVMS §5.4.4).
func (c *Class) CheckAccess(target *Class) error {
	target = target.element()
	allowed, reason := c.canAccess(target)
	switch {
	case allowed || reason == "" && c.isLegacyPeerOf(target):
		return nil
	case reason == "":
		reason = fmt.Sprintf("failed to access class %s from class %s (%s)", target, c, Whereabouts(target, c))
	}
	return newError(IllegalAccessError, "%s", reason).between(c, target)
}

// canAccess gives a reason when it is a module that forbids the access.
func (c *Class) canAccess(target *Class) (allowed bool, reason string) {
	from, to := c.module, target.module
	switch {
	case c.samePackage(target) || c.magic || target.IsPrimitive() || target.assumed:
		return true, ""
	case !target.flags.Has(accPublic):
		return false, ""
	case from == to || c.loader.system.booting.Load():
		return true, ""
	case !from.Reads(to):
		reason = fmt.Sprintf("read %s", to)
	case !to.Exports(target.pkg, from):
		reason = fmt.Sprintf("export %s to %s", dotted(target.pkg), from)
		from = to
	default:
		return true, ""
	}
	return false, fmt.Sprintf("class %s (in %s) cannot access class %s (in %s) because %s does not %s", c, c.module, target, to, from, reason)
}

// isLegacyPeerOf reports whether HotSpot waives access checks between two classes
// because compilers before Java 5 got them wrong: both must be that old, and from one class path entry.
func (c *Class) isLegacyPeerOf(other *Class) bool {
	return c.Pool() != nil && other.Pool() != nil && max(c.File().Major, other.File().Major) < classfile.Java5 &&
		c.loader == other.loader && c.loader.isBuiltIn() && c.origin.Source != nil && c.origin.Source == other.origin.Source
}

// canUse reports whether c may use a member that it reached through the class owner (JVMS §5.4.4).
func (c *Class) canUse(ctx context.Context, owner *Class, m *member) (bool, error) {
	switch {
	case m.is(accPublic) || c == m.class || c.magic || c.isLegacyPeerOf(m.class):
		return true, nil
	case m.is(accPrivate):
		return c.IsNestmateOf(ctx, m.class)
	case m.is(accProtected) && c.extends(m.class):
		if m.IsStatic() || owner == m.class || c.extends(owner) || owner.extends(c) {
			return true, nil
		}
	}
	return c.samePackage(m.class), nil
}

// accessError words the refusal of a member, which what names.
func (c *Class) accessError(m *member, what string) error {
	err := newError(IllegalAccessError, "class %s tried to access %s%s%s%s (%s)", c, when(m.is(accAbstract), "abstract "),
		when(m.is(accProtected), "protected "), when(m.is(accPrivate), "private "), what, Whereabouts(c, m.class))
	for _, party := range []*Class{c, m.class} {
		if n := party.nest.Load(); m.is(accPrivate) && n != nil && n.fault != "" {
			err.Message += ", (" + n.fault + ")"
		}
	}
	return err.between(c, m.class).about(m.name, m.descriptor)
}

// A nest is the outcome of determining a class's nest host.
type nest struct {
	host  *Class
	fault string // why the class is its own host although it claims another
}

// NestHost returns the host of the class's nest, loading it if need be. A class whose
// claim does not hold is its own host (JVMS §5.4.4), so the error is never a LinkageError.
func (c *Class) NestHost(ctx context.Context) (*Class, error) {
	if c.nest.Load() == nil {
		n, err := c.findNest(ctx)
		if err != nil {
			return nil, err
		}
		c.nest.CompareAndSwap(nil, n)
	}
	return c.nest.Load().host, nil
}

// IsNestmateOf reports whether two classes have the same nest host.
func (c *Class) IsNestmateOf(ctx context.Context, other *Class) (bool, error) {
	host, err := c.NestHost(ctx)
	if err != nil {
		return false, err
	}
	otherHost, err := other.NestHost(ctx)
	return host == otherHost, err
}

func (c *Class) findNest(ctx context.Context) (*nest, error) {
	file := c.File()
	if file == nil || c.hidden || file.Major < classfile.Java11 || file.NestHost() == "" {
		return &nest{host: c}, nil
	}
	host, err := c.resolveClass(ctx, file.NestHost())
	var fault string
	switch {
	case errors.Is(err, ErrLinkage):
		return &nest{c, fmt.Sprintf("Nest host resolution of %s with host %s failed: %v", c, file.NestHost(), err)}, nil
	case err != nil:
		return nil, err
	case !c.samePackage(host):
		fault = "types are in different packages"
	case !host.listsNestMember(c):
		fault = "current type is not listed as a nest member"
	default:
		return &nest{host: host}, nil
	}
	return &nest{c, fmt.Sprintf("Type %s (loader: %s) is not a nest member of type %s (loader: %s): %s", c, c.loader, host, host.loader, fault)}, nil
}

func (c *Class) listsNestMember(m *Class) bool {
	if c.Pool() == nil || c.File().Major < classfile.Java11 {
		return false
	}
	members, _ := c.File().NestMembers() // the format check has refused a malformed one
	return slices.Contains(members, m.name)
}
