package interp

import (
	"reflect"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/gojvm/gojvm/interp/internal/heap"
)

// As converts a Java value to a Go type. It takes the results of a call as they
// come, and returns err if that is not nil:
//
//	n, err := interp.As[int](list.Call(ctx, "size"))
//
// T is a boolean, number or string type, a slice of or pointer to any such T,
// [Value], *[Class] or any. Arrays are copied. A value that does not fit is an
// error, and null fits only where nil or a Value does. For any, the result is the
// Go type most like the Java one, or the Value itself if there is none.
func As[T any](v Value, err error) (result T, _ error) {
	if err != nil {
		return result, err
	}
	var ok bool
	switch v.kind { // the commonest cases, without reflection
	case heap.KindInt:
		if result, ok = any(int32(v.bits)).(T); !ok {
			result, ok = any(int(v.bits)).(T)
		}
	case heap.KindLong:
		result, ok = any(v.bits).(T)
	case heap.KindBoolean:
		result, ok = any(v.bits != 0).(T)
	}
	if ok {
		return result, nil
	}
	converted := new(T)
	if err := v.store(reflect.ValueOf(converted).Elem(), 0); err != nil {
		return result, err
	}
	return *converted, nil
}

// store sets a Go variable, which is zero, to v.
func (v Value) store(to reflect.Value, depth int) error {
	kind := to.Kind()
	switch {
	case depth > maxNesting:
		return errTooDeep
	case to.Type() == reflect.TypeFor[Value]():
		to.Set(reflect.ValueOf(v))
		return nil
	case v.IsNull() && (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Interface):
		return nil
	case to.Type() == reflect.TypeFor[*Class]():
		if v.ref != nil && v.ref.Class() == v.vm.machine.Mirror(v.ref.Class()).Class() {
			to.Set(reflect.ValueOf(v.vm.classOf(heap.ClassOfMirror(v.ref))))
			return nil
		}
	case kind == reflect.Pointer:
		to.Set(reflect.New(to.Type().Elem()).Convert(to.Type()))
		return v.store(to.Elem(), depth+1)
	case kind == reflect.Interface && to.NumMethod() == 0:
		natural := reflect.New(v.likeness()).Elem()
		err := v.store(natural, depth)
		to.Set(natural)
		return err
	case kind == reflect.String && v.isString():
		return v.storeString(to)
	case kind == reflect.Slice && v.ref != nil && v.ref.Class().Component != nil:
		return v.storeArray(to, depth)
	}
	n, _, isNumber := v.number()
	switch {
	case !isNumber:
		return mismatchf("%s does not fit %s", v.describe(), to.Type())
	case !n.store(to):
		return mismatchf("%v does not fit %s", n, to.Type())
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

func (v Value) storeArray(to reflect.Value, depth int) error {
	n, kind := v.ref.Len(), v.ref.Class().Component.Kind
	to.Set(reflect.MakeSlice(to.Type(), n, n))
	if kind == heap.KindByte && to.Type().Elem().Kind() == reflect.Uint8 {
		copy(to.Bytes(), v.ref.Bytes())
		return nil
	}
	for i := range n {
		if err := v.vm.wrap(v.ref.Element(i).Load(kind), kind).store(to.Index(i), depth+1); err != nil {
			return inElement(err, i)
		}
	}
	return nil
}

// likeness is the Go type most like that of v, which is not null.
func (v Value) likeness() reflect.Type {
	if n, _, ok := v.number(); ok {
		return goTypeOf(n.kind)
	}
	switch component := v.ref.Class().Component; {
	case v.isString():
		return reflect.TypeFor[string]()
	case component == nil:
		return reflect.TypeFor[Value]()
	case component.Kind == heap.KindByte:
		return reflect.TypeFor[[]byte]()
	default:
		return reflect.SliceOf(goTypeOf(component.Kind))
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
