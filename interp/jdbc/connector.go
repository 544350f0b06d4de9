// Package jdbc opens any JDBC driver for database/sql:
//
//	db := sql.OpenDB(jdbc.NewConnector(vm, "jdbc:h2:./shop", map[string]string{"user": "sa"}))
//
// Placeholders are JDBC's question marks. Besides database/sql's own types, an argument may be an
// [interp.Decimal], a *big.Int or *big.Rat, an io.Reader for a large binary value, or an [interp.Value].
// A decimal column is read as a string, and so is one that Go has no type for. A timestamp
// that has no zone is written and read as UTC.
//
// When a context is done, the statement is ended by Statement.cancel, and the connection stays usable.
// A driver that ignores that for ten seconds is interrupted, and the connection is discarded.
package jdbc

import (
	"context"
	"database/sql/driver"
	"errors"
	"maps"

	"github.com/gojvm/gojvm/interp"
)

// NewConnector connects through the driver on the VM's class path that accepts the URL.
// The properties are the driver's own, such as "user" and "password". Close the
// sql.DB before the VM.
func NewConnector(vm *interp.VM, url string, properties map[string]string) driver.Connector {
	return connector{vm, url, maps.Clone(properties)}
}

type connector struct {
	vm         *interp.VM
	url        string
	properties map[string]string
}

func (c connector) Driver() driver.Driver { return c }

// Open takes another URL.
func (c connector) Open(url string) (driver.Conn, error) {
	c.url = url
	return c.Connect(context.Background())
}

// Connect leaves an attempt that ctx has outlasted to end by itself, since JDBC cannot cancel one.
func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	if c.vm == nil {
		return nil, errors.New("jdbc: the VM is nil")
	}
	type attempt struct {
		*conn
		err error
	}
	done := make(chan attempt)
	go func() {
		var a attempt
		a.conn, a.err = c.connect(ctx)
		select {
		case done <- a:
		case <-ctx.Done():
			if a.err == nil {
				_ = a.Close() // nobody is left to tell
			}
		}
	}()
	select {
	case a := <-done:
		if a.err != nil {
			return nil, a.err
		}
		return a.conn, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c connector) connect(ctx context.Context) (_ *conn, err error) {
	ctx = interp.WithGrace(ctx, gracePeriod, nil)
	opened := &conn{vm: c.vm}
	if opened.sqlException, err = c.vm.Class(ctx, "java.sql.SQLException"); err != nil {
		return nil, err
	}
	opened.connection, err = interp.Invoke[interp.Value](ctx, c.vm,
		"java.sql.DriverManager.getConnection(Ljava/lang/String;Ljava/util/Properties;)Ljava/sql/Connection;", interp.ArgOf(c.url), interp.ArgOf(c.properties))
	if err != nil {
		return nil, opened.failure(err)
	}
	return opened, nil
}
