package control

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/remote"
	"github.com/gojvm/gojvm/interp"
)

// Formatting happens on the program's threads, so it is bounded.
const (
	maxText         = 1000 // bytes
	maxElements     = 16   // of an array
	maxDepth        = 2    // of arrays in arrays
	maxSize         = 100  // of a collection or map whose toString is called
	toStringTimeout = time.Second
)

// A formatter describes Java values.
type formatter struct {
	toString                bool
	array, collection, maps *interp.Class
}

func newFormatter(ctx context.Context, vm *interp.VM, toString bool) (f formatter, err error) {
	f.toString = toString
	for name, class := range map[string]**interp.Class{"java.lang.reflect.Array": &f.array, "java.util.Collection": &f.collection, "java.util.Map": &f.maps} {
		if *class, err = vm.Class(ctx, name); err != nil {
			break
		}
	}
	return f, err
}

func (f formatter) format(ctx context.Context, v interp.Value, declared classfile.Type) remote.Value {
	return f.nested(ctx, v, declared.String(), 0)
}

func (f formatter) nested(ctx context.Context, v interp.Value, javaType string, depth int) remote.Value {
	if v.IsNull() {
		return remote.Value{Type: javaType}
	}
	if class := v.Class(); class != nil {
		javaType = class.String()
	}
	if strings.HasPrefix(javaType, "[") {
		javaType = classfile.Type(javaType).String()
		return remote.Value{Type: javaType, Value: shorten(f.elements(ctx, v, depth))}
	}
	x, err := interp.As[any](v, nil)
	if err != nil { // a string with half a surrogate pair
		x = v.String()
	}
	switch natural := x.(type) {
	case interp.Value:
		x = shorten(f.object(ctx, v))
	case string:
		x = shorten(natural)
	case uint16:
		x = string(rune(natural))
	case float32:
		x = finite(float64(natural), x)
	case float64:
		x = finite(natural, x)
	}
	return remote.Value{Type: javaType, Value: x}
}

// finite spells the numbers that JSON lacks, and returns x for the others.
func finite(n float64, x any) any {
	switch {
	case math.IsNaN(n):
		return "NaN"
	case math.IsInf(n, 1):
		return "Infinity"
	case math.IsInf(n, -1):
		return "-Infinity"
	}
	return x
}

func (f formatter) elements(ctx context.Context, array interp.Value, depth int) string {
	length, err := interp.As[int](f.array.Call(ctx, "getLength", array))
	var texts []string
	for err == nil && depth < maxDepth && len(texts) < min(length, maxElements) {
		var element interp.Value
		element, err = f.array.Call(ctx, "get", array, len(texts))
		texts = append(texts, f.nested(ctx, element, "", depth+1).String())
	}
	if err != nil {
		return "[...]"
	}
	if len(texts) < length {
		texts = append(texts, fmt.Sprintf("... %d more", length-len(texts)))
	}
	return "[" + strings.Join(texts, ", ") + "]"
}

func (f formatter) object(ctx context.Context, v interp.Value) string {
	if !f.toString {
		return v.Identity()
	}
	ctx, cancel := context.WithTimeout(ctx, toStringTimeout)
	defer cancel()
	if f.collection.IsInstance(v) || f.maps.IsInstance(v) {
		if size, err := interp.As[int](v.Call(ctx, "size()I")); err == nil && size > maxSize {
			return fmt.Sprintf("%s(size=%d)", v.Class(), size)
		}
	}
	text, err := v.Call(ctx, "toString()Ljava/lang/String;")
	if thrown, ok := errors.AsType[*interp.Exception](err); ok {
		return fmt.Sprintf("%s (toString threw %s)", v.Identity(), thrown.Class)
	} else if err != nil {
		return fmt.Sprintf("%s (toString: %v)", v.Identity(), err)
	}
	return text.String()
}

func shorten(text string) string {
	if len(text) <= maxText {
		return text
	}
	return strings.ToValidUTF8(text[:maxText], "") + "..."
}
