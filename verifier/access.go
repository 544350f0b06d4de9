package verifier

import (
	"encoding/binary"

	"github.com/gojvm/gojvm/classfile"
)

const protectedRules = "4.10.1.8"

// A protection says whether a member reference is subject to the protected check.
type protection uint8

const (
	protectionUnknown protection = iota
	unrestricted
	restricted
)

// isRestricted reports whether the instruction under way uses a protected
// member of a superclass in another run-time package. It may then be used only
// on an instance of this class (JVMS §4.10.1.8).
func (m *machine) isRestricted() bool {
	if m.framing {
		return false
	}
	member := m.memberAt(m.in.Index)
	if member.protection == protectionUnknown {
		member.protection = unrestricted
		if m.isSuperclass(member.owner) && m.isProtectedElsewhere(m.load(member.owner)) {
			member.protection = restricted
		}
	}
	return member.protection == restricted
}

// isSuperclass reports whether t is a superclass of this class. It loads t only
// if one of them has its name.
func (m *machine) isSuperclass(t vtype) bool {
	if !t.isClass() || t == m.this {
		return false
	}
	name := m.classes[t.payload()].name
	for class := m.self.Superclass(); class != nil; class = class.Superclass() {
		if class.Name() == name && class == m.load(t) {
			return true
		}
	}
	return false
}

func (m *machine) isProtectedElsewhere(owner Class) bool {
	ref := m.file.Pool.MemberRef(m.in.Index)
	for class := owner; class != nil; class = class.Superclass() {
		flags, found := class.Member(ref.Name, ref.Descriptor)
		if !found {
			continue
		}
		if !flags.Has(classfile.AccProtected) || m.self.SamePackage(class) {
			return false
		}
		// Field lookup tries interfaces before the superclass (JVMS §5.4.3.2).
		// HotSpot's inference does not.
		if ref.Tag == classfile.TagFieldref && !m.inferring {
			seen := map[Class]bool{}
			for below := owner; below != class; below = below.Superclass() {
				if inheritsConstant(below, ref, seen) {
					return false
				}
			}
		}
		return true
	}
	return false
}

// inheritsConstant reports whether a superinterface of class declares the field.
func inheritsConstant(class Class, field classfile.MemberRef, seen map[Class]bool) bool {
	for _, super := range class.Interfaces() {
		if seen[super] {
			continue
		}
		seen[super] = true
		if _, found := super.Member(field.Name, field.Descriptor); found || inheritsConstant(super, field, seen) {
			return true
		}
	}
	return false
}

// isArrayClone reports whether the call under way is Object.clone on an array,
// for which it is public (JLS §10.7).
func (m *machine) isArrayClone(owner, receiver vtype) bool {
	return owner == objectType && receiver.isArray() && m.file.Pool.MemberRef(m.in.Index).Name == "clone"
}

// setsOwnField reports whether the putfield under way is one that a constructor
// may run with this as an operand before super(): of a field that this very class declares.
func (m *machine) setsOwnField(operand vtype) bool {
	if operand != uninitializedThisType || m.memberAt(m.in.Index).owner != m.this {
		return false
	}
	ref := m.file.Pool.MemberRef(m.in.Index)
	_, found := m.self.Member(ref.Name, ref.Descriptor)
	return found
}

// constructedClass returns the class of an uninitialized object, and whether a
// constructor of owner may initialize it.
func (m *machine) constructedClass(object, owner vtype) (vtype, bool) {
	if object == uninitializedThisType {
		return m.this, owner == m.this || m.isDirectSuperclass(owner)
	}
	class := m.classAt(int(binary.BigEndian.Uint16(m.code.Bytecode[object.payload()+1:])))
	return class, class == owner
}

func (m *machine) isDirectSuperclass(t vtype) bool {
	return m.file.Super != 0 && t == m.classAt(m.file.Super)
}
