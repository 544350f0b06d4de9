package lang

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/loader"
)

// classData is what the JDK asks the VM to keep for a class.
type classData struct {
	domain  atomic.Pointer[heap.Object]
	signers atomic.Pointer[heap.Object]
}

// query binds methods of java.lang.Class that answer from the class alone.
func query(b *machine.Bindings, methods string, answer func(*loader.Class) heap.Value) {
	b.Leaf(methods, func(_ *machine.Thread, a machine.Args) heap.Value { return answer(a.Class(0).Def) })
}

func registerClass(r *machine.Registry) {
	r.Class("java/lang/Class", func(b *machine.Bindings) {
		vm := b.VM
		b.Nothing("registerNatives")
		b.Native("forName0", forName)
		b.Native("getPrimitiveClass", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			name := vm.Symbol(a.Ref(0))
			for _, descriptor := range []byte("ZBCSIJFDV") {
				if def := vm.System.Primitive(descriptor); def.Name() == name {
					return heap.Ref(vm.MirrorOf(def)), nil
				}
			}
			return machine.Void(t.Throw(machine.ClassNotFoundException, name))
		})
		b.Leaf("isInstance", func(_ *machine.Thread, a machine.Args) heap.Value { return heap.Bool(a.Ref(1).InstanceOf(a.Class(0))) })
		isAssignable := func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
			other := a.Class(1)
			return heap.Bool(other != nil && other.IsSubtypeOf(a.Class(0))), other != nil
		}
		b.Intrinsic("isAssignableFrom", isAssignable)
		b.Native("isAssignableFrom", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			if answer, ok := isAssignable(t, a); ok {
				return answer, nil
			}
			return machine.Void(t.ThrowNull())
		})
		bindClassFacts(b)
		bindClassAttributes(b)

		name := b.Field("name")
		b.Leaf("initClassName", func(_ *machine.Thread, a machine.Args) heap.Value {
			name.SetRef(a.Ref(0), vm.Literal(a.Class(0), a.Class(0).String()))
			return name.Get(a.Ref(0))
		})
		query(b, "desiredAssertionStatus0", func(c *loader.Class) heap.Value { return heap.Bool(assertionsEnabled(vm, c)) })
		b.Leaf("setSigners", func(_ *machine.Thread, a machine.Args) heap.Value {
			if c := a.Class(0); c.Def.File() != nil {
				machine.ClassData[classData](c).signers.Store(a.Ref(1))
			}
			return heap.Value{}
		})
		b.Leaf("getSigners", func(_ *machine.Thread, a machine.Args) heap.Value {
			if signers := machine.ClassData[classData](a.Class(0)).signers.Load(); signers != nil {
				return heap.Ref(signers.Clone())
			}
			return heap.Value{}
		})
		b.Native("getProtectionDomain0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			return machine.Result(ProtectionDomain(t, a.Class(0)))
		})
		if field := b.Field("protectionDomain"); field != nil { // where the library reads a field instead
			b.Replace("getProtectionDomain", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
				domain, err := ProtectionDomain(t, a.Class(0))
				if err != nil {
					return heap.Value{}, err
				}
				field.SetRef(a.Ref(0), domain)
				return t.CallOriginal(a...)
			})
		}
	})
	r.Class("jdk/internal/reflect/Reflection", func(b *machine.Bindings) {
		query(b, "getClassAccessFlags", accessFlags)
		b.Native("getCallerClass", callerClass)
		b.Native("areNestMates", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			mates, err := a.Class(0).Def.IsNestmateOf(t.Context, a.Class(1).Def)
			return heap.Bool(mates), err
		})
	})
}

func bindClassFacts(b *machine.Bindings) {
	vm := b.VM
	query(b, "isInterface", func(c *loader.Class) heap.Value { return heap.Bool(c.IsInterface()) })
	query(b, "isArray", func(c *loader.Class) heap.Value { return heap.Bool(c.IsArray()) })
	query(b, "isPrimitive", func(c *loader.Class) heap.Value { return heap.Bool(c.IsPrimitive()) })
	query(b, "isHidden", func(c *loader.Class) heap.Value { return heap.Bool(c.IsHidden()) })
	query(b, "isRecord0", func(c *loader.Class) heap.Value { return heap.Bool(recordComponents(c.File()) != nil) })
	query(b, "getClassAccessFlagsRaw0", accessFlags)
	query(b, "getInterfaces0", func(c *loader.Class) heap.Value { return heap.Ref(vm.Mirrors(c.Interfaces())) })
	query(b, "getSuperclass", func(c *loader.Class) heap.Value {
		if c.IsInterface() {
			return heap.Value{}
		}
		return heap.Ref(vm.MirrorOf(c.Super()))
	})
	b.Leaf("getModifiers", func(_ *machine.Thread, a machine.Args) heap.Value { return heap.Int(machine.Modifiers(a.Class(0))) })
	query(b, "getClassFileVersion0", func(c *loader.Class) heap.Value {
		if file := c.File(); file != nil {
			return heap.Int(int(file.Minor)<<16 | int(file.Major))
		}
		return heap.Int(vm.Release.ClassFileVersion())
	})
}

func bindClassAttributes(b *machine.Bindings) {
	vm := b.VM
	fromFile := func(method string, answer func(*loader.Pool) *heap.Object) {
		query(b, method, func(c *loader.Class) heap.Value {
			if c.File() == nil {
				return heap.Value{}
			}
			return heap.Ref(answer(c.Pool()))
		})
	}
	fromFile("getGenericSignature0", func(pool *loader.Pool) *heap.Object { return signature(vm, pool.File(), pool.File().AttributeTable) })
	fromFile("getRawAnnotations", func(pool *loader.Pool) *heap.Object {
		return annotationBytes(vm, pool, pool.File().AttributeTable, visibleAnnotations)
	})
	fromFile("getRawTypeAnnotations", func(pool *loader.Pool) *heap.Object {
		return annotationBytes(vm, pool, pool.File().AttributeTable, visibleTypeAnnotations)
	})
}

func accessFlags(c *loader.Class) heap.Value {
	if c.IsArray() {
		return heap.Int(0)
	}
	return heap.Int(uint16(c.Flags()))
}

func forName(t *machine.Thread, a machine.Args) (heap.Value, error) {
	if a.Ref(0) == nil {
		return machine.Void(t.ThrowNull())
	}
	vm := t.VM()
	name, l := vm.Symbol(a.Ref(0)), vm.LoaderOf(a.Ref(2))
	if !isLoadableName(name) {
		return machine.Void(t.Throw(machine.ClassNotFoundException, name))
	}
	def, err := t.LoadByName(a.Class(3), l, classfile.InternalName(name))
	if err != nil {
		return machine.Void(err)
	}
	c := vm.Heap.ClassOf(def)
	if a.Bool(1) {
		err = t.Initialize(c)
	}
	return heap.Ref(vm.Mirror(c)), err
}

// isLoadableName reports whether Class.forName would put a binary name to a loader.
func isLoadableName(name string) bool {
	if strings.Contains(name, "/") {
		return false
	}
	if strings.HasPrefix(name, "[") {
		_, err := classfile.ParseType(classfile.InternalName(name))
		return err == nil
	}
	return name != "" && !strings.ContainsAny(name, ";[") && !strings.Contains(name, "..")
}

// callerClass is the class that called the caller-sensitive method which asks.
func callerClass(t *machine.Thread, _ machine.Args) (heap.Value, error) {
	skip := 2 // getCallerClass, and the method that asks
	for frame := range t.Frames() {
		if skip--; skip == 0 && !frame.Method().IsCallerSensitive() {
			return machine.Void(t.Throw(machine.InternalError, "CallerSensitive annotation expected at frame 1"))
		}
		if skip < 0 && !machine.IsReflective(frame.Method()) {
			return heap.Ref(t.VM().Mirror(frame.Method().Class)), nil
		}
	}
	mirror, err := t.GoCaller()
	return heap.Ref(mirror), err
}

// assertionsEnabled applies -ea and -da: a class's own rule, else its nearest package's, else the default.
func assertionsEnabled(vm *machine.VM, c *loader.Class) bool {
	rule := func(name string) (enabled, found bool) {
		for _, r := range slices.Backward(vm.Options.Assertions) {
			if r.Name == name {
				return r.Enabled, true
			}
		}
		return false, false
	}
	if len(vm.Options.Assertions) > 0 {
		name := c.String()
		if enabled, found := rule(name); found {
			return enabled
		}
		for end := max(strings.LastIndexByte(name, '.'), 0); end >= 0; end = strings.LastIndexByte(name[:end], '.') {
			if enabled, found := rule(name[:end] + "..."); found {
				return enabled
			}
		}
	}
	if c.Loader() == vm.System.Bootstrap() {
		return vm.Options.SystemAssertions
	}
	enabled, _ := rule("")
	return enabled
}
