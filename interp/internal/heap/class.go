package heap

import (
	"cmp"
	"sync"
	"sync/atomic"
	"unsafe"
	"weak"

	"github.com/gojvm/gojvm/interp/internal/goruntime"
	"github.com/gojvm/gojvm/loader"
)

// A Heap holds what the classes of one VM share.
type Heap struct {
	system     *loader.System
	serial     atomic.Uint64
	arrayTypes [arrayBuckets]unsafe.Pointer
	noDispatch *DispatchTable

	interpreterEntry uintptr
	prepared         func(*Class)

	mu    sync.Mutex
	types map[pointerMap]goruntime.Type

	salts [saltCounters]uint8
}

// New returns the heap for the classes of a system.
func New(system *loader.System) *Heap {
	return &Heap{
		system:     system,
		types:      map[pointerMap]goruntime.Type{},
		noDispatch: &DispatchTable{entries: make([]DispatchEntry, 1)},
	}
}

// Observe gives every method its first Entry, and has prepared told of each class before
// any other goroutine can use it. It must be called while the VM has one goroutine.
func (h *Heap) Observe(interpreterEntry uintptr, prepared func(*Class)) {
	h.interpreterEntry, h.prepared = interpreterEntry, prepared
	for def := range h.system.Classes() {
		if c, ok := def.Peer().(*Class); ok {
			for m := range c.MethodsInUse() {
				m.Entry.Store(interpreterEntry)
			}
			prepared(c)
		}
	}
}

// A WeakClass names a class without keeping it from being unloaded.
type WeakClass struct {
	permanent *Class
	other     weak.Pointer[Class]
}

// Value is the class, or nil if it has been unloaded.
func (w *WeakClass) Value() *Class { return cmp.Or(w.permanent, w.other.Value()) }

// A Class is the run-time side of a loaded class: its layout, and the state of
// its instances' and its own.
type Class struct {
	supertypes
	dispatch atomic.Pointer[DispatchTable]
	layout

	Def       *loader.Class
	Super     *Class
	Component *Class // of an array
	Kind      Kind   // of a value of this type
	// StoreMask is what bastore keeps of a value: one bit in a boolean array (JVMS §6.5).
	StoreMask byte
	// Permanent says that the class is never unloaded.
	Permanent   bool
	isInterface bool
	// Strong says that a hidden class lives as long as its loader.
	Strong bool
	// Weak stands for the class in profiles.
	Weak *WeakClass
	// Finalizable says that instances have a finalize method that does something.
	Finalizable bool

	// Mirror is the java.lang.Class object, once made. It holds the static fields.
	Mirror      atomic.Pointer[Object]
	Initialized atomic.Bool
	// Modifiers has those of Class.getModifiers in its low half, and is zero until they have been asked for.
	Modifiers atomic.Uint32
	// Runtime is the machine's own state for the class.
	Runtime atomic.Value
	// Host is that of the embedding API.
	Host atomic.Value

	Fields  []Field
	methods []atomic.Pointer[Method]
	array   atomic.Pointer[Class]
	heap    *Heap
}

// ClassOf returns the run-time side of a class, preparing it if need be (JVMS §5.4.2).
func (h *Heap) ClassOf(def *loader.Class) *Class {
	if c, ok := def.Peer().(*Class); ok {
		return c
	}
	c := def.SetPeer(h.prepare(def)).(*Class)
	if c.Component != nil {
		c.Component.array.Store(c)
	}
	return c
}

func (h *Heap) prepare(def *loader.Class) *Class {
	c := &Class{Def: def, Kind: KindRef, heap: h, Permanent: IsBuiltIn(def.Loader()) && !def.IsHidden()}
	c.isInterface = def.IsInterface()
	c.dispatch.Store(h.noDispatch)
	if super := def.Super(); super != nil {
		c.Super = h.ClassOf(super)
	}
	switch {
	case def.IsPrimitive():
		c.Kind = KindOf(def.Descriptor())
		c.Initialized.Store(true)
	case def.IsArray():
		c.Component = h.ClassOf(def.Component())
		c.Permanent = c.Component.Permanent
		c.layOutArray()
		c.Initialized.Store(true)
	default:
		c.layOutFields()
		c.methods = make([]atomic.Pointer[Method], len(def.File().Methods))
		c.Finalizable = c.hasFinalizer()
	}
	c.placeInHierarchy(uint(h.serial.Add(1)))
	if c.Weak = (&WeakClass{permanent: c}); !c.Permanent {
		c.Weak = &WeakClass{other: weak.Make(c)}
	}
	if h.prepared != nil {
		h.prepared(c)
	}
	return c
}

// IsBuiltIn reports whether a loader is one of the three that live as long as the VM.
func IsBuiltIn(l *loader.Loader) bool {
	s := l.System()
	return l == s.Bootstrap() || l == s.Platform() || l == s.App()
}

// hasFinalizer ignores a finalize method that only returns, as HotSpot does.
func (c *Class) hasFinalizer() bool {
	if finalize := c.Def.File().Method("finalize", "()V"); finalize != nil && c.Super != nil {
		code, _ := finalize.Code()
		return len(code.Bytecode) > 1
	}
	return c.Super != nil && c.Super.Finalizable
}

// ArrayOf is the class of arrays of c, or nil if there can be none.
func (c *Class) ArrayOf() *Class {
	if c.array.Load() == nil && c.Def.ArrayOf() != nil {
		c.array.Store(c.heap.ClassOf(c.Def.ArrayOf()))
	}
	return c.array.Load()
}

// ArrayIfMade is ArrayOf if that class has been prepared, and else nil.
func (c *Class) ArrayIfMade() *Class { return c.array.Load() }

// String is the name that Class.getName gives.
func (c *Class) String() string { return c.Def.String() }

// Field finds a field of the class or a superclass by name, or returns nil.
func (c *Class) Field(name string) *Field {
	for ; c != nil; c = c.Super {
		for i := range c.Fields {
			if f := &c.Fields[i]; f.Def.Name() == name {
				return f
			}
		}
	}
	return nil
}

// Method finds a method of the class or a supertype, or returns nil.
func (c *Class) Method(name, descriptor string) *Method {
	if def := c.Def.LookupMethod(name, descriptor); def != nil {
		return c.heap.MethodOf(def)
	}
	return nil
}

// DeclaredMethod finds a method of the class itself, or returns nil.
func (c *Class) DeclaredMethod(name, descriptor string) *Method {
	if def := c.Def.DeclaredMethod(name, descriptor); def != nil {
		return c.heap.MethodOf(def)
	}
	return nil
}

// Outlives reports whether c stays loaded for as long as other does.
func (c *Class) Outlives(other *Class) bool {
	for c.Component != nil {
		c = c.Component
	}
	if c.Permanent || c == other {
		return true
	}
	for l := other.Def.Loader(); l != nil && (c.Strong || !c.Def.IsHidden()); l = l.Parent() {
		if l == c.Def.Loader() || IsBuiltIn(c.Def.Loader()) {
			return true
		}
	}
	return false
}

// AllocateMirror returns a zeroed java.lang.Class object with room for c's static fields.
func (c *Class) AllocateMirror(classClass *Class) *Object {
	words := classClass.words + c.staticWords
	mirror := (*Object)(goruntime.Allocate(uintptr(len(words))*wordSize, c.heap.typeFor(words)))
	mirror.class = classClass
	SetPeer(mirror, c)
	return mirror
}

// ClassOfMirror is the class that a java.lang.Class object stands for. It is nil for null.
func ClassOfMirror(mirror *Object) *Class {
	if mirror == nil {
		return nil
	}
	return Peer[Class](mirror)
}

// Box wraps a Go value in a plain java.lang.Object, for fields that only the VM reads.
func Box[T any](objectClass *Class, value T) *Object {
	b := &box[T]{value: value}
	b.class = objectClass
	return &b.Object
}

// Unbox returns the value of an object that Box made for the same type.
func Unbox[T any](o *Object) T { return (*box[T])(unsafe.Pointer(o)).value }

type box[T any] struct {
	Object
	value T
}
