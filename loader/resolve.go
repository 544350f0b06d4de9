package loader

import (
	"context"
	"slices"

	"github.com/gojvm/gojvm/classfile"
)

// ResolveField resolves a field of owner by name, as a method handle of the given kind
// does. If caller is nil there are no access checks and no loader constraints.
// Whether a final field may be written is left to the caller.
func ResolveField(ctx context.Context, caller, owner *Class, name, descriptor string, kind classfile.RefKind) (*Field, error) {
	op := classfile.OpGetfield
	if kind == classfile.RefGetStatic || kind == classfile.RefPutStatic {
		op = classfile.OpGetstatic
	}
	return reference{caller, owner, name, descriptor}.field(ctx, op, nil)
}

// ResolveMethod resolves a method or constructor of owner by name, as a method handle of
// the given kind does. If caller is nil there are no access checks and no loader constraints.
func ResolveMethod(ctx context.Context, caller, owner *Class, name, descriptor string, kind classfile.RefKind) (*Method, error) {
	op := classfile.OpInvokespecial
	switch kind {
	case classfile.RefInvokeVirtual:
		op = classfile.OpInvokevirtual
	case classfile.RefInvokeStatic:
		op = classfile.OpInvokestatic
	case classfile.RefInvokeInterface:
		op = classfile.OpInvokeinterface
	}
	return reference{caller, owner, name, descriptor}.method(ctx, op, classfile.TagNone)
}

// LookupField finds a field in c or its supertypes with no checks (JVMS §5.4.3.2). It returns nil if there is none.
func (c *Class) LookupField(name, descriptor string) *Field {
	for ; c != nil; c = c.super {
		if f := c.DeclaredField(name, descriptor); f != nil {
			return f
		}
		// The lists are in depth-first order, and unlike a recursion they hold each interface once.
		for _, face := range c.interfaces {
			if f := face.DeclaredField(name, descriptor); f != nil {
				return f
			}
			for _, inherited := range face.allInterfaces {
				if f := inherited.DeclaredField(name, descriptor); f != nil {
					return f
				}
			}
		}
	}
	return nil
}

// LookupMethod finds a method in c or its supertypes with no checks (JVMS §5.4.3.3, §5.4.3.4). It returns nil if there is none.
func (c *Class) LookupMethod(name, descriptor string) *Method {
	for class := c; class != nil; class = class.Super() {
		m := class.DeclaredMethod(name, descriptor)
		if m == nil && class.hasPolymorphicMethods() {
			m = class.polymorphicMethod(name)
		}
		// An interface inherits only the public instance methods of Object.
		if m != nil && (class == c || !c.IsInterface() || m.is(accPublic) && !m.IsStatic()) {
			return m
		}
	}
	return c.interfaceMethod(name, descriptor)
}

// interfaceMethod returns the default method if there is just one, or else any of the maximally specific.
func (c *Class) interfaceMethod(name, descriptor string) *Method {
	if m, _ := c.defaultMethod(name, descriptor); m != nil {
		return m
	}
	if inherited := c.maximallySpecific(name, descriptor); len(inherited) > 0 {
		return inherited[0]
	}
	return nil
}

func (c *Class) polymorphicMethod(name string) *Method {
	for _, m := range c.Methods() {
		if m.name == name && m.IsSignaturePolymorphic() {
			return m
		}
	}
	return nil
}

// A reference is a symbolic reference to a member, once its class is resolved.
type reference struct {
	from             *Class // nil if nothing is to be checked
	owner            *Class
	name, descriptor string
}

func (r reference) errorf(kind, format string, args ...any) error {
	return newError(kind, format, args...).between(r.from, r.owner).about(r.name, r.descriptor)
}

func (r reference) signature() string { return signature(r.owner.String()+".", r.name, r.descriptor) }

func (r reference) field(ctx context.Context, op classfile.Opcode, in *Method) (*Field, error) {
	f := r.owner.LookupField(r.name, r.descriptor)
	switch {
	case f == nil && r.owner.loader.system.release >= 21:
		return nil, r.errorf(NoSuchFieldError, "Class %s does not have member field '%s %s'", r.owner, classfile.Type(r.descriptor), r.name)
	case f == nil:
		return nil, r.errorf(NoSuchFieldError, "%s", r.name)
	case r.from == nil:
		return f, nil
	}
	if allowed, err := r.from.canUse(ctx, r.owner, &f.member); err != nil {
		return nil, err
	} else if !allowed {
		return nil, r.from.accessError(&f.member, "field "+f.String())
	}
	static := op == classfile.OpGetstatic || op == classfile.OpPutstatic
	kind, initializer := "non-static", "<init>"
	if static {
		kind, initializer = "static", "<clinit>"
	}
	if static != f.IsStatic() {
		return nil, r.errorf(IncompatibleClassChangeError, "Expected %s field %s.%s", kind, r.owner, r.name)
	}
	if f.is(accFinal) && (op == classfile.OpPutfield || op == classfile.OpPutstatic) {
		if f.class != r.from {
			return nil, r.errorf(IllegalAccessError,
				"Update to %s final field %s.%s attempted from a different class (%s) than the field's declaring class", kind, r.owner, r.name, r.from)
		}
		if in != nil && in.name != initializer && f.class.File().Major >= classfile.Java9 {
			return nil, r.errorf(IllegalAccessError,
				"Update to %s final field %s.%s attempted from a different method (%s) than the initializer method %s ", kind, r.owner, r.name, in.name, initializer)
		}
	}
	if err := constrainField(r.from, f); err != nil {
		return nil, err
	}
	return f, nil
}

// method resolves the reference for an instruction. The tag is that of its constant, or TagNone if it has none.
func (r reference) method(ctx context.Context, op classfile.Opcode, tag classfile.Tag) (*Method, error) {
	if err := r.checkOwnerKind(op, tag); err != nil {
		return nil, err
	}
	m := r.owner.LookupMethod(r.name, r.descriptor)
	if m == nil {
		return nil, r.errorf(NoSuchMethodError, "'%s'", r.signature())
	}
	if err := r.checkMethodAccess(ctx, m); err != nil {
		return nil, err
	}
	switch {
	case op == classfile.OpInvokestatic && !m.IsStatic():
		return nil, r.errorf(IncompatibleClassChangeError, "Expected static method '%s'", m)
	case op == classfile.OpInvokeinterface && m.IsStatic():
		return nil, r.errorf(IncompatibleClassChangeError, "Expected instance not static method '%s'", r.signature())
	case op != classfile.OpInvokestatic && m.IsStatic():
		return nil, r.errorf(IncompatibleClassChangeError, "Expecting non-static method '%s'", m)
	case op == classfile.OpInvokespecial:
		return r.special(m)
	}
	return m, nil
}

func (r reference) checkOwnerKind(op classfile.Opcode, tag classfile.Tag) error {
	switch isInterface := r.owner.IsInterface(); {
	case r.owner.assumed:
	case isInterface && op == classfile.OpInvokevirtual:
		return r.errorf(IncompatibleClassChangeError, "Found interface %s, but class was expected", r.owner)
	case !isInterface && op == classfile.OpInvokeinterface:
		return r.errorf(IncompatibleClassChangeError, "Found class %s, but interface was expected", r.owner)
	case isInterface && tag == classfile.TagMethodref:
		return r.errorf(IncompatibleClassChangeError, "Method '%s' must be InterfaceMethodref constant", r.signature())
	case !isInterface && tag == classfile.TagInterfaceMethodref:
		return r.errorf(IncompatibleClassChangeError, "Method '%s' must be Methodref constant", r.signature())
	}
	return nil
}

func (r reference) checkMethodAccess(ctx context.Context, m *Method) error {
	if r.from == nil || r.owner.IsArray() && r.name == "clone" { // an array's clone is public
		return nil
	}
	if allowed, err := r.from.canUse(ctx, r.owner, &m.member); err != nil {
		return err
	} else if !allowed {
		return r.from.accessError(&m.member, "method '"+m.String()+"'")
	}
	return constrainMethod(r.from, r.owner, m)
}

// special returns the method that invokespecial calls when its operand resolves to m (JVMS §6.5.invokespecial).
func (r reference) special(m *Method) (*Method, error) {
	start := r.owner
	switch from := r.from; {
	case r.name == "<init>" && m.class != r.owner:
		return nil, r.errorf(NoSuchMethodError, "%s: method '%s' not found", r.owner, signature("", r.name, r.descriptor))
	case r.name == "<init>" || from == nil || from == r.owner:
	case r.owner.IsInterface() && !from.magic && !slices.Contains(from.interfaces, r.owner):
		return nil, r.errorf(IncompatibleClassChangeError, "Interface method reference: '%s', is in an indirect superinterface of %s", r.signature(), from)
	case !r.owner.IsInterface() && from.extends(r.owner):
		// A super call starts at the direct superclass, whichever superclass it names.
		start = from.super
		if nearest := start.instanceMethod(r.name, r.descriptor); nearest != nil && nearest != m {
			if err := constrainMethod(from, r.owner, nearest); err != nil {
				return nil, err
			}
			m = nearest
		}
	}
	if m.class.IsInterface() && m.class != start {
		if _, conflict := start.defaultMethod(r.name, r.descriptor); conflict != nil {
			return nil, start.conflictError(conflict)
		}
	}
	if m.is(accAbstract) {
		return nil, r.errorf(AbstractMethodError, "'%s'", m)
	}
	return m, nil
}

// instanceMethod finds the nearest non-static method, private or not, or else one of an interface.
func (c *Class) instanceMethod(name, descriptor string) *Method {
	for class := c; class != nil; class = class.super {
		if m := class.DeclaredMethod(name, descriptor); m != nil && !m.IsStatic() {
			return m
		}
	}
	return c.interfaceMethod(name, descriptor)
}
