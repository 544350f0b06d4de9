package dump

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gojvm/gojvm/classfile"
)

// operands says which parts of an instruction are written out.
type operands struct{ local, constant, value, element, target, cases bool }

func operandsOf(in *classfile.Instruction) operands {
	switch in.Op.Format() {
	case classfile.FormatLocal:
		return operands{local: true}
	case classfile.FormatIinc:
		return operands{local: true, value: true}
	case classfile.FormatByte, classfile.FormatShort:
		return operands{value: true}
	case classfile.FormatArrayType:
		known := classfile.ArrayElement(in.Value) != ""
		return operands{element: known, value: !known}
	case classfile.FormatConstant1, classfile.FormatConstant, classfile.FormatInvokeDynamic:
		return operands{constant: true}
	case classfile.FormatInvokeInterface, classfile.FormatMultiArray:
		return operands{constant: true, value: true}
	case classfile.FormatBranch, classfile.FormatBranch4:
		return operands{target: true}
	case classfile.FormatTableSwitch, classfile.FormatLookupSwitch:
		return operands{cases: true}
	default:
		return operands{}
	}
}

// text returns the operands other than a switch's.
func (uses operands) text(in *classfile.Instruction) string {
	var parts []string
	switch {
	case uses.local:
		parts = append(parts, strconv.Itoa(in.Index))
	case uses.constant:
		parts = append(parts, fmt.Sprint("#", in.Index))
	case uses.element:
		parts = append(parts, classfile.ArrayElement(in.Value).String())
	case uses.target:
		parts = append(parts, strconv.Itoa(in.Target))
	}
	if uses.value {
		parts = append(parts, strconv.Itoa(in.Value))
	}
	return strings.Join(parts, ", ")
}
