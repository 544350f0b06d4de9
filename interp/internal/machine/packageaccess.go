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
	managed := vm.Static(vm.known.securityManager).Ref != nil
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
	domain, err := t.vm.Options.Natives.ProtectionDomain(t, from.Loader(), from.Domain(), from.Source())
	if domain != nil && !c.Def.IsPrimitive() {
		_, err = t.CallMethod("java/lang/ClassLoader", "checkPackageAccess", "(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V",
			heap.Ref(LoaderObject(from.Loader())), heap.Ref(t.vm.Mirror(c)), heap.Ref(domain))
	}
	return err
}

// CheckLoadByName is checkPackageAccess for Class.forName, whose caller may name any loader.
func (t *Thread) CheckLoadByName(caller *heap.Class, l *loader.Loader, target *loader.Class) error {
	if caller == nil || l == t.vm.System.Bootstrap() {
		return nil
	}
	return t.vm.checkPackageAccess(t.Context, caller.Def, target)
}
