package osgi

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/osgi/internal/bundle"
)

// A Bundle is a jar or folder in a [Framework], or the system bundle, which stands for the JDK and the class path.
type Bundle struct {
	framework *Framework
	id        int
	location  string
	source    *classpath.Source // nil for the system bundle, and if it cannot be read
	declared  *bundle.Bundle
	refusal   error // why it is not installed
	loader    *loader.Loader

	explained sync.Once
	err       *ResolveError

	// The class path is opened at first use, since embedded jars may have to be inflated.
	opened     sync.Once
	path       *classpath.Path
	unreadable []error // entries of the class path
}

// ID returns the position in the order of installation. The system bundle's is 0.
func (b *Bundle) ID() int { return b.id }

// Name returns the symbolic name, or the file's name if the manifest has none.
func (b *Bundle) Name() string { return b.declared.Name }

// Version returns the version in full, as in "1.2.0".
func (b *Bundle) Version() string { return b.declared.Version.String() }

// String returns "name:version", which is also the name of the bundle's loader.
func (b *Bundle) String() string { return b.declared.String() }

// Location names the jar or folder. It is empty for the system bundle.
func (b *Bundle) Location() string { return b.location }

// IsFragment reports whether the bundle has a Fragment-Host.
func (b *Bundle) IsFragment() bool { return b.declared.Host != nil }

// Installed reports whether a framework would accept the bundle: it can be read,
// its manifest is valid, and no earlier bundle has its name and version.
func (b *Bundle) Installed() bool { return b.refusal == nil }

// Resolved reports whether the bundle's requirements are met; for a fragment, whether it is attached to a host.
func (b *Bundle) Resolved() bool { return b.Installed() && b.framework.wiring.Resolved(b.id) }

// Loader returns the bundle's class loader, whose sources include those of its fragments.
// That of an unresolved bundle finds nothing, and a fragment has none.
func (b *Bundle) Loader() *loader.Loader { return b.loader }

// Fragments returns the attached fragments, in the order in which they are searched.
func (b *Bundle) Fragments() (fragments []*Bundle) {
	for _, id := range b.framework.wiring.Fragments(b.id) {
		fragments = append(fragments, b.framework.bundles[id])
	}
	return fragments
}

// A Wire ties a requirement to the bundle that meets it.
type Wire struct {
	Header      string // that states the requirement, such as "Import-Package" or "Fragment-Host"
	Requirement string // the header with the clause, as in `Import-Package: a.b;version="[1,2)"`
	Name        string // of the package or bundle, or the namespace of any other capability
	Version     string // of the package or bundle
	Provider    *Bundle
}

// Wires returns the wires to other bundles in manifest order, then those of attached fragments, then
// the dynamic imports made so far. A fragment's own wires are those to its hosts.
func (b *Bundle) Wires() (wires []Wire) {
	for _, w := range b.framework.wiring.Wires(b.id) {
		wire := Wire{Header: w.Requirement.Header, Requirement: w.Requirement.String(),
			Name: w.Capability.Namespace, Provider: b.framework.bundles[w.Provider]}
		if strings.HasPrefix(wire.Name, "osgi.wiring.") {
			wire.Name, wire.Version = w.Capability.Name, w.Capability.Version.String()
		}
		wires = append(wires, wire)
	}
	return wires
}

func (b *Bundle) readManifest() {
	var manifest, supplement *classpath.Manifest
	if b.refusal == nil {
		manifest, b.refusal = b.wholeManifest()
	}
	if b.refusal == nil {
		supplement, b.refusal = b.readSupplement()
	}
	get := func(name string) string {
		if value, ok := supplement.Lookup(name); ok && (name == "Import-Package" || name == "Require-Capability") {
			return value
		}
		return manifest.Get(name)
	}
	var err error
	if b.declared, err = bundle.Parse(get, filepath.Base(b.location)); b.refusal == nil {
		b.refusal = err
	}
}

// wholeManifest keeps a last header that has no line end. The JDK drops it, but frameworks have their own readers.
func (b *Bundle) wholeManifest() (*classpath.Manifest, error) {
	manifest, err := b.source.Manifest()
	if data, _ := b.source.ReadFile("META-INF/MANIFEST.MF"); err == nil && len(data) > 0 && data[len(data)-1] != '\n' {
		if whole, err := classpath.ParseManifest(append(data, '\n')); err == nil {
			return whole, nil
		}
	}
	return manifest, err
}

// readSupplement returns the manifest by which a multi-release bundle adapts its requirements to the JDK (§3.9.4).
func (b *Bundle) readSupplement() (*classpath.Manifest, error) {
	entry, found := b.source.ForRelease(b.framework.system.Release()).Find("OSGI-INF/MANIFEST.MF")
	if !found || entry.RealName() == entry.Name() {
		return nil, nil
	}
	data, err := entry.Read()
	if err != nil {
		return nil, err
	}
	manifest, err := classpath.ParseManifest(data)
	if err != nil {
		return nil, &classpath.Error{Location: entry.Location(), Err: err}
	}
	return manifest, nil
}

// classPath returns the entries of Bundle-ClassPath that exist.
func (b *Bundle) classPath() *classpath.Path {
	b.opened.Do(func() {
		b.path = classpath.NewPath(classpath.Options{Release: b.framework.system.Release()})
		if b.source == nil {
			return
		}
		seen := map[string]bool{}
		for _, entry := range b.declared.ClassPath {
			if entry = path.Clean("/" + entry)[1:]; !seen[entry] {
				seen[entry] = true
				b.openEntry(entry)
			}
		}
	})
	return b.path
}

// openEntry adds an entry to the class path. What the host lacks, a fragment may supply (§3.9.1).
func (b *Bundle) openEntry(entry string) {
	if entry == "" {
		b.path.Append(b.source)
		return
	}
	for _, holder := range append([]*Bundle{b}, b.Fragments()...) {
		source, err := holder.source.Sub(entry)
		if err == nil {
			b.path.Append(source)
			return
		}
		if !errors.Is(err, fs.ErrNotExist) {
			b.unreadable = append(b.unreadable, err)
		}
	}
}

func (b *Bundle) close() error {
	b.opened.Do(func() { b.path = classpath.NewPath(classpath.Options{}) })
	if b.source == nil {
		return nil
	}
	return errors.Join(b.path.Close(), b.source.Close())
}
