package front

import (
	"unsafe"

	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/goruntime"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// noteVolatile tells Go's race detector, if there is one, of an access to a volatile field.
// It follows a load and precedes a store, so the interpreter may run the instruction again.
func (b *builder) noteVolatile(note func(unsafe.Pointer), f *heap.Field, o *ssa.Value) {
	if !goruntime.DetectsRaces || !f.Volatile {
		return
	}
	call := b.callGo(helper("L", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		note(a.Ref(0).At(f.Offset &^ 3)) // the interpreter's atomics take whole words
		return heap.Value{}, nil
	}), ssa.Void, o)
	call.State, call.Site = b.stateBefore(), code.Repeating
}
