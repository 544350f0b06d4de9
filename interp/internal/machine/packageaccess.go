package machine

import (
	"context"
	"strings"
	"sync"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/loader"
)

// permittedUses holds, for a loader, the packageUses that need no further check.
type permittedUses struct{ sync.Map }

// A packageUse is a class, and what decides the protection domain of the code that uses it.
type packageUse struct {
	target *loader.Class
	domain any
	source *classpath.Source
}

type checkingPackageKey struct{}

// checkPackageAccess asks the security manager whether one class may use the package of another.
// As on HotSpot, a domain is asked about a class once, and keeps what it used before there was a manager.
func (vm *VM) checkPackageAccess(ctx context.Context, from, target *loader.Class) error {
	if vm.known.securityManager == nil || from.Loader() == vm.System.Bootstrap() {
		return nil
	}
	managed := vm.hasSecurityManager()
	// Only the JDK's internals are restricted by default, so only their use is worth recording in advance.
	if !managed && (!target.Module().IsNamed() || strings.HasPrefix(target.Package(), "java/")) {
		return nil
	}
	permitted, use := LoaderData[permittedUses](from.Loader()), packageUse{target, from.Domain(), from.Source().Source}
	if _, known := permitted.Load(use); known || ctx.Value(checkingPackageKey{}) != nil { // a manager uses classes too
		return nil
	}
	if managed {
		if err := vm.OnBehalfOf(context.WithValue(ctx, checkingPackageKey{}, true), func(t *Thread) error { return t.askPackageAccess(from, target) }); err != nil {
			return err
		}
	}
	if from.Loader().Loaded(target.Name()) == target { // else the record could keep another loader alive
		permitted.Store(use, true)
	}
	return nil
}

func (t *Thread) askPackageAccess(from, target *loader.Class) error {
	c := t.vm.Heap.ClassOf(target)
	for c.Component != nil {
		c = c.Component
	}
	domainOf := func(c *loader.Class) (*heap.Object, error) {
		return t.vm.Options.Natives.ProtectionDomain(t, c.Loader(), c.Domain(), c.Source())
	}
	domain, err := domainOf(from)
	if domain != nil && c.Def.Loader() == from.Loader() {
		if theirs, err := domainOf(c.Def); err != nil || theirs == domain { // a domain may use its own classes
			return err
		}
	}
	if domain != nil && !c.Def.IsPrimitive() {
		_, err = t.CallMethod("java/lang/ClassLoader", "checkPackageAccess", "(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V",
			heap.Ref(LoaderObject(from.Loader())), heap.Ref(t.vm.Mirror(c)), heap.Ref(domain))
	}
	return err
}

// LoadByName is Class.forName. The caller is nil unless there is a security manager, which may refuse it the class.
func (t *Thread) LoadByName(caller *heap.Class, l *loader.Loader, name string) (*loader.Class, error) {
	vm := t.vm
	// The app loader asks the manager itself, in the part of its code that the search in Go passes by.
	if l == vm.System.App() && vm.hasSecurityManager() && name[0] != '[' && l.Loaded(name) == nil {
		if _, err := vm.callLoadClass(t.Context, l, name); err != nil {
			return nil, err
		}
	}
	c, err := l.Load(t.Context, name)
	if err != nil {
		return nil, t.NotFoundBy(l, err)
	}
	if caller != nil && l != vm.System.Bootstrap() {
		err = vm.checkPackageAccess(t.Context, caller.Def, c)
	}
	return c, err
}

func (vm *VM) hasSecurityManager() bool {
	return vm.known.securityManager != nil && vm.Static(vm.known.securityManager).Ref != nil
}
