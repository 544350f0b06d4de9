//go:build linux && (amd64 || arm64)

package jni

import (
	"cmp"
	"encoding/binary"
	"sync"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/jni/internal/cabi"
)

// A downcall stands for what HotSpot calls a downcall stub.
type downcall struct {
	args, results []move
	buffered      bool // the results go to a buffer, as those of a struct do
}

func bindNativeEntryPoint(b *machine.Bindings) {
	b.Nothing("registerNatives")
	// It takes (type, abi, arguments, results, needsReturnBuffer, ...).
	b.Native("makeDowncallStub", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		j, err := startC(t, "a downcall")
		if err != nil {
			return heap.Value{}, err
		}
		params, result := kindsOf(a.Ref(0))
		d := &downcall{args: movesOf(b.VM, a.Ref(2), params, false), results: movesOf(b.VM, a.Ref(3), []heap.Kind{result}, true), buffered: a.Bool(4)}
		j.downcalls.Store(cabi.AddressOf(d), d)
		return heap.Long(cabi.AddressOf(d)), nil
	})
	b.Native("freeDowncallStub0", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		_, known := machine.Shared[javaVM](b.VM).downcalls.LoadAndDelete(uintptr(a.Long(0)))
		return heap.Bool(known), nil
	})
}

// bindLinkToNative implements the call itself, whose last argument is the NativeEntryPoint.
func bindLinkToNative(b *machine.Bindings) {
	stub := sync.OnceValue(func() *heap.Field {
		c := b.VM.JDKClass("jdk/internal/foreign/abi/NativeEntryPoint")
		return cmp.Or(c.Field("downcallStubAddress"), c.Field("entryPoint"))
	})
	b.Native("linkToNative", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		d := cabi.At[downcall](uintptr(stub().Get(a.Ref(len(a) - 1)).Bits))
		return d.call(envOf(t), a)
	})
}

func (d *downcall) call(e *env, args machine.Args) (heap.Value, error) {
	outer, err := e.begin(e.caller)
	if err != nil {
		return heap.Value{}, err
	}
	call := &e.call
	call.Begin(0)
	var stub [capturedState + 1]uintptr
	for i, m := range d.args {
		word := uintptr(args[i].Bits)
		if m.kind == heap.KindRef { // memory in the heap, which does not move, or null
			e.local(args.Ref(i))
			word = args.Ref(i).Address() + uintptr(args[i+1].Bits)
		}
		switch m.place {
		case inInts, inFloats:
			*m.register(&call.Frame) = word
		case onStack:
			copy(call.StackBytes(m.index, m.size), binary.LittleEndian.AppendUint64(make([]byte, 0, 8), uint64(word)))
		case inStub:
			stub[m.index] = word
		}
	}
	if call.SetFunction(stub[targetAddress]); stub[capturedState] != 0 {
		call.CaptureErrno(cabi.ErrnoAddress())
	}
	e.run()

	if stub[capturedState] != 0 {
		*cabi.At[int32](stub[capturedState]) = call.Errno
	}
	var result heap.Value
	buffer := stub[returnBuffer]
	for _, m := range d.results {
		if word := *m.register(&call.Frame); d.buffered {
			*cabi.At[uintptr](buffer) = word
			buffer += m.bufferSpace()
		} else {
			result = fromC(m.kind, word)
		}
	}
	return result, e.end(outer)
}
