package classfile

import (
	"encoding/binary"
	"slices"
)

// An AttributeList holds the attributes of a class, member or method body that is being built.
type AttributeList struct {
	Attributes []RawAttribute
	pool       *PoolBuilder
}

// A RawAttribute is an attribute to be written.
type RawAttribute struct {
	Name string
	Data []byte // may share memory with a parsed class: replace it, do not write to it

	parsedName parsedText
}

// editAttributes copies a table into room, which has its length.
func editAttributes(p *PoolBuilder, table AttributeTable, room []RawAttribute) AttributeList {
	l := AttributeList{pool: p}
	if len(room) > 0 {
		l.Attributes = room[:0]
	}
	for a := range table.Attributes() {
		name := parsedText{a.Name, u2(table.pool.data, a.Offset-attributeHeaderSize), true}
		l.Attributes = append(l.Attributes, RawAttribute{a.Name, a.Data, name})
	}
	return l
}

func (p *PoolBuilder) appendAttributeTable(b []byte, attributes []RawAttribute) []byte {
	return p.appendAttributes(p.appendU2(b, "the number of attributes", len(attributes)), attributes)
}

func (p *PoolBuilder) appendAttributes(b []byte, attributes []RawAttribute) []byte {
	for i := range attributes {
		a := &attributes[i]
		b = p.appendU2(b, "an index", p.indexOf(a.Name, a.parsedName))
		b = append(binary.BigEndian.AppendUint32(b, uint32(len(a.Data))), a.Data...)
	}
	return b
}

// U2s encodes the low 16 bits of each value, which is all that most attributes are made of.
func U2s(values ...int) []byte {
	b := make([]byte, 0, 2*len(values))
	for _, v := range values {
		b = binary.BigEndian.AppendUint16(b, uint16(v))
	}
	return b
}

func (l *AttributeList) find(name string) int {
	for i := range l.Attributes {
		if l.Attributes[i].Name == name {
			return i
		}
	}
	return -1
}

// AddAttribute appends an attribute, even if there is one with this name.
func (l *AttributeList) AddAttribute(name string, data []byte) {
	l.Attributes = append(l.Attributes, RawAttribute{Name: name, Data: slices.Clip(data)})
}

// SetAttribute replaces the first attribute with this name, or appends one.
func (l *AttributeList) SetAttribute(name string, data []byte) {
	if i := l.find(name); i >= 0 {
		l.Attributes[i].Data = slices.Clip(data)
	} else {
		l.AddAttribute(name, data)
	}
}

// RemoveAttribute removes every attribute with this name.
func (l *AttributeList) RemoveAttribute(name string) {
	l.Attributes = slices.DeleteFunc(l.Attributes, func(a RawAttribute) bool { return a.Name == name })
}

// addEntry appends to an attribute that is a two-byte count and entries, and
// returns the new entry's number.
func (l *AttributeList) addEntry(name string, entry []byte) int {
	i := l.find(name)
	if i < 0 {
		i = len(l.Attributes)
		l.AddAttribute(name, U2s(0))
	}
	a := &l.Attributes[i]
	if len(a.Data) < 2 {
		l.pool.failf("cannot add to the malformed %s attribute", name)
		return 0
	}
	count := u2(a.Data, 0)
	// Data from outside has no spare capacity, so append copies it before the count changes.
	a.Data = append(a.Data, entry...)
	l.pool.appendU2(a.Data[:0], "the length of "+name, count+1)
	return count
}

func (l *AttributeList) setClasses(attribute string, names []string) {
	l.SetAttribute(attribute, l.pool.counted(l.pool.classes(names)))
}

func (p *PoolBuilder) counted(indexes []int) []byte {
	return p.appendU2(p.appendU2(nil, "the length of a list", len(indexes)), "an index", indexes...)
}

// SetSignature sets the generic signature.
func (l *AttributeList) SetSignature(signature string) {
	l.SetAttribute("Signature", U2s(l.pool.UTF8(signature)))
}

// SetSourceFile sets the name of the source file.
func (b *Builder) SetSourceFile(name string) { b.SetAttribute("SourceFile", U2s(b.Pool.UTF8(name))) }

// SetNestHost names the host of the class's nest.
func (b *Builder) SetNestHost(name string) { b.SetAttribute("NestHost", U2s(b.Pool.Class(name))) }

// SetNestMembers makes the class the host of a nest.
func (b *Builder) SetNestMembers(names ...string) { b.setClasses("NestMembers", names) }

// SetPermittedSubclasses seals the class.
func (b *Builder) SetPermittedSubclasses(names ...string) { b.setClasses("PermittedSubclasses", names) }

// SetEnclosingMethod says where a local or anonymous class is declared.
func (b *Builder) SetEnclosingMethod(m EnclosingMethod) {
	method := 0
	if m.Name != "" {
		method = b.Pool.NameAndType(m.Name, m.Descriptor)
	}
	b.SetAttribute("EnclosingMethod", U2s(b.Pool.Class(m.Class), method))
}

// AddInnerClass appends to the InnerClasses attribute.
func (b *Builder) AddInnerClass(c InnerClass) {
	p := b.Pool
	b.addEntry("InnerClasses", U2s(p.Class(c.Inner), optional(p.Class, c.Outer), optional(p.UTF8, c.Name), int(c.Flags)))
}

// AddRecordComponent appends to the Record attribute.
func (b *Builder) AddRecordComponent(name, descriptor string, attributes ...RawAttribute) {
	p := b.Pool
	b.addEntry("Record", p.appendAttributeTable(U2s(p.UTF8(name), p.UTF8(descriptor)), attributes))
}

// AddBootstrapMethod appends to the BootstrapMethods attribute and returns the
// method's number. handle and args are pool indexes.
func (b *Builder) AddBootstrapMethod(handle int, args ...int) int {
	return b.addEntry("BootstrapMethods", append(b.Pool.appendU2(nil, "an index", handle), b.Pool.counted(args)...))
}

// SetConstantValue sets a static field's initial value to the constant at a pool index.
func (m *MemberBuilder) SetConstantValue(index int) {
	m.SetAttribute("ConstantValue", m.pool.appendU2(nil, "an index", index))
}

// SetExceptions sets a method's throws clause.
func (m *MemberBuilder) SetExceptions(names ...string) { m.setClasses("Exceptions", names) }
