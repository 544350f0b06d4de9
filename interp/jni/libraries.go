//go:build linux && (amd64 || arm64)

package jni

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/ebitengine/purego"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/lang"
	"github.com/gojvm/gojvm/interp/jni/internal/cabi"
	"github.com/gojvm/gojvm/loader"
)

// The JDK's own code keeps each loader's libraries, and refuses one to a second loader.

// libraries says what a VM has loaded.
type libraries struct{ loaded, awt atomic.Bool }

func hasAWT(vm *machine.VM) bool { return machine.Shared[libraries](vm).awt.Load() }

func bindNativeLibraries(b *machine.Bindings) {
	b.Replace("loadLibrary(Ljava/lang/Class;Ljava/io/File;)Ljdk/internal/loader/NativeLibrary;", loadFile)
	b.Around("load", func(builtIn machine.Native) machine.Native {
		return func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			if a.Bool(2) {
				return builtIn(t, a)
			}
			return load(t, a.Ref(0), b.VM.GoString(a.Ref(1)))
		}
	})
	b.Native("unload", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		if a.Bool(1) {
			return heap.Value{}, nil
		}
		return machine.Void(unload(t, uintptr(a.Long(len(a)-1))))
	})
	bindFindEntry(b)
}

// loadFile takes (this, fromClass, file). The JDK asks by the bare name whether a library is built
// in. That is wrong for a namesake outside the JDK, and for libawt where the real one can be had.
func loadFile(t *machine.Thread, a machine.Args) (heap.Value, error) {
	vm, args := t.VM(), slices.Clone(a)
	path := vm.GoString(vm.JDKClass("java/io/File").Field("path").Ref(a.Ref(2)))
	name := filepath.Base(path)
	if !lang.IsBuiltInLibrary(name) {
		return t.CallOriginal(args...)
	}
	own, canonical := filepath.Join(vm.System.JDK().Home, "lib", name), realPath(path)
	switch {
	case path == own || canonical != "" && canonical == realPath(own):
		if name != "libawt.so" || !claimAWT(t, canonical) {
			return t.CallOriginal(args...)
		}
	case canonical == "":
		return heap.Value{}, nil
	}
	return t.CallMethod("jdk/internal/loader/NativeLibraries", "loadLibrary", "(Ljava/lang/Class;Ljava/lang/String;Z)Ljdk/internal/loader/NativeLibrary;",
		args[0], args[1], heap.Ref(vm.NewString(canonical)), heap.Bool(false))
}

// realPath is absolute and free of links, or "" if there is no such file.
func realPath(path string) string {
	path, _ = filepath.Abs(path)
	path, _ = filepath.EvalSymlinks(path)
	return path
}

// claimAWT reports whether the VM can have libawt. If not, it still has AWT's plain classes.
func claimAWT(t *machine.Thread, path string) bool {
	if path == "" || lang.NoNativeCode(t.VM()) != "" {
		return false
	}
	j, err := startC(t, path)
	if err != nil {
		return false
	}
	library, err := envOf(t).open(path)
	if err == nil && j.claim(library) {
		machine.Shared[libraries](t.VM()).awt.Store(true)
	}
	return hasAWT(t.VM())
}

// open runs the library's constructors, which are C code like any other.
func (e *env) open(path string) (library uintptr, err error) {
	if stopped := e.inLoader(func() { library, err = cabi.Open(path) }); stopped != nil {
		return 0, stopped
	}
	return library, err
}

func (e *env) close(library uintptr) error {
	return e.inLoader(func() { _ = cabi.Close(library) }) // HotSpot ignores a failure too
}

func (e *env) inLoader(call func()) error {
	outer, err := e.begin(nil)
	if err != nil {
		return err
	}
	e.enterC()
	call()
	e.leaveC()
	return e.end(outer)
}

// load fills in a NativeLibraryImpl.
func load(t *machine.Thread, record *heap.Object, path string) (heap.Value, error) {
	j, err := startC(t, path)
	if err != nil {
		return heap.Value{}, err
	}
	if path == realPath(filepath.Join(j.vm.System.JDK().Home, "lib", "libsctp.so")) { // it would end the process at its first call
		return heap.Value{}, t.Throw(machine.UnsatisfiedLinkError, path+": it needs the JDK's libnet and libnio, which gojvm does without")
	}
	e := envOf(t)
	library, err := e.open(path)
	if failure, ok := errors.AsType[purego.Dlerror](err); ok {
		return heap.Value{}, t.Throw(machine.UnsatisfiedLinkError, path+": "+failure.Error())
	} else if err != nil {
		return heap.Value{}, err
	}
	if filepath.Base(path) != "libsyslookup.so" && !j.claim(library) { // that one has no code, only libc's symbols
		return heap.Value{}, cmp.Or(e.close(library), t.Throw(machine.UnsatisfiedLinkError, "Native Library "+path+" already loaded by another VM in this process"))
	}
	machine.Shared[libraries](j.vm).loaded.Store(true)

	version := uintptr(firstVersion)
	if onLoad := cabi.Symbol(library, "JNI_OnLoad"); onLoad != 0 {
		var from *loader.Class
		if c := heap.ClassOfMirror(record.Class().Field("fromClass").Ref(record)); c != nil {
			from = c.Def
		}
		version, err = e.invoke(from, onLoad, cabi.AddressOf(j), 0)
	}
	if err == nil && !j.supports(version) {
		err = t.Throw(machine.UnsatisfiedLinkError, fmt.Sprintf("unsupported JNI version 0x%08X required by %s", uint32(version), path))
	}
	if err != nil {
		disown(library)
		return heap.Value{}, cmp.Or(e.close(library), err)
	}
	record.Class().Field("jniVersion").Set(record, heap.Int(integer(version)))
	record.Class().Field("handle").Set(record, heap.Long(library))
	return heap.Bool(true), nil
}

// unload is called by the JDK once the library's loader has been collected.
func unload(t *machine.Thread, library uintptr) (err error) {
	e := envOf(t)
	if onUnload := cabi.Symbol(library, "JNI_OnUnload"); onUnload != 0 {
		_, err = e.invoke(nil, onUnload, cabi.AddressOf(e.owner), 0)
	}
	disown(library)
	return cmp.Or(e.close(library), err)
}

// bindFindEntry serves both forms: JDK 17 passes the NativeLibraryImpl, and later ones its handle.
func bindFindEntry(b *machine.Bindings) {
	find := func(library int64, name *heap.Object) (heap.Value, error) {
		if library == lang.BuiltInHandle {
			return heap.Long(0), nil
		}
		return heap.Long(cabi.Symbol(uintptr(library), b.VM.GoString(name))), nil
	}
	b.Native("findEntry0(JLjava/lang/String;)J", func(_ *machine.Thread, a machine.Args) (heap.Value, error) { return find(a.Long(0), a.Ref(1)) })
	b.Native("findEntry0", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		return find(a.Ref(0).Class().Field("handle").Get(a.Ref(0)).Bits, a.Ref(1))
	})
}

// bindRawLibraries serves SymbolLookup.libraryLookup, whose libraries know no VM and so belong to none.
func bindRawLibraries(b *machine.Bindings) {
	b.Native("load0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		record, path := a.Ref(0), b.VM.GoString(a.Ref(1))
		if _, err := startC(t, path); err != nil {
			return heap.Value{}, err
		}
		library, err := envOf(t).open(path)
		if errors.As(err, new(purego.Dlerror)) {
			return heap.Bool(false), nil
		}
		record.Class().Field("handle").Set(record, heap.Long(library))
		return heap.Bool(true), err
	})
	b.Native("unload0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		return machine.Void(envOf(t).close(uintptr(a.Long(1))))
	})
}
