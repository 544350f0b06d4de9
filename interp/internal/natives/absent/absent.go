// Package absent answers for the facilities that this VM does not have, in the
// way by which the class library learns that, so that callers can fall back.
package absent

import (
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// Register adds the package's natives.
func Register(r *machine.Registry) {
	answer := func(class, methods string, v heap.Value) {
		r.Class(class, func(b *machine.Bindings) { b.Constant(methods, v) })
	}
	// Linker.nativeLinker then throws UnsupportedOperationException.
	answer("jdk/internal/vm/ForeignLinkerSupport", "isSupported0", heap.Bool(false))
	answer("jdk/internal/loader/RawNativeLibraries", "load0", heap.Bool(false))
	// No library has a symbol.
	answer("jdk/internal/loader/NativeLibraries", "findEntry0", heap.Long(0))
	answer("jdk/internal/loader/NativeLibrary", "findEntry0", heap.Long(0))

	// With no vector registers, the Vector API runs its own Java code.
	r.Class("jdk/internal/vm/vector/VectorSupport", func(b *machine.Bindings) {
		b.Nothing("registerNatives")
		b.Constant("getMaxLaneCount", heap.Int(-1))
		b.Leaf("getCPUFeatures", func(*machine.Thread, machine.Args) heap.Value { return heap.Ref(b.VM.NewString("")) })
	})
}
