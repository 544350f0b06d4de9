package intrinsics

import (
	"bytes"
	"math"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/kernel"
)

// latin1Coder is the value of the field coder when each char is one byte.
const latin1Coder = 0

// stringClass knows the fields of java.lang.String.
type stringClass struct {
	*heap.Class
	byteArray *heap.Class

	value heap.Typed[*heap.Object]
	coder heap.Typed[byte]
	hash  heap.Typed[int32]
}

func stringClassOf(vm *machine.VM) *stringClass {
	c := vm.JDKClass("java/lang/String")
	return &stringClass{
		c, vm.ArrayOf(heap.KindByte),
		heap.TypedField[*heap.Object](c, "value"), heap.TypedField[byte](c, "coder"), heap.TypedField[int32](c, "hash"),
	}
}

// latin1 views the chars of a string that has one byte for each.
func (c *stringClass) latin1(s *heap.Object) ([]byte, bool) {
	if s == nil || c.coder.Get(s) != latin1Coder {
		return nil, false
	}
	return heap.Elements[byte](c.value.Get(s)), true
}

// copyOf makes a new string. An empty one is left to the JDK, which may share it.
//
//go:norace
func (c *stringClass) copyOf(t *machine.Thread, chars []byte) (heap.Value, bool) {
	if len(chars) == 0 || !t.Spend(c.Size+c.byteArray.ArraySize(len(chars))) {
		return decline()
	}
	value, s := c.byteArray.AllocateArray(len(chars)), c.Allocate()
	copy(heap.Elements[byte](value), chars)
	c.value.Set(s, value)
	return heap.Ref(s), true
}

func bindString(b *machine.Bindings) {
	c := stringClassOf(b.VM)
	b.FasterCompiled("equals hashCode substring startsWith endsWith compareTo lastIndexOf(I)I")
	b.Intrinsic("equals", c.equals)
	b.Intrinsic("hashCode", c.hashCode)
	b.Intrinsic("substring(I)Ljava/lang/String; substring(II)Ljava/lang/String;", c.substring)
	b.Intrinsic("replace(CC)Ljava/lang/String;", c.replace)
	b.Intrinsic("indexOf(I)I indexOf(II)I", c.indexOfChar)
	b.Intrinsic("lastIndexOf(I)I", func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
		text, ok := c.latin1(a.Ref(0))
		if !ok || uint(a.Int(1)) > math.MaxUint8 {
			return decline()
		}
		return heap.Int(bytes.LastIndexByte(text, byte(a.Int(1)))), true
	})

	// The second string is the first argument, and a third is an index into the receiver.
	withOther := func(methods string, f func(text, other []byte, from int) heap.Value) {
		b.Intrinsic(methods, func(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
			text, ok := c.latin1(a.Ref(0))
			other, alike := c.latin1(a.Ref(1))
			from := optional(a, 2, 0)
			if !ok || !alike || uint(from) > uint(len(text)) {
				return decline()
			}
			return f(text[from:], other, from), true
		})
	}
	withOther("startsWith", func(text, prefix []byte, _ int) heap.Value { return heap.Bool(bytes.HasPrefix(text, prefix)) })
	withOther("endsWith", func(text, suffix []byte, _ int) heap.Value { return heap.Bool(bytes.HasSuffix(text, suffix)) })
	withOther("compareTo(Ljava/lang/String;)I", func(text, other []byte, _ int) heap.Value { return compare(text, other) })
	withOther("indexOf(Ljava/lang/String;)I indexOf(Ljava/lang/String;I)I", func(text, wanted []byte, from int) heap.Value {
		return found(from, kernel.Index(text, wanted))
	})
}

// optional is an int argument that the shorter overload lacks.
func optional(a machine.Args, i, otherwise int) int {
	if i < len(a) {
		return a.Int(i)
	}
	return otherwise
}

func found(from, index int) heap.Value {
	if index < 0 {
		return heap.Int(-1)
	}
	return heap.Int(from + index)
}

func compare(a, b []byte) heap.Value {
	if i := kernel.CommonPrefix(a, b); i < min(len(a), len(b)) {
		return heap.Int(int(a[i]) - int(b[i]))
	}
	return heap.Int(len(a) - len(b))
}

func (c *stringClass) equals(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
	s, other := a.Ref(0), a.Ref(1)
	return heap.Bool(s == other || other != nil && other.Class() == c.Class && c.coder.Get(s) == c.coder.Get(other) &&
		bytes.Equal(heap.Elements[byte](c.value.Get(s)), heap.Elements[byte](c.value.Get(other)))), true
}

func (c *stringClass) hashCode(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
	hash := c.hash.Get(a.Ref(0))
	return heap.Int(hash), hash != 0
}

func (c *stringClass) substring(t *machine.Thread, a machine.Args) (heap.Value, bool) {
	text, ok := c.latin1(a.Ref(0))
	from, to := a.Int(1), optional(a, 2, len(text))
	switch {
	case !ok || from < 0 || to > len(text) || from > to:
		return decline()
	case to-from == len(text):
		return a[0], true
	}
	return c.copyOf(t, text[from:to])
}

//go:norace
func (c *stringClass) replace(t *machine.Thread, a machine.Args) (heap.Value, bool) {
	text, ok := c.latin1(a.Ref(0))
	if !ok || a.Int(1)|a.Int(2) > math.MaxUint8 {
		return decline()
	}
	old, replacement := byte(a.Int(1)), byte(a.Int(2))
	if old == replacement || bytes.IndexByte(text, old) < 0 {
		return a[0], true
	}
	result, ok := c.copyOf(t, text)
	text, _ = c.latin1(result.Ref)
	for i, char := range text {
		if char == old {
			text[i] = replacement
		}
	}
	return result, ok
}

func (c *stringClass) indexOfChar(_ *machine.Thread, a machine.Args) (heap.Value, bool) {
	text, ok := c.latin1(a.Ref(0))
	from := optional(a, 2, 0)
	if !ok || uint(a.Int(1)) > math.MaxUint8 || uint(from) > uint(len(text)) {
		return decline()
	}
	return found(from, bytes.IndexByte(text[from:], byte(a.Int(1)))), true
}
