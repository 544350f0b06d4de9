// Package verifytest builds the classes that the verifier's tests and benchmarks use.
package verifytest

import (
	"cmp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classfile"
)

// A Class has an int field f, an Object field o, and one method. Its zero fields mean a class T
// with "static m ()V", which has 8 locals and 8 slots of stack.
type Class struct {
	Name, Super   string
	Method        string // "[static] NAME DESCRIPTOR"
	Stack, Locals int

	// Code is statements, separated by commas or line ends:
	//
	//	iload 1, invokevirtual a/B m ()V, ldc text   instructions
	//	again:, goto again, tableswitch other a b    labels and their uses
	//	frame I Ljava/lang/String; | top null        locals and stack; also this and new@OFFSET
	//	catch from to handler [CLASS]
	//	line 7
	//	raw 202 0
	Code string
}

// Assemble returns the class file at a major version.
func (c Class) Assemble(tb testing.TB, major uint16) []byte {
	tb.Helper()
	const defaultSize = 8
	b := classfile.NewBuilder(major, classfile.AccPublic|classfile.AccSuper, cmp.Or(c.Name, "T"), cmp.Or(c.Super, "java/lang/Object"))
	b.SetSourceFile("T.java")
	b.AddField(0, "f", "I")
	b.AddField(0, "o", "Ljava/lang/Object;")
	header, static := strings.CutPrefix(cmp.Or(c.Method, "static m ()V"), "static ")
	name, descriptor, _ := strings.Cut(header, " ")
	method := b.AddMethod(classfile.AccPublic, name, descriptor)
	if static {
		method.Flags |= classfile.AccStatic
	}
	a := assembler{tb, method.NewCode(cmp.Or(c.Stack, defaultSize), cmp.Or(c.Locals, defaultSize)), b.Pool, map[string]classfile.Label{}, map[string]classfile.Opcode{}}
	for op := classfile.OpNop; op.Valid(); op++ {
		a.opcodes[op.String()] = op
	}
	for statement := range strings.FieldsFuncSeq(c.Code, func(r rune) bool { return r == ',' || r == '\n' }) {
		if words := strings.Fields(statement); len(words) > 0 {
			a.statement(words[0], words[1:])
		}
	}
	data, err := b.Bytes()
	require.NoError(tb, err)
	return data
}

type assembler struct {
	tb      testing.TB
	code    *classfile.CodeBuilder
	pool    *classfile.PoolBuilder
	labels  map[string]classfile.Label
	opcodes map[string]classfile.Opcode
}

func (a *assembler) label(name string) classfile.Label {
	if a.labels[name] == 0 {
		a.labels[name] = a.code.NewLabel()
	}
	return a.labels[name]
}

func (a *assembler) number(text string) int {
	n, err := strconv.Atoi(text)
	require.NoError(a.tb, err)
	return n
}

func (a *assembler) statement(word string, args []string) {
	switch label, isLabel := strings.CutSuffix(word, ":"); {
	case isLabel:
		if a.code.Bind(a.label(label)); len(args) > 0 {
			a.statement(args[0], args[1:])
		}
	case word == "frame":
		locals, stack, _ := strings.Cut(strings.Join(args, " "), "|")
		a.code.Frame(a.frameTypes(locals), a.frameTypes(stack))
	case word == "catch":
		a.code.Catch(a.label(args[0]), a.label(args[1]), a.label(args[2]), strings.Join(args[3:], ""))
	case word == "line":
		a.code.Line(a.number(args[0]))
	case word == "raw":
		for _, arg := range args {
			a.code.Raw(byte(a.number(arg)))
		}
	default:
		op, known := a.opcodes[word]
		if !known {
			require.Fail(a.tb, "no such instruction: "+word)
		}
		a.instruction(op, args)
	}
}

func (a *assembler) frameTypes(list string) (types []classfile.FrameType) {
	items := map[string]classfile.Item{"top": classfile.ItemTop, "null": classfile.ItemNull, "this": classfile.ItemUninitializedThis}
	for word := range strings.FieldsSeq(list) {
		if item, ok := items[word]; ok {
			types = append(types, classfile.FrameType{Item: item})
		} else if offset, ok := strings.CutPrefix(word, "new@"); ok {
			types = append(types, classfile.FrameType{Item: classfile.ItemUninitialized, NewAt: a.number(offset)})
		} else {
			types = append(types, classfile.FrameTypes(word)...)
		}
	}
	return types
}

func (a *assembler) instruction(op classfile.Opcode, args []string) {
	switch format := op.Format(); {
	case op == classfile.OpLdc:
		a.code.Ldc(a.pool.String(args[0]))
	case op >= classfile.OpGetstatic && op <= classfile.OpPutfield:
		a.code.Field(op, args[0], args[1], args[2])
	case op >= classfile.OpInvokevirtual && op <= classfile.OpInvokeinterface:
		a.code.Invoke(op, args[0], args[1], args[2])
	case format == classfile.FormatConstant:
		a.code.Class(op, args[0])
	case format == classfile.FormatLocal:
		a.code.Local(op, a.number(args[0]))
	case format == classfile.FormatIinc:
		a.code.Iinc(a.number(args[0]), 1)
	case format == classfile.FormatBranch || format == classfile.FormatBranch4:
		a.code.Branch(op, a.label(args[0]))
	case format == classfile.FormatArrayType:
		a.code.NewArray(classfile.Type(args[0]))
	case format == classfile.FormatMultiArray:
		a.code.MultiNewArray(classfile.Type(args[0]), a.number(args[1]))
	case format == classfile.FormatTableSwitch:
		var cases []classfile.Label
		for _, name := range args[1:] {
			cases = append(cases, a.label(name))
		}
		a.code.TableSwitch(a.label(args[0]), 0, cases...)
	default:
		a.code.Op(op)
	}
}
