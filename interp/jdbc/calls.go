package jdbc

import (
	"context"
	"sync"
	"time"

	"github.com/gojvm/gojvm/interp"
)

const (
	// gracePeriod is long, since an interrupt closes the file channel of an embedded database for good.
	gracePeriod = 10 * time.Second
	// A cancel that comes just before the statement starts is lost, so it is repeated.
	cancelInterval = 100 * time.Millisecond
)

// calls are made one after another on a connection's objects. After the first error they do nothing.
type calls struct {
	*conn
	ctx context.Context
	err error
}

// uncancelled is for calls that wait for nothing, or that must be made whatever has been cancelled.
func (c *conn) uncancelled() *calls { return &calls{conn: c, ctx: context.Background()} }

// withGrace is for calls that JDBC has no way to cancel.
func (c *conn) withGrace(ctx context.Context) *calls {
	return &calls{conn: c, ctx: interp.WithGrace(ctx, gracePeriod, nil), err: ctx.Err()}
}

func (c *calls) on(receiver interp.Value, method string, args ...any) (result interp.Value) {
	if c.err == nil {
		result, c.err = receiver.Call(c.ctx, method, args...)
		c.err = c.failure(c.err)
	}
	return result
}

// get converts a result, which is zero after an error.
func get[T any](c *calls, v interp.Value) (result T) {
	if c.err == nil {
		result, c.err = interp.As[T](v, nil)
	}
	return result
}

// cancellable makes one call, during which the statement is cancelled once ctx is done.
func (c *conn) cancellable(ctx context.Context, statement, receiver interp.Value, method string, args ...any) (bool, error) {
	call := &calls{conn: c, ctx: ctx, err: ctx.Err()}
	if ctx.Done() != nil {
		var cancelling sync.WaitGroup
		returned := make(chan struct{})
		defer cancelling.Wait() // or it could hit the next statement
		defer close(returned)
		call.ctx = interp.WithGrace(ctx, gracePeriod, func(context.Context) { cancelling.Go(func() { cancelUntil(returned, statement) }) })
	}
	result := get[bool](call, call.on(receiver, method, args...))
	return result, call.err
}

func cancelUntil(returned <-chan struct{}, statement interp.Value) {
	ctx, stop := context.WithTimeout(context.Background(), gracePeriod)
	defer stop()
	for wait := time.Duration(0); ctx.Err() == nil; wait = 2*wait + cancelInterval {
		select {
		case <-returned:
			return
		case <-time.After(wait):
			_, _ = statement.Call(ctx, "cancel()") // if the driver cannot, the grace period runs out
		}
	}
}
