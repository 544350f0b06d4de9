package lang

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/loader"
)

// The flags of ClassLoader.defineClass0.
const (
	defineNestmate = 1 << iota
	defineHidden
	defineStrong
)

func registerClassLoader(r *machine.Registry) {
	r.Class("java/lang/ClassLoader", func(b *machine.Bindings) {
		vm := b.VM
		b.Nothing("registerNatives")
		b.Native("defineClass0", defineForLookup)
		b.Native("defineClass1", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			data, err := ClassBytes(t, a.Ref(2), a.Int(3), a.Int(4))
			if err != nil {
				return heap.Value{}, err
			}
			return Define(t, a.Ref(0), a.Ref(1), data, definedFrom(vm, a.Ref(5), a.Ref(6)))
		})
		b.Native("defineClass2", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			address := vm.JDKClass("java/nio/Buffer").Field("address").Get(a.Ref(2)).Bits
			data := bytes.Clone(heap.PlaceAt(nil, address+a.Long(3)).Bytes(a.Int(4)))
			return Define(t, a.Ref(0), a.Ref(1), data, definedFrom(vm, a.Ref(5), a.Ref(6)))
		})
		b.Native("findBootstrapClass", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			return findOrNull(t, a.Ref(0), vm.System.Bootstrap().Load)
		})
		b.Leaf("findLoadedClass0", func(_ *machine.Thread, a machine.Args) heap.Value {
			return heap.Ref(vm.MirrorOf(vm.LoaderOf(a.Ref(0)).Loaded(classfile.InternalName(vm.Symbol(a.Ref(1))))))
		})
		b.Native("retrieveDirectives", assertionDirectives)
	})
}

// findOrNull loads a class by its binary name, and answers null for a miss.
func findOrNull(t *machine.Thread, binaryName *heap.Object, find func(context.Context, string) (*loader.Class, error)) (heap.Value, error) {
	name := t.VM().Symbol(binaryName)
	if name == "" || name[0] == '[' || strings.Contains(name, "/") {
		return heap.Value{}, nil
	}
	c, err := find(t.Context, classfile.InternalName(name))
	if errors.Is(err, loader.ErrNotFound) {
		return heap.Value{}, nil
	}
	return heap.Ref(t.VM().MirrorOf(c)), err
}

// ClassBytes copies part of a byte array, since a class keeps its bytes.
func ClassBytes(t *machine.Thread, array *heap.Object, offset, length int) ([]byte, error) {
	switch {
	case array == nil:
		return nil, t.ThrowNull()
	case offset < 0 || length < 0 || offset+length > array.Len():
		return nil, t.Throw(machine.ArrayIndexOutOfBoundsException,
			fmt.Sprintf("Array region %d..%d out of bounds for length %d", offset, offset+length, array.Len()))
	}
	return bytes.Clone(array.Bytes()[offset : offset+length]), nil
}

func definedFrom(vm *machine.VM, domain, source *heap.Object) loader.DefineOptions {
	return loader.DefineOptions{Domain: domain, Source: loader.Origin{Location: vm.GoString(source)}}
}

// Define defines a class for Java code. The loader and the name may be null.
func Define(t *machine.Thread, loaderObject, name *heap.Object, data []byte, options loader.DefineOptions) (heap.Value, error) {
	vm := t.VM()
	if loaderObject != nil && loaderObject.Class().Def.Name() == "jdk/internal/reflect/DelegatingClassLoader" &&
		loaderObject.Class().Def.Loader() == vm.System.Bootstrap() {
		options.Trusted = true // the accessors that reflection generates do not verify
	}
	c, err := vm.LoaderOf(loaderObject).Define(t.Context, classfile.InternalName(vm.Symbol(name)), data, options)
	return heap.Ref(vm.MirrorOf(c)), err
}

// defineForLookup serves Lookup.defineClass and defineHiddenClass, and so lambdas and lambda forms.
func defineForLookup(t *machine.Thread, a machine.Args) (heap.Value, error) {
	loaderObject, host, name, initialize, flags, classData := a.Ref(0), a.Class(1), a.Ref(2), a.Bool(7), a.Int(8), a.Ref(9)
	data, err := ClassBytes(t, a.Ref(3), a.Int(4), a.Int(5))
	if err != nil {
		return heap.Value{}, err
	}
	mirror, err := Define(t, loaderObject, name, data, loader.DefineOptions{
		Source: loader.Origin{Location: host.String()}, Domain: a.Ref(6), Host: host.Def,
		Hidden: flags&defineHidden != 0, Nestmate: flags&defineNestmate != 0, Strong: flags&defineStrong != 0,
		// Only the JDK has a lookup into this package, and what it spins there are its accessors.
		Trusted: loaderObject == nil && host.Def.Package() == "java/lang/invoke",
	})
	if err != nil {
		return heap.Value{}, err
	}
	instance{mirror.Ref}.setRef("classData", classData)
	c := heap.ClassOfMirror(mirror.Ref)
	if flags&defineStrong != 0 {
		c.Strong = true
	}
	if initialize {
		return mirror, t.Initialize(c)
	}
	return mirror, c.Def.Link(t.Context)
}

func assertionDirectives(t *machine.Thread, _ machine.Args) (heap.Value, error) {
	vm := t.VM()
	o, err := newInstance(t, "java/lang/AssertionStatusDirectives")
	if err != nil {
		return heap.Value{}, err
	}
	list := func(namesField, statusField string, packages bool) {
		var names []string
		var statuses []byte
		for _, rule := range vm.Options.Assertions {
			if name, isPackage := strings.CutSuffix(rule.Name, "..."); rule.Name == "" {
				o.set("deflt", heap.Bool(rule.Enabled))
			} else if isPackage == packages {
				names, statuses = append(names, name), append(statuses, byte(heap.Bool(rule.Enabled).Bits))
			}
		}
		enabled := vm.ArrayOf(heap.KindBoolean).AllocateArray(len(statuses))
		copy(enabled.Bytes(), statuses)
		o.setRef(namesField, vm.NewStrings(names))
		o.setRef(statusField, enabled)
	}
	list("classes", "classEnabled", false)
	list("packages", "packageEnabled", true)
	return heap.Ref(o.Object), nil
}
