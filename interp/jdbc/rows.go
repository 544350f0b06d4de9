package jdbc

import (
	"context"
	"database/sql/driver"
	"fmt"
	"io"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/gojvm/gojvm/interp"
)

// The constants of java.sql.Types.
const (
	typeBit, typeBoolean                                      = -7, 16
	typeTinyInt, typeSmallInt, typeInteger, typeBigInt        = -6, 5, 4, -5
	typeFloat, typeReal, typeDouble, typeNumeric, typeDecimal = 6, 7, 8, 2, 3
	typeBinary, typeVarBinary, typeLongVarBinary, typeBlob    = -2, -3, -4, 2004
	typeChar, typeVarChar, typeLongVarChar, typeClob          = 1, 12, -1, 2005
	typeNChar, typeNVarChar, typeLongNVarChar, typeNClob      = -15, -9, -16, 2011
	typeDate, typeTimestamp, typeTimestampWithZone            = 91, 93, 2014
)

type column struct {
	name, typeName string
	sqlType        int
	goType         reflect.Type
}

func goTypeOf(sqlType int, typeName string) reflect.Type {
	switch sqlType {
	case typeBit, typeBoolean:
		return reflect.TypeFor[bool]()
	case typeTinyInt, typeSmallInt, typeInteger, typeBigInt:
		return reflect.TypeFor[int64]()
	case typeFloat, typeReal, typeDouble:
		return reflect.TypeFor[float64]()
	case typeBinary, typeVarBinary, typeLongVarBinary, typeBlob:
		if typeName != "UUID" { // which JDBC has no type for, and some drivers call binary
			return reflect.TypeFor[[]byte]()
		}
	case typeDate, typeTimestamp, typeTimestampWithZone:
		return reflect.TypeFor[time.Time]()
	}
	return reflect.TypeFor[string]()
}

type rows struct {
	*stmt
	ctx               context.Context // of the query
	results, metaData interp.Value    // null if the statement has returned no rows
	columns           []column

	// The results that follow, once they have been looked for.
	looked  bool
	next    interp.Value
	nextErr error
}

// findResults goes past update counts.
func (r *rows) findResults(hasRows bool) {
	call := r.uncancelled()
	for !hasRows && get[int](call, call.on(r.statement, "getUpdateCount()")) != -1 && call.err == nil {
		hasRows, call.err = r.cancellable(r.ctx, r.statement, r.statement, "getMoreResults()")
	}
	if r.next = (interp.Value{}); hasRows {
		r.next = call.on(r.statement, "getResultSet()")
	}
	r.looked, r.nextErr = true, call.err
}

func (r *rows) HasNextResultSet() bool {
	if !r.looked {
		hasRows, err := r.cancellable(r.ctx, r.statement, r.statement, "getMoreResults()")
		if r.looked, r.nextErr = true, err; err == nil {
			r.findResults(hasRows)
		}
		r.results = interp.Value{} // which JDBC has closed
	}
	return !r.next.IsNull() || r.nextErr != nil
}

func (r *rows) NextResultSet() error {
	if !r.HasNextResultSet() {
		return io.EOF
	} else if r.nextErr != nil {
		return r.nextErr
	}
	call := r.uncancelled()
	r.results, r.next, r.looked = r.next, interp.Value{}, false
	r.metaData = call.on(r.results, "getMetaData()")
	r.columns = make([]column, max(get[int](call, call.on(r.metaData, "getColumnCount()")), 0))
	for i := range r.columns {
		c := &r.columns[i]
		c.name, c.sqlType = text(call, call.on(r.metaData, "getColumnLabel(I)", i+1)), get[int](call, call.on(r.metaData, "getColumnType(I)", i+1))
		c.typeName = strings.ToUpper(text(call, call.on(r.metaData, "getColumnTypeName(I)", i+1)))
		c.goType = goTypeOf(c.sqlType, c.typeName)
	}
	return call.err
}

// text is "" for null.
func text(call *calls, v interp.Value) string {
	if v.IsNull() {
		return ""
	}
	return get[string](call, v)
}

func (r *rows) Close() error {
	if r.text != nil {
		return r.stmt.Close()
	}
	call := r.uncancelled()
	for _, results := range []interp.Value{r.results, r.next} {
		if !results.IsNull() {
			call.on(results, "close()")
		}
	}
	return call.err
}

func (r *rows) Columns() []string {
	names := make([]string, len(r.columns))
	for i, c := range r.columns {
		names[i] = c.name
	}
	return names
}

func (r *rows) Next(row []driver.Value) error {
	if r.results.IsNull() {
		return io.EOF
	}
	if more, err := r.cancellable(r.ctx, r.statement, r.results, "next()"); err != nil {
		return err
	} else if !more {
		return io.EOF
	}
	call := r.uncancelled()
	for i, c := range r.columns {
		if row[i] = r.read(call, c, i+1); call.err != nil {
			return fmt.Errorf("column %s: %w", c.name, call.err)
		}
	}
	return nil
}

func (r *rows) read(call *calls, c column, i int) driver.Value {
	var v interp.Value
	switch {
	case c.sqlType == typeTimestampWithZone:
		var class *interp.Class
		if class, call.err = r.vm.Class(call.ctx, "java.time.OffsetDateTime"); call.err == nil {
			v = call.on(r.results, "getObject(ILjava/lang/Class;)", i, class)
		}
	case c.sqlType == typeTimestamp:
		v = call.on(r.results, "getTimestamp(ILjava/util/Calendar;)", i, call.calendar())
	case c.sqlType == typeDate:
		v = call.on(r.results, "getDate(ILjava/util/Calendar;)", i, call.calendar())
	case c.goType.Kind() == reflect.Slice:
		v = call.on(r.results, "getBytes(I)", i)
	case c.goType.Kind() == reflect.String:
		v = call.on(r.results, "getString(I)", i)
	default:
		v = call.on(r.results, "getObject(I)", i)
	}
	if c.goType.Kind() == reflect.Struct && !v.IsNull() {
		return get[time.Time](call, v)
	}
	switch x := get[any](call, v).(type) {
	case int8, int16, int32:
		return reflect.ValueOf(x).Int()
	case float32: // 0.1, and not 0.10000000149011612
		widened, _ := strconv.ParseFloat(strconv.FormatFloat(float64(x), 'g', -1, 32), 64)
		return widened
	case interp.Value: // such as a BigInteger for an unsigned column
		return text(call, call.on(r.results, "getString(I)", i))
	default:
		return x
	}
}

func (r *rows) ColumnTypeDatabaseTypeName(i int) string { return r.columns[i].typeName }

func (r *rows) ColumnTypeScanType(i int) reflect.Type { return r.columns[i].goType }

func (r *rows) describe(i int, getter string) (int64, bool) {
	call := r.uncancelled()
	n := get[int64](call, call.on(r.metaData, getter, i+1))
	return n, call.err == nil
}

func (r *rows) ColumnTypeNullable(i int) (nullable, ok bool) {
	const columnNullable, columnNullableUnknown = 1, 2
	answer, ok := r.describe(i, "isNullable(I)")
	return answer == columnNullable, ok && answer != columnNullableUnknown
}

func (r *rows) ColumnTypeLength(i int) (length int64, ok bool) {
	switch r.columns[i].sqlType {
	case typeChar, typeVarChar, typeLongVarChar, typeClob, typeNChar, typeNVarChar, typeLongNVarChar, typeNClob,
		typeBinary, typeVarBinary, typeLongVarBinary, typeBlob:
		if length, ok = r.describe(i, "getPrecision(I)"); length <= 0 || length == math.MaxInt32 {
			length = math.MaxInt64 // database/sql's word for no limit
		}
	}
	return length, ok
}

func (r *rows) ColumnTypePrecisionScale(i int) (precision, scale int64, ok bool) {
	if sqlType := r.columns[i].sqlType; sqlType != typeNumeric && sqlType != typeDecimal {
		return 0, 0, false
	}
	if precision, ok = r.describe(i, "getPrecision(I)"); ok {
		scale, ok = r.describe(i, "getScale(I)")
	}
	return precision, scale, ok
}
