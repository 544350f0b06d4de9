package heap

import (
	"iter"
	"sync/atomic"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/goruntime"
	"github.com/gojvm/gojvm/interp/internal/ir"
	"github.com/gojvm/gojvm/loader"
)

// A Field is a field with its place: in an instance or, if static, in the mirror.
type Field struct {
	Def      *loader.Field
	Class    *Class
	Offset   uintptr
	Kind     Kind
	Volatile bool
}

// FieldOf returns the run-time side of a field.
func (h *Heap) FieldOf(def *loader.Field) *Field { return &h.ClassOf(def.Class()).Fields[def.Index()] }

// Get reads the field of o. For a static field, o is the class's mirror.
func (f *Field) Get(o *Object) Value {
	if f.Volatile {
		return Place{o.At(f.Offset)}.LoadVolatile(f.Kind)
	}
	return Place{o.At(f.Offset)}.Load(f.Kind)
}

// Set writes the field of o.
func (f *Field) Set(o *Object, v Value) {
	if f.Volatile {
		Place{o.At(f.Offset)}.StoreVolatile(f.Kind, v)
	} else {
		Place{o.At(f.Offset)}.Store(f.Kind, v)
	}
}

// Ref reads a reference field.
func (f *Field) Ref(o *Object) *Object { return f.Get(o).Ref }

// Int reads an int, short, char or byte field.
func (f *Field) Int(o *Object) int32 { return f.Get(o).Int() }

// Flag reads a boolean field as if it were not volatile.
//
//go:norace
func (f *Field) Flag(o *Object) bool { return *(*bool)(o.At(f.Offset)) }

// SetRef writes a reference field. A thread that finds v there sees what this one has put in it.
func (f *Field) SetRef(o, v *Object) {
	goruntime.StoreFence()
	f.Set(o, Ref(v))
}

// A Typed reads and writes a plain instance field with no look at its kind, which T must match.
type Typed[T Element] struct{ offset uintptr }

// TypedField finds a field of c or a superclass by name.
func TypedField[T Element](c *Class, name string) Typed[T] { return Typed[T]{c.Field(name).Offset} }

// Get reads the field of o.
//
//go:norace
func (f Typed[T]) Get(o *Object) T { return *(*T)(o.At(f.offset)) }

// Set writes the field of o.
//
//go:norace
func (f Typed[T]) Set(o *Object, v T) { *(*T)(o.At(f.offset)) = v }

// A Method is the run-time side of a method.
type Method struct {
	// Entry is the address at which compiled code calls it.
	Entry    atomic.Uintptr
	code     atomic.Pointer[Code]
	selector uint // where dispatch tables keep it

	Def   *loader.Method
	Class *Class
	// Args counts the arguments, with the receiver.
	Args int
	// Params has the kind of each of them, and Result is that of the result.
	Params []ir.Kind
	Result ir.Kind
	// RefArgs has a bit for each of the first arguments that is a reference.
	RefArgs uint32
	// Hidden keeps the method out of stack traces.
	Hidden bool
	// Polymorphic says that the method takes any arguments (JVMS §2.9.3).
	Polymorphic bool
	// Bypassed says that some call has been made a shortcut. The machine guards it.
	Bypassed bool
	// Overridden says that a subclass declares a namesake. Package code keeps and guards it.
	Overridden bool
}

// MethodOf returns the run-time side of a method.
func (h *Heap) MethodOf(def *loader.Method) *Method {
	c := h.ClassOf(def.Class())
	known := &c.methods[def.Index()]
	if m := known.Load(); m != nil {
		return m
	}
	m := &Method{Def: def, Class: c, selector: uint(h.serial.Add(1)), Polymorphic: def.IsSignaturePolymorphic()}
	m.readDescriptor()
	m.Entry.Store(h.interpreterEntry)
	m.Hidden = c.Def.IsHidden() || m.HasAnnotation("Ljdk/internal/vm/annotation/Hidden;")
	known.CompareAndSwap(nil, m)
	return known.Load()
}

func (m *Method) readDescriptor() {
	if m.Params = make([]ir.Kind, 0, 8); !m.Def.IsStatic() {
		m.Params = append(m.Params, ir.Ref)
	}
	for param := range classfile.ParamTypes(m.Def.Descriptor()) {
		m.Params = append(m.Params, ir.KindOf(string(param)))
	}
	m.Args, m.Result = len(m.Params), ir.KindOf(string(classfile.ReturnType(m.Def.Descriptor())))
	for i, kind := range m.Params {
		if kind == ir.Ref {
			m.RefArgs |= 1 << i
		}
	}
}

// MethodsInUse yields the declared methods that MethodOf has been asked for.
func (c *Class) MethodsInUse() iter.Seq[*Method] {
	return func(yield func(*Method) bool) {
		for i := range c.methods {
			if m := c.methods[i].Load(); m != nil && !yield(m) {
				return
			}
		}
	}
}

// HasAnnotation reports whether a method of the JDK's core has an annotation
// that takes no values. The VM heeds no one else's.
func (m *Method) HasAnnotation(descriptor string) bool {
	return m.Class.annotates(m.Def.Member(), descriptor)
}

// IsCallerSensitive reports whether the method may ask who has called it.
func (m *Method) IsCallerSensitive() bool {
	return m.HasAnnotation("Ljdk/internal/reflect/CallerSensitive;")
}

// HasAnnotation is like that of a Method.
func (f *Field) HasAnnotation(descriptor string) bool {
	return f.Class.annotates(&f.Class.Def.File().Fields[f.Def.Index()], descriptor)
}

func (c *Class) annotates(member *classfile.Member, descriptor string) bool {
	if l := c.Def.Loader(); l.Parent() != nil && l != l.System().Platform() {
		return false
	}
	attribute, _ := member.Attribute("RuntimeVisibleAnnotations")
	pool := c.Def.File().Pool
	for data := attribute.Data; len(data) >= 6; data = data[1:] {
		if data[4]|data[5] == 0 && pool.UTF8(int(data[2])<<8|int(data[3])) == descriptor {
			return true
		}
	}
	return false
}

// Code is what a call of the method runs now, or nil before the first call.
func (m *Method) Code() *Code { return m.code.Load() }

// Replace makes later calls run other code. Frames that are running keep theirs.
func (m *Method) Replace(code *Code) { m.code.Store(code) }

// String names the method as error messages do.
func (m *Method) String() string {
	if m == nil {
		return "a call from Go"
	}
	return m.Def.String()
}
