package front

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/goruntime"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

const stable = "Ljdk/internal/vm/annotation/Stable;"

// fieldAt finds a field that the interpreter has resolved.
func (b *builder) fieldAt(index int) *heap.Field {
	owner, _ := b.code.Pool.Owner(context.Background(), index)
	ref := b.source.Pool.MemberRef(index)
	return b.VM.Heap.FieldOf(owner.LookupField(ref.Name, ref.Descriptor))
}

func (b *builder) accessField(f *heap.Field, op classfile.Opcode, args []*ssa.Value) *ssa.Value {
	if f.Def.IsStatic() {
		args = slices.Insert(args, 0, b.f.Object(b.VM.Mirror(f.Class)))
	}
	if b.checkNull(args[0]); op == classfile.OpGetstatic || op == classfile.OpGetfield {
		v := b.loadField(f, args[0])
		b.noteVolatile(goruntime.NoteAcquire, f, args[0])
		return v
	}
	b.noteVolatile(goruntime.NoteRelease, f, args[0])
	b.storeField(f, args[0], args[1])
	b.storesFinal = b.storesFinal || f.Def.Flags().Has(classfile.AccFinal)
	return nil
}

func (b *builder) field(op ssa.Op, t ssa.Type, f *heap.Field, o *ssa.Value, values ...*ssa.Value) *ssa.Value {
	v := b.access(op, t, f.Kind, o, nil, int64(f.Offset), values...)
	if v.Volatile = f.Volatile; f.Def.IsStatic() || !isImmutable(f) {
		v.Alias = ssa.FieldAlias(f)
	}
	return v
}

func (b *builder) loadField(f *heap.Field, o *ssa.Value) *ssa.Value {
	if captured := b.captured[o]; captured != nil && f.Class == o.Class {
		return captured[f.Def.Index()]
	}
	if holder := o.Object(); holder != nil && (f.Def.IsStatic() || holder.InstanceOf(f.Class)) {
		if v := b.constantField(f, holder); v != nil {
			return v
		}
	}
	return b.fold(b.declare(b.field(ssa.Load, ssa.TypeOf(f.Kind), f, o), f.Def.Descriptor()))
}

func (b *builder) storeField(f *heap.Field, o, v *ssa.Value) {
	if f.Kind == heap.KindBoolean {
		v = b.narrow(f.Kind, v)
	}
	b.fold(b.field(ssa.Store, ssa.Void, f, o, v))
}

// constantField is the value of a field that will keep it, or nil.
func (b *builder) constantField(f *heap.Field, holder *heap.Object) *ssa.Value {
	final, isStable := f.Def.Flags().Has(classfile.AccFinal), f.HasAnnotation(stable)
	isTarget := f.Def.Name() == "target" && f.Class.Def.Name() == "java/lang/invoke/CallSite"
	switch {
	case isTarget:
		b.Compilation.Assume(code.Assumption{Target: holder})
	case f.Def.IsStatic():
		// System.setOut changes a final field, and old classes may anywhere (JVMS §6.5 putstatic).
		isStream := f.Class.Def.Name() == "java/lang/System" && slices.Contains([]string{"in", "out", "err"}, f.Def.Name())
		final = final && f.Class.Initialized.Load() && !isStream && !rewritesFinal(f)
	default:
		final = isImmutable(f)
	}
	if !final && !isStable && !isTarget {
		return nil
	}
	v := b.constant(f.Kind, f.Get(holder))
	if v.Is(0) && (isStable || isTarget) {
		return nil
	}
	if isStable && v.Class != nil {
		v.StableDepth = uint8(strings.Count(f.Def.Descriptor(), "["))
	}
	return v
}

// rewritesFinal reports whether a method other than the initializer may write a static final field.
func rewritesFinal(f *heap.Field) bool {
	const firstStrictVersion = 53
	file := f.Class.Def.File()
	if file.Major >= firstStrictVersion {
		return false
	}
	written := machine.ClassData[writtenStatics](f.Class)
	written.Do(func() { written.find(file) })
	return written.names[f.Def.Name()]
}

// writtenStatics names the static fields that a class writes outside its initializer.
type writtenStatics struct {
	sync.Once
	names map[string]bool
}

func (w *writtenStatics) find(file *classfile.Class) {
	w.names = map[string]bool{}
	for i := range file.Methods {
		body, _ := file.Methods[i].Code()
		var in classfile.Instruction
		for pc := 0; file.Methods[i].Name() != "<clinit>" && pc < len(body.Bytecode) && in.Decode(body.Bytecode, pc) == nil; pc = in.Next() {
			if in.Op == classfile.OpPutstatic && file.Pool.Tag(in.Index) == classfile.TagFieldref {
				w.names[file.Pool.MemberRef(in.Index).Name] = true
			}
		}
	}
}

// isImmutable reports whether an instance field is final, and out of the reach of reflection too.
func isImmutable(f *heap.Field) bool {
	def := f.Class.Def
	if !f.Def.Flags().Has(classfile.AccFinal) {
		return false
	}
	if def.IsHidden() || f.Class.Super != nil && f.Class.Super.Def.Name() == "java/lang/Record" {
		return true
	}
	name, inJavaLang := strings.CutPrefix(def.Name(), "java/lang/")
	switch {
	case !inJavaLang:
		return strings.HasPrefix(def.Name(), "java/util/concurrent/atomic/") && strings.Contains(def.Name(), "FieldUpdater")
	case strings.HasPrefix(name, "invoke/"):
		return name != "invoke/CallSite" && name != "invoke/MethodHandle" || f.Def.Name() == "type" || f.Def.Name() == "form"
	}
	return slices.Contains([]string{"String", "Integer", "Long", "Short", "Byte", "Character", "Boolean", "Float", "Double", "Enum"}, name)
}
