package front

import (
	"cmp"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

func defineArrays() {
	define("java/lang/System", "arraycopy", always(arraycopy))
	define("java/lang/Object", "clone", cloneArray)
	define("java/util/Arrays", "copyOf([Ljava/lang/Object;I)[Ljava/lang/Object; copyOf([Ljava/lang/Object;ILjava/lang/Class;)[Ljava/lang/Object;", always(copyOfObjects))
	define("java/lang/reflect/Array", "newArray", func(b *builder, _ *heap.Method, args []*ssa.Value) (*ssa.Value, bool) {
		component := heap.ClassOfMirror(args[0].Object())
		if component == nil || component.ArrayIfMade() == nil {
			return nil, false
		}
		b.expect(condition{ssa.Ge, args[1], b.int(0)})
		return b.newArray(component.ArrayIfMade(), args[1]), true
	})
	define("jdk/internal/util/ArraysSupport", "vectorizedMismatch", always(func(b *builder, m *heap.Method, args []*ssa.Value) *ssa.Value {
		a, scale := attempt{builder: b}, args[5]
		a.require(b.isNonNull(args[0]))
		a.require(b.isNonNull(args[2]))
		bytes := b.add(ssa.Shl, ssa.Long, b.as(ssa.Long, args[4]), scale)
		alike := b.emit(ssa.Mismatch, ssa.Long, args[0], args[1], args[2], args[3], bytes)
		index := b.f.NewValue(ssa.Select, ssa.Int, alike, bytes, b.int(^0), b.as(ssa.Int, b.add(ssa.Shr, ssa.Long, alike, scale)))
		index.Cond = ssa.Eq // then no element is left to compare, which the result says by its complement
		return a.finish(b.block.Append(index), m, args)
	}))
}

// copyElements copies between arrays whose elements have 1<<shift bytes. References need no barrier, or none is on.
func (b *builder) copyElements(to, toIndex, from, fromIndex, n, shift *ssa.Value, changes ssa.Alias) {
	bytes := func(elements *ssa.Value) *ssa.Value {
		return b.add(ssa.Shl, ssa.Long, b.add(ssa.ZeroExtend, ssa.Long, elements), shift)
	}
	offset := func(index *ssa.Value) *ssa.Value {
		return b.add(ssa.Add, ssa.Long, bytes(index), b.long(int64(heap.ArrayBase)))
	}
	b.emit(ssa.Copy, ssa.Void, to, offset(toIndex), from, offset(fromIndex), bytes(n)).Alias = changes
}

func arraycopy(b *builder, m *heap.Method, args []*ssa.Value) *ssa.Value {
	a, from, fromIndex, to, toIndex, n := attempt{builder: b}, args[0], args[1], args[2], args[3], args[4]
	a.require(b.isNonNull(from))
	a.require(b.isNonNull(to))
	class, notMarking := b.classOf(to), func() condition { return condition{ssa.Eq, b.emit(ssa.Marking, ssa.Int), b.int(0)} }
	var shift *ssa.Value
	changes := ssa.AllElements
	if c := cmp.Or(arrayClass(b.facts.Of(to)), arrayClass(b.facts.Of(from))); c != nil && c.Component.Kind != heap.KindRef {
		a.require(condition{ssa.HasClass, from, b.class(c)})
		a.require(condition{ssa.HasClass, to, b.class(c)})
		shift, changes = b.int(int64(c.ElementShift())), ssa.ElementAlias(c.Component.Kind)
	} else if c != nil {
		a.require(condition{ssa.InstanceOf, from, class})
		a.require(notMarking())
		shift, changes = b.int(int64(c.ElementShift())), ssa.ElementAlias(heap.KindRef)
	} else {
		a.require(condition{ssa.Eq, b.classOf(from), class})
		a.require(b.isNonNull(b.loadFixed(heap.KindRef, class, heap.ClassComponent)))
		a.require(notMarking())
		shift = b.loadFixed(heap.KindByte, class, heap.ClassElementShift)
	}
	a.require(condition{ssa.Ge, b.add(ssa.Or, ssa.Int, b.add(ssa.Or, ssa.Int, fromIndex, toIndex), n), b.int(0)})
	a.require(condition{ssa.NotBelow, b.length(from), b.add(ssa.Add, ssa.Int, fromIndex, n)})
	a.require(condition{ssa.NotBelow, b.length(to), b.add(ssa.Add, ssa.Int, toIndex, n)})
	b.copyElements(to, toIndex, from, fromIndex, n, shift, changes)
	return a.finish(nil, m, args)
}

func arrayClass(k ssa.Known) *heap.Class {
	if k.Class == nil || k.Class.Component == nil {
		return nil
	}
	return k.Class
}

// newCopy makes an array that starts with the elements of another. Its class has elements like those of c.
func (b *builder) newCopy(c *heap.Class, class, from, length *ssa.Value) *ssa.Value {
	if class.IsConst() {
		c = (*heap.Class)(class.Ptr)
	}
	to, n := b.newArray(c, length), b.add(ssa.Min, ssa.Int, length, b.length(from))
	if !class.IsConst() {
		relabel := b.access(ssa.Store, ssa.Void, heap.KindRef, to, nil, int64(heap.ObjectClass), class)
		relabel.Raw, relabel.Fresh, to.Exact = true, true, false
		b.fold(relabel)
	}
	b.copyElements(to, b.int(0), from, b.int(0), n, b.int(int64(c.ElementShift())), 0)
	b.fence(ssa.PublishFence)
	return to
}

func cloneArray(b *builder, m *heap.Method, args []*ssa.Value) (*ssa.Value, bool) {
	a, c := attempt{builder: b}, arrayClass(b.facts.Of(args[0]))
	if c == nil {
		var call classfile.Instruction
		_ = call.Decode(b.source.Bytecode, b.running().PC()) // the translator has decoded it before
		if call.Op != classfile.OpInvokevirtual {
			return nil, false
		}
		if c = b.arrayClassOf(b.source.Pool.MemberRef(call.Index).Class); c == nil {
			return nil, false
		}
		a.require(condition{ssa.InstanceOf, args[0], b.class(c)})
	}
	if c.Component.Kind == heap.KindRef {
		c = b.VM.ArrayOf(heap.KindRef)
	}
	if b.ended {
		return a.finish(nil, m, args), true
	}
	return a.finish(b.newCopy(c, b.classOf(args[0]), args[0], b.length(args[0])), m, args), true
}

// copyOfObjects needs no check of an element if the copy's class is the original's, or a supertype.
func copyOfObjects(b *builder, m *heap.Method, args []*ssa.Value) *ssa.Value {
	a, objects := attempt{builder: b}, b.VM.ArrayOf(heap.KindRef)
	a.require(b.isNonNull(args[0]))
	a.require(condition{ssa.Ge, args[1], b.int(0)})
	class := b.classOf(args[0])
	if len(args) > 2 {
		if c := heap.ClassOfMirror(args[2].Object()); c != nil && c.IsSubtypeOf(objects) {
			class = b.class(c)
			a.require(condition{ssa.InstanceOf, args[0], class})
		} else {
			a.require(b.isNonNull(args[2]))
			a.require(condition{ssa.Eq, b.classOfMirror(args[2]), class})
		}
	}
	return a.finish(b.newCopy(objects, class, args[0], args[1]), m, args)
}
