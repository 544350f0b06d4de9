// Package lang implements the natives that are the VM itself: java.lang with
// its loaders, threads, references, reflection and method handles.
package lang

import (
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// Register adds the package's methods to a registry.
func Register(r *machine.Registry) {
	registerObject(r)
	registerSystem(r)
	registerProperties(r)
	registerClass(r)
	registerNesting(r)
	registerMembers(r)
	registerInvocation(r)
	registerArray(r)
	registerConstantPool(r)
	registerClassLoader(r)
	registerBuiltInLoaders(r)
	registerModule(r)
	registerLibraries(r)
	registerThread(r)
	registerThrowable(r)
	registerReferences(r)
	registerAccessControl(r)
	registerMemberNames(r)
}

// optionalString is null for "".
func optionalString(vm *machine.VM, text string) *heap.Object {
	if text == "" {
		return nil
	}
	return vm.NewString(text)
}

// arrayOf makes an array of a class of the JDK.
func arrayOf(component *heap.Class, elements []*heap.Object) *heap.Object {
	array := component.ArrayOf().AllocateArray(len(elements))
	copy(array.Refs(), elements)
	return array
}
