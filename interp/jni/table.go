//go:build linux && (amd64 || arm64)

package jni

import (
	"slices"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/jni/internal/cabi"
)

// The types for which JNI has a family of functions, in the table's order.
const (
	primitiveKinds = "ZBCSIJFD"
	valueKinds     = "L" + primitiveKinds
	resultKinds    = valueKinds + "V"
)

// envFunctions is JNINativeInterface, in order (JNI specification, chapter 4).
func envFunctions() []function {
	return slices.Concat(
		[]function{
			getVersion, defineClass, findClass, fromReflectedMethod, fromReflectedField, toReflectedMethod,
			getSuperclass, isAssignableFrom, toReflectedField,
			throw, throwNew, exceptionOccurred, exceptionDescribe, exceptionClear, fatalError,
			pushLocalFrame, popLocalFrame, newGlobalRef, deleteGlobalRef, deleteLocalRef, isSameObject, newLocalRef, ensureLocalCapacity,
			allocObject,
		},
		calls("L", newObject),
		[]function{getObjectClass, isInstanceOf, getMethodID(false)},
		calls(resultKinds, callVirtual),
		calls(resultKinds, callNonvirtual),
		[]function{getFieldID(false)},
		family(valueKinds, getField(false)),
		family(valueKinds, setField(false)),
		[]function{getMethodID(true)},
		calls(resultKinds, callStatic),
		[]function{getFieldID(true)},
		family(valueKinds, getField(true)),
		family(valueKinds, setField(true)),
		[]function{
			newString, getStringLength, getStringChars, releaseString,
			newStringUTF, getStringUTFLength, getStringUTFChars, releaseString,
			getArrayLength, newObjectArray, getObjectArrayElement, setObjectArrayElement,
		},
		family(primitiveKinds, newArray),
		slices.Repeat([]function{getArrayElements}, len(primitiveKinds)),
		slices.Repeat([]function{releaseArrayElements}, len(primitiveKinds)),
		family(primitiveKinds, getArrayRegion),
		family(primitiveKinds, setArrayRegion),
		[]function{
			registerNatives, unregisterNatives, monitorEnter, monitorExit, getJavaVM, getStringRegion, getStringUTFRegion,
			getPrimitiveArrayCritical, releasePrimitiveArrayCritical, getStringChars, releaseString, // the last two as GetStringCritical
			newWeakGlobalRef, deleteGlobalRef, exceptionCheck,
			newDirectByteBuffer, getDirectBufferAddress, getDirectBufferCapacity,
			getObjectRefType, getModule, isVirtualThread, getStringUTFLength, // the last as GetStringUTFLengthAsLong
		},
	)
}

func family(kinds string, member func(heap.Kind) function) (functions []function) {
	for _, kind := range []heap.Kind(kinds) {
		functions = append(functions, member(kind))
	}
	return functions
}

// calls makes the three forms of a call for each kind of result.
func calls(kinds string, call callKind) (functions []function) {
	for _, kind := range []heap.Kind(kinds) {
		functions = append(functions, call.function(kind, variadic), call.function(kind, vaList), call.function(kind, jvalues))
	}
	return functions
}

func getVersion(e *env, _ *cabi.Frame) (uintptr, error) { return e.owner.version(), nil }

func getJavaVM(e *env, a *cabi.Frame) (uintptr, error) {
	*cabi.At[uintptr](a.Ints[1]) = cabi.AddressOf(e.owner)
	return statusOK, nil
}
