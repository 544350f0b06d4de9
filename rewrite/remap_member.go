package rewrite

import (
	"path"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/verifier"
)

// memberName returns the new name of the field or method that a reference or declaration means.
func (m *remapping) memberName(ref Member) string {
	if to, ok := m.renames.Members[ref]; ok {
		return to
	}
	if strings.HasPrefix(ref.Name, "<") || strings.HasPrefix(ref.Class, "[") ||
		!slices.ContainsFunc(m.byName[ref.Name], func(r Member) bool { return r.Descriptor == ref.Descriptor }) {
		return ref.Name
	}
	s := memberSearch{remapping: m, ref: ref, seen: map[string]bool{}}
	if s.visit(ref.Class); !s.done && s.missing != "" {
		m.fail(&verifier.MissingClassError{Name: s.missing})
	}
	if s.renamed != "" {
		return s.renamed
	}
	return ref.Name
}

// A memberSearch goes up from a class to the member that a reference resolves
// to (JVMS §5.4.3), and on to the methods which that overrides (JVMS §5.4.5).
type memberSearch struct {
	*remapping
	ref  Member
	seen map[string]bool

	packages []string // of the classes so far that declare the method
	done     bool
	renamed  string
	missing  string // the first class that could not be looked at
}

func (s *memberSearch) visit(class string) {
	if s.done || class == "" || s.seen[class] {
		return
	}
	if s.seen[class] = true; len(s.seen) > maxDepth {
		s.fail(tooDeep(s.ref.Class))
		return
	}
	to, listed := s.renames.Members[Member{class, s.ref.Name, s.ref.Descriptor}]
	file := s.classFile(class)
	if file == nil {
		if s.renamed, s.done = to, listed; s.missing == "" && class != objectName {
			s.missing = class
		}
		return
	}
	if !strings.HasPrefix(s.ref.Descriptor, "(") {
		if file.Field(s.ref.Name, s.ref.Descriptor) != nil {
			s.renamed, s.done = to, true
		}
	} else {
		if method := file.Method(s.ref.Name, s.ref.Descriptor); method != nil && s.isMeant(file, method) {
			s.packages = append(s.packages, path.Dir(class))
			s.renamed, s.done = to, listed || !isVirtual(method)
		}
		s.visit(file.SuperName()) // for a field it comes last
	}
	for _, face := range file.Interfaces() {
		s.visit(face)
	}
	s.visit(file.SuperName())
}

func isVirtual(method *classfile.Member) bool {
	return !method.Flags.Has(classfile.AccPrivate | classfile.AccStatic)
}

// isMeant reports whether the reference resolves to this method, or to one that overrides it.
func (s *memberSearch) isMeant(owner *classfile.Class, method *classfile.Member) bool {
	if len(s.packages) == 0 {
		return isVirtual(method) || owner.Name() == s.ref.Class || !owner.Flags.Has(classfile.AccInterface)
	}
	return isVirtual(method) &&
		(method.Flags.Has(classfile.AccPublic|classfile.AccProtected) || slices.Contains(s.packages, path.Dir(owner.Name())))
}

// classFile returns a class, or nil if it is missing.
func (m *remapping) classFile(name string) *classfile.Class {
	if name == m.class.Name() {
		return m.class
	} else if m.renames.Hierarchy == nil {
		return nil
	} else if file, ok := m.files.Load(name); ok {
		return file.(*classfile.Class)
	}
	file, err := m.renames.Hierarchy.parse(name)
	if err != nil {
		m.fail(err)
		return nil
	}
	m.files.Store(strings.Clone(name), file)
	return file
}

// elementName returns the new name of an annotation's element, which is a method of unknown result.
func (r *Remapper) elementName(annotation classfile.Type, name string) string {
	for _, m := range r.byName[name] {
		if m.Class == annotation.ClassName() && strings.HasPrefix(m.Descriptor, "()") {
			return r.renames.Members[m]
		}
	}
	return name
}
