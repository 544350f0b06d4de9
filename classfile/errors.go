package classfile

import "fmt"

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
