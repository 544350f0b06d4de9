package bind

import (
	"slices"

	"github.com/gojvm/gojvm/classfile"
)

// maxNesting bounds chains of outer classes and of bounds, which a damaged file can make cycles of.
const maxNesting = 64

// maxTypeSize bounds the classes in a type after substitution, which can double it for each supertype.
const maxTypeSize = 100

type javaType = classfile.GenericType

func classType(name string) javaType { return javaType{Kind: 'L', Name: name} }

func typeOfDescriptor(t classfile.Type) javaType {
	switch t.Kind() {
	case '[':
		return javaType{Kind: '[', Elem: new(typeOfDescriptor(t.Elem()))}
	case 'L':
		return classType(t.ClassName())
	}
	return javaType{Kind: t.Kind()}
}

func className(t javaType) string {
	if t.Outer != nil {
		return className(*t.Outer) + "$" + t.Name
	}
	return t.Name
}

// A substitution gives type variables their values. Those that it lacks become Object.
type substitution map[string]javaType

// unchanged keeps the variables as they are.
func unchanged(params []classfile.TypeParameter) substitution {
	s := substitution{}
	for _, p := range params {
		s[p.Name] = javaType{Kind: 'T', Name: p.Name}
	}
	return s
}

func (s substitution) apply(t javaType) javaType {
	switch t.Kind {
	case 'T':
		if value, ok := s[t.Name]; ok {
			return value
		}
		return classType(objectClass)
	case '[', '+', '-':
		t.Elem = new(s.apply(*t.Elem))
	case 'L':
		args := t.Args
		t = classType(className(t))
		for _, arg := range args {
			t.Args = append(t.Args, s.apply(arg))
		}
		if count(t, func(javaType) bool { return true }) > maxTypeSize {
			t.Args = nil
		}
	}
	return t
}

// count counts the parts of t that pass a test.
func count(t javaType, test func(javaType) bool) (n int) {
	if test(t) {
		n++
	}
	if t.Elem != nil {
		n += count(*t.Elem, test)
	}
	for _, arg := range t.Args {
		n += count(arg, test)
	}
	return n
}

func hasVariable(t javaType) bool {
	return count(t, func(t javaType) bool { return t.Kind == 'T' }) > 0
}

func boundOf(p classfile.TypeParameter) javaType {
	switch {
	case p.ClassBound != nil:
		return *p.ClassBound
	case len(p.InterfaceBounds) > 0:
		return p.InterfaceBounds[0]
	}
	return classType(objectClass)
}

// erasure is that of JLS §4.6.
func erasure(t javaType, params []classfile.TypeParameter) javaType {
	for range maxNesting {
		switch t.Kind {
		case 'T':
			i := slices.IndexFunc(params, func(p classfile.TypeParameter) bool { return p.Name == t.Name })
			if i < 0 {
				return classType(objectClass)
			}
			if t = boundOf(params[i]); t.Kind == '[' { // Java allows no such bound, and it could lead back to the variable
				return classType(objectClass)
			}
		case '[':
			return javaType{Kind: '[', Elem: new(erasure(*t.Elem, params))}
		case 'L':
			return classType(className(t))
		default:
			return t
		}
	}
	return classType(objectClass)
}

// A supertype is a class as another inherits from it.
type supertype struct {
	*class
	variables substitution
}

// supertypes lists c, its superclasses, and then its interfaces, the nearer first.
func (l *library) supertypes(c *class) []supertype {
	all := []supertype{{c, unchanged(c.generics.TypeParams)}}
	add := func(from supertype, written javaType) {
		written = from.variables.apply(written)
		if written.Name == "" || slices.ContainsFunc(all, func(s supertype) bool { return s.class == l.class(written.Name) }) {
			return
		}
		next := supertype{l.class(written.Name), substitution{}}
		for i, p := range next.generics.TypeParams {
			if next.variables[p.Name] = erasure(boundOf(p), next.generics.TypeParams); i < len(written.Args) {
				next.variables[p.Name] = written.Args[i]
			}
		}
		all = append(all, next)
	}
	for i := 0; i < len(all); i++ {
		add(all[i], all[i].generics.Super)
	}
	for i := 0; i < len(all); i++ {
		for _, written := range all[i].generics.Interfaces {
			add(all[i], written)
		}
	}
	return all
}
