package interp

import (
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/gojvm/gojvm/interp/internal/heap"
)

// A number is a Go number or boolean, or a Java primitive, on its way to the other side.
type number struct {
	kind    heap.Kind // the Java type that is most like its own
	integer int64
	real    float64
}

// primitiveOf is the Java type of the same size and meaning as a Go one, or zero.
func primitiveOf(k reflect.Kind) heap.Kind {
	switch k {
	case reflect.Bool:
		return heap.KindBoolean
	case reflect.Int8, reflect.Uint8:
		return heap.KindByte
	case reflect.Uint16:
		return heap.KindChar
	case reflect.Int16:
		return heap.KindShort
	case reflect.Int32:
		return heap.KindInt
	case reflect.Int64:
		return heap.KindLong
	case reflect.Float32:
		return heap.KindFloat
	case reflect.Float64:
		return heap.KindDouble
	}
	return 0
}

// goNumber returns false for what is no number, or beyond any of Java's.
func goNumber(x reflect.Value) (n number, ok bool) {
	n.kind = primitiveOf(x.Kind())
	switch {
	case x.Kind() == reflect.Bool:
		n.integer = heap.Bool(x.Bool()).Bits
	case x.CanFloat():
		n.real = x.Float()
	case x.CanInt():
		n.integer = x.Int()
	case x.CanUint() && x.Uint() <= math.MaxInt64:
		n.integer = int64(x.Uint())
	default:
		return n, false
	}
	if n.kind == 0 { // int and its like stand in for literals, so their value decides
		if n.kind = heap.KindLong; n.integer == int64(int32(n.integer)) {
			n.kind = heap.KindInt
		}
	}
	return n, true
}

func javaNumber(v heap.Value, kind heap.Kind) number {
	switch kind {
	case heap.KindFloat:
		return number{kind: kind, real: float64(v.Float())}
	case heap.KindDouble:
		return number{kind: kind, real: v.Double()}
	}
	return number{kind: kind, integer: v.Bits}
}

// number returns the primitive that v is or wraps, and says which.
func (v Value) number() (n number, f fit, ok bool) {
	if v.ref == nil {
		return javaNumber(heap.Value{Bits: v.bits}, v.kind), exact, v.kind != 0
	}
	unboxed, kind := v.vm.machine.Unbox(v.ref)
	return javaNumber(unboxed, kind), boxed, kind != heap.KindRef
}

func (n number) isReal() bool { return n.kind == heap.KindFloat || n.kind == heap.KindDouble }

func (n number) String() string {
	switch {
	case n.kind == heap.KindBoolean:
		return strconv.FormatBool(n.integer != 0)
	case n.isReal():
		return "the floating-point number " + strconv.FormatFloat(n.real, 'g', -1, 64)
	}
	return strconv.FormatInt(n.integer, 10)
}

// as converts n to a Java primitive if that keeps its value. Only a double may be rounded, to a float.
func (n number) as(to heap.Kind) (v heap.Value, f fit, ok bool) {
	const ascending = "BSCIJFD"
	f = fit(strings.IndexByte(ascending, byte(to)) - strings.IndexByte(ascending, byte(n.kind)))
	if f < 0 || f > 0 && to == heap.KindChar {
		f = narrowed + max(f, -f)
	}
	i := n.integer
	switch {
	case (to == heap.KindBoolean) != (n.kind == heap.KindBoolean):
		return v, f, false
	case to == heap.KindDouble && n.isReal():
		return heap.Double(n.real), f, true
	case to == heap.KindFloat && n.isReal():
		return heap.Float(float32(n.real)), f, math.IsInf(n.real, 0) || !math.IsInf(float64(float32(n.real)), 0)
	case to == heap.KindDouble:
		return heap.Double(float64(i)), f, equals(float64(i), i)
	case to == heap.KindFloat:
		return heap.Float(float32(i)), f, equals(float64(float32(i)), i)
	case n.isReal():
		return v, f, false
	case to == heap.KindByte: // a Go byte keeps its bits, as in a slice
		return heap.Int(int8(i)), f, i == int64(int8(i)) || n.kind == heap.KindByte
	case to == heap.KindChar:
		return heap.Long(i), f, i == int64(uint16(i))
	case to == heap.KindShort:
		return heap.Long(i), f, i == int64(int16(i))
	case to == heap.KindInt:
		return heap.Long(i), f, i == int64(int32(i))
	}
	return heap.Long(i), f, true
}

func equals(real float64, integer int64) bool { return real < math.MaxInt64 && int64(real) == integer }

// store sets a Go variable to n, if it can hold it.
func (n number) store(to reflect.Value) bool {
	kind := primitiveOf(to.Kind())
	if kind == 0 {
		kind = heap.KindLong
	}
	if to.Kind() == reflect.Uint8 && n.kind != heap.KindByte {
		kind = heap.KindShort
	}
	v, _, ok := n.as(kind)
	switch {
	case !ok:
		return false
	case to.Kind() == reflect.Bool:
		to.SetBool(v.Bool())
	case to.CanFloat():
		to.SetFloat(javaNumber(v, kind).real)
	case to.CanInt() && !to.OverflowInt(v.Bits):
		to.SetInt(v.Bits)
	case to.CanUint() && (kind == heap.KindByte || v.Bits >= 0 && !to.OverflowUint(uint64(v.Bits))):
		to.SetUint(uint64(v.Bits))
	default:
		return false
	}
	return true
}
