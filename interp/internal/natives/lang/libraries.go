package lang

import (
	"slices"
	"strings"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// builtInLibraries are those of the JDK whose natives are written in Go. Loading one has nothing left to do.
const builtInLibraries = "java zip nio net jimage instrument attach management management_ext management_agent extnet prefs rmi jaas awt"

// BuiltInHandle is the handle of each of them. The JDK refuses 0 for a library that it may have to unload.
const BuiltInHandle = -1

func libraryName(file string) string {
	return strings.TrimSuffix(strings.TrimPrefix(file, "lib"), ".so")
}

// IsBuiltInLibrary reports whether a file name, such as "libzip.so", is that of a library of the JDK that needs no file.
func IsBuiltInLibrary(file string) bool {
	return slices.Contains(strings.Fields(builtInLibraries), libraryName(file))
}

// NativeCode says whether a VM runs C code. Set it through machine.Shared before the VM boots.
type NativeCode struct {
	// Supported says that the VM has JNI, and Denied that its policy refuses native libraries.
	Supported, Denied bool
}

// NoNativeCode says why a VM loads no native library, or returns "" if it does.
func NoNativeCode(vm *machine.VM) string {
	switch state := machine.Shared[NativeCode](vm); {
	case !state.Supported:
		return `this build of gojvm has no JNI: use gojvm-jni ("go build -tags jni ./cmd/gojvm"), or in Go set Config.JNI`
	case state.Denied:
		return "the VM's Permissions do not grant NativeLibraries"
	}
	return ""
}

func registerLibraries(r *machine.Registry) {
	r.Class("jdk/internal/loader/NativeLibraries", func(b *machine.Bindings) {
		vm := b.VM
		b.Native("findBuiltinLib", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
			if file := vm.Symbol(a.Ref(0)); IsBuiltInLibrary(file) {
				return heap.Ref(vm.NewString(libraryName(file))), nil
			}
			return heap.Value{}, nil
		})
		b.Native("load", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			if isBuiltIn := a.Bool(2); isBuiltIn {
				a.Ref(0).Class().Field("handle").Set(a.Ref(0), heap.Long(BuiltInHandle))
				return heap.Bool(true), nil
			}
			return machine.Void(t.Throw(machine.UnsatisfiedLinkError, vm.Symbol(a.Ref(1))+": "+NoNativeCode(vm)))
		})
		b.Nothing("unload")
	})
}
