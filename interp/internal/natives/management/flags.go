//go:build linux

package management

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// A flag is one of HotSpot's options that has a true value on this VM. None can be set while it runs.
type flag struct {
	name   string
	kind   heap.Kind
	value  int64
	option string // how an argument that sets it starts
}

func flagsOf(vm *machine.VM) []flag {
	direct, _ := strconv.ParseInt(vm.Options.Properties["sun.nio.MaxDirectMemorySize"], 10, 64) // 0 is the default
	flags := []flag{
		{"MaxHeapSize", heap.KindLong, vm.Options.MaxHeap, "-Xmx"},
		{"MaxDirectMemorySize", heap.KindLong, max(direct, 0), "-XX:MaxDirectMemorySize"},
		{"ThreadStackSize", heap.KindLong, vm.Options.StackSize >> 10, "-Xss"},
		{"ObjectAlignmentInBytes", heap.KindLong, 8, ""},
		{"UseCompressedOops", heap.KindBoolean, 0, ""},
		{"UseCompressedClassPointers", heap.KindBoolean, 0, ""},
	}
	for _, name := range []string{"HeapDumpOnOutOfMemoryError", "CrashOnOutOfMemoryError", "ExitOnOutOfMemoryError"} {
		flags = append(flags, flag{name, heap.KindBoolean, heap.Bool(setting(vm, name) == "+").Bits, "-XX:+" + name})
	}
	return flags
}

// String is the option that gives the flag its value.
func (f flag) String() string {
	switch {
	case f.kind != heap.KindBoolean:
		return fmt.Sprintf("-XX:%s=%d", f.name, f.value)
	case f.value != 0:
		return "-XX:+" + f.name
	}
	return "-XX:-" + f.name
}

// WriteFlag answers jinfo -flag.
func WriteFlag(vm *machine.VM, out *strings.Builder, name string) {
	for _, f := range flagsOf(vm) {
		if f.name == name {
			fmt.Fprintln(out, f)
			return
		}
	}
	fmt.Fprintf(out, "no such flag '%s'\n", name)
}

func bindFlags(b *machine.Bindings) {
	vm, flags := b.VM, flagsOf(b.VM)
	var names []string
	for _, f := range flags {
		names = append(names, f.name)
	}
	b.Nothing("initialize")
	b.Constant("getInternalFlagCount", heap.Int(len(flags)))
	b.Leaf("getAllFlagNames", func(*machine.Thread, machine.Args) heap.Value { return heap.Ref(vm.NewStrings(names)) })
	b.Native("getFlags", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		asked, result, found := a.Ref(0), a.Ref(1).Refs(), 0
		for _, f := range flags {
			isNamed := func(name *heap.Object) bool { return vm.GoString(name) == f.name }
			if found == len(result) || asked != nil && !slices.ContainsFunc(asked.Refs(), isNamed) {
				continue
			}
			var err error
			if result[found], err = f.newObject(t, b.Class); err != nil {
				return machine.Void(err)
			}
			found++
		}
		return heap.Int(found), nil
	})
}

func (f flag) newObject(t *machine.Thread, class *heap.Class) (*heap.Object, error) {
	const originClass = "com/sun/management/VMOption$Origin"
	vm, origin := t.VM(), "DEFAULT"
	if f.option != "" && slices.ContainsFunc(vm.Options.Arguments, func(arg string) bool { return strings.HasPrefix(arg, f.option) }) {
		origin = "VM_CREATION"
	}
	origins, err := t.InitializedClass(originClass)
	if err != nil {
		return nil, err
	}
	value, err := t.Box(f.kind, heap.Long(f.value))
	if err != nil {
		return nil, err
	}
	return t.Construct(class.Def.Name(), "(Ljava/lang/String;Ljava/lang/Object;ZZL"+originClass+";)V",
		heap.Ref(vm.NewString(f.name)), heap.Ref(value), heap.Bool(false), heap.Bool(false), vm.Static(origins.Field(origin)))
}
