package machine

import (
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
)

// SetNativePrefixes names the prefixes with which agents rename native methods in
// order to wrap them, in the order in which the agents apply them.
func (vm *VM) SetNativePrefixes(prefixes []string) { vm.replacements.nativePrefixes.Store(&prefixes) }

// prefixedNativeBody finds the body of a renamed native method under the name of its wrapper.
func (vm *VM) prefixedNativeBody(m *heap.Method) Native {
	if wrapper := vm.NativeWrapper(m); wrapper != nil {
		return vm.nativeBody(wrapper)
	}
	return nil
}

// NativeWrapper is the method whose name a native method had before an agent gave it a prefix, or nil.
func (vm *VM) NativeWrapper(m *heap.Method) *heap.Method {
	prefixes := vm.replacements.nativePrefixes.Load()
	if prefixes == nil {
		return nil
	}
	name := m.Def.Name()
	for _, prefix := range slices.Backward(*prefixes) {
		name = strings.TrimPrefix(name, prefix)
	}
	wrapper := m.Class.Def.DeclaredMethod(name, m.Def.Descriptor())
	if wrapper == nil || wrapper.Flags().Has(classfile.AccNative) || wrapper.IsStatic() != m.Def.IsStatic() {
		return nil
	}
	return vm.Heap.MethodOf(wrapper)
}
