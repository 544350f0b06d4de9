package pack

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/modules"
)

const baseModule = "java.base"

type module struct {
	*classfile.Module
	source   *classpath.Source
	entries  []classpath.Entry
	packages []string // those that have classes
}

// jdkModules are those of a JDK's image.
type jdkModules struct {
	image     *classpath.Image
	modules   map[string]*module
	byPackage map[string]string
}

func readModules(image *classpath.Image) (*jdkModules, error) {
	j := &jdkModules{image, map[string]*module{}, map[string]string{}}
	for _, name := range image.Modules() {
		source, ok := image.Module(name)
		if !ok {
			continue
		}
		m, err := readModule(source)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", source, err)
		}
		j.modules[name] = m
		for _, pkg := range m.packages {
			j.byPackage[pkg] = name
		}
	}
	if _, ok := image.Find(baseModule, "sun/nio/fs/LinuxFileSystem.class"); !ok {
		return nil, errors.New("the JDK is not one for Linux; unpack one that is, and name it with --java-home")
	}
	return j, nil
}

func readModule(source *classpath.Source) (*module, error) {
	declared, err := modules.Declared(source)
	if err != nil {
		return nil, err
	}
	m := &module{Module: declared.Module, source: source}
	m.entries, err = source.Entries()
	packages := map[string]bool{}
	for _, e := range m.entries {
		if strings.HasSuffix(e.Name(), ".class") && strings.Contains(e.Name(), "/") {
			packages[path.Dir(e.Name())] = true
		}
	}
	m.packages = slices.Sorted(maps.Keys(packages))
	return m, err
}

// require adds a module and what it requires.
func (j *jdkModules) require(kept map[string]bool, name string) {
	if m := j.modules[name]; m != nil && !kept[name] {
		kept[name] = true
		for _, r := range m.Requires {
			j.require(kept, r.Module)
		}
	}
}

// requireNamed takes the values of an option such as --add-modules.
func (j *jdkModules) requireNamed(kept map[string]bool, lists []string) error {
	for _, list := range lists {
		for name := range strings.SplitSeq(list, ",") {
			switch name = strings.TrimSpace(name); {
			case name == "ALL-SYSTEM" || name == "ALL-DEFAULT":
				for name := range j.modules {
					j.require(kept, name)
				}
			case name != "" && name != "ALL-MODULE-PATH" && j.modules[name] == nil:
				return fmt.Errorf("the JDK has no module %s; gojvm --list-modules shows those that it has", name)
			default:
				j.require(kept, name)
			}
		}
	}
	return nil
}

// addProviders adds the modules that provide a service which the kept ones use, and that require no
// others: locales, charsets, ciphers and their like. No class names them, and without them a program
// would not fail but behave differently. The JDK's tools are left out.
func (j *jdkModules) addProviders(kept map[string]bool) {
	isWanted := func(p classfile.ModuleProvide) bool {
		return !strings.Contains(p.Service, "Tool") && !strings.HasPrefix(p.Service, "javax/tools/") &&
			slices.ContainsFunc(slices.Collect(maps.Keys(kept)), func(user string) bool { return slices.Contains(j.modules[user].Uses, p.Service) })
	}
	for before := 0; len(kept) > before; {
		before = len(kept)
		for name, m := range j.modules {
			if slices.ContainsFunc(m.Provides, isWanted) && !slices.ContainsFunc(m.Requires, func(r classfile.ModuleRequire) bool { return !kept[r.Module] }) {
				kept[name] = true
			}
		}
	}
}
