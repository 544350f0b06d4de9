package classfile

// ConstantValue returns the pool index of a field's initial value (JVMS §4.7.2),
// or 0. A JVM ignores it unless the field is static.
func (m *Member) ConstantValue() int { return m.index("ConstantValue") }

// Exceptions returns the internal names in a method's throws clause (JVMS §4.7.5).
func (m *Member) Exceptions() ([]string, error) {
	return decodeNamed(m.AttributeTable, "Exceptions", (*decoder).classNames)
}

// A MethodParameter is the name and flags of a formal parameter.
type MethodParameter struct {
	Name  string // "" if it has none
	Flags Flags
}

// MethodParameters returns the MethodParameters attribute (JVMS §4.7.24).
// [Class.Check] does not look at its names, so this can fail on a checked class.
func (m *Member) MethodParameters() ([]MethodParameter, error) {
	return decodeNamed(m.AttributeTable, "MethodParameters", (*decoder).methodParameters)
}

func (d *decoder) methodParameters() []MethodParameter {
	return repeat(d, d.u1(), func(d *decoder) MethodParameter {
		return MethodParameter{d.optional((*decoder).utf8), d.flags()}
	})
}

// A LineNumber says that a source line starts at a bytecode offset.
type LineNumber struct{ Start, Line int }

// LineNumbers returns the entries of all LineNumberTable attributes (JVMS §4.7.12).
func (c *Code) LineNumbers() ([]LineNumber, error) {
	return decodeJoined(c.AttributeTable, (*decoder).lineNumbers, "LineNumberTable")
}

func (d *decoder) lineNumbers() []LineNumber {
	return list(d, func(d *decoder) LineNumber { return LineNumber{d.u2(), d.u2()} })
}

// A LocalVariable names a local variable over a range of bytecode.
type LocalVariable struct {
	Start, Length int
	Name          string
	Descriptor    string // a signature, in a LocalVariableTypeTable
	Slot          int
}

// LocalVariables returns the entries of all LocalVariableTable attributes (JVMS §4.7.13).
func (c *Code) LocalVariables() ([]LocalVariable, error) {
	return decodeJoined(c.AttributeTable, (*decoder).localVariables, "LocalVariableTable")
}

// LocalVariableTypes returns the entries of all LocalVariableTypeTable attributes (JVMS §4.7.14).
func (c *Code) LocalVariableTypes() ([]LocalVariable, error) {
	return decodeJoined(c.AttributeTable, (*decoder).localVariables, "LocalVariableTypeTable")
}

func (d *decoder) localVariables() []LocalVariable {
	return list(d, func(d *decoder) LocalVariable {
		return LocalVariable{d.u2(), d.u2(), d.utf8(), d.utf8(), d.u2()}
	})
}
