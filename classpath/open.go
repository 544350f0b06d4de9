package classpath

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Open opens a directory or a jar. Any regular file is tried as a jar, and
// "!/" leads into one: "app.jar!/BOOT-INF/classes", "app.jar!/BOOT-INF/lib/x.jar".
// Entries are seen as they are stored; see [Source.ForRelease].
func Open(name string) (*Source, error) { return OpenFS(nil, name) }

// OpenFS is like [Open] for a name within fsys. A nil fsys is the host's.
func OpenFS(fsys fs.FS, name string) (*Source, error) {
	files := fileSystem{fsys: fsys}
	outer, inner := files.split(name)
	s, err := files.open(outer, files.resolve(outer))
	if err != nil || inner == "" {
		return s, err
	}
	sub, err := s.Sub(inner)
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	sub.closer = s.closer
	return sub, nil
}

// FromFS presents fsys as a directory. The location is its name in messages.
func FromFS(fsys fs.FS, location string) *Source {
	return newSource(place{kind: Directory, location: location}, dirStore{fsys}, "")
}

// NewJar reads a jar of the given size from r, which must allow concurrent
// reads. The location is its name in messages.
func NewJar(r io.ReaderAt, size int64, location string) (*Source, error) {
	return newJar(r, size, place{location: location})
}

func newJar(r io.ReaderAt, size int64, at place) (*Source, error) {
	z, err := openZip(r, size)
	if err != nil {
		return nil, located(at.location, err)
	}
	at.kind = Jar
	return newSource(at, z, ""), nil
}

// Sub opens a folder or a jar within s; "!/" leads further in. A folder of an
// archive needs no entry of its own. A stored jar is read in place and a
// compressed one is inflated into memory. What lies within an archive is valid
// until s is closed; a jar within a directory is a file of its own, and the
// caller closes it. Closing the result never closes s.
func (s *Source) Sub(name string) (*Source, error) {
	first, rest, nested := strings.Cut(name, "!/")
	if _, literal := s.Find(name); literal || !nested {
		return s.child(name)
	}
	outer, err := s.child(first)
	if err != nil || rest == "" {
		return outer, err
	}
	inner, err := outer.Sub(rest)
	if err != nil {
		return nil, errors.Join(err, outer.Close())
	}
	inner.closer = outer.closer
	return inner, nil
}

func (s *Source) child(name string) (*Source, error) {
	name = strings.TrimSuffix(name, "/")
	at := s.place
	at.location = s.locate(name)
	e, found := s.Find(name)
	switch st := s.store.(type) {
	case dirStore:
		if !found {
			break
		}
		if at.file != "" {
			at.file = filepath.Join(at.file, filepath.FromSlash(e.name))
		}
		return openIn(st.fsys, path.Clean(e.name), at, false)
	case *zipStore:
		if found && !e.IsDir() {
			at.nesting = s.nestingOf(e.item.name)
			return st.openNested(e.item, at)
		}
		if prefix := s.prefix + name + "/"; found || st.hasFolder(prefix) {
			at.kind, at.nesting = JarFolder, s.nestingOf(prefix)
			return newSource(at, st, prefix), nil
		}
	}
	return nil, located(at.location, fs.ErrNotExist)
}

// nestingOf returns the way to a member of the archive that holds s.
func (s *Source) nestingOf(member string) []string {
	archives := s.nesting
	if s.kind == JarFolder {
		archives = archives[:len(archives)-1]
	}
	return append(slices.Clip(archives), member)
}

// openIn opens the directory or jar of that name in fsys.
func openIn(fsys fs.FS, name string, at place, snapshot bool) (*Source, error) {
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return nil, located(at.location, err)
	}
	if info.IsDir() {
		sub, err := subDirectory(fsys, name, at.file)
		if err != nil {
			return nil, located(at.location, err)
		}
		at.kind = Directory
		return newSource(at, dirStore{sub}, ""), nil
	}
	file, err := openRandom(fsys, name, info, snapshot)
	if err != nil {
		return nil, located(at.location, err)
	}
	s, err := newJar(file, file.size, at)
	if err != nil {
		_ = file.Close() // nothing was written
		return nil, err
	}
	s.closer = file
	return s, nil
}

func subDirectory(fsys fs.FS, name, hostPath string) (fs.FS, error) {
	if hostPath != "" {
		return hostDir(hostPath), nil
	}
	return fs.Sub(fsys, name)
}

// A randomFile is a file that can be read at any offset, and closed twice.
type randomFile struct {
	io.ReaderAt
	size  int64
	close func() error
}

func (f *randomFile) Close() error { return f.close() }

func openRandom(fsys fs.FS, name string, info fs.FileInfo, snapshot bool) (*randomFile, error) {
	if !info.Mode().IsRegular() { // opening a pipe would wait for ever
		return nil, formatErrorf("not a regular file")
	}
	f, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	if r, ok := f.(io.ReaderAt); ok && !snapshot {
		return &randomFile{r, info.Size(), sync.OnceValue(f.Close)}, nil
	}
	defer f.Close()
	if err := checkSize("file in memory", info.Size(), MaxInflatedArchiveSize); err != nil {
		return nil, err
	}
	data := make([]byte, info.Size())
	_, err = io.ReadFull(f, data)
	return &randomFile{bytes.NewReader(data), info.Size(), func() error { return nil }}, err
}

// A fileSystem is where the names on a class path are looked up.
type fileSystem struct {
	fsys     fs.FS // nil for the host's
	snapshot bool
}

// split parts "app.jar!/lib/x.jar" at the first "!/" that follows a file. A
// directory's name may end in "!" too.
func (f fileSystem) split(name string) (outer, inner string) {
	for end := 0; ; end += len("!/") {
		i := strings.Index(name[end:], "!/")
		if i < 0 {
			return name, ""
		}
		end += i
		if info, err := f.stat(name[:end]); err == nil && !info.IsDir() {
			return name[:end], name[end+len("!/"):]
		}
	}
}

func (f fileSystem) stat(name string) (fs.FileInfo, error) {
	if f.fsys == nil {
		return os.Stat(name)
	}
	return fs.Stat(f.fsys, f.resolve(name))
}

func (f fileSystem) readDir(name string) ([]fs.DirEntry, error) {
	if f.fsys == nil {
		return os.ReadDir(f.resolve(name))
	}
	return fs.ReadDir(f.fsys, f.resolve(name))
}

// resolve returns the one name that a file has, however it is spelled.
func (f fileSystem) resolve(name string) string {
	if f.fsys != nil {
		return path.Clean("./" + name)
	}
	if !filepath.IsAbs(name) {
		// Links go first, since ".." after one leaves the link's target.
		if target, err := filepath.EvalSymlinks(name); err == nil {
			name = target
		}
		if abs, err := filepath.Abs(name); err == nil {
			name = abs
		}
	}
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	return name
}

// open opens the file with the resolved name, and calls it location.
func (f fileSystem) open(location, resolved string) (*Source, error) {
	if f.fsys != nil {
		return openIn(f.fsys, resolved, place{location: location}, f.snapshot)
	}
	return openIn(hostDir(resolved), ".", place{location: location, file: resolved}, f.snapshot)
}
