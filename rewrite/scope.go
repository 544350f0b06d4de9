package rewrite

import (
	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/verifier"
)

const objectName = "java/lang/Object"

// A scope shows a hierarchy to the verifier. The class that is being written
// takes the place of any other of its name.
type scope struct {
	hierarchy *Hierarchy
	self      view
	views     map[string]verifier.Class
}

func newScope(h *Hierarchy, file *classfile.Class) (*scope, error) {
	s := &scope{hierarchy: h}
	s.self = view{class: &class{name: file.Name(), isInterface: file.Flags.Has(classfile.AccInterface)}, file: file}
	var err error
	if file.Super != 0 {
		s.self.super, err = s.load(file.SuperName(), 1)
	}
	return s, err
}

func (s *scope) Self() verifier.Class { return &s.self }

func (s *scope) Load(name string) (verifier.Class, error) { return s.load(name, 0) }

func (s *scope) load(name string, depth int) (verifier.Class, error) {
	switch known := s.views[name]; {
	case known != nil:
		return known, nil
	case name == s.self.name && (s.self.super != nil || name == objectName):
		return &s.self, nil
	case name == objectName: // to the verifier it is the same with or without a JDK
		return verifier.Missing(objectName), nil
	case name == s.self.name || depth > maxDepth:
		return nil, tooDeep(name)
	}
	c, err := s.hierarchy.find(name)
	if c == nil {
		return verifier.Missing(name), err
	}
	v := &view{class: c}
	if c.super != "" {
		if v.super, err = s.load(c.super, depth+1); err != nil {
			return nil, err
		}
	}
	if s.views == nil {
		s.views = map[string]verifier.Class{}
	}
	s.views[name] = v
	return v, nil
}

// A view answers what [verifier.ComputeFlow] asks of a class. Superinterfaces,
// packages and the members of other classes have no part in frames.
type view struct {
	*class
	super verifier.Class
	file  *classfile.Class // only for the class that is being written
}

func (v *view) Name() string                    { return v.name }
func (v *view) IsInterface() bool               { return v.isInterface }
func (v *view) Superclass() verifier.Class      { return v.super }
func (v *view) Interfaces() []verifier.Class    { return nil }
func (v *view) SamePackage(verifier.Class) bool { return false }

func (v *view) Member(name, descriptor string) (classfile.Flags, bool) {
	if v.file != nil {
		if field := v.file.Field(name, descriptor); field != nil {
			return field.Flags, true
		}
	}
	return 0, false
}
