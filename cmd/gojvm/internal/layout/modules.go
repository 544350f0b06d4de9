package layout

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/loader"
)

// Modules are java's options for the boot layer of a system that does not run.
type Modules struct {
	ModulePath string
	MainModule string // MODULE or MODULE/CLASS
	AddModules []string
	AddExports []string // MODULE/PACKAGE=TARGET,...; to link against a package, opening it is the same
	AddReads   []string // MODULE=TARGET,...
}

// Configure sets the options with which the system resolves its modules.
func (m *Modules) Configure(opts *loader.Options) {
	opts.ModulePath, opts.AddModules = m.ModulePath, m.AddModules
	opts.MainModule, _, _ = strings.Cut(m.MainModule, "/")
}

// WithManifest adds the Add-Exports and Add-Opens of an executable jar.
func (m Modules) WithManifest(jar *classpath.Source) Modules {
	manifest, _ := jar.Manifest() // a broken one says nothing
	m.AddExports = slices.Clip(m.AddExports)
	for _, pkg := range strings.Fields(manifest.Get("Add-Exports") + " " + manifest.Get("Add-Opens")) {
		if strings.Count(pkg, "/") == 1 {
			m.AddExports = append(m.AddExports, pkg+"="+allUnnamed)
		}
	}
	return m
}

const allUnnamed = "ALL-UNNAMED"

// Apply adds the exports and reads to a system. As in java, an unknown module or package is only a warning.
func (m *Modules) Apply(system *loader.System) (warnings []string, err error) {
	named := map[string]*loader.Module{}
	for l := range system.Loaders() {
		for _, module := range l.Modules() {
			named[module.Name()] = module
		}
	}
	for i, option := range slices.Concat(m.AddExports, m.AddReads) {
		source, targets, _ := strings.Cut(option, "=")
		name, pkg, _ := strings.Cut(source, "/")
		if exports := i < len(m.AddExports); name == "" || targets == "" || exports == (pkg == "") {
			return nil, fmt.Errorf("%q is not MODULE/PACKAGE=TARGET, as --add-exports and --add-opens take, or MODULE=TARGET, as --add-reads does", option)
		}
		for target := range strings.SplitSeq(targets, ",") {
			if err := grant(named[name], pkg, target, named[target]); err != nil && len(named) > 0 {
				warnings = append(warnings, fmt.Sprintf("%s has no effect: %v", option, err))
			}
		}
	}
	return warnings, nil
}

// grant makes one module export a package to another or, if there is no package, read it.
func grant(from *loader.Module, pkg, target string, to *loader.Module) error {
	switch {
	case from == nil || to == nil && target != allUnnamed:
		return errUnknownModule
	case pkg == "" && to == nil:
		from.AddReadsAllUnnamed()
	case pkg == "":
		from.AddReads(to)
	case from.Loader().System().JDK().APIOnly() && !slices.Contains(from.Packages(), strings.ReplaceAll(pkg, ".", "/")): // its internals are assumed
	case to == nil:
		return from.AddExportsToAllUnnamed(pkg)
	default:
		return from.AddExports(pkg, to)
	}
	return nil
}

var errUnknownModule = errors.New("it names a module that is not in the boot layer")

// FindJDK is classpath.FindJDK, and then the older release that --release asks for, if it is not 0.
func FindJDK(home string, release int) (*classpath.JDK, error) {
	jdk, err := classpath.FindJDK(home)
	switch {
	case release == 0:
		return jdk, err
	case err != nil:
		return nil, errors.New("--release needs a JDK: " + err.Error()) // so that it is not done without one
	}
	return jdk.ForRelease(release)
}

// applyJavaOptions does what the VM does at its start, and names the options whose effect cannot be known.
func (l *Layout) applyJavaOptions() error {
	modules := l.opts.Modules
	if l.executable != nil {
		modules = modules.WithManifest(l.executable)
	}
	warnings, err := modules.Apply(l.System)
	l.Warnings = append(l.Warnings, warnings...)
	for _, name := range []string{"java.system.class.loader", "java.endorsed.dirs"} {
		if l.opts.Properties[name] != "" {
			l.Warnings = append(l.Warnings, "-D"+name+" changes which classes java finds, and is not followed here")
		}
	}
	return err
}
