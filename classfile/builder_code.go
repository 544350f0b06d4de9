package classfile

import (
	"cmp"
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"strings"
)

// A CodeBuilder assembles or edits a method body. Its methods append to Bytecode
// and return the builder, so that calls can be chained.
//
// To edit, first say where the instructions go: [CodeBuilder.AtEntry],
// [CodeBuilder.Before], [CodeBuilder.Replace], [CodeBuilder.After] or
// [CodeBuilder.AtEnd]. That holds until the next such call. Edits may come in any
// order, and are pending until [CodeBuilder.Apply].
//
// Package rewrite writes the class with limits and stack map frames computed.
// To state them yourself, see [CodeBuilder.Frame].
type CodeBuilder struct {
	MaxStack, MaxLocals int
	Bytecode            []byte    // branches to labels are filled in when the class is written
	Handlers            []Handler // those from Catch follow these
	AttributeList

	labels    []int // the offset of each, or unbound
	jumps     []jump
	catches   []Handler // with labels for offsets
	lastFrame int       // offset of the latest frame plus one

	edits      *edits // nil if none are pending
	moved      bool   // whether the frames and limits date from before an edit
	paramSlots int    // with this; 0 if MaxLocals is known to include them
}

// A Label is a place in the code, which can be used before it is bound.
// It belongs to the [CodeBuilder] that made it.
type Label int

const unbound = -1

// A jump is a branch offset that has yet to be written.
type jump struct {
	from, at int // the instruction, and the operand
	wide     bool
	to       Label
}

// PC returns the offset of the next instruction.
func (c *CodeBuilder) PC() int { return len(c.Bytecode) }

// NewLabel returns a label for [CodeBuilder.Bind] to place.
func (c *CodeBuilder) NewLabel() Label {
	c.labels = append(c.labels, unbound)
	return Label(len(c.labels)) // from 1, so that a forgotten Label is an error
}

// Bind places a label at the next instruction.
func (c *CodeBuilder) Bind(l Label) *CodeBuilder {
	if l < 1 || int(l) > len(c.labels) || c.labels[l-1] != unbound {
		c.pool.failf("label %d is unknown or already bound", l)
		return c
	}
	c.labels[l-1] = c.PC()
	return c
}

// Here returns a new label bound to the next instruction.
func (c *CodeBuilder) Here() Label {
	l := c.NewLabel()
	c.Bind(l)
	return l
}

func (c *CodeBuilder) offsetOf(l Label) int {
	if l < 1 || int(l) > len(c.labels) || c.labels[l-1] == unbound {
		c.pool.failf("label %d is used but never bound", l)
		return 0
	}
	return c.labels[l-1]
}

// Raw appends bytes as they are.
func (c *CodeBuilder) Raw(bytes ...byte) *CodeBuilder {
	c.Bytecode = append(c.Bytecode, bytes...)
	return c
}

// op appends an opcode that must have one of the formats.
func (c *CodeBuilder) op(op Opcode, formats ...Format) *CodeBuilder {
	if !slices.Contains(formats, op.Format()) {
		c.pool.failf("wrong kind of operand for %s", op)
	}
	return c.Raw(byte(op))
}

func (c *CodeBuilder) u1(v int, what string) *CodeBuilder {
	return c.Raw(byte(c.pool.fit(v, 0, math.MaxUint8, what)))
}

func (c *CodeBuilder) u2(v int, what string) *CodeBuilder {
	c.Bytecode = c.pool.appendU2(c.Bytecode, what, v)
	return c
}

func (c *CodeBuilder) s4(v int32) {
	c.Bytecode = binary.BigEndian.AppendUint32(c.Bytecode, uint32(v))
}

// Op appends instructions that have no operands.
func (c *CodeBuilder) Op(ops ...Opcode) *CodeBuilder {
	for _, op := range ops {
		c.op(op, FormatNone, FormatImplicitLocal)
	}
	return c
}

// Local appends a load, a store or ret, in its shortest form.
func (c *CodeBuilder) Local(op Opcode, slot int) *CodeBuilder {
	const implicitSlots = 4
	implicit := 0 <= slot && slot < implicitSlots
	switch {
	case implicit && OpIload <= op && op <= OpAload:
		return c.Op(OpIload0 + (op-OpIload)*implicitSlots + Opcode(slot))
	case implicit && OpIstore <= op && op <= OpAstore:
		return c.Op(OpIstore0 + (op-OpIstore)*implicitSlots + Opcode(slot))
	case slot > math.MaxUint8:
		return c.Raw(byte(OpWide)).op(op, FormatLocal).u2(slot, "a local variable")
	default:
		return c.op(op, FormatLocal).u1(slot, "a local variable")
	}
}

// typeOrder is a type's place in families of opcodes like iload, lload, fload, dload, aload.
func typeOrder(t Type) Opcode {
	if t.IsReference() {
		return OpAload - OpIload
	}
	return Opcode(strings.IndexByte("JFD", t.Kind()) + 1)
}

// Load appends the load instruction that suits a type.
func (c *CodeBuilder) Load(t Type, slot int) *CodeBuilder { return c.Local(OpIload+typeOrder(t), slot) }

// Store appends the store instruction that suits a type.
func (c *CodeBuilder) Store(t Type, slot int) *CodeBuilder {
	return c.Local(OpIstore+typeOrder(t), slot)
}

// Return appends the return instruction that suits a type, which may be "V".
func (c *CodeBuilder) Return(t Type) *CodeBuilder {
	if t == "V" {
		return c.Op(OpReturn)
	}
	return c.Op(OpIreturn + typeOrder(t))
}

// Iinc appends iinc, wide if need be.
func (c *CodeBuilder) Iinc(slot, delta int) *CodeBuilder {
	if slot <= math.MaxUint8 && int(int8(delta)) == delta {
		return c.Raw(byte(OpIinc)).u1(slot, "a local variable").Raw(byte(delta))
	}
	c.pool.fit(delta, math.MinInt16, math.MaxInt16, "an increment")
	return c.Raw(byte(OpWide), byte(OpIinc)).u2(slot, "a local variable").Raw(byte(delta>>8), byte(delta))
}

// Int appends the shortest instruction that pushes v.
func (c *CodeBuilder) Int(v int32) *CodeBuilder {
	switch {
	case -1 <= v && v <= 5:
		return c.Op(OpIconstM1 + Opcode(v+1))
	case int32(int8(v)) == v:
		return c.Raw(byte(OpBipush), byte(v))
	case int32(int16(v)) == v:
		return c.Raw(byte(OpSipush), byte(v>>8), byte(v))
	default:
		return c.Ldc(c.pool.Int(v))
	}
}

// Ldc appends ldc or ldc_w for a pool index. For a long or double, use
// [CodeBuilder.Constant] with [OpLdc2W].
func (c *CodeBuilder) Ldc(index int) *CodeBuilder {
	if index > math.MaxUint8 {
		return c.Constant(OpLdcW, index)
	}
	return c.Raw(byte(OpLdc)).u1(index, "an index")
}

// Constant appends an instruction whose operand is a two-byte pool index.
func (c *CodeBuilder) Constant(op Opcode, index int) *CodeBuilder {
	return c.op(op, FormatConstant).u2(index, "an index")
}

// Class appends new, anewarray, checkcast or instanceof.
func (c *CodeBuilder) Class(op Opcode, name string) *CodeBuilder {
	return c.Constant(op, c.pool.Class(name))
}

// Field appends getstatic, putstatic, getfield or putfield.
func (c *CodeBuilder) Field(op Opcode, class, name, descriptor string) *CodeBuilder {
	return c.Constant(op, c.pool.Fieldref(class, name, descriptor))
}

// Invoke appends invokevirtual, invokespecial or invokestatic for a method of a
// class, or invokeinterface.
func (c *CodeBuilder) Invoke(op Opcode, class, name, descriptor string) *CodeBuilder {
	if op == OpInvokeinterface {
		return c.InvokeOnInterface(op, class, name, descriptor)
	}
	return c.Constant(op, c.pool.Methodref(class, name, descriptor))
}

// InvokeOnInterface appends invokeinterface, invokespecial or invokestatic for a method of an interface.
func (c *CodeBuilder) InvokeOnInterface(op Opcode, class, name, descriptor string) *CodeBuilder {
	index := c.pool.InterfaceMethodref(class, name, descriptor)
	if op != OpInvokeinterface {
		return c.Constant(op, index)
	}
	return c.Raw(byte(op)).u2(index, "an index").u1(ParamSlots(descriptor)+1, "the size of the arguments").Raw(0)
}

// InvokeDynamic appends invokedynamic. bootstrap comes from [Builder.AddBootstrapMethod].
func (c *CodeBuilder) InvokeDynamic(bootstrap int, name, descriptor string) *CodeBuilder {
	return c.Raw(byte(OpInvokedynamic)).u2(c.pool.InvokeDynamic(bootstrap, name, descriptor), "an index").Raw(0, 0)
}

// NewArray appends newarray or anewarray for an element type.
func (c *CodeBuilder) NewArray(element Type) *CodeBuilder {
	if element.IsReference() {
		return c.Class(OpAnewarray, element.ClassName())
	}
	i := strings.IndexByte(newarrayTypes, element.Kind())
	if i < 0 {
		c.pool.failf("there are no arrays of %s", element)
	}
	return c.Raw(byte(OpNewarray), byte(firstArrayType+i))
}

// MultiNewArray appends multianewarray for an array type.
func (c *CodeBuilder) MultiNewArray(array Type, dimensions int) *CodeBuilder {
	return c.Raw(byte(OpMultianewarray)).u2(c.pool.Class(string(array)), "an index").u1(dimensions, "the number of dimensions")
}

// Branch appends a conditional branch, goto, jsr, goto_w or jsr_w.
func (c *CodeBuilder) Branch(op Opcode, to Label) *CodeBuilder {
	from := c.PC()
	c.op(op, FormatBranch, FormatBranch4).jump(from, to, op.Format() == FormatBranch4)
	return c
}

func (c *CodeBuilder) jump(from int, to Label, wide bool) {
	c.jumps = append(c.jumps, jump{from, c.PC(), wide, to})
	if c.Raw(0, 0); wide {
		c.Raw(0, 0)
	}
}

// startSwitch appends what both switches begin with, and returns its offset.
func (c *CodeBuilder) startSwitch(op Opcode, otherwise Label) int {
	from := c.PC()
	for c.Raw(byte(op)); c.PC()%4 != 0; {
		c.Raw(0)
	}
	c.jump(from, otherwise, true)
	return from
}

// TableSwitch appends a tableswitch whose cases are low, low+1 and so on.
func (c *CodeBuilder) TableSwitch(otherwise Label, low int32, cases ...Label) *CodeBuilder {
	from := c.startSwitch(OpTableswitch, otherwise)
	c.s4(low)
	c.s4(low + int32(len(cases)) - 1)
	for _, to := range cases {
		c.jump(from, to, true)
	}
	return c
}

// LookupSwitch appends a lookupswitch.
func (c *CodeBuilder) LookupSwitch(otherwise Label, cases map[int32]Label) *CodeBuilder {
	from := c.startSwitch(OpLookupswitch, otherwise)
	c.s4(int32(len(cases)))
	for _, key := range slices.Sorted(maps.Keys(cases)) {
		c.s4(key)
		c.jump(from, cases[key], true)
	}
	return c
}

// Catch adds an exception handler for the code from start up to end. A class
// of "" catches everything.
func (c *CodeBuilder) Catch(start, end, handler Label, class string) *CodeBuilder {
	c.catches = append(c.catches, Handler{int(start), int(end), int(handler), optional(c.pool.Class, class)})
	return c
}

// Line says that a source line starts at the next instruction.
func (c *CodeBuilder) Line(line int) *CodeBuilder {
	if c.edits != nil {
		c.edits.lines = append(c.edits.lines, LineNumber{c.PC(), line})
		return c
	}
	c.addEntry("LineNumberTable", c.pool.appendU2(nil, "an offset or line number", c.PC(), line))
	return c
}

// AddLocalVariable appends to the LocalVariableTable attribute.
func (c *CodeBuilder) AddLocalVariable(v LocalVariable) *CodeBuilder {
	if c.edits != nil {
		c.edits.variables = append(c.edits.variables, v)
		return c
	}
	p := c.pool
	c.addEntry("LocalVariableTable", p.appendU2(nil, "a local variable's range or slot",
		v.Start, v.Length, p.UTF8(v.Name), p.UTF8(v.Descriptor), v.Slot))
	return c
}

// appendTo appends the contents of the Code attribute.
func (c *CodeBuilder) appendTo(b []byte, p *PoolBuilder) []byte {
	c.pool = cmp.Or(c.pool, p)
	b = p.appendU2(b, "max_stack or max_locals", c.MaxStack, c.MaxLocals)
	b = append(binary.BigEndian.AppendUint32(b, uint32(len(c.Bytecode))), c.Bytecode...)
	c.resolveJumps(b[len(b)-len(c.Bytecode):])
	b = p.appendU2(b, "the number of handlers", len(c.Handlers)+len(c.catches))
	for _, h := range c.Handlers {
		b = p.appendU2(b, "a handler's offset", h.Start, h.End, h.Target, h.CatchType)
	}
	for _, h := range c.catches {
		b = p.appendU2(b, "a handler's offset",
			c.offsetOf(Label(h.Start)), c.offsetOf(Label(h.End)), c.offsetOf(Label(h.Target)), h.CatchType)
	}
	return p.appendAttributeTable(b, c.Attributes)
}

func (c *CodeBuilder) resolveJumps(code []byte) {
	for _, j := range c.jumps {
		switch distance, room := c.offsetOf(j.to)-j.from, len(code)-j.at; {
		case j.wide && room >= 4:
			binary.BigEndian.PutUint32(code[j.at:], uint32(distance))
		case !j.wide && room >= 2:
			c.pool.fit(distance, math.MinInt16, math.MaxInt16, "the distance of a branch")
			binary.BigEndian.PutUint16(code[j.at:], uint16(distance))
		default:
			c.pool.failf("the code was cut short of the branch at offset %d", j.from)
		}
	}
}
