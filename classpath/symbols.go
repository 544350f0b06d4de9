package classpath

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

const symbolFile = "lib/ct.sym"

// ForRelease returns the class library of an older Java, as javac --release sees it in the JDK's
// lib/ct.sym. That has the public API and no code, so the result can be linked against, and not run.
func (j *JDK) ForRelease(release int) (*JDK, error) {
	switch {
	case release == j.Release:
		return j, nil
	case release > j.Release || !j.Modular():
		return nil, fmt.Errorf("JDK %d at %s does not know release %d: name a later JDK", j.Release, j.Home, release)
	}
	older := &JDK{Home: j.Home, Release: release, FS: j.FS, symbolsOnly: true}
	image, err := older.openSymbols()
	if err != nil {
		return nil, err
	}
	return older, image.Close()
}

// APIOnly reports whether the JDK comes from [JDK.ForRelease], and so lacks internal classes and private members.
func (j *JDK) APIOnly() bool { return j.symbolsOnly }

// symbols are the modules of one release in ct.sym.
type symbols struct {
	archive  *Source
	modules  map[string]*Source
	packages map[string]string // to the module's name
}

// openSymbols indexes the entries RELEASES/MODULE/a/B.sig, where each character of RELEASES is a release in base 36.
func (j *JDK) openSymbols() (*Image, error) {
	archive, err := OpenFS(j.FS, j.join(symbolFile))
	if err != nil {
		return nil, fmt.Errorf("the API of release %d is read from a full JDK: %w", j.Release, err)
	}
	entries, _ := archive.Entries() // an archive's list cannot fail
	s := &symbols{archive, map[string]*Source{}, map[string]string{}}
	mark, oldest := strings.ToUpper(strconv.FormatInt(int64(j.Release), 36)), byte('Z')
	for _, e := range entries {
		name, isClass := strings.CutSuffix(e.Name(), ".sig")
		parts := strings.SplitN(name, "/", 3)
		if !isClass || len(parts) < 3 || parts[0] == "" || !strings.Contains(parts[1], ".") {
			continue
		}
		if oldest = min(oldest, slices.Min([]byte(parts[0]))); len(mark) > 1 || !strings.Contains(parts[0], mark) {
			continue
		}
		module := parts[1]
		if s.modules[module] == nil {
			at := place{kind: Module, location: "jrt:/" + module, file: archive.file}
			s.modules[module] = newSource(at, symbolStore{archive.store, map[string]item{}}, "")
		}
		s.modules[module].store.(symbolStore).items[parts[2]+".class"] = e.item
		s.packages[path.Dir(parts[2])] = module
	}
	if s.modules["java.base"] == nil {
		first, _ := strconv.ParseInt(string(oldest), 36, 0)
		return nil, errors.Join(located(archive.location, fmt.Errorf("it has no release %d; the oldest is %d", j.Release, first)), archive.Close())
	}
	return &Image{symbols: s}, nil
}

// A symbolStore is one module of one release, under the names that its classes have at run time.
type symbolStore struct {
	archive store
	items   map[string]item
}

func (s symbolStore) find(name string) (item, bool) {
	it, ok := s.items[name]
	it.name = name
	return it, ok
}

func (s symbolStore) list(string) (items []item, _ error) {
	for name, it := range s.items {
		items = append(items, item{name, it.size, it.index})
	}
	slices.SortFunc(items, func(a, b item) int { return strings.Compare(a.name, b.name) })
	return items, nil
}

func (s symbolStore) appendTo(buf []byte, it item) ([]byte, error) {
	return s.archive.appendTo(buf, s.items[it.name])
}

func (s symbolStore) open(it item) (io.ReadCloser, error) {
	data, err := s.appendTo(nil, it)
	return io.NopCloser(bytes.NewReader(data)), err
}

func (s symbolStore) modTime(it item) time.Time { return s.archive.modTime(it) }

// appendSymbols adds the API of a release that has no modules.
func (p *Path) appendSymbols(j *JDK) {
	image, err := j.openSymbols()
	if err != nil {
		p.skip(err)
		return
	}
	p.archives = map[string]*Source{symbolFile: image.symbols.archive}
	for _, name := range image.Modules() {
		p.Append(image.symbols.modules[name])
	}
}
