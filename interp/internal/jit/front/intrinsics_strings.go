package front

import (
	"math"

	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

func defineStrings() {
	const str, latin1, utf16 = "java/lang/String", "java/lang/StringLatin1", "java/lang/StringUTF16"
	define(str, "coder", always(func(b *builder, _ *heap.Method, args []*ssa.Value) *ssa.Value {
		_, coder := b.stringParts(args[0])
		return coder
	}))
	define(str, "length", always(func(b *builder, _ *heap.Method, args []*ssa.Value) *ssa.Value {
		value, coder := b.stringParts(args[0])
		return b.add(ssa.Shr, ssa.Int, b.length(value), coder)
	}))
	define(str, "charAt", always(charAt))
	define(latin1+" "+utf16, "equals([B[B)Z", always(func(b *builder, _ *heap.Method, args []*ssa.Value) *ssa.Value {
		b.expect(b.isNonNull(args[0]))
		b.expect(b.isNonNull(args[1]))
		var results choice
		length, first := b.length(args[0]), b.long(int64(heap.ArrayBase))
		unlike := b.fork(condition{ssa.Eq, length, b.length(args[1])}, 0.5)
		alike := b.emit(ssa.Mismatch, ssa.Long, args[0], first, args[1], first, b.add(ssa.ZeroExtend, ssa.Long, length))
		b.offer(&results, b.test(condition{ssa.Eq, b.as(ssa.Int, alike), length}))
		b.path = unlike
		b.offer(&results, b.int(0))
		return b.choose(&results)
	}))
	define(latin1, "compareTo([B[B)I", always(compareLatin1))
	// The JDK checks the index of these two before it calls them.
	define(utf16, "getChar([BI)C", always(func(b *builder, _ *heap.Method, args []*ssa.Value) *ssa.Value {
		b.expectChar(args[0], args[1])
		return b.fold(b.char(ssa.Load, ssa.Int, args[0], args[1]))
	}))
	define(utf16, "putChar([BII)V", always(func(b *builder, _ *heap.Method, args []*ssa.Value) *ssa.Value {
		b.expectChar(args[0], args[1])
		b.fold(b.char(ssa.Store, ssa.Void, args[0], args[1], args[2]))
		return nil
	}))
}

func (b *builder) stringParts(s *ssa.Value) (value, coder *ssa.Value) {
	c := b.VM.StringClass()
	value = b.loadField(c.Field("value"), s)
	value.NonNull = value.NonNull || value.Op == ssa.Load
	if o := s.Object(); o != nil && o.Class() == c {
		return value, b.constant(heap.KindByte, c.Field("coder").Get(o))
	}
	return value, b.loadField(c.Field("coder"), s)
}

func (b *builder) expectChar(bytes, index *ssa.Value) {
	b.expect(b.isNonNull(bytes))
	b.expect(condition{ssa.Below, index, b.add(ssa.Shr, ssa.Int, b.length(bytes), b.int(1))})
}

// char makes an access of a pair of bytes.
func (b *builder) char(op ssa.Op, t ssa.Type, bytes, index *ssa.Value, values ...*ssa.Value) *ssa.Value {
	v := b.element(op, t, heap.KindChar, bytes, index, values...)
	v.Raw, v.Alias = true, ssa.ElementAlias(heap.KindByte)
	return v
}

func charAt(b *builder, _ *heap.Method, args []*ssa.Value) *ssa.Value {
	value, coder := b.stringParts(args[0])
	isLatin1, wide := condition{ssa.Eq, coder, b.int(heap.Latin1)}, path{ended: true}
	if b.hasFailed(code.WideString) || coder.IsConst() {
		wide = b.fork(isLatin1, 0.7)
	} else {
		b.guard(isLatin1, code.WideString)
	}
	var results choice
	b.expect(condition{ssa.Below, args[1], b.length(value)})
	b.offer(&results, b.latin1Char(value, args[1]))
	if b.path = wide; !b.ended {
		b.expectChar(value, args[1])
		b.offer(&results, b.fold(b.char(ssa.Load, ssa.Int, value, args[1])))
	}
	return b.choose(&results)
}

func compareLatin1(b *builder, _ *heap.Method, args []*ssa.Value) *ssa.Value {
	b.expect(b.isNonNull(args[0]))
	b.expect(b.isNonNull(args[1]))
	x, y, first := b.length(args[0]), b.length(args[1]), b.long(int64(heap.ArrayBase))
	shorter := b.add(ssa.Min, ssa.Int, x, y)
	alike := b.as(ssa.Int, b.emit(ssa.Mismatch, ssa.Long, args[0], first, args[1], first, b.add(ssa.ZeroExtend, ssa.Long, shorter)))
	var results choice
	prefix := b.fork(condition{ssa.Lt, alike, shorter}, 0.7)
	b.offer(&results, b.add(ssa.Sub, ssa.Int, b.latin1Char(args[0], alike), b.latin1Char(args[1], alike)))
	b.path = prefix
	b.offer(&results, b.add(ssa.Sub, ssa.Int, x, y))
	return b.choose(&results)
}

func (b *builder) latin1Char(bytes, index *ssa.Value) *ssa.Value {
	return b.add(ssa.And, ssa.Int, b.loadElement(heap.KindByte, bytes, index), b.int(math.MaxUint8))
}
