//go:build linux && (amd64 || arm64)

package jni

import (
	"bytes"
	"errors"
	"strings"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/jni/internal/cabi"
	"github.com/gojvm/gojvm/loader"
)

func findClass(e *env, a *cabi.Frame) (uintptr, error) {
	if a.Ints[1] == 0 {
		return 0, e.throw(machine.NoClassDefFoundError, "No class name given")
	}
	c, err := e.classNamed(cabi.String(a.Ints[1]))
	if err != nil {
		return 0, err
	}
	return e.local(e.vm.Mirror(c)), nil
}

// classNamed loads and initializes a class for the native method that is running.
func (e *env) classNamed(name string) (*heap.Class, error) {
	t, from := e.java(), e.vm.System.App()
	if e.caller != nil {
		from = e.caller.Loader()
	}
	internal := name
	if strings.HasPrefix(name, "L") && strings.HasSuffix(name, ";") { // HotSpot takes a descriptor too, and libraries rely on it
		internal = name[1 : len(name)-1]
	}
	if strings.Contains(name, ".") {
		return nil, t.Throw(machine.NoClassDefFoundError, name)
	}
	def, err := from.Load(t.Context, internal)
	if errors.Is(err, loader.ErrNotFound) && !errors.Is(err, loader.ErrLinkage) {
		failure := &loader.Error{Kind: loader.NoClassDefFoundError, Message: name}
		if from != e.vm.System.Bootstrap() {
			failure.Cause = err
		}
		return nil, failure
	} else if err != nil {
		return nil, err
	}
	c := e.vm.Heap.ClassOf(def)
	return c, t.Initialize(c)
}

func defineClass(e *env, a *cabi.Frame) (uintptr, error) {
	t, data := e.java(), bytes.Clone(cabi.Bytes(a.Ints[3], max(integer(a.Ints[4]), 0)))
	def, err := e.vm.LoaderOf(objectOf(a.Ints[2])).Define(t.Context, cabi.String(a.Ints[1]), data, loader.DefineOptions{})
	return e.result(e.vm.MirrorOf(def), err)
}

func getSuperclass(e *env, a *cabi.Frame) (uintptr, error) {
	e.java()
	if c := classOf(a.Ints[1]); c.Super != nil && !c.Def.IsInterface() {
		return e.local(e.vm.Mirror(c.Super)), nil
	}
	return 0, nil
}

func isAssignableFrom(_ *env, a *cabi.Frame) (uintptr, error) {
	return boolean(classOf(a.Ints[1]).IsSubtypeOf(classOf(a.Ints[2]))), nil
}

func getModule(e *env, a *cabi.Frame) (uintptr, error) {
	t, o := e.java(), objectOf(a.Ints[1])
	switch {
	case o == nil:
		return 0, t.Throw(machine.NullPointerException, "class is null")
	case o.Class() != e.vm.JDKClass("java/lang/Class"):
		return 0, t.Throw(machine.IllegalArgumentException, "Invalid class")
	}
	return e.local(o.Class().Field("module").Ref(o)), nil
}
