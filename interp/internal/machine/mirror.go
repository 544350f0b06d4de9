package machine

import (
	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/goruntime"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/loader"
)

// Mirror is the java.lang.Class object of c, or null if c is nil.
func (vm *VM) Mirror(c *heap.Class) *heap.Object {
	if c == nil {
		return nil
	}
	if mirror := c.Mirror.Load(); mirror != nil {
		return mirror
	}
	k := &vm.known
	mirror := c.AllocateMirror(k.class)
	k.classLoader.SetRef(mirror, LoaderObject(c.Def.Loader()))
	k.classModule.SetRef(mirror, vm.ModuleObject(c.Def.Module()))
	k.componentType.SetRef(mirror, vm.Mirror(c.Component))
	if k.classModifiers != nil {
		k.classModifiers.Set(mirror, heap.Int(Modifiers(c)))
		k.classPrimitive.Set(mirror, heap.Bool(c.Def.IsPrimitive()))
	}
	goruntime.NotePublishing()
	c.Mirror.CompareAndSwap(nil, mirror)
	return c.Mirror.Load()
}

// MirrorOf is Mirror for a loaded class.
func (vm *VM) MirrorOf(def *loader.Class) *heap.Object {
	if def == nil {
		return nil
	}
	return vm.Mirror(vm.Heap.ClassOf(def))
}

// Mirrors makes a Class array.
func (vm *VM) Mirrors(defs []*loader.Class) *heap.Object {
	array := vm.known.class.ArrayOf().AllocateArray(len(defs))
	for i, def := range defs {
		array.Refs()[i] = vm.MirrorOf(def)
	}
	return array
}

// Modifiers is Class.getModifiers: for a nested class, the flags of its InnerClasses entry.
func Modifiers(c *heap.Class) uint16 {
	const known = 1 << 16
	if c.Modifiers.Load() == 0 {
		c.Modifiers.Store(known | uint32(modifiers(c.Def)))
	}
	return uint16(c.Modifiers.Load())
}

func modifiers(def *loader.Class) uint16 {
	const (
		visibility = classfile.AccPublic | classfile.AccProtected | classfile.AccPrivate
		written    = 0x7fff &^ classfile.AccSuper
	)
	switch {
	case def.IsPrimitive():
		return uint16(classfile.AccPublic | classfile.AccAbstract | classfile.AccFinal)
	case def.IsArray():
		return modifiers(def.Component())&uint16(visibility) | uint16(classfile.AccAbstract|classfile.AccFinal)
	}
	flags := def.Flags()
	if entry := OwnInnerClass(def); entry != nil {
		flags = entry.Flags
	}
	return uint16(flags & written)
}

// OwnInnerClass is the InnerClasses entry in which a class describes itself, or nil.
func OwnInnerClass(def *loader.Class) *classfile.InnerClass {
	if def.File() == nil {
		return nil
	}
	entries, _ := def.File().InnerClasses()
	for i := range entries {
		if entries[i].Inner == def.File().Name() {
			return &entries[i]
		}
	}
	return nil
}

// TypeIn resolves a field descriptor, or V, as class c sees it.
func (t *Thread) TypeIn(c *loader.Class, descriptor classfile.Type) (*loader.Class, error) {
	if descriptor.IsReference() {
		return c.Need(t.Context, descriptor.ClassName())
	}
	return t.vm.System.Primitive(descriptor[0]), nil
}

// Signature resolves a method descriptor as class c sees it, to a Class array and a Class.
func (t *Thread) Signature(c *loader.Class, descriptor string) (params, result *heap.Object, err error) {
	var defs []*loader.Class
	for param := range classfile.ParamTypes(descriptor) {
		def, err := t.TypeIn(c, param)
		if err != nil {
			return nil, nil, err
		}
		defs = append(defs, def)
	}
	def, err := t.TypeIn(c, classfile.ReturnType(descriptor))
	return t.vm.Mirrors(defs), t.vm.MirrorOf(def), err
}

// ModuleObject is the java.lang.Module of m, or null early in boot.
func (vm *VM) ModuleObject(m *loader.Module) *heap.Object {
	if object, ok := m.Peer().(*heap.Object); ok {
		return object
	}
	return nil
}

// ModuleOf is the module that a java.lang.Module stands for.
func (vm *VM) ModuleOf(object *heap.Object) *loader.Module {
	if m := heap.Peer[loader.Module](object); m != nil {
		return m
	}
	return vm.LoaderOf(object.Class().Field("loader").Ref(object)).UnnamedModule()
}

// BindModule ties a module to its Java object.
func (vm *VM) BindModule(m *loader.Module, object *heap.Object) {
	m.SetPeer(object)
	heap.SetPeer(object, m)
	if m != vm.known.object.Def.Module() {
		return
	}
	// Mirrors made before java.base had an object lack their module.
	adopt := func(def *loader.Class) {
		for c := vm.Heap.ClassOf(def); c != nil; c = c.ArrayIfMade() {
			if mirror := c.Mirror.Load(); mirror != nil {
				vm.known.classModule.SetRef(mirror, object)
			}
		}
	}
	for def := range vm.System.Bootstrap().Classes() {
		if def.Peer() != nil {
			adopt(def)
		}
	}
	for _, primitive := range []byte("ZBCSIJFDV") {
		adopt(vm.System.Primitive(primitive))
	}
}
