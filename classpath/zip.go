package classpath

import (
	"hash/maphash"
	"io"
	"math/bits"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// A zipStore reads an archive as the JDK does, which is more forgiving than
// archive/zip: only the central directory is believed, and CRCs are ignored.
// The file is read, not mapped, because jars are overwritten while in use.
type zipStore struct {
	r    io.ReaderAt
	size int64
	base int64 // add to an entry's offset

	directory string   // the central directory; names are slices of it
	offsets   []uint32 // of each header in directory

	manifest int   // the manifest's entry, or -1
	versions []int // each N of META-INF/versions/N/
	signed   bool

	padding *atomic.Int64 // shared with the archives within; see admitInflated

	tableOnce sync.Once
	seed      maphash.Seed
	table     []uint32 // open addressing; entry number plus one
}

func openZip(r io.ReaderAt, size int64) (*zipStore, error) {
	end, err := findEnd(r, size)
	if err != nil {
		return nil, err
	}
	z := &zipStore{r: r, size: size, base: end.base(), manifest: -1, padding: new(atomic.Int64)}
	if end.position == 0 {
		return z, nil
	}
	if end.size < 0 || end.offset < 0 || end.size > end.position || z.base < 0 {
		return nil, formatErrorf("corrupt zip end record: the directory lies outside the file")
	}
	entries := min(max(end.entries, 0), end.size/centralSize)
	if entries > MaxEntries {
		return nil, limitErrorf("%d entries are over the limit of %d", end.entries, MaxEntries)
	}
	if err := checkSize("zip directory", end.size, MaxDirectorySize); err != nil {
		return nil, err
	}
	if z.directory, err = readString(r, end.directory(), int(end.size)); err != nil {
		return nil, err
	}
	z.offsets = make([]uint32, 0, entries)
	return z, z.scan()
}

// readString reads in pieces, so that a large directory is in memory once.
func readString(r io.ReaderAt, position int64, size int) (string, error) {
	var s strings.Builder
	s.Grow(size)
	piece := make([]byte, min(size, 32<<10))
	for s.Len() < size {
		piece = piece[:min(len(piece), size-s.Len())]
		if err := readAt(r, piece, position+int64(s.Len())); err != nil {
			return "", err
		}
		s.Write(piece)
	}
	return s.String(), nil
}

func (z *zipStore) scan() error {
	var claimed int64
	for at := 0; at < len(z.directory); {
		h := zipHeader(z.directory[at:])
		if err := h.check(); err != nil {
			return err
		}
		if len(z.offsets) == MaxEntries {
			return limitErrorf("over the limit of %d entries", MaxEntries)
		}
		if name := h.name(); hasPrefixFold(name, metaInf) {
			z.noteMeta(name[len(metaInf):], len(z.offsets))
		}
		claimed += min(h.extent().compressed, z.size)
		z.offsets = append(z.offsets, uint32(at))
		at += h.length()
	}
	// Entries that share their data let a small file inflate without bound.
	const maxOverlap, slack = 8, 1 << 20
	if (claimed-slack)/maxOverlap > z.size {
		return limitErrorf("entries overlap: they claim %d bytes of a file of %d", claimed, z.size)
	}
	return nil
}

// noteMeta records what an entry below META-INF/ means for the archive.
func (z *zipStore) noteMeta(name string, index int) {
	folder, rest, nested := strings.Cut(name, "/")
	switch {
	case !nested && equalFold(name, "MANIFEST.MF"):
		z.manifest = index
	case !nested:
		switch strings.ToUpper(name[max(0, strings.LastIndexByte(name, '.')):]) {
		case ".SF", ".RSA", ".DSA", ".EC":
			z.signed = true
		}
	case folder == "versions":
		z.versions = appendVersion(z.versions, rest)
	}
}

// equalFold ignores the case of ASCII letters only, given that want is ASCII.
func equalFold(s, want string) bool { return len(s) == len(want) && strings.EqualFold(s, want) }

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && equalFold(s[:len(prefix)], prefix)
}

func (z *zipStore) header(index int) zipHeader { return zipHeader(z.directory[z.offsets[index]:]) }

func (z *zipStore) item(index int) item {
	h := z.header(index)
	return item{h.name(), h.extent().size, index}
}

// firstSlot ignores a final slash, so that "a" and "a/" are probed together.
func (z *zipStore) firstSlot(name string) int {
	return int(maphash.String(z.seed, strings.TrimSuffix(name, "/")) & uint64(len(z.table)-1))
}

func (z *zipStore) nextSlot(slot int) int { return (slot + 1) & (len(z.table) - 1) }

// buildTable lets the last of duplicate entries win.
func (z *zipStore) buildTable() {
	z.seed = maphash.MakeSeed()
	z.table = make([]uint32, 2<<bits.Len(uint(len(z.offsets))))
	for i := range z.offsets {
		name := z.header(i).name()
		slot := z.firstSlot(name)
		for z.table[slot] != 0 && z.header(int(z.table[slot]-1)).name() != name {
			slot = z.nextSlot(slot)
		}
		z.table[slot] = uint32(i + 1)
	}
}

func (z *zipStore) find(name string) (item, bool) {
	z.tableOnce.Do(z.buildTable)
	folder := -1
	for slot := z.firstSlot(name); z.table[slot] != 0; slot = z.nextSlot(slot) {
		index := int(z.table[slot] - 1)
		switch candidate := z.header(index).name(); {
		case candidate == name:
			return z.item(index), true
		case name != "" && strings.TrimSuffix(candidate, "/") == name:
			folder = index
		}
	}
	if folder < 0 {
		return item{}, false
	}
	return z.item(folder), true
}

func (z *zipStore) list(prefix string) ([]item, error) {
	var items []item
	if prefix == "" {
		items = make([]item, 0, len(z.offsets))
	}
	for i := range z.offsets {
		if name := z.header(i).name(); strings.HasPrefix(name, prefix) {
			if it, _ := z.find(name); it.index == i {
				items = append(items, it)
			}
		}
	}
	return items, nil
}

func (z *zipStore) hasFolder(prefix string) bool {
	for i := range z.offsets {
		if strings.HasPrefix(z.header(i).name(), prefix) {
			return true
		}
	}
	return false
}

func (z *zipStore) modTime(it item) time.Time { return z.header(it.index).modTime() }
