package machine

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/gojvm/gojvm/interp/internal/heap"
)

// known holds the JDK's classes and fields that the machine itself works with.
// They are found by name, so that any update of a release will do.
type known struct {
	object, class, string, thread, throwable *heap.Class
	stackOverflowError, outOfMemoryError     *heap.Class
	error, byteArray                         *heap.Class
	virtualThread                            *heap.Class // from 21 on

	stringValue, stringCoder                 *heap.Field
	classLoader, classModule, componentType  *heap.Field
	classModifiers, classPrimitive           *heap.Field // from 25 on
	backtrace, backtraceDepth, detailMessage *heap.Field
	throwableCause                           *heap.Field
	threadAlive, threadInterrupted           *heap.Field
	threadHolder, threadStatus, threadDaemon *heap.Field
	loaderNameAndID, loaderUnnamed           *heap.Field
	loaderParent, loaderLocks                *heap.Field
	threadStackSize, contextLoader           *heap.Field
	securityManager                          *heap.Field // of System, until 24
	stillborn                                *heap.Field // of a thread that was stopped before its start, in 17
	referent, discovered                     *heap.Field
}

// finder looks names up and keeps the first failure.
type finder struct {
	vm  *VM
	err error
}

func (f *finder) class(name string) *heap.Class {
	def, err := f.vm.System.Bootstrap().Load(context.Background(), name)
	if err != nil {
		f.err = cmp.Or(f.err, fmt.Errorf("the JDK in %s cannot be used: %w", f.vm.System.JDK().Home, err))
		return nil
	}
	return f.vm.Heap.ClassOf(def)
}

func (f *finder) field(c *heap.Class, name string) *heap.Field {
	found := c.Field(name)
	if found == nil {
		f.err = cmp.Or(f.err, fmt.Errorf("the JDK in %s is not an OpenJDK build: %s has no field %s", f.vm.System.JDK().Home, c, name))
	}
	return found
}

func (vm *VM) findKnown() error {
	k, find := &vm.known, finder{vm: vm}
	k.object, k.class, k.string = find.class("java/lang/Object"), find.class("java/lang/Class"), find.class("java/lang/String")
	k.thread, k.throwable = find.class("java/lang/Thread"), find.class("java/lang/Throwable")
	k.stackOverflowError, k.outOfMemoryError = find.class(StackOverflowError), find.class(OutOfMemoryError)
	k.error, k.byteArray = find.class("java/lang/Error"), vm.ArrayOf(heap.KindByte)
	classLoader, reference, threadState := find.class("java/lang/ClassLoader"), find.class("java/lang/ref/Reference"), k.thread
	system := find.class("java/lang/System")
	if vm.Release.HasVirtualThreads() {
		threadState, k.virtualThread = find.class("java/lang/Thread$FieldHolder"), find.class("java/lang/BaseVirtualThread")
	}
	if find.err != nil {
		return find.err
	}
	for _, method := range []string{"hashCode()I", "equals(" + objectType + ")Z", "toString()Ljava/lang/String;", "clone()" + objectType, "finalize()V"} {
		if name, rest, _ := strings.Cut(method, "("); k.object.Def.DeclaredMethod(name, "("+rest) == nil || len(k.object.Def.Fields()) > 0 {
			return fmt.Errorf("%s: Incompatible definition of java.lang.Object", k.object.Def.Source().Location)
		}
	}
	if k.class.Size != heap.StaticBase {
		return fmt.Errorf("the JDK in %s is not an OpenJDK build: java.lang.Class has too many fields", vm.System.JDK().Home)
	}

	k.stringValue, k.stringCoder = find.field(k.string, "value"), find.field(k.string, "coder")
	k.classLoader, k.classModule = find.field(k.class, "classLoader"), find.field(k.class, "module")
	k.componentType = find.field(k.class, "componentType")
	k.classModifiers, k.classPrimitive = k.class.Field("modifiers"), k.class.Field("primitive")
	k.backtrace, k.backtraceDepth = find.field(k.throwable, "backtrace"), find.field(k.throwable, "depth")
	k.detailMessage, k.throwableCause = find.field(k.throwable, "detailMessage"), find.field(k.throwable, "cause")
	k.threadAlive, k.threadInterrupted = find.field(k.thread, "eetop"), find.field(k.thread, "interrupted")
	k.threadHolder, k.threadStackSize = k.thread.Field("holder"), find.field(threadState, "stackSize")
	k.threadStatus, k.threadDaemon = find.field(threadState, "threadStatus"), find.field(threadState, "daemon")
	k.loaderNameAndID, k.loaderUnnamed = find.field(classLoader, "nameAndId"), find.field(classLoader, "unnamedModule")
	k.loaderParent, k.loaderLocks = find.field(classLoader, "parent"), find.field(classLoader, "parallelLockMap")
	k.contextLoader = find.field(k.thread, "contextClassLoader")
	k.securityManager = system.Field("security")
	k.stillborn = k.thread.Field("stillborn")
	k.referent, k.discovered = find.field(reference, "referent"), find.field(reference, "discovered")
	return find.err
}

// JDKClass returns a class or array type of the bootstrap or platform loader,
// not yet initialized, or nil if this JDK has none of that name.
func (vm *VM) JDKClass(name string) *heap.Class {
	def, err := vm.System.Bootstrap().Load(context.Background(), name)
	if err != nil {
		if def, err = vm.System.Platform().Load(context.Background(), name); err != nil {
			return nil
		}
	}
	return vm.Heap.ClassOf(def)
}

// LoadedJDKClass returns a class of the bootstrap loader, or nil if that has not loaded it.
func (vm *VM) LoadedJDKClass(name string) *heap.Class {
	if def := vm.System.Bootstrap().Loaded(name); def != nil {
		return vm.Heap.ClassOf(def)
	}
	return nil
}

// Primitive is the class of a primitive type, or void.
func (vm *VM) Primitive(k heap.Kind) *heap.Class {
	return vm.Heap.ClassOf(vm.System.Primitive(byte(k)))
}

// ArrayOf is the class of arrays of a primitive type or, for KindRef, of Object.
func (vm *VM) ArrayOf(k heap.Kind) *heap.Class {
	if k == heap.KindRef {
		return vm.known.object.ArrayOf()
	}
	return vm.Primitive(k).ArrayOf()
}

// ObjectClass is java.lang.Object.
func (vm *VM) ObjectClass() *heap.Class { return vm.known.object }

// StringClass is java.lang.String.
func (vm *VM) StringClass() *heap.Class { return vm.known.string }
