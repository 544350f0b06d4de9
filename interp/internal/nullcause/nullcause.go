// Package nullcause words the message of a NullPointerException from the
// bytecode that raised it, as JEP 358 describes.
package nullcause

import (
	"cmp"
	"strconv"
	"strings"

	cf "github.com/gojvm/gojvm/classfile"
)

// maxDetail is how many steps of an access path a message spells out.
const maxDetail = 5

type analysis struct {
	pool   *cf.Pool
	method *cf.Member
	code   cf.Code
	states map[int]*state // by offset
	words  int
}

// Message says what the instruction at pc could not do and what was null, in
// modified UTF-8. It is "" if that instruction raises no such exception itself.
func Message(pool *cf.Pool, method *cf.Member, pc int) string {
	a := &analysis{pool: pool, method: method}
	a.code, _ = method.Code()
	var in cf.Instruction
	if pc < 0 || pc >= len(a.code.Bytecode) || in.Decode(a.code.Bytecode, pc) != nil {
		return ""
	}
	action := a.action(&in)
	if action == "" {
		return ""
	}
	a.trace()
	pops, _ := a.effect(&in) // the null is always the deepest operand
	cause := a.describe(pc, pops-1, maxDetail)
	switch source, _ := a.source(pc, pops-1); {
	case cause == "":
		return "Cannot " + action
	case isCall(source.Op):
		return "Cannot " + action + ` because the return value of "` + cause + `" is null`
	}
	return "Cannot " + action + ` because "` + cause + `" is null`
}

func isCall(op cf.Opcode) bool { return op >= cf.OpInvokevirtual && op <= cf.OpInvokeinterface }

func (a *analysis) action(in *cf.Instruction) string {
	elements := [...]string{"int", "long", "float", "double", "object", "byte/boolean", "char", "short"}
	switch op := in.Op; {
	case op >= cf.OpIaload && op <= cf.OpSaload:
		return "load from " + elements[op-cf.OpIaload] + " array"
	case op >= cf.OpIastore && op <= cf.OpSastore:
		return "store to " + elements[op-cf.OpIastore] + " array"
	case op == cf.OpArraylength:
		return "read the array length"
	case op == cf.OpAthrow:
		return "throw exception"
	case op == cf.OpMonitorenter:
		return "enter synchronized block"
	case op == cf.OpMonitorexit:
		return "exit synchronized block"
	case op == cf.OpGetfield:
		return `read field "` + a.pool.MemberRef(in.Index).Name + `"`
	case op == cf.OpPutfield:
		return `assign field "` + a.pool.MemberRef(in.Index).Name + `"`
	case isCall(op) && op != cf.OpInvokestatic && a.pool.MemberRef(in.Index).Name != "<init>":
		return `invoke "` + methodName(a.pool.MemberRef(in.Index)) + `"`
	}
	return ""
}

// source finds the instruction that pushed a stack word, counted from the top before pc.
func (a *analysis) source(pc, word int) (in cf.Instruction, ok bool) {
	s := a.states[pc]
	if s == nil || word >= len(s.sources) {
		return in, false
	}
	from := s.sources[len(s.sources)-1-word]
	ok = from != unknown && in.Decode(a.code.Bytecode, int(from)) == nil
	return in, ok
}

// describe writes a stack word as an expression, or returns "".
func (a *analysis) describe(pc, word, detail int) string {
	in, ok := a.source(pc, word)
	if a.words++; !ok || detail == 0 || a.words > 2*maxWords {
		return ""
	}
	switch op := in.Op.Explicit(); {
	case op == cf.OpIload || op == cf.OpAload:
		return a.localName(&in, !a.states[pc].isWritten(in.Index))
	case op == cf.OpAconstNull:
		return "null"
	case op >= cf.OpIconstM1 && op <= cf.OpIconst5, op == cf.OpBipush, op == cf.OpSipush:
		return strconv.Itoa(in.Value)
	case op == cf.OpIaload || op == cf.OpAaload:
		return cmp.Or(a.describe(in.PC, 1, detail-1), "<array>") + "[" + cmp.Or(a.describe(in.PC, 0, detail), "...") + "]"
	case op == cf.OpGetstatic:
		field := a.pool.MemberRef(in.Index)
		return className(field.Class) + "." + field.Name
	case op == cf.OpGetfield:
		return strings.TrimPrefix(a.describe(in.PC, 0, detail-1)+"."+a.pool.MemberRef(in.Index).Name, ".")
	case isCall(op):
		return methodName(a.pool.MemberRef(in.Index))
	}
	return ""
}

func (a *analysis) localName(load *cf.Instruction, unassigned bool) string {
	variables, _ := a.code.LocalVariables()
	for _, v := range variables {
		if v.Slot == load.Index && v.Start <= load.PC && load.PC <= v.Start+v.Length {
			return v.Name
		}
	}
	slot, position := 0, 0
	if !a.method.Flags.Has(cf.AccStatic) {
		if slot++; load.Index == 0 && unassigned {
			return "this"
		}
	}
	for param := range cf.ParamTypes(a.method.Descriptor()) {
		if position++; slot == load.Index && unassigned {
			return "<parameter" + strconv.Itoa(position) + ">"
		}
		slot += param.Slots()
	}
	return "<local" + strconv.Itoa(load.Index) + ">"
}

func className(internal string) string {
	if internal == "java/lang/Object" || internal == "java/lang/String" {
		return strings.TrimPrefix(internal, "java/lang/")
	}
	return strings.ReplaceAll(internal, "/", ".")
}

// methodName shortens every parameter type that starts like Object or String, StringBuilder too, as HotSpot does.
func methodName(method cf.MemberRef) string {
	var params []string
	for param := range cf.ParamTypes(method.Descriptor) {
		name := param.String()
		if strings.HasPrefix(name, "java.lang.Object") || strings.HasPrefix(name, "java.lang.String") {
			name = strings.TrimPrefix(name, "java.lang.")
		}
		params = append(params, name)
	}
	return className(method.Class) + "." + method.Name + "(" + strings.Join(params, ", ") + ")"
}
