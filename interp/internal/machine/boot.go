package machine

import (
	"errors"
	"os"
	"unsafe"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/stack"
)

// Boot starts the class library on the calling goroutine, which becomes the main thread.
func (vm *VM) Boot() (*Thread, error) {
	t := vm.newThread(0, userThread)
	t.Resume()
	if vm.compiler != nil && vm.compiler.Countdown() > 0 { // a boot is over before compiling could pay
		t.Stack.Profiling = false
		defer func(s *stack.Stack) { s.Profiling = true }(&t.Stack)
	}
	for _, phase := range []func() error{t.bootThreads, t.bootCore, t.bootModules} {
		err := t.AsException(phase())
		if err != nil {
			t.Suspend()
		}
		if thrown, ok := errors.AsType[*Exception](err); ok {
			return nil, errors.New(thrown.Report())
		}
		if err != nil {
			return nil, err
		}
	}
	return t, nil
}

func (t *Thread) initializeAll(names ...string) error {
	for _, name := range names {
		if _, err := t.InitializedClass(name); err != nil {
			return err
		}
	}
	return nil
}

func (t *Thread) bootThreads() error {
	vm := t.vm
	// The initializer only stores zeros, for the VM to overwrite.
	constants, err := t.InitializedClass("jdk/internal/misc/UnsafeConstants")
	if err != nil {
		return err
	}
	vm.SetStatic(constants.Field("ADDRESS_SIZE0"), heap.Int(int(unsafe.Sizeof(uintptr(0)))))
	vm.SetStatic(constants.Field("PAGE_SIZE"), heap.Int(os.Getpagesize()))
	vm.SetStatic(constants.Field("UNALIGNED_ACCESS"), heap.Bool(true))

	if err := t.initializeAll("java/lang/String", "java/lang/System", "java/lang/Class"); err != nil {
		return err
	}
	system, err := t.Construct("java/lang/ThreadGroup", "()V")
	if err != nil {
		return err
	}
	if vm.mainGroup, err = t.newMainGroup(system); err != nil {
		return err
	}
	if err := t.Initialize(vm.known.thread); err != nil {
		return err
	}
	return t.constructObject(vm.mainGroup, "main")
}

// newMainGroup uses a constructor that asks nothing of the current thread, which has no object yet.
func (t *Thread) newMainGroup(system *heap.Object) (*heap.Object, error) {
	const class, maxPriority = "java/lang/ThreadGroup", 10
	name := heap.Ref(t.vm.NewString("main"))
	if t.vm.Release.HasVirtualThreads() {
		return t.Construct(class, "(Ljava/lang/ThreadGroup;Ljava/lang/String;IZ)V", heap.Ref(system), name, heap.Int(maxPriority), heap.Bool(false))
	}
	return t.Construct(class, "(Ljava/lang/Void;Ljava/lang/ThreadGroup;Ljava/lang/String;)V", heap.Ref(nil), heap.Ref(system), name)
}

func (t *Thread) bootCore() error {
	if err := t.initializeAll("java/lang/Module", "java/lang/reflect/Method", "java/lang/ref/Finalizer"); err != nil {
		return err
	}
	if _, err := t.CallStatic("java/lang/System", "initPhase1", "()V"); err != nil {
		return err
	}
	if t.vm.Release.ReflectsThroughHandles() {
		if err := t.initializeAll(handleNatives); err != nil {
			return err
		}
	}
	// These are thrown when there is no room to initialize them.
	return t.initializeAll(OutOfMemoryError, StackOverflowError)
}

func (t *Thread) bootModules() error {
	const printToStderr, printStackTrace = false, false
	status, err := t.CallStatic("java/lang/System", "initPhase2", "(ZZ)I", heap.Bool(printToStderr), heap.Bool(printStackTrace))
	if err != nil {
		return err
	}
	if status.Int() != 0 {
		return &ExitError{1} // the library has said why
	}
	// A loader that has been given no module, as under --limit-modules, has yet to meet its object.
	for _, field := range []string{"PLATFORM_LOADER", "APP_LOADER"} {
		t.vm.LoaderOf(t.vm.Static(t.vm.JDKClass("jdk/internal/loader/ClassLoaders").Field(field)).Ref)
	}
	_, err = t.CallStatic("java/lang/System", "initPhase3", "()V")
	return err
}
