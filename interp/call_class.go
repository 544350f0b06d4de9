package interp

import (
	"context"
	"fmt"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/loader"
)

// A Class is a Java class or interface in one VM. Each has one Class, so pointers
// can be compared. As an argument it stands for its java.lang.Class object.
//
// Go code reaches all members of a class, private ones too, unless the class is
// in a named module, as the JDK's are. There it reaches the public members.
type Class struct {
	vm    *VM
	class *heap.Class

	overloads       sync.Map                               // by the name that was asked for: []*overload
	implementations sync.Map                               // by the methods that are written in Go: *heap.Class
	properties      sync.Map                               // by the type of a struct: []property
	members         memberTable                            // of bindings, for instances of this class
	supertypes      atomic.Pointer[map[string]*heap.Class] // by name
}

func (vm *VM) classOf(class *heap.Class) *Class {
	if c, ok := class.Host.Load().(*Class); ok {
		return c
	}
	class.Host.CompareAndSwap(nil, &Class{vm: vm, class: class})
	return class.Host.Load().(*Class)
}

// Class loads a class from the JDK, the class path or the module path, by a name such
// as "java.util.Map$Entry". The class is initialized when a member is first used.
func (vm *VM) Class(ctx context.Context, name string) (*Class, error) {
	c, err := vm.loadClass(ctx, vm.machine.System.App(), name)
	if skipped := vm.machine.System.ClassPath().Skipped(); isNotFound(err) && len(skipped) > 0 {
		err = fmt.Errorf("%w (left out of the class path: %v)", err, skipped)
	}
	return c, err
}

func (vm *VM) loadClass(ctx context.Context, l *loader.Loader, name string) (c *Class, err error) {
	_, err = vm.visit(ctx, nil, func(t *machine.Thread) (Value, error) {
		def, err := l.Load(t.Context, symbolOfClass(name))
		if err == nil {
			err = def.Link(t.Context)
		}
		if err == nil {
			c = vm.classOf(vm.machine.Heap.ClassOf(def))
		}
		return Value{}, err
	})
	if err != nil {
		return nil, err
	}
	return c, nil
}

func symbolOfClass(name string) string { return classfile.EncodeString(classfile.InternalName(name)) }

// String returns the name that Class.getName gives.
func (c *Class) String() string { return nameOf(c.class) }

func nameOf(c *heap.Class) string { return classfile.DecodeString(c.String()) }

// Loader returns the class's defining loader.
func (c *Class) Loader() *loader.Loader { return c.class.Def.Loader() }

// IsInstance reports whether v is an instance of the class, which null is not.
func (c *Class) IsInstance(v Value) bool { return v.vm == c.vm && v.ref.InstanceOf(c.class) }

// New makes an instance, with the constructor that suits the arguments.
func (c *Class) New(ctx context.Context, args ...any) (Value, error) {
	return c.callByName(ctx, constructorName, nil, args)
}

// Call calls a static method. The name may include a descriptor; see [Class.Method].
func (c *Class) Call(ctx context.Context, name string, args ...any) (Value, error) {
	return c.callByName(ctx, name, nil, args)
}

// Get reads a static field.
func (c *Class) Get(ctx context.Context, name string) (Value, error) { return c.get(ctx, name, nil) }

// Set writes a static field that is not final.
func (c *Class) Set(ctx context.Context, name string, x any) error { return c.set(ctx, name, nil, x) }

func (c *Class) get(ctx context.Context, name string, instance *heap.Object) (Value, error) {
	return c.vm.visit(ctx, c.class, func(t *machine.Thread) (Value, error) {
		f, holder, err := c.field(t, name, instance)
		if err != nil {
			return Value{}, err
		}
		return c.vm.wrap(f.Get(holder), f.Kind), nil
	})
}

func (c *Class) set(ctx context.Context, name string, instance *heap.Object, x any) error {
	_, err := c.vm.visit(ctx, c.class, func(t *machine.Thread) (Value, error) {
		f, holder, err := c.field(t, name, instance)
		if err != nil {
			return Value{}, err
		}
		if f.Def.Flags().Has(classfile.AccFinal) {
			return Value{}, fmt.Errorf("the field %s is final", f.Def)
		}
		declared, err := fieldType(t, javaType{Class: c.class}, f)
		if err != nil {
			return Value{}, err
		}
		v, _, err := importer{vm: c.vm, t: t, from: f.Class}.convert(reflect.ValueOf(x), declared)
		if err != nil {
			return Value{}, inPlace(err, "the field %s", f.Def)
		}
		f.Set(holder, v)
		return Value{}, nil
	})
	return err
}

// field finds a field and the object that holds it. It is static if there is no instance.
func (c *Class) field(t *machine.Thread, name string, instance *heap.Object) (*heap.Field, *heap.Object, error) {
	symbol := classfile.EncodeString(name)
	for _, class := range lineage(c.class.Def) {
		for _, def := range class.Fields() {
			if def.Name() != symbol || def.IsStatic() != (instance == nil) || !isReachable(class, def.Flags()) {
				continue
			}
			f := t.VM().Heap.FieldOf(def)
			if instance != nil {
				return f, instance, nil
			}
			return f, t.VM().Mirror(f.Class), t.Initialize(f.Class)
		}
	}
	return nil, nil, &MemberError{Class: c.String(), Member: name, sort: staticOrInstance(instance == nil) + " field"}
}

func staticOrInstance(static bool) string {
	if static {
		return "static"
	}
	return "instance"
}

// lineage lists a class, its superclasses and then its interfaces.
func lineage(def *loader.Class) (classes []*loader.Class) {
	for c := def; c != nil; c = c.Super() {
		classes = append(classes, c)
	}
	return append(classes, def.AllInterfaces()...)
}

func isReachable(class *loader.Class, member classfile.Flags) bool {
	return member.Has(classfile.AccPublic) || !class.Module().IsNamed()
}

// typeIn resolves a type that a member of c declares.
func typeIn(t *machine.Thread, c *heap.Class, declared classfile.Type) (*heap.Class, error) {
	def, err := t.TypeIn(c.Def, declared)
	if err != nil {
		return nil, err
	}
	return t.VM().Heap.ClassOf(def), nil
}

// typeName spells a field descriptor as Java source does.
func typeName(descriptor string) string {
	return classfile.DecodeString(classfile.Type(descriptor).String())
}
