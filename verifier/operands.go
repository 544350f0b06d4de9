package verifier

import (
	"fmt"
	"slices"

	"github.com/gojvm/gojvm/classfile"
)

// staticRules is the section on what an instruction's own bytes may say.
const staticRules = "4.9.1"

// checkOperands applies the static constraints to the instruction under way.
// The rules that look at the frame rely on them.
func (m *machine) checkOperands() {
	in := &m.in
	switch in.Op.Format() {
	case classfile.FormatImplicitLocal, classfile.FormatLocal, classfile.FormatIinc:
		// The type checker looks as it runs the instruction. When frames are computed, the locals are made to fit.
		if m.inferring && !m.framing && !m.hasLocal(localType(in.Op)) {
			m.reject(staticRules, "Illegal local variable number")
		}
	case classfile.FormatTableSwitch, classfile.FormatLookupSwitch:
		m.checkSwitch()
	case classfile.FormatArrayType:
		if classfile.ArrayElement(in.Value) == "" {
			m.reject(staticRules, m.wording("Illegal newarray instruction", "Bad type passed to newarray"))
		}
	case classfile.FormatConstant1, classfile.FormatConstant, classfile.FormatMultiArray,
		classfile.FormatInvokeInterface, classfile.FormatInvokeDynamic:
		m.checkConstant()
	}
}

// localType returns the type that an instruction moves to or from a local,
// with objectType for any reference.
func localType(op classfile.Opcode) vtype {
	switch op.Explicit() {
	case classfile.OpLload, classfile.OpLstore:
		return longType
	case classfile.OpFload, classfile.OpFstore:
		return floatType
	case classfile.OpDload, classfile.OpDstore:
		return doubleType
	case classfile.OpAload, classfile.OpAstore, classfile.OpRet:
		return objectType
	}
	return intType
}

func isStore(op classfile.Opcode) bool { return op >= classfile.OpIstore && op <= classfile.OpAstore3 }

// hasLocal reports whether there is room for a t at the instruction's local.
func (m *machine) hasLocal(t vtype) bool { return m.in.Index+t.slots() <= m.code.MaxLocals }

func (m *machine) checkSwitch() {
	in := &m.in
	padding := m.code.Bytecode[in.PC+1 : (in.PC+4)&^3]
	if m.file.Major < classfile.Java7 && slices.ContainsFunc(padding, func(b byte) bool { return b != 0 }) {
		m.reject(staticRules, m.wording("Nonzero padding byte in lookupswitch or tableswitch", "Non zero padding bytes in switch"))
	}
	for i := 1; i < in.NumCases(); i++ {
		previous, _ := in.Case(i - 1)
		if key, _ := in.Case(i); key <= previous {
			m.reject(staticRules, m.wording("Bad lookupswitch instruction", "Unsorted lookup switch"))
		}
	}
}

func (m *machine) checkConstant() {
	in := &m.in
	switch in.Op {
	case classfile.OpLdc, classfile.OpLdcW, classfile.OpLdc2W:
		if t := m.loadableType(in.Index); t == topType || t.isWide() != (in.Op == classfile.OpLdc2W) {
			m.rejectConstant(in.Index)
		}
	case classfile.OpGetstatic, classfile.OpPutstatic, classfile.OpGetfield, classfile.OpPutfield:
		if m.file.Pool.Tag(in.Index) != classfile.TagFieldref {
			m.rejectConstant(in.Index)
		}
	case classfile.OpCheckcast, classfile.OpInstanceof:
		m.classAt(in.Index)
	case classfile.OpNew:
		if m.classAt(in.Index).isArray() {
			m.reject(staticRules, m.wording("Illegal new instruction", "Illegal creation of multi-dimensional array"))
		}
	case classfile.OpAnewarray:
		if m.classAt(in.Index).dimensions() == maxDimensions {
			m.reject(staticRules, m.wording("Illegal anewarray instruction, array has more than 255 dimensions", "Array with too many dimensions"))
		}
	case classfile.OpMultianewarray:
		if t := m.classAt(in.Index); !t.isArray() && !m.inferring {
			m.reject(staticRules, "Illegal constant pool index in multianewarray instruction")
		} else if in.Value == 0 || in.Value > t.dimensions() {
			m.reject(staticRules, m.wording(fmt.Sprint("Illegal dimension in multianewarray instruction: ", in.Value), "Illegal dimension argument"))
		}
	default:
		m.checkCall()
	}
}

// canCall reports whether an invoke instruction takes that kind of constant.
func (m *machine) canCall(tag classfile.Tag) bool {
	switch m.in.Op {
	case classfile.OpInvokeinterface:
		return tag == classfile.TagInterfaceMethodref
	case classfile.OpInvokedynamic:
		return tag == classfile.TagInvokeDynamic
	case classfile.OpInvokevirtual:
		return tag == classfile.TagMethodref
	}
	return tag == classfile.TagMethodref || tag == classfile.TagInterfaceMethodref && m.file.Major >= classfile.Java8
}

func (m *machine) checkCall() {
	in := &m.in
	if in.Op == classfile.OpInvokedynamic && m.inferring {
		m.reject(staticRules, "invokedynamic bytecode is not supported in this class file version")
	}
	if !m.canCall(m.file.Pool.Tag(in.Index)) {
		m.rejectConstant(in.Index)
		return
	}
	method := m.memberAt(in.Index)
	operands := m.code.Bytecode[in.PC:in.Next()]
	switch in.Op {
	case classfile.OpInvokeinterface:
		count := 1
		for _, t := range m.paramsOf(method) {
			count += t.slots()
		}
		if in.Value != count {
			m.reject(staticRules, m.wording("Inconsistent args count operand in invokeinterface", "Inconsistent args_size for invokeinterface"))
		} else if operands[4] != 0 {
			m.reject(staticRules, "Fourth operand byte of invokeinterface must be zero")
		}
	case classfile.OpInvokedynamic:
		if operands[3] != 0 || operands[4] != 0 {
			m.reject(staticRules, "Third and fourth operand bytes of invokedynamic must be zero")
		}
	}
	if method.special {
		m.checkConstructorCall(method)
	}
}

func (m *machine) checkConstructorCall(method *constant) {
	const illegal = "Illegal call to internal method"
	switch {
	case m.file.Pool.MemberRef(m.in.Index).Name != "<init>":
		m.reject(staticRules, illegal)
	case m.in.Op != classfile.OpInvokespecial:
		m.reject(staticRules, m.wording(illegal, "Must call initializers using invokespecial"))
	case method.t != voidType:
		m.reject(staticRules, "Return type must be void in <init> method")
	}
}
