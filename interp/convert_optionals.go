package interp

import (
	"reflect"

	"github.com/gojvm/gojvm/interp/internal/heap"
)

// optionalKind is the type of what an Optional, OptionalInt and so on holds, and zero for other classes.
func optionalKind(c *heap.Class) heap.Kind {
	switch c.Def.Name() {
	case "java/util/Optional":
		return heap.KindRef
	case "java/util/OptionalInt":
		return heap.KindInt
	case "java/util/OptionalLong":
		return heap.KindLong
	case "java/util/OptionalDouble":
		return heap.KindDouble
	}
	return 0
}

func isOptional(c *heap.Class) bool { return optionalKind(c) != 0 }

// optional is empty if x is not valid.
func (im importer) optional(x reflect.Value, to javaType) (heap.Value, error) {
	class, result := to.Def.Name(), to.Def.Descriptor()
	if !x.IsValid() {
		return im.make(func(j *jdkCalls) heap.Value { return j.static(class, "empty", "()"+result) })
	}
	factory, param, contentType := "ofNullable", "Ljava/lang/Object;", to.element(im.vm.machine, 0)
	if kind := optionalKind(to.Class); kind != heap.KindRef {
		factory, param, contentType = "of", string(kind), javaType{Class: im.vm.machine.Primitive(kind)}
	}
	content, _, err := im.convert(x, contentType)
	if err != nil {
		return content, err
	}
	return im.make(func(j *jdkCalls) heap.Value { return j.static(class, factory, "("+param+")"+result, content) })
}

// content is what an Optional holds, or null.
func (v Value) content() Value {
	class := v.ref.Class()
	kind := optionalKind(class)
	if kind != heap.KindRef && !class.Field("isPresent").Get(v.ref).Bool() {
		return Value{}
	}
	return v.vm.wrap(class.Field("value").Get(v.ref), kind)
}
