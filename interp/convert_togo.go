package interp

import (
	"cmp"
	"context"
	"math"
	"reflect"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/gojvm/gojvm/interp/internal/callers"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// As converts a Java value to a Go type. It takes the results of a call as they
// come, and returns err if that is not nil:
//
//	n, err := interp.As[int](list.Call(ctx, "size"))
//
// The package's documentation lists the types that T can be. A value that does not fit is a
// [*MismatchError], and null fits only where nil or a Value does. For any, the result is the Go
// type most like that of a primitive, a string or an array, and else the Value itself.
//
// To read a collection or a bean runs Java code, which nothing cancels: see [Convert].
func As[T any](v Value, err error) (result T, _ error) {
	if err != nil || v.storeSimply(&result) {
		return result, err
	}
	return export[T](exporter{}, v)
}

// Convert is like [As], and runs what Java code it needs as a call with ctx. That includes
// the later use of a result that is a sequence, a reader or a writer.
func Convert[T any](ctx context.Context, v Value) (T, error) { return export[T](exporter{ctx: ctx}, v) }

// storeSimply serves the commonest cases without reflection.
func (v Value) storeSimply(pointer any) bool {
	switch v.kind {
	case heap.KindInt:
		return storeIf(pointer, int32(v.bits)) || storeIf(pointer, int(v.bits))
	case heap.KindLong:
		return storeIf(pointer, v.bits)
	case heap.KindBoolean:
		return storeIf(pointer, v.bits != 0)
	case heap.KindDouble:
		return storeIf(pointer, math.Float64frombits(uint64(v.bits)))
	}
	return storeIf(pointer, v)
}

func storeIf[T any](pointer any, x T) bool {
	to, ok := pointer.(*T)
	if ok {
		*to = x
	}
	return ok
}

func export[T any](ex exporter, v Value) (result T, _ error) {
	converted := new(T)
	switch to := any(converted).(type) { // the next commonest
	case *string:
		if v.isString() {
			err := v.storeString(reflect.ValueOf(to).Elem())
			return *converted, err
		}
	case interface {
		Bound
		objectHolder
	}:
		if v.isA(to.JavaClass()) {
			to.setObject(v.ref)
			return *converted, nil
		}
	}
	ex.vm = v.vm
	if err := ex.store(v, reflect.ValueOf(converted).Elem()); err != nil {
		return result, err
	}
	return *converted, nil
}

// An exporter converts Java values to Go.
type exporter struct {
	vm  *VM
	ctx context.Context // nil if none was given
	t   *machine.Thread // nil until Java code has to run
	// inObject says that the value is part of a collection or struct, where any takes collections apart too.
	inObject bool
	// bound says that null is the zero of what has no nil, since the types of gojvm bind allow no other.
	bound bool
	depth int
}

// inJava runs body with a thread, on which it can call the methods of v.
func (ex exporter) inJava(v Value, body func(exporter, *jdkCalls) error) error {
	run := func(t *machine.Thread) (Value, error) {
		ex.t = t
		calls := &jdkCalls{t: t}
		err := body(ex, calls)
		return Value{}, cmp.Or(calls.err, err)
	}
	if ex.t != nil {
		_, err := run(ex.t)
		return err
	}
	ctx := ex.ctx
	if ctx == nil {
		ctx = callers.Current(ex.vm.machine)
	}
	_, err := ex.vm.visit(ctx, v.ref.Class(), run)
	return err
}

// uncancelled is for closing things.
func (ex exporter) uncancelled() exporter {
	if ex.ctx != nil {
		ex.ctx = context.WithoutCancel(ex.ctx)
	}
	return ex
}

// store sets a Go variable, which is zero, to v.
func (ex exporter) store(v Value, to reflect.Value) error {
	kind := to.Kind()
	switch ex.depth++; {
	case ex.depth > maxNesting+1:
		return mismatchf(tooDeep)
	case to.Type() == reflect.TypeFor[Value]():
		to.Set(reflect.ValueOf(v))
		return nil
	case kind == reflect.Struct && reflect.PointerTo(to.Type()).Implements(reflect.TypeFor[objectHolder]()):
		return ex.storeObject(v, to)
	case v.IsNull():
		return ex.storeNull(to)
	case kind == reflect.Interface && to.NumMethod() == 0:
		typ, err := ex.naturalType(v)
		if err != nil {
			return err
		}
		if typ != nil {
			natural := reflect.New(typ).Elem()
			ex.depth--
			err = ex.store(v, natural)
			to.Set(natural)
			return err
		}
	}
	if v.ref != nil && isOptional(v.ref.Class()) {
		ex.inObject = true
		return ex.store(v.content(), to)
	}
	switch {
	case to.Type() == reflect.TypeFor[*Class]():
		if v.ref != nil && v.ref.Class() == v.vm.machine.Mirror(v.ref.Class()).Class() {
			to.Set(reflect.ValueOf(v.vm.classOf(heap.ClassOfMirror(v.ref))))
			return nil
		}
	case kind == reflect.Pointer:
		to.Set(reflect.New(to.Type().Elem()).Convert(to.Type()))
		return ex.store(v, to.Elem())
	case kind == reflect.String && v.isString() && to.Type() != reflect.TypeFor[Decimal]():
		return v.storeString(to)
	case kind == reflect.Slice && v.ref != nil && v.ref.Class().Component != nil:
		return ex.storeArray(v.ref, to)
	}
	n, _, isNumber := v.number()
	switch {
	case isNumber && (n.store(to) || n.storeBig(to)):
		return nil
	case isNumber:
		return mismatchf("%v does not fit %s", n, to.Type())
	}
	if err := ex.adapt(v, to); err != errNoAdapter { //nolint:errorlint // never wrapped
		return err
	}
	return mismatchf("%s does not fit %s", v.describe(), to.Type())
}

func (ex exporter) storeNull(to reflect.Value) error {
	switch to.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Interface, reflect.Map, reflect.Func:
		return nil
	}
	if !ex.bound || ex.t == nil && ex.depth == 1 { // a result has an error to say it with
		return &MismatchError{Reason: "null does not fit " + to.Type().String(), null: true}
	}
	if to.Type() == reflect.TypeFor[string]() {
		to.SetString(NullString)
	} else if to.Kind() != reflect.String && to.Kind() != reflect.Struct {
		return mismatchf("null does not fit %s", to.Type())
	}
	return nil
}

func (v Value) storeString(to reflect.Value) error {
	m := v.vm.machine
	text := m.GoString(v.ref)
	if strings.ContainsRune(text, utf8.RuneError) && !slices.Equal(utf16.Encode([]rune(text)), m.Chars(v.ref)) {
		return mismatchf("the string has half a surrogate pair, which does not fit UTF-8")
	}
	to.SetString(text)
	return nil
}

func (ex exporter) storeArray(array *heap.Object, to reflect.Value) error {
	n, kind := array.Len(), array.Class().Component.Kind
	to.Set(reflect.MakeSlice(to.Type(), n, n))
	if kind == heap.KindByte && to.Type().Elem().Kind() == reflect.Uint8 {
		copy(to.Bytes(), array.Bytes())
		return nil
	}
	for i := range n {
		if err := ex.store(ex.vm.wrap(array.Element(i).Load(kind), kind), to.Index(i)); err != nil {
			return inPart(err, "element %d", i)
		}
	}
	return nil
}

// naturalType is the Go type most like that of v, which is not null. It is nil for an Optional that is to be opened.
func (ex exporter) naturalType(v Value) (reflect.Type, error) {
	if n, _, ok := v.number(); ok {
		return goTypeOf(n.kind), nil
	}
	switch component := v.ref.Class().Component; {
	case v.isString():
		return reflect.TypeFor[string](), nil
	case component == nil && ex.inObject:
		return ex.naturalTypeOfObject(v)
	case component == nil:
		return reflect.TypeFor[Value](), nil
	case component.Kind == heap.KindByte:
		return reflect.TypeFor[[]byte](), nil
	default:
		return reflect.SliceOf(goTypeOf(component.Kind)), nil
	}
}

func goTypeOf(k heap.Kind) reflect.Type {
	switch k {
	case heap.KindBoolean:
		return reflect.TypeFor[bool]()
	case heap.KindByte:
		return reflect.TypeFor[int8]()
	case heap.KindChar:
		return reflect.TypeFor[uint16]()
	case heap.KindShort:
		return reflect.TypeFor[int16]()
	case heap.KindInt:
		return reflect.TypeFor[int32]()
	case heap.KindLong:
		return reflect.TypeFor[int64]()
	case heap.KindFloat:
		return reflect.TypeFor[float32]()
	case heap.KindDouble:
		return reflect.TypeFor[float64]()
	}
	return reflect.TypeFor[any]()
}
