package loader

import (
	"sync"
	"sync/atomic"

	"github.com/gojvm/gojvm/classfile"
)

// member is what fields and methods have in common.
type member struct {
	class            *Class
	name, descriptor string
	flags            atomic.Uint32 // a redefinition may make a method native, or give it code
	index            uint16
}

// Class returns the class that declares the member.
func (m *member) Class() *Class { return m.class }

// Name returns the member's name.
func (m *member) Name() string { return m.name }

// Descriptor returns the member's descriptor.
func (m *member) Descriptor() string { return m.descriptor }

// Flags returns the member's access flags.
func (m *member) Flags() classfile.Flags { return classfile.Flags(m.flags.Load()) }

// Index returns the member's position in its class's Fields or Methods, which is that in the class file
// that the class was loaded from.
func (m *member) Index() int { return int(m.index) }

// IsStatic reports whether the member is static.
func (m *member) IsStatic() bool { return m.is(accStatic) }

func (m *member) is(anyOf classfile.Flags) bool { return m.Flags().Has(anyOf) }

func (m *member) common() *member { return m }

// A Field is a field of a loaded class. Each has one Field, so pointers can be compared.
type Field struct{ member }

// String returns the name with that of the class, as in "a.B.count".
func (f *Field) String() string { return f.class.String() + "." + f.name }

// A Method is a method of a loaded class. Each has one Method, so pointers can be compared.
type Method struct{ member }

// Member returns the method as the class file has it. Where the class may be
// redefined meanwhile, take its Pool once and ask that; see Pool.Declaration.
func (m *Method) Member() *classfile.Member { return m.class.Pool().Declaration(m) }

// String returns the method as error messages have it: "void a.B.run(int, java.lang.String)".
func (m *Method) String() string { return m.signatureIn(m.class) }

func (m *Method) signatureIn(c *Class) string { return signature(c.String()+".", m.name, m.descriptor) }

// isVirtual reports whether the method can override or be overridden.
func (m *Method) isVirtual() bool {
	return !m.is(accPrivate|accStatic) && m.name != "<init>" && m.name != "<clinit>"
}

// IsSignaturePolymorphic reports whether the method, such as MethodHandle.invoke,
// takes whatever descriptor its call site has (JVMS §2.9.3).
func (m *Method) IsSignaturePolymorphic() bool {
	const objectArray = "([Ljava/lang/Object;)"
	return m.is(classfile.AccNative) && m.is(classfile.AccVarargs) && m.class.hasPolymorphicMethods() &&
		len(m.descriptor) > len(objectArray) && m.descriptor[:len(objectArray)] == objectArray
}

func (c *Class) hasPolymorphicMethods() bool {
	return c.isCore("java/lang/invoke/MethodHandle") || c.isCore("java/lang/invoke/VarHandle")
}

// Fields returns the declared fields in file order. The caller must not change the slice.
func (c *Class) Fields() []*Field {
	if c.Pool() == nil {
		return nil
	}
	return c.fields.load(c, c.File().Fields)
}

// Methods returns the declared methods in file order. The caller must not change the slice.
func (c *Class) Methods() []*Method {
	if c.Pool() == nil {
		return nil
	}
	return c.methods.load(c, c.File().Methods)
}

// DeclaredField returns the field that c itself declares with that name and descriptor, or nil.
func (c *Class) DeclaredField(name, descriptor string) *Field {
	return c.fields.find(c.Fields(), name, descriptor)
}

// DeclaredMethod returns the method that c itself declares with that name and descriptor, or nil.
func (c *Class) DeclaredMethod(name, descriptor string) *Method {
	return c.methods.find(c.Methods(), name, descriptor)
}

// A memberTable holds the fields or the methods of a class, made on first use.
type memberTable[T any, P interface {
	*T
	common() *member
}] struct {
	listOnce, indexOnce sync.Once
	list                []P
	index               map[memberKey]P
}

type memberKey struct{ name, descriptor string }

// scanLimit is the number of members up to which a scan beats building an index.
const scanLimit = 256

func (t *memberTable[T, P]) load(c *Class, members []classfile.Member) []P {
	t.listOnce.Do(func() {
		values := make([]T, len(members))
		t.list = make([]P, len(members))
		for i := range members {
			m := &members[i]
			t.list[i] = &values[i]
			own := t.list[i].common()
			own.class, own.name, own.descriptor, own.index = c, m.Name(), m.Descriptor(), uint16(i)
			own.flags.Store(uint32(m.Flags))
		}
	})
	return t.list
}

func (t *memberTable[T, P]) find(list []P, name, descriptor string) P {
	if len(list) <= scanLimit {
		for _, p := range list {
			if m := p.common(); m.name == name && m.descriptor == descriptor {
				return p
			}
		}
		return nil
	}
	t.indexOnce.Do(func() {
		t.index = make(map[memberKey]P, len(list))
		for _, p := range list {
			t.index[memberKey{p.common().name, p.common().descriptor}] = p
		}
	})
	return t.index[memberKey{name, descriptor}]
}
