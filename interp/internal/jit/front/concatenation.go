package front

import (
	"slices"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

const (
	maxConcatenated = 8
	// maxPiece keeps the sum of the lengths from overflowing.
	maxPiece = 1 << 24
)

// concatenate joins Latin-1 strings and primitives itself, and leaves other values to Go.
func (b *builder) concatenate(linked *ir.Instr, args []*ssa.Value) *ssa.Value {
	if len(args) > maxConcatenated || b.block.Frequency < warmFrequency {
		return b.callLinked(linked, args)
	}
	var call classfile.Instruction
	_ = call.Decode(b.source.Bytecode, linked.PC()) // the translator has decoded it before
	params := slices.Collect(classfile.ParamTypes(b.source.Pool.Dynamic(call.Index).Descriptor))
	a, texts, str := attempt{builder: b}, code.SiteOf(linked).Texts, b.VM.StringClass()
	for _, arg := range args {
		if arg.Type == ssa.Ref {
			a.require(condition{ssa.InstanceOf, arg, b.class(str)})
		}
	}
	var pieces []*ssa.Value
	length := b.int(0)
	addPiece := func(s *ssa.Value) {
		bytes, coder := b.stringParts(s)
		a.require(condition{ssa.Eq, coder, b.int(heap.Latin1)})
		a.require(condition{ssa.Lt, b.length(bytes), b.int(maxPiece)})
		pieces, length = append(pieces, bytes), b.add(ssa.Add, ssa.Int, length, b.length(bytes))
	}
	for i, text := range texts {
		if addPiece(b.f.Object(text)); i < len(args) {
			addPiece(b.stringOf(args[i], string(params[i])))
		}
	}
	bytes, at := b.newArray(b.VM.ArrayOf(heap.KindByte), length), b.int(0)
	for _, piece := range pieces {
		if n := b.length(piece); !n.Is(0) {
			b.copyElements(bytes, at, piece, b.int(0), n, b.int(0), ssa.ElementAlias(heap.KindByte))
			at = b.add(ssa.Add, ssa.Int, at, n)
		}
	}
	joined := b.newObject(str)
	b.storeField(str.Field("value"), joined, bytes)
	b.fence(ssa.PublishFence)
	b.offer(&a.results, joined)
	if b.join(a.declined); !b.ended {
		b.offer(&a.results, b.callLinked(linked, args))
	}
	return b.choose(&a.results)
}

// stringOf has the JDK spell a primitive, which changes nothing that a program could see.
func (b *builder) stringOf(v *ssa.Value, descriptor string) *ssa.Value {
	switch descriptor {
	case "B", "S":
		descriptor = "I"
	case "Z", "C", "I", "J", "F", "D":
	default:
		return v
	}
	valueOf := b.VM.StringClass().Method("valueOf", "("+descriptor+")Ljava/lang/String;")
	call := b.emitCall(ssa.Call, ssa.Ref, ssa.Pointer(b.f, valueOf), []*ssa.Value{v})
	call.State, call.Site, call.NonNull = b.stateBefore(), code.Repeating, true
	return call
}
