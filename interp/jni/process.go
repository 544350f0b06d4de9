//go:build linux && (amd64 || arm64)

package jni

import (
	"errors"
	"slices"
	"sync"

	"github.com/gojvm/gojvm/interp/jni/internal/cabi"
)

// process is what the VMs of a process must share, since C's libraries are the process's.
var process struct {
	sync.Mutex
	vms    []*javaVM           // that have run C code, which may keep their addresses for ever
	owners map[uintptr]*javaVM // of each JNI library, whose static variables refer to one VM
}

// entryPoints are the functions that C code calls.
type entryPoints struct {
	envTable, vmTable []uintptr
	// exitKey is set on a thread of C's own, so that threadExits runs when it ends. Its value counts the rounds.
	exitKey uintptr
}

var entries struct {
	once sync.Once
	entryPoints
	err error
}

func makeEntries() (*entryPoints, error) {
	entries.once.Do(func() { entries.err = entries.make() })
	return &entries.entryPoints, entries.err
}

func (p *entryPoints) make() (err error) {
	callback := func(handler cabi.Handler) (address uintptr) {
		if err == nil {
			address, err = cabi.NewCallback(handler)
		}
		return address
	}
	p.envTable, p.vmTable = make([]uintptr, 4), make([]uintptr, 3) // the first places are reserved
	for _, f := range envFunctions() {
		p.envTable = append(p.envTable, callback(f.serve))
	}
	for _, f := range vmFunctions() {
		p.vmTable = append(p.vmTable, callback(f.serve))
	}
	libjvm, libjava := map[string]uintptr{}, map[string]uintptr{}
	for name, handler := range libjvmFunctions() {
		libjvm[name] = callback(handler)
	}
	for name, handler := range libjavaFunctions() {
		libjava[name] = callback(handler)
	}
	for _, name := range []string{"snprintf", "vsnprintf", "fprintf", "vfprintf"} {
		libjvm["jio_"+name] = cabi.Libc(name)
	}
	var ok bool
	if p.exitKey, ok = cabi.NewKey(callback(threadExits)); !ok {
		return errors.New("no thread-local key is left")
	}
	const version = "SUNWprivate_1.1" // what the JDK's libraries ask for
	if err == nil {
		err = errors.Join(cabi.Provide("libjvm.so", version, libjvm), cabi.Provide("libjava.so", version, libjava))
	}
	return err
}

func startedVMs() []*javaVM {
	process.Lock()
	defer process.Unlock()
	return slices.Clone(process.vms)
}

// claim makes a library the VM's, unless it is another's.
func (j *javaVM) claim(library uintptr) bool {
	process.Lock()
	defer process.Unlock()
	if process.owners == nil {
		process.owners = map[uintptr]*javaVM{}
	}
	if process.owners[library] == nil {
		process.owners[library] = j
	}
	return process.owners[library] == j
}

func disown(library uintptr) {
	process.Lock()
	defer process.Unlock()
	delete(process.owners, library)
}
