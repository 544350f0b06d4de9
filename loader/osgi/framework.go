// Package osgi resolves OSGi bundles and gives each a class loader that searches as a framework's does.
//
// It is the module layer of OSGi Core Release 8, whose sections it cites, and no more: there is no
// life cycle and no service registry. All bundles are installed and resolved at once, by [Open] or [Install].
// Everything is safe for concurrent use.
package osgi

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/osgi/internal/bundle"
	"github.com/gojvm/gojvm/loader/osgi/internal/header"
	"github.com/gojvm/gojvm/loader/osgi/internal/resolver"
)

// Options are the framework's launching properties. Each text has the syntax of the property it is named after.
type Options struct {
	// BootDelegation lists the packages that every bundle first asks Parent for, as in "javax.sql,com.sun.*".
	BootDelegation string
	// Parent serves java.* and boot delegation. Nil means the platform loader.
	Parent *loader.Loader
	// SystemPackagesExtra is what the system bundle exports besides the JDK's packages and the
	// framework's API, written like Export-Package. The app loader supplies the classes.
	SystemPackagesExtra string
	// SystemCapabilitiesExtra is what it provides besides osgi.ee and osgi.native, written like Provide-Capability.
	SystemCapabilitiesExtra string
	// SystemPackages, if set, replaces the JDK's packages and the framework's API among those exports.
	SystemPackages string
	// OSName and Processor are what Bundle-NativeCode and osgi.native are matched against. The default is the host's.
	OSName, Processor string
}

// A Framework is a set of bundles and the wires between them.
type Framework struct {
	system         *loader.System
	parent         *loader.Loader
	bootDelegation []string
	bundles        []*Bundle
	wiring         *resolver.Wiring
}

// Open installs the bundles that lie directly in dir, in the order of their file names, and resolves them.
// A bundle is a .jar file or a folder with a manifest. One that cannot be read, installed or
// resolved is no error here; see [Bundle.Err].
func Open(system *loader.System, dir string, opts Options) (*Framework, error) {
	files, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var bundles []*Bundle
	for _, file := range files {
		name := filepath.Join(dir, file.Name())
		if !isBundleFile(name) {
			continue
		}
		b := &Bundle{location: name}
		b.source, b.refusal = classpath.Open(name)
		bundles = append(bundles, b)
	}
	if bundles == nil {
		return nil, fmt.Errorf("%s holds no bundles: no .jar file, and no folder with a manifest", dir)
	}
	return newFramework(system, bundles, opts)
}

func isBundleFile(name string) bool {
	if strings.EqualFold(filepath.Ext(name), ".jar") {
		return true
	}
	_, err := fs.Stat(os.DirFS(name), "META-INF/MANIFEST.MF")
	return err == nil
}

// Install is like [Open] for the given jars and folders, in that order. They become the framework's to close.
func Install(system *loader.System, sources []*classpath.Source, opts Options) (*Framework, error) {
	var bundles []*Bundle
	for _, source := range sources {
		bundles = append(bundles, &Bundle{location: source.Location(), source: source})
	}
	return newFramework(system, bundles, opts)
}

func newFramework(system *loader.System, bundles []*Bundle, opts Options) (*Framework, error) {
	f := &Framework{
		system:         system,
		parent:         cmp.Or(opts.Parent, system.Platform()),
		bootDelegation: header.List(opts.BootDelegation),
		bundles:        append([]*Bundle{{}}, bundles...),
	}
	if err := f.resolve(opts); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	for _, b := range f.bundles {
		if !b.IsFragment() {
			b.loader = system.NewLoader(b.String(), f.parent, policy{b})
		}
	}
	return f, nil
}

func (f *Framework) resolve(opts Options) (err error) {
	for _, pattern := range f.bootDelegation {
		if strings.ContainsAny(strings.TrimSuffix(pattern, "*"), "*/;: ") {
			return fmt.Errorf("boot delegation: %q is not a pattern like a.b, a.* or *; separate several with commas", pattern)
		}
	}
	declared := make([]*bundle.Bundle, len(f.bundles))
	installed := map[string]*Bundle{}
	for id, b := range f.bundles {
		if b.framework, b.id = f, id; id == 0 {
			continue
		}
		b.readManifest()
		if twin := installed[b.String()]; b.refusal == nil && twin != nil {
			b.refusal = fmt.Errorf("%s has the same name and version", twin.location)
		}
		if declared[id] = b.declared; b.refusal == nil {
			installed[b.String()] = b
		} else {
			declared[id] = &bundle.Bundle{} // keeps its id, and offers nothing
		}
	}
	if declared[0], err = describeSystem(f.system, declared[1:], opts); err != nil {
		return fmt.Errorf("system bundle: %w", err)
	}
	f.bundles[0].declared = declared[0]
	f.wiring, err = resolver.Resolve(declared)
	return err
}

// Bundles returns every bundle by id, the system bundle first.
func (f *Framework) Bundles() []*Bundle { return slices.Clone(f.bundles) }

// Find returns the bundle "name" or "name:version". The version may be left out only if there is just one.
func (f *Framework) Find(identity string) (*Bundle, error) {
	name, text, hasVersion := strings.Cut(identity, ":")
	version, err := header.ParseVersion(text)
	if err != nil {
		return nil, fmt.Errorf("bundle %s: %w", name, err)
	}
	var matches, similar []*Bundle
	for _, b := range f.bundles {
		switch {
		case b.Name() == name && (!hasVersion || b.declared.Version == version):
			matches = append(matches, b)
		case strings.Contains(strings.ToLower(b.Name()+" "+filepath.Base(b.location)), strings.ToLower(name)):
			similar = append(similar, b)
		}
	}
	if slices.ContainsFunc(matches, (*Bundle).Installed) {
		matches = slices.DeleteFunc(matches, func(b *Bundle) bool { return !b.Installed() })
	}
	switch {
	case len(matches) > 1 && matches[0].Installed():
		return nil, fmt.Errorf("there are several versions of bundle %s; name one of %s", name, listBundles(matches))
	case len(matches) > 0:
		return matches[0], nil
	case len(similar) > 0:
		return nil, fmt.Errorf("no bundle is named %s; did you mean %s?", identity, listBundles(similar))
	}
	return nil, fmt.Errorf("no bundle is named %s; there are %s", identity, listBundles(f.bundles))
}

func listBundles(bundles []*Bundle) string {
	const most = 8
	var names []string
	for _, b := range bundles[:min(len(bundles), most)] {
		names = append(names, b.String())
	}
	if len(bundles) > most {
		names = append(names, fmt.Sprintf("and %d more", len(bundles)-most))
	}
	return strings.Join(names, ", ")
}

// BundleOf returns the bundle that a loader belongs to, or nil.
func BundleOf(l *loader.Loader) *Bundle {
	p, _ := l.Policy().(policy)
	return p.bundle
}

// Close releases the bundles' files. Classes that are already loaded stay usable.
func (f *Framework) Close() error {
	var errs []error
	for _, b := range f.bundles {
		errs = append(errs, b.close())
	}
	return errors.Join(errs...)
}
