package loader

import (
	"maps"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classpath"
)

// A Module is a run-time module (JVMS §5.3.6): a named one, or a loader's unnamed module.
// Package names are in internal form, such as "java/lang".
type Module struct {
	peer
	loader                  *Loader
	id                      uint64
	name, version, location string
	open                    bool
	packages                []string
	source                  *classpath.Source  // if it is on the module path of a static system
	opened                  map[string]bool    // the packages that such a module opens to all
	grants                  map[grant]struct{} // guarded by System.moduleMu
}

// A grant says that one module reads another or, if pkg is set, exports a package to it.
// It is kept by the younger of the two and names both by id, so that it keeps neither alive.
type grant struct {
	from, to uint64
	pkg      string
}

// Targets of grants that stand for many modules.
const (
	everyModule uint64 = iota
	everyUnnamedModule
	firstModuleID
)

func (l *Loader) newModule(name string) *Module {
	return &Module{loader: l, name: name, id: firstModuleID + l.system.serial.Add(1)}
}

// Name returns the module's name, which is empty for an unnamed module.
func (m *Module) Name() string { return m.name }

// IsNamed reports whether the module has a name.
func (m *Module) IsNamed() bool { return m.name != "" }

// Version returns the version given to DefineModule.
func (m *Module) Version() string { return m.version }

// Location returns the URL given to DefineModule, such as "jrt:/java.sql".
func (m *Module) Location() string { return m.location }

// Loader returns the loader that defines the module's classes.
func (m *Module) Loader() *Loader { return m.loader }

// Packages returns the packages of a named module. The caller must not change the slice.
func (m *Module) Packages() []string { return m.packages }

// UnnamedModule returns the module of the loader's classes that are in no named one.
func (l *Loader) UnnamedModule() *Module { return l.unnamed }

// Modules returns the loader's named modules, sorted by name.
func (l *Loader) Modules() []*Module {
	l.system.moduleMu.RLock()
	defer l.system.moduleMu.RUnlock()
	return slices.SortedFunc(maps.Values(l.modules), func(a, b *Module) int { return strings.Compare(a.name, b.name) })
}

// ModuleOf returns the module in which the loader defines the classes of a package.
func (l *Loader) ModuleOf(pkg string) *Module {
	s := l.system
	if l == s.bootstrap && s.booting.Load() {
		return s.base
	}
	s.moduleMu.RLock()
	defer s.moduleMu.RUnlock()
	if m := l.packages[pkg]; m != nil {
		return m
	}
	return l.unnamed
}

// DefineModule adds a named module to the loader. Package names may have dots or slashes.
// Defining java.base to the bootstrap loader adopts the classes that it has defined so far.
func (l *Loader) DefineModule(name, version, location string, open bool, packages []string) (*Module, error) {
	s := l.system
	internal := make([]string, len(packages))
	for i, pkg := range packages {
		internal[i] = strings.ReplaceAll(pkg, ".", "/")
		if l.prohibits(internal[i] + "/") {
			return nil, newError(IllegalArgumentException, "Class loader (instance of): %s tried to define prohibited package name: %s", l, dotted(pkg))
		}
	}
	if l != s.bootstrap {
		for c := range l.Classes() {
			if c.module == l.unnamed && slices.Contains(internal, c.pkg) {
				return nil, newError(IllegalStateException, "Package %s for module %s is already in the unnamed module defined to the class loader", dotted(c.pkg), name)
			}
		}
	}
	s.moduleMu.Lock()
	defer s.moduleMu.Unlock()
	switch {
	case name == "":
		return nil, newError(IllegalArgumentException, "Module name cannot be null")
	case name == baseModule && l != s.bootstrap:
		return nil, newError(IllegalArgumentException, "Class loader must be the boot class loader")
	case l.modules[name] != nil:
		return nil, newError(IllegalStateException, "Module %s is already defined", name)
	}
	for _, pkg := range internal {
		if other := l.packages[pkg]; other != nil {
			return nil, newError(IllegalStateException, "Package %s for module %s is already in another module, %s, defined to the class loader",
				dotted(pkg), name, other.name)
		}
	}
	m := s.base
	if name != baseModule || !m.IsNamed() {
		m = l.newModule(name)
	}
	m.version, m.location, m.open, m.packages = version, location, open, internal
	if l.modules == nil {
		l.modules, l.packages = map[string]*Module{}, make(map[string]*Module, len(internal))
	}
	l.modules[name] = m
	for _, pkg := range internal {
		l.packages[pkg] = m
	}
	if m == s.base {
		s.booting.Store(false)
	}
	return m, nil
}

// AddReads makes m read another module.
func (m *Module) AddReads(other *Module) { m.younger(other).add(grant{m.id, other.id, ""}) }

// AddReadsAllUnnamed makes m read every unnamed module, present and future.
func (m *Module) AddReadsAllUnnamed() { m.add(grant{m.id, everyUnnamedModule, ""}) }

// AddExports exports one of m's packages, written with dots or slashes, to another module.
func (m *Module) AddExports(pkg string, to *Module) error { return m.export(pkg, m.younger(to), to.id) }

// AddExportsToAll exports one of m's packages to every module.
func (m *Module) AddExportsToAll(pkg string) error { return m.export(pkg, m, everyModule) }

// AddExportsToAllUnnamed exports one of m's packages to every unnamed module.
func (m *Module) AddExportsToAllUnnamed(pkg string) error {
	return m.export(pkg, m, everyUnnamedModule)
}

func (m *Module) export(pkg string, keeper *Module, to uint64) error {
	if !m.IsNamed() || m.open {
		return nil
	}
	pkg = strings.ReplaceAll(pkg, ".", "/")
	if m.loader.ModuleOf(pkg) != m {
		return newError(IllegalArgumentException, "Package %s not found in module %s", dotted(pkg), m.name)
	}
	keeper.add(grant{m.id, to, pkg})
	return nil
}

// Reads reports whether m reads another module.
func (m *Module) Reads(other *Module) bool {
	return !m.IsNamed() || m == other || other == m.loader.system.base || m.granted(other, "")
}

// Exports reports whether m exports a package to another module or, if that is nil, to all.
func (m *Module) Exports(pkg string, to *Module) bool {
	return !m.IsNamed() || m.open || m == to || pkg != "" && m.granted(to, pkg)
}

func (m *Module) younger(other *Module) *Module {
	if other.id > m.id {
		return other
	}
	return m
}

func (m *Module) add(g grant) {
	m.loader.system.moduleMu.Lock()
	defer m.loader.system.moduleMu.Unlock()
	if m.grants == nil {
		m.grants = map[grant]struct{}{}
	}
	m.grants[g] = struct{}{}
}

func (m *Module) granted(to *Module, pkg string) bool {
	m.loader.system.moduleMu.RLock()
	defer m.loader.system.moduleMu.RUnlock()
	has := func(keeper *Module, to uint64) bool {
		_, ok := keeper.grants[grant{m.id, to, pkg}]
		return ok
	}
	return has(m, everyModule) || to != nil && (has(m.younger(to), to.id) || !to.IsNamed() && has(m, everyUnnamedModule))
}
