package machine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/loader"
)

// LoaderObject is the java.lang.ClassLoader of l, which is null for the bootstrap loader.
// A loader that was made in Go gets its object now, if it has none; see Thread.Mount.
func LoaderObject(l *loader.Loader) *heap.Object {
	if object := boundObject(l); object != nil || heap.IsBuiltIn(l) {
		return object
	}
	return loaderStateOf(l.System().Bootstrap()).vm.mountOnNewThread(l)
}

func boundObject(l *loader.Loader) *heap.Object { return loaderStateOf(l).object.Load() }

// loaderState is the peer of a loader.
type loaderState struct {
	object  atomic.Pointer[heap.Object]
	data    sync.Map // see LoaderData
	loading []string // the names under way, if it is not parallel capable; guarded by the object's monitor
	vm      *VM      // set for the bootstrap loader
}

func loaderStateOf(l *loader.Loader) *loaderState {
	if state, ok := l.Peer().(*loaderState); ok {
		return state
	}
	return l.SetPeer(&loaderState{}).(*loaderState)
}

// LoaderOf is the loader that a java.lang.ClassLoader stands for. One written in
// Java gets a policy that calls its loadClass.
func (vm *VM) LoaderOf(object *heap.Object) *loader.Loader {
	if object == nil {
		return vm.System.Bootstrap()
	}
	if l := heap.Peer[loader.Loader](object); l != nil {
		return l
	}
	var l *loader.Loader
	switch c := object.Class(); {
	case c.Def.Loader() != vm.System.Bootstrap():
	case c.Def.Name() == "jdk/internal/loader/ClassLoaders$PlatformClassLoader":
		l = vm.System.Platform()
	case c.Def.Name() == "jdk/internal/loader/ClassLoaders$AppClassLoader":
		l = vm.System.App()
	}
	if l == nil {
		l = vm.System.NewLoader(object.Class().String(), vm.LoaderOf(vm.known.loaderParent.Ref(object)), loader.LoadFunc(vm.callLoadClass))
	}
	return vm.BindLoader(l, object)
}

// BindLoader ties a loader to its Java object, unless that has one already, and returns the object's loader.
func (vm *VM) BindLoader(l *loader.Loader, object *heap.Object) *loader.Loader {
	vm.patching.Lock()
	defer vm.patching.Unlock()
	if bound := heap.Peer[loader.Loader](object); bound != nil {
		return bound
	}
	if boundObject(l) == nil { // else another thread has mounted l, and this object is dropped
		l.UnnamedModule().SetPeer(vm.known.loaderUnnamed.Ref(object))
		loaderStateOf(l).object.Store(object)
	}
	heap.SetPeer(object, l)
	return l
}

// OnBehalfOf runs Java code for a loader's policy or hook. It passes the context
// on to whatever the code loads, which is how circular hierarchies are noticed.
func (vm *VM) OnBehalfOf(ctx context.Context, call func(*Thread) error) error {
	t := ThreadOf(ctx)
	if t == nil || t.vm != vm {
		attached, err := vm.Attach("loader", true)
		if err != nil {
			return err
		}
		defer attached.End(nil)
		t, ctx = attached, context.WithValue(ctx, threadKey{}, attached)
	}
	outer := t.Context
	defer func() { t.Context, t.virtual.inLoader = outer, t.virtual.inLoader-1 }()
	t.Context, t.virtual.inLoader = ctx, t.virtual.inLoader+1
	return call(t)
}

func (vm *VM) callLoadClass(ctx context.Context, l *loader.Loader, name string) (*loader.Class, error) {
	object := LoaderObject(l)
	var loaded heap.Value
	err := vm.OnBehalfOf(ctx, func(t *Thread) error {
		load := func() (err error) {
			loaded, err = t.CallMethod("java/lang/ClassLoader", "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;",
				heap.Ref(object), heap.Ref(vm.NewString(classfile.BinaryName(name))))
			return err
		}
		if vm.known.loaderLocks.Ref(object) != nil {
			return load()
		}
		// A loader that is not parallel capable may count on the VM's holding its lock.
		return t.Synchronized(object, func() error {
			if c := l.Loaded(name); c != nil {
				loaded = heap.Ref(vm.MirrorOf(c))
				return nil
			}
			// A thread that is loading the same name has given the lock up to wait, and may count on being woken.
			state := loaderStateOf(l)
			if slices.Contains(state.loading, name) {
				_ = t.Notify(object, true) // it holds the lock
			}
			state.loading = append(state.loading, name)
			err := load()
			if t.HoldsLock(object) {
				i := slices.Index(state.loading, name)
				state.loading = slices.Delete(state.loading, i, i+1)
			}
			return err
		})
	})
	c := definitionOf(loaded.Ref)
	if err == nil && (c == nil || c.Name() != name) {
		return nil, &loader.Error{Kind: loader.ClassNotFoundException, Message: name, Target: name, Detail: errNothingThrown}
	}
	return c, err
}

// errNothingThrown marks the miss of a loader that has returned null, or a class of another name.
var errNothingThrown = errors.New("loadClass returned no such class")

func definitionOf(mirror *heap.Object) *loader.Class {
	if mirror == nil {
		return nil
	}
	return heap.ClassOfMirror(mirror).Def
}

// loadInJava lets the JDK's own code load a class that a built-in loader cannot load in Go.
func (vm *VM) loadInJava(ctx context.Context, l *loader.Loader, name string) (*loader.Class, error) {
	object := LoaderObject(l)
	if object == nil {
		return nil, nil
	}
	var loaded heap.Value
	err := vm.OnBehalfOf(ctx, func(t *Thread) error {
		m, err := methodNamed(vm.JDKClass("jdk/internal/loader/BuiltinClassLoader"), "loadClassOrNull", "(Ljava/lang/String;Z)Ljava/lang/Class;")
		if err == nil {
			loaded, err = t.CallBytecode(m, heap.Ref(object), heap.Ref(vm.NewString(classfile.BinaryName(name))), heap.Bool(false))
		}
		return err
	})
	return definitionOf(loaded.Ref), err
}

func (vm *VM) loaderHooks() loader.Hooks {
	return loader.Hooks{
		Fallback:    vm.loadInJava,
		Failed:      vm.policyFailed,
		Needed:      vm.checkPackageAccess,
		Transform:   vm.Options.Natives.Transform.hook(vm),
		Retransform: vm.Options.Natives.Retransform.hook(vm),
		Defined: func(ctx context.Context, c *loader.Class) {
			if t := ThreadOf(ctx); t != nil && t.vm == vm {
				_, _ = t.Mount(c.Loader()) // if this fails, LoaderObject tries again
			}
			vm.exemptMetadata(c)
			if vm.Options.ClassLoaded != nil {
				vm.Options.ClassLoaded(c)
			}
			for _, defined := range vm.Options.Natives.onDefined {
				defined(ctx, vm, c)
			}
		},
		DescribeLoader: func(l *loader.Loader) string {
			if object := boundObject(l); object != nil {
				return vm.Symbol(vm.known.loaderNameAndID.Ref(object))
			}
			return ""
		},
		ModuleHash: func(m *loader.Module) uint32 {
			if object := vm.ModuleObject(m); object != nil {
				return uint32(object.IdentityHash())
			}
			return 0
		},
	}
}

// NotFoundBy improves on a miss of the app or platform loader, which search in
// Go: it has their Java side throw, so that the stack trace is the usual one.
func (t *Thread) NotFoundBy(l *loader.Loader, err error) error {
	miss, ok := errors.AsType[*loader.Error](err)
	if !ok || miss.Kind != loader.ClassNotFoundException || l != t.vm.System.App() && l != t.vm.System.Platform() ||
		LoaderObject(l) == nil || strings.HasPrefix(miss.Message, "[") {
		return err
	}
	_, thrown := t.vm.callLoadClass(t.Context, l, classfile.InternalName(miss.Message))
	return cmp.Or(thrown, err)
}
