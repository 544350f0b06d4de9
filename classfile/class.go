package classfile

// A Class is a parsed class file. It is a view of the bytes given to [Parse],
// and is safe for concurrent use. Treat its fields as read-only.
type Class struct {
	Minor, Major    uint16
	Flags           Flags
	Pool            *Pool
	This, Super     int // pool indexes; Super is 0 for java/lang/Object
	Fields, Methods []Member
	AttributeTable

	interfaces int  // offset of interfaces_count
	constants  Pool // what Pool points to, kept here to save an allocation
}

// Bytes returns the class file that c was parsed from.
func (c *Class) Bytes() []byte { return c.constants.data }

// Name returns the class's internal name, such as "java/util/Map$Entry".
func (c *Class) Name() string { return c.Pool.ClassName(c.This) }

// SuperName returns the internal name of the superclass, or "" if there is none.
func (c *Class) SuperName() string { return c.Pool.ClassName(c.Super) }

// NumInterfaces returns the number of direct superinterfaces.
func (c *Class) NumInterfaces() int { return u2(c.Bytes(), c.interfaces) }

// InterfaceIndex returns the pool index of direct superinterface i, or 0 if there is none.
func (c *Class) InterfaceIndex(i int) int {
	if i < 0 || i >= c.NumInterfaces() {
		return 0
	}
	return u2(c.Bytes(), c.interfaces+2+2*i)
}

// Interfaces returns the internal names of the direct superinterfaces, in a new slice.
func (c *Class) Interfaces() []string {
	names := make([]string, c.NumInterfaces())
	for i := range names {
		names[i] = c.Pool.ClassName(c.InterfaceIndex(i))
	}
	return names
}

// Field returns the declared field with this name and descriptor, or nil.
func (c *Class) Field(name, descriptor string) *Member { return findMember(c.Fields, name, descriptor) }

// Method returns the declared method with this name and descriptor, or nil.
func (c *Class) Method(name, descriptor string) *Member {
	return findMember(c.Methods, name, descriptor)
}

func findMember(members []Member, name, descriptor string) *Member {
	for i := range members {
		if m := &members[i]; m.Name() == name && m.Descriptor() == descriptor {
			return m
		}
	}
	return nil
}

// A Member is a field or a method.
type Member struct {
	AttributeTable
	Flags            Flags
	name, descriptor uint16
	code             uint32 // offset of the Code attribute's contents, or 0
}

// Name returns the member's name.
func (m *Member) Name() string { return m.pool.UTF8(int(m.name)) }

// NameIndex returns the index of the member's name in the constant pool.
func (m *Member) NameIndex() int { return int(m.name) }

// Descriptor returns the member's field or method descriptor.
func (m *Member) Descriptor() string { return m.pool.UTF8(int(m.descriptor)) }

// Code returns the method's Code attribute, if it has one. It does not allocate.
func (m *Member) Code() (code Code, ok bool) {
	if m.code == 0 {
		return Code{}, false
	}
	data, at := m.pool.data, int(m.code)
	start := at + codeHeaderSize
	end := start + int(u4(data, at+4))
	attributes := end + 2 + handlerSize*u2(data, end)
	return Code{
		MaxStack:       u2(data, at),
		MaxLocals:      u2(data, at+2),
		Bytecode:       data[start:end:end],
		Offset:         start,
		AttributeTable: AttributeTable{m.pool, attributes},
		handlers:       data[end+2 : attributes],
	}, true
}

// Sizes of the fixed parts of a class file.
const (
	classHeaderSize     = 8 // flags, this, super and interfaces_count
	attributeHeaderSize = 6 // name and length
	memberHeaderSize    = 6 // flags, name and descriptor
	codeHeaderSize      = 8 // max_stack, max_locals and code_length
	handlerSize         = 8
)

// Code is the body of a method (JVMS §4.7.3).
type Code struct {
	MaxStack, MaxLocals int
	Bytecode            []byte
	Offset              int // of Bytecode in the file
	AttributeTable

	handlers []byte
}

// A Handler is an entry of an exception table. It covers offsets from Start up
// to but not including End.
type Handler struct {
	Start, End, Target int
	CatchType          int // pool index of a Class, or 0 to catch everything
}

// NumHandlers returns the length of the exception table.
func (c *Code) NumHandlers() int { return len(c.handlers) / handlerSize }

// Handler returns entry i of the exception table, or zeros if there is none.
func (c *Code) Handler(i int) Handler {
	if i < 0 || i >= c.NumHandlers() {
		return Handler{}
	}
	b := c.handlers[i*handlerSize:]
	return Handler{u2(b, 0), u2(b, 2), u2(b, 4), u2(b, 6)}
}

// Handlers returns the exception table, in a new slice.
func (c *Code) Handlers() []Handler {
	handlers := make([]Handler, c.NumHandlers())
	for i := range handlers {
		handlers[i] = c.Handler(i)
	}
	return handlers
}

// Line returns the source line of the instruction at pc, or -1 if it is not
// recorded. It does not allocate.
func (c *Code) Line(pc int) int {
	line, best := -1, 0
	for a := range c.Attributes() {
		if a.Name != "LineNumberTable" {
			continue
		}
		// As in HotSpot, the first exact match wins, or else the last of the nearest.
		for at := 2; at+4 <= len(a.Data); at += 4 {
			switch start := u2(a.Data, at); {
			case start == pc:
				return u2(a.Data, at+2)
			case best <= start && start < pc:
				line, best = u2(a.Data, at+2), start
			}
		}
	}
	return line
}
