package instrument

import (
	"bytes"
	"context"
	"errors"
	"path"
	"slices"
	"sync"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/lang"
	"github.com/gojvm/gojvm/loader"
)

// An offer is a class as transformers are told of it.
type offer struct {
	loader    *loader.Loader
	name      string // empty if the loader gave none
	module    *loader.Module
	redefined *heap.Object
	domain    func(*machine.Thread) (*heap.Object, error)
}

// busyKey marks the context of a thread that is in an agent's transformer. As on
// HotSpot, the agent is not offered the classes that the thread loads meanwhile.
type busyKey struct{ *agent }

func (a *agent) wants(ctx context.Context, p pass) bool {
	return a.transforms[p].Load() && ctx.Value(busyKey{a}) == nil
}

// offerNewClass is the loaders' hook for a pass.
func (p pass) offerNewClass(ctx context.Context, vm *machine.VM, l *loader.Loader, name string, data []byte, opts loader.DefineOptions) (changed []byte, err error) {
	if !slices.ContainsFunc(agentsOf(vm), func(a *agent) bool { return a.wants(ctx, p) }) {
		return nil, nil
	}
	o := offer{loader: l, name: name, module: l.ModuleOf(path.Dir(name)), domain: func(t *machine.Thread) (*heap.Object, error) {
		return lang.DomainOf(t, l, opts.Domain, opts.Source)
	}}
	if machine.ThreadOf(ctx) == nil && o.module.IsNamed() && (l == vm.System.Bootstrap() || l == vm.System.Platform()) {
		return nil, nil // the VM wants the class for itself, perhaps under a lock that Java code needs
	}
	err = vm.OnBehalfOf(ctx, func(t *machine.Thread) error {
		if opts.Source.Source != nil { // else a ClassLoader is defining it, under a lock of its own
			changed, err = p.runOnce(t, o, data)
		} else {
			changed, err = p.run(t, o, data)
		}
		return err
	})
	return changed, err
}

// run passes a class file through each agent's transformers. It returns nil if that changes nothing.
func (p pass) run(t *machine.Thread, o offer, original []byte) ([]byte, error) {
	data := original
	for _, a := range agentsOf(t.VM()) {
		if !a.wants(t.Context, p) {
			continue
		}
		err := t.VM().OnBehalfOf(context.WithValue(t.Context, busyKey{a}, true), func(t *machine.Thread) error {
			changed, err := a.transform(t, p, o, data)
			if changed != nil {
				data = changed
			}
			return err
		})
		// What is thrown here, such as a StackOverflowError, only costs the agent its turn.
		if _, thrown := errors.AsType[*machine.Exception](t.AsException(err)); err != nil && !thrown {
			return nil, err
		}
	}
	if bytes.Equal(data, original) {
		return nil, nil
	}
	return data, nil
}

func (a *agent) transform(t *machine.Thread, p pass, o offer, data []byte) ([]byte, error) {
	vm := t.VM()
	loaderObject, err := t.Mount(o.loader)
	if err != nil {
		return nil, err
	}
	domain, err := o.domain(t)
	if err != nil {
		return nil, err
	}
	var name *heap.Object
	if o.name != "" {
		name = vm.NewString(o.name)
	}
	result, err := t.CallMethod(implClass, "transform",
		"(Ljava/lang/Module;Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/lang/Class;Ljava/security/ProtectionDomain;[BZ)[B",
		heap.Ref(a.object.Load()), heap.Ref(vm.ModuleObject(o.module)), heap.Ref(loaderObject), heap.Ref(name),
		heap.Ref(o.redefined), heap.Ref(domain), heap.Ref(vm.NewBytes(data)), heap.Bool(p == undoable))
	if err != nil || result.Ref == nil {
		return nil, err
	}
	return append([]byte{}, result.Ref.Bytes()...), letReadAgents(t, o.module)
}

// HasChanged reports whether an agent has changed a class of the JDK's core. If there is any
// agent, the class is loaded, so that each has had its chance.
func HasChanged(t *machine.Thread, name string) bool {
	if agentsOf(t.VM()) == nil {
		return false
	}
	c, err := t.VM().System.Bootstrap().Load(t.Context, name)
	if err != nil || !c.IsTrusted() {
		return true
	}
	return !bytes.Equal(machine.FirstPool(t.VM().Heap.ClassOf(c)).File().Bytes(), c.File().Bytes())
}

// wovenModules are those of a loader that letReadAgents has dealt with.
type wovenModules struct{ sync.Map }

// letReadAgents lets a module whose code has been changed read the unnamed modules in which agents live.
func letReadAgents(t *machine.Thread, m *loader.Module) error {
	woven := machine.LoaderData[wovenModules](m.Loader())
	if _, done := woven.Load(m); done || !m.IsNamed() {
		return nil
	}
	_, err := t.CallStatic("jdk/internal/module/Modules", "transformedByAgent", "(Ljava/lang/Module;)V", heap.Ref(t.VM().ModuleObject(m)))
	if err == nil {
		woven.Store(m, true)
	}
	return err
}
