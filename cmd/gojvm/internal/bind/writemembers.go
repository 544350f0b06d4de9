package bind

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gojvm/gojvm/classfile"
)

func (g *generator) writeMembers(c *class) {
	all := g.membersOf(c)
	for _, f := range all.fields {
		g.writeField(c, f)
	}
	for _, functions := range []bool{true, false} {
		for _, m := range all.methods {
			// The name of a constant is the Go value itself.
			isOfEveryEnum := c.isEnum() && (m.declaredBy.name == "java/lang/Enum" && m.name != "ordinal" || m.declaredBy.name == "java/lang/constant/Constable")
			if m.isFunction() == functions && !isOfEveryEnum {
				g.writeMethod(c, m)
			}
		}
	}
}

// A use is a Go function that calls a method, or reads or writes a field.
type use struct {
	name, full   string
	params, args []string
	result       string // "" for none
}

func (u *use) addParam(name, goType string) {
	u.params, u.args = append(u.params, name+" "+goType), append(u.args, "interp.ArgOf("+name+")")
}

func (g *generator) scopeFor(c *class, m *member) typeScope {
	if m.isFunction() {
		return typeScope{generator: g, within: c, comparable: map[string]bool{}}
	}
	return typeScope{generator: g, within: c, owner: c}
}

func (g *generator) writeMethod(c *class, m *member) {
	s, names := g.scopeFor(c, m), goParamNames(m)
	u := use{name: g.methodName(c, m), full: fullName(c, m)}
	for i, descriptor := range slices.Collect(classfile.ParamTypes(m.Descriptor())) {
		if m.is(classfile.AccVarargs) && i == len(names)-1 && m.params[i].Kind == '[' && descriptor != "[B" {
			u.addParam(names[i], "..."+s.goType(*m.params[i].Elem, toJava))
		} else {
			u.addParam(names[i], s.declared(m.params[i], descriptor, toJava))
		}
	}
	typeParams := m.typeParams
	if m.isConstructor() {
		typeParams = g.typeParamsOf(c)
		u.result = g.typeName(c) + g.typeArgs(typeParams)
	} else if m.result.Kind != 'V' {
		u.result = s.declared(m.result, classfile.ReturnType(m.Descriptor()), fromJava)
	}
	text := u.name + " calls " + javaSignature(m)
	if thrown, _ := m.Exceptions(); len(thrown) > 0 {
		for i, name := range thrown {
			thrown[i] = simpleName(classfile.DecodeString(name))
		}
		text += ", which throws " + strings.Join(thrown, ", ")
	}
	g.comment("%s.", text)
	g.writeUse(c, m, s.typeParams(typeParams), u)
}

func (g *generator) writeField(c *class, f *member) {
	if f.is(classfile.AccEnum) && c.isEnum() || c.isEnum() && !f.isFunction() {
		return
	}
	s, descriptor := g.scopeFor(c, f), classfile.Type(f.Descriptor())
	if literal := constantOf(f); literal != "" {
		g.comment("%s is the constant %s.", g.fieldName(c, f, false), fullName(c, f))
		g.printf("const %s %s = %s\n", g.fieldName(c, f, false), s.goType(typeOfDescriptor(descriptor), fromJava), literal)
		return
	}
	read := use{name: g.fieldName(c, f, false), full: fullName(c, f), result: s.declared(f.result, descriptor, fromJava)}
	g.comment("%s reads the field %s.", read.name, f.name)
	g.writeUse(c, f, "", read)
	if !f.is(classfile.AccFinal) {
		write := use{name: g.fieldName(c, f, true), full: fullName(c, f)}
		write.addParam("value", s.declared(f.result, descriptor, toJava))
		g.comment("%s writes the field %s.", write.name, f.name)
		g.writeUse(c, f, "", write)
	}
}

// writeUse follows the first line of the comment.
func (g *generator) writeUse(c *class, m *member, typeParams string, u use) {
	if _, ok := m.Attribute("Deprecated"); ok {
		g.printf("//\n// Deprecated: so says the Java library.\n")
	}
	receiver, params := "(this "+g.typeName(c)+g.typeArgs(g.typeParamsOf(c))+") ", []string{"ctx context.Context", "vm interp.Scope"}
	invoke, args := "Invoke", []string{"ctx", "vm", strconv.Quote(u.full)}
	switch {
	case m.isFunction():
		receiver = ""
	case c.isEnum(): // a name does not know its VM
		args = append(args, "interp.ArgOf(this)")
	default:
		invoke, args[1], params = "InvokeOn", "this.Object", params[:1]
	}
	g.printf("func %s%s%s(%s) ", receiver, u.name, typeParams, strings.Join(append(params, u.params...), ", "))
	if list := strings.Join(append(args, u.args...), ", "); u.result == "" {
		g.printf("error {\n_, err := interp.%s[interp.Value](%s)\nreturn err\n}\n", invoke, list)
	} else {
		g.printf("(%s, error) {\nreturn interp.%s[%[1]s](%[3]s)\n}\n", u.result, invoke, list)
	}
}

// constantOf is a field's value as a Go literal, or "" if it is no constant or Go has none for it.
func constantOf(f *member) string {
	pool, index := f.declaredBy.file.Pool, f.ConstantValue()
	if index == 0 || !f.is(classfile.AccStatic) || !f.is(classfile.AccFinal) {
		return ""
	}
	real := func(x float64, bits int) string {
		if math.IsNaN(x) || math.IsInf(x, 0) || x == 0 && math.Signbit(x) {
			return ""
		}
		return strconv.FormatFloat(x, 'g', -1, bits)
	}
	switch f.Descriptor() {
	case "Z":
		return fmt.Sprint(pool.Int(index)&1 != 0)
	case "B":
		return fmt.Sprint(int8(pool.Int(index)))
	case "C":
		return fmt.Sprint(uint16(pool.Int(index)))
	case "S":
		return fmt.Sprint(int16(pool.Int(index)))
	case "I":
		return fmt.Sprint(pool.Int(index))
	case "J":
		return fmt.Sprint(pool.Long(index))
	case "F":
		return real(float64(pool.Float(index)), 32)
	case "D":
		return real(pool.Double(index), 64)
	case "Ljava/lang/String;":
		if text := classfile.DecodeString(pool.String(index)); classfile.EncodeString(text) == pool.String(index) {
			return strconv.Quote(text)
		}
	}
	return ""
}

func simpleName(class string) string { return class[strings.LastIndexAny(class, "/.$")+1:] }

// javaSignature is short, as in "parse(CharSequence, String)".
func javaSignature(m *member) string {
	var params []string
	for param := range classfile.ParamTypes(m.Descriptor()) {
		params = append(params, simpleName(classfile.DecodeString(param.String())))
	}
	name := m.name
	if m.isConstructor() {
		name = "new " + simpleName(m.declaredBy.name)
	}
	return name + "(" + strings.Join(params, ", ") + ")"
}
