//go:build linux && (amd64 || arm64)

package jni

import (
	"path"
	"slices"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
	"github.com/gojvm/gojvm/interp/jni/internal/cabi"
)

// The JDK's libraries for Java 2D, and some others, are linked against libjvm.so and libjava.so.
// They get these functions under those names, so that no part of HotSpot is loaded.

func libjvmFunctions() map[string]cabi.Handler {
	constant := func(result uintptr) cabi.Handler { return func(a *cabi.Frame) { a.Ints[0] = result } }
	return map[string]cabi.Handler{
		"JNI_GetCreatedJavaVMs":        getCreatedJavaVMs,
		"JNI_CreateJavaVM":             constant(statusExists),
		"JNI_GetDefaultJavaVMInitArgs": constant(statusOK),
		"JVM_IsStaticallyLinked":       constant(0),
	}
}

// getCreatedJavaVMs puts the calling thread's VM first, since libraries ask for only one.
func getCreatedJavaVMs(a *cabi.Frame) {
	var found []uintptr
	for _, j := range startedVMs() {
		if j.currentEnv() != nil {
			found = slices.Insert(found, 0, cabi.AddressOf(j))
		} else if j.vm.Err() == nil {
			found = append(found, cabi.AddressOf(j))
		}
	}
	copy(cabi.Slice[uintptr](a.Ints[0], max(integer(a.Ints[1]), 0)), found)
	if a.Ints[2] != 0 {
		*cabi.At[int32](a.Ints[2]) = int32(len(found))
	}
	a.Ints[0] = statusOK
}

func libjavaFunctions() map[string]cabi.Handler {
	handlers := map[string]cabi.Handler{
		"JNU_GetEnv": vmFunction(func(j *javaVM, _ *cabi.Frame) uintptr { return cabi.AddressOf(j.currentEnv()) }).serve,
	}
	for name, f := range map[string]function{
		"ThrowByName": throwByName, "CallMethodByName": callByName(callVirtual), "CallStaticMethodByName": callByName(callStatic),
		"NewObjectByName": newObjectByName, "IsInstanceOfByName": isInstanceOfByName,
		"GetStaticFieldByName": reportingFailure(getStaticFieldByName), "SetFieldByName": reportingFailure(setFieldByName),
		"NewStringPlatform": newStringUTF, "GetStringPlatformChars": getStringPlatformChars, "ReleaseStringPlatformChars": releaseString,
	} {
		handlers["JNU_"+name] = f.serve
	}
	for _, class := range []string{
		machine.ArrayIndexOutOfBoundsException, machine.IllegalArgumentException, machine.InternalError,
		machine.NullPointerException, machine.OutOfMemoryError, host.IOException,
	} {
		handlers["JNU_Throw"+path.Base(class)] = function(func(e *env, a *cabi.Frame) (uintptr, error) {
			return 0, e.throw(class, cabi.String(a.Ints[1]))
		}).serve
	}
	return handlers
}

func throwByName(e *env, a *cabi.Frame) (uintptr, error) {
	c, err := e.classNamed(cabi.String(a.Ints[1]))
	if err != nil {
		return 0, err
	}
	return 0, e.newThrowable(c, a.Ints[2])
}

func getStringPlatformChars(e *env, a *cabi.Frame) (uintptr, error) {
	return copyToC(e, e.vm.GoString(objectOf(a.Ints[1])), a.Ints[2])
}

// reportingFailure is for a helper that takes (env, jboolean *failed, ...).
func reportingFailure(f function) function {
	return func(e *env, a *cabi.Frame) (uintptr, error) {
		result, err := f(e, a)
		setFlag(a.Ints[1], err != nil || e.pending != nil)
		return result, err
	}
}

// callByName takes (env, failed, receiver or class name, name, descriptor, ...).
func callByName(k callKind) function {
	return reportingFailure(func(e *env, a *cabi.Frame) (_ uintptr, err error) {
		var receiver *heap.Object
		var c *heap.Class
		if k == callVirtual {
			receiver = objectOf(a.Ints[2])
			c = receiver.Class()
		} else if c, err = e.classNamed(cabi.String(a.Ints[2])); err != nil {
			return 0, err
		}
		m, err := e.findMethod(c, cabi.String(a.Ints[3]), cabi.String(a.Ints[4]), k == callStatic)
		if err != nil {
			return 0, err
		}
		args := a.After(5)
		v, err := e.callMethod(k, receiver, m, &args, true)
		return e.toC(m.result, v), err
	})
}

// newObjectByName takes (env, class name, descriptor, ...).
func newObjectByName(e *env, a *cabi.Frame) (uintptr, error) {
	c, err := e.classNamed(cabi.String(a.Ints[1]))
	if err != nil {
		return 0, err
	}
	m, err := e.findMethod(c, "<init>", cabi.String(a.Ints[2]), false)
	if err != nil {
		return 0, err
	}
	args := a.After(3)
	v, err := e.callMethod(newObject, e.vm.Mirror(c), m, &args, true)
	return e.result(v.Ref, err)
}

func isInstanceOfByName(e *env, a *cabi.Frame) (uintptr, error) {
	c, err := e.classNamed(cabi.String(a.Ints[2]))
	if err != nil {
		return statusError, err
	}
	o := objectOf(a.Ints[1])
	return boolean(o == nil || o.InstanceOf(c)), nil
}

// getStaticFieldByName takes (env, failed, class name, name, descriptor).
func getStaticFieldByName(e *env, a *cabi.Frame) (uintptr, error) {
	c, err := e.classNamed(cabi.String(a.Ints[2]))
	if err != nil {
		return 0, err
	}
	f, err := e.findField(c, cabi.String(a.Ints[3]), cabi.String(a.Ints[4]), true)
	if err != nil {
		return 0, err
	}
	return e.toC(f.Kind, e.vm.Static(f)), nil
}

// setFieldByName takes (env, failed, object, name, descriptor, value).
func setFieldByName(e *env, a *cabi.Frame) (uintptr, error) {
	o := objectOf(a.Ints[2])
	f, err := e.findField(o.Class(), cabi.String(a.Ints[3]), cabi.String(a.Ints[4]), false)
	if err == nil {
		args := a.After(5)
		f.Set(o, nextArgument(&args, f.Kind, true))
	}
	return 0, err
}
