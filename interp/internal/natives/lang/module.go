package lang

import (
	"strings"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

func registerModule(r *machine.Registry) {
	r.Class("java/lang/Module", func(b *machine.Bindings) {
		vm, name, definer := b.VM, b.Field("name"), b.Field("loader")
		bootLayer := vm.JDKClass("java/lang/System").Field("bootLayer")
		b.Native("defineModule0", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
			object := a.Ref(0)
			var packages []string
			if a.Ref(4) != nil {
				for _, p := range a.Ref(4).Refs() {
					packages = append(packages, vm.Symbol(p))
				}
			}
			// A built-in loader looks in a module that has a location. Those of a program's own layers are on its class path.
			l, location := vm.LoaderOf(definer.Ref(object)), vm.Symbol(a.Ref(3))
			if booted := vm.Static(bootLayer).Ref != nil; booted && l == vm.System.App() && !strings.HasPrefix(location, "jrt:/") {
				location = ""
			}
			m, err := l.DefineModule(vm.Symbol(name.Ref(object)), vm.Symbol(a.Ref(2)), location, a.Bool(1), packages)
			if err == nil {
				vm.BindModule(m, object)
			}
			return heap.Value{}, err
		})
		b.Native("addReads0", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
			if a.Ref(1) == nil {
				vm.ModuleOf(a.Ref(0)).AddReadsAllUnnamed()
			} else {
				vm.ModuleOf(a.Ref(0)).AddReads(vm.ModuleOf(a.Ref(1)))
			}
			return heap.Value{}, nil
		})
		b.Native("addExports0", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
			return machine.Void(vm.ModuleOf(a.Ref(0)).AddExports(vm.Symbol(a.Ref(1)), vm.ModuleOf(a.Ref(2))))
		})
		b.Native("addExportsToAll0", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
			return machine.Void(vm.ModuleOf(a.Ref(0)).AddExportsToAll(vm.Symbol(a.Ref(1))))
		})
		b.Native("addExportsToAllUnnamed0", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
			return machine.Void(vm.ModuleOf(a.Ref(0)).AddExportsToAllUnnamed(vm.Symbol(a.Ref(1))))
		})
	})
}
