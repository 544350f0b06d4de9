//go:build linux && (amd64 || arm64)

package jni

import (
	"os"
	"time"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/jni/internal/cabi"
)

func register(r *machine.Registry) {
	otherwise := r.Unbound
	r.Unbound = func(m *heap.Method) machine.Native { return nativeBody(m, otherwise(m)) }
	r.Class("jdk/internal/loader/NativeLibraries", bindNativeLibraries)
	r.Class("jdk/internal/loader/NativeLibrary", bindFindEntry)
	r.Class("jdk/internal/loader/RawNativeLibraries", bindRawLibraries)
	r.Class("jdk/internal/vm/ForeignLinkerSupport", func(b *machine.Bindings) { b.Constant("isSupported0", heap.Bool(true)) })
	r.Class("jdk/internal/foreign/abi/NativeEntryPoint", bindNativeEntryPoint)
	r.Class("java/lang/invoke/MethodHandle", bindLinkToNative)
	r.Class("jdk/internal/foreign/abi/UpcallLinker", bindUpcallLinker)
	r.Class("jdk/internal/foreign/abi/UpcallStubs", bindUpcallStubs)
}

const exitPatience = 5 * time.Second

func exit(status int) {
	if len(startedVMs()) > 0 {
		// A destructor may wait for a thread that is stuck in C, or that the VM's end has stopped.
		time.AfterFunc(exitPatience, func() { os.Exit(status) })
		cabi.Exit(status)
	}
	os.Exit(status)
}
