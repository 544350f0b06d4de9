package dump

import (
	"fmt"
	"math"
	"reflect"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/printable"
)

// encoding/json will not do here: it cannot stream, which matters as a small
// class may use a long constant many times, and it spoils modified UTF-8.

// An object keeps its properties in order.
type object []property

type property struct {
	key   string
	value any
}

// An array makes its items as they are written.
type array func(emit func(any))

func mapped[T, U any](items []T, convert func(T) U) array {
	return func(emit func(any)) {
		for _, item := range items {
			emit(convert(item))
		}
	}
}

// structObject turns the fields of one of package classfile's structs into properties.
func structObject(s any) object {
	var o object
	for field, value := range reflect.ValueOf(s).Fields() {
		switch name := field.Name; {
		case field.Anonymous:
			o = append(o, structObject(value.Interface())...)
		case name == "PC":
			o = append(o, property{"pc", value.Interface()})
		default:
			o = append(o, property{strings.ToLower(name[:1]) + name[1:], value.Interface()})
		}
	}
	return o
}

// write writes a value, whose strings are modified UTF-8.
func (j *jsonOutput) write(value any) {
	switch v := value.(type) {
	case object:
		j.put("{")
		for i, p := range v {
			j.comma(i)
			j.put(`"` + p.key + `":`)
			j.write(p.value)
		}
		j.put("}")
	case array:
		j.put("[")
		count := 0
		v(func(item any) {
			j.comma(count)
			j.write(item)
			count++
		})
		j.put("]")
	case []byte:
		fmt.Fprintf(j.w, `"%x"`, v)
	case classfile.Element:
		j.write(append(object{{"name", v.Name}}, elementObject(v.Value)...))
	case classfile.FrameType:
		j.write(v.String())
	default:
		j.writeByKind(reflect.ValueOf(value))
	}
}

func (j *jsonOutput) comma(position int) {
	if position > 0 {
		j.put(",")
	}
}

func (j *jsonOutput) writeByKind(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		s := v.String()
		if !classfile.IsASCII(s) {
			s = classfile.EncodeUTF16(classfile.DecodeUTF16(s)) // JSON has no escape for a malformed byte
		}
		j.put(printable.Quote(s))
	case reflect.Pointer:
		j.write(v.Elem().Interface())
	case reflect.Struct:
		j.write(structObject(v.Interface()))
	case reflect.Slice:
		j.write(array(func(emit func(any)) {
			for _, item := range v.Seq2() {
				emit(item.Interface())
			}
		}))
	case reflect.Float32, reflect.Float64:
		text := floatLiteral(v.Float(), v.Type().Bits(), "")
		if math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0) {
			text = printable.Quote(text)
		}
		j.put(text)
	case reflect.Bool:
		fmt.Fprint(j.w, v.Bool())
	default:
		fmt.Fprintf(j.w, "%d", v.Interface())
	}
}
