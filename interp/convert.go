package interp

import (
	"errors"
	"io"
	"math/big"
	"reflect"
	"time"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
)

// Adapters convert between types of the two libraries, such as a map and a Map. Where one
// Go value suits several Java types, its rank among them decides between overloads.

// errNoAdapter says that the two types have nothing to do with each other.
var errNoAdapter = errors.New("no adapter")

// The ranks that come after those that each adapter gives.
const (
	rankOfStruct   fit = 14
	rankOfOptional fit = 15
)

func noAdapter() (heap.Value, fit, error) { return heap.Value{}, 0, errNoAdapter }

func (im importer) adapt(x reflect.Value, to javaType) (heap.Value, fit, error) {
	if to.Kind != heap.KindRef {
		return noAdapter()
	}
	if v, rank, err := im.stream(x, to); err != errNoAdapter || x.Kind() == reflect.Pointer { //nolint:errorlint // never wrapped
		return v, rank, err // what a pointer leads to has been tried
	}
	if isOptional(to.Class) {
		v, err := im.optional(x, to)
		return v, rankOfOptional, err
	}
	switch x := x.Interface().(type) {
	case Value, Bound, Object:
		return noAdapter()
	case time.Time:
		return im.time(x, to)
	case time.Duration:
		return im.duration(x, to)
	case big.Int, big.Rat, big.Float, Decimal:
		return im.bigNumber(x, to)
	}
	switch {
	case x.CanInt():
		return im.integer(big.NewInt(x.Int()), to)
	case x.CanUint():
		return im.integer(new(big.Int).SetUint64(x.Uint()), to)
	case x.Kind() == reflect.String && isEnum(to.Class):
		v, err := im.constant(x.String(), to.Class)
		return v, 0, err
	case x.Kind() == reflect.Slice || x.Kind() == reflect.Array:
		return im.slice(x, to)
	case x.Kind() == reflect.Map:
		return im.goMap(x, to)
	case isSequence(x.Type()):
		return im.sequence(x, to)
	case x.Kind() == reflect.Struct:
		v, err := im.structure(x, to)
		return v, rankOfStruct, err
	}
	return noAdapter()
}

// adapt converts an object that is no string, array or wrapper of a number.
func (ex exporter) adapt(v Value, to reflect.Value) error {
	switch kind := to.Kind(); {
	case to.Type() == reflect.TypeFor[time.Time]():
		return ex.storeTime(v, to)
	case to.Type() == reflect.TypeFor[time.Duration]() && v.isA("java.time.Duration"):
		return ex.storeDuration(v, to)
	case v.isA("java.math.BigInteger") || v.isA("java.math.BigDecimal"):
		return ex.storeBigNumber(v, to)
	case kind == reflect.String && v.isA("java.lang.Enum"):
		return v.vm.object(v.Class().supertype("java.lang.Enum").Field("name").Ref(v.ref)).storeString(to)
	case kind == reflect.String && v.isA("java.lang.CharSequence") && !v.isString():
		return ex.storeText(v, to)
	case kind == reflect.Interface && (reflect.TypeFor[io.ReadCloser]().Implements(to.Type()) || reflect.TypeFor[*streamWriter]().Implements(to.Type())):
		return ex.storeStream(v, to)
	}
	ex.inObject = true
	switch kind := to.Kind(); {
	case kind == reflect.Slice:
		return ex.storeSlice(v, to)
	case kind == reflect.Map:
		return ex.storeMap(v, to)
	case isSequence(to.Type()):
		return ex.storeSequence(v, to)
	case kind == reflect.Struct && !v.isString():
		return ex.storeStruct(v, to)
	}
	return errNoAdapter
}

// storeText stores what toString returns.
func (ex exporter) storeText(v Value, to reflect.Value) error {
	return ex.inJava(v, func(_ exporter, j *jdkCalls) error {
		if text := j.get(heap.Ref(v.ref), "java/lang/Object", "toString", "Ljava/lang/String;"); j.err == nil {
			return ex.vm.object(text.Ref).storeString(to)
		}
		return nil
	})
}

// naturalTypeOfObject is the type that any stands for within a collection or a struct.
func (ex exporter) naturalTypeOfObject(v Value) (reflect.Type, error) {
	switch {
	case isOptional(v.ref.Class()):
		return nil, nil
	case v.isA("java.util.Collection"):
		return reflect.TypeFor[[]any](), nil
	case v.isA("java.util.Map"):
		return ex.naturalTypeOfMap(v)
	case v.isA("java.lang.Enum"):
		return reflect.TypeFor[string](), nil
	case v.isA("java.math.BigInteger"):
		return reflect.TypeFor[*big.Int](), nil
	case v.isA("java.math.BigDecimal"):
		return reflect.TypeFor[Decimal](), nil
	case v.isA("java.time.Duration"):
		return reflect.TypeFor[time.Duration](), nil
	case v.isTime():
		return reflect.TypeFor[time.Time](), nil
	}
	return reflect.TypeFor[Value](), nil
}

func isEnum(c *heap.Class) bool { return c.Super != nil && c.Super.Def.Name() == "java/lang/Enum" }

// constant finds the constant of an enum by its name.
func (im importer) constant(name string, enum *heap.Class) (heap.Value, error) {
	def := enum.Def.DeclaredField(classfile.EncodeString(name), enum.Def.Descriptor())
	switch {
	case im.placeholder:
		return heap.Value{}, nil
	case def == nil || !def.IsStatic() || !def.Flags().Has(classfile.AccEnum):
		return heap.Value{}, mismatchf("%q is no constant of %s", name, nameOf(enum))
	}
	return im.make(func(j *jdkCalls) heap.Value {
		j.err = im.t.Initialize(enum)
		return im.vm.machine.Static(im.vm.machine.Heap.FieldOf(def))
	})
}
