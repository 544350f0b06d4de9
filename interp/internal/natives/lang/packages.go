package lang

import (
	"context"
	"errors"
	"strings"
	"sync"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/sourceurl"
	"github.com/gojvm/gojvm/loader"
)

// unannounced holds, for a Go loader, a class of each package that Java has not
// been told of. Few programs ask, so Package objects are made only when one does.
type unannounced struct {
	sync.Mutex
	seen    map[string]bool
	classes []*loader.Class
}

func registerPackages(r *machine.Registry) {
	r.OnDefined(func(_ context.Context, vm *machine.VM, c *loader.Class) {
		if c.Domain() != nil || c.Loader() == vm.System.Bootstrap() {
			return
		}
		pending := machine.LoaderData[unannounced](c.Loader())
		pending.Lock()
		defer pending.Unlock()
		if pending.seen == nil {
			pending.seen = map[string]bool{}
		}
		if !pending.seen[c.Package()] {
			pending.seen[c.Package()], pending.classes = true, append(pending.classes, c)
		}
	})
	r.Class("java/lang/ClassLoader", func(b *machine.Bindings) {
		const readers = "getDefinedPackage packages definePackage(Ljava/lang/String;Ljava/lang/Module;)Ljava/lang/Package;"
		b.Replace(readers, func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			if err := announcePackages(t, a.Ref(0)); err != nil {
				return heap.Value{}, err
			}
			return t.CallOriginal(a...)
		})
	})
}

func announcePackages(t *machine.Thread, loaderObject *heap.Object) error {
	pending := machine.LoaderData[unannounced](t.VM().LoaderOf(loaderObject))
	pending.Lock()
	classes := pending.classes
	pending.Unlock()
	// Threads may define the same packages at once, but none goes on before they exist.
	for _, c := range classes {
		err := definePackage(t, loaderObject, c)
		if thrown, ok := errors.AsType[*machine.Exception](err); err != nil && (!ok || !thrown.IsA(machine.IllegalArgumentException)) {
			return err
		}
	}
	pending.Lock()
	defer pending.Unlock()
	if len(classes) > 0 && len(pending.classes) >= len(classes) && pending.classes[0] == classes[0] {
		pending.classes = pending.classes[len(classes):]
	}
	return nil
}

// definePackage defines the package of a class, with what its jar's manifest says.
func definePackage(t *machine.Thread, loaderObject *heap.Object, c *loader.Class) error {
	vm, source := t.VM(), c.Source().Source
	classLoader := vm.JDKClass("java/lang/ClassLoader")
	args := []heap.Value{heap.Ref(loaderObject), heap.Ref(vm.NewString(classfile.BinaryName(c.Package())))}
	if c.Module().IsNamed() || c.Package() == "" {
		_, err := t.CallBytecode(classLoader.Method("definePackage", "(Ljava/lang/String;Ljava/lang/Module;)Ljava/lang/Package;"),
			append(args, heap.Ref(vm.ModuleObject(c.Module())))...)
		return err
	}
	var manifest *classpath.Manifest
	if source != nil && source.Kind() != classpath.Directory {
		manifest, _ = source.Manifest() // a broken one has stopped the class from loading
	}
	for _, header := range []string{
		"Specification-Title", "Specification-Version", "Specification-Vendor",
		"Implementation-Title", "Implementation-Version", "Implementation-Vendor",
	} {
		var value *heap.Object
		if text, ok := manifest.PackageAttribute(c.Package(), header); ok {
			value = vm.NewString(text)
		}
		args = append(args, heap.Ref(value))
	}
	var sealBase heap.Value
	var err error
	if manifest.Sealed(c.Package()) {
		sealBase, err = sourceurl.Object(t, sourceurl.Location(vm, source))
	}
	if err == nil {
		descriptor := "(" + strings.Repeat("Ljava/lang/String;", len(args)-1) + "Ljava/net/URL;)Ljava/lang/Package;"
		_, err = t.Call(classLoader.Method("definePackage", descriptor), append(args, sealBase)...)
	}
	return err
}
