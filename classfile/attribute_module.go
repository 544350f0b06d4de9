package classfile

// A Module is a module declaration. Module names have dots; package and class
// names are in internal form.
type Module struct {
	Name           string
	Flags          Flags
	Version        string
	Requires       []ModuleRequire
	Exports, Opens []ModuleExport
	Uses           []string
	Provides       []ModuleProvide
}

// A ModuleRequire is a requires directive.
type ModuleRequire struct {
	Module  string
	Flags   Flags
	Version string // compiled against; may be ""
}

// A ModuleExport is an exports or opens directive.
type ModuleExport struct {
	Package string
	Flags   Flags
	To      []string // empty if it is unqualified
}

// A ModuleProvide is a provides directive.
type ModuleProvide struct {
	Service string
	With    []string
}

// Module returns the Module attribute (JVMS §4.7.25), or nil.
func (c *Class) Module() (*Module, error) {
	return decodeNamed(c.AttributeTable, "Module", (*decoder).module)
}

// ModulePackages returns the internal names of a module's packages (JVMS §4.7.26).
func (c *Class) ModulePackages() ([]string, error) {
	return decodeNamed(c.AttributeTable, "ModulePackages", (*decoder).packageNames)
}

// ModuleMainClass returns the internal name of a module's main class (JVMS §4.7.27).
func (c *Class) ModuleMainClass() string { return c.Pool.ClassName(c.index("ModuleMainClass")) }

func (d *decoder) packageNames() []string { return list(d, (*decoder).packageName) }

func (d *decoder) module() *Module {
	return &Module{
		Name:     d.moduleName(),
		Flags:    d.flags(),
		Version:  d.optional((*decoder).utf8),
		Requires: list(d, (*decoder).moduleRequire),
		Exports:  list(d, (*decoder).moduleExport),
		Opens:    list(d, (*decoder).moduleExport),
		Uses:     d.classNames(),
		Provides: list(d, (*decoder).moduleProvide),
	}
}

func (d *decoder) moduleRequire() ModuleRequire {
	return ModuleRequire{d.moduleName(), d.flags(), d.optional((*decoder).utf8)}
}

func (d *decoder) moduleExport() ModuleExport {
	return ModuleExport{d.packageName(), d.flags(), list(d, (*decoder).moduleName)}
}

func (d *decoder) moduleProvide() ModuleProvide {
	return ModuleProvide{d.className(), d.classNames()}
}
