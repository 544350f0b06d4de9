package jdbc

import (
	"context"
	"errors"
	"strings"

	"github.com/gojvm/gojvm/interp"
)

// An Error is an SQLException.
type Error struct {
	// State is the SQLSTATE, such as "23505", or "".
	State string
	// Code is the vendor's own.
	Code int
	// Err is or wraps the [*interp.Exception]. If the statement was cancelled, it wraps the context's error too.
	Err error
}

func (e *Error) Error() string { return e.Err.Error() }

// Unwrap returns Err.
func (e *Error) Unwrap() error { return e.Err }

// SQLState returns State, as the errors of other drivers for Go do.
func (e *Error) SQLState() string { return e.State }

// failure turns an SQLException into an Error, and notes whether the connection can be trusted after it.
func (c *conn) failure(err error) error {
	thrown, isJava := errors.AsType[*interp.Exception](err)
	if !isJava {
		_, isMismatch := errors.AsType[*interp.MismatchError](err)
		c.broken = c.broken || err != nil && !isMismatch
		return err
	}
	if !c.sqlException.IsInstance(thrown.Throwable) {
		return err
	}
	// A getter that fails leaves its field empty, and the first error stands.
	e := &Error{Err: err}
	e.State, _ = interp.As[string](thrown.Throwable.Call(context.Background(), "getSQLState()"))
	e.Code, _ = interp.As[int](thrown.Throwable.Call(context.Background(), "getErrorCode()"))
	c.broken = c.broken || strings.HasPrefix(e.State, "08") // the class of connection exceptions
	return e
}
