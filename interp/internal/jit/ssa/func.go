// Package ssa is the compiler's form of a method: a graph of blocks, whose values are each assigned once.
package ssa

import (
	"slices"
	"unsafe"

	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/heap"
)

// A Block is a run of values, of which the last says where control goes.
type Block struct {
	ID           int32
	Phis, Values []*Value
	Preds, Succs []*Block
	// Frequency is how often it is expected to run for each run of the function.
	Frequency float32
	// Cases are those of a Switch, by ascending key. Other keys go to the first successor.
	Cases []Case

	// These are set by Func.Analyze.
	Index       int32 // in Func.Blocks
	Dominator   *Block
	Loop        *Loop // the innermost
	first, size int32 // of its subtree, in a walk of the dominator tree
}

// A Case is a key, and the index of its successor.
type Case struct{ Key, Succ int32 }

// A Func is a method, with those inlined into it.
type Func struct {
	Name string
	// Blocks starts with the entry. After Analyze, each comes after its dominator, and loops are not broken up.
	Blocks []*Block
	Loops  []*Loop // each before those in it
	Scopes []code.Scope
	States []*State

	values    []Value
	numValues int32
	numBlocks int32
	constants map[constantKey]*Value
}

type constantKey struct {
	bits int64
	ptr  unsafe.Pointer
	typ  Type
}

// NumValues is more than any value's ID.
func (f *Func) NumValues() int { return int(f.numValues) }

// NumBlocks is more than any block's ID.
func (f *Func) NumBlocks() int { return int(f.numBlocks) }

// NewBlock adds an empty block.
func (f *Func) NewBlock(frequency float32) *Block {
	b := &Block{ID: f.numBlocks, Frequency: frequency}
	f.Blocks, f.numBlocks = append(f.Blocks, b), f.numBlocks+1
	return b
}

// NewValue makes a value that is in no block yet.
func (f *Func) NewValue(op Op, t Type, args ...*Value) *Value {
	if len(f.values) == 0 {
		f.values = make([]Value, min(16+f.numValues, 128))
	}
	v := &f.values[0]
	v.ID, v.Op, v.Type, v.Args = f.numValues, op, t, append(v.storage[:0], args...)
	f.values, f.numValues = f.values[1:], f.numValues+1
	return v
}

// NewPhi adds a phi with no arguments yet.
func (f *Func) NewPhi(b *Block, t Type) *Value {
	phi := f.NewValue(Phi, t)
	phi.Block, b.Phis = b, append(b.Phis, phi)
	return phi
}

func (f *Func) constant(key constantKey) *Value {
	v := f.constants[key]
	if v == nil {
		if f.constants == nil {
			f.constants = map[constantKey]*Value{}
		}
		v = f.NewValue(Const, key.typ)
		v.Int, v.Ptr, v.NonNull, f.constants[key] = key.bits, key.ptr, key.ptr != nil, v
	}
	return v
}

// Const is a number, given by its bits as a frame slot has them, or null.
func (f *Func) Const(t Type, bits int64) *Value {
	if !t.IsWide() {
		bits = int64(int32(bits))
	}
	return f.constant(constantKey{bits: bits, typ: t})
}

// Pointer is a constant that points to something other than an object.
func Pointer[T any](f *Func, p *T) *Value {
	return f.constant(constantKey{ptr: unsafe.Pointer(p), typ: Ref})
}

// Object is a constant reference.
func (f *Func) Object(o *heap.Object) *Value {
	v := Pointer(f, o)
	if o != nil {
		v.Class, v.Exact = o.Class(), true
	}
	return v
}

// ResolveUses applies Resolved everywhere, and drops the values that have been replaced.
func (f *Func) ResolveUses() {
	for _, b := range f.Blocks {
		b.Phis, b.Values = slices.DeleteFunc(b.Phis, (*Value).IsReplaced), slices.DeleteFunc(b.Values, (*Value).IsReplaced)
		for _, phi := range b.Phis {
			phi.ResolveArgs()
		}
		for _, v := range b.Values {
			v.ResolveArgs()
			for i := range v.Snapshots {
				s := &v.Snapshots[i]
				s.Locks = s.Locks.Resolved()
				for j := range s.Fields {
					s.Fields[j].Value = s.Fields[j].Value.Resolved()
				}
			}
		}
	}
	for _, s := range f.States {
		resolveAll(s.Values)
	}
}

// Append adds a value at the end of the block.
func (b *Block) Append(v *Value) *Value {
	v.Block, b.Values = b, append(b.Values, v)
	return v
}

// Last is the value that ends the block.
func (b *Block) Last() *Value { return b.Values[len(b.Values)-1] }

// AddEdge makes another block the next successor. Two blocks have at most one edge between them.
func (b *Block) AddEdge(to *Block) { b.Succs, to.Preds = append(b.Succs, to), append(to.Preds, b) }

// RemovePred takes out the edge from a predecessor, on this side only.
func (b *Block) RemovePred(pred *Block) {
	i := slices.Index(b.Preds, pred)
	b.Preds = slices.Delete(b.Preds, i, i+1)
	for _, phi := range b.Phis {
		phi.Args = slices.Delete(phi.Args, i, i+1)
	}
}

// KeepOnly ends the block with a Goto to one of its successors or, if that is nil, leaves it with none.
func (b *Block) KeepOnly(succ *Block) {
	for _, other := range b.Succs {
		if other != succ {
			other.RemovePred(b)
		}
	}
	if b.Succs, b.Cases = b.Succs[:0], nil; succ != nil {
		b.Succs = append(b.Succs, succ)
		b.Last().Become(Goto)
	}
}
