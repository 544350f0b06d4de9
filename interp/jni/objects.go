//go:build linux && (amd64 || arm64)

package jni

import (
	"slices"
	"sync"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/lang"
	"github.com/gojvm/gojvm/interp/jni/internal/cabi"
)

func allocObject(e *env, a *cabi.Frame) (uintptr, error) {
	return e.result(lang.Instantiate(e.java(), classOf(a.Ints[1])))
}

func getObjectClass(e *env, a *cabi.Frame) (uintptr, error) {
	o := objectOf(a.Ints[1])
	if o == nil {
		return 0, e.throwNull()
	}
	return e.local(e.vm.Mirror(o.Class())), nil
}

func isInstanceOf(_ *env, a *cabi.Frame) (uintptr, error) {
	o := objectOf(a.Ints[1])
	return boolean(o == nil || o.InstanceOf(classOf(a.Ints[2]))), nil
}

func isVirtualThread(e *env, a *cabi.Frame) (uintptr, error) {
	e.java()
	virtual := e.vm.JDKClass("java/lang/BaseVirtualThread")
	return boolean(virtual != nil && objectOf(a.Ints[1]).InstanceOf(virtual)), nil
}

func monitorEnter(e *env, a *cabi.Frame) (uintptr, error) {
	o := objectOf(a.Ints[1])
	if o == nil {
		return statusError, e.throwNull()
	}
	if err := e.java().Lock(o); err != nil {
		return statusError, err
	}
	e.monitors = append(e.monitors, o)
	return statusOK, nil
}

func monitorExit(e *env, a *cabi.Frame) (uintptr, error) {
	t, o := e.java(), objectOf(a.Ints[1])
	switch {
	case o == nil:
		return statusError, t.ThrowNull()
	case !t.HoldsLock(o):
		return statusError, t.Throw(machine.IllegalMonitorStateException, "current thread is not owner")
	}
	for i, held := range slices.Backward(e.monitors) {
		if held == o {
			e.monitors = slices.Delete(e.monitors, i, i+1)
			break
		}
	}
	t.Unlock(o)
	return statusOK, nil
}

// releaseMonitors is for a thread that ends.
func (e *env) releaseMonitors() {
	for _, o := range e.monitors {
		if e.thread.HoldsLock(o) {
			e.thread.Unlock(o)
		}
	}
	e.monitors = nil
}

func newDirectByteBuffer(e *env, a *cabi.Frame) (uintptr, error) {
	return e.result(e.java().NewDirectBufferAt(int64(a.Ints[1]), int64(a.Ints[2])))
}

// bufferFields are those of java.nio.Buffer.
type bufferFields struct {
	once              sync.Once
	direct            *heap.Class
	address, capacity *heap.Field
}

func (e *env) bufferFields() *bufferFields {
	f := &e.owner.buffers
	f.once.Do(func() {
		buffer := e.vm.JDKClass("java/nio/Buffer")
		f.direct, f.address, f.capacity = e.vm.JDKClass("sun/nio/ch/DirectBuffer"), buffer.Field("address"), buffer.Field("capacity")
	})
	return f
}

func getDirectBufferAddress(e *env, a *cabi.Frame) (uintptr, error) {
	if f, o := e.bufferFields(), objectOf(a.Ints[1]); o.InstanceOf(f.direct) {
		return uintptr(f.address.Get(o).Bits), nil
	}
	return 0, nil
}

func getDirectBufferCapacity(e *env, a *cabi.Frame) (uintptr, error) {
	if f, o := e.bufferFields(), objectOf(a.Ints[1]); o.InstanceOf(f.direct) {
		return uintptr(f.capacity.Int(o)), nil
	}
	return statusError, nil
}
