package lang

import (
	"cmp"
	"encoding/binary"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/loader"
)

const (
	fieldClass       = "java/lang/reflect/Field"
	methodClass      = "java/lang/reflect/Method"
	constructorClass = "java/lang/reflect/Constructor"

	visibleAnnotations     = "RuntimeVisibleAnnotations"
	visibleTypeAnnotations = "RuntimeVisibleTypeAnnotations"

	// The flags that have a meaning (JVMS tables 4.5-A and 4.6-A).
	fieldFlags  = 0x50df
	methodFlags = 0x1dff
)

// registerMembers binds the natives that make and describe reflective members.
// A member's slot is its position in the class file.
func registerMembers(r *machine.Registry) {
	r.Class("java/lang/Class", func(b *machine.Bindings) {
		b.Native("getDeclaredFields0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			return declared(t, a, fieldClass, a.Class(0).Def.Fields(), func(*loader.Field) bool { return true }, NewField)
		})
		b.Native("getDeclaredMethods0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			return declared(t, a, methodClass, a.Class(0).Def.Methods(), func(m *loader.Method) bool { return m.Name()[0] != '<' }, NewExecutable)
		})
		b.Native("getDeclaredConstructors0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			return declared(t, a, constructorClass, a.Class(0).Def.Methods(), isConstructor, NewExecutable)
		})
		b.Native("getRecordComponents0", newRecordComponents)
	})
	r.Class("java/lang/reflect/Executable", func(b *machine.Bindings) {
		b.Native("getParameters0", newParameters)
		b.Leaf("getTypeAnnotationBytes0", func(_ *machine.Thread, a machine.Args) heap.Value {
			m := ReflectedMethod(b.VM, a.Ref(0)).Def
			pool := m.Class().Pool()
			return heap.Ref(annotationBytes(b.VM, pool, pool.Declaration(m).AttributeTable, visibleTypeAnnotations))
		})
	})
	r.Class(fieldClass, func(b *machine.Bindings) {
		b.Leaf("getTypeAnnotationBytes0", func(_ *machine.Thread, a machine.Args) heap.Value {
			f := ReflectedField(a.Ref(0)).Def
			pool := f.Class().Pool()
			return heap.Ref(annotationBytes(b.VM, pool, pool.File().Fields[f.Index()].AttributeTable, visibleTypeAnnotations))
		})
	})
}

func isConstructor(m *loader.Method) bool { return m.Name() == "<init>" }

// declared lists the members of a class that are wanted or, if argument 1 says so, the public ones of them.
func declared[M interface{ Flags() classfile.Flags }](t *machine.Thread, a machine.Args, class string, members []M,
	wanted func(M) bool, reflect func(*machine.Thread, M) (*heap.Object, error),
) (heap.Value, error) {
	if err := a.Class(0).Def.Link(t.Context); err != nil {
		return heap.Value{}, err
	}
	c, err := t.InitializedClass(class)
	var objects []*heap.Object
	for i := 0; i < len(members) && err == nil; i++ {
		if m := members[i]; wanted(m) && (!a.Bool(1) || m.Flags().Has(classfile.AccPublic)) {
			var o *heap.Object
			o, err = reflect(t, m)
			objects = append(objects, o)
		}
	}
	if err != nil {
		return heap.Value{}, err
	}
	return heap.Ref(arrayOf(c, objects)), nil
}

// An instance is a new object whose fields are being filled by name.
type instance struct{ *heap.Object }

func newInstance(t *machine.Thread, class string) (instance, error) {
	c, err := t.InitializedClass(class)
	if err != nil {
		return instance{}, err
	}
	return instance{c.Allocate()}, nil
}

func (o instance) set(field string, v heap.Value)      { o.Class().Field(field).Set(o.Object, v) }
func (o instance) setRef(field string, v *heap.Object) { o.set(field, heap.Ref(v)) }

// describe fills what fields, methods, constructors and record components have in common.
func (o instance) describe(vm *machine.VM, pool *loader.Pool, attributes classfile.AttributeTable) {
	o.setRef("clazz", vm.MirrorOf(pool.Holder()))
	o.setRef("signature", signature(vm, pool.File(), attributes))
	o.setRef("annotations", annotationBytes(vm, pool, attributes, visibleAnnotations))
}

func signature(vm *machine.VM, file *classfile.Class, attributes classfile.AttributeTable) *heap.Object {
	if file.Major < classfile.Java5 {
		return nil
	}
	return optionalString(vm, attributes.Signature())
}

// internedName is needed because reflection compares names by identity.
func internedName(vm *machine.VM, owner *loader.Class, name string) *heap.Object {
	return vm.Literal(vm.Heap.ClassOf(owner), name)
}

// NewField makes a java.lang.reflect.Field.
func NewField(t *machine.Thread, f *loader.Field) (*heap.Object, error) {
	vm, owner := t.VM(), f.Class()
	fieldType, err := t.TypeIn(owner, classfile.Type(f.Descriptor()))
	if err != nil {
		return nil, err
	}
	o, err := newInstance(t, fieldClass)
	if err != nil {
		return nil, err
	}
	pool := owner.Pool()
	o.describe(vm, pool, pool.File().Fields[f.Index()].AttributeTable)
	o.set("slot", heap.Int(f.Index()))
	o.setRef("name", internedName(vm, owner, f.Name()))
	o.setRef("type", vm.MirrorOf(fieldType))
	o.set("modifiers", heap.Int(uint16(f.Flags()&fieldFlags)))
	o.set("trustedFinal", heap.Bool(isTrustedFinal(f)))
	return o.Object, nil
}

// isTrustedFinal reports whether not even reflection may write the field.
func isTrustedFinal(f *loader.Field) bool {
	return f.Flags().Has(classfile.AccFinal) && (f.IsStatic() || f.Class().IsHidden() || recordComponents(f.Class().File()) != nil)
}

// NewExecutable makes a Method or Constructor.
func NewExecutable(t *machine.Thread, m *loader.Method) (*heap.Object, error) {
	vm, owner, pool := t.VM(), m.Class(), m.Class().Pool()
	attributes := pool.Declaration(m).AttributeTable
	params, result, err := t.Signature(owner, m.Descriptor())
	if err != nil {
		return nil, err
	}
	names, _ := m.Member().Exceptions()
	thrown := make([]*loader.Class, len(names))
	for i, name := range names {
		if thrown[i], err = owner.Need(t.Context, name); err != nil {
			return nil, err
		}
	}
	class := methodClass
	if isConstructor(m) {
		class = constructorClass
	}
	o, err := newInstance(t, class)
	if err != nil {
		return nil, err
	}
	o.describe(vm, pool, attributes)
	o.set("slot", heap.Int(m.Index()))
	o.set("modifiers", heap.Int(uint16(m.Flags()&methodFlags)))
	o.setRef("parameterTypes", params)
	o.setRef("exceptionTypes", vm.Mirrors(thrown))
	o.setRef("parameterAnnotations", annotationBytes(vm, pool, attributes, "RuntimeVisibleParameterAnnotations"))
	if !isConstructor(m) {
		o.setRef("name", internedName(vm, owner, m.Name()))
		o.setRef("returnType", result)
		o.setRef("annotationDefault", annotationBytes(vm, pool, attributes, "AnnotationDefault"))
	}
	return o.Object, nil
}

func declarationOf(member *heap.Object) (*heap.Class, int) {
	c := member.Class()
	return heap.ClassOfMirror(c.Field("clazz").Ref(member)), int(c.Field("slot").Int(member))
}

// ReflectedField is the field that a java.lang.reflect.Field stands for.
func ReflectedField(field *heap.Object) *heap.Field {
	c, slot := declarationOf(field)
	return &c.Fields[slot]
}

// ReflectedMethod is the method that a Method or Constructor stands for.
func ReflectedMethod(vm *machine.VM, executable *heap.Object) *heap.Method {
	c, slot := declarationOf(executable)
	return vm.Heap.MethodOf(c.Def.Methods()[slot])
}

func newParameters(t *machine.Thread, a machine.Args) (heap.Value, error) {
	const parameterClass = "java/lang/reflect/Parameter"
	vm, member := t.VM(), ReflectedMethod(t.VM(), a.Ref(0)).Def.Member()
	attribute, ok := member.Attribute("MethodParameters")
	if !ok {
		return heap.Value{}, nil
	}
	parameters, err := member.MethodParameters()
	if err != nil {
		return machine.Void(t.Throw(machine.IllegalArgumentException, "Constant pool index out of bounds"))
	}
	objects := make([]*heap.Object, len(parameters))
	for i, p := range parameters {
		var name *heap.Object
		if binary.BigEndian.Uint16(attribute.Data[1+4*i:]) != 0 { // an empty name is malformed, unlike none (JVMS §4.7.24)
			name = vm.NewString(p.Name)
		}
		objects[i], err = t.Construct(parameterClass, "(Ljava/lang/String;ILjava/lang/reflect/Executable;I)V",
			heap.Ref(name), heap.Int(uint16(p.Flags)), a[0], heap.Int(i))
		if err != nil {
			return heap.Value{}, err
		}
	}
	return heap.Ref(arrayOf(vm.JDKClass(parameterClass), objects)), nil
}

// recordComponents is nil unless the file, which may be nil, is a record class's.
func recordComponents(file *classfile.Class) []classfile.RecordComponent {
	if file == nil || file.Major < classfile.Java16 || file.SuperName() != "java/lang/Record" {
		return nil
	}
	components, _ := file.Record()
	return components
}

func newRecordComponents(t *machine.Thread, a machine.Args) (heap.Value, error) {
	const componentClass = "java/lang/reflect/RecordComponent"
	vm, owner := t.VM(), a.Class(0).Def
	if recordComponents(owner.File()) == nil {
		return heap.Value{}, nil
	}
	var objects []*heap.Object
	pool := owner.Pool()
	for _, component := range recordComponents(pool.File()) {
		componentType, err := t.TypeIn(owner, classfile.Type(component.Descriptor))
		if err != nil {
			return heap.Value{}, err
		}
		var accessor *heap.Object
		if m := owner.DeclaredMethod(component.Name, "()"+component.Descriptor); m != nil {
			accessor, err = NewExecutable(t, m)
		}
		o, failure := newInstance(t, componentClass)
		if err = cmp.Or(err, failure); err != nil {
			return heap.Value{}, err
		}
		o.describe(vm, pool, component.AttributeTable)
		o.setRef("name", internedName(vm, owner, component.Name))
		if generic := component.Signature(); generic != "" {
			o.setRef("signature", internedName(vm, owner, generic)) // as on HotSpot
		}
		o.setRef("type", vm.MirrorOf(componentType))
		o.setRef("accessor", accessor)
		o.setRef("typeAnnotations", annotationBytes(vm, pool, component.AttributeTable, visibleTypeAnnotations))
		objects = append(objects, o.Object)
	}
	return heap.Ref(arrayOf(vm.JDKClass(componentClass), objects)), nil
}
