package machine

import (
	"context"
	"errors"
	"fmt"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/loader"
)

// Mount is LoaderObject for a caller that has a thread to make the object on.
func (t *Thread) Mount(l *loader.Loader) (*heap.Object, error) {
	if object := boundObject(l); object != nil || heap.IsBuiltIn(l) {
		return object, nil
	}
	parent, err := t.Mount(l.Parent())
	if err != nil {
		return nil, err
	}
	object, err := t.vm.Options.Natives.NewLoaderObject(t, l.Name(), parent)
	if err != nil {
		return nil, err
	}
	t.vm.BindLoader(l, object)
	return boundObject(l), nil
}

// mountOnNewThread mounts a loader on a thread of its own. It serves for classes that
// Go code loaded, since a Java thread mounts the loader of each class it defines.
func (vm *VM) mountOnNewThread(l *loader.Loader) *heap.Object {
	failure := make(chan error)
	go func() {
		failure <- vm.OnBehalfOf(context.Background(), func(t *Thread) error {
			_, err := t.Mount(l)
			return err
		})
	}()
	if err := <-failure; err != nil {
		// To go on would pass the loader's classes off as the bootstrap loader's.
		vm.Halt(fmt.Errorf("loader %s cannot be given a ClassLoader: %w", l, err))
	}
	return boundObject(l)
}

// policyFailed turns the Go error of a policy into one that Java code can catch.
func (vm *VM) policyFailed(ctx context.Context, name string, err error) error {
	_, thrown := errors.AsType[*Exception](err)
	_, named := errors.AsType[*loader.Error](err)
	if t := ThreadOf(ctx); thrown || named || t == nil || t.vm != vm || t.stopError() != nil {
		return err
	}
	return &loader.Error{
		Kind: loader.ClassNotFoundException, Target: name, Detail: err,
		Message: classfile.BinaryName(name) + ": " + err.Error(),
	}
}
