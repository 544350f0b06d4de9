package lang

import (
	"slices"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/loader"
)

const constantPoolClass = "jdk/internal/reflect/ConstantPool"

// registerConstantPool binds the view of a constant pool through which the library reads annotations.
func registerConstantPool(r *machine.Registry) {
	r.Class("java/lang/Class", func(b *machine.Bindings) {
		b.Native("getConstantPool", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			pool := machine.FirstPool(a.Class(0))
			if pool == nil {
				return heap.Value{}, nil
			}
			o, err := newInstance(t, constantPoolClass)
			if err == nil {
				heap.SetPeer(o.Object, pool)
			}
			return heap.Ref(o.Object), err
		})
	})
	r.Class(constantPoolClass, func(b *machine.Bindings) {
		vm := b.VM
		b.Leaf("getSize0", func(_ *machine.Thread, a machine.Args) heap.Value {
			return heap.Int(heap.Peer[loader.Pool](a.Ref(0)).File().Pool.Len())
		})
		value := func(method string, read func(*classfile.Pool, int) heap.Value, tags ...classfile.Tag) {
			b.Native(method, onConstant(tags, func(_ *machine.Thread, pool *loader.Pool, index int) (heap.Value, error) {
				return read(pool.File().Pool, index), nil
			}))
		}
		refs := []classfile.Tag{classfile.TagFieldref, classfile.TagMethodref, classfile.TagInterfaceMethodref}
		value("getTagAt0", func(p *classfile.Pool, i int) heap.Value { return heap.Int(int(p.Tag(i))) })
		value("getIntAt0", func(p *classfile.Pool, i int) heap.Value { return heap.Int(p.Int(i)) }, classfile.TagInteger)
		value("getLongAt0", func(p *classfile.Pool, i int) heap.Value { return heap.Long(p.Long(i)) }, classfile.TagLong)
		value("getFloatAt0", func(p *classfile.Pool, i int) heap.Value { return heap.Float(p.Float(i)) }, classfile.TagFloat)
		value("getDoubleAt0", func(p *classfile.Pool, i int) heap.Value { return heap.Double(p.Double(i)) }, classfile.TagDouble)
		value("getUTF8At0", func(p *classfile.Pool, i int) heap.Value { return heap.Ref(vm.NewString(p.UTF8(i))) }, classfile.TagUTF8)
		value("getStringAt0", func(p *classfile.Pool, i int) heap.Value {
			return heap.Ref(vm.Intern(vm.NewString(p.String(i))))
		}, classfile.TagString)
		value("getClassRefIndexAt0", func(p *classfile.Pool, i int) heap.Value { return heap.Int(p.MemberRef(i).ClassIndex) }, refs...)
		value("getNameAndTypeRefIndexAt0", func(p *classfile.Pool, i int) heap.Value {
			_, nameAndType := p.Operands(i)
			return heap.Int(nameAndType)
		}, append(refs, classfile.TagInvokeDynamic)...)
		value("getMemberRefInfoAt0", func(p *classfile.Pool, i int) heap.Value {
			ref := p.MemberRef(i)
			return heap.Ref(vm.NewStrings([]string{ref.Class, ref.Name, ref.Descriptor}))
		}, refs...)
		value("getNameAndTypeRefInfoAt0", func(p *classfile.Pool, i int) heap.Value {
			name, descriptor := p.NameAndType(i)
			return heap.Ref(vm.NewStrings([]string{name, descriptor}))
		}, classfile.TagNameAndType)
		b.Native("getClassAt0", onConstant([]classfile.Tag{classfile.TagClass}, func(t *machine.Thread, pool *loader.Pool, index int) (heap.Value, error) {
			c, err := pool.Class(t.Context, index)
			return heap.Ref(vm.MirrorOf(c)), err
		}))
		b.Native("getMethodAt0", onConstant(refs[1:], reflectMemberRef))
		b.Native("getFieldAt0", onConstant(refs[:1], reflectMemberRef))
	})
}

// onConstant makes a native that reads a constant with one of the tags, or with any if there are none.
func onConstant(tags []classfile.Tag, read func(*machine.Thread, *loader.Pool, int) (heap.Value, error)) machine.Native {
	return func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		pool, index := heap.Peer[loader.Pool](a.Ref(0)), a.Int(2)
		if index >= pool.File().Pool.Len() {
			pool, index = laterConstantsOf(t.VM(), pool).find(pool, index)
		}
		switch constants := pool.File().Pool; {
		case index <= 0 || index >= constants.Len():
			return machine.Void(t.Throw(machine.IllegalArgumentException, "Constant pool index out of bounds"))
		case len(tags) > 0 && !slices.Contains(tags, constants.Tag(index)):
			return machine.Void(t.Throw(machine.IllegalArgumentException, "Wrong type at constant pool index"))
		}
		return read(t, pool, index)
	}
}

func reflectMemberRef(t *machine.Thread, pool *loader.Pool, index int) (heap.Value, error) {
	owner, err := pool.Owner(t.Context, index)
	if err != nil {
		return heap.Value{}, err
	}
	ref := pool.File().Pool.MemberRef(index)
	if f := owner.LookupField(ref.Name, ref.Descriptor); f != nil {
		return machine.Result(NewField(t, f))
	}
	if m := owner.LookupMethod(ref.Name, ref.Descriptor); m != nil {
		return machine.Result(NewExecutable(t, m))
	}
	return machine.Void(t.Throw("java/lang/RuntimeException", "Unable to look up "+ref.Name+" in target class"))
}
