package classpath

import (
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"
)

// A Kind tells the sorts of [Source] apart.
type Kind int

// The kinds of source.
const (
	Directory Kind = iota // a directory or an fs.FS
	Jar                   // an archive, nested or not
	JarFolder             // a folder inside an archive
	Module                // a module of the JDK image
)

// A store is what holds the bytes behind one or more sources.
type store interface {
	// find also matches the folder name+"/".
	find(name string) (item, bool)
	// list returns the items whose names start with prefix, a folder or "".
	list(prefix string) ([]item, error)
	appendTo(buf []byte, it item) ([]byte, error)
	open(it item) (io.ReadCloser, error)
	modTime(it item) time.Time
}

// An item is a store's handle on an entry.
type item struct {
	name  string
	size  int64
	index int
}

// A Source is one place that holds classes and resources.
type Source struct {
	place
	store     store
	prefix    string    // the folder of the store that is this source's root
	versions  []string  // the META-INF/versions/N/ folders in force, highest first
	versioned bool      // a folder that counts as a multi-release jar
	listed    listing   // set if only an INDEX.LIST leads to the source
	closer    io.Closer // nil if the source does not own a file
	manifest  func() (*Manifest, error)
}

// A place says where a source is.
type place struct {
	kind     Kind
	location string
	file     string
	nesting  []string
}

func newSource(at place, st store, prefix string) *Source {
	s := &Source{place: at, store: st, prefix: prefix}
	s.manifest = sync.OnceValues(s.readManifest)
	return s
}

// Kind returns the sort of source that s is.
func (s *Source) Kind() Kind { return s.kind }

// Location names the source as its user did: "lib/x.jar", "classes",
// "app.jar!/BOOT-INF/classes" or "jrt:/java.base".
func (s *Source) Location() string { return s.location }

// String returns the location.
func (s *Source) String() string { return s.location }

// File returns the absolute path of the directory, or of the outermost
// archive. It is empty if the source is not in the host's file system.
func (s *Source) File() string { return s.file }

// Nesting returns the entries that lead from the outermost archive to s, such
// as ["BOOT-INF/lib/x.jar"] or ["BOOT-INF/classes/"]. With File, it is what a
// URL is made from.
func (s *Source) Nesting() []string { return slices.Clone(s.nesting) }

func (s *Source) locate(name string) string {
	switch {
	case s.kind == Jar:
		return s.location + "!/" + name
	case strings.HasSuffix(s.location, "/"):
		return s.location + name
	}
	return s.location + "/" + name
}

// Find looks up an entry. As in the JDK, "a/b" also finds the folder "a/b/",
// and an archive has only the folders that it lists.
func (s *Source) Find(name string) (Entry, bool) {
	if !s.listed.covers(name) && name != manifestName {
		return Entry{}, false
	}
	if len(s.versions) > 0 && !strings.HasPrefix(name, metaInf) {
		for _, folder := range s.versions {
			if it, ok := s.store.find(s.prefix + folder + name); ok {
				return Entry{s, it.name[len(s.prefix)+len(folder):], it}, true
			}
		}
	}
	it, ok := s.store.find(s.prefix + name)
	if !ok {
		return Entry{}, false
	}
	return Entry{s, it.name[len(s.prefix):], it}, true
}

// ReadFile returns the content of the named entry. If there is none, the error
// matches [fs.ErrNotExist].
func (s *Source) ReadFile(name string) ([]byte, error) {
	e, ok := s.Find(name)
	if !ok {
		return nil, located(s.locate(name), fs.ErrNotExist)
	}
	return e.Read()
}

// Entries lists the files and folders: an archive's in its own order, others
// by name. Each name appears once, as Find would answer it. If part of a
// directory cannot be read, the rest is returned with the error.
func (s *Source) Entries() ([]Entry, error) {
	items, err := s.store.list(s.prefix)
	entries := make([]Entry, 0, len(items))
	for _, it := range items {
		if name := it.name[len(s.prefix):]; name != "" {
			entries = append(entries, Entry{s, name, it})
		}
	}
	if len(s.versions) > 0 {
		entries = s.applyVersions(entries)
	}
	if s.listed != nil {
		entries = slices.DeleteFunc(entries, func(e Entry) bool { return !s.listed.covers(e.name) })
	}
	if err != nil {
		return entries, &Error{s.location, err}
	}
	return entries, nil
}

// FilesBelow returns the full names of the files in a folder and its
// subfolders, in the order of [Source.Entries]. An absent folder has none.
func (s *Source) FilesBelow(folder string) (names []string, err error) {
	sub, err := s.Sub(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer sub.Close()
	entries, err := sub.Entries()
	for _, e := range entries {
		if !e.IsDir() {
			names = append(names, strings.TrimSuffix(folder, "/")+"/"+e.Name())
		}
	}
	return names, err
}

// Manifest returns the parsed META-INF/MANIFEST.MF, or nil if there is none.
// The methods of a nil [Manifest] report that nothing is set. Note that java
// ignores the manifest of a directory.
func (s *Source) Manifest() (*Manifest, error) { return s.manifest() }

func (s *Source) readManifest() (*Manifest, error) {
	data, e, err := s.manifestBytes()
	if data == nil {
		return nil, err
	}
	m, err := ParseManifest(data)
	if err != nil {
		return nil, located(e.Location(), err)
	}
	return m, nil
}

// manifestBytes returns nil if there is no manifest.
func (s *Source) manifestBytes() ([]byte, Entry, error) {
	e, ok := s.manifestEntry()
	if !ok {
		return nil, e, nil
	}
	if err := checkSize("manifest", e.Size(), MaxManifestSize); err != nil {
		return nil, e, located(e.Location(), err)
	}
	data, err := e.Read()
	return data, e, err
}

// manifestEntry ignores the case of the name in a jar, as the JDK does.
func (s *Source) manifestEntry() (Entry, bool) {
	if z, ok := s.store.(*zipStore); ok && s.kind == Jar && z.manifest >= 0 {
		return Entry{s, manifestName, z.item(z.manifest)}, true
	}
	e, ok := s.Find(manifestName)
	return e, ok && !e.IsDir()
}

// Signed reports whether s is a jar with a manifest and signature files. The
// signatures are not checked.
func (s *Source) Signed() bool {
	z, ok := s.store.(*zipStore)
	return ok && s.kind == Jar && z.signed && z.manifest >= 0
}

// Closed reports whether s is an archive, or lies in one, whose file has been closed.
func (s *Source) Closed() bool {
	z, ok := s.store.(*zipStore)
	if !ok {
		return false
	}
	_, err := z.r.ReadAt(make([]byte, 1), 0)
	return errors.Is(err, fs.ErrClosed)
}

// Close releases the file that s was opened from. Later reads from s, and from
// what [Source.Sub] made of it, fail. Closing twice is harmless.
func (s *Source) Close() error {
	if s.closer == nil {
		return nil
	}
	return s.closer.Close()
}
