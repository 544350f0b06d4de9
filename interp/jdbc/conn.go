package jdbc

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/gojvm/gojvm/interp"
)

// A conn is used by one goroutine at a time, which database/sql sees to.
type conn struct {
	vm           *interp.VM
	connection   interp.Value
	sqlException *interp.Class
	broken       bool

	utc         interp.Value // a Calendar, once one is needed
	returnsKeys *bool
}

func (c *conn) Close() error {
	call := c.uncancelled()
	call.on(c.connection, "close()")
	return call.err
}

// IsValid keeps a connection that has failed out of the pool.
func (c *conn) IsValid() bool {
	call := c.uncancelled()
	return !c.broken && !get[bool](call, call.on(c.connection, "isClosed()")) && call.err == nil
}

// ResetSession, with IsValid, also tells database/sql to keep a connection whose transaction was cancelled.
func (c *conn) ResetSession(context.Context) error {
	if c.broken {
		return driver.ErrBadConn
	}
	return nil
}

func (c *conn) Ping(ctx context.Context) error {
	seconds := 0 // no limit
	if deadline, ok := ctx.Deadline(); ok {
		seconds = int(min(max(time.Until(deadline), 0), time.Hour)/time.Second) + 1
	}
	call := c.withGrace(ctx)
	if get[bool](call, call.on(c.connection, "isValid(I)", seconds)) {
		return nil
	}
	return cmp.Or(call.err, driver.ErrBadConn)
}

// CheckNamedValue lets through the arguments that Java has a better type for than database/sql has.
func (c *conn) CheckNamedValue(arg *driver.NamedValue) error {
	if arg.Name != "" {
		return fmt.Errorf("jdbc: the argument %s has a name, but JDBC's are by position", arg.Name)
	}
	switch arg.Value.(type) {
	case driver.Valuer:
	case interp.Value, interp.Decimal, *interp.Decimal, *big.Int, *big.Rat, io.Reader:
		return nil
	}
	return driver.ErrSkip
}

func (c *conn) Prepare(query string) (driver.Stmt, error) {
	return c.PrepareContext(context.Background(), query)
}

// returnGeneratedKeys is the constant of java.sql.Statement.
const returnGeneratedKeys = 1

func (c *conn) PrepareContext(ctx context.Context, query string) (driver.Stmt, error) {
	call := c.withGrace(ctx)
	s := &stmt{conn: c, wantsKeys: c.wantsKeys(query)}
	if s.wantsKeys {
		s.statement = call.on(c.connection, "prepareStatement(Ljava/lang/String;I)", query, returnGeneratedKeys)
	} else {
		s.statement = call.on(c.connection, "prepareStatement(Ljava/lang/String;)", query)
	}
	if call.err != nil {
		return nil, call.err
	}
	return s, nil
}

// wantsKeys reports whether to ask for what LastInsertId needs. PostgreSQL's driver
// would add "RETURNING *", which sends every row back and takes the right to read them.
func (c *conn) wantsKeys(query string) bool {
	const insert = "INSERT"
	if query = strings.TrimSpace(query); len(query) < len(insert) || !strings.EqualFold(query[:len(insert)], insert) {
		return false
	}
	if c.returnsKeys == nil {
		call := c.uncancelled()
		database := call.on(c.connection, "getMetaData()")
		c.returnsKeys = new(get[string](call, call.on(database, "getDatabaseProductName()")) != "PostgreSQL" && get[bool](call, call.on(database, "supportsGetGeneratedKeys()")))
	}
	return *c.returnsKeys
}

// unprepared is for SQL with no arguments, which may then be a script or have question marks.
func (c *conn) unprepared(query string, args []driver.NamedValue) (*stmt, error) {
	if len(args) > 0 {
		return nil, driver.ErrSkip
	}
	call := c.uncancelled()
	return &stmt{conn: c, statement: call.on(c.connection, "createStatement()"), text: &query, wantsKeys: c.wantsKeys(query)}, call.err
}

func (c *conn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	s, err := c.unprepared(query, args)
	if err != nil {
		return nil, err
	}
	result, err := s.ExecContext(ctx, nil)
	return result, cmp.Or(err, s.Close())
}

func (c *conn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	s, err := c.unprepared(query, args)
	if err != nil {
		return nil, err
	}
	rows, err := s.QueryContext(ctx, nil)
	if err != nil {
		return nil, cmp.Or(err, s.Close())
	}
	return rows, nil
}

// calendar is in UTC.
func (c *calls) calendar() interp.Value {
	if c.err == nil && c.utc.IsNull() {
		c.utc, c.err = interp.Invoke[interp.Value](c.ctx, c.vm,
			"java.util.GregorianCalendar.from(Ljava/time/ZonedDateTime;)Ljava/util/GregorianCalendar;", interp.ArgOf(time.Unix(0, 0).UTC()))
	}
	return c.utc
}

func (c *conn) Begin() (driver.Tx, error) { return c.BeginTx(context.Background(), driver.TxOptions{}) }

func (c *conn) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	// These are the constants of java.sql.Connection.
	levels := map[sql.IsolationLevel]int{sql.LevelReadUncommitted: 1, sql.LevelReadCommitted: 2, sql.LevelRepeatableRead: 4, sql.LevelSerializable: 8}
	t, call := &tx{conn: c}, c.withGrace(ctx)
	if wanted := sql.IsolationLevel(options.Isolation); wanted != sql.LevelDefault {
		if levels[wanted] == 0 {
			return nil, fmt.Errorf("jdbc: there is no isolation level %q", wanted)
		}
		t.change(call, "getTransactionIsolation()", "setTransactionIsolation(I)", levels[wanted])
	}
	if options.ReadOnly {
		t.change(call, "isReadOnly()", "setReadOnly(Z)", true)
	}
	if t.change(call, "getAutoCommit()", "setAutoCommit(Z)", false); call.err != nil {
		t.restore()
		return nil, call.err
	}
	return t, nil
}

type tx struct {
	*conn
	changed []setting
}

// A setting is one of a connection's, as it was before the transaction.
type setting struct {
	setter string
	value  interp.Value
}

func (t *tx) change(call *calls, getter, setter string, value any) {
	before := call.on(t.connection, getter)
	if call.on(t.connection, setter, value); call.err == nil {
		t.changed = append(t.changed, setting{setter, before})
	}
}

// restore gives up a connection that it fails on. The transaction's outcome stands.
func (t *tx) restore() {
	call := t.uncancelled()
	for _, s := range slices.Backward(t.changed) {
		call.on(t.connection, s.setter, s.value)
	}
	t.broken = t.broken || call.err != nil
}

func (t *tx) Commit() error {
	call := t.uncancelled()
	if call.on(t.connection, "commit()"); call.err != nil {
		return cmp.Or(call.err, t.Rollback())
	}
	t.restore()
	return nil
}

func (t *tx) Rollback() error {
	call := t.uncancelled()
	if call.on(t.connection, "rollback()"); call.err != nil {
		t.broken = true // to turn auto-commit on again would commit
		return call.err
	}
	t.restore()
	return nil
}
