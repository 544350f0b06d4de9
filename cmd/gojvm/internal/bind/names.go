package bind

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gojvm/gojvm/classfile"
)

// A precedence says who gets a name that two declarations want. Less is earlier.
type precedence int

const (
	ofRequestedType precedence = iota
	ofOtherType
	ofHelperType
	ofPlainMember
	ofOverload
	ofField
)

type request struct {
	scope      string // the class, for a method; "" for the package
	precedence precedence
	candidates func() []string // asked once those of earlier precedence have their names
}

// A nameTable gives declarations their Go names, by keys that stay the same between versions of a library.
// All ask first, and have their answers once assign has run.
type nameTable struct {
	earlier  map[string]string // from the file that is being replaced
	requests map[string]request
	assigned map[string]string
	taken    map[[2]string]bool // by scope and name
}

func (t *nameTable) name(key string, r request) string {
	if t.assigned == nil {
		t.requests[key] = r
		return "X"
	}
	return t.assigned[key]
}

func (t *nameTable) isTaken(name string) bool { return t.taken[[2]string{"", name}] }

// isReservedMethod covers what a generated type has already, and the names whose signatures go vet insists on.
func isReservedMethod(name string) bool {
	return slices.Contains([]string{
		"Object", "JavaClass", "String", "GobDecode", "GobEncode", "MarshalJSON", "MarshalXML", "ReadByte", "ReadRune",
		"UnmarshalJSON", "UnmarshalXML", "UnreadByte", "UnreadRune", "WriteByte",
	}, name)
}

func (t *nameTable) assign() {
	t.assigned, t.taken = map[string]string{}, map[[2]string]bool{}
	claim := func(key, name string) bool {
		place := [2]string{t.requests[key].scope, name}
		if t.taken[place] || place[0] != "" && isReservedMethod(name) || !token.IsExported(name) {
			return false
		}
		t.assigned[key], t.taken[place] = name, true
		return true
	}
	keys := slices.SortedFunc(maps.Keys(t.requests), func(a, b string) int {
		return cmp.Or(cmp.Compare(t.requests[a].precedence, t.requests[b].precedence), cmp.Compare(a, b))
	})
	for _, key := range keys {
		claim(key, t.earlier[key])
	}
	for _, key := range keys {
		if t.assigned[key] != "" {
			continue
		}
		candidates := t.requests[key].candidates()
		for !slices.ContainsFunc(candidates, func(name string) bool { return claim(key, name) }) {
			candidates = []string{candidates[0] + "_"}
		}
	}
}

// memberKey leaves out a method's result, which a library may narrow.
func memberKey(full string, writes bool) string {
	if end := strings.LastIndexByte(full, ')'); end >= 0 {
		return full[:end+1]
	}
	if writes {
		return "set " + full
	}
	return "get " + full
}

// namesIn reads the names back from generated code, where each function has the Java name as its first string.
func namesIn(source []byte) map[string]string {
	names := map[string]string{}
	file, _ := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution) // what a merge has left readable still counts
	funcTypes := map[string]bool{}
	for node := range ast.Preorder(file) {
		if spec, ok := node.(*ast.TypeSpec); ok {
			_, funcTypes[spec.Name.Name] = spec.Type.(*ast.FuncType)
		}
	}
	for _, declaration := range file.Decls {
		f, ok := declaration.(*ast.FuncDecl)
		if !ok || f.Body == nil {
			continue
		}
		for node := range ast.Preorder(f.Body) {
			literal, ok := node.(*ast.BasicLit)
			if !ok {
				continue
			}
			java, _ := strconv.Unquote(literal.Value)
			if f.Name.Name != "JavaClass" || f.Recv.NumFields() == 0 {
				names[memberKey(java, f.Type.Results.NumFields() == 1)] = f.Name.Name
			} else if receiver, _, _ := strings.Cut(types.ExprString(f.Recv.List[0].Type), "["); !funcTypes[receiver] {
				names["type "+java] = receiver
			}
			break
		}
	}
	return names
}

// identifier replaces what Go does not allow in a name.
func identifier(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, name)
}

func exported(name string) string {
	name = identifier(name)
	first, size := utf8.DecodeRuneInString(name)
	if first = unicode.ToUpper(first); !unicode.IsUpper(first) {
		return "X" + name
	}
	return string(first) + name[size:]
}

// qualified is a class's name with so many of the last parts of its package before it, as in "SqlDate".
func qualified(class string, parts int) (name string) {
	all := strings.Split(class, "/")
	for _, part := range all[max(len(all)-1-parts, 0):] {
		name += exported(part)
	}
	return name
}

func (g *generator) typeName(c *class) string {
	g.note(g.used, c)
	precedence := ofOtherType
	if g.requested[c] {
		precedence = ofRequestedType
	}
	return g.names.name("type "+c.String(), request{"", precedence, func() (candidates []string) {
		for parts := range strings.Count(c.name, "/") + 1 {
			name := qualified(c.name, parts)
			// Neither of two equals gets the name that they share.
			if !slices.ContainsFunc(g.namesakes[qualified(c.name, 0)], func(other *class) bool {
				return other != c && g.requested[other] == g.requested[c] && qualified(other.name, parts) == name
			}) {
				candidates = append(candidates, name)
			}
		}
		return append(candidates, qualified(c.name, len(c.name)))
	}})
}

// helperName names a declaration that goes with a type, by a format such as "Any%s".
func (g *generator) helperName(c *class, format string) string {
	g.typeName(c)
	return g.names.name(format+" "+c.String(), request{"", ofHelperType, func() []string { return []string{fmt.Sprintf(format, g.typeName(c))} }})
}

func (g *generator) anyName(c *class) string {
	g.note(g.accepted, c)
	return g.helperName(c, "Any%s")
}

func (g *generator) anyOfName(c *class) string {
	g.anyName(c)
	g.note(g.acceptedWithArgs, c)
	return g.helperName(c, "Any%sOf")
}

// fullName is what interp.Invoke takes.
func fullName(c *class, m *member) string {
	if !strings.HasPrefix(m.Descriptor(), "(") {
		return c.String() + "." + m.name
	}
	return c.String() + "." + m.name + classfile.DecodeString(m.Descriptor())
}

// methodName is the plain name for the one overload with the fewest parameters. The others add their parameters' types.
func (g *generator) methodName(c *class, m *member) string {
	overloads := slices.DeleteFunc(slices.Clone(g.overloads(c, m.name)), func(other *member) bool { return other == m || other.isFunction() != m.isFunction() })
	isPlain := !slices.ContainsFunc(overloads, func(other *member) bool { return len(other.params) <= len(m.params) })
	r := request{c.name, ofOverload, func() []string {
		stem := exported(m.name)
		if m.isConstructor() {
			stem = "New" + g.typeName(c)
		} else if m.isFunction() {
			stem = g.typeName(c) + stem
		}
		suffix := typeSuffix(m, 0)
		if slices.ContainsFunc(overloads, func(other *member) bool { return typeSuffix(other, 0) == suffix }) {
			suffix = typeSuffix(m, 1)
		}
		if isPlain && len(overloads) == 0 {
			return []string{stem}
		} else if isPlain {
			return []string{stem, stem + suffix}
		}
		return []string{stem + suffix, stem + "_" + suffix}
	}}
	if m.isFunction() {
		r.scope = ""
	}
	if isPlain {
		r.precedence = ofPlainMember
	}
	return g.names.name(memberKey(fullName(c, m), false), r)
}

// typeSuffix spells the types in a method's descriptor, as in "StringInt" or "3Objects".
func typeSuffix(m *member, packageParts int) (suffix string) {
	params := slices.Collect(classfile.ParamTypes(m.Descriptor()))
	for len(params) > 0 {
		word, run := typeWord(params[0], packageParts), 1
		for run < len(params) && params[run] == params[0] {
			run++
		}
		if run < 3 {
			suffix += strings.Repeat(word, run)
		} else {
			suffix += strconv.Itoa(run) + word + "s"
		}
		params = params[run:]
	}
	return cmp.Or(suffix, "NoArgs")
}

func typeWord(t classfile.Type, packageParts int) string {
	switch {
	case t == "[B":
		return "Bytes"
	case t.Kind() == '[':
		return typeWord(t.Elem(), packageParts) + "Array"
	case t.Kind() != 'L':
		return exported(t.String())
	}
	name := classfile.DecodeString(t.ClassName())
	if inner := strings.LastIndexByte(name, '$'); inner >= 0 && packageParts == 0 {
		return exported(name[inner+1:])
	}
	return qualified(name, packageParts)
}

// fieldName is Class_NAME for a static field, as for a constant, and FieldName for another.
func (g *generator) fieldName(c *class, f *member, writes bool) string {
	r := request{c.name, ofField, func() []string {
		name := "Field" + exported(f.name)
		if f.isFunction() {
			name = g.typeName(c) + "_" + identifier(f.name)
		}
		if writes {
			name = "Set" + name
		}
		return []string{name}
	}}
	if f.isFunction() {
		r.scope = ""
	}
	return g.names.name(memberKey(fullName(c, f), writes), r)
}

// goParamNames hide nothing that the generated code uses. A parameter that has no name is called after its type.
func goParamNames(m *member) []string {
	names, i := m.paramNames(), 0
	for param := range classfile.ParamTypes(m.Descriptor()) {
		word := names[i]
		if word == "" && param.IsReference() {
			word = typeWord(param, 0)
		}
		if word == "" || word == "String" || word == "Object" {
			word = "arg" + strconv.Itoa(i+1)
		}
		word = exported(word)
		first, size := utf8.DecodeRuneInString(word)
		name := string(unicode.ToLower(first)) + word[size:]
		if word == strings.ToUpper(word) {
			name = strings.ToLower(word)
		}
		for token.IsKeyword(name) || token.IsExported(name) && !strings.HasSuffix(name, "_") || types.Universe.Lookup(name) != nil ||
			slices.Contains(names[:i], name) || imports()[name] != "" || name == "ctx" || name == "vm" || name == "this" || name == "err" {
			name += "_"
		}
		names[i], i = name, i+1
	}
	return names
}
