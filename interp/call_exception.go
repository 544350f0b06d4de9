package interp

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"weak"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// An Exception is a Java throwable as a Go error.
//
// A Go function that Java has called throws one by returning it: either one that
// it got from a call, or a new one with Class, Message and perhaps Cause.
type Exception struct {
	// Class is a name such as "java.io.IOException".
	Class string
	// Message is what getMessage returns, or "".
	Message string
	// Stack holds the frames at which it was made, the innermost first.
	Stack []Frame
	// Cause is the *Exception of getCause, the error of a Go function that the throwable stands for, or nil.
	Cause error
	// Throwable is the Java object.
	Throwable Value
}

// A Frame is an element of a Java stack trace.
type Frame struct {
	Class, Method string
	File          string // "" if unknown
	Line          int    // negative if unknown
}

func (f Frame) String() string {
	switch {
	case f.Line == machine.NativeLine:
		return fmt.Sprintf("%s.%s(Native Method)", f.Class, f.Method)
	case f.File == "":
		return fmt.Sprintf("%s.%s(Unknown Source)", f.Class, f.Method)
	case f.Line < 0:
		return fmt.Sprintf("%s.%s(%s)", f.Class, f.Method, f.File)
	}
	return fmt.Sprintf("%s.%s(%s:%d)", f.Class, f.Method, f.File, f.Line)
}

// Error returns the class and the message.
func (e *Exception) Error() string {
	if e.Message == "" {
		return e.Class
	}
	return e.Class + ": " + e.Message
}

// Unwrap returns the cause.
func (e *Exception) Unwrap() error { return e.Cause }

// StackTrace returns the exception, its frames and its causes, laid out as by printStackTrace.
func (e *Exception) StackTrace() string {
	var text strings.Builder
	text.WriteString(e.Error() + "\n")
	for _, frame := range e.Stack {
		text.WriteString("\tat " + frame.String() + "\n")
	}
	if cause, ok := errors.AsType[*Exception](e.Cause); ok {
		text.WriteString("Caused by: " + cause.StackTrace())
	}
	return text.String()
}

func isNotFound(err error) bool {
	e, ok := errors.AsType[*Exception](err)
	return ok && (e.Class == "java.lang.ClassNotFoundException" || e.Class == "java.lang.NoClassDefFoundError")
}

// maxCauses ends a chain whose getCause makes ever new throwables.
const maxCauses = 256

// exceptionOf describes a throwable and its causes. It leaves out those in seen, since a chain may be a cycle.
func (vm *VM) exceptionOf(t *machine.Thread, throwable *heap.Object, seen map[*heap.Object]bool) *Exception {
	const class = "java/lang/Throwable"
	m := vm.machine
	seen[throwable] = true
	e := &Exception{Class: classfile.DecodeString(throwable.Class().String()), Throwable: vm.object(throwable)}
	e.Stack = vm.stackOf(m.BacktraceOf(throwable))
	// Libraries override both getters. If one throws, the field has to do.
	ask := func(getter, descriptor, field string) *heap.Object {
		answer, err := t.CallMethod(class, getter, descriptor, heap.Ref(throwable))
		if err != nil {
			return m.JDKClass(class).Field(field).Ref(throwable)
		}
		return answer.Ref
	}
	e.Message = m.GoString(ask("getMessage", "()Ljava/lang/String;", "detailMessage"))
	if e.Cause = vm.goErrors.of(throwable); e.Cause != nil {
		return e
	}
	if cause := ask("getCause", "()Ljava/lang/Throwable;", "cause"); cause != nil && !seen[cause] && len(seen) < maxCauses {
		e.Cause = vm.exceptionOf(t, cause, seen)
	}
	return e
}

type describedStack struct {
	backtrace weak.Pointer[machine.Frame]
	frames    []Frame
}

// stackOf remembers its last answer, since a watched recursion asks again for each frame that an exception leaves.
func (vm *VM) stackOf(backtrace []machine.Frame) (frames []Frame) {
	if len(backtrace) == 0 {
		return nil
	}
	key := weak.Make(&backtrace[0])
	if last := vm.lastStack.Load(); last != nil && last.backtrace == key {
		return last.frames
	}
	for _, f := range backtrace {
		def := f.Method().Def
		frames = append(frames, Frame{
			Class: classfile.DecodeString(def.Class().String()), Method: classfile.DecodeString(def.Name()),
			File: classfile.DecodeString(def.Class().File().SourceFile()), Line: f.Line(),
		})
	}
	frames = slices.Clip(frames)
	vm.lastStack.Store(&describedStack{key, frames})
	return frames
}

// throw throws the error of a Go function, which stands in for a method of class in.
func (vm *VM) throw(t *machine.Thread, in *heap.Class, failure error) error {
	throwable, err := vm.throwableOf(t, in, failure)
	if err != nil {
		return thrownIfMismatch(t, err, machine.IllegalArgumentException)
	}
	return t.Raise(throwable)
}

func (vm *VM) throwableOf(t *machine.Thread, in *heap.Class, failure error) (*heap.Object, error) {
	e, _ := failure.(*Exception) //nolint:errorlint // a wrapped one has more to say than its throwable
	if e != nil && e.Throwable.vm == vm && e.Throwable.ref.InstanceOf(vm.machine.JDKClass("java/lang/Throwable")) {
		return e.Throwable.ref, nil
	}
	if e == nil {
		e = &Exception{Class: "java.lang.RuntimeException", Message: fmt.Sprint(failure), Cause: failure}
	}
	def, err := in.Def.Need(t.Context, symbolOfClass(e.Class))
	if err != nil {
		return nil, err
	}
	class := vm.classOf(vm.machine.Heap.ClassOf(def))
	args := []any{validText(e.Message)}
	if e.Message == "" { // which stands for null
		if _, err := class.choose(t, constructorName, false, nil); err == nil {
			args = nil
		}
	}
	constructor, err := class.choose(t, constructorName, false, args)
	if err != nil || !class.class.IsSubtypeOf(vm.machine.JDKClass("java/lang/Throwable")) {
		return nil, mismatchf("%s is not a Throwable that can be made of the message %q", e.Class, e.Message)
	}
	throwable, err := constructor.invoke(t, nil, args)
	if err == nil && e.Cause != nil {
		vm.goErrors.add(throwable.ref, e.Cause)
	}
	return throwable.ref, err
}

func validText(s string) string { return strings.ToValidUTF8(s, "\uFFFD") }

func thrownIfMismatch(t *machine.Thread, err error, class string) error {
	if isMismatch(err) {
		return t.Throw(class, validText(err.Error()))
	}
	return err
}

// goErrors remembers the Go errors that throwables stand for, while these live.
type goErrors struct {
	sync.Mutex
	byThrowable map[weak.Pointer[heap.Object]]error
	sweepAt     int
}

func (g *goErrors) add(throwable *heap.Object, err error) {
	g.Lock()
	defer g.Unlock()
	if g.byThrowable == nil {
		g.byThrowable = map[weak.Pointer[heap.Object]]error{}
	}
	if len(g.byThrowable) >= g.sweepAt {
		maps.DeleteFunc(g.byThrowable, func(p weak.Pointer[heap.Object], _ error) bool { return p.Value() == nil })
		g.sweepAt = 2*len(g.byThrowable) + 64
	}
	g.byThrowable[weak.Make(throwable)] = err
}

func (g *goErrors) of(throwable *heap.Object) error {
	g.Lock()
	defer g.Unlock()
	return g.byThrowable[weak.Make(throwable)]
}

func (g *goErrors) forget() {
	g.Lock()
	defer g.Unlock()
	g.byThrowable = nil
}
