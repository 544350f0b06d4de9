package classfile

import (
	"fmt"
	"math"
	"strconv"
)

// String returns the mnemonic and the operands, such as "iinc 2, 1". An
// instruction that came from a class spells its constant out, as in
// "invokevirtual java/lang/String.length:()I"; any other has "#" and the index.
// Names are as the class has them, so escape the text for a terminal.
func (in Instruction) String() string {
	name := in.Op.String()
	switch in.Op.Format() {
	case FormatLocal:
		return fmt.Sprint(name, " ", in.Index)
	case FormatByte, FormatShort:
		return fmt.Sprint(name, " ", in.Value)
	case FormatIinc:
		return fmt.Sprintf("%s %d, %d", name, in.Index, in.Value)
	case FormatBranch, FormatBranch4:
		return fmt.Sprint(name, " ", in.Target)
	case FormatTableSwitch, FormatLookupSwitch:
		return fmt.Sprintf("%s (%d cases, default %d)", name, in.NumCases(), in.Target)
	case FormatArrayType:
		if element := ArrayElement(in.Value); element != "" {
			return name + " " + element.String()
		}
		return fmt.Sprint(name, " ", in.Value)
	case FormatConstant1, FormatConstant, FormatInvokeDynamic:
		return name + " " + in.pool.describe(in.Index)
	case FormatInvokeInterface, FormatMultiArray:
		return fmt.Sprintf("%s %s, %d", name, in.pool.describe(in.Index), in.Value)
	}
	return name
}

// describe writes a constant as an operand. The pool may be nil.
func (p *Pool) describe(index int) string {
	if p == nil {
		return fmt.Sprint("#", index)
	}
	switch tag := p.Tag(index); tag {
	case TagNone:
		return fmt.Sprint("#", index)
	case TagInteger:
		return strconv.Itoa(int(p.Int(index)))
	case TagLong:
		return fmt.Sprint(p.Long(index), "L")
	case TagFloat:
		return floatText(float64(p.Float(index)), 32, "f")
	case TagDouble:
		return floatText(p.Double(index), 64, "d")
	case TagClass:
		return p.ClassName(index)
	case TagString:
		return fmt.Sprintf("%.40q", DecodeString(p.String(index)))
	case TagMethodType:
		return p.MethodType(index)
	case TagFieldref, TagMethodref, TagInterfaceMethodref:
		ref := p.MemberRef(index)
		return ref.Class + "." + ref.Name + ":" + ref.Descriptor
	case TagDynamic, TagInvokeDynamic:
		site := p.Dynamic(index)
		return site.Name + ":" + site.Descriptor
	default:
		return fmt.Sprintf("#%d (%v)", index, tag)
	}
}

func floatText(v float64, bits int, suffix string) string {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		suffix = ""
	}
	return strconv.FormatFloat(v, 'g', -1, bits) + suffix
}
