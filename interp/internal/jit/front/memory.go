package front

import (
	"math"
	"math/bits"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

// access makes a memory operation that is in no block yet. The index may be nil.
func (b *builder) access(op ssa.Op, t ssa.Type, k heap.Kind, base, index *ssa.Value, offset int64, values ...*ssa.Value) *ssa.Value {
	v := b.f.NewValue(op, t, base)
	if index != nil {
		v.Args = append(v.Args, index)
	}
	v.Args, v.Mem, v.Int = append(v.Args, values...), k, offset
	return v
}

// loadFixed reads what never changes.
func (b *builder) loadFixed(k heap.Kind, base *ssa.Value, offset int32) *ssa.Value {
	return b.fold(b.access(ssa.Load, ssa.TypeOf(k), k, base, nil, int64(offset)))
}

// loadAnew reads what Go may change at any time.
func (b *builder) loadAnew(k heap.Kind, base *ssa.Value, offset int32) *ssa.Value {
	v := b.access(ssa.Load, ssa.TypeOf(k), k, base, nil, int64(offset))
	v.Raw = true
	return b.fold(v)
}

func (b *builder) length(array *ssa.Value) *ssa.Value {
	return b.loadFixed(ssa.LengthKind, array, heap.ObjectLength)
}

// classOf is the *heap.Class of an object that is not null.
func (b *builder) classOf(o *ssa.Value) *ssa.Value {
	if k := b.facts.Of(o); k.Exact {
		return b.class(k.Class)
	}
	class := b.loadFixed(heap.KindRef, o, heap.ObjectClass)
	class.NonNull = true
	return class
}

func (b *builder) fence(kind int64) { b.emit(ssa.Fence, ssa.Void).Int = kind }

func (b *builder) newObject(c *heap.Class) *ssa.Value { return b.allocate(ssa.New, c) }

func (b *builder) newArray(c *heap.Class, length *ssa.Value) *ssa.Value {
	return b.allocate(ssa.NewArray, c, length)
}

func (b *builder) allocate(op ssa.Op, c *heap.Class, args ...*ssa.Value) *ssa.Value {
	b.keep(c)
	v := b.emit(op, ssa.Ref, args...)
	v.Class, v.Exact, v.NonNull, v.State = c, true, true, b.stateBefore()
	return v
}

// element makes an access of an array's element, which must exist.
func (b *builder) element(op ssa.Op, t ssa.Type, k heap.Kind, array, index *ssa.Value, values ...*ssa.Value) *ssa.Value {
	v := b.access(op, t, k, array, index, int64(heap.ArrayBase), values...)
	v.Scale, v.Alias = uint8(bits.TrailingZeros(uint(k.Size()))), ssa.ElementAlias(k)
	return v
}

func (b *builder) accessArray(in *ir.Instr, args []*ssa.Value) {
	array, index := b.checkNull(args[0]), b.add(ssa.Add, ssa.Int, args[1], b.int(int64(in.K)))
	b.check(condition{ssa.Below, index, b.length(array)}, code.OutOfBounds, outOfBounds, array, index)
	const kinds = "IJFDLBCS" // in the order of the opcodes
	opcode := classfile.Opcode(b.source.Bytecode[in.PC()])
	if in.Op() >= ir.StoreByte {
		b.storeElement(heap.Kind(kinds[opcode-classfile.OpIastore]), array, index, args[2])
		return
	}
	v := b.loadElement(heap.Kind(kinds[opcode-classfile.OpIaload]), array, index)
	if in.Op() == ir.LoadUnsignedByte {
		v = b.add(ssa.And, ssa.Int, v, b.int(math.MaxUint8))
	}
	b.produce(v)
}

func (b *builder) loadElement(k heap.Kind, array, index *ssa.Value) *ssa.Value {
	if o := array.Object(); o != nil && array.StableDepth > 0 && index.IsConst() && uint64(index.Int) < uint64(o.Len()) {
		if v := b.constant(k, o.Element(int(index.Int)).Load(k)); !v.Is(0) {
			v.StableDepth = max(v.StableDepth, array.StableDepth-1)
			return v
		}
	}
	v := b.element(ssa.Load, ssa.TypeOf(k), k, array, index)
	if c := b.facts.Of(array).Class; k == heap.KindRef && c != nil && c.Component != nil && !c.Component.Def.IsInterface() {
		v.Class, v.Exact = c.Component, ssa.IsLeaf(c.Component)
	}
	return b.fold(v)
}

func (b *builder) storeElement(k heap.Kind, array, index, v *ssa.Value) {
	switch v = b.as(ssa.TypeOf(k), v); k {
	case heap.KindRef:
		b.check(condition{ssa.Storable, v, array}, code.FailedStore, failedStore, array, index, v)
	case heap.KindByte: // or a boolean, of which one bit is kept (JVMS §6.5 bastore)
		low, high := ssa.Range(v, b.facts)
		if (low < 0 || high > 1) && b.facts.Of(array).Class != b.VM.ArrayOf(heap.KindByte) {
			v = b.add(ssa.And, ssa.Int, v, b.loadFixed(heap.KindByte, b.classOf(array), heap.ClassStoreMask))
		}
	}
	b.fold(b.element(ssa.Store, ssa.Void, k, array, index, v))
}

func (b *builder) constant(k heap.Kind, v heap.Value) *ssa.Value {
	if k == heap.KindRef {
		return b.f.Object(v.Ref)
	}
	return b.f.Const(ssa.TypeOf(k), v.Bits)
}
