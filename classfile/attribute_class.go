package classfile

// SourceFile returns the name of the source file (JVMS §4.7.10).
func (c *Class) SourceFile() string { return c.Pool.UTF8(c.index("SourceFile")) }

// SourceDebugExtension returns debugging information such as Kotlin's and JSP's
// source maps (JVMS §4.7.11).
func (c *Class) SourceDebugExtension() string {
	a, _ := c.Attribute("SourceDebugExtension")
	return view(a.Data)
}

// NestHost returns the internal name of the host that the class claims (JVMS §4.7.28).
// Like the other accessors it reads the attribute at any version, whereas a JVM
// ignores an attribute that is newer than the class.
func (c *Class) NestHost() string { return c.Pool.ClassName(c.index("NestHost")) }

// NestMembers returns the internal names of the classes in this host's nest (JVMS §4.7.29).
func (c *Class) NestMembers() ([]string, error) {
	return decodeNamed(c.AttributeTable, "NestMembers", (*decoder).classNames)
}

// PermittedSubclasses returns the internal names of the classes that may extend
// this one (JVMS §4.7.31). It is nil only if the class is not sealed.
func (c *Class) PermittedSubclasses() ([]string, error) {
	return decodeNamed(c.AttributeTable, "PermittedSubclasses", (*decoder).classNames)
}

func (d *decoder) classNames() []string { return list(d, (*decoder).className) }

// An InnerClass describes a nested class that a class file mentions.
type InnerClass struct {
	Inner string // internal name
	Outer string // internal name; "" for a local or anonymous class
	Name  string // simple name; "" for an anonymous class
	Flags Flags
}

// InnerClasses returns the InnerClasses attribute (JVMS §4.7.6).
func (c *Class) InnerClasses() ([]InnerClass, error) {
	return decodeNamed(c.AttributeTable, "InnerClasses", func(d *decoder) []InnerClass {
		classes := d.innerClasses()
		if c.Major < Java5 {
			d.rest() // HotSpot allows trailing bytes here
		}
		return classes
	})
}

func (d *decoder) innerClasses() []InnerClass {
	return list(d, func(d *decoder) InnerClass {
		return InnerClass{d.className(), d.optional((*decoder).className), d.optional((*decoder).utf8), d.flags()}
	})
}

// An EnclosingMethod says where a local or anonymous class is declared.
type EnclosingMethod struct {
	Class            string
	Name, Descriptor string // "" in an initializer
}

// EnclosingMethod returns the EnclosingMethod attribute (JVMS §4.7.7), or nil.
func (c *Class) EnclosingMethod() (*EnclosingMethod, error) {
	return decodeNamed(c.AttributeTable, "EnclosingMethod", (*decoder).enclosingMethod)
}

func (d *decoder) enclosingMethod() *EnclosingMethod {
	m := &EnclosingMethod{Class: d.className()}
	if !d.absent() {
		m.Name, m.Descriptor = d.pool.NameAndType(d.constant(TagNameAndType))
	}
	return m
}

// A BootstrapMethod links a dynamic constant or call site.
type BootstrapMethod struct {
	Handle int   // pool index of a MethodHandle
	Args   []int // pool indexes of loadable constants
}

// BootstrapMethods returns the BootstrapMethods attribute (JVMS §4.7.23).
func (c *Class) BootstrapMethods() ([]BootstrapMethod, error) {
	return decodeNamed(c.AttributeTable, "BootstrapMethods", (*decoder).bootstrapMethods)
}

func (d *decoder) bootstrapMethods() []BootstrapMethod {
	return list(d, func(d *decoder) BootstrapMethod {
		return BootstrapMethod{d.constant(TagMethodHandle), list(d, (*decoder).loadable)}
	})
}

func (d *decoder) loadable() int {
	i := d.u2()
	if !d.pool.Tag(i).loadable() {
		d.failf(2, "constant %d is not loadable", i)
	}
	return i
}

// A RecordComponent is one component of a record class.
type RecordComponent struct {
	Name, Descriptor string
	AttributeTable
}

// Record returns the components of a record class (JVMS §4.7.30). It is nil
// only if there is no Record attribute.
func (c *Class) Record() ([]RecordComponent, error) {
	return decodeNamed(c.AttributeTable, "Record", (*decoder).record)
}

func (d *decoder) record() []RecordComponent {
	return list(d, func(d *decoder) RecordComponent {
		return RecordComponent{d.utf8(), d.utf8(), d.attributeTable()}
	})
}

func (d *decoder) attributeTable() AttributeTable {
	table := AttributeTable{d.pool, d.Offset + d.at}
	end := skipAttributes(d.Data, d.at)
	if end < 0 {
		end = len(d.Data) + 1
	}
	d.skip(end - d.at)
	return table
}
