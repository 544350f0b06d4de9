// Package jimage lets the class library read the JDK's lib/modules without opening a channel.
package jimage

import (
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// Register adds the package's native.
func Register(r *machine.Registry) {
	r.Class("jdk/internal/jimage/NativeImageBuffer", func(b *machine.Bindings) { b.Native("getNativeMap", nativeMap) })
}

// nativeMap returns a direct buffer over an image. Given null, the library opens
// the file itself, and reports what is wrong with it.
func nativeMap(t *machine.Thread, a machine.Args) (heap.Value, error) {
	vm := t.VM()
	image := machine.Shared[mappings](vm).of(vm, vm.GoString(a.Ref(0)))
	if image == nil {
		return heap.Ref(nil), nil
	}
	return machine.Result(t.NewDirectBuffer(image))
}
