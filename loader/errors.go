package loader

import (
	"errors"
	"fmt"
	"strings"
)

// The values of Error.Kind: the Java throwables that loading and linking raise.
const (
	ClassNotFoundException        = "java.lang.ClassNotFoundException"
	SecurityException             = "java.lang.SecurityException"
	IllegalArgumentException      = "java.lang.IllegalArgumentException"
	IllegalStateException         = "java.lang.IllegalStateException"
	UnsupportedOperationException = "java.lang.UnsupportedOperationException"
	StackOverflowError            = "java.lang.StackOverflowError"
	LinkageError                  = "java.lang.LinkageError"
	NoClassDefFoundError          = "java.lang.NoClassDefFoundError"
	ClassCircularityError         = "java.lang.ClassCircularityError"
	ClassFormatError              = "java.lang.ClassFormatError"
	UnsupportedClassVersionError  = "java.lang.UnsupportedClassVersionError"
	VerifyError                   = "java.lang.VerifyError"
	IncompatibleClassChangeError  = "java.lang.IncompatibleClassChangeError"
	AbstractMethodError           = "java.lang.AbstractMethodError"
	IllegalAccessError            = "java.lang.IllegalAccessError"
	InstantiationError            = "java.lang.InstantiationError"
	NoSuchFieldError              = "java.lang.NoSuchFieldError"
	NoSuchMethodError             = "java.lang.NoSuchMethodError"
)

var (
	// ErrNotFound matches a ClassNotFoundException and nothing else. In particular it
	// does not match a NoClassDefFoundError, which says that the class was found but
	// that another which it needs was not.
	ErrNotFound = errors.New("class not found")

	// ErrLinkage matches LinkageError and its subclasses: the failures that a
	// constant pool remembers (JVMS §5.4.3).
	ErrLinkage = errors.New("linkage error")
)

// An Error is a failure to load or link, as HotSpot would throw it.
// Class names in the structured fields are in internal form.
type Error struct {
	Kind    string // the throwable's class, such as NoSuchMethodError
	Message string // in HotSpot's words
	Cause   error  // the Java cause, if any: the ClassNotFoundException behind a NoClassDefFoundError
	Detail  error  // the parser's, verifier's or reader's own error, if any

	Class      string // the class that makes the reference, or that fails to load or link
	Target     string // the class that is missing or at odds with it
	Member     string // the field or method of Target, if one is concerned
	Descriptor string
	Contested  string // for a violated loader constraint, the class on which the loaders disagree

	nested bool // too many loads were under way, which may not be so the next time
}

func (e *Error) Error() string { return e.Kind + ": " + e.Message }

// Unwrap returns Detail. Cause is left out so that ErrNotFound does not match through it.
func (e *Error) Unwrap() error { return e.Detail }

// Is matches ErrNotFound and ErrLinkage.
func (e *Error) Is(target error) bool {
	switch e.Kind {
	case ClassNotFoundException:
		return target == ErrNotFound
	case SecurityException, IllegalArgumentException, IllegalStateException, UnsupportedOperationException, StackOverflowError:
		return false
	}
	return target == ErrLinkage
}

func newError(kind, format string, args ...any) *Error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// between records the two classes concerned; either may be nil.
func (e *Error) between(class, target *Class) *Error {
	if class != nil {
		e.Class = class.name
	}
	if target != nil {
		e.Target = target.name
	}
	return e
}

func (e *Error) about(member, descriptor string) *Error {
	e.Member, e.Descriptor = member, descriptor
	return e
}

func (e *Error) contesting(name string) *Error {
	e.Contested = name
	return e
}

// needed turns the failure to find a class that another refers to into a
// NoClassDefFoundError (JVMS §5.3), and leaves other errors as they are.
func needed(err error, from, name string) error {
	if !errors.Is(err, ErrNotFound) {
		return err
	}
	return &Error{Kind: NoClassDefFoundError, Message: name, Cause: err, Class: from, Target: elementName(name)}
}

func dotted(name string) string { return strings.ReplaceAll(name, "/", ".") }

// packageOf returns the part of a class or resource name before its last slash.
func packageOf(name string) string { return name[:max(strings.LastIndexByte(name, '/'), 0)] }

// elementName returns the class that an array type is made of, or name itself if there is none.
func elementName(name string) string {
	if e := strings.TrimLeft(name, "["); len(e) < len(name) && len(e) > 2 && e[0] == 'L' && e[len(e)-1] == ';' {
		return e[1 : len(e)-1]
	}
	return name
}
