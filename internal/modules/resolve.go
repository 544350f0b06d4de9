package modules

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
)

const base = "java.base"

// A Layer is a set of resolved modules, by name.
type Layer map[string]*Descriptor

// Resolve returns the roots, what they require, and the providers of the services that any of these use.
// The roots are main and added, which is as for --add-modules; with no main module, also the JDK's default ones.
func Resolve(system map[string]*Descriptor, onPath []*Descriptor, main string, added []string) (Layer, error) {
	all := maps.Clone(system)
	sets := map[string][]string{"ALL-DEFAULT": nil, "ALL-SYSTEM": slices.Sorted(maps.Keys(system)), "ALL-MODULE-PATH": nil}
	var automatic []string
	for _, d := range onPath {
		if sets["ALL-MODULE-PATH"] = append(sets["ALL-MODULE-PATH"], d.Name); all[d.Name] == nil {
			if all[d.Name] = d; d.Automatic {
				automatic = append(automatic, d.Name)
			}
		}
	}
	providers := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if all[name].byDefault {
			sets["ALL-DEFAULT"] = append(sets["ALL-DEFAULT"], name)
		}
		for _, provide := range all[name].Provides {
			providers[provide.Service] = append(providers[provide.Service], name)
		}
	}
	if main == "" {
		main = "ALL-DEFAULT"
	}
	layer := Layer{}
	for pending := append([]string{base, main}, added...); len(pending) > 0; pending = pending[1:] {
		name := pending[0]
		d := all[name]
		switch set, isSet := sets[name]; {
		case isSet || layer[name] != nil:
			pending = append(pending, set...)
			continue
		case d == nil:
			return nil, &Error{Kind: FindException, Message: "Module " + name + " not found", Module: name, Target: name}
		case d.Automatic: // one brings in all
			pending, automatic = append(pending, automatic...), nil
		}
		layer[name] = d
		for _, r := range d.Requires {
			switch {
			case r.Flags.Has(classfile.AccStaticPhase):
			case all[r.Module] != nil:
				pending = append(pending, r.Module)
			case !d.InJDK(): // ct.sym leaves out the modules that have no API
				return nil, d.errorf(FindException, r.Module, "Module %s not found, required by %s", r.Module, name)
			}
		}
		for _, service := range d.Uses {
			pending = append(pending, providers[service]...)
		}
	}
	if len(onPath) == 0 {
		return layer, nil
	}
	return layer, layer.check()
}

// Reads returns the other modules that d reads: those that it requires, and what these require transitively.
func (l Layer) Reads(d *Descriptor) (read []*Descriptor) {
	seen, anyAutomatic := map[*Descriptor]bool{d: true, nil: true}, d.Automatic
	var follow func(from *Descriptor)
	follow = func(from *Descriptor) {
		for _, r := range from.Requires {
			if other := l[r.Module]; !seen[other] && (from == d || r.Flags.Has(classfile.AccTransitive)) {
				seen[other], read, anyAutomatic = true, append(read, other), anyAutomatic || other.Automatic
				follow(other)
			}
		}
	}
	follow(d)
	if anyAutomatic {
		for _, other := range l.sorted() {
			if !seen[other] && (d.Automatic || other.Automatic) {
				read = append(read, other)
			}
		}
	}
	return read
}

func (l Layer) sorted() []*Descriptor {
	return slices.SortedFunc(maps.Values(l), func(a, b *Descriptor) int { return strings.Compare(a.Name, b.Name) })
}

// check makes the tests of Configuration.resolve, and then that of defining all the modules to the built-in loaders.
func (l Layer) check() error {
	holders, acyclic := map[string]*Descriptor{}, map[*Descriptor]bool{}
	var clash error
	for _, d := range l.sorted() {
		if !d.InJDK() {
			if err := l.checkCycle([]*Descriptor{d}, acyclic); err != nil {
				return err
			}
			if err := l.checkSuppliers(d); err != nil {
				return err
			}
		}
		for _, pkg := range d.Packages {
			if other := holders[pkg]; other != nil && clash == nil {
				clash = d.errorf(LayerInstantiationException, pkg, "Package %s in both module %s and module %s", classfile.BinaryName(pkg), d.Name, other.Name)
			}
			holders[pkg] = d
		}
	}
	return clash
}

func (l Layer) checkCycle(chain []*Descriptor, acyclic map[*Descriptor]bool) error {
	d := chain[len(chain)-1]
	if first := slices.Index(chain, d); first < len(chain)-1 {
		var names []string
		for _, link := range chain[first:] {
			names = append(names, link.Name)
		}
		return d.errorf(ResolutionException, names[1], "Cycle detected: %s", strings.Join(names, " -> "))
	}
	for _, r := range d.Requires {
		if next := l[r.Module]; next != nil && !next.InJDK() && !acyclic[next] {
			if err := l.checkCycle(append(chain, next), acyclic); err != nil {
				return err
			}
		}
	}
	acyclic[d] = true
	return nil
}

// checkSuppliers fails if a package has two suppliers for d, or if one of its services has none.
func (l Layer) checkSuppliers(d *Descriptor) error {
	suppliers := map[string]*Descriptor{}
	for _, pkg := range d.Packages {
		suppliers[pkg] = d
	}
	for _, other := range l.Reads(d) {
		for _, export := range other.Exports {
			if len(export.To) > 0 && !slices.Contains(export.To, d.Name) {
				continue
			}
			switch first, pkg := suppliers[export.Package], classfile.BinaryName(export.Package); {
			case first == d:
				return d.errorf(ResolutionException, pkg, "Module %s contains package %s, module %s exports package %[2]s to %[1]s", d.Name, pkg, other.Name)
			case first != nil && first != other:
				return d.errorf(ResolutionException, pkg, "Modules %s and %s export package %s to module %s", first.Name, other.Name, pkg, d.Name)
			}
			suppliers[export.Package] = other
		}
	}
	services := slices.Clone(d.Uses)
	for _, provide := range d.Provides {
		services = append(services, provide.Service)
	}
	for _, service := range services {
		if pkg := path.Dir(service); suppliers[pkg] == nil && !d.Automatic {
			return d.errorf(ResolutionException, pkg, "Module %s does not read a module that exports %s to %[1]s", d.Name, classfile.BinaryName(pkg))
		}
	}
	return nil
}
