package verifier

import "github.com/gojvm/gojvm/classfile"

// Unlike its type checker, HotSpot's inference first pops all operands and sees
// that they are references at all, and only then compares classes, deepest
// first. That decides whether a missing class or a wrong operand is reported.

// step applies the instruction under way. If that runs a constructor it returns
// the object's type from before, and otherwise top.
func (v *inferrer) step() vtype {
	in := &v.in
	switch in.Op {
	case classfile.OpGetstatic:
		v.push(v.memberAt(in.Index).t)
	case classfile.OpPutstatic, classfile.OpGetfield, classfile.OpPutfield:
		v.accessField()
	case classfile.OpInvokevirtual, classfile.OpInvokespecial, classfile.OpInvokestatic,
		classfile.OpInvokeinterface, classfile.OpInvokedynamic:
		return v.invoke()
	case classfile.OpNew:
		v.forgetEarlierObject()
		v.execute()
	case classfile.OpAthrow:
		if t := v.popSlot(); !t.isClass() && t != nullType {
			v.badOperand("Expecting to find object on stack", v.describe(throwableType))
		}
		v.require(v.height, throwableType, "Can only throw Throwable objects")
	case classfile.OpIreturn, classfile.OpLreturn, classfile.OpFreturn, classfile.OpDreturn, classfile.OpAreturn:
		v.checkConstructorSucceeded()
		v.popKind(returnedKind(in.Op))
		v.require(v.height, v.result, wrongReturn)
	case classfile.OpReturn:
		v.checkReturn()
		v.checkConstructorSucceeded()
	case classfile.OpJsr, classfile.OpJsrW:
		v.jsr()
	case classfile.OpRet:
		if v.locals.get(in.Index).kind() != kindReturnAddress {
			v.badLocal(kindNames[kindReturnAddress])
		}
	default:
		v.execute()
	}
	if v.calls != nil {
		v.touchOperand()
	}
	return topType
}

// require checks an operand that was popped from that slot of the stack.
func (v *inferrer) require(slot int, want vtype, reason string) {
	v.requireType(v.stack.get(slot), slot, want, reason)
}

func (v *inferrer) requireType(got vtype, slot int, want vtype, reason string) {
	if v.err == nil && !v.accepts(got, want) {
		v.reject(inferenceRules, reason).setMismatch(stackSlot(slot), v.describe(want), v.describe(got))
	}
}

func (v *inferrer) checkConstructorSucceeded() {
	if v.flags&constructorFailed != 0 {
		v.reject(initializationRules, "Cannot return normally")
	}
}

const initializationRules = "4.10.2.4"

// forgetEarlierObject keeps an object from an earlier run of this new
// instruction from passing for initialized along with the coming one.
func (v *inferrer) forgetEarlierObject() {
	object := withPayload(kindUninitialized, v.in.PC)
	v.scratch = v.uninitialized(v.scratch[:0], &v.stack, v.height)
	for _, i := range v.scratch {
		if v.stack.get(int(i)) == object {
			v.reject(initializationRules, "Uninitialized object on stack at creating point")
		}
	}
	v.initialize(object, topType)
}

func (v *inferrer) accessField() {
	op, field := v.in.Op, v.memberAt(v.in.Index)
	pop := func(want vtype) (got vtype, slot int) {
		// HotSpot lets an uninitialized this be the value too, not only the receiver.
		if op == classfile.OpPutfield && want.isObject() && v.height > 0 && v.setsOwnField(v.stack.get(v.height-1)) {
			v.popSlot()
			return v.this, v.height
		}
		got = v.popKind(want)
		return got, v.height
	}
	var value vtype
	var valueSlot int
	if op != classfile.OpGetfield {
		value, valueSlot = pop(field.t)
	}
	if op != classfile.OpPutstatic {
		receiver, slot := pop(field.owner)
		v.requireType(receiver, slot, field.owner, "Incompatible type for getting or setting field")
		v.checkProtected(receiver)
	}
	if op == classfile.OpGetfield {
		v.push(field.t)
	} else {
		v.requireType(value, valueSlot, field.t, "Bad type in putfield/putstatic")
	}
}

func (v *inferrer) checkProtected(receiver vtype) {
	if v.isUnknown(receiver) && !receiver.isArray() && v.isProtectedInObject() {
		v.lackClass(receiver)
	}
	if v.isRestricted() && !v.accepts(receiver, v.this) && !v.isArrayClone(v.memberAt(v.in.Index).owner, receiver) {
		v.badProtectedAccess("Bad access to protected data")
	}
}

// checkSpecialOwner requires that invokespecial names this class or a superclass (JVMS §4.9.2).
func (v *inferrer) checkSpecialOwner(owner vtype) {
	if owner == v.this || v.isDirectSuperclass(owner) || v.isSuperclass(owner) {
		return
	}
	if _, root := v.ancestry(v.self); isMissing(root) && owner.isClass() {
		v.assume(v.this, owner, root)
		return
	}
	v.reject("4.9.2", "Illegal use of nonvirtual function call")
}

func (v *inferrer) invoke() (initialized vtype) {
	op, method := v.in.Op, v.memberAt(v.in.Index)
	params := v.paramsOf(method)
	if count := len(params); v.inferring && (count > maxOperands || count == maxOperands && op != classfile.OpInvokestatic) {
		v.rejectf("4.11", "Signature %s has too many arguments", v.file.Pool.MemberRef(v.in.Index).Descriptor)
		return topType
	}
	v.work += len(params)
	for i := len(params) - 1; i >= 0; i-- {
		v.popKind(params[i])
	}
	slot := v.height
	class := topType
	switch {
	case method.special:
		initialized, class = v.popUninitialized(method.owner)
	case op == classfile.OpInvokeinterface && v.framing:
		v.popObject()
	case op != classfile.OpInvokestatic && op != classfile.OpInvokedynamic:
		receiver := v.popObject()
		v.require(v.height, method.owner, "Incompatible object argument for function call")
		if op == classfile.OpInvokespecial {
			v.require(v.height, v.this, "Incompatible object argument for invokespecial")
		}
		if op != classfile.OpInvokeinterface {
			v.checkProtected(receiver)
		}
	}
	for _, t := range params {
		v.require(slot, t, "Incompatible argument to function")
		slot += t.slots()
	}
	if method.special && v.err == nil {
		v.initialize(initialized, class)
	} else if method.t != voidType {
		v.push(method.t)
	}
	return initialized
}

// maxOperands is the most values, of whatever size, that a call may take.
const maxOperands = 255

// popUninitialized pops the receiver of a constructor of owner.
func (v *inferrer) popUninitialized(owner vtype) (object, class vtype) {
	object = v.popSlot()
	if !object.isUninitialized() {
		word := "uninitialized"
		if v.opts.Release < 21 {
			word = "unitialized" //nolint:misspell // as HotSpot had it
		}
		v.badOperand("Expecting to find "+word+" object on stack", "an uninitialized object")
		return topType, topType
	}
	class, ok := v.constructedClass(object, owner)
	if !ok {
		v.badConstructor("Call to wrong initialization method", class, owner)
	} else if object != uninitializedThisType {
		v.checkProtected(object)
	}
	return object, class
}
