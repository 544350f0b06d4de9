package lang

import (
	"slices"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/loader"
)

// registerAccessControl binds the stack inspection of the releases that have a security manager.
func registerAccessControl(r *machine.Registry) {
	r.ProtectionDomain = DomainOf
	r.Class("java/security/AccessController", func(b *machine.Bindings) {
		b.Nothing("ensureMaterializedForStackWalk")
		b.Native("getStackAccessControlContext", stackContext)
		b.Native("getProtectionDomain", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			return machine.Result(ProtectionDomain(t, a.Class(0)))
		})
		b.Leaf("getInheritedAccessControlContext", func(t *machine.Thread, _ machine.Args) heap.Value {
			return b.VM.JDKClass("java/lang/Thread").Field("inheritedAccessControlContext").Get(t.Object)
		})
	})
	r.Class("java/lang/SecurityManager", func(b *machine.Bindings) {
		b.Native("getClassContext", func(t *machine.Thread, _ machine.Args) (heap.Value, error) {
			var classes []*loader.Class
			for frame := range t.Frames() {
				if m := frame.Method(); !machine.IsReflective(m) && !m.Def.Flags().Has(classfile.AccNative) {
					classes = append(classes, m.Class.Def)
				}
			}
			return heap.Ref(b.VM.Mirrors(classes)), nil
		})
	})
}

// callersUpToPrivilege lists the classes on the stack as far as the caller of the
// innermost doPrivileged, and gives the context that it passed.
func callersUpToPrivilege(t *machine.Thread) (classes []*heap.Class, privileged bool, passed *heap.Object) {
	for frame, slots := range t.FramesWithSlots() {
		m := frame.Method()
		if m.Def.Name() == "executePrivileged" && m.Class.Def.Name() == "java/security/AccessController" {
			return append(classes, heap.ClassOfMirror(slots[2].Ref)), true, slots[1].Ref
		}
		if m.Class.Def.Loader().Parent() != nil {
			classes = append(classes, m.Class)
		}
	}
	return classes, false, nil
}

// needsDomains reports whether a security manager may look at a context that is taken now. Domains are dear
// to make and every new thread takes a context, so those of threads go without unless a manager is announced.
func needsDomains(t *machine.Thread) bool {
	vm := t.VM()
	if vm.Static(vm.JDKClass("java/lang/System").Field("security")).Ref != nil {
		return true
	}
	if option, announced := vm.Options.Properties["java.security.manager"]; announced || vm.Release > 17 { // later ones refuse it then
		return announced && option != "disallow"
	}
	for frame := range t.Frames() {
		if c := frame.Method().Class.Def; c.Package() != "java/security" {
			return c.Name() != "java/lang/Thread"
		}
	}
	return false
}

func stackContext(t *machine.Thread, _ machine.Args) (heap.Value, error) {
	vm := t.VM()
	classes, privileged, passed := callersUpToPrivilege(t)
	var domains []*heap.Object
	if needsDomains(t) {
		for _, c := range classes {
			if c == nil {
				continue
			}
			domain, err := ProtectionDomain(t, c)
			if err != nil {
				return heap.Value{}, err
			}
			if domain != nil && !slices.Contains(domains, domain) {
				domains = append(domains, domain)
			}
		}
	}
	if len(domains) == 0 && privileged && passed == nil {
		return heap.Value{}, nil
	}
	o, err := newInstance(t, "java/security/AccessControlContext")
	if err != nil {
		return heap.Value{}, err
	}
	if len(domains) > 0 {
		o.setRef("context", arrayOf(vm.JDKClass("java/security/ProtectionDomain"), domains))
	}
	o.set("isPrivileged", heap.Bool(privileged))
	o.set("isAuthorized", heap.Bool(true))
	o.setRef("privilegedContext", passed)
	return heap.Ref(o.Object), nil
}
