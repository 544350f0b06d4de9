package bind

import (
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
)

// A position says which way a value travels. Towards Java, a type can accept more.
type position int

const (
	toJava   position = iota
	fromJava          // and within another type, which must serve both ways
)

func primitiveType(kind byte) string {
	return map[byte]string{'Z': "bool", 'B': "int8", 'C': "uint16", 'S': "int16", 'I': "int32", 'J': "int64", 'F': "float32", 'D': "float64"}[kind]
}

func wrappedKind(class string) byte {
	name, ok := strings.CutPrefix(class, "java/lang/")
	if i := slices.Index([]string{"Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double"}, name); ok && i >= 0 {
		return "ZBCSIJFD"[i]
	}
	return 0
}

// A typeScope spells the types of one declaration.
type typeScope struct {
	*generator
	within *class // whose member this is
	owner  *class // whose variables are in scope, if those are a type's
	// comparable, in a function, collects the variables that are keys of maps.
	comparable map[string]bool
}

// declared is goType for a whole parameter, result or field, where a wrapper may be null.
func (s typeScope) declared(t javaType, descriptor classfile.Type, at position) string {
	if descriptor.Kind() == 'L' && wrappedKind(descriptor.ClassName()) != 0 {
		return "*" + primitiveType(wrappedKind(descriptor.ClassName()))
	}
	return s.goType(t, at)
}

func (s typeScope) goType(t javaType, at position) string {
	switch t.Kind {
	case 'T':
		return s.variable(t.Name)
	case '*':
		return "any"
	case '+', '-':
		return s.goType(*t.Elem, at)
	case '[':
		if t.Elem.Kind == 'B' {
			return "[]byte"
		}
		return "[]" + s.goType(*t.Elem, fromJava)
	case 'L':
		if converted := s.converted(t, at); converted != "" {
			return converted
		}
		if at == toJava {
			return s.accepting(t)
		}
		return s.instance(t)
	}
	return primitiveType(t.Kind)
}

// converted is the Go type that interp converts a class to, or "".
func (s typeScope) converted(t javaType, at position) string {
	switch t.Name {
	case objectClass:
		return "any"
	case "java/lang/String", "java/lang/CharSequence":
		return "string"
	case "java/lang/Class":
		return "*interp.Class"
	case "java/lang/Number", "java/lang/Comparable", "java/io/Serializable": // numbers and strings are these too
		return "any"
	}
	if kind := wrappedKind(t.Name); kind != 0 {
		return primitiveType(kind)
	}
	name, inJDK := strings.CutPrefix(t.Name, "java/")
	if !inJDK || s.named[s.class(t.Name)] || s.class(t.Name) == s.within {
		return ""
	}
	arg := func(i int) javaType {
		if i < len(t.Args) {
			return t.Args[i]
		}
		return classType(objectClass)
	}
	choose := func(towardsJava, otherwise string) string {
		return []string{toJava: towardsJava, fromJava: otherwise}[at]
	}
	switch name {
	case "util/Collection", "util/List", "util/ArrayList", "util/LinkedList", "util/Set", "util/HashSet", "util/LinkedHashSet",
		"util/SortedSet", "util/NavigableSet", "util/TreeSet":
		return "[]" + s.goType(arg(0), fromJava)
	case "util/Map", "util/HashMap", "util/LinkedHashMap", "util/SortedMap", "util/NavigableMap", "util/TreeMap":
		return "map[" + s.keyType(arg(0)) + "]" + s.goType(arg(1), fromJava)
	case "lang/Iterable", "util/Iterator", "util/stream/Stream":
		element := s.goType(arg(0), fromJava)
		return choose("iter.Seq["+element+"]", "iter.Seq2["+element+", error]")
	case "util/Optional":
		return "*" + s.goType(arg(0), fromJava)
	case "util/OptionalInt":
		return "*int32"
	case "util/OptionalLong":
		return "*int64"
	case "util/OptionalDouble":
		return "*float64"
	case "time/Instant", "time/ZonedDateTime", "time/OffsetDateTime", "time/LocalDateTime", "time/LocalDate", "util/Date", "util/Calendar", "sql/Timestamp":
		return "time.Time"
	case "time/Duration":
		return "time.Duration"
	case "time/temporal/Temporal", "time/temporal/TemporalAccessor", "time/temporal/TemporalAmount", "time/chrono/ChronoLocalDate":
		return "any"
	case "math/BigInteger":
		return "*big.Int"
	case "math/BigDecimal":
		return "interp.Decimal"
	case "io/InputStream":
		return choose("io.Reader", "io.ReadCloser")
	case "io/OutputStream":
		return choose("io.Writer", "io.WriteCloser")
	}
	return ""
}

// keyType is any where Go could not compare the keys.
func (s typeScope) keyType(t javaType) string {
	for t.Kind == '+' || t.Kind == '-' {
		t = *t.Elem
	}
	if t.Kind == 'T' && s.comparable != nil {
		s.comparable[t.Name] = true
		return s.variable(t.Name)
	}
	key := s.goType(t, fromJava)
	if t.Kind == 'T' || strings.HasPrefix(key, "[]") || strings.HasPrefix(key, "map[") || strings.HasPrefix(key, "iter.") {
		return "any"
	}
	return key
}

// instance is the generated type of a class, with its type arguments.
func (s typeScope) instance(t javaType) string {
	c := s.class(t.Name)
	var args []string
	for i := range s.typeParamsOf(c) {
		arg := javaType{Kind: '*'}
		if i < len(t.Args) {
			arg = t.Args[i]
		}
		for arg.Kind == '+' || arg.Kind == '-' {
			arg = *arg.Elem
		}
		if s.owner != nil && hasVariable(arg) {
			// Go refuses a type whose methods lead to ever larger instances of itself.
			if s.noteInstantiation(s.owner, c); arg.Kind != 'T' && s.leadsTo(c, s.owner) {
				arg = substitution{}.apply(arg)
			}
		}
		args = append(args, s.goType(arg, fromJava))
	}
	return s.typeName(c) + bracketed(args)
}

// accepting is the interface that a class and its subtypes satisfy. It leaves the type
// arguments unchecked where Go, which has no wildcards, would refuse what Java takes.
func (s typeScope) accepting(t javaType) string {
	c := s.class(t.Name)
	var args []string
	for _, arg := range t.Args {
		spelled := s.goType(arg, fromJava)
		isOpen := arg.Kind == '*' || (arg.Kind == '+' || arg.Kind == '-') && arg.Elem.Kind == 'L' && s.converted(*arg.Elem, fromJava) == ""
		if isOpen || count(arg, func(t javaType) bool { return t.Kind == '*' || t.Name == objectClass }) > 0 || spelled == "any" {
			return s.anyName(c)
		}
		args = append(args, spelled)
	}
	if len(args) == 0 || len(args) != len(s.typeParamsOf(c)) {
		return s.anyName(c)
	}
	return s.anyOfName(c) + bracketed(args)
}

func bracketed(list []string) string {
	if len(list) == 0 {
		return ""
	}
	return "[" + strings.Join(list, ", ") + "]"
}

func (g *generator) typeParamsOf(c *class) []classfile.TypeParameter {
	if c.isEnum() {
		return nil
	}
	return c.generics.TypeParams
}

// variable keeps a type variable from hiding a type.
func (g *generator) variable(name string) string {
	for name = exported(classfile.DecodeString(name)); g.names.isTaken(name); {
		name += "_"
	}
	return name
}

// typeParams declares variables, as in "[K comparable, V any]".
func (s typeScope) typeParams(params []classfile.TypeParameter) string {
	var list []string
	for _, p := range params {
		if s.comparable[p.Name] {
			list = append(list, s.variable(p.Name)+" comparable")
		} else {
			list = append(list, s.variable(p.Name)+" any")
		}
	}
	return bracketed(list)
}

// typeArgs passes variables on, as in "[K, V]".
func (g *generator) typeArgs(params []classfile.TypeParameter) string {
	var list []string
	for _, p := range params {
		list = append(list, g.variable(p.Name))
	}
	return bracketed(list)
}

func (g *generator) noteInstantiation(by, of *class) {
	if !slices.Contains(g.instantiates[by], of) {
		g.instantiates[by], g.learned = append(g.instantiates[by], of), true
	}
}

func (g *generator) leadsTo(from, to *class) bool {
	reached, seen := []*class{from}, map[*class]bool{from: true}
	for i := 0; i < len(reached); i++ {
		for _, next := range g.instantiates[reached[i]] {
			if !seen[next] {
				reached, seen[next] = append(reached, next), true
			}
		}
	}
	return seen[to]
}
