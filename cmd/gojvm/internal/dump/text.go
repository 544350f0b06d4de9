package dump

import (
	"fmt"
	"io"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/printable"
)

// Text is the [Printer] for people.
func Text(w io.Writer, class *classfile.Class, source string, detail Detail) error {
	t := textOutput{output: newOutput(w, class, detail)}
	t.printClass(source)
	return t.finish()
}

type textOutput struct {
	output
	depth int
}

// line prints one indented line. All text goes through here or write, so no name can disturb a terminal.
func (t *textOutput) line(format string, args ...any) {
	t.startLine()
	t.write(fmt.Sprintf(format, args...))
	t.put("\n")
}

func (t *textOutput) startLine()     { t.put(strings.Repeat("  ", t.depth)) }
func (t *textOutput) write(s string) { t.put(printable.String(s)) }

// section prints a heading, and what body prints one level further in.
func (t *textOutput) section(heading string, body func()) {
	t.line("%s", heading)
	t.depth++
	body()
	t.depth--
}

func (t *textOutput) printClass(source string) {
	c := t.class
	t.line("Classfile %s", source)
	if file := c.SourceFile(); file != "" {
		t.line("Compiled from %s", printable.Quote(file))
	}
	if t.detail == Everything {
		t.header()
	}

	declaration := classDeclaration(c)
	var module *classfile.Module
	if c.Flags.Has(classfile.AccModule) {
		var err error
		if module, err = c.Module(); !t.failed(err) && module != nil {
			declaration = moduleDeclaration(module)
		}
	}
	t.section(declaration+" {", func() {
		if module != nil {
			directives(module, func(directive string, _ flagNames, _ classfile.Flags) { t.line("%s;", directive) })
		}
		t.members()
	})
	t.line("}")
	if t.detail == Everything {
		t.attributeList(t.attributes(c.AttributeTable))
	}
}

func (t *textOutput) header() {
	c := t.class
	t.line("size: %d bytes", len(c.Bytes()))
	t.line("minor version: %d", c.Minor)
	t.line("major version: %d", c.Major)
	t.line("flags: %s", classFlags.constants(c.Flags))
	t.line("this_class: #%d %s", c.This, c.Name())
	t.line("super_class: %s", words(nil, fmt.Sprint("#", c.Super), c.SuperName()))
	t.section("Constant pool:", func() {
		for i := 1; i < t.pool.Len(); i++ {
			if tag := t.pool.Tag(i); tag != classfile.TagNone {
				value := constantText(t.pool, i)
				if operands := constantOperands(t.pool, i); operands != "" {
					value = fmt.Sprintf("%-14s // %s", operands, value)
				}
				t.line("%5s = %-18s %s", fmt.Sprint("#", i), tag, value)
			}
		}
	})
}

func (t *textOutput) members() {
	for i := range t.class.Fields {
		f := &t.class.Fields[i]
		t.member(f, fieldDeclaration(f), fieldFlags, i > 0 && t.detail == Everything)
	}
	for i := range t.class.Methods {
		m := &t.class.Methods[i]
		t.member(m, methodDeclaration(t.class, m), methodFlags, i+len(t.class.Fields) > 0 && t.detail > Members)
	}
}

func (t *textOutput) member(m *classfile.Member, declaration string, names flagNames, spaced bool) {
	if spaced {
		t.put("\n")
	}
	t.section(declaration+";", func() {
		if t.detail == Everything {
			t.line("descriptor: %s", m.Descriptor())
			t.line("flags: %s", names.constants(m.Flags))
		}
		if code, ok := m.Code(); ok && t.detail >= Code {
			t.section("Code:", func() { t.code(&code) })
		}
		if t.detail == Everything {
			t.attributeList(t.memberAttributes(m))
		}
	})
}

func (t *textOutput) code(code *classfile.Code) {
	if t.detail == Everything {
		t.line("stack=%d, locals=%d", code.MaxStack, code.MaxLocals)
	}
	for in, err := range code.Instructions() {
		if t.failed(err) {
			t.line("%4d: error: %v", in.PC, err)
		} else {
			t.instruction(&in)
		}
	}
	if code.NumHandlers() > 0 {
		t.section("Exception table:", func() {
			t.line(" from    to target type")
			for _, h := range code.Handlers() {
				caught := "any"
				if h.CatchType != 0 {
					caught = describeConstant(t.pool, h.CatchType)
				}
				t.line("%5d %5d %6d %s", h.Start, h.End, h.Target, caught)
			}
		})
	}
	if t.detail == Everything {
		t.attributeList(t.attributes(code.AttributeTable))
	}
}

func (t *textOutput) instruction(in *classfile.Instruction) {
	mnemonic := in.Op.String()
	if in.Wide {
		mnemonic += "_w"
	}
	switch uses := operandsOf(in); {
	case uses.cases:
		t.line("%4d: %-13s {", in.PC, mnemonic)
		for i := range in.NumCases() {
			key, target := in.Case(i)
			t.line("%18d: %d", key, target)
		}
		t.line("%18s: %d", "default", in.Target)
		t.line("      }")
	case uses.constant:
		t.line("%4d: %-34s// %s", in.PC, fmt.Sprintf("%-13s %s", mnemonic, uses.text(in)), describeConstant(t.pool, in.Index))
	default:
		t.line("%s", strings.TrimRight(fmt.Sprintf("%4d: %-13s %s", in.PC, mnemonic, uses.text(in)), " "))
	}
}
