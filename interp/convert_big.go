package interp

import (
	"math/big"
	"reflect"
	"regexp"
	"strconv"
	"sync"

	"github.com/gojvm/gojvm/interp/internal/heap"
)

// A Decimal is a BigDecimal as its toString spells it, such as "19.90" or "1E+3". That keeps
// the scale, which a big.Rat loses, and Go's decimal packages all parse it. The empty one is null.
type Decimal string

// Rat returns the value, or false if d is null, is no number, or has an exponent beyond a million.
func (d Decimal) Rat() (*big.Rat, bool) {
	if !decimalSyntax().MatchString(string(d)) {
		return nil, false
	}
	return new(big.Rat).SetString(string(d))
}

const (
	bigInteger = "java/math/BigInteger"
	bigDecimal = "java/math/BigDecimal"

	// maxScale bounds the digits that an exponent may stand for, where they have to be written out.
	maxScale = 1_000_000
)

var decimalSyntax = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`) })

func (im importer) bigNumber(x any, to javaType) (heap.Value, fit, error) {
	if n, ok := x.(big.Int); ok {
		return im.integer(&n, to)
	}
	if im.firstThatFits(to, bigDecimal) < 0 {
		return noAdapter()
	}
	var rational *big.Rat
	switch x := x.(type) {
	case Decimal:
		v, err := im.decimal(x)
		return v, 0, err
	case big.Rat:
		rational = &x
	case big.Float:
		if exponent := x.MantExp(nil); x.IsInf() || max(exponent, -exponent) > maxScale {
			return misfit("a big.Float of that size", to.Class)
		}
		rational, _ = x.Rat(nil)
	}
	scale, ends := rational.FloatPrec()
	if !ends {
		return heap.Value{}, 0, mismatchf("%s has no end as a decimal, and does not fit java.math.BigDecimal", rational)
	}
	unscaled := new(big.Int).Mul(rational.Num(), powerOfTen(scale))
	v, err := im.make(func(j *jdkCalls) heap.Value { return newDecimal(j, unscaled.Quo(unscaled, rational.Denom()), scale) })
	return v, 0, err
}

func powerOfTen(n int) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil) }

func (im importer) decimal(d Decimal) (heap.Value, error) {
	if d == "" {
		return heap.Value{}, nil
	}
	if !decimalSyntax().MatchString(string(d)) {
		return heap.Value{}, mismatchf("%q is not a decimal number", d)
	}
	return im.make(func(j *jdkCalls) heap.Value {
		return j.construct(bigDecimal, "(Ljava/lang/String;)V", j.text(string(d)))
	})
}

func (im importer) integer(n *big.Int, to javaType) (heap.Value, fit, error) {
	rank := im.firstThatFits(to, bigInteger, bigDecimal)
	if rank < 0 {
		return noAdapter()
	}
	v, err := im.make(func(j *jdkCalls) heap.Value {
		if rank == 0 {
			return newInteger(j, n)
		}
		return newDecimal(j, n, 0)
	})
	return v, fit(rank), err
}

func newInteger(j *jdkCalls, n *big.Int) heap.Value {
	return j.construct(bigInteger, "(I[B)V", heap.Int(n.Sign()), heap.Ref(j.t.VM().NewBytes(n.Bytes())))
}

func newDecimal(j *jdkCalls, unscaled *big.Int, scale int) heap.Value {
	return j.construct(bigDecimal, "("+descriptorOf(bigInteger)+"I)V", newInteger(j, unscaled), heap.Int(scale))
}

func integerOf(j *jdkCalls, v heap.Value) *big.Int {
	n, array := new(big.Int), j.get(v, bigInteger, "toByteArray", "[B")
	if j.err != nil {
		return n
	}
	bytes := array.Ref.Bytes() // in two's complement
	if n.SetBytes(bytes); len(bytes) > 0 && int8(bytes[0]) < 0 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), 8*uint(len(bytes))))
	}
	return n
}

func (ex exporter) storeBigNumber(v Value, to reflect.Value) error {
	return ex.inJava(v, func(ex exporter, j *jdkCalls) error {
		o, rational := heap.Ref(v.ref), new(big.Rat)
		switch {
		case to.Kind() == reflect.String:
			return ex.storeText(v, to)
		case v.isA("java.math.BigInteger"):
			rational.SetInt(integerOf(j, o))
		default:
			scale := int(j.method(bigDecimal, "scale", "()I", o).Int())
			if scale > maxScale || scale < -maxScale {
				return mismatchf("a BigDecimal of scale %d fits only a Decimal", scale)
			}
			unscaled := integerOf(j, j.get(o, bigDecimal, "unscaledValue", descriptorOf(bigInteger)))
			rational.SetFrac(unscaled.Mul(unscaled, powerOfTen(max(-scale, 0))), powerOfTen(max(scale, 0)))
		}
		if !storeExactly(rational, to) {
			return mismatchf("the %s does not fit %s", v.describe(), to.Type())
		}
		return nil
	})
}

// storeBig sets a variable of a type for big numbers to an integer.
func (n number) storeBig(to reflect.Value) bool {
	switch {
	case n.isReal() || n.kind == heap.KindBoolean:
		return false
	case to.Type() == reflect.TypeFor[Decimal]():
		to.SetString(strconv.FormatInt(n.integer, 10))
		return true
	}
	return to.Kind() == reflect.Struct && storeExactly(big.NewRat(n.integer, 1), to)
}

// storeExactly sets a variable of any numeric type to x, if that keeps its value.
func storeExactly(x *big.Rat, to reflect.Value) bool {
	switch to := to.Addr().Interface().(type) {
	case *big.Rat:
		to.Set(x)
		return true
	case *big.Int:
		to.Set(x.Num())
		return x.IsInt()
	case *big.Float:
		return to.SetRat(x).Acc() == big.Exact
	}
	switch n := x.Num(); {
	case to.CanFloat():
		f, isExact := x.Float64()
		to.SetFloat(f)
		return isExact && to.Float() == f
	case to.CanInt() && x.IsInt() && n.IsInt64() && !to.OverflowInt(n.Int64()):
		to.SetInt(n.Int64())
	case to.CanUint() && x.IsInt() && n.IsUint64() && !to.OverflowUint(n.Uint64()):
		to.SetUint(n.Uint64())
	default:
		return false
	}
	return true
}
