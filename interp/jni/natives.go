//go:build linux && (amd64 || arm64)

package jni

import (
	"fmt"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/jni/internal/cabi"
)

// nativeBody is the body of a native method that has none in Go. It links the method
// at its first call, and runs otherwise, unless that is nil, while no library has it.
func nativeBody(target *heap.Method, otherwise machine.Native) machine.Native {
	m := methodOf(target)
	return func(t *machine.Thread, args machine.Args) (heap.Value, error) {
		address := m.address.Load()
		if address == 0 {
			var err error
			switch address, err = findNative(t, target); {
			case err != nil:
				return heap.Value{}, err
			case address == 0 && otherwise != nil && !hasAWT(t.VM()):
				return otherwise(t, args)
			case address == 0:
				return heap.Value{}, t.Throw(machine.UnsatisfiedLinkError, "'"+target.String()+"'")
			}
			m.address.CompareAndSwap(0, address)
		}
		return envOf(t).callNative(m, address, args)
	}
}

func (e *env) callNative(m *method, address uintptr, args machine.Args) (heap.Value, error) {
	outer, err := e.begin(m.Class.Def)
	if err != nil {
		return heap.Value{}, err
	}
	call := &e.call
	call.Begin(address)
	call.Int(cabi.AddressOf(e))
	if m.Args > len(m.params) {
		call.Int(e.local(args.Ref(0)))
		args = args[1:]
	} else {
		call.Int(e.local(e.vm.Mirror(m.Class)))
	}
	for i, kind := range m.params {
		if isFloating(kind) {
			call.Float(uintptr(args[i].Bits))
		} else {
			call.Int(e.toC(kind, args[i]))
		}
	}
	e.run()

	var result heap.Value
	switch {
	case e.pending != nil: // the result means nothing, and may not be a reference
	case isFloating(m.result):
		result = fromC(m.result, call.Floats[0])
	default:
		result = fromC(m.result, call.Ints[0])
	}
	return result, e.end(outer)
}

// findNative searches the libraries of a method's loader, and returns 0 if none has it.
func findNative(t *machine.Thread, m *heap.Method) (uintptr, error) {
	vm := t.VM()
	if !machine.Shared[libraries](vm).loaded.Load() {
		return 0, nil
	}
	names := symbolsOf(m)
	if wrapper := vm.NativeWrapper(m); wrapper != nil {
		names = append(names, symbolsOf(wrapper)...)
	}
	const class = "java/lang/ClassLoader"
	const plain, checking = "(Ljava/lang/ClassLoader;Ljava/lang/String;)J", "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)J"
	from := heap.Ref(machine.LoaderObject(m.Class.Def.Loader()))
	for _, name := range names {
		descriptor, args := plain, []heap.Value{from, heap.Ref(vm.NewString(name))}
		if vm.JDKClass(class).Method("findNative", checking) != nil { // it also heeds --enable-native-access
			descriptor, args = checking, []heap.Value{from, heap.Ref(vm.Mirror(m.Class)), args[1], heap.Ref(vm.NewString(m.Def.Name()))}
		}
		if found, err := t.CallStatic(class, "findNative", descriptor, args...); err != nil || found.Bits != 0 {
			return uintptr(found.Bits), err
		}
	}
	return 0, nil
}

// symbolsOf returns a method's short and long names (JNI specification, "Resolving Native Method Names").
func symbolsOf(m *heap.Method) []string {
	short := "Java_" + mangle(m.Class.Def.Name()) + "_" + mangle(m.Def.Name())
	descriptor := m.Def.Descriptor()
	params := descriptor[1 : len(descriptor)-len(classfile.ReturnType(descriptor))-1]
	return []string{short, short + "__" + mangle(params)}
}

func mangle(name string) string {
	var text strings.Builder
	for _, c := range classfile.DecodeUTF16(name) {
		switch {
		case c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9':
			text.WriteByte(byte(c))
		case c == '/':
			text.WriteString("_")
		case c == '_':
			text.WriteString("_1")
		case c == ';':
			text.WriteString("_2")
		case c == '[':
			text.WriteString("_3")
		default:
			fmt.Fprintf(&text, "_0%04x", c)
		}
	}
	return text.String()
}

// nativeMethod is JNINativeMethod.
type nativeMethod struct{ name, descriptor, address uintptr }

func registerNatives(e *env, a *cabi.Frame) (uintptr, error) {
	e.java()
	c := classOf(a.Ints[1])
	for _, given := range cabi.Slice[nativeMethod](a.Ints[2], max(integer(a.Ints[3]), 0)) {
		name, descriptor := cabi.String(given.name), cabi.String(given.descriptor)
		m := c.Method(name, descriptor)
		if m == nil {
			return statusError, e.throw(noSuchMethodError, fmt.Sprintf("Method %s name or signature does not match", describe(c, name, descriptor)))
		}
		if m = e.nativeBehind(m); m == nil {
			return statusError, e.throw(noSuchMethodError, fmt.Sprintf("Method %s is not declared as native", describe(c, name, descriptor)))
		}
		methodOf(m).address.Store(given.address)
	}
	return statusOK, nil
}

// nativeBehind is m if that is native, or else the native that an agent has renamed and wrapped in m, or nil.
func (e *env) nativeBehind(m *heap.Method) *heap.Method {
	if m.Def.Flags().Has(classfile.AccNative) {
		return m
	}
	for _, def := range m.Class.Def.Methods() {
		if def.Flags().Has(classfile.AccNative) && e.vm.NativeWrapper(e.vm.Heap.MethodOf(def)) == m {
			return e.vm.Heap.MethodOf(def)
		}
	}
	return nil
}

// describe names a method that may not exist, as messages do.
func describe(c *heap.Class, name, descriptor string) string {
	d, err := classfile.ParseMethodDescriptor(descriptor)
	if err != nil {
		return "'" + c.String() + "." + name + descriptor + "'"
	}
	params := make([]string, len(d.Params))
	for i, param := range d.Params {
		params[i] = param.String()
	}
	return fmt.Sprintf("'%s %s.%s(%s)'", d.Return, c, name, strings.Join(params, ", "))
}

func unregisterNatives(_ *env, a *cabi.Frame) (uintptr, error) {
	for _, m := range machine.ClassData[methodTable](classOf(a.Ints[1])).Range {
		m.(*method).address.Store(0)
	}
	return statusOK, nil
}
