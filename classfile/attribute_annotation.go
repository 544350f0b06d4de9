package classfile

import (
	"bytes"
	"encoding/binary"
	"strings"
)

// An Annotation is an annotation with the values that it states (JVMS §4.7.16).
type Annotation struct {
	Type     Type
	Elements []Element
	Visible  bool // whether it comes from a RuntimeVisible attribute; false within another annotation
}

// An Element is a named value in an annotation.
type Element struct {
	Name string
	// Value is a bool, int8, uint16 (char), int16, int32, int64, float32, float64,
	// string, [Type] (a class literal), [EnumValue], [Annotation], or a []any of these.
	Value any
}

// An EnumValue is an enum constant in an annotation.
type EnumValue struct {
	Type Type
	Name string
}

// MaxNesting limits how deeply annotation values and generic signatures may nest.
const MaxNesting = 512

// Annotations returns the visible annotations and then the invisible ones (JVMS §4.7.16, §4.7.17).
func (t AttributeTable) Annotations() ([]Annotation, error) {
	return decodeJoined(t, (*decoder).annotations, "RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations")
}

// ParameterAnnotations returns the annotations of each parameter, visible ones
// first (JVMS §4.7.18, §4.7.19). Compilers may leave out implicit parameters.
func (m *Member) ParameterAnnotations() ([][]Annotation, error) {
	var all [][]Annotation
	for _, name := range []string{"RuntimeVisibleParameterAnnotations", "RuntimeInvisibleParameterAnnotations"} {
		params, err := decodeNamed(m.AttributeTable, name, (*decoder).parameterAnnotations)
		if err != nil {
			return nil, err
		}
		for i, annotations := range params {
			if i == len(all) {
				all = append(all, nil)
			}
			all[i] = append(all[i], annotations...)
		}
	}
	return all, nil
}

// AnnotationDefault returns the default of an annotation's element, as in
// [Element.Value], or nil (JVMS §4.7.22).
func (m *Member) AnnotationDefault() (any, error) {
	return decodeNamed(m.AttributeTable, "AnnotationDefault", (*decoder).elementValue)
}

// RenumberAnnotations returns a copy of Data for use with another constant pool: each
// index in the annotations, or annotation default, is replaced by what renumber gives.
// From a fault on, and in an attribute of any other kind, the copy is exact.
func (a Attribute) RenumberAnnotations(renumber func(index int) int) []byte {
	data := bytes.Clone(a.Data)
	d := decoder{Attribute: a, sawConstant: func(at, index int) { binary.BigEndian.PutUint16(data[at:], uint16(renumber(index))) }}
	switch a.Name {
	case "RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations":
		d.annotations()
	case "RuntimeVisibleParameterAnnotations", "RuntimeInvisibleParameterAnnotations":
		d.parameterAnnotations()
	case "RuntimeVisibleTypeAnnotations", "RuntimeInvisibleTypeAnnotations":
		d.typeAnnotations()
	case "AnnotationDefault":
		d.elementValue()
	}
	return data
}

func (d *decoder) annotations() []Annotation { return list(d, (*decoder).annotation) }

func (d *decoder) parameterAnnotations() [][]Annotation {
	return repeat(d, d.u1(), (*decoder).annotations)
}

func (d *decoder) annotation() Annotation {
	return Annotation{
		Type:     Type(d.utf8()),
		Elements: list(d, func(d *decoder) Element { return Element{d.utf8(), d.elementValue()} }),
		Visible:  d.depth == 0 && strings.HasPrefix(d.Name, "RuntimeVisible"),
	}
}

// elementValue follows JVMS §4.7.16.1.
func (d *decoder) elementValue() any {
	if d.depth++; d.depth > MaxNesting {
		d.failf(0, "values are nested more than %d deep", MaxNesting)
	}
	defer func() { d.depth-- }()

	integer := func() int32 { return d.pool.Int(d.constant(TagInteger)) }
	switch tag := d.u1(); tag {
	case 'Z':
		return integer() != 0
	case 'B':
		return int8(integer())
	case 'C':
		return uint16(integer())
	case 'S':
		return int16(integer())
	case 'I':
		return integer()
	case 'J':
		return d.pool.Long(d.constant(TagLong))
	case 'F':
		return d.pool.Float(d.constant(TagFloat))
	case 'D':
		return d.pool.Double(d.constant(TagDouble))
	case 's':
		return d.utf8()
	case 'c':
		return Type(d.utf8())
	case 'e':
		return EnumValue{Type(d.utf8()), d.utf8()}
	case '@':
		return d.annotation()
	case '[':
		return list(d, (*decoder).elementValue)
	default:
		d.failf(1, "unknown element value tag %d", tag)
		return nil
	}
}
