package passes

import (
	"slices"

	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

const (
	maxVirtualLength = 12
	// maxNesting is how deep objects that hold each other are followed.
	maxNesting = 5
)

// removeAllocations keeps the fields of the objects that only this function sees in values of their
// own. An exit does not count as an escape: the interpreter is given an object that is made then.
func removeAllocations(f *ssa.Func) (changed bool) {
	for range maxNesting {
		objects := confinedObjects(f)
		if len(objects) == 0 {
			break
		}
		for _, o := range objects {
			o.remove()
		}
		for _, b := range f.Blocks {
			b.Values = slices.DeleteFunc(b.Values, func(v *ssa.Value) bool { return v.Block == nil })
		}
		removeTrivialPhis(f)
		f.ResolveUses()
		simplify(f) // which finds that tests of what was loaded are decided
		removeDead(f)
		changed = true
	}
	return changed
}

// A confined object is one that is only read, written, locked and described to the interpreter.
type confined struct {
	f          *ssa.Func
	allocation *ssa.Value
	uses       []*ssa.Value // in the order of the blocks
	escapes    bool

	// fields are those that are used. The first is the number of locks.
	fields  []ssa.VirtualField
	atEntry map[fieldInBlock]*ssa.Value
	atEnd   map[fieldInBlock]*ssa.Value
}

type fieldInBlock struct {
	field int
	block *ssa.Block
}

func confinedObjects(f *ssa.Func) []*confined {
	var all []*confined
	byID := make([]*confined, f.NumValues())
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if v.Op == ssa.New || v.Op == ssa.Box || v.Op == ssa.NewArray && v.Args[0].IsConst() && uint64(v.Args[0].Int) <= maxVirtualLength {
				byID[v.ID] = &confined{f: f, allocation: v, fields: []ssa.VirtualField{{Offset: -1, Kind: heap.KindInt}}}
				all = append(all, byID[v.ID])
			}
		}
	}
	left := len(all)
	eachValue(f, func(v *ssa.Value) {
		for i, arg := range v.Args {
			if o := byID[arg.ID]; o != nil && (i > 0 || !o.allows(v)) {
				o.escapes, byID[arg.ID] = true, nil
				left--
			}
		}
	})
	if left == 0 {
		return nil
	}
	eachValue(f, func(v *ssa.Value) {
		use := func(w *ssa.Value) bool {
			if o := byID[w.ID]; o != nil && (len(o.uses) == 0 || o.uses[len(o.uses)-1] != v) {
				o.uses = append(o.uses, v)
			}
			return true
		}
		if len(v.Args) > 0 {
			use(v.Args[0])
		}
		v.StateValues()(use)
	})
	return slices.DeleteFunc(all, func(o *confined) bool { return o.escapes })
}

// allows reports whether a value, which has the object for its first argument, can do without it.
func (o *confined) allows(v *ssa.Value) bool {
	switch {
	case v.Op == ssa.KeepAlive:
		return true
	case o.allocation.Op == ssa.Box: // it may be one that others share
		return false
	case v.Op == ssa.Lock || v.Op == ssa.Unlock:
		return true
	case v.Op != ssa.Load && v.Op != ssa.Store || v.Raw || v.Index() != nil || !o.has(v.Int):
		return false
	}
	if o.field(v) < 0 {
		o.fields = append(o.fields, ssa.VirtualField{Offset: v.Int, Kind: v.Mem})
	}
	return o.fields[o.field(v)].Kind == v.Mem
}

// has reports whether an offset is in the object. Code that never runs may say otherwise.
func (o *confined) has(offset int64) bool {
	c := o.allocation.Class
	if o.allocation.Op == ssa.NewArray {
		return offset >= int64(heap.ArrayBase) && offset < int64(c.ArraySize(int(o.allocation.Args[0].Int)))
	}
	return offset >= int64(heap.ObjectLength) && offset < int64(c.Size)
}

func (o *confined) field(access *ssa.Value) int {
	return slices.IndexFunc(o.fields, func(f ssa.VirtualField) bool { return f.Offset == access.Int })
}

func (o *confined) isOperandOf(v *ssa.Value) bool {
	return len(v.Args) > 0 && v.Args[0] == o.allocation
}

func (o *confined) remove() {
	o.atEntry, o.atEnd = map[fieldInBlock]*ssa.Value{}, map[fieldInBlock]*ssa.Value{}
	// What each use writes is found first, since a loop reads it before it comes to it.
	written := make([]*ssa.Value, len(o.uses))
	for i, v := range o.uses {
		switch {
		case !o.isOperandOf(v):
		case v.Op == ssa.Store:
			written[i] = v.Stored()
			o.atEnd[fieldInBlock{o.field(v), v.Block}] = written[i]
		case v.Op == ssa.Lock || v.Op == ssa.Unlock:
			written[i] = o.f.NewValue(ssa.Add, ssa.Int)
			o.atEnd[fieldInBlock{0, v.Block}] = written[i]
		}
	}
	var block *ssa.Block
	current := make([]*ssa.Value, len(o.fields))
	read := func(field int) *ssa.Value {
		if current[field] == nil {
			current[field] = o.valueAtEntry(fieldInBlock{field, block})
		}
		return current[field]
	}
	for i, v := range o.uses {
		if v.Block == nil { // a use of another object that has gone, which had this one in its state
			continue
		}
		if v.Block != block {
			block = v.Block
			clear(current)
		}
		if v.State != nil {
			v.Snapshots = append(v.Snapshots, o.snapshot(read))
		}
		if !o.isOperandOf(v) {
			continue
		}
		switch v.Op {
		case ssa.Load:
			if loaded := loadedFrom(v, read(o.field(v))); loaded != v {
				v.ReplaceWith(loaded)
			}
			v.Volatile = false
		case ssa.Store:
			current[o.field(v)], v.Block = written[i], nil
		case ssa.Lock, ssa.Unlock:
			current[0] = o.countLock(v, read(0), written[i])
		default:
			v.Block = nil
		}
	}
	o.becomeVirtual()
}

// countLock puts the count of locks in the place of a Lock or an Unlock.
func (o *confined) countLock(v, before, after *ssa.Value) *ssa.Value {
	b, step := v.Block, int64(1)
	after.Block, b.Values = b, slices.Insert(b.Values, slices.Index(b.Values, v)+1, after)
	if v.Op == ssa.Lock {
		v.Block = nil
	} else {
		v.Become(ssa.Guard, before, o.f.Const(ssa.Int, 0))
		v.Cond, v.Reason, step = ssa.Gt, code.UnusualInput, -1
	}
	after.Args = append(after.Args, before, o.f.Const(ssa.Int, step))
	return after
}

func (o *confined) snapshot(read func(field int) *ssa.Value) ssa.Snapshot {
	v := o.allocation
	s := ssa.Snapshot{Object: v, Locks: read(0)}
	if v.Op == ssa.Box {
		s.Fields = []ssa.VirtualField{{Offset: v.Int, Kind: v.Class.Field("value").Kind, Value: v.Args[0]}, {Kind: heap.KindRef, Value: v.Args[1]}}
	}
	for i, field := range o.fields[1:] {
		if field.Value = read(1 + i); !field.Value.Is(0) {
			s.Fields = append(s.Fields, field)
		}
	}
	return s
}

// valueAtEntry adds phis where paths meet (Braun and others, "Simple and efficient construction of SSA form").
func (o *confined) valueAtEntry(at fieldInBlock) *ssa.Value {
	t := ssa.TypeOf(o.fields[at.field].Kind)
	switch known := o.atEntry[at]; {
	case known != nil:
	case at.block == o.allocation.Block:
		return o.f.Const(t, 0)
	case len(at.block.Preds) == 1:
		o.atEntry[at] = o.valueAtEnd(fieldInBlock{at.field, at.block.Preds[0]})
	default:
		phi := o.f.NewPhi(at.block, t)
		o.atEntry[at] = phi
		for _, pred := range at.block.Preds {
			phi.Args = append(phi.Args, o.valueAtEnd(fieldInBlock{at.field, pred}))
		}
	}
	return o.atEntry[at]
}

func (o *confined) valueAtEnd(at fieldInBlock) *ssa.Value {
	if v := o.atEnd[at]; v != nil {
		return v
	}
	return o.valueAtEntry(at)
}

func (o *confined) becomeVirtual() {
	v, length := o.allocation, int64(0)
	switch v.Op {
	case ssa.NewArray:
		length = v.Args[0].Int
	case ssa.Box:
		length = code.BoxLength
	}
	v.Become(ssa.Virtual)
	v.Int, v.Block, v.State, v.Snapshots = length, nil, nil, nil
}
