package verifier

import (
	"fmt"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/printable"
)

// A MissingClassError says that frames cannot be computed without a class.
type MissingClassError struct {
	Name string // in internal form
}

func (e *MissingClassError) Error() string {
	return fmt.Sprintf("class %s is needed, and is not on the class path", printable.String(classfile.BinaryName(e.Name)))
}

// unknownType stands for a common superclass that a missing class would decide. A frame
// calls it Object, which is enough unless the code uses the value as something more.
func (m *machine) unknownType(missing Class) vtype {
	t, ok := m.byClass[missing]
	if !ok {
		if m.byClass == nil {
			m.byClass = map[Class]vtype{}
		}
		t = m.addClass(objectName)
		m.byClass[missing], m.classes[t.payload()].loaded = t, missing
	}
	return t
}

// isUnknown is true of the results of unknownType, and of arrays of them.
func (m *machine) isUnknown(t vtype) bool {
	return m.framing && m.byClass != nil && t.kind() == kindClass && t.element() != objectType && m.classes[t.payload()].name == objectName
}

// checkKnownEnough fails if only a missing class could show that from is assignable to to.
func (m *machine) checkKnownEnough(from, to vtype) {
	if m.isUnknown(from) && from.dimensions() == to.dimensions() && to.kind() == kindClass &&
		to.element() != objectType && !m.load(to.element()).IsInterface() {
		m.lackClass(from)
	}
}

// isProtectedInObject reports whether the instruction under way uses one of the
// two methods that may not be called on just any Object (JVMS §4.10.1.8).
func (m *machine) isProtectedInObject() bool {
	name := m.file.Pool.MemberRef(m.in.Index).Name
	return name == "clone" || name == "finalize"
}

func (m *machine) lackClass(unknown vtype) {
	if m.err == nil {
		m.err = &MissingClassError{m.classes[unknown.payload()].loaded.Name()}
	}
}
