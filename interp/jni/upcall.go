//go:build linux && (amd64 || arm64)

package jni

import (
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/jni/internal/cabi"
)

// An upcall is a C function that calls a method handle.
type upcall struct {
	owner         *javaVM
	handle        *heap.Object
	form, entry   *heap.Field // lead from the handle to the method that runs it
	args, results []move
	bufferSize    int // 0 unless the results come through a buffer
}

func bindUpcallLinker(b *machine.Bindings) {
	b.Nothing("registerNatives")
	// It takes (handle, abi, registers, needsReturnBuffer, returnBufferSize).
	b.Native("makeUpcallStub", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		j, err := startC(t, "an upcall")
		if err != nil {
			return heap.Value{}, err
		}
		vm, handle, registers := b.VM, a.Ref(0), a.Ref(2)
		handles := vm.JDKClass("java/lang/invoke/MethodHandle")
		params, _ := kindsOf(handles.Field("type").Ref(handle))
		u := &upcall{
			owner: j, handle: handle, form: handles.Field("form"), entry: vm.JDKClass("java/lang/invoke/LambdaForm").Field("vmentry"),
			args:       movesOf(vm, registers.Class().Field("argRegs").Ref(registers), params, false),
			results:    movesOf(vm, registers.Class().Field("retRegs").Ref(registers), nil, true),
			bufferSize: int(a.Long(4)),
		}
		address, err := cabi.NewCallback(u.serve)
		if err != nil {
			return heap.Value{}, t.Throw(machine.OutOfMemoryError, err.Error())
		}
		return heap.Long(address), nil
	})
}

func bindUpcallStubs(b *machine.Bindings) {
	b.Nothing("registerNatives")
	b.Native("freeUpcallStub0", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		return heap.Bool(cabi.FreeCallback(uintptr(a.Long(0)))), nil
	})
}

// serve attaches a thread of C's own as a daemon, until it ends. The JDK ends the VM if the target throws.
func (u *upcall) serve(a *cabi.Frame) {
	e := u.owner.attach(attachArguments{}, true)
	if e == nil {
		select {} // the VM has ended, and there is no way to tell C
	}
	e.serve(u.call, a)
}

func (u *upcall) call(e *env, a *cabi.Frame) (uintptr, error) {
	t := e.java()
	var buffer uintptr
	if u.bufferSize > 0 {
		var err error
		if buffer, err = copyToC(e, make([]byte, u.bufferSize), 0); err != nil {
			return 0, err
		}
		defer cabi.Free(buffer)
	}
	args := append(make([]heap.Value, 0, 8), heap.Ref(u.handle))
	for _, m := range u.args {
		word := buffer
		switch m.place {
		case inInts, inFloats:
			word = *m.register(a)
		case onStack:
			word = *cabi.At[uintptr](a.Stack + uintptr(m.index))
		}
		args = append(args, fromC(m.kind, word))
	}
	result, err := t.Call(e.vm.TargetOf(u.entry.Ref(u.form.Ref(u.handle))), args...)

	for _, m := range u.results {
		if u.bufferSize > 0 {
			result.Bits = *cabi.At[int64](buffer)
			buffer += m.bufferSpace()
		}
		*m.register(a) = uintptr(result.Bits)
	}
	return 0, err
}
