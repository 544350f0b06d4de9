package loader

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gojvm/gojvm/classfile"
)

const magicAccessorClass = "jdk/internal/reflect/MagicAccessorImpl"

// loadSupertypes loads the direct supertypes of a new class (JVMS §5.3.5). This and
// checkSupertypes keep HotSpot's order, which decides the error of a class with several faults.
func (c *Class) loadSupertypes(ctx context.Context) error {
	file := c.File()
	ctx, err := enterDefinition(ctx, c)
	if err != nil {
		return err
	}
	interfaces := make([]*Class, file.NumInterfaces())
	for i := range interfaces {
		face, err := c.needSupertype(ctx, file.Pool.ClassName(file.InterfaceIndex(i)))
		if err != nil {
			return err
		}
		if !face.IsInterface() && !face.assumed {
			return c.incompatible(face, "class %s can not implement %s, because it is not an interface (%s is in %s)", c, face, face, face.home())
		}
		interfaces[i] = face
	}
	if file.Super == 0 {
		c.inherit(nil, nil)
		return nil
	}
	super, err := c.needSupertype(ctx, file.SuperName())
	if err != nil {
		return err
	}
	if len(super.superclasses) >= maxDepth {
		return tooDeep(c.name, false)
	}
	c.inherit(super, interfaces)
	c.magic = c.trusted && (super.magic || c.isCore(magicAccessorClass))
	return nil
}

func (c *Class) checkSupertypes() error {
	if c.super == nil {
		return nil
	}
	if err := c.checkSuperclass(); err != nil {
		return err
	}
	for _, face := range c.interfaces {
		if err := c.checkSuperinterface(face); err != nil {
			return err
		}
	}
	return c.checkFinalMethods()
}

func (c *Class) incompatible(super *Class, format string, args ...any) *Error {
	return newError(IncompatibleClassChangeError, format, args...).between(c, super)
}

func (c *Class) checkSuperclass() error {
	super := c.super
	switch {
	case super.IsInterface():
		return c.incompatible(super, "class %s has interface %s as super class", c, super)
	case super.flags.Has(accFinal):
		return c.incompatible(super, "class %s cannot inherit from final class %s", c, super)
	case super.magic && !c.magic && c.loader != c.loader.system.bootstrap:
		return newError(IllegalAccessError, "class %s loaded by %s cannot access jdk/internal/reflect superclass %s", c, c.loader, super).between(c, super)
	}
	if err := c.checkPermitted(super, "inherit from sealed class"); err != nil {
		return err
	}
	return c.checkSupertypeAccess(super, when(super.flags.Has(accAbstract), "abstract ")+"superclass", "superclass access")
}

func (c *Class) checkSuperinterface(face *Class) error {
	relation := "implement sealed interface"
	if c.IsInterface() {
		relation = "extend sealed interface"
	}
	if err := c.checkPermitted(face, relation); err != nil {
		return err
	}
	return c.checkSupertypeAccess(face, "superinterface", "superinterface")
}

func (c *Class) checkSupertypeAccess(super *Class, role, check string) error {
	switch allowed, reason := c.canAccess(super); {
	case allowed:
		return nil
	case reason != "":
		return newError(IllegalAccessError, "%s check failed: %s", check, reason).between(c, super)
	}
	return newError(IllegalAccessError, "class %s cannot access its %s %s (%s)", c, role, super, Whereabouts(c, super)).between(c, super)
}

// checkPermitted fails if super is sealed against c.
func (c *Class) checkPermitted(super *Class, relation string) error {
	if super.Pool() == nil || super.File().Major < classfile.Java17 {
		return nil
	}
	var reason string
	switch permitted, _ := super.File().PermittedSubclasses(); { // the format check has refused a malformed one
	case permitted == nil:
		return nil
	case c.module != super.module:
		reason = fmt.Sprintf("same module check: subclass %s is in module '%s' with loader %s, and sealed class %s is in module '%s' with loader %s",
			c, cmp.Or(c.module.name, "unnamed module"), c.loader, super, cmp.Or(super.module.name, "unnamed module"), super.loader)
	case !c.flags.Has(accPublic) && !c.samePackage(super):
		reason = fmt.Sprintf("same package check: non-public subclass %s is in package '%s' with classloader %s, and sealed class %s is in package '%s' with classloader %s",
			c, cmp.Or(c.pkg, "unnamed"), c.loader, super, cmp.Or(super.pkg, "unnamed"), super.loader)
	case !slices.Contains(permitted, c.name):
		reason = fmt.Sprintf("listed permitted subclass check: class %s is not a permitted subclass of %s", c, super)
	default:
		return nil
	}
	if c.loader.system.release >= 25 {
		return c.incompatible(super, "Failed %s", reason)
	}
	return c.incompatible(super, "class %s cannot %s %s", c, relation, super)
}

func (c *Class) checkFinalMethods() error {
	for super := c.super; super != nil; super = super.super {
		for _, final := range super.finalMethods() {
			m := c.DeclaredMethod(final.name, final.descriptor)
			if m != nil && m.isVirtual() && (final.is(accPublic|accProtected) || c.samePackage(super)) {
				return c.incompatible(super, "class %s overrides final method %s.%s%s", c, super, m.name, m.descriptor).about(m.name, m.descriptor)
			}
		}
	}
	return nil
}

func (c *Class) finalMethods() []*Method {
	c.finalsOnce.Do(func() {
		for _, m := range c.Methods() {
			if m.is(accFinal) && !m.is(accPrivate|accStatic) {
				c.finals = append(c.finals, m)
			}
		}
	})
	return c.finals
}
