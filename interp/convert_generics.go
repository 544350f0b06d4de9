package interp

import (
	"errors"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/loader"
)

// A javaType is what a Go value is converted to: a class, with what generic signatures add
// to it (JVMS §4.7.9.1). Those say that the 1 in a []int is a Long for a List<Long>.
type javaType struct {
	*heap.Class
	args []javaType // of the class or, for an array, of its elements; nil if it is raw
	// erasure is what the descriptor declares, if Class is the value of a type variable and differs.
	erasure *heap.Class
	// isElement says that the value goes into a collection, where a slice is a List sooner than an array.
	isElement bool
}

func (j javaType) component() javaType {
	component := javaType{Class: j.Component, args: j.args}
	if j.erasure != nil && j.erasure.Component != nil {
		component.erasure = j.erasure.Component
	}
	return component
}

// element is type argument i of a collection.
func (j javaType) element(vm *machine.VM, i int) javaType {
	element := javaType{Class: vm.ObjectClass()}
	if i < len(j.args) {
		element = j.args[i]
	}
	element.isElement = true
	return element
}

// A typeScope resolves the signatures of one class. Nothing checks those, so
// what is malformed, or names a class that is missing, counts as unknown.
type typeScope struct {
	t         *machine.Thread
	class     *loader.Class
	variables map[string]javaType
	err       error
}

// scopeOf follows the type arguments of owner up to a class that it inherits from.
func scopeOf(t *machine.Thread, owner javaType, declaring *loader.Class) *typeScope {
	s := &typeScope{t: t, class: owner.Def, variables: map[string]javaType{}}
	if owner.Def.File() == nil {
		return s
	}
	header, _ := classfile.ParseClassSignature(owner.Def.File().Signature())
	for i, param := range header.TypeParams[:min(len(header.TypeParams), len(owner.args))] {
		s.variables[param.Name] = owner.args[i]
	}
	if owner.Def == declaring {
		return s
	}
	for _, super := range append([]*loader.Class{owner.Def.Super()}, owner.Def.Interfaces()...) {
		if super == nil || !super.IsSubtypeOf(declaring) {
			continue
		}
		next := javaType{Class: t.VM().Heap.ClassOf(super)}
		for _, written := range append(header.Interfaces, header.Super) {
			if className(written) == super.Name() {
				next.args = s.resolve(written).args
			}
		}
		if s.err != nil {
			break
		}
		return scopeOf(t, next, declaring)
	}
	return s
}

// resolve returns no Class for what is unknown.
func (s *typeScope) resolve(g classfile.GenericType) (j javaType) {
	switch g.Kind {
	case 'T':
		return s.variables[g.Name]
	case '+', '-':
		return s.resolve(*g.Elem)
	case '[':
		if j = s.resolve(*g.Elem); j.Class != nil {
			j.Class = j.ArrayOf()
		}
	case 'L':
		def, err := s.class.Need(s.t.Context, className(g))
		if err != nil {
			if !errors.Is(err, loader.ErrLinkage) {
				s.err = err
			}
			return j
		}
		j.Class = s.t.VM().Heap.ClassOf(def)
		for _, written := range g.Args {
			arg := s.resolve(written)
			if arg.Class == nil {
				arg.Class = s.t.VM().ObjectClass()
			}
			j.args = append(j.args, arg)
		}
	case '*', 'V':
	default:
		j.Class = s.t.VM().Primitive(heap.Kind(g.Kind))
	}
	return j
}

// refine returns the generic form of a declared type, provided that its values are ones of that type.
func (s *typeScope) refine(declared *heap.Class, g classfile.GenericType) javaType {
	j := s.resolve(g)
	if j.Class == nil || !j.IsSubtypeOf(declared) {
		return javaType{Class: declared}
	}
	if j.Class != declared {
		j.erasure = declared
	}
	return j
}

// methodScope returns no scope if the method has no generic signature.
func methodScope(t *machine.Thread, owner javaType, m *loader.Method) (*typeScope, classfile.MethodSignature) {
	if m.Member().Signature() == "" {
		return nil, classfile.MethodSignature{}
	}
	signature, err := classfile.ParseMethodSignature(m.Member().Signature())
	if err != nil {
		return nil, signature
	}
	s := scopeOf(t, owner, m.Class())
	for _, own := range signature.TypeParams {
		delete(s.variables, own.Name)
	}
	return s, signature
}

func paramTypes(t *machine.Thread, owner javaType, m *Method) ([]javaType, error) {
	types := make([]javaType, len(m.params))
	s, signature := methodScope(t, owner, m.method.Def)
	for i, declared := range m.params {
		types[i].Class = declared
		// A signature leaves out the first parameters of a constructor if the compiler has added them.
		if written := i - len(m.params) + len(signature.Params); s != nil && written >= 0 {
			if types[i] = s.refine(declared, signature.Params[written]); s.err != nil {
				return nil, s.err
			}
		}
	}
	return types, nil
}

func resultType(t *machine.Thread, owner javaType, m *heap.Method) (javaType, error) {
	declared, err := typeIn(t, m.Class, classfile.ReturnType(m.Def.Descriptor()))
	if err != nil || declared.Kind != heap.KindRef {
		return javaType{Class: declared}, err
	}
	if s, signature := methodScope(t, owner, m.Def); s != nil {
		refined := s.refine(declared, signature.Return)
		return refined, s.err
	}
	return javaType{Class: declared}, nil
}

func fieldType(t *machine.Thread, owner javaType, f *heap.Field) (javaType, error) {
	declared, err := typeIn(t, f.Class, classfile.Type(f.Def.Descriptor()))
	member := f.Class.Def.File().Field(f.Def.Name(), f.Def.Descriptor())
	if err != nil || member == nil || member.Signature() == "" {
		return javaType{Class: declared}, err
	}
	written, err := classfile.ParseFieldSignature(member.Signature())
	if err != nil {
		return javaType{Class: declared}, nil
	}
	s := scopeOf(t, owner, f.Class.Def)
	refined := s.refine(declared, written)
	return refined, s.err
}

func className(g classfile.GenericType) string {
	if g.Outer != nil {
		return className(*g.Outer) + "$" + g.Name
	}
	return g.Name
}
