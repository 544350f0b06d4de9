package loader

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/modules"
)

// This file does for a static System what the class library does at the start of a
// live one: it resolves modules, and defines them to the built-in loaders.

func (s *System) defineBootLayer(opts Options) error {
	system, err := modules.InImage(s.image)
	var loaders map[string]*Loader
	if err == nil {
		loaders, err = s.moduleLoaders()
	}
	if err != nil {
		return fmt.Errorf("reading the modules of %s: %w", s.jdk.Home, err)
	}
	if s.modulePath, err = modules.OpenPath(opts.ModulePath, classpath.Options{Release: s.classPath.Release(), FS: opts.FS}); err != nil {
		return err
	}
	layer, err := modules.Resolve(system, s.modulePath.Modules, opts.MainModule, opts.AddModules)
	if err != nil {
		return err
	}
	defined := map[string]*Module{}
	for name, d := range layer {
		l := s.app
		if d.InJDK() {
			l = cmp.Or(loaders[name], l)
		}
		if defined[name], err = l.DefineModule(name, d.Version, d.Source.Location(), d.Automatic || d.Flags.Has(classfile.AccOpen), d.Packages); err != nil {
			return err
		}
		if !d.InJDK() {
			defined[name].source, defined[name].opened = d.Source, map[string]bool{}
			for _, opens := range d.Opens {
				defined[name].opened[opens.Package] = len(opens.To) == 0
			}
		}
	}
	for name, d := range layer {
		m := defined[name]
		for _, other := range layer.Reads(d) {
			m.AddReads(defined[other.Name])
		}
		if d.Automatic {
			m.AddReadsAllUnnamed()
		}
		// At the level of linking, an open package is an exported one.
		for _, export := range slices.Concat(d.Exports, d.Opens) {
			if len(export.To) == 0 {
				m.add(grant{m.id, everyModule, export.Package})
			}
			for _, target := range export.To {
				if to := defined[target]; to != nil {
					m.younger(to).add(grant{m.id, to.id, export.Package})
				}
			}
		}
	}
	return nil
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

// moduleLoaders says which modules belong to the bootstrap and platform loaders. A JDK
// records that only in the code of ModuleLoaderMap, as two runs of string constants: each
// ends in a store to the set's field or, before JDK 12, fills a method of that name.
func (s *System) moduleLoaders() (map[string]*Loader, error) {
	const class = "jdk/internal/module/ModuleLoaderMap"
	loaders := map[string]*Loader{baseModule: s.bootstrap}
	if s.jdk.APIOnly() { // which does not say
		for _, name := range s.image.Modules() {
			loaders[name] = s.bootstrap
		}
		return loaders, nil
	}
	file, err := s.parseImageClass(baseModule, class+"$Modules.class")
	if err != nil {
		if file, err = s.parseImageClass(baseModule, class+".class"); err != nil {
			return nil, err
		}
	}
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
