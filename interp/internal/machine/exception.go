package machine

import (
	"errors"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/loader"
)

// The throwables that the machine and several families of natives raise.
const (
	AbstractMethodError            = "java/lang/AbstractMethodError"
	ArithmeticException            = "java/lang/ArithmeticException"
	ArrayIndexOutOfBoundsException = "java/lang/ArrayIndexOutOfBoundsException"
	ArrayStoreException            = "java/lang/ArrayStoreException"
	ClassCastException             = "java/lang/ClassCastException"
	ClassNotFoundException         = "java/lang/ClassNotFoundException"
	IllegalArgumentException       = "java/lang/IllegalArgumentException"
	IllegalMonitorStateException   = "java/lang/IllegalMonitorStateException"
	IndexOutOfBoundsException      = "java/lang/IndexOutOfBoundsException"
	InstantiationException         = "java/lang/InstantiationException"
	InternalError                  = "java/lang/InternalError"
	InterruptedException           = "java/lang/InterruptedException"
	LinkageError                   = "java/lang/LinkageError"
	NegativeArraySizeException     = "java/lang/NegativeArraySizeException"
	NoClassDefFoundError           = "java/lang/NoClassDefFoundError"
	NullPointerException           = "java/lang/NullPointerException"
	OutOfMemoryError               = "java/lang/OutOfMemoryError"
	StackOverflowError             = "java/lang/StackOverflowError"
	UnsatisfiedLinkError           = "java/lang/UnsatisfiedLinkError"
	UnsupportedOperationException  = "java/lang/UnsupportedOperationException"
)

// An Exception is a Java throwable on its way up.
type Exception struct {
	Object *heap.Object
	vm     *VM
}

// Error is what Throwable.toString gives unless it is overridden.
func (e *Exception) Error() string {
	if message := e.vm.known.detailMessage.Ref(e.Object); message != nil {
		return e.Object.Class().String() + ": " + e.vm.GoString(message)
	}
	return e.Object.Class().String()
}

// Message is the detail message, or "".
func (e *Exception) Message() string { return e.vm.GoString(e.vm.known.detailMessage.Ref(e.Object)) }

// Cause is the throwable's cause, or nil.
func (e *Exception) Cause() *Exception {
	if cause := e.vm.known.throwableCause.Ref(e.Object); cause != nil && cause != e.Object {
		return &Exception{cause, e.vm}
	}
	return nil
}

// IsA reports whether the throwable is an instance of a class of the JDK.
func (e *Exception) IsA(class string) bool { return e.Object.InstanceOf(e.vm.JDKClass(class)) }

// Is tells the loader package what a ClassLoader written in Java has thrown.
func (e *Exception) Is(target error) bool {
	switch target { //nolint:errorlint // this is what errors.Is calls
	case loader.ErrNotFound:
		return e.IsA(ClassNotFoundException)
	case loader.ErrLinkage:
		return e.IsA(LinkageError)
	}
	return false
}

// Raise returns the error that throws an object.
func (t *Thread) Raise(throwable *heap.Object) error { return &Exception{throwable, t.vm} }

// Throw returns the error that throws a new instance of a class of the JDK. An
// empty message is none. If making it fails, that failure is returned.
func (t *Thread) Throw(class, message string) error {
	if message == "" {
		return t.ThrowWith(class, "()V")
	}
	return t.ThrowWith(class, "(Ljava/lang/String;)V", heap.Ref(t.vm.NewString(message)))
}

// ThrowWith is Throw with the constructor of that descriptor.
func (t *Thread) ThrowWith(class, descriptor string, args ...heap.Value) error {
	throwable, err := t.Construct(class, descriptor, args...)
	if err != nil {
		return err
	}
	return t.Raise(throwable)
}

// ThrowNull throws a NullPointerException.
func (t *Thread) ThrowNull() error { return t.Throw(NullPointerException, "") }

// ThrowDivisionByZero throws an ArithmeticException.
func (t *Thread) ThrowDivisionByZero() error { return t.Throw(ArithmeticException, "/ by zero") }

// ThrowStackOverflow throws a StackOverflowError, which takes no stack.
func (t *Thread) ThrowStackOverflow() error {
	return t.throwWithoutRunningJava(t.vm.known.stackOverflowError, "")
}

// throwWithoutRunningJava serves when there is no stack or heap for a constructor.
func (t *Thread) throwWithoutRunningJava(c *heap.Class, message string) error {
	throwable := c.Allocate()
	if message != "" {
		t.vm.known.detailMessage.SetRef(throwable, t.vm.NewString(message))
	}
	t.recordBacktrace(throwable, t.backtrace(MaxTraceDepth, nil))
	return t.Raise(throwable)
}

// AsException turns a failure of the loader into the throwable that it names,
// and leaves other errors as they are.
func (t *Thread) AsException(err error) error {
	if _, ok := err.(*Exception); ok { //nolint:errorlint // the common case, and never wrapped
		return err
	}
	failure, ok := errors.AsType[*loader.Error](err)
	if !ok {
		return err
	}
	if failure.Kind == loader.StackOverflowError {
		return t.throwWithoutRunningJava(t.vm.known.stackOverflowError, failure.Message)
	}
	err = t.ThrowWith(classfile.InternalName(failure.Kind), "(Ljava/lang/String;)V", heap.Ref(t.vm.NewString(failure.Message)))
	if failure.Cause == nil || errors.Is(failure.Cause, errNothingThrown) {
		return err
	}
	cause := failure.Cause
	if m := t.Stack.Top.Code.Method; m != nil {
		cause = t.NotFoundBy(m.Class.Def.Loader(), cause)
	}
	return t.withCause(err, t.AsException(cause))
}

func (t *Thread) withCause(err, cause error) error {
	thrown, ok := errors.AsType[*Exception](err)
	if underlying, isJava := errors.AsType[*Exception](cause); ok && isJava {
		t.vm.known.throwableCause.SetRef(thrown.Object, underlying.Object)
	}
	return err
}
