// Package modules finds and resolves modules as java.lang.module does at the start of a VM, without running it.
package modules

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/properties"
)

// The values of Error.Kind.
const (
	FindException               = "java.lang.module.FindException"
	ResolutionException         = "java.lang.module.ResolutionException"
	LayerInstantiationException = "java.lang.LayerInstantiationException"
)

// An Error is why the VM would not start.
type Error struct {
	Kind, Message string
	Module        string // that is at fault, or else its file
	Target        string // the module, package or service that is concerned
	Location      string // of Module
}

func (e *Error) Error() string { return e.Kind + ": " + e.Message }

// A Descriptor is a module that can be resolved. Packages are in internal form.
type Descriptor struct {
	*classfile.Module
	Source    *classpath.Source
	Packages  []string
	MainClass string
	Automatic bool
	byDefault bool // it is a root module for code on the class path
}

// InJDK reports whether the module is one of the JDK's.
func (d *Descriptor) InJDK() bool { return d.Source.Kind() == classpath.Module }

func (d *Descriptor) errorf(kind, target, format string, args ...any) *Error {
	return &Error{kind, fmt.Sprintf(format, args...), d.Name, classfile.BinaryName(target), d.Source.Location()}
}

// InfoFile is the name of a module's descriptor.
const InfoFile = "module-info.class"

// Declared reads the module-info.class of a source.
func Declared(source *classpath.Source) (*Descriptor, error) {
	data, err := source.ReadFile(InfoFile)
	if err != nil {
		return nil, err
	}
	file, err := classfile.Parse(data)
	if err != nil {
		return nil, err
	}
	d := &Descriptor{Source: source, MainClass: file.ModuleMainClass()}
	if d.Module, err = file.Module(); d.Module == nil {
		return nil, cmp.Or(err, errors.New(InfoFile+" declares no module"))
	}
	if d.Packages, err = file.ModulePackages(); err != nil {
		return nil, err
	}
	const doNotResolveByDefault = 1 // incubator modules set it
	resolution, _ := file.Attribute("ModuleResolution")
	d.byDefault = d.InJDK() && slices.ContainsFunc(d.Exports, func(e classfile.ModuleExport) bool { return len(e.To) == 0 }) &&
		(len(resolution.Data) != 2 || resolution.Data[1]&doNotResolveByDefault == 0)
	return d, nil
}

// namedPackages returns the packages that the directives name.
func (d *Descriptor) namedPackages() (packages []string) {
	for _, export := range slices.Concat(d.Exports, d.Opens) {
		packages = append(packages, export.Package)
	}
	for _, provide := range d.Provides {
		for _, class := range provide.With {
			packages = append(packages, path.Dir(class))
		}
	}
	return packages
}

// InImage returns the modules of a JDK, by name.
func InImage(image *classpath.Image) (map[string]*Descriptor, error) {
	all := map[string]*Descriptor{}
	for _, name := range image.Modules() {
		source, found := image.Module(name)
		if !found {
			return nil, fmt.Errorf("module %s has no %s", name, InfoFile)
		}
		d, err := Declared(source)
		if err != nil {
			return nil, fmt.Errorf("module %s: %w", name, err)
		}
		// ModulePackages may be left out if the directives name every package.
		d.Packages = slices.Compact(slices.Sorted(slices.Values(append(d.Packages, d.namedPackages()...))))
		all[name] = d
	}
	return all, nil
}

// describe reads a jar or folder of the module path.
func describe(source *classpath.Source) (d *Descriptor, err error) {
	if _, declared := source.Find(InfoFile); !declared {
		return automatic(source)
	}
	if d, err = Declared(source); err != nil {
		return nil, err
	}
	if d.Packages == nil {
		if d.Packages, err = packagesIn(source, true); err != nil {
			return nil, err
		}
	}
	slices.Sort(d.Packages)
	for _, pkg := range d.namedPackages() {
		if !d.holds(pkg) {
			return nil, fmt.Errorf("Package %s not found in module", classfile.BinaryName(pkg)) //nolint:staticcheck // java's words
		}
	}
	return d, nil
}

func (d *Descriptor) holds(pkg string) bool {
	_, found := slices.BinarySearch(d.Packages, pkg)
	return found
}

// packagesIn returns, sorted, the folders that have classes or, for a declared module, any files.
func packagesIn(source *classpath.Source, resourcesToo bool) (packages []string, err error) {
	entries, err := source.Entries()
	for _, e := range entries {
		isClass := strings.HasSuffix(e.Name(), ".class")
		switch pkg := path.Dir(e.Name()); {
		case e.IsDir() || !isClass && !resourcesToo:
		case pkg == "." && isClass && e.Name() != InfoFile:
			return nil, fmt.Errorf("%s found in top-level directory (unnamed package not allowed in module)", e.Name())
		case !strings.Contains(pkg, ".") && illegalPart(classfile.BinaryName(pkg)) == nil:
			packages = append(packages, classfile.EncodeString(pkg))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(packages))), err
}

// reserved are the words that no Java identifier may be, between spaces.
const reserved = " abstract assert boolean break byte case catch char class const continue default do double else enum extends false final finally" +
	" float for goto if implements import instanceof int interface long native new null package private protected public return short" +
	" static strictfp super switch synchronized this throw throws transient true try void volatile while _ "

// illegalPart says which part of a dotted name is no Java identifier, if any.
func illegalPart(name string) error {
	for part := range strings.SplitSeq(name, ".") {
		if part == "" || part[0] >= '0' && part[0] <= '9' || strings.Contains(reserved, " "+part+" ") ||
			strings.ContainsFunc(part, func(c rune) bool { return c < 0x80 && c != '_' && c != '$' && !isAlphanumeric(c) }) {
			return fmt.Errorf("'%s' is not a Java identifier", part)
		}
	}
	return nil
}

func isAlphanumeric(c rune) bool { return c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' }

// automatic derives a module from a plain jar, as ModuleFinder.of specifies.
func automatic(source *classpath.Source) (*Descriptor, error) {
	manifest, err := source.Manifest()
	if err != nil {
		return nil, err
	}
	d := &Descriptor{Module: &classfile.Module{}, Source: source, Automatic: true, MainClass: classfile.InternalName(manifest.Get("Main-Class"))}
	stem := strings.TrimSuffix(filepath.Base(source.Location()), ".jar")
	if at := regexp.MustCompile(`-\d+(\.|$)`).FindStringIndex(stem); at != nil {
		stem, d.Version = stem[:at[0]], stem[at[0]+1:]
	}
	d.Name = cmp.Or(manifest.Get("Automatic-Module-Name"), strings.Join(strings.FieldsFunc(stem, func(c rune) bool { return !isAlphanumeric(c) }), "."))
	if err := illegalPart(d.Name); err != nil {
		return nil, fmt.Errorf("%s: Invalid module name: %w", d.Name, err)
	}
	if d.Packages, err = packagesIn(source, false); err != nil {
		return nil, err
	}
	for _, pkg := range d.Packages {
		d.Exports = append(d.Exports, classfile.ModuleExport{Package: pkg})
	}
	const folder = "META-INF/services"
	files, err := source.FilesBelow(folder)
	for _, file := range files {
		if path.Dir(file) != folder || illegalPart(path.Base(file)) != nil {
			continue
		}
		data, err := source.ReadFile(file)
		if err != nil {
			return nil, err
		}
		provide := classfile.ModuleProvide{Service: classfile.InternalName(path.Base(file))}
		for _, name := range properties.Providers(data) {
			if !d.holds(path.Dir(classfile.InternalName(name))) {
				return nil, fmt.Errorf("Provider class %s not in module", name) //nolint:staticcheck // java's words
			}
			provide.With = append(provide.With, classfile.InternalName(name))
		}
		if provide.With != nil {
			d.Provides = append(d.Provides, provide)
		}
	}
	return d, err
}
