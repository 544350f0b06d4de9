package dump

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
)

func (t *textOutput) attributeList(attributes iter.Seq2[classfile.Attribute, any]) {
	for a, value := range attributes {
		if summary, ok := t.summary(a, value); ok {
			t.line("%s: %s", a.Name, summary)
		} else {
			t.section(a.Name+":", func() { t.attributeBody(a, value) })
		}
	}
}

// summary returns the contents of an attribute that fits on one line.
func (t *textOutput) summary(a classfile.Attribute, value any) (string, bool) {
	if err, ok := value.(error); ok {
		return "error: " + err.Error(), true
	}
	if a.Name == "AnnotationDefault" || a.Name == "SourceDebugExtension" {
		return "", false
	}
	switch v := value.(type) {
	case struct{}:
		return "true", true
	case string:
		return v, true
	case int:
		return describeConstant(t.pool, v), true
	case *classfile.EnclosingMethod:
		if v.Name == "" {
			return v.Class, true
		}
		return memberText(classfile.MemberRef{Class: v.Class, Name: v.Name, Descriptor: v.Descriptor}), true
	default:
		return "", false
	}
}

// each calls show with every item, if value is a list of what show takes.
func each[T any](value any, show func(T)) {
	items, _ := value.([]T)
	for _, item := range items {
		show(item)
	}
}

func (t *textOutput) attributeBody(a classfile.Attribute, value any) {
	if a.Name == "AnnotationDefault" {
		t.valueLine("", value)
		return
	}
	switch v := value.(type) {
	case string:
		for line := range strings.Lines(v) {
			t.line("%s", strings.TrimRight(line, "\r\n"))
		}
	case []byte:
		const perLine = 16
		for chunk := range slices.Chunk(v, perLine) {
			t.line("% x", chunk)
		}
	case *classfile.Module:
		t.line("%s // %s", moduleDeclaration(v), moduleFlags.constants(v.Flags))
		directives(v, func(directive string, names flagNames, flags classfile.Flags) {
			t.line("%s // %s", directive, names.constants(flags))
		})
	case []classfile.BootstrapMethod:
		t.bootstrapMethods(v)
	case [][]classfile.Annotation:
		for i, annotations := range v {
			each(annotations, func(a classfile.Annotation) { t.valueLine(fmt.Sprintf("parameter %d: ", i), a) })
		}
	default:
		t.entries(value)
	}
}

// entries prints an attribute that is a plain list.
func (t *textOutput) entries(list any) {
	each(list, func(name string) { t.line("%s", name) })
	each(list, func(n classfile.LineNumber) { t.line("line %d: %d", n.Line, n.Start) })
	each(list, func(v classfile.LocalVariable) {
		t.line("slot %d from %d to %d: %s %s", v.Slot, v.Start, v.Start+v.Length, v.Name, v.Descriptor)
	})
	each(list, func(p classfile.MethodParameter) {
		t.line("%s", words(parameterFlags.of(p.Flags), cmp.Or(p.Name, "(no name)")))
	})
	each(list, func(c classfile.InnerClass) {
		t.line("%s", words(innerFlags.of(c.Flags), c.Inner, clause("named", c.Name), clause("in", c.Outer)))
	})
	each(list, func(c classfile.RecordComponent) {
		t.section(variableType(c.Descriptor, c.AttributeTable)+" "+c.Name+";", func() {
			t.line("descriptor: %s", c.Descriptor)
			t.attributeList(t.attributes(c.AttributeTable))
		})
	})
	each(list, func(a classfile.Annotation) { t.valueLine("", a) })
	each(list, func(a classfile.TypeAnnotation) {
		t.valueLine(a.Target.String()+join(a.Path, "", pathStep)+": ", a.Annotation)
	})
	each(list, t.frame)
}

func (t *textOutput) bootstrapMethods(methods []classfile.BootstrapMethod) {
	for i, m := range methods {
		t.section(fmt.Sprintf("%d: #%d %s", i, m.Handle, constantText(t.pool, m.Handle)), func() {
			for _, arg := range m.Args {
				t.line("#%d %s", arg, describeConstant(t.pool, arg))
			}
		})
	}
}

func (t *textOutput) frame(f classfile.Frame) {
	locals := "same locals"
	switch {
	case f.Full:
		locals = "locals [" + commaList(f.Locals) + "]"
	case f.Chop > 0:
		locals = fmt.Sprintf("chop %d", f.Chop)
	case len(f.Locals) > 0:
		locals = "append [" + commaList(f.Locals) + "]"
	}
	t.line("%d: %s, stack [%s]", f.PC, locals, commaList(f.Stack))
}

func pathStep(step classfile.TypePathStep) string {
	if step.Kind == classfile.PathTypeArgument {
		return fmt.Sprint(" > type argument ", step.Argument)
	}
	return " > " + [...]string{"array element", "inner type", "wildcard bound"}[step.Kind]
}

func (t *textOutput) valueLine(prefix string, value any) {
	t.startLine()
	t.write(prefix)
	t.value(value)
	t.put("\n")
}

// value writes an annotation or one of its values as Java source does.
func (t *textOutput) value(value any) {
	switch v := value.(type) {
	case classfile.Annotation:
		t.write("@" + v.Type.String())
		separator := "("
		for _, e := range v.Elements {
			t.write(separator + e.Name + "=")
			t.value(e.Value)
			separator = ", "
		}
		if len(v.Elements) > 0 {
			t.write(")")
		}
	case []any:
		t.write("{")
		for i, item := range v {
			if i > 0 {
				t.write(", ")
			}
			t.value(item)
		}
		t.write("}")
	default:
		t.write(literal(v))
	}
}
