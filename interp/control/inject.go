package control

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp"
)

func (t *trace) inject(ctx context.Context, call *interp.Invocation) error {
	if t.Delay > 0 {
		select {
		case <-time.After(t.Delay):
		case <-ctx.Done():
		case <-t.module.Done():
		}
		if t.module.State() != interp.ModuleActive {
			return nil
		}
	}
	switch {
	case t.Throw != nil:
		class, message, _ := strings.Cut(*t.Throw, ":")
		call.Throw(&interp.Exception{Class: strings.TrimSpace(class), Message: strings.TrimSpace(message)})
	case t.Return != nil:
		result := classfile.ReturnType(call.Descriptor)
		x, err := parseValue(*t.Return, result.String())
		if err != nil {
			return fmt.Errorf("%q cannot be returned as %s", *t.Return, result)
		}
		call.Return(x)
	}
	return nil
}

// parseValue reads text as a value of a Java type. The VM checks that it fits.
func parseValue(text, javaType string) (any, error) {
	word := strings.TrimSpace(text)
	quoted, notQuoted := strconv.Unquote(word)
	switch {
	case word == "null" || word == "void" && javaType == "void":
		return nil, nil
	case notQuoted == nil:
		return quoted, nil
	}
	switch strings.TrimPrefix(javaType, "java.lang.") {
	case "String", "CharSequence", "char", "Character":
		return text, nil
	case "boolean", "Boolean":
		return strconv.ParseBool(word)
	case "byte", "Byte", "short", "Short", "int", "Integer", "long", "Long":
		return strconv.ParseInt(word, 10, 64)
	case "float", "Float", "double", "Double":
		return strconv.ParseFloat(word, 64)
	}
	if n, err := strconv.Atoi(word); err == nil {
		return n, nil
	} else if x, err := strconv.ParseFloat(word, 64); err == nil {
		return x, nil
	} else if word == "true" || word == "false" {
		return word == "true", nil
	}
	return text, nil
}
