//go:build linux && (amd64 || arm64)

package cabi

import (
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"
)

// Thread identifies the thread of the system on which the goroutine is running.
func Thread() uintptr

// firstThread is the one that the process began with, which runs the initializers of packages.
var firstThread = Thread()

// LockThreadThatCanEnd is runtime.LockOSThread, on any thread but the first. Go never ends that
// one, so C's destructors would not run. A goroutine that ends while locked to it takes it out of use.
func LockThreadThatCanEnd() {
	const attempts = 16 // a goroutine that is locked to it already cannot leave
	runtime.LockOSThread()
	for i := 0; i < attempts && Thread() == firstThread; i++ {
		runtime.UnlockOSThread()
		tried := make(chan struct{})
		go func() {
			if runtime.LockOSThread(); Thread() != firstThread {
				runtime.UnlockOSThread()
			}
			close(tried)
		}()
		<-tried
		runtime.LockOSThread()
	}
}

// PrepareThreadForExit is for a locked goroutine that is about to end, and its thread
// with it. The destructors of C's thread-local values may then still call back: they
// run after Go has let go of the thread, which must look like one of C's own by then.
func PrepareThreadForExit() {
	// Handlers run in reverse order, and before the destructors of keys.
	Invoke(Libc("__cxa_thread_atexit_impl"), addressOfForgetG(), 0, addressOfForgetG())
}

// NewKey makes a key for thread-local values, with a function that gets the value when a thread ends.
func NewKey(destructor uintptr) (key uintptr, ok bool) {
	room := Copy(make([]byte, wordSize))
	defer Free(room)
	if room == 0 || int32(Invoke(Libc("pthread_key_create"), room, destructor)) != 0 {
		return 0, false
	}
	return uintptr(*At[uint32](room)), true
}

// SetKey sets the calling thread's value of a key.
func SetKey(key, value uintptr) { Invoke(Libc("pthread_setspecific"), key, value) }

// keepThreadsKnown has Go keep its record of a thread of C's own, the M, until the
// thread ends. With cgo it does so through these two hooks, which purego leaves unused.
// Without them each callback on such a thread makes system calls that cost 30 times itself.
var keepThreadsKnown = sync.OnceFunc(func() {
	if atomic.LoadUintptr(keyCreatedHook) != 0 {
		return
	}
	if key, ok := NewKey(addressOfDropM()); ok {
		binding.key, binding.setKey = key, Libc("pthread_setspecific")
		bindMHook = unsafe.Pointer(At[byte](addressOfBindM()))
		atomic.StoreUintptr(keyCreatedHook, 1)
	}
})

// binding is what bindM, in assembly, needs.
var binding struct{ key, setKey uintptr }

//go:linkname bindMHook _cgo_bindm
var bindMHook unsafe.Pointer //nolint:unused // Go's runtime reads it

//go:linkname keyCreatedHook _cgo_pthread_key_created
var keyCreatedHook *uintptr

func addressOfForgetG() uintptr
func addressOfBindM() uintptr
func addressOfDropM() uintptr
