package classfile

import (
	"iter"
	"strings"
)

// A Type is a field descriptor (JVMS §4.3.2) such as "I" or "[Ljava/lang/String;",
// or "V" for a method that returns nothing.
type Type string

// maxDimensions is the most dimensions that an array type may have (JVMS §4.3.2).
const maxDimensions = 255

// Kind returns the descriptor's first character: one of BCDFIJSZ, V, L or [.
func (t Type) Kind() byte {
	if t == "" {
		return 0
	}
	return t[0]
}

// IsReference reports whether t is a class or array type.
func (t Type) IsReference() bool { return t.Kind() == 'L' || t.Kind() == '[' }

// Slots returns how many local variables or stack words a value takes: 0, 1 or 2.
func (t Type) Slots() int {
	switch t.Kind() {
	case 'V', 0:
		return 0
	case 'J', 'D':
		return 2
	default:
		return 1
	}
}

// Dimensions returns the number of array dimensions.
func (t Type) Dimensions() int {
	n := 0
	for n < len(t) && t[n] == '[' {
		n++
	}
	return n
}

// Elem returns the component type of an array type, and "" for any other.
func (t Type) Elem() Type {
	if t.Kind() != '[' {
		return ""
	}
	return t[1:]
}

// ClassName returns the name that a Class constant has for t: the internal name
// of a class, the descriptor of an array, and "" for a primitive type.
func (t Type) ClassName() string {
	switch t.Kind() {
	case 'L':
		return strings.TrimSuffix(string(t[1:]), ";")
	case '[':
		return string(t)
	default:
		return ""
	}
}

// TypeOfClass is the inverse of [Type.ClassName].
func TypeOfClass(name string) Type {
	if strings.HasPrefix(name, "[") {
		return Type(name)
	}
	return Type("L" + name + ";")
}

// String returns the type as Java source writes it, such as "java.lang.String[]".
// Use string(t) for the descriptor.
func (t Type) String() string {
	dimensions := t.Dimensions()
	element := t[dimensions:]
	name := primitiveName(element.Kind())
	switch {
	case element.Kind() == 'L':
		name = BinaryName(element.ClassName())
	case name == "" || len(element) > 1:
		return string(t)
	}
	return name + strings.Repeat("[]", dimensions)
}

func primitiveName(kind byte) string {
	switch kind {
	case 'B':
		return "byte"
	case 'C':
		return "char"
	case 'D':
		return "double"
	case 'F':
		return "float"
	case 'I':
		return "int"
	case 'J':
		return "long"
	case 'S':
		return "short"
	case 'Z':
		return "boolean"
	case 'V':
		return "void"
	default:
		return ""
	}
}

// BinaryName turns "java/util/Map$Entry" into "java.util.Map$Entry".
func BinaryName(internal string) string { return strings.ReplaceAll(internal, "/", ".") }

// InternalName turns "java.util.Map$Entry" into "java/util/Map$Entry".
func InternalName(binary string) string { return strings.ReplaceAll(binary, ".", "/") }

// CutType splits s after the field descriptor that it starts with. If there is
// none, as at the ")" of a method descriptor, it returns "" and s.
// It does not check class names.
func CutType(s string) (t Type, rest string) {
	for i := range len(s) {
		switch s[i] {
		case '[':
			continue
		case 'B', 'C', 'D', 'F', 'I', 'J', 'S', 'Z':
			return Type(s[:i+1]), s[i+1:]
		case 'L':
			if n := strings.IndexByte(s[i:], ';'); n > 0 {
				return Type(s[:i+n+1]), s[i+n+1:]
			}
		}
		break
	}
	return "", s
}

// ParamTypes yields the parameter types of a method descriptor, stopping at
// anything malformed. It does not allocate.
func ParamTypes(descriptor string) iter.Seq[Type] {
	return func(yield func(Type) bool) {
		t, rest := CutType(strings.TrimPrefix(descriptor, "("))
		for t != "" && yield(t) {
			t, rest = CutType(rest)
		}
	}
}

// ParamSlots returns how many local variables a method's parameters take, not counting this.
func ParamSlots(descriptor string) int {
	slots := 0
	for t := range ParamTypes(descriptor) {
		slots += t.Slots()
	}
	return slots
}

// ReturnType returns what follows the parameters of a method descriptor, or ""
// if they are malformed.
func ReturnType(descriptor string) Type {
	// A class name may contain ")", so searching for one will not do.
	t, rest := CutType(strings.TrimPrefix(descriptor, "("))
	for t != "" {
		t, rest = CutType(rest)
	}
	if !strings.HasPrefix(rest, ")") {
		return ""
	}
	return Type(rest[1:])
}

// ParseType checks that descriptor is one field descriptor.
func ParseType(descriptor string) (Type, error) {
	if !Type(descriptor).valid() {
		return "", errorOfKind(ErrSyntax, "malformed field descriptor %q", descriptor)
	}
	return Type(descriptor), nil
}

func (t Type) valid() bool {
	if first, rest := CutType(string(t)); first == "" || rest != "" || t.Dimensions() > maxDimensions {
		return false
	}
	element := t[t.Dimensions():]
	return element.Kind() != 'L' || validClassName(element.ClassName())
}

// validClassName reports whether name is a binary name in internal form (JVMS §4.2.1).
func validClassName(name string) bool {
	// This is the format check's hottest loop, so it has no branch.
	const slash = inFieldName // of the bytes that a class name may have, only '/' has this bit
	found, doubled, previous := uint8(0), uint8(0), uint8(slash)
	for i := range len(name) {
		kinds := bannedIn[name[i]]
		found, doubled, previous = found|kinds, doubled|kinds&previous, kinds
	}
	return found&inClassName == 0 && (doubled|previous)&slash == 0
}

// A MethodDescriptor is a method's parameter and return types (JVMS §4.3.3).
type MethodDescriptor struct {
	Params []Type
	Return Type
}

// ParseMethodDescriptor checks and splits a descriptor such as "(J[Ljava/lang/String;)V".
func ParseMethodDescriptor(descriptor string) (MethodDescriptor, error) {
	d := MethodDescriptor{Return: ReturnType(descriptor)}
	ok := strings.HasPrefix(descriptor, "(") && (d.Return == "V" || d.Return.valid())
	for t := range ParamTypes(descriptor) {
		d.Params = append(d.Params, t)
		ok = ok && t.valid()
	}
	if !ok {
		return MethodDescriptor{}, errorOfKind(ErrSyntax, "malformed method descriptor %q", descriptor)
	}
	return d, nil
}

// Slots returns how many local variables the parameters take, not counting this.
func (d MethodDescriptor) Slots() int {
	slots := 0
	for _, t := range d.Params {
		slots += t.Slots()
	}
	return slots
}

// String returns the descriptor.
func (d MethodDescriptor) String() string {
	b := []byte{'('}
	for _, t := range d.Params {
		b = append(b, t...)
	}
	return string(b) + ")" + string(d.Return)
}
