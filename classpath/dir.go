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
	"time"
)

// hostDir is like [os.DirFS], but its root may be a file, and names need not
// be UTF-8.
type hostDir string

func (d hostDir) join(name string) (string, error) {
	if name == "." {
		return string(d), nil
	}
	if !filepath.IsLocal(name) {
		return "", fs.ErrInvalid
	}
	return filepath.Join(string(d), name), nil
}

func (d hostDir) Open(name string) (fs.File, error) {
	full, err := d.join(name)
	if err != nil {
		return nil, err
	}
	return os.Open(full)
}

func (d hostDir) Stat(name string) (fs.FileInfo, error) {
	full, err := d.join(name)
	if err != nil {
		return nil, err
	}
	return os.Stat(full)
}

// A dirStore reads a tree of files. It caches nothing: as with java, a class
// that is written after the start is found.
type dirStore struct{ fsys fs.FS }

func (d dirStore) find(name string) (item, bool) {
	name = path.Clean(name)
	if name == ".." || strings.HasPrefix(name, "../") || path.IsAbs(name) {
		return item{}, false
	}
	info, err := fs.Stat(d.fsys, name)
	if err != nil {
		return item{}, false
	}
	return fileItem(name, info)
}

// fileItem refuses pipes and devices, which may never end.
func fileItem(name string, info fs.FileInfo) (item, bool) {
	switch {
	case !info.IsDir():
		return item{name: name, size: info.Size()}, info.Mode().IsRegular()
	case name == ".":
		return item{}, true
	}
	return item{name: name + "/"}, true
}

func (d dirStore) list(string) ([]item, error) {
	root, err := fs.Stat(d.fsys, ".")
	if err != nil {
		return nil, err
	}
	w := dirWalk{fsys: d.fsys}
	w.walk(".", []fs.FileInfo{root})
	return w.items, errors.Join(w.errs...)
}

// A dirWalk lists a tree. Unlike [fs.WalkDir] it follows links, as lookups do.
type dirWalk struct {
	fsys  fs.FS
	items []item
	errs  []error
	full  bool
}

func (w *dirWalk) walk(dir string, ancestors []fs.FileInfo) {
	children, err := fs.ReadDir(w.fsys, dir)
	if err != nil {
		w.errs = append(w.errs, err)
	}
	for _, child := range children {
		if !w.full && len(w.items) == MaxEntries {
			w.full = true
			w.errs = append(w.errs, limitErrorf("over the limit of %d entries", MaxEntries))
		}
		if w.full {
			return
		}
		name := path.Join(dir, child.Name())
		info, err := fs.Stat(w.fsys, name)
		if err != nil {
			if child.Type() != fs.ModeSymlink { // a link may dangle
				w.errs = append(w.errs, err)
			}
			continue
		}
		it, ok := fileItem(name, info)
		if !ok || slices.ContainsFunc(ancestors, func(a fs.FileInfo) bool { return os.SameFile(a, info) }) {
			continue
		}
		w.items = append(w.items, it)
		if info.IsDir() {
			w.walk(name, append(ancestors, info))
		}
	}
}

func (d dirStore) open(it item) (io.ReadCloser, error) { return d.fsys.Open(path.Clean(it.name)) }

func (d dirStore) appendTo(buf []byte, it item) ([]byte, error) {
	f, err := d.open(it)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	// The file may have changed since it was found.
	out := bytes.NewBuffer(slices.Grow(buf, int(it.size)+bytes.MinRead))
	n, err := out.ReadFrom(io.LimitReader(f, MaxEntrySize+1))
	if err != nil {
		return nil, err
	}
	return out.Bytes(), checkSize("entry", n, MaxEntrySize)
}

func (d dirStore) modTime(it item) time.Time {
	info, err := fs.Stat(d.fsys, path.Clean(it.name))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
