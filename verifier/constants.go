package verifier

import (
	"strings"

	"github.com/gojvm/gojvm/classfile"
)

// A constant holds the types of a pool entry, so that its text is read once.
type constant struct {
	t          vtype // a Class's or field's type, or a method's result; top until known
	owner      vtype // the class that a member reference names
	firstParam int32 // in machine.params
	paramCount uint16
	special    bool // a method whose name begins with <
	protection protection
}

// classAt returns the type that a Class constant names.
func (m *machine) classAt(index int) vtype {
	if m.file.Pool.Tag(index) != classfile.TagClass {
		m.rejectConstant(index)
		return objectType
	}
	c := &m.constants[index]
	if c.t == topType {
		switch name := m.file.Pool.ClassName(index); {
		case index == m.file.This:
			c.t = m.this
		case strings.HasPrefix(name, "["):
			c.t = m.typeOf(classfile.Type(name))
		default:
			c.t = m.classNamed(name)
		}
	}
	return c.t
}

// memberAt returns the types of a member reference, call site or dynamic
// constant, whose tag has been checked.
func (m *machine) memberAt(index int) *constant {
	c := &m.constants[index]
	if c.t != topType {
		return c
	}
	pool := m.file.Pool
	tag := pool.Tag(index)
	class, nameAndType := pool.Operands(index)
	name, descriptor := pool.NameAndType(nameAndType)
	if tag == classfile.TagFieldref || tag == classfile.TagDynamic {
		c.t = m.typeOf(classfile.Type(descriptor))
	} else {
		*c = m.signatureOf(nameAndType, descriptor)
		c.special = strings.HasPrefix(name, "<")
	}
	if tag != classfile.TagDynamic && tag != classfile.TagInvokeDynamic {
		c.owner = m.classAt(class)
	}
	return c
}

// signatureOf parses a method descriptor, once for all the references that share it.
func (m *machine) signatureOf(nameAndType int, descriptor string) constant {
	_, index := m.file.Pool.Operands(nameAndType)
	if m.file.Pool.Tag(index) != classfile.TagUTF8 {
		m.rejectConstant(index)
		return constant{t: voidType}
	}
	c := &m.constants[index]
	if c.t == topType {
		first := len(m.params)
		c.t = m.parseMethodDescriptor(descriptor)
		c.firstParam, c.paramCount = int32(first), uint16(len(m.params)-first)
	}
	return *c
}

func (m *machine) paramsOf(c *constant) []vtype { return m.params[c.firstParam:][:c.paramCount] }

// loadableType returns what ldc pushes for a constant, or top if it cannot be
// loaded (JVMS table 4.4-C).
func (m *machine) loadableType(index int) vtype {
	tag := m.file.Pool.Tag(index)
	switch {
	case tag == classfile.TagInteger:
		return intType
	case tag == classfile.TagFloat:
		return floatType
	case tag == classfile.TagLong:
		return longType
	case tag == classfile.TagDouble:
		return doubleType
	case tag == classfile.TagString:
		return stringType
	case tag == classfile.TagClass && m.file.Major >= classfile.Java5:
		return m.classNamed("java/lang/Class")
	case tag == classfile.TagMethodHandle:
		return m.classNamed("java/lang/invoke/MethodHandle")
	case tag == classfile.TagMethodType:
		return m.classNamed("java/lang/invoke/MethodType")
	case tag == classfile.TagDynamic:
		return m.memberAt(index).t
	}
	return topType
}

func (m *machine) rejectConstant(index int) {
	inRange := index > 0 && index < m.file.Pool.Len()
	class := classfile.BinaryName(m.file.Name())
	switch {
	case m.inferring && inRange:
		m.reject(staticRules, "Illegal type in constant pool")
	case m.inferring:
		m.reject(staticRules, "Illegal constant pool index")
	case inRange:
		m.rejectf(staticRules, "Illegal type at constant pool entry %d in class %s", index, class)
	default:
		m.rejectf(staticRules, "Illegal constant pool index %d in class %s", index, class)
	}
}
