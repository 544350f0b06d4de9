package mount

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
	"github.com/gojvm/gojvm/interp/internal/natives/sourceurl"
)

// registerBuiltInPaths shows Java what the JDK's loaders have here and not on
// HotSpot: nested jars on the class path, and the extension folders.
func registerBuiltInPaths(r *machine.Registry) {
	r.Class("jdk/internal/loader/BuiltinClassLoader", func(b *machine.Bindings) {
		b.Replace("findResourceOnClassPath", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			path, name := pathOnlyGoReads(b.VM, a.Ref(0)), b.VM.GoString(a.Ref(1))
			if path == nil {
				return t.CallOriginal(a...)
			}
			if e, found := path.Find(name); found {
				return sourceurl.Object(t, sourceurl.Entry(b.VM, e, name, false))
			}
			return heap.Value{}, nil
		})
		b.Replace("findResourcesOnClassPath", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			if path := pathOnlyGoReads(b.VM, a.Ref(0)); path != nil {
				return enumerate(t, path, b.VM.GoString(a.Ref(1)))
			}
			return t.CallOriginal(a...)
		})
	})
	r.Class("jdk/internal/loader/URLClassPath", func(b *machine.Bindings) {
		if limitsFiles(b.VM) {
			b.Replace("toFileURL", urlIfPermitted)
		}
	})
	r.Class("jdk/internal/loader/ClassLoaders$PlatformClassLoader", func(b *machine.Bindings) {
		if hasExtensions(b.VM) {
			b.Replace("<init>", constructPlatformLoader)
		}
	})
	r.Class("java/util/ServiceLoader$LazyClassPathLookupIterator", func(b *machine.Bindings) {
		if hasExtensions(b.VM) {
			b.Replace("nextProviderClass", nextProviderClass)
		}
	})
}

func limitsFiles(vm *machine.VM) bool { return machine.Shared[host.Policy](vm).LimitFiles }

// urlIfPermitted passes over an element that the VM may not look at, which is an
// absent one, or the working directory that the library takes an empty path for.
func urlIfPermitted(t *machine.Thread, a machine.Args) (heap.Value, error) {
	url, err := t.CallOriginal(a...)
	if thrown, ok := errors.AsType[*machine.Exception](err); ok && thrown.Object.Class().Def.Name() == "java/lang/SecurityException" {
		return heap.Value{}, nil
	}
	return url, err
}

// pathOnlyGoReads returns the path of a built-in loader if the class library would get it wrong: by
// failing to open an element, by being refused an absent one, or by taking none for the working directory.
func pathOnlyGoReads(vm *machine.VM, object *heap.Object) *classpath.Path {
	var path *classpath.Path
	switch {
	case object == machine.LoaderObject(vm.System.App()):
		path = vm.System.ClassPath()
	case object == machine.LoaderObject(vm.System.Platform()):
		path = vm.System.ExtPath()
	default:
		return nil
	}
	sources := path.Sources()
	if len(sources) == 0 || vm.Options.Loading.ClassPath == "" || limitsFiles(vm) ||
		slices.ContainsFunc(sources, func(s *classpath.Source) bool { return !sourceurl.JavaCanRead(s) }) {
		return path
	}
	return nil
}

func enumerate(t *machine.Thread, path *classpath.Path, name string) (heap.Value, error) {
	list, err := t.Construct("java/util/Vector", "()V")
	if err != nil {
		return heap.Value{}, err
	}
	for _, e := range path.FindAll(name) {
		url, err := sourceurl.Object(t, sourceurl.Entry(t.VM(), e, name, false))
		if err == nil {
			_, err = t.CallMethod("java/util/Vector", "addElement", "(Ljava/lang/Object;)V", heap.Ref(list), url)
		}
		if err != nil {
			return heap.Value{}, err
		}
	}
	return t.CallMethod("java/util/Vector", "elements", "()Ljava/util/Enumeration;", heap.Ref(list))
}

func hasExtensions(vm *machine.VM) bool { return len(vm.System.ExtPath().Sources()) > 0 }

// constructPlatformLoader gives the loader a class path, for resources and signed jars.
func constructPlatformLoader(t *machine.Thread, a machine.Args) (heap.Value, error) {
	vm, object := t.VM(), a.Ref(0)
	if _, err := t.CallOriginal(a...); err != nil {
		return heap.Value{}, err
	}
	var files []string
	for _, source := range vm.System.ExtPath().Sources() {
		files = append(files, source.File())
	}
	const skipEmptyElements = true
	path, err := t.Construct("jdk/internal/loader/URLClassPath", "(Ljava/lang/String;Z)V",
		heap.Ref(vm.NewString(strings.Join(files, string(os.PathListSeparator)))), heap.Bool(skipEmptyElements))
	if err == nil {
		object.Class().Field("ucp").SetRef(object, path)
	}
	return machine.Void(err)
}

// nextProviderClass makes ServiceLoader ask the platform loader, which it believes to have no class path.
func nextProviderClass(t *machine.Thread, a machine.Args) (heap.Value, error) {
	vm, iterator := t.VM(), a.Ref(0)
	field := func(o *heap.Object, name string) *heap.Object { return o.Class().Field(name).Ref(o) }
	services, platform := field(iterator, "this$0"), machine.LoaderObject(vm.System.Platform())
	if field(iterator, "configs") == nil && field(services, "loader") == platform {
		name := "META-INF/services/" + heap.ClassOfMirror(field(services, "service")).String()
		configs, err := t.CallMethod("java/lang/ClassLoader", "getResources", "(Ljava/lang/String;)Ljava/util/Enumeration;",
			heap.Ref(platform), heap.Ref(vm.NewString(name)))
		if err != nil {
			return heap.Value{}, err
		}
		iterator.Class().Field("configs").SetRef(iterator, configs.Ref)
	}
	return t.CallOriginal(heap.Ref(iterator))
}
