package verifier

import "github.com/gojvm/gojvm/classfile"

// A Hierarchy finds classes as the defining loader of the class under
// verification sees them. Names are in internal form, such as java/lang/String.
type Hierarchy interface {
	// Self returns the class under verification, with its supertypes loaded.
	Self() Class

	// Load returns the named class, which is never an array. It is called only
	// where HotSpot would load that class, and at most once for a name in each
	// pass. Its error ends verification and is returned unchanged.
	Load(name string) (Class, error)
}

// A Class is a loaded class or interface. Values are compared with ==, so one
// class must always be presented as the same value.
type Class interface {
	Name() string
	IsInterface() bool

	// Superclass returns nil for java/lang/Object.
	Superclass() Class

	// Interfaces returns the direct superinterfaces.
	Interfaces() []Class

	// Member returns the flags of the field or method that the class itself
	// declares with that name and descriptor.
	Member(name, descriptor string) (flags classfile.Flags, found bool)

	// SamePackage reports whether other is in the same run-time package (JVMS §5.3).
	SamePackage(other Class) bool
}

// Missing is a Class of which only the name is known. A Hierarchy may return
// one in place of an error, or as a supertype. The verifier then assumes
// whatever lets the code pass and tells [Options.Assume], so its verdict is no
// longer grounds for running the class.
type Missing string

// Name returns the class's name.
func (m Missing) Name() string { return string(m) }

// IsInterface returns false.
func (Missing) IsInterface() bool { return false }

// Superclass returns nil.
func (Missing) Superclass() Class { return nil }

// Interfaces returns nil.
func (Missing) Interfaces() []Class { return nil }

// Member finds nothing.
func (Missing) Member(string, string) (classfile.Flags, bool) { return 0, false }

// SamePackage returns false.
func (Missing) SamePackage(Class) bool { return false }

// An Assumption is what the verifier took on trust because a class is missing:
// that a value of type From can be assigned to To.
type Assumption struct {
	From, To string
	Missing  string // the class that would have decided it
}
