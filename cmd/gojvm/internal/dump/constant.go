package dump

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/printable"
)

// constantText returns constant i with all that it refers to written out.
func constantText(p *classfile.Pool, i int) string {
	switch tag := p.Tag(i); tag {
	case classfile.TagUTF8:
		return printable.Quote(p.UTF8(i))
	case classfile.TagString:
		return printable.Quote(p.String(i))
	case classfile.TagInteger:
		return literal(p.Int(i))
	case classfile.TagLong:
		return literal(p.Long(i))
	case classfile.TagFloat:
		return literal(p.Float(i))
	case classfile.TagDouble:
		return literal(p.Double(i))
	case classfile.TagClass, classfile.TagMethodType, classfile.TagModule, classfile.TagPackage:
		text, _ := p.Operands(i)
		return p.UTF8(text)
	case classfile.TagNameAndType:
		name, descriptor := p.NameAndType(i)
		return name + ":" + descriptor
	case classfile.TagFieldref, classfile.TagMethodref, classfile.TagInterfaceMethodref:
		return memberText(p.MemberRef(i))
	case classfile.TagMethodHandle:
		h := p.MethodHandle(i)
		return h.Kind.String() + " " + memberText(p.MemberRef(h.RefIndex))
	case classfile.TagDynamic, classfile.TagInvokeDynamic:
		d := p.Dynamic(i)
		return fmt.Sprintf("#%d:%s:%s", d.Bootstrap, d.Name, d.Descriptor)
	default:
		return "(no such constant)"
	}
}

func memberText(r classfile.MemberRef) string { return r.Class + "." + r.Name + ":" + r.Descriptor }

// describeConstant is constantText after the constant's kind, in javap's words.
func describeConstant(p *classfile.Pool, i int) string {
	tag := p.Tag(i)
	kind := strings.TrimSuffix(tag.String(), "ref")
	switch tag {
	case classfile.TagNone:
		kind = ""
	case classfile.TagInteger:
		kind = "int"
	case classfile.TagLong, classfile.TagFloat, classfile.TagDouble, classfile.TagClass:
		kind = strings.ToLower(kind)
	}
	return words(nil, kind, constantText(p, i))
}

// constantOperands returns the indexes that constant i holds, or "" if it holds a value.
func constantOperands(p *classfile.Pool, i int) string {
	switch first, second := p.Operands(i); p.Tag(i) {
	case classfile.TagClass, classfile.TagString, classfile.TagMethodType, classfile.TagModule, classfile.TagPackage:
		return fmt.Sprintf("#%d", first)
	case classfile.TagFieldref, classfile.TagMethodref, classfile.TagInterfaceMethodref:
		return fmt.Sprintf("#%d.#%d", first, second)
	case classfile.TagNameAndType, classfile.TagDynamic, classfile.TagInvokeDynamic:
		return fmt.Sprintf("#%d:#%d", first, second)
	case classfile.TagMethodHandle:
		return fmt.Sprintf("%d:#%d", first, second)
	default:
		return ""
	}
}

// literal writes a number or a simple annotation value as Java source does.
func literal(value any) string {
	switch v := value.(type) {
	case int8:
		return fmt.Sprint("(byte) ", v)
	case int16:
		return fmt.Sprint("(short) ", v)
	case int64:
		return fmt.Sprint(v, "L")
	case float32:
		return floatLiteral(float64(v), 32, "f")
	case float64:
		return floatLiteral(v, 64, "d")
	case uint16:
		return "'" + printable.String(classfile.EncodeUTF16([]uint16{v})) + "'"
	case string:
		return printable.Quote(v)
	case classfile.Type:
		return v.String() + ".class"
	case classfile.EnumValue:
		return v.Type.String() + "." + v.Name
	default:
		return fmt.Sprint(v)
	}
}

func floatLiteral(v float64, bits int, suffix string) string {
	switch {
	case math.IsNaN(v):
		return "NaN"
	case math.IsInf(v, 1):
		return "Infinity"
	case math.IsInf(v, -1):
		return "-Infinity"
	default:
		return strconv.FormatFloat(v, 'g', -1, bits) + suffix
	}
}
