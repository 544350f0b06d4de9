package lang

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/loader"
)

// registerNesting binds what java.lang.Class knows of inner classes, nests and sealing.
func registerNesting(r *machine.Registry) {
	r.Class("java/lang/Class", func(b *machine.Bindings) {
		vm := b.VM
		b.Leaf("getSimpleBinaryName0", func(_ *machine.Thread, a machine.Args) heap.Value {
			if entry := machine.OwnInnerClass(a.Class(0).Def); entry != nil && entry.Name != "" {
				return heap.Ref(vm.Literal(a.Class(0), entry.Name))
			}
			return heap.Value{}
		})
		b.Native("getDeclaringClass0", declaringClass)
		b.Native("getDeclaredClasses0", declaredClasses)
		b.Native("getEnclosingMethod0", enclosingMethod)
		b.Native("getNestHost0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			host, err := a.Class(0).Def.NestHost(t.Context)
			return heap.Ref(vm.MirrorOf(host)), err
		})
		b.Native("getNestMembers0", nestMembers)
		b.Native("getPermittedSubclasses0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			c := a.Class(0).Def
			if c.File() == nil || c.File().Major < classfile.Java17 {
				return heap.Value{}, nil
			}
			list, sealed := c.File().Attribute("PermittedSubclasses")
			if !sealed {
				return heap.Value{}, nil
			}
			permitted, err := resolvable(t, c, list)
			return heap.Ref(vm.Mirrors(permitted)), err
		})
	})
}

// resolvable resolves the classes that an attribute of c lists, passing over those that fail to, now or before (JVMS §5.4.3).
func resolvable(t *machine.Thread, c *loader.Class, list classfile.Attribute) (classes []*loader.Class, err error) {
	for at := 2; at+2 <= len(list.Data); at += 2 { // after the count
		switch loaded, err := c.Pool().Class(t.Context, int(binary.BigEndian.Uint16(list.Data[at:]))); {
		case err == nil:
			classes = append(classes, loaded)
		case !errors.Is(err, loader.ErrLinkage):
			return nil, err
		}
	}
	return classes, nil
}

func nestMembers(t *machine.Thread, a machine.Args) (heap.Value, error) {
	host, err := a.Class(0).Def.NestHost(t.Context)
	if err != nil {
		return heap.Value{}, err
	}
	list, _ := host.File().Attribute("NestMembers")
	listed, err := resolvable(t, host, list)
	members := []*loader.Class{host}
	for _, member := range listed {
		if claimed, _ := member.NestHost(t.Context); claimed == host {
			members = append(members, member)
		}
	}
	return heap.Ref(t.VM().Mirrors(members)), err
}

func innerClasses(c *loader.Class) []classfile.InnerClass {
	if c.File() == nil {
		return nil
	}
	entries, _ := c.File().InnerClasses()
	return entries
}

// checkListed insists that outer lists inner among its inner classes.
func checkListed(outer, inner *loader.Class) error {
	if inner.IsHidden() || slices.ContainsFunc(innerClasses(outer), func(e classfile.InnerClass) bool { return e.Inner == inner.Name() }) {
		return nil
	}
	return &loader.Error{
		Kind:    loader.IncompatibleClassChangeError,
		Message: fmt.Sprintf("%s and %s disagree on InnerClasses attribute", outer, inner),
	}
}

func declaringClass(t *machine.Thread, a machine.Args) (heap.Value, error) {
	c := a.Class(0).Def
	entry := machine.OwnInnerClass(c)
	if entry == nil || entry.Outer == "" {
		return heap.Value{}, nil
	}
	outer, err := c.Need(t.Context, entry.Outer)
	if err != nil {
		return heap.Value{}, err
	}
	return heap.Ref(t.VM().MirrorOf(outer)), checkListed(outer, c)
}

func declaredClasses(t *machine.Thread, a machine.Args) (heap.Value, error) {
	c := a.Class(0).Def
	var members []*loader.Class
	for _, entry := range innerClasses(c) {
		if entry.Outer != c.File().Name() {
			continue
		}
		member, err := c.Need(t.Context, entry.Inner)
		if err != nil {
			return heap.Value{}, err
		}
		members = append(members, member)
	}
	return heap.Ref(t.VM().Mirrors(members)), nil
}

func enclosingMethod(t *machine.Thread, a machine.Args) (heap.Value, error) {
	c, vm := a.Class(0).Def, t.VM()
	if c.File() == nil || c.File().Major < classfile.Java5 {
		return heap.Value{}, nil
	}
	enclosing, _ := c.File().EnclosingMethod()
	if enclosing == nil {
		return heap.Value{}, nil
	}
	outer, err := c.Need(t.Context, enclosing.Class)
	parts := []*heap.Object{vm.MirrorOf(outer), optionalString(vm, enclosing.Name), optionalString(vm, enclosing.Descriptor)}
	return heap.Ref(arrayOf(vm.ObjectClass(), parts)), err
}
