//go:build linux && (amd64 || arm64)

package jni

import (
	"fmt"
	"slices"
	"sync"
	"weak"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
	"github.com/gojvm/gojvm/interp/internal/natives/lang"
	"github.com/gojvm/gojvm/interp/jni/internal/cabi"
)

// The results of JNI's functions that return a status.
const (
	statusOK       = 0
	statusError    = ^uintptr(0)
	statusDetached = ^uintptr(1)
	statusVersion  = ^uintptr(2)
	statusExists   = ^uintptr(4)
	firstVersion   = 0x10001
)

// A javaVM is a VM as C code sees it: a JavaVM* is its address.
type javaVM struct {
	table *uintptr // must come first

	vm      *machine.VM
	start   sync.Once
	failure error
	entries *entryPoints

	threads   sync.Map // the *env that is on each thread of the system, by cabi.Thread
	downcalls sync.Map // each *downcall, by its address
	buffers   bufferFields
	globals   referencePool[*heap.Object]
	weaks     referencePool[weak.Pointer[heap.Object]]
}

// startC readies a VM for C code, if its policy allows any. what names the code.
func startC(t *machine.Thread, what string) (*javaVM, error) {
	vm := t.VM()
	if machine.Shared[lang.NativeCode](vm).Denied {
		return nil, t.Throw(host.SecurityException, "not allowed to use native code: "+what)
	}
	j := machine.Shared[javaVM](vm)
	j.start.Do(func() {
		if j.entries, j.failure = makeEntries(); j.failure != nil {
			return
		}
		j.vm, j.table = vm, &j.entries.vmTable[0]
		vm.OnClose(cabi.FlushStandardStreams)
		host.Of(vm).AcceptForeignDescriptors()
		process.Lock()
		defer process.Unlock()
		process.vms = append(process.vms, j)
	})
	if j.failure != nil {
		return nil, t.Throw(machine.UnsatisfiedLinkError, what+": "+j.failure.Error())
	}
	return j, nil
}

// version is what GetVersion returns: the last that the JDK's jni.h knows.
func (j *javaVM) version() uintptr {
	switch {
	case j.vm.Release >= 24:
		return 24 << 16
	case j.vm.Release >= 21:
		return 21 << 16
	}
	return 10 << 16
}

func (j *javaVM) supports(version uintptr) bool {
	known := []uint32{firstVersion, 0x10002, 0x10004, 0x10006, 0x10008, 9 << 16, 10 << 16, 19 << 16, 20 << 16, 21 << 16, 24 << 16}
	return slices.Contains(known, uint32(version)) && uint32(version) <= uint32(j.version())
}

// currentEnv is nil if the calling thread of the system is not attached.
func (j *javaVM) currentEnv() *env {
	found, _ := j.threads.Load(cabi.Thread())
	e, _ := found.(*env)
	return e
}

// A vmFunction is one of the invocation interface. It returns a status.
type vmFunction func(j *javaVM, a *cabi.Frame) uintptr

func (f vmFunction) serve(a *cabi.Frame) { a.Ints[0] = f(cabi.At[javaVM](a.Ints[0]), a) }

// vmFunctions is JNIInvokeInterface, in order.
func vmFunctions() []vmFunction {
	destroyJavaVM := func(*javaVM, *cabi.Frame) uintptr { return statusError } // it is its host's to end
	return []vmFunction{destroyJavaVM, attachCurrentThread(false), detachCurrentThread, getEnv, attachCurrentThread(true)}
}

func getEnv(j *javaVM, a *cabi.Frame) uintptr {
	result, e := cabi.At[uintptr](a.Ints[1]), j.currentEnv()
	switch *result = 0; {
	case e == nil:
		return statusDetached
	case !j.supports(a.Ints[2]):
		return statusVersion
	}
	*result = cabi.AddressOf(e)
	return statusOK
}

// attachArguments is JavaVMAttachArgs.
type attachArguments struct {
	version     uint32
	name, group uintptr
}

func attachCurrentThread(daemon bool) vmFunction {
	return func(j *javaVM, a *cabi.Frame) uintptr {
		var given attachArguments
		if p := cabi.At[attachArguments](a.Ints[2]); p != nil && j.supports(uintptr(p.version)) {
			given = *p
		}
		e := j.attach(given, daemon)
		if e == nil {
			return statusError
		}
		*cabi.At[uintptr](a.Ints[1]) = cabi.AddressOf(e)
		return statusOK
	}
}

// attach makes a thread of C's own a Java thread, unless it is one. It returns nil if it cannot.
func (j *javaVM) attach(given attachArguments, daemon bool) *env {
	if e := j.currentEnv(); e != nil || j.vm.Err() != nil {
		return e
	}
	t, err := j.vm.AttachTo(objectOf(given.group), cabi.String(given.name), daemon)
	if err != nil {
		return nil
	}
	if given.name == 0 {
		nameThread(t)
	}
	e := j.newEnv(t)
	e.attached = true
	t.Tie(func(bool) { e.releaseMonitors() }) // C keeps it on its thread
	j.threads.Store(cabi.Thread(), e)
	cabi.SetKey(j.entries.exitKey, 1)
	e.enterC()
	return e
}

// nameThread gives a thread the next of the names Thread-0, Thread-1 and so on.
func nameThread(t *machine.Thread) {
	const class = "java/lang/Thread"
	var name heap.Value
	var err error
	if t.VM().JDKClass(class).Method("genThreadName", "()Ljava/lang/String;") != nil {
		name, err = t.CallStatic(class, "genThreadName", "()Ljava/lang/String;")
	} else {
		name, err = t.CallStatic(class, "nextThreadNum", "()I")
		name.Ref = t.VM().NewString(fmt.Sprint("Thread-", name.Int()))
	}
	if err == nil { // or it stays without one
		t.VM().JDKClass(class).Field("name").SetRef(t.Object, name.Ref)
	}
}

func detachCurrentThread(j *javaVM, _ *cabi.Frame) uintptr {
	e := j.currentEnv()
	switch {
	case e == nil:
		return statusOK
	case !e.attached || e.depth > 0: // it has Java frames
		return statusError
	}
	e.detach()
	return statusOK
}

func (e *env) detach() {
	e.owner.threads.Delete(cabi.Thread())
	if e.vm.Err() == nil {
		e.thread.Resume()
		e.thread.End(e.pending)
	}
}

// threadExits detaches a thread that has not done so. Libraries detach in destructors
// of their own, which may run later, so it waits for the third of POSIX's four rounds.
func threadExits(a *cabi.Frame) {
	if round := a.Ints[0]; round < 3 {
		cabi.SetKey(entries.exitKey, round+1)
		return
	}
	for _, j := range startedVMs() {
		if e := j.currentEnv(); e != nil && e.attached && e.depth == 0 {
			e.detach()
		}
	}
}
