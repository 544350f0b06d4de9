package bind

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
)

const constructorName = "<init>"

// A member is a public method, constructor or field, with its types as the bound class has them.
type member struct {
	*classfile.Member
	declaredBy *class
	name       string // in UTF-8
	typeParams []classfile.TypeParameter
	params     []javaType
	result     javaType // or a field's type
	// overridden holds the parameter lists of the abstract methods that this one stands in for with no bridge.
	overridden []string
}

func (m *member) is(flags classfile.Flags) bool { return m.Flags.Has(flags) }

func (m *member) isConstructor() bool { return m.name == constructorName }

// isFunction reports whether the member has no receiver.
func (m *member) isFunction() bool { return m.is(classfile.AccStatic) || m.isConstructor() }

func paramList(descriptor string) string { return descriptor[:strings.IndexByte(descriptor, ')')+1] }

// mustBeImplemented is false for what an interface repeats of Object.
func (m *member) mustBeImplemented() bool {
	return m.is(classfile.AccAbstract) && !slices.Contains([]string{"equals(Ljava/lang/Object;)", "hashCode()", "toString()"}, m.name+paramList(m.Descriptor()))
}

// members are all that a class has, inherited ones too.
type members struct{ methods, fields []*member }

func (l *library) membersOf(c *class) (all members) {
	// Overriding shows in the descriptors, or else in the types once they are substituted.
	bySignature, bridges := map[string]*member{}, map[string]bool{}
	for _, super := range l.supertypes(c) {
		if super.file == nil || super.name == objectClass && c.name != objectClass {
			continue
		}
		// The statics of a public class are left to that one's bindings.
		takesStatics := super.class == c || !l.isPublic(super.class)
		for i := range super.file.Fields {
			f := newField(super, &super.file.Fields[i])
			if f != nil && (takesStatics || !f.isFunction()) && !slices.ContainsFunc(all.fields, func(other *member) bool { return other.name == f.name }) {
				all.fields = append(all.fields, f)
			}
		}
		for i := range super.file.Methods {
			m := newMethod(super, &super.file.Methods[i])
			if m == nil {
				continue
			}
			declared := m.name + paramList(m.Descriptor())
			if m.is(classfile.AccSynthetic) {
				bridges[declared] = true
				continue
			}
			if m.isConstructor() && (super.class != c || c.is(classfile.AccAbstract)) ||
				m.is(classfile.AccStatic) && (!takesStatics || super.class != c && super.is(classfile.AccInterface)) {
				continue
			}
			substituted := m.name
			for _, param := range m.params {
				substituted += " " + erasure(param, slices.Concat(m.typeParams, c.generics.TypeParams)).String()
			}
			nearer := cmp.Or(bySignature[declared], bySignature[substituted])
			switch {
			case nearer == nil:
				nearer = m
				all.methods = append(all.methods, m)
			case nearer.declaredBy.is(classfile.AccInterface) && super.class != nearer.declaredBy && l.inherits(super.class, nearer.declaredBy):
				*nearer = *m
			case m.mustBeImplemented() && !bridges[declared] && bySignature[declared] == nil:
				nearer.overridden = append(nearer.overridden, paramList(m.Descriptor()))
			}
			bySignature[declared], bySignature[substituted] = nearer, nearer
		}
	}
	order := func(a, b *member) int {
		return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(len(a.params), len(b.params)), cmp.Compare(a.Descriptor(), b.Descriptor()))
	}
	slices.SortFunc(all.methods, order)
	return all
}

func (l *library) inherits(c, from *class) bool {
	return slices.ContainsFunc(l.supertypes(c), func(s supertype) bool { return s.class == from })
}

func newField(in supertype, f *classfile.Member) *member {
	declared, err := classfile.ParseType(f.Descriptor())
	if err != nil || !f.Flags.Has(classfile.AccPublic) || f.Flags.Has(classfile.AccSynthetic) {
		return nil
	}
	m := &member{Member: f, declaredBy: in.class, name: classfile.DecodeString(f.Name()), result: typeOfDescriptor(declared)}
	if written, err := classfile.ParseFieldSignature(f.Signature()); err == nil {
		if m.result = in.variables.apply(written); m.isFunction() {
			m.result = substitution{}.apply(written)
		}
	}
	return m
}

func newMethod(in supertype, method *classfile.Member) *member {
	declared, err := classfile.ParseMethodDescriptor(method.Descriptor())
	isPolymorphic := strings.HasPrefix(in.name, "java/lang/invoke/") && method.Flags.Has(classfile.AccNative) && method.Flags.Has(classfile.AccVarargs) // JVMS §2.9.3
	if err != nil || !method.Flags.Has(classfile.AccPublic) || isPolymorphic || method.Name() == "<clinit>" {
		return nil
	}
	m := &member{Member: method, declaredBy: in.class, name: classfile.DecodeString(method.Name()), result: typeOfDescriptor(classfile.ReturnType(method.Descriptor()))}
	for _, param := range declared.Params {
		m.params = append(m.params, typeOfDescriptor(param))
	}
	written, err := classfile.ParseMethodSignature(method.Signature())
	if err != nil || len(written.Params) > len(m.params) {
		return m
	}
	variables := substitution{}
	if m.is(classfile.AccStatic) {
		m.typeParams = written.TypeParams
		maps.Copy(variables, unchanged(m.typeParams))
	} else { // a Go method has no type parameters of its own
		maps.Copy(variables, in.variables)
		for _, p := range written.TypeParams {
			variables[p.Name] = classType(objectClass)
		}
		for _, p := range written.TypeParams {
			if bound := boundOf(p); bound.Kind == 'T' {
				variables[p.Name] = variables.apply(bound)
			} else {
				variables[p.Name] = erasure(bound, nil)
			}
		}
	}
	// A signature leaves out the first parameters of a constructor if the compiler has added them.
	for i, param := range written.Params {
		m.params[len(m.params)-len(written.Params)+i] = variables.apply(param)
	}
	m.result = variables.apply(written.Return)
	return m
}

// paramNames has "" where the class file has no name.
func (m *member) paramNames() []string {
	names := make([]string, len(m.params))
	if listed, _ := m.MethodParameters(); len(listed) == len(names) {
		for i, p := range listed {
			names[i] = classfile.DecodeString(p.Name)
		}
	}
	code, ok := m.Code()
	if !ok {
		return names
	}
	locals, _ := code.LocalVariables()
	slot, i := 1, 0
	if m.is(classfile.AccStatic) {
		slot = 0
	}
	for param := range classfile.ParamTypes(m.Descriptor()) {
		for _, local := range locals {
			if local.Slot == slot && local.Start == 0 && names[i] == "" {
				names[i] = classfile.DecodeString(local.Name)
			}
		}
		slot, i = slot+param.Slots(), i+1
	}
	return names
}
