// Package mount presents loaders that were made in Go to Java code: as a
// ClassLoader, with resources whose URLs open even inside a nested jar.
package mount

import (
	"errors"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/sourceurl"
	"github.com/gojvm/gojvm/loader"
)

// Register adds the package's methods to a registry.
func Register(r *machine.Registry) {
	r.NewLoaderObject = func(t *machine.Thread, name string, parent *heap.Object) (*heap.Object, error) {
		return construct(t, goLoader, "(Ljava/lang/String;Ljava/lang/ClassLoader;)V", heap.Ref(t.VM().NewString(name)), heap.Ref(parent))
	}
	r.Class(goLoader, func(b *machine.Bindings) {
		b.Native("search", search)
		b.Native("locate", locate)
		b.Native("locations", locations)
	})
	registerArchives(r)
	registerBuiltInPaths(r)
}

func search(t *machine.Thread, a machine.Args) (heap.Value, error) {
	if a.Ref(1) == nil {
		return machine.Void(t.ThrowNull())
	}
	vm := t.VM()
	l, name, ownOnly := vm.LoaderOf(a.Ref(0)), vm.Symbol(a.Ref(1)), a.Bool(2)
	if strings.Contains(name, "/") {
		return machine.Void(t.ThrowWith(machine.ClassNotFoundException, "(Ljava/lang/String;)V", a[1]))
	}
	find := l.Find
	if ownOnly {
		find = l.FindOwn
	}
	c, err := find(t.Context, classfile.InternalName(name))
	return heap.Ref(vm.MirrorOf(c)), err
}

func locate(t *machine.Thread, a machine.Args) (heap.Value, error) {
	if a.Ref(1) == nil {
		return machine.Void(t.ThrowNull())
	}
	vm := t.VM()
	name := vm.GoString(a.Ref(1))
	found, err := resources(t, vm.LoaderOf(a.Ref(0)), name, a.Bool(2), a.Bool(3))
	if err != nil {
		return machine.Void(asIOException(t, err))
	}
	var urls []string
	for _, r := range found {
		mayBeReplaced := r.Loader != vm.System.App() && r.Loader != vm.System.Platform() && r.Loader != vm.System.Bootstrap()
		urls = append(urls, sourceurl.Entry(vm, r.Entry, name, mayBeReplaced))
	}
	return heap.Ref(vm.NewStrings(urls)), nil
}

func resources(t *machine.Thread, l *loader.Loader, name string, ownOnly, all bool) ([]loader.Resource, error) {
	switch {
	case ownOnly:
		return l.OwnResources(t.Context, name)
	case all:
		return l.Resources(t.Context, name)
	}
	first, err := l.Resource(t.Context, name)
	if first == nil {
		return nil, err
	}
	return []loader.Resource{*first}, nil
}

func locations(t *machine.Thread, a machine.Args) (heap.Value, error) {
	vm := t.VM()
	var urls []string
	for _, source := range vm.LoaderOf(a.Ref(0)).Sources() {
		urls = append(urls, sourceurl.Location(vm, source))
	}
	return heap.Ref(vm.NewStrings(urls)), nil
}

// asIOException throws a Go error, unless it already names a Java one.
func asIOException(t *machine.Thread, err error) error {
	if _, named := errors.AsType[*loader.Error](err); named {
		return err
	}
	return t.Throw("java/io/IOException", err.Error())
}
