package osgi

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/osgi/internal/bundle"
	"github.com/gojvm/gojvm/loader/osgi/internal/header"
)

// describeSystem makes the system bundle, given the others.
func describeSystem(system *loader.System, others []*bundle.Bundle, opts Options) (*bundle.Bundle, error) {
	exported, imported := map[string]bool{}, map[string]bool{}
	for _, b := range others {
		for _, c := range b.Capabilities {
			exported[c.Name] = exported[c.Name] || c.Namespace == bundle.PackageNamespace
		}
		for _, r := range b.Requirements {
			imported[r.Name] = imported[r.Name] || r.Namespace == bundle.PackageNamespace
		}
	}
	var exports []string
	var err error
	switch {
	case system.Image() != nil:
		exports, err = moduleExports(system.Image())
	case system.JDK() != nil:
		exports, err = java8Exports(system.BootPath())
	default: // with no JDK to ask, assume that it has whatever looks like its own
		for _, name := range slices.Sorted(maps.Keys(imported)) {
			if imported[name] && !exported[name] && hasPrefix(name, "java.", "javax.", "org.w3c.dom", "org.xml.sax", "org.ietf.", "jdk.", "sun.", "com.sun.") {
				exports = append(exports, name)
			}
		}
	}
	if err != nil {
		return nil, err
	}
	// The API's classes are the user's to supply: on the class path or else, here unlike in a framework, as a bundle.
	_, onClassPath := system.ClassPath().Find("org/osgi/framework/Bundle.class")
	for _, clause := range header.List(bundle.FrameworkAPI) {
		if name, _, _ := strings.Cut(clause, ";"); onClassPath || !exported[name] {
			exports = append(exports, clause)
		}
	}
	if opts.SystemPackages != "" {
		exports = []string{opts.SystemPackages}
	}
	capabilities := []string{bundle.NativeCapability(cmp.Or(opts.OSName, runtime.GOOS), cmp.Or(opts.Processor, runtime.GOARCH)), bundle.FrameworkServices, opts.SystemCapabilitiesExtra}
	return bundle.System(system.Release(), strings.Join(append(exports, opts.SystemPackagesExtra), ","), strings.Join(capabilities, ","))
}

func hasPrefix(name string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// moduleExports lists what the JDK's modules export to all. It reads the image,
// and not the boot layer, which a VM that is still starting does not have yet.
func moduleExports(image *classpath.Image) (packages []string, err error) {
	for _, name := range image.Modules() {
		entry, found := image.Find(name, "module-info.class")
		if !found || strings.HasPrefix(name, "jdk.incubator.") {
			continue
		}
		module, err := readModule(entry)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", entry.Location(), err)
		}
		for _, export := range module.Exports {
			if len(export.To) == 0 {
				packages = append(packages, classfile.BinaryName(export.Package))
			}
		}
	}
	return packages, nil
}

func readModule(entry classpath.Entry) (*classfile.Module, error) {
	data, err := entry.Read()
	if err != nil {
		return nil, err
	}
	file, err := classfile.Parse(data)
	if err != nil {
		return nil, err
	}
	module, err := file.Module()
	return cmp.Or(module, &classfile.Module{}), err
}

// java8Exports lists the standard packages of a JDK that has no modules.
func java8Exports(boot *classpath.Path) ([]string, error) {
	packages := map[string]bool{}
	for _, source := range boot.Sources() {
		entries, err := source.Entries()
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if name := entry.Name(); strings.HasSuffix(name, ".class") && hasPrefix(name, "java/", "javax/", "org/w3c/", "org/xml/", "org/ietf/", "org/omg/") {
				packages[classfile.BinaryName(path.Dir(name))] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(packages)), nil
}
