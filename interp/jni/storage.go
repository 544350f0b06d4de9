//go:build linux && (amd64 || arm64)

package jni

import (
	"runtime"
	"slices"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/jni/internal/cabi"
)

// The JDK's foreign linker works out the calling convention, and tells the VM where each word goes.

// A move is one argument or result, and its place.
type move struct {
	kind  heap.Kind
	place place
	index int // of a register or a stubLocation, or the offset on the stack
	size  int // on the stack
}

type place int

const (
	inInts place = iota
	inFloats
	onStack
	inStub
	asOffset // it is added to the object that comes before it
)

// The indexes of the words that are not C's arguments: the JDK's StubLocations.
const (
	targetAddress = iota
	returnBuffer
	capturedState
)

// bufferSpace is how many bytes a register takes in a return buffer.
func (m move) bufferSpace() uintptr {
	if m.place == inFloats {
		return 16
	}
	return 8
}

// register is the move's place in a frame, if that is a register.
func (m move) register(f *cabi.Frame) *uintptr {
	if m.place == inFloats {
		return &f.Floats[m.index]
	}
	return &f.Ints[m.index]
}

// movesOf decodes an array of VMStorage. kinds may be too short for results that go through a buffer.
func movesOf(vm *machine.VM, storages *heap.Object, kinds []heap.Kind, results bool) []move {
	moves := make([]move, storages.Len())
	for i, storage := range storages.Refs() {
		m := &moves[i]
		if i < len(kinds) {
			m.kind = kinds[i]
		}
		if storage == nil {
			m.place = asOffset
			continue
		}
		field := func(name string) int { return int(storage.Class().Field(name).Int(storage)) }
		m.place, m.index, m.size = places()[field("type")], field("indexOrOffset"), field("segmentMaskOrSize")
		if m.place == inInts {
			m.index = intRegister(vm.GoString(storage.Class().Field("debugName").Ref(storage)), m.index, results)
		}
	}
	return moves
}

// places is indexed by the architecture's StorageType. No layout that Java can describe uses the x87.
func places() []place {
	if runtime.GOARCH == "amd64" {
		return []place{0: inInts, 1: inFloats, 3: onStack, 4: inStub}
	}
	return []place{inInts, inFloats, onStack, inStub}
}

// intRegister is the index of a register in cabi.Frame.Ints.
func intRegister(name string, number int, result bool) int {
	switch {
	case runtime.GOARCH != "amd64":
		return number
	case result:
		return slices.Index([]string{"rax", "rdx"}, name)
	case name == "rax":
		return cabi.Special
	}
	return slices.Index([]string{"rdi", "rsi", "rdx", "rcx", "r8", "r9"}, name)
}

// kindsOf returns the kinds of a MethodType.
func kindsOf(methodType *heap.Object) (params []heap.Kind, result heap.Kind) {
	c := methodType.Class()
	for _, param := range c.Field("ptypes").Ref(methodType).Refs() {
		params = append(params, heap.ClassOfMirror(param).Kind)
	}
	return params, heap.ClassOfMirror(c.Field("rtype").Ref(methodType)).Kind
}
