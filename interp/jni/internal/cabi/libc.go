//go:build linux && (amd64 || arm64)

package cabi

import (
	"runtime"
	"sync"

	"github.com/ebitengine/purego"
)

type libcFunctions struct{ malloc, free, errnoLocation uintptr }

var libc = sync.OnceValue(func() *libcFunctions {
	return &libcFunctions{Libc("malloc"), Libc("free"), Libc("__errno_location")}
})

// Libc is the address of a function or variable of the C library, or 0.
func Libc(name string) uintptr { return Symbol(purego.RTLD_DEFAULT, name) }

// Open loads a shared library as HotSpot does: its functions are bound at their first call.
func Open(path string) (library uintptr, err error) { return open(path, purego.RTLD_LAZY) }

func open(path string, mode int) (uintptr, error) {
	runtime.LockOSThread() // dlerror answers for one thread
	defer runtime.UnlockOSThread()
	return purego.Dlopen(path, mode)
}

// Close undoes one Open.
func Close(library uintptr) error { return purego.Dlclose(library) }

// Symbol is the address of a symbol of a library or of those that it needs, or 0.
func Symbol(library uintptr, name string) uintptr {
	address, _ := purego.Dlsym(library, name) // 0 says it all
	return address
}

// ErrnoAddress is the address of errno for the thread, to which the goroutine must be locked.
func ErrnoAddress() uintptr { return Invoke(libc().errnoLocation) }

// FlushStandardStreams writes what C has buffered for stdout and stderr.
func FlushStandardStreams() {
	for _, stream := range []string{"stdout", "stderr"} {
		Invoke(Libc("fflush"), *At[uintptr](Libc(stream)))
	}
}

// Exit is exit: it runs C's handlers and destructors, and flushes its streams.
func Exit(status int) { Invoke(Libc("exit"), uintptr(status)) }
