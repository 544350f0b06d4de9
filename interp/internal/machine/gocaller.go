package machine

import (
	"sync/atomic"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/loader"
)

type goCaller struct{ atomic.Pointer[heap.Object] }

// GoCaller is the class that a caller-sensitive method sees when Go code has called
// it: an empty one on the class path. It is nil if the thread serves no such call.
func (t *Thread) GoCaller() (mirror *heap.Object, err error) {
	if t.caller == nil {
		return nil, nil
	}
	known := Shared[goCaller](t.vm)
	if known.Load() == nil {
		data, err := classfile.NewBuilder(classfile.Java8, classfile.AccFinal|classfile.AccSuper, "gojvm/Go", "java/lang/Object").Bytes()
		if err != nil {
			return nil, err
		}
		def, err := t.vm.System.App().Define(t.Context, "", data, loader.DefineOptions{Hidden: true})
		if err != nil {
			return nil, err
		}
		known.CompareAndSwap(nil, t.vm.MirrorOf(def))
	}
	return known.Load(), nil
}
