package interp

import (
	"fmt"
	"reflect"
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
)

func (f fit) phase() fit { return f - f%boxed }

// maxNesting is Java's limit on the dimensions of an array. It also ends the conversion of a cycle.
const maxNesting = 255

// A mismatch says why a value cannot be converted. Other errors of a conversion are the machine's.
type mismatch struct{ text string }

func (m *mismatch) Error() string { return m.text }

func mismatchf(format string, args ...any) error { return &mismatch{fmt.Sprintf(format, args...)} }

// inPlace adds to a mismatch where it is.
func inPlace(err error, format string, args ...any) error {
	if m, ok := err.(*mismatch); ok { //nolint:errorlint // never wrapped
		return mismatchf("%s: %s", fmt.Sprintf(format, args...), m.text)
	}
	return err
}

// toJava converts x to a value of a declared type. The interpreter trusts its
// operands, so this is the one way in for what comes from Go.
func (vm *VM) toJava(t *machine.Thread, x any, to *heap.Class) (heap.Value, error) {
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
	case Value:
		if x.vm == vm && x.ref.InstanceOf(to) {
			return heap.Ref(x.ref), nil
		}
	}
	v, _, err := importer{vm: vm, t: t}.convert(reflect.ValueOf(x), to)
	return v, err
}

// fitOf says how toJava would fare, and makes nothing.
func (vm *VM) fitOf(t *machine.Thread, x any, to *heap.Class) (fit, error) {
	_, f, err := importer{vm: vm, t: t, trial: true}.convert(reflect.ValueOf(x), to)
	return f, err
}

type importer struct {
	vm    *VM
	t     *machine.Thread
	trial bool
	depth int
}

var errTooDeep = mismatchf("the value is nested more than %d deep", maxNesting)

func (im importer) convert(x reflect.Value, to *heap.Class) (heap.Value, fit, error) {
	if im.depth++; im.depth > maxNesting {
		return heap.Value{}, 0, errTooDeep
	}
	if x.Kind() == reflect.Interface {
		x = x.Elem()
	}
	if !x.IsValid() || (x.Kind() == reflect.Pointer || x.Kind() == reflect.Func) && x.IsNil() {
		return im.value(Value{}, to)
	}
	if n, ok := goNumber(x); ok {
		return im.number(n, to)
	}
	switch x.Type() {
	case reflect.TypeFor[Value]():
		return im.value(x.Interface().(Value), to)
	case reflect.TypeFor[*Class]():
		c := x.Interface().(*Class)
		return im.value(c.vm.object(c.vm.machine.Mirror(c.class)), to)
	}
	switch x.Kind() {
	case reflect.String:
		return im.text(x.String(), to)
	case reflect.Slice, reflect.Array:
		return im.array(x, to)
	case reflect.Func:
		return im.function(x, to)
	case reflect.Pointer:
		return im.convert(x.Elem(), to)
	case reflect.Uint, reflect.Uint64, reflect.Uintptr:
		return misfit(x.Uint(), to)
	}
	return misfit(x.Type(), to)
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

func (im importer) array(x reflect.Value, to *heap.Class) (v heap.Value, worst fit, err error) {
	class := to
	if to.Component == nil {
		if class = im.likeness(x, x.Type(), 0); class == nil || !class.IsSubtypeOf(to) {
			return misfit(x.Type(), to)
		}
	}
	component, element := class.Component, x.Type().Elem()
	if x.Len() == 0 && element.Kind() != reflect.Interface && element != reflect.TypeFor[Value]() {
		probe := importer{im.vm, im.t, true, im.depth} // the type must decide
		if _, worst, err = probe.convert(reflect.Zero(element), component); err != nil {
			return misfit(x.Type(), to)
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
			return v, 0, inElement(err, i)
		}
		if worst = max(worst, f); !im.trial {
			v.Ref.Element(i).Store(component.Kind, converted)
		}
	}
	return v, worst, nil
}

func inElement(err error, i int) error {
	if err == errTooDeep { //nolint:errorlint // never wrapped
		return err
	}
	return inPlace(err, "element %d", i)
}

// likeness is the Java type most like a Go one, for a parameter that does not say
// which array it wants. If x, of that type, is valid, it decides between int and long.
func (im importer) likeness(x reflect.Value, typ reflect.Type, depth int) *heap.Class {
	m := im.vm.machine
	switch kind := typ.Kind(); {
	case depth > maxNesting:
		return nil
	case primitiveOf(kind) != 0:
		return m.Primitive(primitiveOf(kind))
	case kind >= reflect.Int && kind <= reflect.Uintptr:
		return m.Primitive(heap.KindInt)
	case kind == reflect.String:
		return m.StringClass()
	case kind != reflect.Slice && kind != reflect.Array:
		return m.ObjectClass()
	}
	component := im.likeness(reflect.Value{}, typ.Elem(), depth+1)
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
