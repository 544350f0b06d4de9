package verifier

import "github.com/gojvm/gojvm/classfile"

// step applies the instruction under way, and checks its jumps (JVMS §4.10.1.9).
func (c *checker) step(covered bool) {
	in := &c.in
	switch in.Op {
	case classfile.OpGetstatic:
		c.push(c.memberAt(in.Index).t)
	case classfile.OpPutstatic:
		c.pop(c.memberAt(in.Index).t)
	case classfile.OpGetfield, classfile.OpPutfield:
		c.accessField()
	case classfile.OpInvokevirtual, classfile.OpInvokespecial, classfile.OpInvokestatic,
		classfile.OpInvokeinterface, classfile.OpInvokedynamic:
		c.invoke(covered)
	case classfile.OpAthrow:
		c.pop(throwableType)
	case classfile.OpIreturn, classfile.OpLreturn, classfile.OpFreturn, classfile.OpDreturn, classfile.OpAreturn:
		c.returnValue()
	case classfile.OpReturn:
		c.checkReturn()
	case classfile.OpJsr, classfile.OpJsrW, classfile.OpRet:
		c.rejectOpcode()
	default:
		c.execute()
		if hasTarget(in.Op) {
			c.jump(in.Target)
			for i := range in.NumCases() {
				_, target := in.Case(i)
				c.jump(target)
			}
		}
	}
}

func (c *checker) rejectOpcode() { c.rejectf(staticRules, "Bad instruction: %02x", int(c.in.Op)) }

// hasTarget is true of the branches and switches.
func hasTarget(op classfile.Opcode) bool {
	switch op.Format() {
	case classfile.FormatBranch, classfile.FormatBranch4, classfile.FormatTableSwitch, classfile.FormatLookupSwitch:
		return true
	}
	return false
}

// pop pops a value that is assignable to want, and returns its own type.
func (c *checker) pop(want vtype) vtype {
	if !want.isObject() {
		c.popPrimitive(want)
		return want
	}
	got := c.popSlot()
	if !c.assignable(got, want) {
		c.badOperand(badStack, c.describe(want))
	}
	return got
}

func (c *checker) returnValue() {
	got := returnedKind(c.in.Op)
	if got == objectType {
		got = c.popReference()
	} else {
		c.popPrimitive(got)
	}
	if c.result == voidType {
		c.badOperand("Method does not expect a return value", "void")
	} else if !c.assignable(got, c.result) {
		c.badOperand("Bad return type", c.describe(c.result))
	}
}

func (c *checker) accessField() {
	field := c.memberAt(c.in.Index)
	if field.owner.isArray() {
		c.rejectf(c.instructionRules(), "Expecting reference to class in class %s at constant pool index %d",
			classfile.BinaryName(c.file.Name()), c.in.Index)
	}
	if c.in.Op == classfile.OpGetfield {
		c.checkProtected(c.pop(field.owner))
		c.push(field.t)
		return
	}
	c.pop(field.t)
	receiver := c.popSlot()
	if c.setsOwnField(receiver) {
		return
	}
	if !c.assignable(receiver, field.owner) {
		c.badOperand(badStack+" in putfield", c.describe(field.owner))
	}
	c.checkProtected(receiver)
}

// checkProtected applies JVMS §4.10.1.8 to the receiver that was just popped.
func (c *checker) checkProtected(receiver vtype) {
	if receiver == c.this || c.err != nil || !c.isRestricted() || c.isArrayClone(c.memberAt(c.in.Index).owner, receiver) {
		return
	}
	// Object passes for any interface, but not to get at its own protected members.
	if receiver == objectType || !c.assignable(receiver, c.this) {
		c.badProtectedAccess("Bad access to protected data in " + c.in.Op.String())
	}
}

func (c *checker) invoke(covered bool) {
	method := c.memberAt(c.in.Index)
	if c.in.Op == classfile.OpInvokespecial && !method.special {
		c.checkSpecialOwner(method.owner)
	}
	params := c.paramsOf(method)
	for i := len(params) - 1; i >= 0 && c.err == nil; i-- {
		c.pop(params[i])
	}
	switch {
	case method.special:
		c.construct(method.owner, covered)
	case c.in.Op == classfile.OpInvokespecial:
		c.pop(c.this)
	case c.in.Op == classfile.OpInvokevirtual:
		c.checkProtected(c.pop(method.owner))
	case c.in.Op == classfile.OpInvokeinterface:
		c.pop(method.owner)
	}
	if method.t != voidType {
		c.push(method.t)
	}
}

// checkSpecialOwner requires that invokespecial names this class, a superclass
// or a direct superinterface (JVMS §4.9.2).
func (c *checker) checkSpecialOwner(owner vtype) {
	if owner == c.this || c.isDirectSuperclass(owner) {
		return
	}
	for i := range c.file.NumInterfaces() {
		if owner == c.classAt(c.file.InterfaceIndex(i)) {
			return
		}
	}
	const section, prefix = "4.9.2", "Bad invokespecial instruction: "
	switch {
	case !c.assignable(c.this, owner):
		c.reject(section, prefix+"current class isn't assignable to reference class.")
	case c.opts.Release < 25:
		if c.file.Pool.Tag(c.in.Index) == classfile.TagInterfaceMethodref {
			c.reject(section, prefix+"interface method reference is in an indirect superinterface.")
		}
	case owner != objectType && c.load(owner).IsInterface():
		c.reject(section, prefix+"interface method to invoke is not in a direct superinterface.")
	}
}

// construct applies a call to a constructor of owner, whose arguments have been popped.
func (c *checker) construct(owner vtype, covered bool) {
	object := c.popReference()
	if !object.isUninitialized() {
		c.badOperand("Bad operand type when invoking <init>", "an uninitialized object")
		return
	}
	class, ok := c.constructedClass(object, owner)
	isThis := object == uninitializedThisType
	switch {
	case !ok && isThis:
		c.badConstructor("Bad <init> method call", class, owner)
	case !ok:
		c.badConstructor("Call to wrong <init> method", class, owner)
	case !isThis && c.isRestricted():
		c.badProtectedAccess("Bad access to protected <init> method")
	}
	if !covered {
		c.initialize(object, class)
		return
	}

	// A constructor may throw before or after it has initialized the object. If
	// that is this, a handler must never take it for initialized.
	if isThis {
		c.flags = thisUninitialized
	}
	c.checkHandlers()
	c.initialize(object, class)
	if isThis {
		c.flags = thisUninitialized
		c.checkHandlers()
		c.flags, c.offered.flags = 0, 0 // what accepts the flag accepts its absence
	}
}
