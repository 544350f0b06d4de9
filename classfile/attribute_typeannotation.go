package classfile

import "fmt"

// A TypeAnnotation is an annotation on a use of a type (JVMS §4.7.20).
type TypeAnnotation struct {
	Target TypeTarget
	Path   []TypePathStep // from the target's type to the annotated part of it
	Annotation
}

// A TypeTarget says which type in a declaration or expression is annotated.
// The comments on the kinds name the fields that each uses.
type TypeTarget struct {
	Kind   TargetKind
	Index  int
	Bound  int
	PC     int
	Ranges []VariableRange
}

// A VariableRange is where a local variable has a value.
type VariableRange struct{ Start, Length, Slot int }

// A TargetKind is a target_type (JVMS tables 4.7.20-A and 4.7.20-B).
type TargetKind uint8

// The kinds of target.
const (
	TargetClassTypeParameter          TargetKind = 0x00 // Index
	TargetMethodTypeParameter         TargetKind = 0x01 // Index
	TargetSupertype                   TargetKind = 0x10 // Index of an interface, or 65535 for the superclass
	TargetClassTypeParameterBound     TargetKind = 0x11 // Index, Bound
	TargetMethodTypeParameterBound    TargetKind = 0x12 // Index, Bound
	TargetField                       TargetKind = 0x13
	TargetReturn                      TargetKind = 0x14
	TargetReceiver                    TargetKind = 0x15
	TargetParameter                   TargetKind = 0x16 // Index
	TargetThrows                      TargetKind = 0x17 // Index
	TargetLocalVariable               TargetKind = 0x40 // Ranges
	TargetResourceVariable            TargetKind = 0x41 // Ranges
	TargetCatch                       TargetKind = 0x42 // Index of a handler
	TargetInstanceof                  TargetKind = 0x43 // PC
	TargetNew                         TargetKind = 0x44 // PC
	TargetConstructorReference        TargetKind = 0x45 // PC
	TargetMethodReference             TargetKind = 0x46 // PC
	TargetCast                        TargetKind = 0x47 // PC, Index
	TargetConstructorCallTypeArgument TargetKind = 0x48 // PC, Index
	TargetMethodCallTypeArgument      TargetKind = 0x49 // PC, Index
	TargetConstructorRefTypeArgument  TargetKind = 0x4A // PC, Index
	TargetMethodRefTypeArgument       TargetKind = 0x4B // PC, Index
)

// targetTable gives each kind's description and the layout of its target_info:
// i and I for a one- and two-byte Index, b for Bound, P for PC and R for Ranges.
var targetTable = [256]struct{ name, layout string }{
	TargetClassTypeParameter:          {"class type parameter", "i"},
	TargetMethodTypeParameter:         {"method type parameter", "i"},
	TargetSupertype:                   {"supertype", "I"},
	TargetClassTypeParameterBound:     {"class type parameter", "ib"},
	TargetMethodTypeParameterBound:    {"method type parameter", "ib"},
	TargetField:                       {"field", ""},
	TargetReturn:                      {"return type", ""},
	TargetReceiver:                    {"receiver", ""},
	TargetParameter:                   {"parameter", "i"},
	TargetThrows:                      {"thrown type", "I"},
	TargetLocalVariable:               {"local variable", "R"},
	TargetResourceVariable:            {"resource variable", "R"},
	TargetCatch:                       {"handler", "I"},
	TargetInstanceof:                  {"instanceof", "P"},
	TargetNew:                         {"new", "P"},
	TargetConstructorReference:        {"constructor reference", "P"},
	TargetMethodReference:             {"method reference", "P"},
	TargetCast:                        {"cast", "Pi"},
	TargetConstructorCallTypeArgument: {"constructor call", "Pi"},
	TargetMethodCallTypeArgument:      {"method call", "Pi"},
	TargetConstructorRefTypeArgument:  {"constructor reference", "Pi"},
	TargetMethodRefTypeArgument:       {"method reference", "Pi"},
}

// String describes the target, as in "method type parameter 0, bound 1".
func (t TypeTarget) String() string {
	info := targetTable[t.Kind]
	switch info.layout {
	case "i", "I":
		return fmt.Sprintf("%s %d", info.name, t.Index)
	case "ib":
		return fmt.Sprintf("%s %d, bound %d", info.name, t.Index, t.Bound)
	case "P":
		return fmt.Sprintf("%s at %d", info.name, t.PC)
	case "Pi":
		return fmt.Sprintf("%s at %d, type %d", info.name, t.PC, t.Index)
	}
	b := []byte(info.name)
	for _, r := range t.Ranges {
		b = fmt.Appendf(b, ", slot %d from %d to %d", r.Slot, r.Start, r.Start+r.Length)
	}
	return string(b)
}

// A TypePathStep leads into a part of a type (JVMS §4.7.20.2).
type TypePathStep struct {
	Kind     PathKind
	Argument int // for PathTypeArgument
}

// A PathKind is a type_path_kind.
type PathKind uint8

// The kinds of step.
const (
	PathArrayElement PathKind = iota
	PathInnerType
	PathWildcardBound
	PathTypeArgument
)

// TypeAnnotations returns the visible type annotations and then the invisible
// ones (JVMS §4.7.20, §4.7.21).
func (t AttributeTable) TypeAnnotations() ([]TypeAnnotation, error) {
	return decodeJoined(t, (*decoder).typeAnnotations, "RuntimeVisibleTypeAnnotations", "RuntimeInvisibleTypeAnnotations")
}

func (d *decoder) typeAnnotations() []TypeAnnotation {
	return list(d, func(d *decoder) TypeAnnotation {
		return TypeAnnotation{d.typeTarget(), repeat(d, d.u1(), (*decoder).typePathStep), d.annotation()}
	})
}

func (d *decoder) typeTarget() TypeTarget {
	t := TypeTarget{Kind: TargetKind(d.u1())}
	if targetTable[t.Kind].name == "" {
		d.failf(1, "unknown target type %#x", t.Kind)
	}
	for _, part := range targetTable[t.Kind].layout {
		switch part {
		case 'i':
			t.Index = d.u1()
		case 'I':
			t.Index = d.u2()
		case 'b':
			t.Bound = d.u1()
		case 'P':
			t.PC = d.u2()
		case 'R':
			t.Ranges = list(d, func(d *decoder) VariableRange { return VariableRange{d.u2(), d.u2(), d.u2()} })
		}
	}
	return t
}

func (d *decoder) typePathStep() TypePathStep {
	step := TypePathStep{PathKind(d.u1()), d.u1()}
	if step.Kind > PathTypeArgument {
		d.failf(2, "unknown type path kind %d", step.Kind)
	}
	return step
}
