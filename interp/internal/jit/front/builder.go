// Package front builds a method's SSA form from the register form and its profile, and inlines
// as it goes. What has never run, or is not resolved, it leaves to the interpreter.
package front

import (
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// maxValues bounds the size of a function, and with that the time that it takes.
const maxValues = 40_000

// A Unit is a method to compile.
type Unit struct {
	VM          *machine.VM
	Compilation *code.Compilation
	Code        *heap.Code
	// Loop is where a running frame enters it, or nil if calls do.
	Loop *ir.Instr
}

// A builder adds values to a function, at the end of one path.
type builder struct {
	Unit
	f *ssa.Func
	path
	*scope
	// captured has the arguments of the lambdas that the function makes, by their objects.
	captured map[*ssa.Value][]*ssa.Value
}

// A path is a block that has no end yet, with what is known there.
type path struct {
	block *ssa.Block
	facts *ssa.Facts
	// ended says that nothing gets here. Values can still be added, and are dropped.
	ended bool
}

// Build returns the function and, for a loop, the slots that are its parameters.
func Build(u Unit) (f *ssa.Func, inputs []ir.Access, err error) {
	a, err := analyze(u.Code)
	if err != nil {
		return nil, nil, err
	}
	b := &builder{Unit: u, f: &ssa.Func{Name: u.Code.Method.String()}, captured: map[*ssa.Value][]*ssa.Value{}}
	b.block = b.f.NewBlock(1)
	b.pushScope(u.Code, a)
	if u.Loop == nil {
		b.takeParameters()
	} else {
		inputs = b.takeFrame(u.Code.Index(u.Loop))
	}
	if b.buildScope(); b.f.NumValues() > maxValues {
		return nil, nil, ErrTooLarge
	}
	b.f.Analyze()
	return b.f, inputs, nil
}

// parameters come first, since they are in registers that other values would take.
func (b *builder) parameters(inputs []ir.Access) {
	for i, input := range inputs {
		param := b.emit(ssa.Param, bitsType(ssa.TypeOf(input.Kind)))
		param.Int, b.vars[variableOf(input)] = int64(i), param
	}
	for _, input := range inputs {
		b.vars[variableOf(input)] = b.read(input)
	}
}

func (b *builder) takeParameters() {
	m := b.code.Method
	inputs := make([]ir.Access, len(m.Params))
	for i, kind := range m.Params {
		inputs[i] = ir.Access{Reg: ir.RegOf(i), Kind: kind}
	}
	b.parameters(inputs)
	if !m.Def.IsStatic() {
		this := b.vars[1]
		if this.NonNull = true; !m.Class.Def.IsInterface() {
			this.Class, this.Exact = m.Class, ssa.IsLeaf(m.Class)
		}
		inputs = inputs[1:]
	}
	for param := range classfile.ParamTypes(m.Def.Descriptor()) {
		b.declare(b.vars[variableOf(inputs[0])], string(param))
		inputs = inputs[1:]
	}
}

func (b *builder) takeFrame(instr int) (inputs []ir.Access) {
	entry := b.flow.BlockOf[instr]
	b.storesFinal = b.code.IsConstructor // before the loop, perhaps
	b.order = b.orderFrom(entry)
	for v := range b.live[instr].All() {
		inputs = append(inputs, ir.Access{Reg: ir.Reg(v &^ 1), Kind: ir.Kind(".IJFDL"[b.typeAt(entry, v)])})
	}
	b.parameters(inputs)
	return inputs
}

// declare gives a new value what its descriptor says of it, where that needs no class loader.
func (b *builder) declare(v *ssa.Value, descriptor string) *ssa.Value {
	if c := b.arrayClassOf(descriptor); c != nil {
		v.Class, v.Exact = c, ssa.IsLeaf(c)
	} else if descriptor == "Ljava/lang/String;" {
		v.Class, v.Exact = b.VM.StringClass(), true
	}
	return v
}

// arrayClassOf is Object[] for any array of references, and nil for what is no array.
func (b *builder) arrayClassOf(descriptor string) *heap.Class {
	if element, isArray := strings.CutPrefix(descriptor, "["); isArray {
		return b.VM.ArrayOf(heap.KindOf(element))
	}
	return nil
}

// emit appends a value as it is.
func (b *builder) emit(op ssa.Op, t ssa.Type, args ...*ssa.Value) *ssa.Value {
	return b.block.Append(b.f.NewValue(op, t, args...))
}

// add appends an operation, or finds something simpler with its result.
func (b *builder) add(op ssa.Op, t ssa.Type, args ...*ssa.Value) *ssa.Value {
	return b.fold(b.f.NewValue(op, t, args...))
}

func (b *builder) fold(v *ssa.Value) *ssa.Value {
	if simpler := b.f.Fold(v); simpler != v {
		return simpler
	}
	return b.block.Append(v)
}

func (b *builder) int(n int64) *ssa.Value  { return b.f.Const(ssa.Int, n) }
func (b *builder) long(n int64) *ssa.Value { return b.f.Const(ssa.Long, n) }
func (b *builder) null() *ssa.Value        { return b.f.Const(ssa.Ref, 0) }

func (b *builder) boolean(v bool) *ssa.Value { return b.int(heap.Bool(v).Bits) }

// class is a constant for conditions to test against.
func (b *builder) class(c *heap.Class) *ssa.Value {
	b.keep(c)
	return ssa.Pointer(b.f, c)
}

// keep must be told of each class that the code will keep from being unloaded.
func (b *builder) keep(c *heap.Class) {
	if !c.Outlives(b.Code.Method.Class) {
		b.Compilation.Assume(code.Assumption{Global: code.NoUnloading})
	}
}

// assumeUnchanged must be told of each method whose work the code does itself.
func (b *builder) assumeUnchanged(m *heap.Method) {
	b.keep(m.Class)
	b.Compilation.Assume(code.Assumption{Unchanged: m.Class})
}

// end ends the path with a value that has no successor.
func (b *builder) end(op ssa.Op, args ...*ssa.Value) *ssa.Value {
	last := b.emit(op, ssa.Void, args...)
	b.abandon()
	return last
}

func (b *builder) abandon() { b.path = path{block: b.f.NewBlock(0), ended: true} }

// successor starts a path after the end of this one's block.
func (b *builder) successor(chance float32) path {
	next := b.path
	next.block = b.f.NewBlock(b.block.Frequency * chance)
	b.block.AddEdge(next.block)
	return next
}

// join makes one path, which is then the builder's, of several that have not ended.
func (b *builder) join(paths []path) {
	if len(paths) == 0 {
		b.abandon()
		return
	}
	if b.path = paths[0]; len(paths) == 1 {
		return
	}
	merge := b.f.NewBlock(0)
	for _, p := range paths {
		p.block.Append(b.f.NewValue(ssa.Goto, ssa.Void))
		p.block.AddEdge(merge)
		merge.Frequency += p.block.Frequency
		b.facts = b.facts.Common(p.facts)
	}
	b.block = merge
}

// phi is the value that is each of values on its one of the paths that have just been joined.
func (b *builder) phi(paths []path, values []*ssa.Value) *ssa.Value {
	if !slices.ContainsFunc(values, func(v *ssa.Value) bool { return v != values[0] }) {
		return values[0]
	}
	phi, merged := b.f.NewPhi(b.block, commonType(values...)), b.path
	for i, p := range paths {
		jump := p.block.Last()
		p.block.Values, b.path = p.block.Values[:len(p.block.Values)-1], p
		phi.Args = append(phi.Args, b.as(phi.Type, values[i]))
		p.block.Append(jump)
	}
	if b.path = merged; phi.Type == ssa.Ref {
		phi.NonNull, phi.Exact = true, true
		first := true
		for i, arg := range phi.Args {
			k := paths[i].facts.Of(arg)
			if phi.NonNull = phi.NonNull && k.NonNull; arg.Is(0) {
				continue
			}
			if first {
				phi.Class, first = k.Class, false
			} else if phi.Class != k.Class {
				phi.Class = nil
			}
			phi.Exact = phi.Exact && k.Exact
		}
		phi.Exact = phi.Exact && phi.Class != nil
	}
	return phi
}

// A choice collects the paths on which one result is computed.
type choice struct {
	paths   []path
	results []*ssa.Value
}

// offer ends the path with a result, which is nil if there is none.
func (b *builder) offer(c *choice, result *ssa.Value) {
	if !b.ended {
		c.paths, c.results = append(c.paths, b.path), append(c.results, result)
	}
}

// choose joins the paths of a choice, and returns its result.
func (b *builder) choose(c *choice) *ssa.Value {
	if b.join(c.paths); b.ended {
		return nil
	}
	return b.phi(c.paths, c.results)
}
