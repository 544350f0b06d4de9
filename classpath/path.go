package classpath

import (
	"errors"
	"io/fs"
	"slices"
	"sync"
)

// Options configure a [Path].
type Options struct {
	// Release is the Java feature release, such as 17, for which multi-release
	// jars are read. Below 9 their versioned entries are ignored.
	Release int
	// FS is where names are looked up. Nil means the host's file system.
	FS fs.FS
	// Snapshot reads each jar into memory, so that its file may be overwritten
	// while the path is in use.
	Snapshot bool
	// JarIndex follows a jar's META-INF/INDEX.LIST in place of its Class-Path, as JDK 17 and earlier do.
	JarIndex bool
}

// A Path is an ordered list of sources in which the first match wins. A lookup
// costs the same however many jars there are; directories, whose content may
// change, are asked each time. A Path may be appended to while it is in use.
type Path struct {
	release  int
	jarIndex bool
	files    fileSystem

	appending sync.Mutex         // held while files are opened; lookups go on meanwhile
	seen      map[string]bool    // resolved names
	archives  map[string]*Source // opened for what is nested in them
	closed    bool

	mu      sync.RWMutex
	sources []*Source
	skipped []*Error
	index   pathIndex
}

// NewPath returns an empty path.
func NewPath(opts Options) *Path {
	return &Path{release: opts.Release, jarIndex: opts.JarIndex, files: fileSystem{opts.FS, opts.Snapshot}, seen: map[string]bool{}}
}

// OpenPath opens a class path as given to "java -cp"; see [Path.AppendList].
func OpenPath(list string, opts Options) *Path {
	p := NewPath(opts)
	p.AppendList(list)
	return p
}

// Release returns the Java release that the path reads multi-release jars for.
func (p *Path) Release() int { return p.release }

// Append adds sources to the end, as the path's release sees them. Their
// Class-Path headers are not followed. The path closes them when it is closed.
func (p *Path) Append(sources ...*Source) {
	p.appending.Lock()
	defer p.appending.Unlock()
	for _, s := range sources {
		p.add(s)
	}
}

func (p *Path) add(s *Source) {
	if p.closed {
		_ = s.Close() // only ever read
		return
	}
	s = s.ForRelease(p.release)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sources = append(p.sources, s)
}

// Sources returns the sources in search order.
func (p *Path) Sources() []*Source {
	p.mu.RLock()
	defer p.mu.RUnlock()
	return slices.Clone(p.sources)
}

// Skipped returns why elements were left out. java skips them silently, but
// they often explain a missing class. An absent file matches [fs.ErrNotExist];
// absent files that only a Class-Path header names are not reported.
func (p *Path) Skipped() []*Error {
	p.mu.RLock()
	defer p.mu.RUnlock()
	return slices.Clone(p.skipped)
}

// Find returns the first entry with that name.
func (p *Path) Find(name string) (Entry, bool) {
	for c := p.search(name); ; {
		s := c.next()
		if s == nil {
			return Entry{}, false
		}
		if e, ok := s.Find(name); ok {
			return e, true
		}
	}
}

// FindAll returns every entry with that name, in search order.
func (p *Path) FindAll(name string) []Entry {
	var all []Entry
	c := p.search(name)
	for s := c.next(); s != nil; s = c.next() {
		if e, ok := s.Find(name); ok {
			all = append(all, e)
		}
	}
	return all
}

// ReadFile returns the content of the first entry with that name. If there is
// none, the error matches [fs.ErrNotExist].
func (p *Path) ReadFile(name string) ([]byte, error) {
	e, ok := p.Find(name)
	if !ok {
		return nil, located(name, fs.ErrNotExist)
	}
	return e.Read()
}

// Close closes every source.
func (p *Path) Close() error {
	p.appending.Lock()
	defer p.appending.Unlock()
	p.closed = true
	var errs []error
	for _, s := range p.Sources() {
		errs = append(errs, s.Close())
	}
	for _, s := range p.archives {
		errs = append(errs, s.Close())
	}
	return errors.Join(errs...)
}
