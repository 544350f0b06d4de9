package ssa

import (
	"iter"
	"strings"
	"unsafe"

	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/heap"
)

// A Value is an operation and its result.
type Value struct {
	ID     int32
	Op     Op
	Type   Type
	Cond   Cond
	Reason code.Reason
	Args   []*Value
	Int    int64
	Ptr    unsafe.Pointer
	Block  *Block

	Mem   heap.Kind
	Scale uint8
	// Alias is what a Load reads, or what a Store, a Copy or a CallGo may change.
	Alias Alias
	// Raw says that an access is Unsafe's, and Volatile that it is ordered (JLS §17.4).
	Raw, Volatile bool
	// Fresh says that a Store overwrites null, and so needs no barrier.
	Fresh bool
	// Site says what a call's result is to its instruction. One that makes the exception to throw may go if that is unused.
	Site code.SiteKind

	// What is known of a Ref wherever it is used. A Const has a Class only if it is an object.
	Class          *heap.Class
	Exact, NonNull bool
	// StableDepth is how many dimensions of a constant array have elements that are set only once.
	StableDepth uint8

	// State is how the interpreter takes over here, and Snapshots what its removed allocations hold.
	State     *State
	Snapshots []Snapshot

	forward *Value
	storage [2]*Value
}

// An Alias is a set of fields and kinds of array element. Different ones may share a bit.
type Alias uint64

// The special sets. What never changes has none.
const (
	AllMemory   = ^Alias(0)
	AllElements = Alias(0xff) << 56
)

// FieldAlias stands for a field.
func FieldAlias(f *heap.Field) Alias {
	const goldenRatio = 0x9e3779b97f4a7c15
	return 1 << (uint64(uintptr(unsafe.Pointer(f))) * goldenRatio >> 32 % 56)
}

// ElementAlias stands for the elements of the arrays of one kind.
func ElementAlias(k heap.Kind) Alias {
	// The register form has one store for bytes and booleans, and one for chars and shorts.
	return 1 << (56 + strings.IndexByte("BZCSIFJDL", byte(k))/2)
}

// A State is the interpreter's frame for a method at an instruction.
type State struct {
	Scope, Instr int32
	Caller       *State
	// Slots gives the frame slot of each of Values. No instruction reads the others.
	Slots  []uint16
	Values []*Value
}

// A Snapshot is what an object that was never allocated holds at one place.
type Snapshot struct {
	Object *Value // a Virtual, whose Int is its length
	Fields []VirtualField
	Locks  *Value
}

// A VirtualField is a field or an element in a Snapshot.
type VirtualField struct {
	Offset int64
	Kind   heap.Kind
	Value  *Value
}

// IsConst reports whether v is a constant.
func (v *Value) IsConst() bool { return v.Op == Const }

// Is reports whether v is the constant n. Null counts as zero.
func (v *Value) Is(n int64) bool { return v.Op == Const && v.Int == n && v.Ptr == nil }

// Object is the object that v is, if it is a constant one.
func (v *Value) Object() *heap.Object {
	if v.Op != Const || v.Class == nil {
		return nil
	}
	return (*heap.Object)(v.Ptr)
}

// Index is that of a memory access, or nil.
func (v *Value) Index() *Value {
	without := 2
	switch v.Op {
	case Load:
		without = 1
	case Replace:
		without = 3
	}
	if len(v.Args) == without {
		return nil
	}
	return v.Args[1]
}

// Stored is the value that a memory access writes.
func (v *Value) Stored() *Value { return v.Args[len(v.Args)-1] }

// Changes is the memory that may be different after the operation.
func (v *Value) Changes() Alias {
	switch {
	case v.Op == Store && !v.Volatile, v.Op == Copy, v.Op == CallGo:
		return v.Alias
	case v.Op.Has(Clobbers), v.Volatile, v.Op == Fence && v.Int != PublishFence:
		return AllMemory
	}
	return 0
}

// Become turns v into another operation with the same result.
func (v *Value) Become(op Op, args ...*Value) {
	v.Op, v.Args, v.Int = op, append(v.Args[:0], args...), 0
}

// ReplaceWith makes every use of v one of w, from Resolved or Func.ResolveUses on.
func (v *Value) ReplaceWith(w *Value) { v.forward = w }

// IsReplaced reports whether ReplaceWith has been called.
func (v *Value) IsReplaced() bool { return v.forward != nil }

// Resolved is what has replaced v, or v.
func (v *Value) Resolved() *Value {
	for v.forward != nil {
		v = v.forward
	}
	return v
}

// ResolveArgs applies Resolved to the arguments.
func (v *Value) ResolveArgs() { resolveAll(v.Args) }

func resolveAll(values []*Value) {
	for i, v := range values {
		if v.forward != nil {
			values[i] = v.Resolved()
		}
	}
}

// StateValues yields what the interpreter needs to take over at v.
func (v *Value) StateValues() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for s := v.State; s != nil; s = s.Caller {
			for _, w := range s.Values {
				if !yield(w) {
					return
				}
			}
		}
		for i := range v.Snapshots {
			for _, field := range v.Snapshots[i].Fields {
				if !yield(field.Value) {
					return
				}
			}
			if !yield(v.Snapshots[i].Locks) {
				return
			}
		}
	}
}
