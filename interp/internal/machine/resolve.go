package machine

import (
	"cmp"
	"unsafe"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
)

// A rewrite is what an Unresolved instruction becomes.
type rewrite struct {
	op ir.Op
	k  int32
	p  unsafe.Pointer
	// shortcut says that op does the work of a call, whose code.CallSite is p; see replace.go.
	shortcut bool
}

// patch rewrites an instruction, unless another thread has done so. The
// instruction then runs again in its new form.
func (t *Thread) patch(in *ir.Instr, r rewrite) error {
	t.vm.patching.Lock()
	defer t.vm.patching.Unlock()
	if in.Op() != ir.Unresolved {
		return nil
	}
	if in.K, in.P = cmp.Or(r.k, in.K), r.p; r.shortcut {
		site := (*code.CallSite)(r.p)
		site.Target.Bypassed = true
		in.PatchShortcut(r.op, t.vm.formOf(site, r.op))
	} else {
		in.Patch(r.op)
	}
	return nil
}

// patchConstant makes an instruction produce a value.
func (t *Thread) patchConstant(in *ir.Instr, k heap.Kind, v heap.Value) error {
	if k == heap.KindRef {
		return t.patch(in, rewrite{op: ir.ConstRef, p: unsafe.Pointer(v.Ref)})
	}
	return t.patch(in, rewrite{op: ir.GetStatic64, p: unsafe.Pointer(new(v.Bits))})
}

// resolve links the symbol that an instruction's bytecode names (JVMS §5.4.3).
func (t *Thread) resolve(in *ir.Instr) error {
	code := t.Stack.Top.Code
	body, _ := code.Member.Code()
	var bytecode classfile.Instruction
	_ = bytecode.Decode(body.Bytecode, in.PC()) // the translator has decoded it before

	switch op := bytecode.Op; op {
	case classfile.OpLdc, classfile.OpLdcW, classfile.OpLdc2W:
		v, kind, err := t.loadConstant(code.Pool, bytecode.Index)
		if err != nil {
			return err
		}
		return t.patchConstant(in, kind, v)
	case classfile.OpGetstatic, classfile.OpPutstatic, classfile.OpGetfield, classfile.OpPutfield:
		return t.resolveField(in, op, bytecode.Index)
	case classfile.OpInvokevirtual, classfile.OpInvokespecial, classfile.OpInvokestatic, classfile.OpInvokeinterface:
		return t.resolveCall(in, op, bytecode.Index)
	case classfile.OpInvokedynamic:
		return t.resolveDynamicCall(in, bytecode.Index)
	case classfile.OpNewarray:
		array := t.vm.ArrayOf(heap.Kind(classfile.ArrayElement(bytecode.Value)[0]))
		return t.patch(in, rewrite{op: ir.NewArray, p: unsafe.Pointer(array)})
	default:
		return t.resolveType(in, op, bytecode.Index)
	}
}

func (t *Thread) resolveClass(code *heap.Code, index uint16) (*heap.Class, error) {
	def, err := code.Pool.Class(t.Context, int(index))
	if err != nil {
		return nil, err
	}
	return t.vm.Heap.ClassOf(def), nil
}

func (t *Thread) resolveType(in *ir.Instr, op classfile.Opcode, index int) error {
	if (op == classfile.OpCheckcast || op == classfile.OpInstanceof) && t.Stack.Registers.Ref(in.B) == nil {
		t.Stack.Complete(in, heap.Value{}) // null needs no class, which may well be absent
		return nil
	}
	c, err := t.resolveClass(t.Stack.Top.Code, uint16(index))
	if err != nil {
		return err
	}
	r := rewrite{p: unsafe.Pointer(c)}
	switch op {
	case classfile.OpNew:
		return t.resolveNew(in, c)
	case classfile.OpAnewarray:
		r = rewrite{op: ir.NewArray, p: unsafe.Pointer(c.ArrayOf())}
	case classfile.OpMultianewarray:
		r.op = ir.NewMultiArray
	case classfile.OpCheckcast:
		r.op = ir.CheckCast
	default:
		r.op = ir.InstanceOf
	}
	return t.patch(in, r)
}

func (t *Thread) resolveNew(in *ir.Instr, c *heap.Class) error {
	if err := c.Def.CheckInstantiable(); err != nil {
		return err
	}
	if err := t.Initialize(c); err != nil {
		return err
	}
	switch {
	case !t.mayForgetInitialization(c):
		o, err := t.NewObject(c)
		if err == nil {
			t.Stack.Complete(in, heap.Ref(o))
		}
		return err
	case c.Finalizable:
		return t.patch(in, rewrite{op: ir.NewSlowly, p: unsafe.Pointer(c)})
	}
	return t.patch(in, rewrite{op: ir.New, p: unsafe.Pointer(c)})
}

// mayForgetInitialization reports whether the running instruction can drop its
// check of c. While c is being initialized, other threads must still wait for it,
// but none of them runs its initializer.
func (t *Thread) mayForgetInitialization(c *heap.Class) bool {
	m := t.Stack.Top.Code.Method
	return c.Initialized.Load() || m.Class == c && m.Def.Name() == "<clinit>"
}

// A fieldSite is a field access that has no instruction of its own.
type fieldSite struct {
	field  *heap.Field
	mirror *heap.Object // if it is static
	put    bool
}

func (t *Thread) resolveField(in *ir.Instr, op classfile.Opcode, index int) error {
	code := t.Stack.Top.Code
	def, err := code.Pool.Field(t.Context, index, op, code.Method.Def)
	if err != nil {
		return err
	}
	f, put := t.vm.Heap.FieldOf(def), op == classfile.OpPutfield || op == classfile.OpPutstatic
	if !def.IsStatic() {
		if fast := instanceAccess(f, put); fast != ir.End {
			return t.patch(in, rewrite{op: fast, k: int32(f.Offset)})
		}
		return t.patch(in, rewrite{op: ir.AccessField, p: unsafe.Pointer(&fieldSite{field: f, put: put})})
	}
	if err := t.Initialize(f.Class); err != nil {
		return err
	}
	mirror := t.vm.Mirror(f.Class)
	if !t.mayForgetInitialization(f.Class) {
		return t.accessField(in, &fieldSite{f, mirror, put})
	}
	if fast := staticAccess(f, put); fast != ir.End {
		// A narrow field is found by its word and its first bit in that.
		return t.patch(in, rewrite{op: fast, k: int32(f.Offset & 3 * 8), p: mirror.At(f.Offset &^ 3)})
	}
	return t.patch(in, rewrite{op: ir.AccessField, p: unsafe.Pointer(&fieldSite{f, mirror, put})})
}

// accesses are the instructions for the fields of one kind. End stands for none.
type accesses struct{ get, getVolatile, put, putVolatile, getStatic, putStatic, putVolatileStatic ir.Op }

func accessesFor(k heap.Kind) accesses {
	switch k {
	case heap.KindBoolean:
		return accesses{get: ir.GetByte, getVolatile: ir.GetVolatileByte, put: ir.PutBoolean, getStatic: ir.GetStaticByte, putStatic: ir.PutStaticBoolean}
	case heap.KindByte:
		return accesses{get: ir.GetByte, getVolatile: ir.GetVolatileByte, put: ir.PutByte, getStatic: ir.GetStaticByte}
	case heap.KindChar:
		return accesses{get: ir.GetChar, put: ir.Put16, getStatic: ir.GetStaticChar, putStatic: ir.PutStatic16}
	case heap.KindShort:
		return accesses{get: ir.GetShort, put: ir.Put16}
	case heap.KindInt, heap.KindFloat:
		return accesses{ir.Get32, ir.GetVolatile32, ir.Put32, ir.PutVolatile32, ir.GetStatic32, ir.PutStatic32, ir.PutVolatileStatic32}
	case heap.KindLong, heap.KindDouble:
		return accesses{ir.Get64, ir.GetVolatile64, ir.Put64, ir.PutVolatile64, ir.GetStatic64, ir.PutStatic64, ir.PutVolatileStatic64}
	}
	return accesses{ir.GetRef, ir.GetVolatileRef, ir.PutRef, ir.PutVolatileRef, ir.GetStaticRef, ir.PutStaticRef, ir.End}
}

func instanceAccess(f *heap.Field, put bool) ir.Op {
	switch ops := accessesFor(f.Kind); {
	case put && f.Volatile:
		return ops.putVolatile
	case put:
		return ops.put
	case f.Volatile:
		return ops.getVolatile
	default:
		return ops.get
	}
}

func staticAccess(f *heap.Field, put bool) ir.Op {
	switch ops := accessesFor(f.Kind); {
	case !put:
		return ops.getStatic
	case f.Volatile:
		return ops.putVolatileStatic
	default:
		return ops.putStatic
	}
}

func (t *Thread) accessField(in *ir.Instr, site *fieldSite) error {
	o := site.mirror
	if o == nil {
		if o = t.Stack.Registers.Ref(in.B); o == nil {
			return t.ThrowNull()
		}
	}
	if site.put {
		site.field.Set(o, *t.Stack.Registers.Slot(in.C))
		t.Stack.Top.In = in.Next()
	} else {
		t.Stack.Complete(in, site.field.Get(o))
	}
	return nil
}
