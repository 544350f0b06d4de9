package interp

import (
	"reflect"
	"time"
	"unicode/utf8"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// A fit says how well an argument suits a parameter. Less is better. Between the
// constants, each the start of a phase, lie the steps of a primitive conversion.
type fit int

const (
	exact fit = iota * 16
	boxed
	narrowed
	gathered // into the array of a variadic method
	// adapted is for what has no counterpart in the Java language, only in its library. Coming
	// last, it never changes which overload the other conversions pick.
	adapted
	adaptedAndGathered
)

func (f fit) phase() fit { return f - f%boxed }

// toJava converts x to a value of a declared type. The interpreter trusts its
// operands, so this is the one way in for what comes from Go.
func (vm *VM) toJava(t *machine.Thread, x any, from *heap.Class, to javaType) (heap.Value, error) {
	switch x := x.(type) { // the commonest cases, without reflection
	case int:
		if to.Kind == heap.KindLong || to.Kind == heap.KindInt && x == int(int32(x)) {
			return heap.Long(x), nil
		}
	case int32:
		if to.Kind == heap.KindInt {
			return heap.Int(x), nil
		}
	case int64:
		if to.Kind == heap.KindLong {
			return heap.Long(x), nil
		}
	case float64:
		if to.Kind == heap.KindDouble {
			return heap.Double(x), nil
		}
	case string:
		if to.Class == vm.machine.StringClass() {
			v, _, err := importer{vm: vm, t: t}.text(x, to.Class)
			return v, err
		}
	case interface{ object() Object }:
		if o := objectIn(x); o.InstanceOf(to.Class) {
			return heap.Ref(o), nil
		}
	case Value:
		if x.vm == vm && x.ref.InstanceOf(to.Class) {
			return heap.Ref(x.ref), nil
		}
	}
	v, _, err := importer{vm: vm, t: t, from: from}.convert(reflect.ValueOf(x), to)
	return v, err
}

// An importer converts Go values to Java.
type importer struct {
	vm   *VM
	t    *machine.Thread
	from *heap.Class // whose loader finds the classes that bound types name
	// A trial says how a conversion would fare, and makes nothing. In that of
	// a placeholder, which stands for the elements of an empty slice, only the type counts.
	trial, placeholder bool
	depth              int
}

func (im importer) convert(x reflect.Value, to javaType) (heap.Value, fit, error) {
	if im.depth++; im.depth > maxNesting {
		return heap.Value{}, 0, mismatchf(tooDeep)
	}
	if x.Kind() == reflect.Interface {
		x = x.Elem()
	}
	switch {
	case to.erasure != nil:
		return im.forVariable(x, to)
	case x.Kind() == reflect.Pointer && x.IsNil() && isOptional(to.Class):
		v, err := im.optional(reflect.Value{}, to)
		return v, exact, err
	case !x.IsValid() || (x.Kind() == reflect.Pointer || x.Kind() == reflect.Func) && x.IsNil():
		return im.value(Value{}, to.Class)
	}
	v, f, err := im.direct(x, to)
	if isMismatch(err) && !isTooDeep(err) {
		if v, rank, err := im.adapt(x, to); err != errNoAdapter { //nolint:errorlint // never wrapped
			return v, adapted + rank, err
		}
	}
	return v, f, err
}

// forVariable converts to a type variable whose value is known. The overload
// is chosen by the variable's erasure, which also takes what the value does not.
func (im importer) forVariable(x reflect.Value, to javaType) (heap.Value, fit, error) {
	first, second := to, javaType{Class: to.erasure}
	if first.erasure = nil; im.trial {
		first, second = second, first
	}
	v, f, err := im.convert(x, first)
	if !isMismatch(err) || isTooDeep(err) {
		return v, f, err
	}
	if v, f, other := im.convert(x, second); !isMismatch(other) {
		return v, max(f, adapted), other
	}
	return v, f, err
}

// direct converts what has a counterpart in the Java language.
func (im importer) direct(x reflect.Value, to javaType) (heap.Value, fit, error) {
	if n, ok := goNumber(x); ok && (!to.isElement || x.Type() != reflect.TypeFor[time.Duration]() || to.Class != im.vm.machine.ObjectClass()) {
		return im.number(n, to.Class)
	}
	if x.Type().NumMethod() > 0 && (x.Kind() != reflect.Pointer || x.Type() == reflect.TypeFor[*Class]()) {
		switch own := x.Interface().(type) {
		case Value:
			return im.value(own, to.Class)
		case *Class:
			return im.value(own.vm.object(own.vm.machine.Mirror(own.class)), to.Class)
		case interface{ object() Object }:
			return im.value(own.object().Value(), to.Class)
		case Bound:
			return im.bound(x, own.JavaClass(), to)
		case Decimal:
			return misfit(x.Type(), to.Class)
		}
	}
	switch x.Kind() {
	case reflect.String:
		return im.text(x.String(), to.Class)
	case reflect.Slice, reflect.Array:
		if !to.isElement || to.Component != nil || x.Type().Elem().Kind() == reflect.Uint8 {
			return im.array(x, to)
		}
	case reflect.Func:
		return im.function(x, to, false)
	case reflect.Pointer:
		return im.convert(x.Elem(), to)
	case reflect.Uint, reflect.Uint64, reflect.Uintptr:
		return misfit(x.Uint(), to.Class)
	}
	return misfit(x.Type(), to.Class)
}

func misfit(what any, to *heap.Class) (heap.Value, fit, error) {
	return heap.Value{}, 0, mismatchf("%v does not fit %s", what, typeName(to.Def.Descriptor()))
}

func (im importer) value(v Value, to *heap.Class) (heap.Value, fit, error) {
	switch {
	case v.ref != nil && v.vm != im.vm:
		return heap.Value{}, 0, mismatchf("the %s belongs to another VM", v.describe())
	case v.IsNull() && to.Kind == heap.KindRef || v.ref.InstanceOf(to):
		return heap.Ref(v.ref), exact, nil
	case v.ref != nil && v.ref.Class().Def.Name() == to.Def.Name():
		return heap.Value{}, 0, mismatchf("the %s is of loader %s, and does not fit that of loader %s", v.describe(), v.ref.Class().Def.Loader(), to.Def.Loader())
	}
	n, unboxing, ok := v.number()
	if !ok {
		return misfit(v.describe(), to)
	}
	converted, f, err := im.number(n, to)
	if f < boxed {
		f += unboxing
	}
	return converted, f, err
}

func (im importer) number(n number, to *heap.Class) (heap.Value, fit, error) {
	kind := to.Kind
	if kind == heap.KindRef {
		if kind = im.wrappedKind(n, to); kind == 0 {
			return misfit(n, to)
		}
	}
	v, f, ok := n.as(kind)
	switch {
	case !ok:
		return misfit(n, to)
	case to.Kind != heap.KindRef:
		return v, f, nil
	case f == exact:
		f = boxed
	default:
		f = narrowed + boxed/2 + f%boxed // after every primitive
	}
	if im.trial {
		return v, f, nil
	}
	// Unlike a new wrapper, this keeps Boolean.TRUE the only one of its value.
	box, err := im.t.CallStatic(kind.Wrapper(), "valueOf", "("+string(kind)+")L"+kind.Wrapper()+";", v)
	return box, f, err
}

// wrappedKind is the primitive type whose wrapper n needs to be an instance of to, or zero.
func (im importer) wrappedKind(n number, to *heap.Class) heap.Kind {
	if im.vm.machine.Wrapper(n.kind).IsSubtypeOf(to) {
		return n.kind
	}
	for _, k := range []heap.Kind(heap.PrimitiveKinds) {
		if im.vm.machine.Wrapper(k) == to {
			return k
		}
	}
	return 0
}

func (im importer) text(s string, to *heap.Class) (heap.Value, fit, error) {
	m := im.vm.machine
	if s == NullString {
		return im.value(Value{}, to)
	}
	if !utf8.ValidString(s) {
		return heap.Value{}, 0, mismatchf("the string is not UTF-8; pass it as a []byte")
	}
	if !m.StringClass().IsSubtypeOf(to) {
		r, size := utf8.DecodeRuneInString(s)
		if size == 0 || size < len(s) || r != rune(uint16(r)) || to.Kind != heap.KindChar && to != m.Wrapper(heap.KindChar) {
			return misfit("string", to)
		}
		v, f, err := im.number(number{kind: heap.KindChar, integer: int64(r)}, to)
		return v, narrowed + f/boxed, err
	}
	if im.trial {
		return heap.Value{}, exact, nil
	}
	return heap.Ref(m.NewString(s)), exact, im.t.Charge(uintptr(len(s)))
}

func (im importer) array(x reflect.Value, to javaType) (v heap.Value, worst fit, err error) {
	array := to
	if to.Component == nil {
		if array = (javaType{Class: im.naturalClass(x, x.Type(), 0)}); array.Class == nil || !array.IsSubtypeOf(to.Class) {
			return misfit(x.Type(), to.Class)
		}
	}
	class, component, element := array.Class, array.component(), x.Type().Elem()
	if x.Len() == 0 && element.Kind() != reflect.Interface && element != reflect.TypeFor[Value]() {
		probe := im
		probe.trial, probe.placeholder = true, true
		if _, worst, err = probe.convert(reflect.Zero(element), component); err != nil {
			return misfit(x.Type(), to.Class)
		}
	}
	sameKind := primitiveOf(element.Kind()) == component.Kind
	if im.trial && sameKind {
		return v, exact, nil
	}
	if !im.trial {
		if v.Ref, err = im.t.NewArray(class, x.Len()); err != nil {
			return v, 0, err
		}
		if sameKind && x.Kind() == reflect.Slice && element.Kind() == reflect.Uint8 {
			copy(v.Ref.Bytes(), x.Bytes())
			return v, exact, nil
		}
	}
	for i := range x.Len() {
		converted, f, err := im.convert(x.Index(i), component)
		if err != nil {
			return v, 0, inPart(err, "element %d", i)
		}
		if worst = max(worst, f); !im.trial {
			v.Ref.Element(i).Store(component.Kind, converted)
		}
	}
	return v, worst, nil
}

// naturalClass is the Java type most like a Go one, for a parameter that does not say
// which array it wants. If x, of that type, is valid, it decides between int and long.
func (im importer) naturalClass(x reflect.Value, typ reflect.Type, depth int) *heap.Class {
	m := im.vm.machine
	switch kind := typ.Kind(); {
	case depth > maxNesting:
		return nil
	case primitiveOf(kind) != 0:
		return m.Primitive(primitiveOf(kind))
	case kind >= reflect.Int && kind <= reflect.Uintptr:
		return m.Primitive(heap.KindInt)
	case kind == reflect.String && typ != reflect.TypeFor[Decimal]() && !typ.Implements(reflect.TypeFor[Bound]()):
		return m.StringClass()
	case kind != reflect.Slice && kind != reflect.Array:
		return m.ObjectClass()
	}
	component := im.naturalClass(reflect.Value{}, typ.Elem(), depth+1)
	if component == nil {
		return nil
	}
	for i := 0; x.IsValid() && component.Kind == heap.KindInt && i < x.Len(); i++ {
		if n, _ := goNumber(x.Index(i)); n.kind != heap.KindInt {
			component = m.Primitive(heap.KindLong)
		}
	}
	return component.ArrayOf()
}
