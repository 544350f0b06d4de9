package machine

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/loader"
)

// Args are a call's arguments by position, the receiver first. A long or double
// takes one position. They are a view of the stack, good until the call returns.
type Args []heap.Value

// Ref is argument i, a reference.
func (a Args) Ref(i int) *heap.Object { return a[i].Ref }

// Int is argument i, an int, short, char or byte.
func (a Args) Int(i int) int { return int(a[i].Bits) }

// Long is argument i, a long.
func (a Args) Long(i int) int64 { return a[i].Bits }

// Bool is argument i, a boolean.
func (a Args) Bool(i int) bool { return a[i].Bits != 0 }

// Class is the class that argument i, a java.lang.Class, stands for. It is nil for null.
func (a Args) Class(i int) *heap.Class { return heap.ClassOfMirror(a[i].Ref) }

// A Native is the body of a method, in Go. Its error is an *Exception, a
// *loader.Error, which is thrown as the Java error that it names, or ErrHalted.
type Native func(t *Thread, a Args) (heap.Value, error)

// An Intrinsic does a method's work with no frame. It neither throws nor runs
// Java code. If it returns false it has done nothing, and the method is called.
type Intrinsic func(t *Thread, a Args) (heap.Value, bool)

// A Registry says which methods of the JDK are written in Go.
type Registry struct {
	// NewLoaderObject makes the ClassLoader that stands for a loader made in Go.
	NewLoaderObject func(t *Thread, name string, parent *heap.Object) (*heap.Object, error)

	// Linker is offered each invokedynamic before the JDK is. It declines with the zero Link.
	Linker func(*Thread, *loader.Pool, classfile.Dynamic, classfile.BootstrapMethod) Link

	// Unbound gives the body of a native method that has none in Go, or nil.
	Unbound func(*heap.Method) Native

	// ProtectionDomain gives that of a class that l defines with that loader.DefineOptions.Domain and origin.
	ProtectionDomain func(t *Thread, l *loader.Loader, given any, origin loader.Origin) (*heap.Object, error)

	// Transform and Retransform are the loaders' hooks of those names.
	Transform, Retransform Transformer

	byClass   map[string][]func(*Bindings)
	onDefined []func(context.Context, *VM, *loader.Class)
}

// A Link says what an invokedynamic does: give a constant, or run a function in the caller's frame.
type Link struct {
	Constant *heap.Object
	Body     Native
	// Captures says that all Body does is make an instance of this class, with its arguments for fields.
	Captures *heap.Class
	// Texts says that it joins these strings, with its arguments between them.
	Texts []*heap.Object
}

// OnDefined registers a function that is told of each new class.
func (r *Registry) OnDefined(f func(context.Context, *VM, *loader.Class)) {
	r.onDefined = append(r.onDefined, f)
}

// Class registers a function that binds methods of a class of the JDK's image.
// A VM runs it once, when the class is first used, so it may look up fields and
// keep state for that VM.
func (r *Registry) Class(name string, bind func(*Bindings)) {
	if r.byClass == nil {
		r.byClass = map[string][]func(*Bindings){}
	}
	r.byClass[name] = append(r.byClass[name], bind)
}

// Bindings collects the Go methods of one class. A method is given by its name
// or, where that is not enough, by its name and descriptor. To bind a method
// that this JDK lacks is harmless.
type Bindings struct {
	VM    *VM
	Class *heap.Class

	natives      map[string]Native
	replacements map[string]Native
	intrinsics   map[string]Intrinsic
	compiled     map[string]bool
}

func bind[F any](table *map[string]F, methods string, f F) {
	if *table == nil {
		*table = map[string]F{}
	}
	for method := range strings.FieldsSeq(methods) {
		(*table)[method] = f
	}
}

func bound[F any](table map[string]F, m *loader.Method) (f F) {
	if len(table) == 0 {
		return f
	}
	var key [128]byte
	if f, ok := table[string(append(append(key[:0], m.Name()...), m.Descriptor()...))]; ok {
		return f
	}
	return table[m.Name()]
}

// Native implements native methods. Spaces separate several, such as the names
// that one method has in different releases.
func (b *Bindings) Native(methods string, f Native) { bind(&b.natives, methods, f) }

// Around wraps the natives of those names that have been bound so far.
func (b *Bindings) Around(methods string, wrap func(inner Native) Native) {
	for key, inner := range b.natives {
		if name, _, _ := strings.Cut(key, "("); slices.Contains(strings.Fields(methods), name) {
			b.natives[key] = wrap(inner)
		}
	}
}

// Replace runs f in place of the methods' bytecode; see Thread.CallOriginal.
func (b *Bindings) Replace(methods string, f Native) { bind(&b.replacements, methods, f) }

// Intrinsic speeds up the calls of methods that need no virtual dispatch.
func (b *Bindings) Intrinsic(methods string, f Intrinsic) { bind(&b.intrinsics, methods, f) }

// FasterCompiled says of methods with intrinsics that compiled code does better with their bytecode than with a call of Go.
func (b *Bindings) FasterCompiled(methods string) { bind(&b.compiled, methods, true) }

// Leaf implements native methods that cannot fail or block, and makes them intrinsics too.
func (b *Bindings) Leaf(methods string, f func(t *Thread, a Args) heap.Value) {
	b.Native(methods, func(t *Thread, a Args) (heap.Value, error) { return f(t, a), nil })
	b.Intrinsic(methods, func(t *Thread, a Args) (heap.Value, bool) { return f(t, a), true })
}

// Constant implements native methods whose answer is always the same on this VM.
func (b *Bindings) Constant(methods string, v heap.Value) {
	b.Native(methods, func(*Thread, Args) (heap.Value, error) { return v, nil })
}

// Nothing implements void natives that have no work to do here, such as initIDs.
func (b *Bindings) Nothing(methods string) { b.Constant(methods, heap.Value{}) }

// Field finds a field of the class by name, or returns nil.
func (b *Bindings) Field(name string) *heap.Field { return b.Class.Field(name) }

// bindingsOf returns nil for a class with no methods in Go. Only the JDK's own
// classes get any, since natives trust the types of their arguments.
func (vm *VM) bindingsOf(c *heap.Class) *Bindings {
	binders := vm.Options.Natives.byClass[c.Def.Name()]
	if binders == nil || !c.Permanent || !c.Def.Module().IsNamed() && c.Def.Loader() != vm.System.Bootstrap() {
		return nil
	}
	get, ok := vm.bindings.Load(c)
	if !ok {
		get, _ = vm.bindings.LoadOrStore(c, sync.OnceValue(func() *Bindings {
			b := &Bindings{VM: vm, Class: c}
			for _, bindMethods := range binders {
				bindMethods(b)
			}
			return b
		}))
	}
	return get.(func() *Bindings)()
}

// goBody is the Go function that runs for a method, or nil.
func (vm *VM) goBody(m *heap.Method) Native {
	if m.Def.Flags().Has(classfile.AccNative) {
		if body := vm.nativeBody(m); body != nil {
			return body
		}
		return vm.prefixedNativeBody(m)
	}
	if b := vm.bindingsOf(m.Class); b != nil {
		return bound(b.replacements, m.Def)
	}
	return nil
}

func (vm *VM) nativeBody(m *heap.Method) Native {
	if b := vm.bindingsOf(m.Class); b != nil {
		return bound(b.natives, m.Def)
	} else if vm.Options.HostNative != nil {
		return vm.Options.HostNative(m)
	}
	return nil
}

// IntrinsicFor is the intrinsic of a method, or nil.
func (vm *VM) IntrinsicFor(m *heap.Method) Intrinsic {
	if b := vm.bindingsOf(m.Class); b != nil && !isRewrittenJDKClass(m.Class) {
		return bound(b.intrinsics, m.Def)
	}
	return nil
}

// IsFasterCompiled reports whether Bindings.FasterCompiled has named a method.
func (vm *VM) IsFasterCompiled(m *heap.Method) bool {
	b := vm.bindingsOf(m.Class)
	return b != nil && bound(b.compiled, m.Def)
}

// Implements reports whether a native method has a body on this VM.
func (vm *VM) Implements(m *heap.Method) bool {
	return vm.goBody(m) != nil || m.Def.IsSignaturePolymorphic()
}
