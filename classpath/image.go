package classpath

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
)

// An Image is the lib/modules file of a JDK 9 or later, or of a jlink image,
// compressed or not.
type Image struct {
	file     *randomFile
	name     string
	modified time.Time
	content  int64 // where the resources start

	mu      sync.RWMutex // keeps index mapped while it is read
	index   imageIndex
	unmap   func() error
	modules sync.Map // name to *Source

	listing func() map[string][]item // by module

	symbols *symbols // if set, it stands in for all the above
}

// OpenImage opens a lib/modules file. Only its header is read.
func OpenImage(name string) (*Image, error) { return openImage(hostDir(name), ".", name) }

func openImage(fsys fs.FS, name, location string) (*Image, error) {
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return nil, located(location, err)
	}
	file, err := openRandom(fsys, name, info, false)
	if err != nil {
		return nil, located(location, err)
	}
	m := &Image{file: file, name: location, modified: info.ModTime()}
	m.listing = sync.OnceValue(m.listAll)
	if err := m.loadIndex(); err != nil {
		_ = file.Close() // only ever read
		return nil, located(location, err)
	}
	return m, nil
}

// loadIndex maps the index alone. Resources are copied in any case, and
// reading them costs less than faulting their pages in.
func (m *Image) loadIndex() error {
	header, err := readImageHeader(m.file)
	if err != nil {
		return err
	}
	if m.content = header.indexSize(); m.content > m.file.size {
		return formatErrorf("truncated JDK image: its index runs past the end")
	}
	if err := checkSize("image index", m.content, MaxDirectorySize); err != nil {
		return err
	}
	data, unmap := mapFile(m.file.ReaderAt, int(m.content))
	if data == nil {
		data = make([]byte, m.content)
		if err := readAt(m.file, data, 0); err != nil {
			return err
		}
	}
	m.index, m.unmap = header.split(data), unmap
	return nil
}

// Close releases the file. Afterwards lookups miss and reads fail.
func (m *Image) Close() error {
	if m.symbols != nil {
		return m.symbols.archive.Close()
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	var err error
	if m.unmap != nil {
		err = m.unmap()
	}
	m.index, m.unmap = imageIndex{}, nil
	return errors.Join(err, m.file.Close())
}

// Find looks up an entry of a module, such as ("java.base", "java/lang/Object.class").
func (m *Image) Find(module, name string) (Entry, bool) {
	s, ok := m.Module(module)
	if !ok {
		return Entry{}, false
	}
	return s.Find(name)
}

// Module returns a module as a source, whose location is "jrt:/" and its name.
// It has files only, no folders.
func (m *Image) Module(name string) (*Source, bool) {
	if m.symbols != nil {
		return m.symbols.modules[name], m.symbols.modules[name] != nil
	}
	s, ok := m.modules.Load(name)
	if !ok {
		st := moduleStore{m, name}
		if _, ok := st.find("module-info.class"); !ok {
			return nil, false
		}
		s, _ = m.modules.LoadOrStore(name, newSource(place{kind: Module, location: "jrt:/" + name}, st, ""))
	}
	return s.(*Source), true
}

// Modules returns the names of the modules, sorted.
func (m *Image) Modules() []string {
	if m.symbols != nil {
		return slices.Sorted(maps.Keys(m.symbols.modules))
	}
	// The folder /modules lists the index offsets of its children.
	data := m.readFolder("/modules")
	m.mu.RLock()
	defer m.mu.RUnlock()
	var names []string
	for ; len(data) >= 4 && m.index.order != nil; data = data[4:] {
		child := m.index.resource(m.index.order.Uint32(data))
		names = append(names, string(m.index.text(child[attributeBase])))
	}
	slices.Sort(names)
	return names
}

// ModuleOf returns the module that holds a package, written "java/lang" or
// "java.lang". A folder that has only resources in it counts too.
func (m *Image) ModuleOf(pkg string) (string, bool) {
	if m.symbols != nil {
		module, found := m.symbols.packages[strings.ReplaceAll(pkg, ".", "/")]
		return module, found
	}
	// The folder /packages/P lists pairs: flags, and a module.
	data := m.readFolder("/packages/" + strings.ReplaceAll(pkg, "/", "."))
	m.mu.RLock()
	defer m.mu.RUnlock()
	for ; len(data) >= 8 && m.index.order != nil; data = data[8:] {
		if m.index.hasResources(m.index.order.Uint32(data)) {
			return string(m.index.text(uint64(m.index.order.Uint32(data[4:])))), true
		}
	}
	return "", false
}

// readFolder returns the content of one of the image's own folders, or nil.
func (m *Image) readFolder(name string) []byte {
	it, ok := m.lookup(name)
	if !ok || it.size > MaxManifestSize {
		return nil
	}
	data, _ := m.appendTo(nil, it)
	return data
}

// lookup finds the resource whose full name is the parts joined.
func (m *Image) lookup(parts ...string) (item, bool) {
	var buf [192]byte
	name := buf[:0]
	for _, part := range parts {
		name = appendModifiedUTF8(name, part)
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	offset, r, ok := m.index.lookup(name)
	return item{size: r.size(), index: int(offset)}, ok
}

func (m *Image) appendTo(buf []byte, it item) ([]byte, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if m.index.order == nil {
		return nil, fs.ErrClosed
	}
	r := m.index.resource(uint32(it.index))
	stored, compressed := r[attributeSize], r[attributeCompressed] != 0
	if compressed {
		stored = r[attributeCompressed]
	}
	room := uint64(m.file.size - m.content)
	if r[attributeOffset] > room || stored > room-r[attributeOffset] {
		return nil, formatErrorf("corrupt JDK image %s: the resource runs past the end", m.name)
	}
	if err := checkSize("entry", int64(stored), MaxEntrySize); err != nil {
		return nil, err
	}
	whole, data := extend(buf, int64(stored))
	if err := readAt(m.file, data, m.content+int64(r[attributeOffset])); err != nil || !compressed {
		return whole, err
	}
	data, err := m.index.decompress(data)
	if err == nil && int64(len(data)) != it.size {
		err = formatErrorf("corrupt JDK image %s: the resource expands to %d bytes, not %d", m.name, len(data), it.size)
	}
	return append(buf, data...), err
}

func (m *Image) listAll() map[string][]item {
	m.mu.RLock()
	defer m.mu.RUnlock()
	all := map[string][]item{}
	var name []byte
	budget := MaxDirectorySize // a corrupt index could repeat one long name
	for offset := range m.index.offsets() {
		r := m.index.resource(offset)
		module := m.index.text(r[attributeModule])
		name = m.index.appendName(name[:0], r)
		if budget -= len(module) + len(name); budget < 0 {
			break
		}
		if bytes.HasPrefix(name, []byte(metaInf+"preview/")) {
			continue // another form of a class, for --enable-preview
		}
		all[string(module)] = append(all[string(module)], item{decodeModifiedUTF8(name), r.size(), int(offset)})
	}
	return all
}

// A moduleStore is one module of an image.
type moduleStore struct {
	*Image
	module string
}

func (s moduleStore) find(name string) (item, bool) {
	it, ok := s.lookup("/", s.module, "/", name)
	it.name = name
	return it, ok
}

func (s moduleStore) list(string) ([]item, error) {
	return slices.SortedFunc(slices.Values(s.listing()[s.module]), func(a, b item) int {
		return strings.Compare(a.name, b.name)
	}), nil
}

func (s moduleStore) open(it item) (io.ReadCloser, error) {
	data, err := s.appendTo(nil, it)
	return io.NopCloser(bytes.NewReader(data)), err
}

func (s moduleStore) modTime(item) time.Time { return s.modified }
