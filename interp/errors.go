package interp

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/interp/internal/machine"
)

// ErrClosed is the error of a call into a VM that has been closed.
var ErrClosed = errors.New("the VM is closed")

// An ExitError reports that Java code has ended the VM, as System.exit does. It is
// the error of all calls from then on, except that Run and Wait take status 0 for success.
type ExitError struct{ Code int }

func (e *ExitError) Error() string { return fmt.Sprintf("the program exited with status %d", e.Code) }

// A MemberError reports that a class has no such method, constructor or field that Go code can use.
type MemberError struct {
	// Class is "null", or the name of a primitive type, if the Value was no object.
	Class string
	// Member is the name that was asked for. A constructor's is "<init>".
	Member string
	// Candidates are the methods of that name that there are, with their descriptors.
	Candidates []string

	sort string // such as "static field"
}

func (e *MemberError) Error() string {
	if e.Member == constructorName {
		return e.Class + " has no constructor that Go code can call"
	}
	text := fmt.Sprintf("%s has no %s %s", e.Class, cmp.Or(e.sort, "member"), e.Member)
	if len(e.Candidates) > 0 {
		text += "; it has:\n\t" + strings.Join(e.Candidates, "\n\t")
	}
	return text
}

// An AmbiguityError reports that several overloads suit a call equally well.
type AmbiguityError struct {
	Class, Member string
	// Candidates are names with descriptors, each of which picks one.
	Candidates []string

	arguments string // their types in parentheses, if there was a call
}

func (e *AmbiguityError) Error() string {
	return fmt.Sprintf("%s.%s%s is ambiguous; name one of:\n\t%s", e.Class, e.Member, e.arguments, strings.Join(e.Candidates, "\n\t"))
}

// A MismatchError reports that a value does not fit a type of the other language, or that
// the arguments of a call fit none of its overloads.
type MismatchError struct {
	// Place leads to the value, from the outside in: "argument 2 of …", "element 7". It may be empty.
	Place []string
	// Reason is a text such as "300 does not fit byte".
	Reason string

	null bool
}

func (e *MismatchError) Error() string {
	return strings.Join(append(slices.Clip(e.Place), e.Reason), ": ")
}

// Is matches [ErrNull].
func (e *MismatchError) Is(target error) bool {
	return target == ErrNull && e.null && len(e.Place) == 0
}

// ErrNull is matched, through errors.Is, by the error for a result that is null, or an
// empty Optional, where the Go type has no nil.
var ErrNull = errors.New("the value is null")

func mismatchf(format string, args ...any) error {
	return &MismatchError{Reason: fmt.Sprintf(format, args...)}
}

// isMismatch tells a conversion's own errors from those of the machine, which may have one as a cause.
func isMismatch(err error) bool {
	_, ok := err.(*MismatchError) //nolint:errorlint // see above
	return ok
}

// inPlace adds to a mismatch where it is.
func inPlace(err error, format string, args ...any) error {
	if m, ok := err.(*MismatchError); ok { //nolint:errorlint // see isMismatch
		return &MismatchError{Place: append([]string{fmt.Sprintf(format, args...)}, m.Place...), Reason: m.Reason}
	}
	return err
}

// maxNesting is Java's limit on the dimensions of an array. It also ends the conversion of a cycle.
const maxNesting = 255

const tooDeep = "the value is nested more than 255 deep"

func isTooDeep(err error) bool { return isMismatch(err) && err.(*MismatchError).Reason == tooDeep } //nolint:errorlint // see isMismatch

// inPart is inPlace for a part of a value, and leaves out the endless path of a cycle.
func inPart(err error, format string, args ...any) error {
	if isTooDeep(err) {
		return err
	}
	return inPlace(err, format, args...)
}

// publicError turns an error of the machine into one of this package.
func (vm *VM) publicError(err error) error {
	if _, isJava := errors.AsType[*Exception](err); isJava { // its causes are not about this call
		return err
	}
	if errors.Is(err, machine.ErrHalted) {
		err = vm.machine.Err()
	}
	if exit, ok := errors.AsType[*machine.ExitError](err); ok {
		return &ExitError{exit.Code}
	}
	if errors.Is(err, machine.ErrHalted) {
		return ErrClosed
	}
	return err
}
