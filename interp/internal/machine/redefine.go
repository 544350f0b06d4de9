package machine

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
	"github.com/gojvm/gojvm/loader"
)

// A Transformer is a loaders' hook that is also given the VM; see loader.Hooks.
type Transformer func(ctx context.Context, vm *VM, l *loader.Loader, name string, data []byte, opts loader.DefineOptions) ([]byte, error)

func (f Transformer) hook(vm *VM) func(context.Context, *loader.Loader, string, []byte, loader.DefineOptions) ([]byte, error) {
	if f == nil {
		return nil
	}
	return func(ctx context.Context, l *loader.Loader, name string, data []byte, opts loader.DefineOptions) ([]byte, error) {
		return f(ctx, vm, l, name, data, opts)
	}
}

// Redefine commits new class files all at once: no call that starts after one
// has run new code runs old code. Running frames keep theirs.
func (vm *VM) Redefine(redefinitions []loader.Redefinition) {
	vm.patching.Lock()
	defer vm.patching.Unlock()
	vm.replacements.changes.Add(1) // from now on, making code waits for the lock
	shortcuts := false
	var broken []code.Assumption
	for _, r := range redefinitions {
		broken = append(broken, code.Assumption{Unchanged: vm.Heap.ClassOf(r.Pool().Holder())})
	}
	vm.Versions.Invalidate(broken...) // first, so that no compiled frame runs old code after another has run new
	defer vm.Versions.Invalidate(broken...)
	for _, r := range redefinitions {
		shortcuts = vm.redefine(r) || shortcuts
	}
	if shortcuts {
		vm.steerShortcuts()
	}
	vm.replacements.changes.Add(1)
}

// redefine reports whether a shortcut may have to be diverted or restored.
func (vm *VM) redefine(redefinition loader.Redefinition) (shortcuts bool) {
	pool := redefinition.Pool()
	c := vm.Heap.ClassOf(pool.Holder())
	state := stateOf(c)
	state.firstPool.CompareAndSwap(nil, c.Def.Pool())
	redefinition.Commit()

	revised := map[*heap.Method]bool{}
	for _, def := range c.Def.Methods() {
		if !sameBody(def, FirstPool(c), pool) {
			revised[vm.Heap.MethodOf(def)] = true
		}
	}
	for m := range c.MethodsInUse() {
		shortcuts = shortcuts || mayBeBypassed(m) && revised[m] != state.replaced[m].revised
		vm.replace(m, func(r *replacement) { r.plain, r.revised = nil, revised[m] })
	}

	// Reflection drops what it has cached when this count changes.
	if mirror, count := c.Mirror.Load(), vm.known.class.Field("classRedefinedCount"); mirror != nil {
		count.Set(mirror, heap.Int(count.Int(mirror)+1))
	}
	state.Lock()
	defer state.Unlock()
	maps.DeleteFunc(state.constants, func(key constantKey, _ constant) bool { return key.pool != pool })
	return shortcuts
}

// FirstPool is the pool that a class was loaded with, whatever has replaced it since.
func FirstPool(c *heap.Class) *loader.Pool {
	current := c.Def.Pool()
	if first := stateOf(c).firstPool.Load(); first != nil {
		return first
	}
	return current
}

// inPlaceAsLoaded is inPlace for a method that has the body it was loaded with.
// Shortcuts stand for no other, since they come back whenever that body does.
func (t *Thread) inPlaceAsLoaded(m *heap.Method) rewrite {
	if isRewrittenJDKClass(m.Class) {
		return rewrite{}
	}
	changes := &t.vm.replacements.changes
	before := changes.Load()
	r := t.inPlace(m)
	if r.op == ir.End || changes.Load() == 0 {
		return r
	}
	t.vm.patching.Lock()
	defer t.vm.patching.Unlock()
	if changes.Load() != before || bypasses(m, func(r replacement) bool { return r.revised }) {
		return rewrite{}
	}
	return r
}

// isRewrittenJDKClass reports whether an agent changed a class of the JDK's core as it
// was loaded, so that what the VM knows of its methods may no longer be true.
func isRewrittenJDKClass(c *heap.Class) bool {
	return !c.Def.IsTrusted() && c.Def.Loader().Parent() == nil && c.Def.Module().IsNamed() && !c.Def.IsHidden()
}

// sameBody reports whether two versions of a method certainly do the same, though their constants be numbered differently.
func sameBody(m *loader.Method, a, b *loader.Pool) bool {
	if a.File() == b.File() {
		return true
	}
	x, hasX := a.Declaration(m).Code()
	y, hasY := b.Declaration(m).Code()
	same := func(i, j int) bool { return sameConstant(a.File().Pool, i, b.File().Pool, j) }
	if hasX != hasY || len(x.Bytecode) != len(y.Bytecode) || !slices.EqualFunc(x.Handlers(), y.Handlers(), func(g, h classfile.Handler) bool {
		return g.Start == h.Start && g.End == h.End && g.Target == h.Target && same(g.CatchType, h.CatchType)
	}) {
		return false
	}
	var p, q classfile.Instruction
	for pc := 0; pc < len(x.Bytecode); pc += p.Len {
		if p.Decode(x.Bytecode, pc) != nil || q.Decode(y.Bytecode, pc) != nil || p.Op != q.Op || p.Len != q.Len || p.Value != q.Value {
			return false
		}
		switch p.Op.Format() {
		case classfile.FormatConstant1, classfile.FormatConstant, classfile.FormatInvokeInterface, classfile.FormatInvokeDynamic, classfile.FormatMultiArray:
			if !same(p.Index, q.Index) {
				return false
			}
		default:
			if !bytes.Equal(x.Bytecode[pc:pc+p.Len], y.Bytecode[pc:pc+p.Len]) {
				return false
			}
		}
	}
	return true
}

// sameConstant says no for the kinds of constant that no method with a shortcut is likely to have.
func sameConstant(a *classfile.Pool, i int, b *classfile.Pool, j int) bool {
	if a.Tag(i) != b.Tag(j) {
		return false
	}
	switch a.Tag(i) {
	case classfile.TagNone:
		return true
	case classfile.TagInteger:
		return a.Int(i) == b.Int(j)
	case classfile.TagLong:
		return a.Long(i) == b.Long(j)
	case classfile.TagFloat:
		return heap.Float(a.Float(i)) == heap.Float(b.Float(j))
	case classfile.TagDouble:
		return heap.Double(a.Double(i)) == heap.Double(b.Double(j))
	case classfile.TagString:
		return a.String(i) == b.String(j)
	case classfile.TagClass:
		return a.ClassName(i) == b.ClassName(j)
	case classfile.TagFieldref, classfile.TagMethodref, classfile.TagInterfaceMethodref:
		x, y := a.MemberRef(i), b.MemberRef(j)
		return x.Class == y.Class && x.Name == y.Name && x.Descriptor == y.Descriptor
	}
	return false
}
