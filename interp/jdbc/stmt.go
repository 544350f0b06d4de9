package jdbc

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"math/big"
	"time"

	"github.com/gojvm/gojvm/interp"
)

type stmt struct {
	*conn
	statement interp.Value
	text      *string // of one that is not prepared, and serves one query
	wantsKeys bool
	isZoned   map[int]bool // of the parameters that have been given a time
}

func (s *stmt) Close() error {
	call := s.uncancelled()
	call.on(s.statement, "close()")
	return call.err
}

// NumInput leaves the count to the driver, since to ask for it can cost a trip to the server.
func (s *stmt) NumInput() int { return -1 }

// errNoContext is never seen, since database/sql prefers the methods that take one.
var errNoContext = errors.New("jdbc: use ExecContext or QueryContext")

func (s *stmt) Exec([]driver.Value) (driver.Result, error) { return nil, errNoContext }
func (s *stmt) Query([]driver.Value) (driver.Rows, error)  { return nil, errNoContext }

// execute reports whether the first result has rows.
func (s *stmt) execute(ctx context.Context, args []driver.NamedValue) (bool, error) {
	switch {
	case s.text != nil && s.wantsKeys:
		return s.cancellable(ctx, s.statement, s.statement, "execute(Ljava/lang/String;I)", *s.text, returnGeneratedKeys)
	case s.text != nil:
		return s.cancellable(ctx, s.statement, s.statement, "execute(Ljava/lang/String;)", *s.text)
	}
	call := s.withGrace(ctx)
	call.on(s.statement, "clearParameters()")
	for _, arg := range args {
		if _, isTime := arg.Value.(time.Time); !isTime {
			s.bind(call, arg.Ordinal, arg.Value)
		}
	}
	for _, arg := range args { // once the others are there, from which a server infers the types
		if x, isTime := arg.Value.(time.Time); isTime && call.err == nil {
			s.bindTime(call, arg.Ordinal, x)
		}
	}
	if call.err != nil {
		return false, call.err
	}
	return s.cancellable(ctx, s.statement, s.statement, "execute()")
}

func (s *stmt) bind(call *calls, i int, x any) {
	setter := "setObject(ILjava/lang/Object;)"
	switch x := x.(type) {
	case bool:
		setter = "setBoolean(IZ)"
	case int64:
		if setter = "setLong(IJ)"; x == int64(int32(x)) { // a server widens an integer, but may not narrow a bigint
			setter = "setInt(II)"
		}
	case float64:
		setter = "setDouble(ID)"
	case string:
		setter = "setString(ILjava/lang/String;)"
	case []byte:
		if x == nil {
			s.bind(call, i, nil)
			return
		}
		setter = "setBytes(I[B)"
	case interp.Decimal, *interp.Decimal, *big.Int, *big.Rat:
		setter = "setBigDecimal(ILjava/math/BigDecimal;)"
	case io.Reader:
		call.on(s.statement, "setBinaryStream(ILjava/io/InputStream;)", i, struct{ io.Reader }{x}) // it is the caller's to close
		return
	}
	call.on(s.statement, setter, i, x)
}

func (s *stmt) bindTime(call *calls, i int, x time.Time) {
	if !s.hasZone(call.ctx, i) {
		call.on(s.statement, "setTimestamp(ILjava/sql/Timestamp;Ljava/util/Calendar;)", i, x, call.calendar())
		return
	}
	var zoned interp.Value
	zoned, call.err = interp.Invoke[interp.Value](call.ctx, s.vm,
		"java.time.OffsetDateTime.from(Ljava/time/temporal/TemporalAccessor;)Ljava/time/OffsetDateTime;", interp.ArgOf(x))
	s.bind(call, i, zoned)
}

// hasZone is false if the driver cannot say. It must precede the value, whose type some drivers would report.
func (s *stmt) hasZone(ctx context.Context, i int) bool {
	if _, known := s.isZoned[i]; !known {
		if s.isZoned == nil {
			s.isZoned = map[int]bool{}
		}
		call := s.withGrace(ctx)
		s.isZoned[i] = get[int](call, call.on(call.on(s.statement, "getParameterMetaData()"), "getParameterType(I)", i)) == typeTimestampWithZone
	}
	return s.isZoned[i]
}

func (s *stmt) ExecContext(ctx context.Context, args []driver.NamedValue) (driver.Result, error) {
	hasRows, err := s.execute(ctx, args)
	if err != nil {
		return nil, err
	}
	call := s.uncancelled()
	r := result{affected: max(get[int64](call, call.on(s.statement, "getUpdateCount()")), 0)}
	if hasRows {
		call.on(call.on(s.statement, "getResultSet()"), "close()")
	} else if s.wantsKeys {
		r.key = s.lastKey()
	}
	return r, call.err
}

// lastKey is nil if there is none, or it is no number.
func (s *stmt) lastKey() (key *int64) {
	call := s.uncancelled()
	keys := call.on(s.statement, "getGeneratedKeys()")
	for get[bool](call, call.on(keys, "next()")) {
		key = get[*int64](call, call.on(keys, "getObject(I)", 1))
	}
	if !keys.IsNull() {
		s.uncancelled().on(keys, "close()")
	}
	return key
}

type result struct {
	affected int64
	key      *int64
}

func (r result) RowsAffected() (int64, error) { return r.affected, nil }

func (r result) LastInsertId() (int64, error) {
	if r.key == nil {
		return 0, errors.New("jdbc: the driver has returned no generated number; with PostgreSQL, query INSERT ... RETURNING")
	}
	return *r.key, nil
}

func (s *stmt) QueryContext(ctx context.Context, args []driver.NamedValue) (driver.Rows, error) {
	hasRows, err := s.execute(ctx, args)
	if err != nil {
		return nil, err
	}
	r := &rows{stmt: s, ctx: ctx}
	if r.findResults(hasRows); r.nextErr != nil || !r.next.IsNull() {
		if err := r.NextResultSet(); err != nil {
			return nil, err
		}
	}
	return r, nil
}
