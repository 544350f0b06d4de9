package verifier

import (
	"fmt"

	"github.com/gojvm/gojvm/classfile"
)

// execute applies the instruction under way to the frame (JVMS §4.10.1.9). It
// leaves out where control goes next, and the instructions on which the two
// verifiers differ: field accesses, calls, athrow and the returns.
func (m *machine) execute() {
	in := &m.in
	switch op := in.Op.Explicit(); op {
	case classfile.OpAconstNull:
		m.push(nullType)
	case classfile.OpLdc, classfile.OpLdcW, classfile.OpLdc2W:
		m.push(m.loadableType(in.Index))
	case classfile.OpIload, classfile.OpLload, classfile.OpFload, classfile.OpDload:
		m.push(m.loadPrimitive(localType(op)))
	case classfile.OpIinc:
		m.loadPrimitive(intType)
	case classfile.OpAload:
		t := m.locals.get(in.Index)
		if !t.isReference() || !m.hasLocal(t) {
			m.badLocal("a reference")
		}
		m.push(t)
	case classfile.OpIstore, classfile.OpLstore, classfile.OpFstore, classfile.OpDstore:
		t := localType(op)
		m.popPrimitive(t)
		m.store(t)
	case classfile.OpAstore:
		m.astore()

	case classfile.OpIaload, classfile.OpLaload, classfile.OpFaload, classfile.OpDaload,
		classfile.OpAaload, classfile.OpBaload, classfile.OpCaload, classfile.OpSaload:
		m.popPrimitive(intType)
		m.push(m.popArray(arrayElements[op-classfile.OpIaload]))
	case classfile.OpIastore, classfile.OpLastore, classfile.OpFastore, classfile.OpDastore,
		classfile.OpAastore, classfile.OpBastore, classfile.OpCastore, classfile.OpSastore:
		// What aastore stores is checked against the array when it runs.
		element := arrayElements[op-classfile.OpIastore]
		m.popKind(element.t.widened())
		m.popPrimitive(intType)
		m.popArray(element)
	case classfile.OpArraylength:
		if t := m.popArrayOperand(); !t.isArray() && t != nullType {
			m.badOperand(m.wording(badStack+" in arraylength", "Expecting to find array on stack"), "an array")
		}
		m.push(intType)

	case classfile.OpPop, classfile.OpPop2, classfile.OpSwap, classfile.OpDup, classfile.OpDupX1,
		classfile.OpDupX2, classfile.OpDup2, classfile.OpDup2X1, classfile.OpDup2X2:
		m.shuffle()

	case classfile.OpNew:
		m.push(withPayload(kindUninitialized, in.PC))
	case classfile.OpNewarray:
		m.popPrimitive(intType)
		m.push(primitiveType(classfile.ArrayElement(in.Value).Kind()).arrayOf(1))
	case classfile.OpAnewarray:
		m.popPrimitive(intType)
		m.push(m.classAt(in.Index).arrayOf(1))
	case classfile.OpMultianewarray:
		for range in.Value {
			m.popPrimitive(intType)
		}
		m.push(m.classAt(in.Index))
	case classfile.OpCheckcast:
		m.popObject()
		m.push(m.classAt(in.Index))
	case classfile.OpInstanceof:
		m.popObject()
		m.push(intType)
	case classfile.OpIfnull, classfile.OpIfnonnull:
		m.popReference()
	case classfile.OpIfAcmpeq, classfile.OpIfAcmpne:
		m.popIdentity()
		m.popIdentity()
	case classfile.OpMonitorenter, classfile.OpMonitorexit:
		m.popIdentity()

	default: // the rest take and give only primitives
		pop, push, _ := op.StackEffect()
		for i := len(pop) - 1; i >= 0; i-- {
			m.popPrimitive(primitiveType(pop[i]))
		}
		if push != "" {
			m.push(primitiveType(push[0]))
		}
	}
}

// popKind pops a value of a primitive type, or any object for a reference type.
func (m *machine) popKind(want vtype) vtype {
	if want.isObject() {
		return m.popObject()
	}
	m.popPrimitive(want)
	return want
}

// popIdentity pops an object that is only compared or locked. HotSpot's type
// checker lets it be uninitialized.
func (m *machine) popIdentity() {
	if m.inferring {
		m.popObject()
	} else {
		m.popReference()
	}
}

func (m *machine) loadPrimitive(want vtype) vtype {
	index := m.in.Index
	if !m.hasLocal(want) || m.locals.get(index) != want || want.isWide() && m.locals.get(index+1) != want.half() {
		m.badLocal(kindNames[want])
	}
	return want
}

const localsOverflow = "Local variable table overflow"

// badLocal rejects the local that the instruction reads.
func (m *machine) badLocal(expected string) {
	index, want := m.in.Index, localType(m.in.Op)
	found, register := topType, fmt.Sprint(index)
	if index < m.code.MaxLocals {
		found = m.locals.get(index)
	}
	if want.isWide() {
		register = fmt.Sprintf("pair %d/%d", index, index+1)
	}
	unset := index+want.slots() > m.locals.length(m.code.MaxLocals)

	reason := "Bad local variable type"
	switch {
	case m.inferring && unset:
		reason = "Accessing value from uninitialized register " + register
	case m.inferring && found.kind() == kindReturnAddress && !want.isWide():
		reason = "Cannot load return address from register " + register
	case m.inferring:
		reason = "Register " + register + " contains wrong type"
	case want.isWide() && unset:
		reason = "get long/double overflows locals"
	case !m.hasLocal(want):
		reason = localsOverflow
	}
	m.reject(m.instructionRules(), reason).setMismatch(localSlot(index), expected, m.describe(found))
}

// astore is the only instruction that takes a return address.
func (m *machine) astore() {
	t := m.popSlot()
	if !t.isReference() && t.kind() != kindReturnAddress {
		m.badOperand(m.wording(badStack, expectingObject), "a reference")
		return
	}
	m.store(t)
}

type arrayElement struct {
	t      vtype
	plural string
}

// arrayElements follows the order of the opcodes from iaload, and from iastore.
var arrayElements = [...]arrayElement{
	{intType, "ints"}, {longType, "longs"}, {floatType, "floats"}, {doubleType, "doubles"},
	{objectType, "objects or arrays"}, {byteType, "bytes or Booleans"}, {charType, "chars"}, {shortType, "shorts"},
}

// popArrayOperand pops what should be an array. Only the wording of an error
// depends on the verifier.
func (m *machine) popArrayOperand() vtype {
	if m.inferring {
		return m.popSlot()
	}
	return m.popReference()
}

// popArray pops an array of such elements, and returns the type of one on the stack.
func (m *machine) popArray(element arrayElement) vtype {
	array := m.popArrayOperand()
	switch {
	case array == nullType && element.t == objectType:
		return nullType
	case array == nullType:
		return element.t.widened()
	case array.isArray():
		got := array.component()
		if got == element.t || element.t == objectType && got.isObject() || element.t == byteType && got == booleanType {
			return got.widened()
		}
	}
	m.badOperand(m.wording(badStack+" in "+m.in.Op.String(), "Expecting to find array of "+element.plural+" on stack"),
		m.describe(element.t.arrayOf(1)))
	return topType
}

// shuffle runs pop, dup, swap and their variants, which move slots of any type
// but may not part the halves of a long or double.
func (m *machine) shuffle() {
	pop, push, _ := m.in.Op.StackEffect()
	moved := len(push) - len(pop) // the slots on top that are copied as one
	if m.in.Op == classfile.OpSwap {
		moved = 1
	}
	var words [5]vtype
	for depth := 1; depth <= len(pop); depth++ {
		t := m.popSlot()
		words[depth] = t
		if t.isHalf() && (depth == moved || depth == len(pop)) || t == topType && !m.inferring {
			m.badOperand(m.wording(badStack, "Attempt to split long or double on the stack"), "a whole value")
		}
	}
	for i := range len(push) {
		if t := words[push[i]-'0']; !t.isHalf() && m.err == nil {
			m.push(t)
		}
	}
}

// checkReturn applies the rules of the return instruction that has no value.
func (m *machine) checkReturn() {
	if m.flags&thisUninitialized != 0 && m.method.Name() == "<init>" {
		m.reject(m.instructionRules(), m.wording("Constructor must call super() or this() before return", "Constructor must call super() or this()"))
	}
	if m.result != voidType {
		m.reject(m.instructionRules(), m.wording("Method expects a return value", wrongReturn)).
			setMismatch("", m.describe(m.result), "void")
	}
}

const wrongReturn = "Wrong return type in function"

// returnedKind returns the type that a return instruction pops, with objectType for areturn.
func returnedKind(op classfile.Opcode) vtype {
	if op == classfile.OpAreturn {
		return objectType
	}
	pop, _, _ := op.StackEffect()
	return primitiveType(pop[0])
}
