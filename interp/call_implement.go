package interp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/loader"
)

// Implement makes an instance of an interface whose methods are written in Go.
// The implementation is one of:
//
//   - a function, if the interface has one abstract method;
//   - a map[string]any of functions, by method name with or without a descriptor;
//   - any other value, whose method Compare serves Java's compare, and so on.
//
// Every abstract method needs a function. Default methods, and those of Object,
// may have one. [Config].Natives says what the functions look like.
func (c *Class) Implement(ctx context.Context, implementation any) (Value, error) {
	return c.implement(ctx, implementation, false)
}

func (c *Class) implement(ctx context.Context, implementation any, bound bool) (Value, error) {
	return c.vm.visit(ctx, c.class, func(t *machine.Thread) (Value, error) {
		plan, err := c.plan(reflect.ValueOf(implementation))
		if err != nil {
			return Value{}, inPlace(err, "cannot implement %s", c)
		}
		o, err := c.instantiateAs(t, javaType{Class: c.class}, plan, bound)
		return c.vm.object(o), err
	})
}

func (im importer) function(x reflect.Value, to javaType, bound bool) (heap.Value, fit, error) {
	c := im.vm.classOf(to.Class)
	plan, err := c.plan(x)
	if err != nil {
		return heap.Value{}, 0, inPlace(err, "%s does not fit %s", x.Type(), typeName(to.Def.Descriptor()))
	}
	if im.trial {
		return heap.Value{}, exact, nil
	}
	o, err := c.instantiateAs(im.t, to, plan, bound)
	return heap.Ref(o), exact, err
}

// A plan says which function serves each method that is written in Go.
type plan struct {
	methods   []*loader.Method
	callbacks []callback
}

// overridable lists the methods that an implementation of the interface can have, and those it must.
func (c *Class) overridable() (all, abstract []*loader.Method) {
	def, seen := c.class.Def, map[string]bool{}
	for _, class := range lineage(def) {
		for _, m := range class.Methods() {
			key := m.Name() + m.Descriptor()
			if seen[key] || !m.Flags().Has(classfile.AccPublic) || m.Flags().Has(classfile.AccStatic|classfile.AccFinal) || m.Name() == constructorName {
				continue
			}
			seen[key] = true
			selected, inObject := def.LookupMethod(m.Name(), m.Descriptor()), def.Super().DeclaredMethod(m.Name(), m.Descriptor())
			if selected.Flags().Has(classfile.AccBridge) {
				continue
			}
			all = append(all, m)
			if selected.Flags().Has(classfile.AccAbstract) && (inObject == nil || !inObject.Flags().Has(classfile.AccPublic)) {
				abstract = append(abstract, m)
			}
		}
	}
	return all, abstract
}

func (c *Class) plan(implementation reflect.Value) (p plan, err error) {
	switch {
	case !c.class.Def.IsInterface():
		return p, mismatchf("it is not an interface")
	case !implementation.IsValid():
		return p, mismatchf("the implementation is nil")
	}
	all, abstract := c.overridable()
	functions, isMap := implementation.Interface().(map[string]any)
	unused := maps.Clone(functions)
	if implementation.Kind() == reflect.Func {
		differs := func(m *loader.Method) bool {
			return m.Name() != abstract[0].Name() || countParams(m.Descriptor()) != countParams(abstract[0].Descriptor())
		}
		if all = abstract; len(abstract) == 0 || slices.ContainsFunc(abstract, differs) {
			return p, mismatchf("it has %d abstract methods", len(abstract))
		}
	}
	for _, m := range all {
		name, required := classfile.DecodeString(m.Name()), slices.Contains(abstract, m)
		function, named := implementation, false
		if isMap {
			function = reflect.Value{}
			for _, key := range []string{name, name + paramsOf(m), name + m.Descriptor()} {
				if f, ok := functions[key]; ok {
					function, named = reflect.ValueOf(f), key != name
					delete(unused, key)
				}
			}
		} else if implementation.Kind() != reflect.Func {
			first, size := utf8.DecodeRuneInString(name)
			function = implementation.MethodByName(string(unicode.ToUpper(first)) + name[size:])
		}
		if !function.IsValid() && !required {
			continue
		}
		if !function.IsValid() {
			return p, mismatchf("there is no function for %s%s", name, m.Descriptor())
		}
		serving, err := newCallback(function)
		if err == nil {
			err = serving.suits(m.Descriptor(), countParams(m.Descriptor()))
		}
		isOverloaded := slices.ContainsFunc(all, func(other *loader.Method) bool { return other != m && other.Name() == m.Name() })
		if err == nil {
			p.methods, p.callbacks = append(p.methods, m), append(p.callbacks, serving)
		} else if required || named || !isOverloaded { // else it is meant for another of the name
			return p, inPlace(err, "%s%s", name, m.Descriptor())
		}
	}
	if len(unused) > 0 {
		return p, mismatchf("it has no method %s", strings.Join(slices.Sorted(maps.Keys(unused)), " or "))
	}
	return p, nil
}

// callbacksField holds an instance's functions. It is final and its class is
// hidden, so not even reflection can put something else there.
const callbacksField = "go$callbacks"

// implementedInGo marks the classes that implementationClass defines.
type implementedInGo bool

// instantiateAs converts the functions' results as the type arguments of iface have it.
func (c *Class) instantiateAs(t *machine.Thread, iface javaType, p plan, bound bool) (_ *heap.Object, err error) {
	for i, m := range p.methods {
		p.callbacks[i].bound = bound
		p.callbacks[i].result, err = resultType(t, iface, t.VM().Heap.MethodOf(m))
		if err != nil && !errors.Is(err, loader.ErrLinkage) { // which matters only if the method is called
			return nil, err
		}
	}
	return c.instantiate(t, p)
}

func (c *Class) instantiate(t *machine.Thread, p plan) (*heap.Object, error) {
	class, err := c.implementationClass(t, p.methods)
	if err == nil {
		err = t.Initialize(class)
	}
	if err != nil {
		return nil, err
	}
	o, err := t.NewObject(class)
	if err == nil {
		class.Fields[0].SetRef(o, heap.Box(t.VM().ObjectClass(), p.callbacks))
	}
	return o, err
}

// implementationClass is a hidden class beside the interface, in which the methods are native.
// It may also extend a class whose constructor need not run.
func (c *Class) implementationClass(t *machine.Thread, methods []*loader.Method) (*heap.Class, error) {
	var key []byte
	for _, m := range methods {
		key = fmt.Appendf(key, "%p", m)
	}
	if known, ok := c.implementations.Load(string(key)); ok {
		return known.(*heap.Class), nil
	}
	iface := c.class.Def
	super, interfaces := "java/lang/Object", []string{iface.Name()}
	if !iface.IsInterface() {
		super, interfaces = iface.Name(), nil
	}
	b := classfile.NewBuilder(classfile.Java8, classfile.AccFinal|classfile.AccSuper|classfile.AccSynthetic, iface.Name()+"$$Go", super, interfaces...)
	b.AddField(classfile.AccPrivate|classfile.AccFinal|classfile.AccTransient, callbacksField, "Ljava/lang/Object;")
	for _, m := range methods {
		b.AddMethod(classfile.AccPublic|classfile.AccNative, m.Name(), m.Descriptor())
	}
	data, err := b.Bytes()
	if err != nil {
		return nil, err
	}
	def, err := iface.Loader().Define(t.Context, "", data, loader.DefineOptions{Hidden: true, Host: iface, Domain: c.class})
	if err != nil {
		return nil, err
	}
	class := t.VM().Heap.ClassOf(def)
	*machine.ClassData[implementedInGo](class) = true
	known, _ := c.implementations.LoadOrStore(string(key), class)
	return known.(*heap.Class), nil
}

// implementationBody returns nil unless m is a method of an implementationClass.
func (vm *VM) implementationBody(m *heap.Method) machine.Native {
	if !m.Class.Def.IsHidden() || !bool(*machine.ClassData[implementedInGo](m.Class)) {
		return nil
	}
	return func(t *machine.Thread, args machine.Args) (heap.Value, error) {
		callbacks := m.Class.Fields[0].Ref(args.Ref(0))
		if callbacks == nil {
			return heap.Value{}, t.Throw(machine.UnsupportedOperationException, "the object was not made by Go")
		}
		return heap.Unbox[[]callback](callbacks)[m.Def.Index()].serve(vm, t, m, args[1:])
	}
}

// A nativeMethod is a method of an object that this package makes for its own ends.
type nativeMethod struct {
	name, descriptor string
	body             machine.Native // which is not given the receiver
}

// subclass makes an instance of an interface of the JDK, or of a class whose constructor need not run.
func (vm *VM) subclass(t *machine.Thread, class string, methods ...nativeMethod) (*heap.Object, error) {
	c := vm.classOf(vm.machine.JDKClass(class))
	var p plan
	for _, m := range methods {
		p.methods, p.callbacks = append(p.methods, c.class.Def.LookupMethod(m.name, m.descriptor)), append(p.callbacks, callback{native: m.body})
	}
	return c.instantiate(t, p)
}
