package loader

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
)

// This file does for a static System what the class library does at the start of a
// live one: it resolves the image's modules, and defines them to the built-in loaders.

// A descriptor is the module-info of one of the image's modules.
type descriptor struct {
	*classfile.Module
	packages  []string
	byDefault bool // it is a root module for code on the class path
}

func (s *System) defineBootLayer(extraRoots []string) error {
	all := map[string]*descriptor{}
	for _, name := range s.image.Modules() {
		d, err := s.readDescriptor(name)
		if err != nil {
			return err
		}
		all[name] = d
	}
	layer, err := resolveModules(all, extraRoots)
	if err != nil {
		return err
	}
	loaders, err := s.moduleLoaders()
	if err != nil {
		return err
	}
	modules := map[string]*Module{}
	for name, d := range layer {
		modules[name], err = cmp.Or(loaders[name], s.app).DefineModule(name, d.Version, imagePrefix+name, d.Flags.Has(classfile.AccOpen), d.packages)
		if err != nil {
			return err
		}
	}
	for name, d := range layer {
		addReads(modules[name], d, false, layer, modules)
		// At the level of linking, an open package is an exported one.
		for _, export := range slices.Concat(d.Exports, d.Opens) {
			m := modules[name]
			if len(export.To) == 0 {
				m.add(grant{m.id, everyModule, export.Package})
			}
			for _, target := range export.To {
				if to := modules[target]; to != nil {
					m.younger(to).add(grant{m.id, to.id, export.Package})
				}
			}
		}
	}
	return nil
}

// addReads makes m read what d requires, and what those in turn require transitively.
func addReads(m *Module, d *descriptor, transitiveOnly bool, layer map[string]*descriptor, modules map[string]*Module) {
	for _, r := range d.Requires {
		if other := modules[r.Module]; other != nil && !m.Reads(other) && (!transitiveOnly || r.Flags.Has(classfile.AccTransitive)) {
			m.AddReads(other)
			addReads(m, layer[r.Module], true, layer, modules)
		}
	}
}

func (s *System) parseImageClass(module, path string) (*classfile.Class, error) {
	entry, found := s.image.Find(module, path)
	if !found {
		return nil, fmt.Errorf("module %s has no %s", module, path)
	}
	data, err := entry.Read()
	if err != nil {
		return nil, err
	}
	file, err := classfile.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", entry.Location(), err)
	}
	return file, nil
}

func (s *System) readDescriptor(name string) (*descriptor, error) {
	file, err := s.parseImageClass(name, "module-info.class")
	if err != nil {
		return nil, err
	}
	module, err := file.Module()
	if module == nil {
		return nil, fmt.Errorf("module %s: %w", name, cmp.Or(err, errors.New("module-info.class declares no module")))
	}
	d := &descriptor{Module: module}
	if d.packages, err = file.ModulePackages(); err != nil {
		return nil, fmt.Errorf("module %s: %w", name, err)
	}
	// ModulePackages may be left out if the directives name every package.
	for _, export := range slices.Concat(d.Exports, d.Opens) {
		d.packages = append(d.packages, export.Package)
	}
	for _, provide := range d.Provides {
		for _, class := range provide.With {
			d.packages = append(d.packages, packageOf(class))
		}
	}
	slices.Sort(d.packages)
	d.packages = slices.Compact(d.packages)

	const doNotResolveByDefault = 1 // incubator modules set it
	resolution, _ := file.Attribute("ModuleResolution")
	d.byDefault = slices.ContainsFunc(d.Exports, func(e classfile.ModuleExport) bool { return len(e.To) == 0 }) &&
		(len(resolution.Data) != 2 || resolution.Data[1]&doNotResolveByDefault == 0)
	return d, nil
}

// resolveModules returns the roots, what they require, and the providers of the services that any of these use.
func resolveModules(all map[string]*descriptor, extraRoots []string) (map[string]*descriptor, error) {
	pending := append([]string{baseModule}, extraRoots...)
	providers := map[string][]string{}
	for name, d := range all {
		if d.byDefault {
			pending = append(pending, name)
		}
		for _, provide := range d.Provides {
			providers[provide.Service] = append(providers[provide.Service], name)
		}
	}
	layer := map[string]*descriptor{}
	for ; len(pending) > 0; pending = pending[1:] {
		name := pending[0]
		d := all[name]
		switch {
		case name == "ALL-SYSTEM":
			pending = slices.AppendSeq(pending, maps.Keys(all))
			continue
		case name == "ALL-DEFAULT" || layer[name] != nil:
			continue
		case d == nil:
			return nil, fmt.Errorf("module %s not found", name)
		}
		layer[name] = d
		for _, r := range d.Requires {
			if !r.Flags.Has(classfile.AccStaticPhase) {
				pending = append(pending, r.Module)
			}
		}
		for _, service := range d.Uses {
			pending = append(pending, providers[service]...)
		}
	}
	return layer, nil
}

// moduleLoaders says which modules belong to the bootstrap and platform loaders. A JDK
// records that only in the code of ModuleLoaderMap, as two runs of string constants: each
// ends in a store to the set's field or, before JDK 12, fills a method of that name.
func (s *System) moduleLoaders() (map[string]*Loader, error) {
	const class = "jdk/internal/module/ModuleLoaderMap"
	file, err := s.parseImageClass(baseModule, class+"$Modules.class")
	if err != nil {
		if file, err = s.parseImageClass(baseModule, class+".class"); err != nil {
			return nil, err
		}
	}
	loaders := map[string]*Loader{baseModule: s.bootstrap}
	assign := func(set string, modules []string) {
		l := map[string]*Loader{"bootmodules": s.bootstrap, "platformmodules": s.platform}[strings.ReplaceAll(strings.ToLower(set), "_", "")]
		for _, name := range modules {
			loaders[name] = cmp.Or(l, loaders[name])
		}
	}
	for i := range file.Methods {
		code, _ := file.Methods[i].Code()
		var run []string
		for in, err := range code.Instructions() {
			switch {
			case err != nil:
				return nil, err
			case in.Op == classfile.OpLdc || in.Op == classfile.OpLdcW:
				run = append(run, file.Pool.String(in.Index))
			case in.Op == classfile.OpPutstatic:
				assign(file.Pool.MemberRef(in.Index).Name, run)
				run = nil
			}
		}
		assign(file.Methods[i].Name(), run)
	}
	return loaders, nil
}
