package machine

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/loader"
)

// initialization is the state of a class that is not, or not yet, initialized.
type initialization struct {
	initializer *Thread
	waiters     []*Thread
	failed      bool
	failure     *heap.Object // describes what went wrong, without keeping its stack's classes alive
}

// FailedToInitialize reports whether the class is in the erroneous state of JVMS §5.5.
func FailedToInitialize(c *heap.Class) bool {
	state := stateOf(c)
	state.Lock()
	defer state.Unlock()
	return state.failed
}

// Initialize initializes a class, or waits for the thread that is doing so (JVMS §5.5).
func (t *Thread) Initialize(c *heap.Class) error {
	if c.Initialized.Load() {
		return nil
	}
	if err := c.Def.Link(t.Context); err != nil {
		return err
	}
	state := stateOf(c)
	if claimed, err := t.claimInitialization(c, state); !claimed {
		return err
	}
	err := t.initializeSupertypes(c)
	own := err == nil
	if own {
		err = t.runInitializer(c)
	}
	err = t.AsException(err)
	thrown, isJava := errors.AsType[*Exception](err)
	var failure *heap.Object
	cancelled := err != nil && t.isCancelled()
	if cancelled {
		t.forgetStatics(c)
	} else if isJava {
		failure = t.describeFailure(thrown)
	}

	state.Lock()
	c.Initialized.Store(err == nil)
	waiters := state.waiters
	state.initialization = initialization{failed: err != nil && !cancelled, failure: failure}
	state.Unlock()
	for _, waiter := range waiters {
		waiter.signal()
	}

	if own && isJava && !cancelled && !thrown.IsA("java/lang/Error") {
		return t.ThrowWith("java/lang/ExceptionInInitializerError", "(Ljava/lang/Throwable;)V", heap.Ref(thrown.Object))
	}
	return err
}

// claimInitialization reports whether it falls to this thread to initialize c.
func (t *Thread) claimInitialization(c *heap.Class, state *classState) (bool, error) {
	for {
		state.Lock()
		now, done := state.initialization, c.Initialized.Load()
		claimed := !done && !now.failed && now.initializer == nil
		if claimed {
			state.initializer = t
		} else if now.initializer != nil && now.initializer != t && !slices.Contains(now.waiters, t) {
			state.waiters = append(state.waiters, t)
		}
		state.Unlock()

		switch {
		case claimed || done || now.initializer == t:
			return claimed, nil
		case now.failed:
			err := t.Throw(NoClassDefFoundError, "Could not initialize class "+c.String())
			if now.failure != nil {
				err = t.withCause(err, t.Raise(now.failure))
			}
			return false, err
		}
		t.awaitedClass = c
		err := t.awaitSignal(time.Time{})
		if t.awaitedClass = nil; err != nil {
			return false, err
		}
	}
}

// initializeSupertypes covers the superclass, and the interfaces that have default methods.
func (t *Thread) initializeSupertypes(c *heap.Class) error {
	if c.Super == nil || c.Def.IsInterface() {
		return nil
	}
	if err := t.Initialize(c.Super); err != nil {
		return err
	}
	return t.initializeInterfaces(c.Def, map[*loader.Class]bool{})
}

func (t *Thread) initializeInterfaces(of *loader.Class, seen map[*loader.Class]bool) error {
	for _, def := range of.Interfaces() {
		if seen[def] {
			continue
		}
		seen[def] = true
		if err := t.initializeInterfaces(def, seen); err != nil {
			return err
		}
		if c := t.vm.Heap.ClassOf(def); !c.Initialized.Load() && hasDefaultMethods(def.File()) {
			if err := t.Initialize(c); err != nil {
				return err
			}
		}
	}
	return nil
}

func hasDefaultMethods(file *classfile.Class) bool {
	return file.Major >= classfile.Java8 && slices.ContainsFunc(file.Methods, func(m classfile.Member) bool {
		return !m.Flags.Has(classfile.AccAbstract | classfile.AccStatic)
	})
}

func (t *Thread) runInitializer(c *heap.Class) error {
	pool := FirstPool(c) // HotSpot has set the constants before a redefinition can change them
	for i := range c.Fields {
		if f := &c.Fields[i]; f.Def.IsStatic() {
			if index := pool.File().Fields[i].ConstantValue(); index != 0 {
				v, _, err := t.loadConstant(pool, index)
				if err != nil {
					return err
				}
				t.vm.SetStatic(f, v)
			}
		}
	}
	def := c.Def.DeclaredMethod("<clinit>", "()V")
	if def == nil {
		return nil
	}
	m, codeOf := t.vm.Heap.MethodOf(def), t.translate // it runs once, so its code is not kept
	if t.vm.isDecorated(m) {
		codeOf = t.codeOf
	}
	code, err := codeOf(m)
	if err == nil {
		stateOf(c).clinit.Store(code)
		defer stateOf(c).clinit.Store(nil)
		_, err = t.run(code, nil)
	}
	return err
}

// describeFailure makes the cause of later NoClassDefFoundErrors, or returns nil if it cannot.
func (t *Thread) describeFailure(thrown *Exception) *heap.Object {
	if !t.alive.Load() { // the boot has failed before there was a Thread
		return nil
	}
	text := t.vm.NewString(fmt.Sprintf("Exception %s [in thread \"%s\"]", thrown, t.Name()))
	failure, err := t.Construct("java/lang/ExceptionInInitializerError", "(Ljava/lang/String;)V", heap.Ref(text))
	if err != nil {
		return nil
	}
	trace, err := t.CallMethod("java/lang/Throwable", "getStackTrace", "()[Ljava/lang/StackTraceElement;", heap.Ref(thrown.Object))
	if err == nil {
		t.vm.known.throwable.Field("stackTrace").Set(failure, trace)
		t.vm.known.backtrace.SetRef(failure, nil)
	}
	return failure
}
