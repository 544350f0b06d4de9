package lang

import (
	"cmp"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/sourceurl"
	"github.com/gojvm/gojvm/loader"
)

// registerBuiltInLoaders makes the JDK's platform and app loaders find classes in Go.
func registerBuiltInLoaders(r *machine.Registry) {
	r.Class("jdk/internal/loader/BuiltinClassLoader", func(b *machine.Bindings) {
		vm := b.VM
		b.Replace("loadClassOrNull(Ljava/lang/String;Z)Ljava/lang/Class;", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			if a.Ref(1) == nil {
				return t.CallOriginal(a...)
			}
			return findOrNull(t, a.Ref(1), vm.LoaderOf(a.Ref(0)).Find)
		})
		b.Replace("findClassInModuleOrNull", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			l, name := vm.LoaderOf(a.Ref(0)), classfile.InternalName(vm.Symbol(a.Ref(2)))
			if !strings.HasPrefix(l.ModuleOf(path.Dir(name)).Location(), "jrt:/") {
				return t.CallOriginal(a...)
			}
			return findOrNull(t, a.Ref(2), l.FindOwn)
		})
	})
	// Agents and some frameworks extend the class path of the running app loader.
	r.Class("jdk/internal/loader/URLClassPath", func(b *machine.Bindings) {
		b.Replace("addURL", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			if app := machine.LoaderObject(b.VM.System.App()); app != nil && a.Ref(1) != nil && app.Class().Field("ucp").Ref(app) == a.Ref(0) {
				if err := appendToClassPath(t, a.Ref(1)); err != nil {
					return heap.Value{}, err
				}
			}
			return t.CallOriginal(a...)
		})
	})
	r.Class("jdk/internal/loader/BootLoader", bindBootLoader)
	registerPackages(r)
}

func appendToClassPath(t *machine.Thread, location *heap.Object) error {
	text, err := t.CallMethod("java/net/URL", "toString", "()Ljava/lang/String;", heap.Ref(location))
	if parsed, invalid := url.Parse(t.VM().GoString(text.Ref)); err == nil && invalid == nil && parsed.Scheme == "file" {
		_ = t.VM().System.ClassPath().AppendFile(cmp.Or(parsed.Path, parsed.Opaque)) // java skips what it cannot open
	}
	return err
}

func bindBootLoader(b *machine.Bindings) {
	vm, boot := b.VM, b.VM.System.Bootstrap()
	b.Native("setBootLoaderUnnamedModule0", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		vm.BindModule(boot.UnnamedModule(), a.Ref(0))
		return heap.Value{}, nil
	})
	b.Native("getSystemPackageNames", func(*machine.Thread, machine.Args) (heap.Value, error) {
		packages := map[string]bool{}
		for c := range boot.Classes() {
			if packageLocation(c) != "" {
				packages[c.Package()] = true
			}
		}
		delete(packages, "")
		return heap.Ref(vm.NewStrings(slices.Sorted(maps.Keys(packages)))), nil
	})
	b.Native("getSystemPackageLocation", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		name := vm.Symbol(a.Ref(0))
		for c := range boot.Classes() {
			if c.Package() == name && packageLocation(c) != "" {
				return heap.Ref(vm.NewString(packageLocation(c))), nil
			}
		}
		return heap.Value{}, nil
	})
}

// packageLocation is where the bootstrap loader has found a class's package.
// It is empty for a generated one, such as a proxy's, which then is not listed.
func packageLocation(c *loader.Class) string {
	if source := c.Source().Source; !c.Module().IsNamed() && source != nil {
		return source.Location()
	}
	return c.Module().Location()
}

// ProtectionDomain is that of a class. For one that a Go loader has defined, it is made when first asked for.
func ProtectionDomain(t *machine.Thread, c *heap.Class) (*heap.Object, error) {
	for c.Component != nil {
		c = c.Component
	}
	if c.Def.Domain() != nil || c.Def.Source().Source == nil {
		return DomainOf(t, c.Def.Loader(), c.Def.Domain(), c.Def.Source())
	}
	known := &machine.ClassData[classData](c).domain
	if known.Load() == nil {
		domain, err := DomainOf(t, c.Def.Loader(), nil, c.Def.Source())
		if err != nil {
			return nil, err
		}
		known.CompareAndSwap(nil, domain)
	}
	return known.Load(), nil
}

// DomainOf is the protection domain of a class that l defines with that loader.DefineOptions.Domain and origin.
func DomainOf(t *machine.Thread, l *loader.Loader, given any, origin loader.Origin) (*heap.Object, error) {
	switch domain := given.(type) {
	case *heap.Object:
		return domain, nil
	case *heap.Class: // a class that the VM has spun shares that of its host
		return ProtectionDomain(t, domain)
	}
	source, loaderObject := origin.Source, machine.LoaderObject(l)
	const secureLoader = "java/security/SecureClassLoader"
	if !loaderObject.InstanceOf(t.VM().JDKClass(secureLoader)) {
		return nil, nil
	}
	if source == nil {
		return t.VM().JDKClass("java/lang/ClassLoader").Field("defaultDomain").Ref(loaderObject), nil
	}
	location, err := sourceurl.Object(t, sourceurl.Location(t.VM(), source))
	if err != nil {
		return nil, err
	}
	code, err := t.Construct("java/security/CodeSource", "(Ljava/net/URL;[Ljava/security/CodeSigner;)V", location, heap.Ref(nil))
	if err != nil {
		return nil, err
	}
	domain, err := t.CallMethod(secureLoader, "getProtectionDomain", "(Ljava/security/CodeSource;)Ljava/security/ProtectionDomain;",
		heap.Ref(loaderObject), heap.Ref(code))
	return domain.Ref, err
}
