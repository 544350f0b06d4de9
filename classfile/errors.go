package classfile

import (
	"errors"
	"fmt"
)

// These are matched, through [errors.Is], by the errors of this package that are no [FormatError].
var (
	// ErrSyntax is for a malformed descriptor or generic signature.
	ErrSyntax = errors.New("malformed descriptor or signature")
	// ErrTooLarge is for code, a constant pool or a value that a class file has no room for.
	ErrTooLarge = errors.New("too large for a class file")
	// ErrStaleFrames is for edited code whose limits and frames have not been stated anew.
	ErrStaleFrames = errors.New("the code was edited, so write the class with rewrite.Write, which computes its frames")
)

// A kindError has a message of its own, and matches one of the errors above.
type kindError struct {
	kind    error
	message string
}

func (e *kindError) Error() string { return e.message }
func (e *kindError) Unwrap() error { return e.kind }

func errorOfKind(kind error, format string, args ...any) error {
	return &kindError{kind, fmt.Sprintf(format, args...)}
}

// An ErrorKind is the Java error that a JVM throws for a bad class file.
type ErrorKind uint8

// The errors that format checking can end in.
const (
	ClassFormatError ErrorKind = iota
	UnsupportedClassVersionError
	NoClassDefFoundError
)

// String returns the error's binary name, such as "java.lang.ClassFormatError".
func (k ErrorKind) String() string {
	switch k {
	case UnsupportedClassVersionError:
		return "java.lang.UnsupportedClassVersionError"
	case NoClassDefFoundError:
		return "java.lang.NoClassDefFoundError"
	default:
		return "java.lang.ClassFormatError"
	}
}

// A FormatError reports malformed content in a class file.
type FormatError struct {
	Kind    ErrorKind
	Offset  int    // from the start of the file
	Message string // HotSpot's, where it has one; names in it are modified UTF-8
}

func (e *FormatError) Error() string {
	return fmt.Sprintf("%s (at byte %d)", e.Message, e.Offset)
}

func formatErrorf(offset int, format string, args ...any) *FormatError {
	return &FormatError{Offset: offset, Message: fmt.Sprintf(format, args...)}
}

func truncated(offset int) *FormatError {
	return &FormatError{Offset: offset, Message: "Truncated class file"}
}
