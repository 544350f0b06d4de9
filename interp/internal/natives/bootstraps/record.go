package bootstraps

import (
	"math"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// A record is the class and components that ObjectMethods.bootstrap is given.
type record struct {
	class      *heap.Class
	components []*heap.Field
	// helper is the method of java.util.Objects that handles a reference component.
	helper *heap.Method
}

func (s *site) recordMethod() machine.Link {
	vm, host := s.VM(), s.pool.Holder()
	s.require(s.constants.ClassName(s.take(classfile.TagClass)) == host.Name())
	names := strings.FieldsFunc(s.constants.String(s.take(classfile.TagString)), func(r rune) bool { return r == ';' })
	r := &record{class: vm.Heap.ClassOf(host)}
	for range names {
		handle := s.constants.MethodHandle(s.take(classfile.TagMethodHandle))
		ref := s.constants.MemberRef(handle.RefIndex)
		f := host.DeclaredField(ref.Name, ref.Descriptor)
		if s.require(handle.Kind == classfile.RefGetField && ref.Class == host.Name() && f != nil && !f.IsStatic()) {
			s.resolve("()" + ref.Descriptor)
			r.components = append(r.components, vm.Heap.FieldOf(f))
		}
	}
	objects, err := s.InitializedClass("java/util/Objects")
	if !s.require(err == nil) {
		return machine.Link{}
	}
	switch self := "(" + host.Descriptor(); s.Dynamic.Name + s.Descriptor {
	case "equals" + self + "Ljava/lang/Object;)Z":
		r.helper = objects.Method("equals", "(Ljava/lang/Object;Ljava/lang/Object;)Z")
		return machine.Link{Body: onInstance(r.equals)}
	case "hashCode" + self + ")I":
		r.helper = objects.Method("hashCode", "(Ljava/lang/Object;)I")
		return machine.Link{Body: onInstance(r.hashCode)}
	case "toString" + self + ")Ljava/lang/String;":
		return machine.Link{Body: onInstance(s.recordToString(r, names))}
	}
	return machine.Link{}
}

// onInstance guards against null, which javac never passes but bytecode may.
func onInstance(body machine.Native) machine.Native {
	return func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		if a.Ref(0) == nil {
			return machine.Void(t.ThrowNull())
		}
		return body(t, a)
	}
}

// canonicalBits makes all NaNs alike, as Float.compare and Double.hashCode do.
func canonicalBits(k heap.Kind, v heap.Value) int64 {
	switch {
	case k == heap.KindFloat && math.IsNaN(float64(v.Float())):
		return 0x7fc00000
	case k == heap.KindDouble && math.IsNaN(v.Double()):
		return 0x7ff8000000000000
	}
	return v.Bits
}

// equals compares the last component first, as the JDK does.
func (r *record) equals(t *machine.Thread, a machine.Args) (heap.Value, error) {
	this, other := a.Ref(0), a.Ref(1)
	if !other.InstanceOf(r.class) {
		return heap.Bool(false), nil
	}
	for _, f := range slices.Backward(r.components) {
		mine, theirs := f.Get(this), f.Get(other)
		if f.Kind != heap.KindRef && canonicalBits(f.Kind, mine) != canonicalBits(f.Kind, theirs) {
			return heap.Bool(false), nil
		}
		if mine.Ref != theirs.Ref {
			if equal, err := t.Call(r.helper, mine, theirs); err != nil || !equal.Bool() {
				return heap.Bool(false), err
			}
		}
	}
	return heap.Bool(true), nil
}

func (r *record) hashCode(t *machine.Thread, a machine.Args) (_ heap.Value, err error) {
	const trueHash, falseHash = 1231, 1237
	var hash int32
	for _, f := range r.components {
		v := f.Get(a.Ref(0))
		switch bits := canonicalBits(f.Kind, v); f.Kind {
		case heap.KindRef:
			if v, err = t.Call(r.helper, v); err != nil {
				return v, err
			}
		case heap.KindBoolean:
			v.Bits = falseHash - (falseHash-trueHash)*(bits&1)
		case heap.KindLong, heap.KindDouble:
			v.Bits = bits ^ bits>>32
		default:
			v.Bits = bits
		}
		hash = 31*hash + v.Int()
	}
	return heap.Int(hash), nil
}

func (s *site) recordToString(r *record, names []string) machine.Native {
	vm, p := s.VM(), s.newTemplate("java/lang/String", "valueOf")
	simpleName, err := s.CallMethod("java/lang/Class", "getSimpleName", "()Ljava/lang/String;", heap.Ref(vm.Mirror(r.class)))
	if !s.require(err == nil) {
		return nil
	}
	text := vm.Symbol(simpleName.Ref) + "["
	for i, f := range r.components {
		p.addText(vm, text+names[i]+"=")
		p.kinds, text = append(p.kinds, f.Kind), ", "
	}
	p.addText(vm, strings.TrimPrefix(text, ", ")+"]")
	return func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		values := make([]heap.Value, len(r.components))
		for i, f := range r.components {
			values[i] = f.Get(a.Ref(0))
		}
		return p.fill(t, values)
	}
}
