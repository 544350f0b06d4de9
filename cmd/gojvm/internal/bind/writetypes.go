package bind

import (
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
)

func (g *generator) writeType(c *class) {
	s, name, params := typeScope{generator: g, within: c, owner: c}, g.typeName(c), g.typeParamsOf(c)
	switch {
	case c.isEnum():
		g.comment("%s is a constant of the enum %s, by its name.", name, c)
		g.printf("type %s string\n", name)
		g.writeEnumConstants(c)
	case g.requested[c]:
		g.comment("%s is an instance of %s.", name, c)
	default:
		g.comment("%s is an instance of %s. Name that class to gojvm bind to get its members.", name, c)
	}
	if !c.isEnum() {
		g.printf("type %s%s struct{ interp.Object }\n", name, s.typeParams(params))
	}
	g.writeSubtyping(c, name+g.typeArgs(params))

	if g.accepted[c] {
		g.comment("%s is any %s, or nil.", g.anyName(c), c)
		g.printf("type %s interface {\ninterp.Bound\nis%s()\n}\n", g.anyName(c), name)
	}
	if g.acceptedWithArgs[c] {
		g.comment("%s is any %s with these type arguments, or nil.", g.anyOfName(c), c)
		g.printf("type %s%s interface {\n%s\nof%s(%s)\n}\n", g.anyOfName(c), s.typeParams(params), g.anyName(c), name, strings.Trim(g.typeArgs(params), "[]"))
	}
	if !g.isImplementable(c) {
		return
	}
	abstract := slices.DeleteFunc(slices.Clone(g.membersOf(c).methods), func(m *member) bool { return !m.mustBeImplemented() })
	if len(abstract) == 1 && (g.requested[c] || g.accepted[c]) {
		g.comment("%s implements %s: it is called as %s.", g.helperName(c, "%sFunc"), c, javaSignature(abstract[0]))
		g.printf("type %s%s func%s\n", g.helperName(c, "%sFunc"), s.typeParams(params), s.implementation(abstract[0]))
		g.writeSubtyping(c, g.helperName(c, "%sFunc")+g.typeArgs(params))
	}
	if g.requested[c] {
		g.writeImplementation(c, abstract)
	}
}

func (g *generator) writeEnumConstants(c *class) {
	g.comment("The constants of %s.", g.typeName(c))
	g.printf("const (\n")
	for _, f := range g.membersOf(c).fields {
		if f.is(classfile.AccEnum) {
			g.printf("%s %s = %q\n", g.fieldName(c, f, false), g.typeName(c), f.name)
		}
	}
	g.printf(")\n")
}

// writeSubtyping makes a Go type satisfy the interfaces of c and of its supertypes.
func (g *generator) writeSubtyping(c *class, receiver string) {
	g.comment("JavaClass implements interp.Bound.")
	g.printf("func (%s) JavaClass() string { return %q }\n\n", receiver, c.String())
	for _, super := range g.supertypes(c) {
		if g.accepted[super.class] {
			g.printf("func (%s) is%s() {}\n", receiver, g.typeName(super.class))
		}
		if g.acceptedWithArgs[super.class] {
			var args []string
			for _, p := range super.generics.TypeParams {
				args = append(args, typeScope{generator: g, owner: c}.goType(super.variables[p.Name], fromJava))
			}
			g.printf("func (%s) of%s(%s) {}\n", receiver, g.typeName(super.class), strings.Join(args, ", "))
		}
	}
}

func (g *generator) isImplementable(c *class) bool {
	if !c.is(classfile.AccInterface) || c.is(classfile.AccAnnotation) {
		return false
	}
	_, isSealed := c.file.Attribute("PermittedSubclasses")
	return !isSealed
}

// implementation is the signature of a Go function that Java code calls as m.
func (s typeScope) implementation(m *member) string {
	params, names := []string{"ctx context.Context"}, goParamNames(m)
	for i, descriptor := range slices.Collect(classfile.ParamTypes(m.Descriptor())) {
		params = append(params, names[i]+" "+s.declared(m.params[i], descriptor, fromJava))
	}
	if m.result.Kind == 'V' {
		return "(" + strings.Join(params, ", ") + ") error"
	}
	return "(" + strings.Join(params, ", ") + ") (" + s.declared(m.result, classfile.ReturnType(m.Descriptor()), toJava) + ", error)"
}

func (g *generator) writeImplementation(c *class, abstract []*member) {
	s, params := typeScope{generator: g, within: c, owner: c}, g.typeParamsOf(c)
	impl, instance := g.helperName(c, "%sImpl"), g.typeName(c)+g.typeArgs(params)
	g.comment("%s is what it takes to implement %s; see %s.", impl, c, g.helperName(c, "Implement%s"))
	g.printf("type %s%s interface {\n", impl, s.typeParams(params))
	for _, m := range abstract {
		g.printf("%s%s\n", g.methodName(c, m), s.implementation(m))
	}
	g.printf("}\n")

	g.comment("%s makes a %s that calls impl, also for the default methods that impl has.", g.helperName(c, "Implement%s"), c)
	g.printf("func %s%s(ctx context.Context, vm interp.Scope, impl %s) (%s, error) {\n", g.helperName(c, "Implement%s"), s.typeParams(params), impl+g.typeArgs(params), instance)
	g.printf("functions := map[string]any{\n")
	for _, m := range abstract {
		for _, list := range append([]string{paramList(m.Descriptor())}, m.overridden...) {
			g.printf("%q: impl.%s,\n", m.name+classfile.DecodeString(list), g.methodName(c, m))
		}
	}
	g.printf("}\n")
	for _, m := range g.membersOf(c).methods {
		if !m.isFunction() && !m.mustBeImplemented() {
			g.printf("if impl, ok := impl.(interface{ %s%s }); ok {\nfunctions[%q] = impl.%[1]s\n}\n",
				g.methodName(c, m), s.implementation(m), m.name+classfile.DecodeString(paramList(m.Descriptor())))
		}
	}
	g.printf("return interp.Implement[%s](ctx, vm, functions)\n}\n", instance)
}
