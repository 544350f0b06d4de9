package dump

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
)

// Declarations are written as in Java source. A JVM does not read generic
// signatures, so a class may well have a malformed one; then the descriptor is shown.

func commaList[T fmt.Stringer](items []T) string { return join(items, ", ", T.String) }

func classList(names []string) string { return join(names, ", ", classfile.BinaryName) }

func typeParameters(params []classfile.TypeParameter) string {
	if len(params) == 0 {
		return ""
	}
	return "<" + commaList(params) + ">"
}

func classDeclaration(c *classfile.Class) string {
	name := classfile.BinaryName(c.Name())
	super, interfaces := classfile.BinaryName(c.SuperName()), classList(c.Interfaces())
	if s, err := classfile.ParseClassSignature(c.Signature()); err == nil {
		name, super, interfaces = name+typeParameters(s.TypeParams), s.Super.String(), commaList(s.Interfaces)
	}
	if c.Flags.Has(classfile.AccInterface) {
		return words(classFlags.modifiers(c.Flags&^classfile.AccAbstract), "interface", name, clause("extends", interfaces))
	}
	if super == "java.lang.Object" {
		super = ""
	}
	return words(classFlags.modifiers(c.Flags), "class", name, clause("extends", super), clause("implements", interfaces))
}

// variableType returns the type of a field or record component.
func variableType(descriptor string, attributes classfile.AttributeTable) string {
	if t, err := classfile.ParseFieldSignature(attributes.Signature()); err == nil {
		return t.String()
	}
	return classfile.Type(descriptor).String()
}

func fieldDeclaration(f *classfile.Member) string {
	return words(fieldFlags.modifiers(f.Flags), variableType(f.Descriptor(), f.AttributeTable), f.Name())
}

func methodDeclaration(c *classfile.Class, m *classfile.Member) string {
	modifiers := methodFlags.modifiers(m.Flags)
	if m.Name() == "<clinit>" {
		return words(modifiers, "{}")
	}
	if c.Flags.Has(classfile.AccInterface) && !m.Flags.Has(classfile.AccAbstract|classfile.AccStatic|classfile.AccPrivate) {
		modifiers = append(modifiers, "default")
	}

	exceptions, _ := m.Exceptions() // a fault shows when the attribute itself is printed
	var generics string
	params, result := commaList(slices.Collect(classfile.ParamTypes(m.Descriptor()))), classfile.ReturnType(m.Descriptor()).String()
	throws := classList(exceptions)
	if s, err := classfile.ParseMethodSignature(m.Signature()); err == nil {
		generics, params, result = typeParameters(s.TypeParams), commaList(s.Params), s.Return.String()
		if len(s.Throws) > 0 {
			throws = commaList(s.Throws)
		}
	} else if result == "" {
		return words(modifiers, m.Name()+":"+m.Descriptor())
	}
	if element, ok := strings.CutSuffix(params, "[]"); ok && m.Flags.Has(classfile.AccVarargs) {
		params = element + "..."
	}

	name := m.Name()
	if name == "<init>" {
		name, result = classfile.BinaryName(c.Name()), ""
	}
	return words(modifiers, generics, result, name+"("+params+")", clause("throws", throws))
}

func versioned(module, version string) string {
	if version == "" {
		return module
	}
	return module + "@" + version
}

func moduleDeclaration(m *classfile.Module) string {
	return words(moduleFlags.modifiers(m.Flags), "module", versioned(m.Name, m.Version))
}

// directives calls each with every directive of a module, and its flags.
func directives(m *classfile.Module, each func(directive string, names flagNames, flags classfile.Flags)) {
	for _, r := range m.Requires {
		each("requires "+words(requiresFlags.modifiers(r.Flags), versioned(r.Module, r.Version)), requiresFlags, r.Flags)
	}
	packages := func(keyword string, list []classfile.ModuleExport) {
		for _, e := range list {
			each(words(nil, keyword, classfile.BinaryName(e.Package), clause("to", strings.Join(e.To, ", "))), exportsFlags, e.Flags)
		}
	}
	packages("exports", m.Exports)
	packages("opens", m.Opens)
	for _, service := range m.Uses {
		each("uses "+classfile.BinaryName(service), "", 0)
	}
	for _, p := range m.Provides {
		each("provides "+classfile.BinaryName(p.Service)+" with "+classList(p.With), "", 0)
	}
}
