//go:build linux

package host

import (
	"errors"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// The exceptions that several families throw.
const (
	IOException       = "java/io/IOException"
	SecurityException = "java/lang/SecurityException"
	SocketException   = "java/net/SocketException"
)

// Errno is the system's error in err, or 0 if there is none.
func Errno(err error) unix.Errno {
	errno, _ := errors.AsType[unix.Errno](err)
	return errno
}

// Strerror is glibc's text for an error. Go has the same without the capital.
func Strerror(errno unix.Errno) string {
	text := errno.Error()
	if number, unknown := strings.CutPrefix(text, "errno "); unknown {
		return "Unknown error " + number
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// Throw turns a system's error into an exception of the class. Others, and nil, stay as they are.
func Throw(t *machine.Thread, class string, err error) error {
	if errno := Errno(err); errno != 0 {
		return t.Throw(class, Strerror(errno))
	}
	return err
}

// ThrowIO is Throw for an IOException.
func ThrowIO(t *machine.Thread, err error) error { return Throw(t, IOException, err) }

// Text replaces each byte of the system's text that is not UTF-8 by U+FFFD.
func Text(raw string) string { return string([]rune(raw)) }

// NewString makes a string of the system's text.
func NewString(vm *machine.VM, raw string) *heap.Object { return vm.NewString(Text(raw)) }

// Repeat is Retry for a call with no result.
func Repeat(call func() error) error {
	_, err := Retry(func() (struct{}, error) { return struct{}{}, call() })
	return err
}

// Retry repeats a system call that one of Go's signals has interrupted. On a
// network or FUSE file system that can happen to any call, even to stat.
func Retry[T any](call func() (T, error)) (T, error) {
	for {
		if result, err := call(); !errors.Is(err, unix.EINTR) {
			return result, err
		}
	}
}
