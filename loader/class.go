package loader

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gojvm/gojvm/classfile"
)

const (
	accPublic    = classfile.AccPublic
	accPrivate   = classfile.AccPrivate
	accProtected = classfile.AccProtected
	accStatic    = classfile.AccStatic
	accFinal     = classfile.AccFinal
	accAbstract  = classfile.AccAbstract

	objectClass       = "java/lang/Object"
	cloneableClass    = "java/lang/Cloneable"
	serializableClass = "java/io/Serializable"

	maxDimensions = 255 // JVMS §4.4.1
)

// A Class is a class, interface, array or primitive type at run time.
// Two are the same type only if they are the same pointer.
type Class struct {
	hash uint64 // of name, for tables
	name string
	peer
	pkg    string
	loader *Loader
	module *Module
	flags  classfile.Flags
	pool   atomic.Pointer[Pool] // nil for arrays, primitives and assumed classes
	origin Origin
	domain any

	super         *Class
	interfaces    []*Class
	superclasses  []*Class // from Object down to the class itself
	allInterfaces []*Class // direct or not
	component     *Class
	array         atomic.Pointer[Class]

	primitive    byte // its descriptor
	hidden       bool
	trusted      bool // not verified
	magic        bool // a reflection accessor, exempt from access checks
	assumed      bool
	mixedLoaders bool // some supertype has another defining loader

	nest    atomic.Pointer[nest]
	verdict atomic.Pointer[verdict]

	fields          memberTable[Field, *Field]
	methods         memberTable[Method, *Method]
	constrainedOnce sync.Once
	constrained     []*Method
	finalsOnce      sync.Once
	finals          []*Method
}

func (l *Loader) newClass(name string, flags classfile.Flags) *Class {
	c := &Class{hash: maphash.String(l.classes.seed, name), name: name, pkg: packageOf(name), loader: l, flags: flags}
	c.module = l.ModuleOf(c.pkg)
	return c
}

// Name returns the internal name, such as "java/lang/String", "[I" or "int".
// A hidden class's ends in a unique suffix: "a/B+0x0000000800c01000".
func (c *Class) Name() string { return c.name }

// String returns the name that Class.getName gives, such as "java.lang.String" or "a.B/0x0000000800c01000".
func (c *Class) String() string {
	name := dotted(c.name)
	if c.element().hidden {
		plus := strings.LastIndexByte(name, '+')
		return name[:plus] + "/" + name[plus+1:]
	}
	return name
}

// Descriptor returns the field descriptor of the type, such as "Ljava/lang/String;", "[I" or "I".
func (c *Class) Descriptor() string {
	switch {
	case c.IsPrimitive():
		return string(rune(c.primitive))
	case c.IsArray():
		return c.name
	}
	return "L" + c.name + ";"
}

// Package returns the package in internal form, such as "java/lang". An array is in that of its elements.
func (c *Class) Package() string { return c.pkg }

// Loader returns the defining loader. It is the bootstrap loader, never nil, for the JDK's core.
func (c *Class) Loader() *Loader { return c.loader }

// Module returns the module that the class belongs to.
func (c *Class) Module() *Module { return c.module }

// Flags returns the access flags of the class file, not those of an InnerClasses entry.
func (c *Class) Flags() classfile.Flags { return c.flags }

// File returns the parsed class file, or nil for an array, primitive or assumed class.
func (c *Class) File() *classfile.Class {
	if p := c.Pool(); p != nil {
		return p.file
	}
	return nil
}

// Pool returns the run-time constant pool, or nil if File does. A redefinition replaces both.
func (c *Class) Pool() *Pool { return c.pool.Load() }

// Source says where the bytes came from.
func (c *Class) Source() Origin { return c.origin }

// IsInterface reports whether the class is an interface.
func (c *Class) IsInterface() bool { return c.flags.Has(classfile.AccInterface) }

// IsArray reports whether the class is an array type.
func (c *Class) IsArray() bool { return c.component != nil }

// IsPrimitive reports whether the class is a primitive type or void.
func (c *Class) IsPrimitive() bool { return c.primitive != 0 }

// IsHidden reports whether the class was defined as hidden.
func (c *Class) IsHidden() bool { return c.hidden }

// IsAssumed reports whether the class is a stand-in for a missing one; see Options.AssumeMissing.
func (c *Class) IsAssumed() bool { return c.assumed }

// Component returns the type of an array's components, and nil for other classes.
func (c *Class) Component() *Class { return c.component }

func (c *Class) element() *Class {
	for c.component != nil {
		c = c.component
	}
	return c
}

// Super returns the superclass. As in the class file, that of an interface or
// array is Object. It is nil for Object itself and for primitives.
func (c *Class) Super() *Class {
	if c.IsArray() {
		return c.loader.system.coreClass(objectClass)
	}
	return c.super
}

// Interfaces returns the direct superinterfaces. The caller must not change the slice.
func (c *Class) Interfaces() []*Class {
	if s := c.loader.system; c.IsArray() {
		return []*Class{s.coreClass(cloneableClass), s.coreClass(serializableClass)}
	}
	return c.interfaces
}

// AllInterfaces returns every superinterface, direct or not, once. The caller must not change the slice.
func (c *Class) AllInterfaces() []*Class {
	if c.IsArray() {
		return c.Interfaces()
	}
	return c.allInterfaces
}

// ArrayOf returns the array type whose components are of type c.
// It is nil if there can be none: for void, and beyond 255 dimensions.
func (c *Class) ArrayOf() *Class {
	if a := c.array.Load(); a != nil {
		return a
	}
	if c.primitive == 'V' || len(c.name)-len(strings.TrimLeft(c.name, "[")) >= maxDimensions {
		return nil
	}
	c.array.CompareAndSwap(nil, &Class{
		name: "[" + c.Descriptor(), pkg: c.pkg, loader: c.loader, module: c.module, component: c,
		flags: c.flags&accPublic | accFinal | accAbstract,
	})
	return c.array.Load()
}

// IsSubtypeOf reports whether a value of type c can be assigned to t (JVMS §6.5.checkcast).
func (c *Class) IsSubtypeOf(t *Class) bool {
	switch {
	case c == t:
		return true
	case c.component != nil && t.component != nil:
		return c.component.IsSubtypeOf(t.component)
	case c.component != nil:
		return t.isCore(objectClass) || t.isCore(cloneableClass) || t.isCore(serializableClass)
	case t.IsInterface() || t.assumed && !c.extends(t):
		return slices.Contains(c.allInterfaces, t)
	}
	return c.extends(t)
}

// extends reports whether t is c or one of its superclasses.
func (c *Class) extends(t *Class) bool {
	depth := len(t.superclasses)
	return 0 < depth && depth <= len(c.superclasses) && c.superclasses[depth-1] == t
}

func (c *Class) isCore(name string) bool {
	return c.name == name && c.loader == c.loader.system.bootstrap
}

// samePackage reports whether two classes are in one run-time package (JVMS §5.3).
func (c *Class) samePackage(other *Class) bool { return c.loader == other.loader && c.pkg == other.pkg }

// inherit sets the supertypes and what follows from them.
func (c *Class) inherit(super *Class, interfaces []*Class) {
	c.super, c.interfaces = super, interfaces
	if super == nil {
		c.superclasses = []*Class{c}
		return
	}
	c.superclasses = slices.Concat(super.superclasses, []*Class{c})
	c.allInterfaces = slices.Clip(super.allInterfaces)
	c.mixedLoaders = super.mixedLoaders || super.super != nil && super.loader != c.loader
	if len(interfaces) == 1 && len(c.allInterfaces) == 0 { // so nothing can be there twice
		face := interfaces[0]
		c.mixedLoaders = c.mixedLoaders || face.mixedLoaders || face.loader != c.loader
		c.allInterfaces = slices.Concat(interfaces, face.allInterfaces)
		return
	}
	seen := make(map[*Class]bool)
	if len(interfaces) > 0 {
		for _, face := range c.allInterfaces {
			seen[face] = true
		}
	}
	add := func(face *Class) {
		if !seen[face] {
			seen[face] = true
			c.allInterfaces = append(c.allInterfaces, face)
		}
	}
	for _, face := range interfaces {
		c.mixedLoaders = c.mixedLoaders || face.mixedLoaders || face.loader != c.loader
		add(face)
		for _, inherited := range face.allInterfaces {
			add(inherited)
		}
	}
}

// Assumptions returns the names of the assumed classes among c and its
// supertypes, leaving out Object. If there are any, its members and supertypes are not all known.
func (c *Class) Assumptions() []string {
	var names []string
	if c.loader.system.assume == nil {
		return nil
	}
	for _, t := range slices.Concat(c.superclasses, c.allInterfaces) {
		if t.assumed && t.name != objectClass {
			names = append(names, t.name)
		}
	}
	return names
}

// CheckInstantiable returns the InstantiationError that the new instruction raises for an abstract class or interface.
func (c *Class) CheckInstantiable() error {
	if c.flags.Has(accAbstract | classfile.AccInterface) {
		return newError(InstantiationError, "%s", c).between(nil, c)
	}
	return nil
}
