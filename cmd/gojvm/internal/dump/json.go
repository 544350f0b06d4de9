package dump

import (
	"io"
	"iter"

	"github.com/gojvm/gojvm/classfile"
)

// JSON is the [Printer] for programs. It prints one object on one line.
func JSON(w io.Writer, class *classfile.Class, source string, detail Detail) error {
	j := jsonOutput{newOutput(w, class, detail)}
	j.write(j.classObject(source))
	j.put("\n")
	return j.finish()
}

type jsonOutput struct{ output }

func (j *jsonOutput) classObject(source string) object {
	c := j.class
	o := object{
		{"class", classfile.BinaryName(c.Name())},
		{"source", classfile.EncodeString(source)},
		{"declaration", classDeclaration(c)},
		{"major", c.Major}, {"minor", c.Minor},
		{"flags", c.Flags}, {"access", classFlags.of(c.Flags)},
		{"super", classfile.BinaryName(c.SuperName())},
		{"interfaces", mapped(c.Interfaces(), classfile.BinaryName)},
		{"fields", mapped(c.Fields, func(f classfile.Member) object { return j.member(&f, fieldDeclaration(&f), fieldFlags) })},
		{"methods", mapped(c.Methods, func(m classfile.Member) object { return j.member(&m, methodDeclaration(c, &m), methodFlags) })},
	}
	if c.Flags.Has(classfile.AccModule) {
		if module, err := c.Module(); !j.failed(err) && module != nil {
			o[2].value = moduleDeclaration(module)
			o = append(o, property{"module", module})
		}
	}
	if j.detail == Everything {
		o = append(o, property{"constants", array(j.constants)}, j.attributeArray(j.attributes(c.AttributeTable)))
	}
	return o
}

func (j *jsonOutput) member(m *classfile.Member, declaration string, names flagNames) object {
	o := object{
		{"name", m.Name()}, {"descriptor", m.Descriptor()}, {"declaration", declaration},
		{"flags", m.Flags}, {"access", names.of(m.Flags)},
	}
	if code, ok := m.Code(); ok && j.detail >= Code {
		o = append(o, property{"code", j.code(&code)})
	}
	if j.detail == Everything {
		o = append(o, j.attributeArray(j.memberAttributes(m)))
	}
	return o
}

func (j *jsonOutput) code(code *classfile.Code) object {
	instructions := func(emit func(any)) {
		for in, err := range code.Instructions() {
			if j.failed(err) {
				emit(object{{"pc", in.PC}, {"error", err.Error()}})
			} else {
				emit(j.instruction(&in))
			}
		}
	}
	handler := func(h classfile.Handler) object {
		return object{{"start", h.Start}, {"end", h.End}, {"target", h.Target}, {"type", j.pool.ClassName(h.CatchType)}}
	}
	o := object{
		{"maxStack", code.MaxStack}, {"maxLocals", code.MaxLocals},
		{"instructions", array(instructions)}, {"handlers", mapped(code.Handlers(), handler)},
	}
	if j.detail == Everything {
		o = append(o, j.attributeArray(j.attributes(code.AttributeTable)))
	}
	return o
}

func (j *jsonOutput) instruction(in *classfile.Instruction) object {
	o := object{{"pc", in.PC}, {"op", in.Op.String()}}
	if in.Wide {
		o = append(o, property{"wide", true})
	}
	uses := operandsOf(in)
	switch {
	case uses.local || in.Op.Format() == classfile.FormatImplicitLocal:
		o = append(o, property{"local", in.Index})
	case uses.constant:
		o = append(o, property{"constant", j.constant(in.Index)})
	case uses.element:
		o = append(o, property{"type", classfile.ArrayElement(in.Value)})
	case uses.target:
		o = append(o, property{"target", in.Target})
	case uses.cases:
		cases := func(emit func(any)) {
			for i := range in.NumCases() {
				key, target := in.Case(i)
				emit(object{{"key", key}, {"target", target}})
			}
		}
		o = append(o, property{"cases", array(cases)}, property{"default", in.Target})
	}
	if uses.value {
		o = append(o, property{"value", in.Value})
	}
	return o
}

func (j *jsonOutput) constants(emit func(any)) {
	for i := 1; i < j.pool.Len(); i++ {
		if j.pool.Tag(i) != classfile.TagNone {
			emit(j.constant(i))
		}
	}
}

// constant describes constant i with all that it refers to.
func (j *jsonOutput) constant(i int) object {
	p := j.pool
	tag := p.Tag(i)
	head := func(rest ...property) object { return append(object{{"index", i}, {"kind", tag.String()}}, rest...) }
	ref := func(r classfile.MemberRef) object {
		return object{{"class", r.Class}, {"name", r.Name}, {"descriptor", r.Descriptor}}
	}
	switch tag {
	case classfile.TagNone:
		return object{{"index", i}, {"error", "no such constant"}}
	case classfile.TagUTF8:
		return head(property{"value", p.UTF8(i)})
	case classfile.TagInteger:
		return head(property{"value", p.Int(i)})
	case classfile.TagLong:
		return head(property{"value", p.Long(i)})
	case classfile.TagFloat:
		return head(property{"value", p.Float(i)})
	case classfile.TagDouble:
		return head(property{"value", p.Double(i)})
	case classfile.TagNameAndType:
		name, descriptor := p.NameAndType(i)
		return head(property{"name", name}, property{"descriptor", descriptor})
	case classfile.TagFieldref, classfile.TagMethodref, classfile.TagInterfaceMethodref:
		return head(ref(p.MemberRef(i))...)
	case classfile.TagMethodHandle:
		h := p.MethodHandle(i)
		return append(head(property{"refKind", h.Kind.String()}), ref(p.MemberRef(h.RefIndex))...)
	case classfile.TagDynamic, classfile.TagInvokeDynamic:
		return head(structObject(p.Dynamic(i))...)
	default:
		text, _ := p.Operands(i)
		return head(property{"value", p.UTF8(text)})
	}
}

func (j *jsonOutput) attributeArray(attributes iter.Seq2[classfile.Attribute, any]) property {
	return property{"attributes", array(func(emit func(any)) {
		for a, value := range attributes {
			emit(object{{"name", a.Name}, j.attributeValue(a, value)})
		}
	})}
}

func (j *jsonOutput) attributeValue(a classfile.Attribute, value any) property {
	switch v := value.(type) {
	case error:
		return property{"error", v.Error()}
	case []byte:
		return property{"hex", v}
	case int:
		value = j.constant(v)
	case struct{}:
		value = true
	case []classfile.RecordComponent:
		value = mapped(v, func(c classfile.RecordComponent) object {
			return object{{"name", c.Name}, {"descriptor", c.Descriptor}, j.attributeArray(j.attributes(c.AttributeTable))}
		})
	}
	if a.Name == "AnnotationDefault" {
		value = elementObject(value)
	}
	return property{"value", value}
}

// elementObject says what kind an annotation's value is, which JSON's own types cannot.
func elementObject(value any) object {
	var kind string
	switch v := value.(type) {
	case bool:
		kind = "boolean"
	case int8:
		kind = "byte"
	case uint16:
		kind, value = "char", classfile.EncodeUTF16([]uint16{v})
	case int16:
		kind = "short"
	case int32:
		kind = "int"
	case int64:
		kind = "long"
	case float32:
		kind = "float"
	case float64:
		kind = "double"
	case string:
		kind = "string"
	case classfile.Type:
		kind = "class"
	case classfile.EnumValue:
		kind = "enum"
	case classfile.Annotation:
		kind = "annotation"
	case []any:
		kind, value = "array", mapped(v, elementObject)
	}
	return object{{"kind", kind}, {"value", value}}
}
